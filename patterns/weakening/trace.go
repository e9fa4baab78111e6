package weakening

import (
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff/lcs"

	"e2e-review/scanner/attribute"
	"e2e-review/scanner/model"
	"e2e-review/scanner/work"
)

// move is a step that changes the app or checks it, on one side.
type move struct {
	*model.Step
	order int   // its place among the test's moves
	gap   int   // how many unchanged moves come before it; edited moves with one gap stand in for each other
	twin  *move // what it is on the other side
	// edited means that it has no twin that does the very same.
	edited bool

	known *demand
	words attribute.Bag
	code  string
	key   string
}

// trace is what one test does on both sides.
type trace struct {
	*attribute.Pair
	before, after []*move
	stages        []int // for each gap, how many unchanged deeds come before it
}

func movesOf(test *attribute.Test) (moves []*move) {
	if test == nil {
		return nil
	}
	for _, run := range test.Runs() {
		for _, step := range run.Steps {
			isMove := step.Kind >= model.Action && step.Kind <= model.Read || step.Kind == model.Opaque || step.Kind == model.Throw
			if isMove && !step.In(model.Dead|model.InBrowser) && (step.Kind == model.Assertion || step.InFlow()) {
				moves = append(moves, &move{Step: step, order: len(moves), edited: true})
			}
		}
	}
	return moves
}

// Key is the same for two moves that do or check the same thing.
func (m *move) Key() string {
	if m.key == "" {
		m.key = m.Step.Key() + awaitedBy(m.Step)
	}
	return m.key
}

func (m *move) demand() *demand {
	if m.known == nil {
		m.known = demandOf(m.Step)
	}
	return m.known
}

// isDeed reports whether a move may change what the app shows.
func (m *move) isDeed() bool {
	return m.Kind == model.Action || m.Kind == model.Navigation || m.Kind == model.Request
}

// isCheck reports whether a move is written to fail when the app misbehaves.
func (m *move) isCheck() bool {
	if m.Kind == model.Assertion {
		return m.Check != model.Passes
	}
	return m.Kind != model.Request && m.Kind != model.Opaque && m.Intent() >= model.Trivial && m.Intent() != model.Presence
}

// canFail reports whether a check is more than a formality.
func (m *move) canFail() bool {
	return m.Strength() >= model.Proves || m.In(model.InEvent) && m.Outcome() != model.Yes
}

// isStated reports whether a check is there for its own sake, and not only to wait for the page.
func (m *move) isStated() bool {
	return m.Kind == model.Assertion || m.Kind == model.Query && len(ofKind(m.demand().target.terms, label)) > 0
}

func (m *move) isNew() bool { return m.edited && (m.isCheck() || m.Kind == model.Opaque) }

func keysOf(moves []*move) []string {
	keys := make([]string, len(moves))
	for i, m := range moves {
		keys[i] = m.Key()
	}
	return keys
}

func tracesOf(pairs []*attribute.Pair) []*trace {
	traces := make([]*trace, len(pairs))
	for i, pair := range pairs {
		traces[i] = &trace{Pair: pair}
	}
	// Most of the time goes into the moves' keys, which they keep. The two sides share no step.
	work.Together(func() {
		for _, t := range traces {
			t.before = movesOf(t.Before)
			keysOf(t.before)
		}
	}, func() {
		for _, t := range traces {
			t.after = movesOf(t.After)
			keysOf(t.after)
		}
	})
	for _, t := range traces {
		t.lineUp()
	}
	return traces
}

// lineUp links the moves of a test's two sides: first those that are the same, then those that were edited.
func (t *trace) lineUp() {
	link := func(before, after *move) { before.twin, after.twin = after, before }
	p := attribute.Pairing[*move]{Matched: func(before, after *move) {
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
	p.ByKey((*move).Key)
	p.Matched = link
	t.stages = make([]int, gap+2)
	for _, m := range t.before {
		if !m.edited && m.isDeed() {
			t.stages[m.gap+1]++
		}
	}
	for i := range t.stages[1:] {
		t.stages[i+1] += t.stages[i]
	}
	if len(p.Before) > 0 && len(p.After) > 0 {
		for _, m := range slices.Concat(p.Before, p.After) {
			m.words, m.code = wordsOf(m.Step.Key()), m.Node.Normalized()
		}
	}
	p.ByScore(t.resemblance)
}

// isNear reports whether an old and a new move stand at one place of the test: no unchanged deed parts them.
func (t *trace) isNear(before, after *move) bool {
	return before.Run.Kind == after.Run.Kind && t.stages[before.gap] == t.stages[after.gap]
}

// resemblance scores how likely one move is an edit of the other.
func (t *trace) resemblance(before, after *move) (score float64) {
	switch {
	case before.isDeed() && before.Kind == after.Kind && t.isNear(before, after):
		return 1 + before.words.Likeness(after.words)
	case before.Kind == model.Opaque && after.Kind == model.Opaque && before.Name == after.Name:
		return 1 + before.words.Likeness(after.words)
	case !before.isCheck() || !before.canFail() || !after.isCheck() || (before.Kind == model.Throw) != (after.Kind == model.Throw):
		return 0
	}
	old, current := before.demand(), after.demand()
	near, sameCode := t.isNear(before, after), before.code == after.code
	related := sameSubject(old, current) || old.element && current.element && old.target.isWithin(current.target)
	if !near && (!related || old.aspect != current.aspect) && (!sameCode || before.Site().Node.Normalized() != after.Site().Node.Normalized()) {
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

// deedBefore gives the last deed ahead of a step of the base, or nil.
func deedBefore(moves []*move, m *move, step *model.Step) *move {
	for _, earlier := range slices.Backward(moves[:m.order]) {
		if earlier.isDeed() && !step.Holds(earlier.Step) {
			return earlier
		}
	}
	return nil
}

// newNear gives the head's new checks, and calls that could not be read, at the place of an old move.
func (t *trace) newNear(old *move) []*move {
	return slices.DeleteFunc(slices.Clone(t.after), func(m *move) bool {
		return !m.isNew() || !t.isNear(old, m) || m.twin != nil && m.twin != old && areAkin(m.twin, m)
	})
}

// isCovered reports whether the head still proves what an old check did, in whichever step.
func (t *trace) isCovered(old *move) bool {
	wanted := old.demand()
	repeatable := false // whether an action since may have brought the same thing about again
	for _, m := range t.after {
		isLater := m.gap >= old.gap
		if isLater && m.Kind == model.Navigation && m.Name != "reload" && !m.edited && wanted.aspect == presence {
			break
		}
		// A later step stands in for a check of presence. For any other, the page must be as it was.
		inTime := m.edited && m.twin == nil && isLater || t.isNear(old, m) ||
			isLater && (!repeatable || wanted.aspect == presence && m.Key() != old.Key())
		if inTime && m.Strength() >= model.Presence && m.Kind != model.Opaque && (old.Soft || !m.Soft) && (old.Raced || !m.Raced) &&
			len(m.Conditions()) <= len(old.Conditions()) && (m.Key() == old.Key() || implies(m.demand(), wanted)) {
			return true
		}
		repeatable = repeatable || isLater && m.Kind == model.Action
	}
	return false
}

// stillAsksFor reports whether new checks of the head name all of some texts.
func (t *trace) stillAsksFor(texts []string) bool {
	var named strings.Builder
	for _, m := range t.after {
		if !m.isCheck() || !m.canFail() || !m.edited {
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
	all := strings.ToLower(named.String())
	return strings.Trim(strings.Join(texts, ""), model.Hole+" ") != "" && !slices.ContainsFunc(texts, func(text string) bool {
		return slices.ContainsFunc(strings.Split(text, model.Hole), func(part string) bool { return !strings.Contains(all, strings.ToLower(part)) })
	})
}

// without gives the trace as if the head did not make a move.
func (t *trace) without(m *move) *trace {
	return &trace{Pair: t.Pair, before: t.before, stages: t.stages, after: slices.Delete(slices.Clone(t.after), m.order, m.order+1)}
}
