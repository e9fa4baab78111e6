package patterns

import (
	"fmt"
	"slices"
	"strings"

	"e2e-review/patterns/hits"
	"e2e-review/scanner"
	"e2e-review/scanner/finding"
	"e2e-review/scanner/model"
	"e2e-review/scanner/source"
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
		if hit := missingThenOf(test); hit != nil && hit.Step.HasProofAfter() {
			pass.Report(*hit)
		} else if hit != nil {
			pass.Report(hits.UnlessCarriedOn(*hit, test))
		}
	},
}

// missingThenOf gives the hit for a test whose title's action has no proof after it, or nil.
func missingThenOf(test *model.Test) *scanner.Hit {
	actions := test.PromisedActions()
	isPromised := len(actions) > 0
	if !isPromised && len(test.Proofs()) > 0 {
		actions = test.Actions()
	}
	if len(actions) == 0 {
		return nil
	}
	action := actions[len(actions)-1]
	var hit *scanner.Hit
	if proofs := model.Select(action.ProofsAfter(), action.IsOnWayTo); len(proofs) > 0 {
		hit = hitForIdleProofs(test, action, proofs)
	} else if isPromised {
		hit = hitForNoProof(test, actions)
	} else {
		if hit = hitForLastAction(test, action); endsTitle(test, action) {
			actions = model.Select(actions, func(each *model.Step) bool { return endsTitle(test, each) })
		}
	}
	if hit == nil || promisesNoCheck(test) || promisesOnlyGesture(test, action) {
		return nil
	} else if isProvenEarlier(test, actions) || endsOnOutcome(test, action) || promisesOnlyControl(test, action) {
		return nil
	}
	if hit.Step = action.Site(); hit.Step != action {
		hit.Notes = slices.Insert(hit.Notes, 0, scanner.Note{At: action.Node, Text: "the action"})
	}
	if len(test.Proofs()) == 0 {
		hit.Also = []string{"#1"}
	}
	return hit
}

// promisesOnlyGesture reports whether a title says no more of an action than that it can be done, as "clickable" and
// "can click" do.
func promisesOnlyGesture(test *model.Test, action *model.Step) bool {
	words := test.Promise().Words
	isAbility := len(words) > 1 && words[0] == "can" && words[1] == model.Stem(action.Name)
	return isAbility || slices.Contains(words, model.Stem(action.Name+"able"))
}

// promisesOnlyControl reports whether a title promises the sight of a control, which its test checks before it uses it.
func promisesOnlyControl(test *model.Test, action *model.Step) bool {
	title, seen := test.Promise(), provingAssertions.Last(action.Preceding())
	if seen == nil || !model.SameElement(seen.Element(), action.Element()) {
		return false
	}
	isMostOfTitle := 2*len(title.Met(action.TargetWords())) > len(title.Topics)
	return isMostOfTitle && title.PromisesSight()
}

// endsOnOutcome reports whether an action, or one after it, needs what the test has brought about.
func endsOnOutcome(test *model.Test, action *model.Step) bool {
	return slices.ContainsFunc(model.Gestures.In(action.Run.Steps[action.Index:]), test.LooksAtOutcome)
}

// hitForIdleProofs gives the hit for an action after which every proof would pass if it did nothing, or nil.
func hitForIdleProofs(test *model.Test, action *model.Step, proofs []*model.Step) *scanner.Hit {
	if title := test.Promise(); title.Steady || title.Words.Has("cancel") {
		return nil
	}
	var notes []scanner.Note
	before := test.PageBefore(action)
	for _, proof := range slices.Backward(proofs) {
		reason := whyHeldBefore(test, before, action, proof)
		if reason == "" {
			return nil
		}
		notes = append(notes, scanner.Note{At: proof.Node, Text: reason})
	}
	notes = notes[:min(len(notes), hits.MaxNotes)]
	slices.Reverse(notes)
	return &scanner.Hit{
		Message:  fmt.Sprintf("What is checked after `%s` would hold before it too, so the test passes if the action does nothing.", hits.Snippet(action.Site().Node)),
		Question: "Would one of these checks fail if the action did nothing?", Notes: notes,
	}
}

// whyHeldBefore says why a proof would pass if an action did nothing, or gives "" if it may tell before from after.
func whyHeldBefore(test *model.Test, before model.Before, action, proof *model.Step) string {
	title, element, isNamed := test.Promise(), proof.Observed(), isNamedByTitle(test, action)
	// Under a title about an error, a page that stays as it was shows that the app has refused.
	expectsChange := !title.Promises("error")
	switch {
	case proof.Kind == model.Opaque:
		if isNamed && !proof.MayBeCheck() {
			return "checks nothing of the app's"
		}
	case before.MeetsBound(proof):
		return "the value from before meets this bound"
	case isNamed && proof.FindsAnyContent():
		return "holds on any page"
	case expectsChange && len(test.PromisedActions()) > 0 && rulesOutErrors(proof, action) && !before.Shows(element):
		return "shows only that no error appears"
	case laterMoves.Any(between(action, proof)):
	case before.HeldText(proof):
		return "the text from before holds this one"
	case before.MatchesURL(proof):
		acceptsSeveral := strings.Contains(proof.Arg(0).Pattern(), "|")
		if proof.Subject.IsOp(model.Binary, "||") || expectsChange && (isNamed || acceptsSeveral) {
			return "the URL from before matches"
		}
	case !isNamed:
	case proof.IsMerePresence() && element.IsLayout() && !title.IsMetBy(proof.Words()):
		return "holds on nearly any page"
	case !expectsChange:
	case before.Repeats(proof):
		return "the same check passed before"
	case readsBackTyping(action, proof), before.WasTyped(proof):
		return "finds what the test has typed"
	case !proof.IsMerePresence():
	case before.Shows(element):
		return "was there before"
	case before.MatchesText(element):
		return "the label of the action matches"
	case rearranges(test, action) && showsSomeItem(proof) && (title.Promises("order") || isOfSeveral(proof)):
		return "any item will do"
	}
	return ""
}

// rulesOutErrors reports whether a proof only finds no error, where the test has seen none before an action either.
func rulesOutErrors(proof, action *model.Step) bool {
	namesError := proof.IsAbsence() && model.StemsOf(proof.Element().Describe()).HasAny(model.Failures)
	return proof.ExpectsNoErrors() || namesError && !proof.WasMetBefore(action)
}

// isNamedByTitle reports whether an action brings about an outcome in the title, or is done to something that it names.
func isNamedByTitle(test *model.Test, action *model.Step) bool {
	return len(test.PromisedActions()) > 0 || test.Promise().IsMetBy(action.TargetWords())
}

// laterMoves leaves out a key press, which only finishes the typing before it.
var laterMoves = model.NewFilter(func(s *model.Step) bool { return model.OfKind(model.Navigation, model.Action)(s) && s.Name != "press" })

// readsBackTyping reports whether a proof finds in a field what the title's action has typed into it.
func readsBackTyping(action, proof *model.Step) bool {
	given := action.Typed()
	if action.Name == "selectOption" || action.Name == "select" {
		given = action.Arg(len(action.Args) - 1)
	}
	if given == nil || proof.Kind != model.Assertion || !model.SameElement(proof.Observed(), action.Element()) {
		return false
	}
	readsValue := proof.Check == model.HasValue || proof.Subject.Tested().Text == "inputValue"
	isSameText := proof.Arg(0) == nil || model.SameText(proof.Arg(0), given)
	return readsValue && isSameText && slices.Contains(action.Run.Test().PromisedActions(), action)
}

// rearranges reports whether an action sorts or filters a list, which has items before as well as after.
func rearranges(test *model.Test, action *model.Step) bool {
	title := test.Promise()
	return (title.Promises("order") || slices.Contains(title.Words, "filter")) && slices.Contains(test.PromisedActions(), action)
}

// showsSomeItem reports whether a proof shows only that a list is there, or has some item, whichever that is. A
// mark of the order or the filter, or an empty state, shows more.
func showsSomeItem(proof *model.Step) bool {
	element := proof.Observed()
	if !proof.IsMerePresence() || element.SeeksText() || element.HasLaterPosition() {
		return false
	}
	description := element.Describe()
	return !strings.Contains(description, model.Hole) && !source.HoldsAnyFold(description, "sort", "asc", "desc", "filter", "empty")
}

// isOfSeveral reports whether a proof expects its locator to have several matches, as that of a list's items has.
func isOfSeveral(proof *model.Step) bool {
	return proof.Observed().IsCallOf("first") || proof.Element() == nil && proof.Subject.Tested().IsCount()
}

func nothingAfter(action *model.Step) *scanner.Hit {
	return &scanner.Hit{Message: fmt.Sprintf("Nothing is checked after `%s`, so the test passes if the action has no effect.", hits.Snippet(action.Site().Node))}
}

// hitForNoProof gives the hit for the last of the title's actions, after which nothing can fail, or nil.
func hitForNoProof(test *model.Test, promised []*model.Step) *scanner.Hit {
	title, action, afterEach := test.Promise(), promised[len(promised)-1], proofsAfterEach(test)
	if title.IsMetBy(model.WordsOf(afterEach)) || closesAfterProof(test, action) {
		return nil
	}
	hit, site := nothingAfter(action), action.Site()
	later := model.Select(action.Following(), func(s *model.Step) bool { return s.Strength() == model.Presence && !site.Holds(s) })
	switch {
	case slices.ContainsFunc(later, needsNewElement):
		return nil
	case len(later) > 0, action.Enclosing(model.Loop) != nil:
		hit.Question = "Does a later action need an element that only this action's success brings?"
	case slices.ContainsFunc(action.Following(), (*model.Step).WritesFile):
		hit.Question = "Is this test there only to write a file?"
	case len(afterEach) > 0:
		hit.Question = "Does the check in the after hook or fixture show this action's effect?"
	case title.Steady, (title.PromisesSight() || title.PromisesOnlyLoading()) && len(test.Proofs()) > 0, wasJustSeen(test, action), acknowledges(action), followsOutcome(test, action),
		slices.ContainsFunc(promised, func(earlier *model.Step) bool { return isSeparate(earlier, action) }):
		hit.Question = "Is this action what the title is about, or only clean-up?"
	}
	return hit
}

// followsOutcome reports whether the test has acted and then asserted on what its title names, before a last action.
func followsOutcome(test *model.Test, action *model.Step) bool {
	first := model.Gestures.First(action.Preceding())
	return first != nil && slices.ContainsFunc(assertions.In(between(first, action)), func(check *model.Step) bool {
		isOnWay := model.SameElement(check.Observed(), action.Element()) || check.Site() == action.Site()
		return !isOnWay && !check.IsMerePresence() && check.Check != model.HasValue && test.Promise().IsMetBy(check.Words())
	})
}

// needsNewElement reports whether a step goes on with something that the action before it may have brought.
func needsNewElement(step *model.Step) bool {
	return step.Kind == model.Action && step.IsFirstSight() && !step.IsClosing() && !step.IsConditional()
}

// wasJustSeen reports whether the test's last proof is of the control that a closing action then uses.
func wasJustSeen(test *model.Test, action *model.Step) bool {
	proofs := test.Proofs()
	return len(proofs) > 0 && action.IsClosing() && model.SameElement(proofs[len(proofs)-1].Element(), action.Element())
}

// acknowledges reports whether an action is the only one of a helper that first asserts what the page says.
func acknowledges(action *model.Step) bool {
	before := action.Run.Steps[action.Site().Index:action.Index]
	return !model.Gestures.Any(before) && slices.ContainsFunc(provingAssertions.In(before), func(s *model.Step) bool { return s.Check == model.ContainsText || s.Check == model.HasText })
}

// hitForLastAction gives the hit for a test that ends by acting on something that its title names, having checked only
// that things are there, or nil.
func hitForLastAction(test *model.Test, action *model.Step) *scanner.Hit {
	title := test.Promise()
	if title.Steady || title.PromisesSight() || action.IsClosing() || len(proofsAfterEach(test)) > 0 {
		return nil
	}
	isGettingReady := func(proof *model.Step) bool { return proof.IsMerePresence() || proof.Next != nil }
	if !isNamedByTitle(test, action) || !endsTitle(test, action) && !every(test.OutcomeProofs(), isGettingReady) {
		return nil
	}
	hit := nothingAfter(action)
	hit.Question = "Is this action what the title is about, or only clean-up?"
	return hit
}

// endsTitle reports whether an action is the "Y" of a title that says "X and Y".
func endsTitle(test *model.Test, action *model.Step) bool {
	title := test.Promise()
	return len(title.Parts) > 1 && slices.ContainsFunc(title.Object(), action.TargetWords().Has)
}

// closesAfterProof reports whether an action only puts something away, after the test has asserted what it came for:
// that something is gone, or something about the closing control itself.
func closesAfterProof(test *model.Test, action *model.Step) bool {
	if !action.IsClosing() {
		return false
	}
	for earlier := range test.Earlier(action) {
		switch {
		case earlier.Run != action.Run, earlier.Is(model.Action, model.Navigation):
			return false
		case earlier.Kind != model.Assertion || !earlier.IsProof() || earlier.IsMerePresence():
		case earlier.IsAbsence(), earlier.Subject.HasSource(func(v *model.Value) bool {
			return v.Step.Is(model.Read) && model.SameElement(v.Step.Element(), action.Element())
		}):
			return true
		}
	}
	return false
}

// isProvenEarlier reports whether the outcome was brought about and checked before, so that the last action only
// restores the state or is incidental.
func isProvenEarlier(test *model.Test, actions []*model.Step) bool {
	last := actions[len(actions)-1]
	for _, earlier := range actions[:len(actions)-1] {
		if earlier.Site() == last.Site() || opensDialogFor(earlier, last) || test.PromisesApart(earlier, last) {
			continue
		}
		if slices.ContainsFunc(provingAssertions.In(between(earlier, last)), func(s *model.Step) bool {
			showsOutcome := !s.IsMerePresence() || test.Promise().IsMetBy(s.Words()) || model.SameElement(earlier.Element(), last.Element())
			return showsOutcome && !findsTargetOf(s, last)
		}) {
			return true
		}
	}
	// A click on a search box searches nothing, so a test that checks the box is about the box itself.
	onlyClicks := last.Name == "click" && every(actions, func(s *model.Step) bool { return s.Typed() == nil })
	return onlyClicks && last.OwnWords().Has("search") && slices.ContainsFunc(test.Proofs(), func(s *model.Step) bool { return s.Words().Has("search") })
}

// findsTargetOf reports whether a Cypress assertion is only on the way to a further query, for what an action is done to.
func findsTargetOf(assertion, action *model.Step) bool {
	return assertion.Next.Is(model.Query) && assertion.Next.Next == action
}

var provingAssertions = model.NewFilter(func(s *model.Step) bool { return s.Kind == model.Assertion && s.IsProof() })

// opensDialogFor reports whether an action only opens the dialog that the last one, with nothing between, finishes.
func opensDialogFor(earlier, last *model.Step) bool {
	return !slices.ContainsFunc(between(earlier, last), func(s *model.Step) bool {
		return s.Kind == model.Action && s.Typed() == nil || s.Kind == model.Assertion && !s.IsMerePresence()
	}) && slices.ContainsFunc(earlier.ProofsAfter(), func(s *model.Step) bool { return s.Words().HasAny(dialogWords) })
}

var dialogWords = model.StemsOf("dialog modal confirm popup form drawer")

// isSeparate reports whether two actions are a whole step apart, and not two clicks of one gesture.
func isSeparate(earlier, last *model.Step) bool {
	if earlier == last || opensDialogFor(earlier, last) {
		return false
	} else if earlier.Site() == last.Site() {
		return provingAssertions.Any(between(earlier, last))
	}
	return earlier.HasProofAfter() || earlier.Site() != earlier && last.Site() != last
}

func between(earlier, later *model.Step) []*model.Step {
	return later.Run.Steps[min(earlier.End, later.Index):later.Index]
}
