package patterns

import (
	"fmt"
	"slices"

	"e2e-review/patterns/hits"
	"e2e-review/scanner"
	"e2e-review/scanner/finding"
	"e2e-review/scanner/model"
)

var missingThen = &scanner.Pattern{
	Rule: finding.Rule{
		ID: "#2", Name: "missing-then", Severity: finding.P0,
		Title:  "Nothing checks the effect of the action",
		Fix:    "After the action, assert something that was not true before it.",
		Checks: []string{"V1", "V3"},
		Traits: finding.Traits{MissingProof: true},
	},
	WholeTests: true,
	Test: func(pass *scanner.Pass, test *model.Test) {
		if hit := missingThenOf(test); hit != nil {
			pass.Report(*hit)
		}
	},
}

// missingThenOf gives the hit for a test whose title's action has no proof after it, or nil.
func missingThenOf(test *model.Test) *scanner.Hit {
	promised := test.PromisedActions()
	if len(promised) == 0 || promisesNoCheck(test) {
		return nil
	}
	action := promised[len(promised)-1]
	proofs := model.Select(action.ProofsAfter(), action.IsOnWayTo)
	hit := &scanner.Hit{Step: action.Site()}
	if hit.Step != action {
		hit.Notes = []scanner.Note{{At: action.Node, Text: "the action"}}
	}
	if len(test.Proofs()) == 0 {
		hit.Also = []string{"#1"}
	}
	if len(proofs) > 0 {
		promisesNoChange := test.Promise().Steady || test.Promise().Words.Has("cancel")
		if promisesNoChange || slices.ContainsFunc(proofs, func(proof *model.Step) bool { return tellsApart(test, action, proof) }) || isProvenEarlier(test, promised) {
			return nil
		}
		hit.Message = fmt.Sprintf("What is checked after `%s` would hold before it too, so the test passes if the action does nothing.", hits.Snippet(hit.Step.Node))
		hit.Question = "Would one of these checks fail if the action did nothing?"
		hit.Notes = append(hit.Notes, hits.Notes(proofs, "holds either way")...)
		return hit
	}
	afterEach := proofsAfterEach(test)
	if test.Promise().IsMetBy(model.WordsOf(afterEach)) || isProvenEarlier(test, promised) {
		return nil
	}
	hit.Message = fmt.Sprintf("Nothing is checked after `%s`, so the test passes if the action has no effect.", hits.Snippet(hit.Step.Node))
	switch {
	case slices.ContainsFunc(action.Following(), func(s *model.Step) bool { return s.Strength() == model.Presence && !hit.Step.Holds(s) }):
		hit.Question = "Does a later action need an element that only this action's success brings?"
	case len(afterEach) > 0:
		hit.Question = "Does the check in the after hook or fixture show this action's effect?"
	case test.Promise().Steady || test.Promise().PromisesSight() && len(test.Proofs()) > 0,
		slices.ContainsFunc(promised, func(earlier *model.Step) bool {
			return earlier.Site() != hit.Step && isSeparate(earlier, action)
		}):
		hit.Question = "Is this action what the title is about, or only clean-up?"
	}
	return hit
}

// isProvenEarlier reports whether the outcome was brought about and checked before, so that the last action only
// restores the state or is incidental.
func isProvenEarlier(test *model.Test, actions []*model.Step) bool {
	last := actions[len(actions)-1]
	for _, earlier := range actions[:len(actions)-1] {
		if earlier.Site() != last.Site() && !opensDialogFor(earlier, last) && slices.ContainsFunc(provingAssertions.In(between(earlier, last)), func(s *model.Step) bool {
			return !s.IsMerePresence() || test.Promise().IsMetBy(s.Words()) || model.SameElement(earlier.Element(), last.Element())
		}) {
			return true
		}
	}
	// A click on a search box searches nothing, so a test that checks the box is about the box itself.
	return last.Typed() == nil && last.Name == "click" && last.OwnWords().Has("search") &&
		slices.ContainsFunc(test.Proofs(), func(s *model.Step) bool { return s.Words().Has("search") })
}

var provingAssertions = model.NewFilter(func(s *model.Step) bool { return s.Kind == model.Assertion && s.IsProof() })

// tellsApart reports whether a proof may differ between before and after an action.
func tellsApart(test *model.Test, action, proof *model.Step) bool {
	element := proof.Observed()
	switch {
	case proof.Kind == model.Opaque:
		return proof.MayBeCheck()
	case slices.ContainsFunc(action.Run.Steps[action.End:max(action.End, proof.Index)], model.OfKind(model.Navigation, model.Action)):
		return true
	case element == nil:
		return !heldJustBefore(test, action, proof) || proof.Kind != model.Wait || proof.Name != "waitForFunction"
	case model.SameElement(element, action.Element()):
		readsBack := action.Typed() != nil && (proof.Check == model.HasValue || proof.Subject.Tested().Text == "inputValue")
		return !proof.IsMerePresence() && (!readsBack || proof.Arg(0) != nil && !model.SameText(proof.Arg(0), action.Typed()))
	case proof.IsMerePresence() && element.IsLayout() && !test.Promise().IsMetBy(proof.Words()):
		return false
	}
	return !proof.IsMerePresence() && proof.Kind != model.Wait || !heldJustBefore(test, action, proof)
}

// heldJustBefore reports whether the same check passed with nothing but typing between it and the action.
func heldJustBefore(test *model.Test, action, proof *model.Step) bool {
	for earlier := range test.Earlier(action) {
		if earlier.Kind == proof.Kind && earlier.Key() == proof.Key() {
			return true
		} else if model.OfKind(model.Action, model.Navigation, model.Opaque)(earlier) && earlier.Typed() == nil {
			break
		}
	}
	return false
}

// opensDialogFor reports whether an action only opens the dialog that the last one, with nothing between, finishes.
func opensDialogFor(earlier, last *model.Step) bool {
	return !slices.ContainsFunc(between(earlier, last), func(s *model.Step) bool {
		return s.Kind == model.Action && s.Typed() == nil || s.Kind == model.Assertion && !s.IsMerePresence()
	}) && slices.ContainsFunc(earlier.ProofsAfter(), func(s *model.Step) bool { return s.Words().HasAny(dialogWords) })
}

var dialogWords = model.StemsOf("dialog modal confirm popup form drawer")

// isSeparate reports whether two actions are a whole step apart, and not two clicks of one gesture.
func isSeparate(earlier, last *model.Step) bool {
	return !opensDialogFor(earlier, last) && (earlier.HasProofAfter() || earlier.Site() != earlier && last.Site() != last)
}

func between(earlier, later *model.Step) []*model.Step {
	return later.Run.Steps[min(earlier.End, later.Index):later.Index]
}
