package weakening

import (
	"slices"
	"unique"

	"e2e-review/scanner/attribute"
	"e2e-review/scanner/finding"
	"e2e-review/scanner/model"
)

// doubtAbout gives what may excuse a removal, and whether it surely does.
func (r *reviewer) doubtAbout(t *trace, old *tracedStep, gone removal, severity finding.Severity) (question string, harmless bool) {
	action, added := actionBefore(t.before, old, gone.Step), append(t.newNear(old), r.writtenInPlace(t, gone)...)
	minor := severity != finding.P0 && gone.comment == 0
	switch {
	case slices.ContainsFunc(added, func(m *tracedStep) bool {
		return m.Kind == model.Opaque || m.Check == model.LooksSame || m.Check == model.MatchesAria
	}):
		return "", true
	case gone.comment == 0 && action != nil && action.twin == nil:
		return "The step that it followed is gone too. Is that part of the feature gone, or tested elsewhere?", minor && (len(added) > 0 || r.app.touched)
	case gone.comment == 0 && len(added) > 0:
		return "Do the checks that replace it show the same outcome?", minor && (r.app.touched || t.outnumbered(old, added))
	case r.app.drops(old.requirement().texts()):
		return appChanged, false
	case t.Guessed:
		return testRewritten, minor && r.app.touched
	case len(conditionsOf(old.Step, model.App)) > 0:
		return "It ran only under a condition. Did that ever hold?", minor && r.app.touched
	case r.mayBeTestedElsewhere(old, action):
		return "Does another test, which the diff adds or extends, cover the same case?", false
	case severity == finding.P0 && slices.ContainsFunc(t.after, func(m *tracedStep) bool { return m.isNew() && m.twin == nil }):
		return "Do the checks that the diff adds to this test show the same outcome?", false
	case gone.comment == 0 && t.sharpensCheckOf(old):
		return "Does the rewritten check of the same thing show this too?", minor
	case minor && gone.Run.Kind != model.Body:
		return onlyAWait, r.app.touched
	case minor && r.app.edits(old.requirement().texts()), r.app.rewritesElement(old.requirement(), old.requirement().texts()):
		return appCallsForIt, false
	case gone.comment == 0 && old.IsMerePresence() && t.actsInPlaceOf(old):
		return "Does the action that takes its place need the same element?", false
	case gone.comment == 0 && !t.losesOutcome(old, nil) && r.appMayExplain(t, old):
		return appCallsForIt, false
	case gone.comment == 0 && gone.Step == old.Step && t.pacesHelper(old):
		return onlyAWait, false
	case gone.comment == 0 && gone.Step != old.Step && !isNamedCheck(gone.Name) && t.After.Sequel() != nil:
		return "The next test goes on with the same page. Do its checks show this one's outcome?", false
	case gone.comment == 0 && t.retargetsNeighbour(gone):
		return "Do the checks that replace it show the same outcome?", false
	case gone.comment == 0 && t.keepsCheckOfText(old):
		return "Does the check of the same text that stays show this too?", false
	case severity == finding.P0 && gone.comment == 0 && t.isOneOfSeveral(old):
		return "The title does not name it, and checks like it stay beside it. Does the page still show this?", false
	case severity == finding.P0 && r.seeksMissingControl(t, old):
		return staleCheck, false
	}
	return "", false
}

// pacesHelper reports whether a check stands between the actions of a helper that is there to act.
func (t *trace) pacesHelper(old *tracedStep) bool {
	site := old.Site()
	return isActingHelper(site) && slices.ContainsFunc(t.before[old.order:], func(m *tracedStep) bool { return m.changesApp() && site.Holds(m.Step) })
}

// retargetsNeighbour reports whether the hunk that removes a check also has others look at other things than they did.
func (t *trace) retargetsNeighbour(gone removal) bool {
	return slices.ContainsFunc(t.newCode, func(each newCode) bool {
		m := each.check
		sharesHunk := slices.ContainsFunc(each.hunks, func(h attribute.Hunk) bool { return slices.Contains(gone.hunks, h) })
		return sharesHunk && m.edited && m.twin != nil && m.canFail() && compare(m.twin.requirement(), m.requirement()).direction == elsewhere
	})
}

// keepsCheckOfText reports whether, at the place of an old check of presence, the head still looks for the same text.
func (t *trace) keepsCheckOfText(old *tracedStep) bool {
	wanted := target{terms: ofKind(old.requirement().target.terms, label)}
	return old.requirement().aspect == presence && slices.ContainsFunc(t.after, func(m *tracedStep) bool {
		return m.isExplicit() && t.isNear(old, m) && m.isAsBinding(old) && m.requirement().showsElement() && m.requirement().target.isWithin(wanted)
	})
}

// isOneOfSeveral reports whether a check is an entry in a list of what a page shows, which its title does not single out.
func (t *trace) isOneOfSeveral(old *tracedStep) bool {
	const fewest = 2
	others := 0
	for _, m := range t.before {
		if !m.edited && m.Kind == old.Kind && m.isExplicit() && m.canFail() && t.isNear(old, m.twin) {
			others++
		}
	}
	return old.requirement().aspect == presence && others >= fewest && len(t.Before.Promise().Met(wordsAsked(old))) == 0
}

// actsInPlaceOf reports whether the head has a new action where an old check stood.
func (t *trace) actsInPlaceOf(old *tracedStep) bool {
	return slices.ContainsFunc(t.after, func(m *tracedStep) bool { return m.Kind == model.Action && m.twin == nil && m.gap == old.gap })
}

// sharpensCheckOf reports whether the diff rewrites another check of an old one's subject or value, or makes one beside it
// ask something else, without broadening it.
func (t *trace) sharpensCheckOf(old *tracedStep) bool {
	return slices.ContainsFunc(t.after, func(m *tracedStep) bool {
		if !m.isNew() || m.twin == nil || m.twin == old || !m.canFail() {
			return false
		}
		texts := old.requirement().expectedTexts()
		isAlike := lookedAt(m) == lookedAt(old) || len(texts) > 0 && slices.Equal(m.twin.requirement().expectedTexts(), texts)
		asksSomethingElse := t.isNear(old, m) && m.requirement().aspect != m.twin.requirement().aspect
		return (isAlike || asksSomethingElse) && compare(m.twin.requirement(), m.requirement()).direction != broadened
	})
}

// lookedAt describes the element that a check's subject is or was read from, or else the subject itself.
func lookedAt(m *tracedStep) string {
	subject := m.requirement().subject
	for _, v := range subject.Sources() {
		if v.Is(model.Locator) || v.Is(model.Element) {
			return v.Describe()
		}
	}
	return subject.Describe()
}

// writtenInPlace gives the checks that the head makes through new code in the hunks of a removal.
func (r *reviewer) writtenInPlace(t *trace, gone removal) (checks []*tracedStep) {
	if t.newCode == nil {
		t.newCode = r.newCodeOf(t)
	}
	for _, each := range t.newCode {
		m := each.check
		editsAnother := m.twin != nil && gone.leaves(m.twin) && areAlike(m.twin, m)
		if !editsAnother && slices.ContainsFunc(each.hunks, func(h attribute.Hunk) bool { return slices.Contains(gone.hunks, h) }) {
			checks = append(checks, m)
		}
	}
	return checks
}

// leaves reports whether a check of the base stands in the removal's file, and apart from what is removed.
func (g removal) leaves(m *tracedStep) bool {
	movesToHelper := m.Node.Statement() == g.Node.Statement() && m.twin.Node.Path() != m.Node.Path()
	return m.Node.Path() == g.Node.Path() && !g.Holds(m.Step) && !movesToHelper
}

// newCode is a check of the head, with the hunks that wrote it or a call that leads to it.
type newCode struct {
	check *tracedStep
	hunks []attribute.Hunk
}

func (r *reviewer) newCodeOf(t *trace) []newCode {
	isCode := func(step *model.Step) bool { return step.Kind < model.Declare || step.Kind == model.Call }
	old := map[string]bool{}
	for step := range t.Before.Steps() {
		if isCode(step) && len(r.RemovingCode(step.Node)) > 0 {
			old[step.Node.Normalized()] = true
		}
	}
	found := []newCode{}
	for _, m := range t.after {
		if !m.isCheck() && m.Kind != model.Opaque {
			continue
		}
		each := newCode{check: m}
		for step := m.Step; step != nil; step = step.Parent {
			if hunks := r.WritingCode(step.Node); len(hunks) > 0 && isCode(step) && !old[step.Node.Normalized()] {
				each.hunks = append(each.hunks, hunks...)
			}
		}
		if len(each.hunks) > 0 {
			found = append(found, each)
		}
	}
	return found
}

// outnumbered reports whether the place of an old check now holds at least as many explicit checks as it lost.
func (t *trace) outnumbered(old *tracedStep, added []*tracedStep) bool {
	lost := 0
	for _, m := range t.before {
		if m.edited && m.isCheck() && m.isExplicit() && m.gap == old.gap {
			lost++
		}
	}
	return len(added) >= lost && len(t.Before.Promise().Met(wordsAsked(old))) == 0
}

// movedToAnotherTest reports whether a test was split or merged, so that a check now stands in another.
func (r *reviewer) movedToAnotherTest(t *trace, old *tracedStep) bool {
	action := actionBefore(t.before, old, old.Step)
	return slices.ContainsFunc(r.others().gains[old.Key()], func(g gain) bool {
		return g.pair != t.Number && (action == nil || action.twin == nil || slices.Contains(g.earlier, unique.Make(action.Key())))
	})
}

// mayBeTestedElsewhere reports whether another test has gained a like check, or a check after the same action.
func (r *reviewer) mayBeTestedElsewhere(old, action *tracedStep) bool {
	if len(r.others().gains[old.Key()]) > 0 {
		return true
	}
	return slices.ContainsFunc(r.others().added, func(other *trace) bool {
		return slices.ContainsFunc(other.after, func(m *tracedStep) bool {
			if m.Run.Kind != model.Body {
				return false
			} else if action != nil && action.Kind == model.Action && m.Key() == action.Key() {
				return true
			}
			return m.isCheck() && old.requirement().subject != nil && sameSubject(old.requirement(), m.requirement())
		})
	})
}
