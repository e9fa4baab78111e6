package weakening

import (
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff/lcs"

	"e2e-review/scanner/attribute"
	"e2e-review/scanner/model"
	"e2e-review/scanner/work"
)

// tracedStep is a step that changes the app or checks it, on one side.
type tracedStep struct {
	*model.Step
	order int         // its place among the test's steps
	gap   int         // how many unchanged steps come before it; edited steps with one gap stand in for each other
	twin  *tracedStep // what it is on the other side
	// edited means that it has no twin that does the very same.
	edited bool

	known *requirement
	words attribute.Bag
	code  string
	key   string
}

// trace is what one test does on both sides.
type trace struct {
	*attribute.Pair
	before, after []*tracedStep
	actionsBefore []int     // for each gap, how many unchanged actions come before it
	newCode       []newCode // nil until a removal asks for it
}

func stepsOf(test *attribute.Test) (steps []*tracedStep) {
	if test == nil {
		return nil
	}
	for _, run := range test.Runs() {
		for _, step := range run.Steps {
			isMove := step.Kind >= model.Action && step.Kind <= model.Read || step.Kind == model.Opaque || step.Kind == model.Throw
			if isMove && !step.In(model.Dead|model.InBrowser) && (step.Kind == model.Assertion || step.InFlow()) {
				steps = append(steps, &tracedStep{Step: step, order: len(steps), edited: true, key: keyOf(step)})
			}
		}
	}
	return steps
}

// keyOf leaves out the indentation of a text of several lines, which a formatter changes.
func keyOf(step *model.Step) string {
	key := step.Key() + awaitedBy(step)
	if strings.Contains(key, "\n") {
		return strings.Join(strings.Fields(key), " ")
	}
	return key
}

// Key is the same for two steps that do or check the same thing.
func (m *tracedStep) Key() string { return m.key }

func (m *tracedStep) requirement() *requirement {
	if m.known == nil {
		m.known = requirementOf(m.Step)
	}
	return m.known
}

// changesApp reports whether a step may change what the app shows.
func (m *tracedStep) changesApp() bool {
	return m.Kind == model.Action || m.Kind == model.Navigation || m.Kind == model.Request
}

// isCheck reports whether a step is written to fail when the app misbehaves.
func (m *tracedStep) isCheck() bool {
	if m.Kind == model.Assertion {
		return m.Check != model.Passes
	}
	return m.Kind != model.Request && m.Kind != model.Opaque && m.Intent() >= model.Trivial && m.Intent() != model.Presence
}

// canFail reports whether a check is more than a formality.
func (m *tracedStep) canFail() bool {
	return m.Strength() >= model.Proves || m.In(model.InEvent) && m.Outcome() != model.Yes
}

// isExplicit reports whether a check is there for its own sake, and not only to wait for the page.
func (m *tracedStep) isExplicit() bool {
	return m.Kind == model.Assertion || m.Kind == model.Query && len(ofKind(m.requirement().target.terms, label)) > 0
}

func (m *tracedStep) isNew() bool { return m.edited && (m.isCheck() || m.Kind == model.Opaque) }

func keysOf(steps []*tracedStep) []string {
	keys := make([]string, len(steps))
	for i, m := range steps {
		keys[i] = m.Key()
	}
	return keys
}

func tracesOf(pairs []*attribute.Pair) []*trace {
	traces := make([]*trace, len(pairs))
	for i, pair := range pairs {
		traces[i] = &trace{Pair: pair}
	}
	// Most of the time goes into the steps' keys, which they keep. The two sides share no step.
	work.Together(func() {
		for _, t := range traces {
			t.before = stepsOf(t.Before)
		}
	}, func() {
		for _, t := range traces {
			t.after = stepsOf(t.After)
		}
	})
	for _, t := range traces {
		t.lineUp()
	}
	return traces
}

// lineUp links the steps of a test's two sides: first those that are the same, then those that were edited.
func (t *trace) lineUp() {
	link := func(before, after *tracedStep) { before.twin, after.twin = after, before }
	p := attribute.Pairing[*tracedStep]{Matched: func(before, after *tracedStep) {
		link(before, after)
		before.edited, after.edited = false, false
	}}
	i, j, gap := 0, 0, 0
	end := lcs.Diff{Start: len(t.before), End: len(t.before), ReplStart: len(t.after), ReplEnd: len(t.after)}
	for _, edit := range append(lcs.DiffLines(keysOf(t.before), keysOf(t.after)), end) {
		for ; i < edit.Start; i, j, gap = i+1, j+1, gap+1 {
			p.Matched(t.before[i], t.after[j])
			t.before[i].gap, t.after[j].gap = gap, gap
		}
		for ; i < edit.End; i++ {
			t.before[i].gap, p.Before = gap, append(p.Before, t.before[i])
		}
		for ; j < edit.ReplEnd; j++ {
			t.after[j].gap, p.After = gap, append(p.After, t.after[j])
		}
	}
	p.ByKey((*tracedStep).Key)
	p.Matched = link
	t.actionsBefore = make([]int, gap+2)
	for _, m := range t.before {
		if !m.edited && m.changesApp() {
			t.actionsBefore[m.gap+1]++
		}
	}
	for i := range t.actionsBefore[1:] {
		t.actionsBefore[i+1] += t.actionsBefore[i]
	}
	if len(p.Before) > 0 && len(p.After) > 0 {
		for _, m := range slices.Concat(p.Before, p.After) {
			m.words, m.code = wordsOf(m.Step.Key()), m.Node.Normalized()
		}
	}
	p.ByScore(t.resemblance)
}

// isNear reports whether an old and a new step stand at one place of the test: no unchanged action parts them.
func (t *trace) isNear(before, after *tracedStep) bool {
	return before.Run.Kind == after.Run.Kind && t.actionsBefore[before.gap] == t.actionsBefore[after.gap]
}

// resemblance scores how likely one step is an edit of the other.
func (t *trace) resemblance(before, after *tracedStep) (score float64) {
	switch {
	case before.changesApp() && before.Kind == after.Kind && t.isNear(before, after):
		return 1 + before.words.Likeness(after.words)
	case before.Kind == model.Opaque && after.Kind == model.Opaque && before.Name == after.Name:
		return 1 + before.words.Likeness(after.words)
	case !before.isCheck() || !before.canFail() || !after.isCheck() || (before.Kind == model.Throw) != (after.Kind == model.Throw):
		return 0
	}
	old, current := before.requirement(), after.requirement()
	near, sameCode := t.isNear(before, after), before.code == after.code
	related := sameSubject(old, current) || old.element && current.element && old.target.isWithin(current.target)
	asksTheSame := related && old.aspect == current.aspect
	if !near && !asksTheSame && (!sameCode || before.Site().Node.Normalized() != after.Site().Node.Normalized()) {
		return 0
	}
	for _, sign := range []bool{near, near, related, sameCode, old.aspect == current.aspect, before.Kind == after.Kind} {
		if sign {
			score++
		}
	}
	return score + 2*before.words.Likeness(after.words)
}

func wordsOf(texts ...string) attribute.Bag {
	return attribute.BagOf(model.StemsOf(strings.Join(texts, " ")))
}

// actionBefore gives the last action ahead of a step of the base, or nil.
func actionBefore(steps []*tracedStep, m *tracedStep, step *model.Step) *tracedStep {
	for _, earlier := range slices.Backward(steps[:m.order]) {
		if earlier.changesApp() && !step.Holds(earlier.Step) {
			return earlier
		}
	}
	return nil
}

// newNear gives the head's new checks, and calls that could not be read, at the place of an old step.
func (t *trace) newNear(old *tracedStep) []*tracedStep {
	return slices.DeleteFunc(slices.Clone(t.after), func(m *tracedStep) bool {
		if !m.isNew() || !t.isNear(old, m) {
			return true
		}
		return m.twin != nil && m.twin != old && areAlike(m.twin, m) // it is the edit of another check
	})
}

// isCovered reports whether the head still proves what an old check did, in whichever step.
func (t *trace) isCovered(old *tracedStep) bool {
	wanted := old.requirement()
	repeatable := false // whether an action since may have brought the same thing about again
	for _, m := range t.after {
		isLater := m.gap >= old.gap
		opensOtherPage := m.Kind == model.Navigation && m.Name != "reload" && !m.edited
		if isLater && opensOtherPage && wanted.aspect == presence {
			break
		}
		// A later step stands in for a check of presence. For any other, the page must be as it was.
		isAdded := m.edited && m.twin == nil
		seesSamePage := !repeatable || wanted.aspect == presence && m.Key() != old.Key()
		inTime := t.isNear(old, m) || isLater && (isAdded || seesSamePage)
		if inTime && m.isAsBinding(old) && (m.Key() == old.Key() || implies(m.requirement(), wanted)) {
			return true
		}
		repeatable = repeatable || isLater && m.Kind == model.Action
	}
	return false
}

// isAsBinding reports whether a step's failure ends the test as surely as an old check's did.
func (m *tracedStep) isAsBinding(old *tracedStep) bool {
	if m.Strength() < model.Presence || m.Kind == model.Opaque {
		return false
	}
	isRelaxed := m.Soft && !old.Soft || m.Raced && !old.Raced
	return !isRelaxed && len(m.Conditions()) <= len(old.Conditions())
}

// stillAsksFor reports whether new checks of the head name all of some texts.
func (t *trace) stillAsksFor(texts []string) bool { return namesAll(t.namedTexts(), texts) }

// namedTexts gives the texts that new checks of the head name, joined and in lower case.
func (t *trace) namedTexts() string {
	var named strings.Builder
	for _, m := range t.after {
		if !m.edited || !m.isCheck() || !m.canFail() {
			continue
		}
		values := append([]*model.Value{m.Subject}, m.Args...)
		if loop := m.Enclosing(model.Loop); loop != nil {
			values = append(values, loop.Subject)
		}
		for _, v := range values {
			for _, part := range v.Sources() {
				if part.Known {
					named.WriteString(wordingOf(part, false).text + "\n")
				}
			}
		}
	}
	return strings.ToLower(named.String())
}

func namesAll(all string, texts []string) bool {
	return strings.Trim(strings.Join(texts, ""), model.Hole+" ") != "" && !slices.ContainsFunc(texts, func(text string) bool {
		return slices.ContainsFunc(strings.Split(text, model.Hole), func(part string) bool { return !strings.Contains(all, strings.ToLower(part)) })
	})
}

// without gives the trace as if the head did not make a step.
func (t *trace) without(m *tracedStep) *trace {
	return &trace{Pair: t.Pair, before: t.before, actionsBefore: t.actionsBefore, after: slices.Delete(slices.Clone(t.after), m.order, m.order+1)}
}
