package task

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"e2e-review/browser/capture"
	"e2e-review/browser/steps"
	"e2e-review/scanner/model"
)

// newText is one that a step has typed, and that the page did not show before.
type newText struct {
	text     string
	step     int  // its place in done
	isStored bool // the page has shown it after a write, so a later run may meet it again
}

var errNoEffect = errors.New("changes nothing on the page that a test could assert")

// noteTyped is called before a step is done.
func (p *performance) noteTyped(step Step) {
	isName := strings.ContainsFunc(step.Value, unicode.IsLetter) && !strings.ContainsAny(step.Value, "@/\n")
	switch {
	case step.ValueFromEnv != "": // what is typed beside a secret names an account
		p.newTexts = slices.DeleteFunc(p.newTexts, func(t newText) bool { return !t.isStored })
	case step.Fill != nil && isName && p.lastPage != nil && !containsFold(p.lastPage.Snapshot, step.Value):
		p.newTexts = append(p.newTexts, newText{text: step.Value, step: len(p.done)})
	}
}

func (p *performance) noteStored(isShown func(text string) bool) {
	for i, t := range p.newTexts {
		isWritten := slices.ContainsFunc(p.requests, func(r sentRequest) bool { return r.by >= t.step && r.Write != "" && r.Succeeded() })
		p.newTexts[i].isStored = t.isStored || isWritten && isShown(t.text)
	}
}

func (p *performance) storedTexts() (texts []string) {
	for _, t := range p.newTexts {
		if t.isStored {
			texts = append(texts, t.text)
		}
	}
	return texts
}

func containsFold(text, part string) bool {
	return strings.Contains(strings.ToLower(text), strings.ToLower(part))
}

// checksOutcome reports whether a check follows the last gesture. An earlier one, as of a sign-in, says nothing of that.
func (p *performance) checksOutcome() bool {
	return slices.ContainsFunc(p.done[p.gesture+1:], func(step doneStep) bool { return step.Expect != nil })
}

// drafts gives the ways to make a test of a task, the most promising first.
func (p *performance) drafts(test *model.Test) ([]draft, error) {
	if p.gesture < 0 && !p.checksOutcome() {
		return nil, fmt.Errorf("`%s` has neither an action nor a check, so there is nothing to assert", p.result.Name)
	} else if p.gesture < 0 {
		return []draft{{performance: p}}, nil
	}
	trouble, effects, write := p.changes(test)
	var drafts []draft
	switch {
	case trouble != "":
		return nil, failure{fmt.Errorf("the feature of `%s` is broken, and a test would enshrine the bug. %s "+
			"If that is the outcome to test, say so in the name, with a word such as `rejects` or `error`", p.result.Name, trouble)}
	case p.checksOutcome():
		drafts = []draft{{performance: p, write: write}, {performance: p}}
	case len(effects) == 0:
		return nil, failure{fmt.Errorf("the last action of `%s` %w: the feature is broken, or the task needs a check", p.result.Name, errNoEffect)}
	default:
		for i, chosen := range choicesOf(effects, p.watched.Entered) {
			drafts = append(drafts, draft{performance: p, effects: p.withSurvivor(chosen, p.watched.Entered, i == 0), write: write})
		}
	}
	stored := p.storedTexts()
	if len(stored) == 0 || len(p.Cleanup) > 0 {
		return drafts, nil
	}
	// What earlier runs have stored may change all that is not about this run's own data, such as a total.
	stamped := draft{performance: p, effects: drafts[0].effects, write: write, stamped: stored}
	if own := mentioning(effects, stored); len(own) > 0 {
		stamped.effects = p.withSurvivor(variety(own, stored), stored, false)
	}
	if mayStartAfresh := len(p.Fixtures) > 0; mayStartAfresh {
		return slices.Insert(drafts, 1, stamped), nil
	}
	return slices.Insert(drafts, 0, stamped), nil
}

// changes leaves out what was gone at a second look, such as a countdown's reading, unless nothing else is left.
func (p *performance) changes(test *model.Test) (trouble string, effects []capture.Effect, write *steps.Request) {
	first, later := p.watched, p.watched
	if later.After = p.finalPage; p.checksOutcome() {
		first.After, later.After = first.Before, first.Before // the task itself says what the page is to show, which may be an error
	}
	clean := func(code string) string { return strings.ReplaceAll(p.Mask(code), "***", "") }
	if trouble, effects, write = first.Changes(test, clean, later); len(effects) == 0 {
		trouble, effects, write = first.Changes(test, clean)
	}
	if !p.checksOutcome() {
		effects = slices.Concat(p.keptValues, effects)
	}
	if write != nil && slices.ContainsFunc(p.requests, func(r sentRequest) bool { return r.isChecked && write.Matches(r.Method, r.URL) }) {
		write = nil
	}
	return trouble, effects, write
}

// choicesOf gives a variety of effects, and then fewer: those about what the task has entered, or else the most relevant.
// Since an absence holds on a blank page too, each choice has something that appears, if anything does.
func choicesOf(effects []capture.Effect, entered []string) [][]capture.Effect {
	fewer := mentioning(effects, entered)
	if present := slices.IndexFunc(effects, isPresence); !slices.ContainsFunc(fewer, isPresence) {
		fewer = append(fewer, effects[max(present, 0)])
	}
	return [][]capture.Effect{variety(effects, entered), variety(fewer, entered)}
}

// variety gives the first effect of each kind, since a broken feature often keeps some: its message, or its closing dialog.
// As far as there is room, it adds further texts, and what is about the entered values. Absences come last.
func variety(effects []capture.Effect, entered []string) (chosen []capture.Effect) {
	const most = 5
	for _, e := range effects {
		if !slices.ContainsFunc(chosen, func(other capture.Effect) bool { return other.After.Kind == e.After.Kind }) {
			chosen = append(chosen, e)
		}
	}
	for _, e := range effects {
		isChosen := slices.ContainsFunc(chosen, func(other capture.Effect) bool { return saySame(e.After, other.After) })
		if len(chosen) < most && !isChosen && (e.After.Kind == steps.Text || mentions(e, entered)) {
			chosen = append(chosen, e)
		}
	}
	absences := slices.DeleteFunc(slices.Clone(chosen), isPresence)
	return append(slices.DeleteFunc(chosen, func(e capture.Effect) bool { return !isPresence(e) }), absences...)
}

// saySame holds also if just one of two checks seeks its text within an item.
func saySame(a, b steps.Check) bool {
	return a == b || a.Kind == b.Kind && a.Locator != nil && a.Locator.Text != "" && a.Locator.Text == b.Locator.Text
}

func isPresence(e capture.Effect) bool { return e.After.Kind != steps.Hidden }

func mentions(e capture.Effect, texts []string) bool {
	return slices.ContainsFunc(texts, func(text string) bool { return containsFold(e.Wording(), text) })
}

func mentioning(effects []capture.Effect, texts []string) []capture.Effect {
	return slices.DeleteFunc(slices.Clone(effects), func(e capture.Effect) bool { return !mentions(e, texts) })
}
