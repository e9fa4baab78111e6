package weakening

import (
	"cmp"
	"slices"
	"strings"

	"e2e-review/scanner/attribute"
	"e2e-review/scanner/finding"
	"e2e-review/scanner/model"
	"e2e-review/scanner/syntax"
)

const (
	onlyAWait     = "Did it check an outcome, or only wait for the page?"
	appChanged    = "The diff also takes this out of the app. Is the behaviour gone on purpose?"
	appCallsForIt = "Does the change to the app call for this?"
	testRewritten = "The test was retitled too. Is it still meant to show what it did?"
)

// compareProofs asks of each check of the base what has become of it.
func (r *reviewer) compareProofs(t *trace) {
	r.stubbed(t)
	for _, old := range t.before {
		r.statusIgnored(t, old)
		if old.Kind == model.Opaque && old.twin == nil {
			r.removedUnread(t, old)
		}
		if !old.isCheck() || !old.canFail() || old.IsCleanUp() && old.Kind != model.Assertion {
			continue
		}
		if old.twin != nil && (r.madeOptional(t, old) || r.shortenedLoop(t, old)) {
			continue
		}
		switch {
		case !old.edited:
			r.softened(t, old)
		case t.isCovered(old):
		case old.twin != nil:
			r.edited(t, old)
		default:
			r.removed(t, old)
		}
	}
}

func (r *reviewer) softened(t *trace, old *tracedStep) {
	if !old.Soft && old.twin.Soft {
		r.broadened(t, old, old.twin, broader("it is soft, so the test goes on after it has failed"))
	} else if !old.Raced && old.twin.Raced && old.isExplicit() {
		r.broadened(t, old, old.twin, broader("it races with something else, which may win").doubted(asStrict))
	}
}

// edited judges a check that another has replaced.
func (r *reviewer) edited(t *trace, old *tracedStep) {
	current := old.twin
	s := compare(old.requirement(), current.requirement())
	switch {
	case old.Kind == model.Throw:
	case isActingHelper(old.Site()) && old.Site().Name != current.Site().Name && old.Node.Normalized() != current.Node.Normalized():
		r.removed(t, old) // the test takes another way
	case current.Kind == model.Assertion && current.Outcome() == model.Yes && old.isExplicit():
		r.broadened(t, old, current, broader("it now holds whatever the app does", old.requirement().texts()...))
	case s.direction == broadened && old.isExplicit():
		r.broadened(t, old, current, s)
	case s.direction == broadened && !t.provesAfter(current):
		r.broadened(t, old, current, s.doubted("Was this wait the test's proof?"))
	case s.direction == rewritten && (old.isExplicit() || current.requirement().aspect != old.requirement().aspect):
		r.rewritten(t, old, s)
	case s.direction == elsewhere && old.isExplicit() && !areAlike(old, current),
		s.direction == elsewhere && changesAspect(old.requirement(), current.requirement()) && t.isPrimary(old) && !r.appMayExplain(t, old):
		r.removed(t, old)
	default:
		r.softened(t, old)
	}
}

// changesAspect reports whether a check looks at something else of the same element, such as its class for its text.
func changesAspect(before, after *requirement) bool {
	if before.shape == unread || !after.isComparable() {
		return false
	}
	return before.element && sameSubject(before, after) && before.aspect != after.aspect
}

// areAlike reports whether two checks that cannot be compared may well be two spellings of one.
func areAlike(old, current *tracedStep) bool {
	before, after := old.requirement(), current.requirement()
	return before.aspect == after.aspect || sameSubject(before, after) || wordsOf(before.texts()...).Shared(wordsOf(after.texts()...)) > 0
}

// provesAfter reports whether the head does anything that can fail after one of its steps.
func (t *trace) provesAfter(m *tracedStep) bool {
	return slices.ContainsFunc(t.after[m.order+1:], func(later *tracedStep) bool { return later.Strength() >= model.Presence && !later.IsCleanUp() })
}

func (r *reviewer) broadened(t *trace, old, current *tracedStep, s difference) {
	if t.asksElsewhere(old, current, s.lost) || r.movedToAnotherTest(t, old) {
		return
	}
	if r.app.drops(s.lost) {
		if s.mayFollowApp {
			return
		}
		s = s.doubted(appChanged)
	}
	// New markup anywhere around an element may call for another locator.
	followsApp := s.mayFollowApp && (r.appMayExplain(t, old) || r.app.touched && s.doubt == sameElement)
	switch {
	case followsApp && s.doubt != "":
		return
	case followsApp, s.ofWording && r.appMayExplain(t, old), r.app.rewritesElement(old.requirement(), s.lost), r.app.editsLinesWith(old.requirement().names()):
		s = s.doubted(appCallsForIt)
	case len(conditionsOf(old.Step, model.App)) > len(conditionsOf(current.Step, model.App)):
		s = s.doubted("It ran only under a condition, and now always does. Did the other way accept as much?")
	case t.typesOtherText(old):
		s = s.doubted("The test types something else too. Does the new input call for this?")
	case t.movesWithInput(old, current):
		s = s.doubted("The test's own data changes in the same way. Does the check ask as much of the new data?")
	case old.requirement().shape == between && r.others().revised[revisionOf(old, current)]:
		s = s.doubted("An exact check changes in the same way. Does this bound only follow that number?")
	case t.Guessed:
		s = s.doubted(testRewritten)
	case slices.ContainsFunc(t.newNear(old), func(m *tracedStep) bool { return m.twin == nil && m != current }):
		s = s.doubted("Do the checks that the diff adds beside it make up for this?")
	case s.doubt == "" && r.followsWording(t, old, current, s.lost):
		s = s.doubted(staleCheck)
	}
	found, written := r.edit(proofBroadened, old, current)
	if !written {
		return
	}
	found.message, found.question = "This check accepts more than it did: "+s.how+".", s.doubt
	if t.titleNamesLoss(old, s) {
		found.severity, found.message = finding.P0, found.message+titleNamed
	} else if t.isPrimary(old) {
		found.severity, found.message = finding.P0, found.message+wasPrimary
	}
	r.report(t.Pair, found)
}

// typesOtherText reports whether the diff changes what the test types ahead of a check.
func (t *trace) typesOtherText(old *tracedStep) bool {
	return slices.ContainsFunc(t.before[:old.order], func(m *tracedStep) bool {
		return m.twin != nil && m.Typed() != nil && m.Typed().Describe() != m.twin.Typed().Describe()
	})
}

// asksElsewhere reports whether the texts that a check has lost are expected by its own matcher or by another new check.
func (t *trace) asksElsewhere(old, current *tracedStep, texts []string) bool {
	if len(old.requirement().expectedTexts()) == 0 && len(current.requirement().expectedTexts()) > 0 {
		return t.stillAsksFor(texts)
	}
	return t.without(current).stillAsksFor(texts)
}

// rewritten reports an expected value that changed although neither the app nor the test's own input explains it.
func (r *reviewer) rewritten(t *trace, old *tracedStep, s difference) {
	followsApp := r.app.drops(s.lost) || r.appMayExplain(t, old)
	if followsApp || t.isRewrite() || t.changesInput(old) || r.movedToAnotherTest(t, old) {
		return
	}
	if found, written := r.edit(expectationRewritten, old, old.twin); written {
		found.message = "The expected value changed, and no change to the app in the diff explains it."
		if len(s.lost) == 0 {
			found.message = "This check now expects the opposite, and no change to the app in the diff explains it."
		} else { // one replacement, made in many places, is one decision
			found.group = t.After.Spec + "\x00" + strings.Join(slices.Concat(s.lost, old.twin.requirement().expectedTexts()), "\x00")
		}
		found.question = "Was the old expectation wrong, or has the app stopped doing what it should?"
		r.report(t.Pair, found)
	}
}

// isRewrite reports whether a test has both another title and other steps, and so may have another purpose.
func (t *trace) isRewrite() bool {
	return t.Before.Title != t.After.Title && slices.ContainsFunc(slices.Concat(t.before, t.after), func(m *tracedStep) bool { return m.edited && (m.twin == nil || m.changesApp()) })
}

// changesInput reports whether the test now enters, stubs or sends something else ahead of a check.
func (t *trace) changesInput(old *tracedStep) bool {
	inputs := func(test *attribute.Test, end *model.Step) (keys []string) {
		for step := range test.Steps() {
			if step == end {
				break
			}
			switch step.Kind {
			case model.Action:
				keys = append(keys, step.Name+step.Typed().Describe())
			case model.Navigation, model.Request, model.Intercept, model.Opaque, model.Command:
				if step.Kind != model.Command && step.Name != "reload" || step.Name == "fulfill" || step.Name == "fixture" {
					keys = append(keys, step.Key())
				}
			}
		}
		return keys
	}
	return !slices.Equal(inputs(t.Before, old.Step), inputs(t.After, old.twin.Step))
}

// edit places the edit of a check where the diff made it: in the check, or in a value or a call that leads to it.
func (r *reviewer) edit(rule *finding.Rule, old, current *tracedStep) (found weakness, written bool) {
	before, after := sourceNodes(old.Step), sourceNodes(current.Step)
	was := firstEdited(before, after, func(node syntax.Node) bool { return len(r.RemovingCode(node)) > 0 })
	is := firstEdited(after, before, func(node syntax.Node) bool { return len(r.WritingCode(node)) > 0 })
	if current.Raced && !old.Raced && len(r.WritingCode(current.Node)) > 0 {
		is = current.Node // the edit is around it
	}
	found = weakness{rule: rule, at: cmp.Or(is, current.Node), before: excerpt(cmp.Or(was, old.Node), old), step: current.Step}
	found.after = excerpt(found.at, current)
	if !is.Exists() && was.Exists() {
		found.hunks = r.RemovingCode(was)
	}
	return found, is.Exists() || was.Exists()
}

// sourceNodes gives the code that decides what a check does: itself, the sources of its values, and the calls to it.
func sourceNodes(m *model.Step) []syntax.Node {
	nodes := []syntax.Node{m.Node}
	for _, operand := range append(slices.Clone(m.Args), m.Subject) {
		for _, v := range operand.Sources() {
			if v.Node.Exists() && !v.Node.IsFunction() && !v.Is(model.Page) {
				nodes = append(nodes, v.Node)
			}
		}
	}
	for block := range m.Ancestors() {
		if block.Kind == model.Call {
			nodes = append(nodes, block.Node)
		}
	}
	return nodes
}

// firstEdited gives the first node that lies in a hunk, and that the other side does not have in another layout.
func firstEdited(nodes, others []syntax.Node, inHunk func(syntax.Node) bool) syntax.Node {
	for _, node := range nodes {
		if !inHunk(node) {
			continue
		}
		if text := node.Normalized(); !slices.ContainsFunc(others, func(other syntax.Node) bool { return other.Normalized() == text }) {
			return node
		}
	}
	return syntax.Node{}
}

// excerpt shows a check, or else the lines of the code that its values come from.
func excerpt(node syntax.Node, m *tracedStep) string {
	if node == m.Node {
		return code(node)
	}
	file, lines := node.Tree().File, attribute.LinesOf(node)
	span := file.LineSpan(lines.Start)
	span.End = file.LineSpan(lines.End - 1).End
	return oneLine(file.Slice(span))
}
