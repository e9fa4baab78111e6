package capture

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"e2e-review/browser/steps"
	"e2e-review/scanner/model"
	"e2e-review/scanner/source"
)

// Watched is what was seen around one action.
type Watched struct {
	Before, After *Page
	AtGesture     *Page // just before the last of its gestures, if that was seen
	Sent          []Request
	Thrown        []string // the page's uncaught errors
	Entered       []string // the values that the test has filled in or selected, if they are known
}

// Effect is a check that fails before an action and holds after it.
type Effect struct {
	Before *steps.Check // for something that goes, that it was there
	After  steps.Check

	place string // the ids and classes of its element, and of the nearest around it
}

var (
	troubles = append(model.StemsOf("danger warning disabled undefined null refuse deny wrong incorrect"), model.Failures...)
	// negation matches whole words, since "notes" has the stem of "not".
	negation = source.Regexp(`(?i)\b(not|never|no|cannot|unable)\b`)
	// emptiness matches the words for a list without items, of which a title and a page seldom choose the same.
	emptiness = source.Regexp(`(?i)\b(empty|no|nothing|none)\b`)
	// looksOnly matches a class that tells no state of the app: one for the pointer or the focus, or a shade or a size.
	looksOnly = source.Regexp(`(?i)focus|hover|-\d+$`)
)

// NamesTrouble reports whether a text, or a name such as a class, tells of a failure.
func NamesTrouble(text string) bool { return model.StemsOf(text).HasAny(troubles) }

// IsBadNews reports whether a sentence tells of a failure or a refusal.
func IsBadNews(text string) bool { return NamesTrouble(text) || negation().MatchString(text) }

// Changes says how a test's action went wrong. If it did not, it gives its effects, the most relevant first, and its
// write, if any. It leaves out what some other runs of the action lack, and an effect whose code clean would change.
func (w Watched) Changes(test *model.Test, clean func(string) string, others ...Watched) (trouble string, effects []Effect, write *steps.Request) {
	if trouble := w.trouble(); trouble != "" && !IsBadNews(test.Title) {
		return trouble, nil, nil
	}
	if !awaitsResponse(test) {
		write = w.write(others)
	}
	return "", byRelevance(w.lasting(Watched.effects, others, clean), test), write
}

func byRelevance(effects []Effect, test *model.Test) []Effect {
	slices.SortStableFunc(effects, func(a, b Effect) int { return b.RelevanceTo(test) - a.RelevanceTo(test) })
	return effects
}

// awaitsResponse reports whether a test waits for a response around the title's action, and not only for an earlier one.
func awaitsResponse(test *model.Test) bool {
	previous, actions := -1, test.Actions()
	if index := slices.Index(actions, test.TitleAction()); index > 0 {
		previous = actions[index-1].Index
	}
	return slices.ContainsFunc(test.Body.Steps, func(s *model.Step) bool { return s.Name == "waitForResponse" && s.Index > previous })
}

func (w Watched) trouble() string {
	for _, sent := range w.Sent {
		if sent.Status > 0 && !sent.Succeeded() && (sent.Write != "" || sent.IsBroken()) {
			return "The page sent `" + sent.String() + "`."
		}
	}
	for _, e := range appeared(w.Before, w.After) {
		if model.StemsOf(e.Text).HasAny(model.Failures) || e.Role == "alert" && IsBadNews(e.Text) {
			return "The page shows `" + e.Text + "`."
		}
	}
	if len(w.Thrown) > 0 {
		return "The page threw `" + w.Thrown[0] + "`."
	}
	return ""
}

// write gives the first write that the action made in every run, or nil.
func (w Watched) write(others []Watched) *steps.Request {
	for _, sent := range w.Sent {
		isAgain := func(other Request) bool { return other.Write == sent.Write && other.Succeeded() }
		lacksIt := func(other Watched) bool { return !slices.ContainsFunc(other.Sent, isAgain) }
		if sent.Write != "" && sent.Succeeded() && !slices.ContainsFunc(others, lacksIt) {
			return &steps.Request{Method: sent.Method, Path: strings.Fields(sent.Write)[1]}
		}
	}
	return nil
}

func (w Watched) effects() []Effect {
	return append(textsInItems(w.Before, w.After, w.Entered), effectsBetween(w.Before, w.After)...)
}

// lasting gives the effects that every run has, each once.
func (w Watched) lasting(effectsOf func(Watched) []Effect, others []Watched, clean func(string) string) (lasting []Effect) {
	effects := effectsOf(w)
	for _, other := range others {
		other.Entered = w.Entered
		again := effectsOf(other)
		effects = filter(effects, func(e Effect) bool { return slices.ContainsFunc(again, e.sameAs) })
	}
	for _, e := range effects {
		if !slices.ContainsFunc(lasting, e.sameAs) && clean(e.code()) == e.code() && !generated().MatchString(e.After.Value) {
			lasting = append(lasting, e)
		}
	}
	return lasting
}

func (e Effect) code() string { return steps.Printer{Quote: '\''}.Check(e.After) }

func (e Effect) sameAs(other Effect) bool { return e.code() == other.code() }

// Wording gives the texts and names in an effect's check.
func (e Effect) Wording() string {
	text := e.After.Value
	for l := e.After.Locator; l != nil; l = l.Within {
		text = strings.Join([]string{text, l.Name, l.Label, l.Text, l.TestID, l.CSS, l.HasText}, " ")
	}
	return text
}

// RelevanceTo says how much an effect has to do with a test's title, with what the test types, and with where it
// looks after its action.
func (e Effect) RelevanceTo(test *model.Test) (relevance int) {
	text := e.Wording()
	relevance = len(filter(test.Promise().Topics, model.StemsOf(text+" "+e.place).Has))
	if emptiness().MatchString(test.Title) && emptiness().MatchString(text) {
		relevance++
	}
	later := test.Body.Steps
	if action := test.TitleAction(); action != nil {
		later = action.Following()
	}
	if slices.ContainsFunc(later, e.isLookedAtBy) {
		relevance += 3
	}
	for _, step := range test.Body.Steps {
		if typed := step.Typed().Constant(); typed != "" && containsFold(text, typed) {
			relevance += 2
		}
	}
	return relevance
}

func (e Effect) isLookedAtBy(step *model.Step) bool {
	if step.Element() == nil || step.Kind == model.Action {
		return false
	}
	names := strings.FieldsFunc(step.Element().Describe(), func(c rune) bool { return strings.ContainsRune(` "'.#=[]()>`, c) })
	return slices.ContainsFunc(strings.Fields(e.place), func(name string) bool { return slices.Contains(names, name) })
}

func (p *Page) placeOf(e *Element) string {
	const nearest = 4
	var names []string
	for i, each := range append([]*Element{e}, p.Ancestors(e)...) {
		if i < nearest {
			names = append(names, each.Attributes["id"], each.Attributes["class"], each.Attributes[p.TestIDAttribute])
		}
	}
	return strings.Join(names, " ")
}

const longestText = 120

// CheckOf gives the check, without a locator, of the count, text or value of some elements, if that is worth one.
func CheckOf(kind steps.Kind, found []*Element) (check steps.Check, isFit bool) {
	switch {
	case kind == steps.Count:
		return steps.Check{Kind: kind, Value: strconv.Itoa(len(found))}, slices.ContainsFunc(found, isVisible)
	case len(found) != 1 || !found[0].IsVisible:
		return check, false
	case kind == steps.Value:
		check, isFit = steps.Check{Kind: kind, Value: found[0].Value}, found[0].Attributes["type"] != "password"
	default:
		check, isFit = steps.Check{Kind: kind, Value: found[0].Text}, found[0].Text != ""
	}
	return check, isFit && len(check.Value) <= longestText && !generated().MatchString(check.Value)
}

func showsText(e *Element) bool {
	return e.IsVisible && e.HasOwnText && len(e.Text) <= longestText
}

// appeared gives the visible elements of one page whose own text the other does not show.
func appeared(other, p *Page) []*Element {
	shown := map[string]bool{}
	for _, e := range filter(other.Elements, showsText) {
		shown[e.Text] = true
	}
	return filter(p.Elements, func(e *Element) bool { return showsText(e) && !shown[e.Text] })
}

// effectsBetween gives the checks that fail on one page and hold on the next.
func effectsBetween(before, after *Page) (effects []Effect) {
	const mostOfAKind = 40
	if path := steadyPath(after.URL); path != steadyPath(before.URL) {
		effects = append(effects, Effect{After: steps.Check{Kind: steps.URL, Value: path}})
	}
	come, gone := appeared(before, after), appeared(after, before)
	for _, e := range come[:min(len(come), mostOfAKind)] {
		if way := after.Locate([]*Element{e}, after.Elements, false); way != nil {
			effects = append(effects, Effect{After: steps.Check{Kind: steps.Text, Locator: way, Value: e.Text}, place: after.placeOf(e)})
		} else if way := after.Locate([]*Element{e}, after.Elements, true); way != nil {
			effects = append(effects, Effect{After: steps.Check{Kind: steps.Visible, Locator: way}, place: after.placeOf(e)})
		}
	}
	for _, e := range gone[:min(len(gone), mostOfAKind)] {
		if way := before.Locate([]*Element{e}, before.Elements, true); way != nil && !slices.ContainsFunc(after.Find(way, after.Elements), isVisible) {
			effects = append(effects, Effect{Before: &steps.Check{Kind: steps.Visible, Locator: way}, After: steps.Check{Kind: steps.Hidden, Locator: way}, place: before.placeOf(e)})
		}
	}
	return slices.Concat(effects, changesOfState(before, after), rewrittenTexts(before, after))
}

func steadyPath(address string) string {
	segments := strings.Split(PathOf(address), "/")
	for i, segment := range segments {
		if strings.ContainsAny(segment, "0123456789") {
			segments[i] = "*"
		}
	}
	return strings.Join(segments, "/")
}

var stateAttributes = []string{"aria-pressed", "aria-checked", "aria-selected", "aria-expanded", "aria-current", "aria-sort", "data-state", "data-theme"}

// changesOfState compares the elements of two pages, up to where their shapes part.
func changesOfState(before, after *Page) (effects []Effect) {
	for i, e := range after.Elements {
		if i == len(before.Elements) || !isCounterpart(before.Elements[i], e, len(before.Elements) == len(after.Elements)) {
			break
		}
		for _, check := range stateChecks(before.Elements[i], e) {
			if check.Locator = after.locateInItem(e); check.Locator != nil {
				effects = append(effects, Effect{After: check, place: after.placeOf(e)})
			}
		}
	}
	return effects
}

// isCounterpart reports whether two elements in the same place are one. Where others have come or gone, a row may have
// moved up into that place, which its text shows.
func isCounterpart(old, e *Element, isSameSize bool) bool {
	return old.Tag == e.Tag && old.Parent == e.Parent && (isSameSize || e.Role != "listitem" && e.Role != "row" || old.Text == e.Text)
}

func stateChecks(old, e *Element) (checks []steps.Check) {
	if e.IsChecked != old.IsChecked {
		checks = append(checks, steps.Check{Kind: map[bool]steps.Kind{true: steps.Checked, false: steps.Unchecked}[e.IsChecked]})
	}
	for _, name := range stateAttributes {
		if value := e.Attributes[name]; value != "" && value != old.Attributes[name] {
			checks = append(checks, steps.Check{Kind: steps.Attribute, Attribute: name, Value: value})
		}
	}
	for _, class := range e.Classes() {
		if !slices.Contains(old.Classes(), class) && !looksOnly().MatchString(class) {
			checks = append(checks, steps.Check{Kind: steps.Class, Value: class})
		}
	}
	return checks
}

// locateInItem finds an element by itself, or else by the text of the row or the item that it is or lies in.
func (p *Page) locateInItem(e *Element) *steps.Locator {
	if e.Tag == "html" || e.Tag == "body" {
		return &steps.Locator{CSS: e.Tag}
	} else if way := p.Locate([]*Element{e}, p.Elements, true); way != nil {
		return way
	}
	for _, item := range append([]*Element{e}, p.Ancestors(e)...) {
		for _, caption := range filter(p.Inside(item), func(inner *Element) bool { return inner.HasOwnText && !inner.IsControl() }) {
			within := &steps.Locator{Role: item.Role, HasText: caption.Text}
			if item.Role == "" || generated().MatchString(caption.Text) || len(p.Find(within, p.Elements)) != 1 {
				continue
			} else if item == e {
				return within
			}
			way := cmp.Or(p.Locate([]*Element{e}, p.Inside(item), true), &steps.Locator{Role: e.Role})
			if way.Within = within; slices.Equal(p.Find(way, p.Elements), []*Element{e}) {
				return way
			}
		}
	}
	return nil
}
