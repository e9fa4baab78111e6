package patterns

import (
	"cmp"
	"slices"
	"strings"

	"e2e-review/patterns/hits"
	"e2e-review/patterns/repair"
	"e2e-review/scanner"
	"e2e-review/scanner/finding"
	"e2e-review/scanner/model"
	"e2e-review/scanner/syntax"
)

var emptyLoopAssertion = &scanner.Pattern{
	Rule: finding.Rule{
		ID: "#5c", Name: "empty-loop-assertion", Severity: finding.P0,
		Title:  "Assertions in a loop that may not run",
		Fix:    "Assert the count first, for example with `await expect(locator).not.toHaveCount(0)`.",
		Checks: []string{"V2"},
	},
	Repair:   repair.EmptyLoop,
	Explains: true,
	Spares:   true,
	Test:     checkLoops,
}

func checkLoops(pass *scanner.Pass, test *model.Test) {
	var reported *model.Step
	for _, step := range test.Body.Steps {
		if !step.InFlow() || step.IsCleanUp() || reported != nil && reported.Holds(step) {
			continue
		}
		collection, inside, at := loopedOver(step)
		if len(inside) == 0 {
			continue
		}
		read := collectionRead(collection)
		if read == nil || !pass.MaySearch(step) || isShownNonEmpty(test, step, collection, read) {
			continue
		}
		if !test.Body.Function.Contains(at) && step.HoldsAny(model.Action) {
			continue // a helper that acts on every item has nothing to do when there are none
		}
		hit := scanner.Hit{Step: step, At: at, Notes: []scanner.Note{{At: read.Node, Text: "reads the collection"}}}
		hit.Message = "Nothing shows that this collection has any items. When it is empty, no assertion runs and the test passes."
		if step.Kind == model.Loop && step.Node.Field(syntax.FieldBody).Exists() {
			hit.Around, hit.At = step.Node, cmp.Or(step.Node.Field(syntax.FieldRight), step.Node.Field(syntax.FieldCondition))
		}
		question, isCovered := judgeOtherChecks(test, step, read, inside, at)
		if isHelpersDetail := question != "" && !test.Body.Function.Contains(at); !isCovered && !isHelpersDetail {
			hit.Question, reported = question, step
			pass.Report(hits.CoveredBy(hit, step.CoverOf(inside)))
		}
	}
}

func isInBody(v *model.Value) bool {
	for ; v != nil; v = v.Receiver() {
		if v.Text == "json" || v.Text == "body" {
			return true
		}
	}
	return false
}

func isAboutStatus(proof *model.Step) bool {
	if proof.Kind == model.Request || proof.Check == model.IsOK {
		return true
	}
	return proof.Subject != nil && slices.Contains([]string{"status", "ok", "Array.isArray"}, proof.Subject.Text)
}

// asksForField reports whether an assertion requires only that a field is there, as an empty list is.
func asksForField(check *model.Step) bool {
	if check.Check == model.IsDefined {
		return check.Subject != nil && check.Subject.Op == model.Access
	}
	return check.Check == model.HasProperty && len(check.Args) == 1
}

// judgeOtherChecks says whether the checks outside a loop make up for it, or else what they leave open.
func judgeOtherChecks(test *model.Test, step, read *model.Step, inside []*model.Step, at syntax.Node) (question string, isCovered bool) {
	others := model.Select(test.Proofs(), func(s *model.Step) bool {
		isOwnQuery := s == read && isLeftToCallback(read)
		return !isOwnQuery && !step.Holds(s) && s.Enclosing(model.Loop) == nil && isCheck(s)
	})
	if followsCount(read) || test.Promise().Steady && inside[len(inside)-1].RulesOut() || endsInSkip(step) {
		return "", true
	}
	if title := test.Promise(); len(others) > 0 {
		words := model.WordsOf(others)
		checksLater := others[len(others)-1].Index > step.Index
		if every(inside, (*model.Step).RulesOut) && slices.ContainsFunc(others, model.OfKind(model.Assertion)) {
			return "", true // of no items, none is wrong
		} else if (checksLater || !test.Body.Function.Contains(at)) && !title.LosesTopic(model.WordsOf(inside), words) {
			return "", true
		}
		if title.IsMetBy(words) || slices.ContainsFunc(others, model.OfKind(model.Assertion)) {
			question = "Does one of the test's other checks fail when the collection is empty?"
		}
	}
	if question == "" && seesContainer(test, read) {
		question = "Does what the test has seen before always hold such items?"
	}
	if question == "" && sweepsPage(step, read, inside) {
		question = ruleForAll
	}
	if test.Unit.DefinesSteps {
		question = "Does an earlier step of the scenario show that there are items?"
	}
	if read.Kind == model.Request {
		if slices.ContainsFunc(others, func(s *model.Step) bool { return !isAboutStatus(s) && !asksForField(s) }) {
			return "", true
		}
		question = "Does the test's set-up make sure that the response has items?"
	}
	return question, false
}

// followsCount reports whether the step just before a read requires several items in the same container.
func followsCount(read *model.Step) bool {
	count := assertions.Last(read.Preceding())
	if count == nil || count.Check != model.HasLength || count.Negated || model.Moves.Any(between(count, read)) {
		return false
	}
	counted, taken := count.Element().Links(), read.Element().Links()
	isSamePart := len(counted) > 1 && len(taken) > 1 && model.SameElement(counted[len(counted)-1], taken[len(taken)-1])
	return isSamePart && count.Arg(0).Is(model.Number) && count.Arg(0).Number > 1
}

const ruleForAll = "Is this a rule for all such elements, which a page without any meets too?"

// sweepsPage reports whether a loop only denies something of its items, or goes over every element of a sort on a page
// that its test has only opened.
func sweepsPage(loop, read *model.Step, inside []*model.Step) bool {
	return every(inside, (*model.Step).RulesOut) || !model.Gestures.Any(loop.Preceding()) && read.Element().IsAnyOfSort()
}

// endsInSkip reports whether a test that gets through a loop without leaving it goes on to skip or fail.
func endsInSkip(loop *model.Step) bool {
	return loop.HoldsAny(model.Return) && slices.ContainsFunc(loop.Following(), func(s *model.Step) bool { return s.Parent == s.Run.Root() && s.EndsTest() })
}

// seesContainer reports whether a test or its set-up proves an element that a read's locator searches by or within.
func seesContainer(test *model.Test, read *model.Step) bool {
	names := strings.Join(read.Element().Names(), " ")
	return test.HasStep(func(s *model.Step) bool {
		if s == read || s.Element() == nil || s.Strength() != model.Proves {
			return false
		}
		seen := s.Element().Target().Text
		return seen != "" && s.ShowsElement() && s.Enclosing(model.Loop) == nil && strings.Contains(names, seen)
	})
}

// loopedOver gives the collection of a loop that asserts, or of an asserted every(), with the assertions.
func loopedOver(step *model.Step) (collection *model.Value, inside []*model.Step, at syntax.Node) {
	switch {
	case step.Kind == model.Assertion && !step.Negated:
		if all := step.Predicate(); all.IsOp(model.Invoke, "every") {
			return all.Receiver(), []*model.Step{step}, all.Node
		}
	case step.Kind == model.Loop && !step.Queued && step.Name != "while":
		collection = step.Subject
		if step.Name == "for" && collection.IsOp(model.Binary, "<") {
			collection = collection.Operands[1]
		}
		return collection, model.Select(step.Inner(), func(s *model.Step) bool { return s.Kind == model.Assertion && s.Intent() == model.Proves }), step.Node
	}
	return nil, nil, at
}

// collectionRead gives the step that reads a collection from the page, or nil.
func collectionRead(collection *model.Value) *model.Step {
	if !collection.FromApp() || collection.Members != nil && collection.Members.NonEmpty {
		return nil
	}
	for _, source := range collection.Sources() {
		if read := source.Step; read != nil && read.Result == source && readsItems(read, collection) {
			return read
		}
	}
	return nil
}

func readsItems(read *model.Step, collection *model.Value) bool {
	switch {
	case read.Kind == model.Request && isInBody(collection), read.Name == "evaluateAll", read.Name == "$$eval":
		return true
	case read.Queued && (read.Element().IsWholePage() || collection.IsCallOf("find")), isLeftToCallback(read):
		return true
	}
	return read.Kind == model.Read && read.Name != "cookies" && (read.Result.Is(model.Array) || read.Result.IsCount())
}

// isLeftToCallback reports whether a `should` callback takes the place of a query's own check that something matches.
func isLeftToCallback(query *model.Step) bool {
	return query.Kind == model.Query && query.Next.Is(model.Command) && query.Next.Name == "should"
}

// isShownNonEmpty reports whether anything outside the loop depends on the collection or on one of its elements.
func isShownNonEmpty(test *model.Test, loop *model.Step, collection *model.Value, read *model.Step) bool {
	selector, readsLocator := read.Selector(), !read.Queued && read.Element() != nil || isLeftToCallback(read)
	names := read.Element().Names()
	isCollection := func(v *model.Value) bool {
		return v == collection || v.Step.Is(model.Read) && v.Step.Selector() == selector
	}
	for step := range test.Steps() {
		if loop.Holds(step) || step == read || step.Is(model.Read, model.Locate, model.Script) {
			continue
		}
		if readsLocator && step.ShowsElement() && strings.HasPrefix(step.Selector(), strings.TrimSuffix(selector, ")")) && step.Strength() >= model.Presence {
			return true
		}
		if step.Name == "waitForFunction" && len(names) > 0 && strings.Contains(step.Node.Text()+step.Key(), names[0]) {
			return true
		}
		if mayStopTest(step, loop) && !isInLoopOrEvery(step) && slices.ContainsFunc(slices.Concat(step.Subject.Sources(), step.Arg(0).Sources()), isCollection) {
			return true
		}
	}
	return false
}

// mayStopTest reports whether a step can fail or skip the test, or keep it from reaching a loop.
func mayStopTest(step, loop *model.Step) bool {
	if step.Kind == model.Branch {
		return loop.DependsOn(step) || slices.ContainsFunc(step.Inner(), (*model.Step).EndsTest)
	}
	return step.Kind == model.Skip || step.Kind == model.Assertion && step.IsProof() && !isAboutStatus(step) && !asksForField(step)
}

func isInLoopOrEvery(step *model.Step) bool {
	collection, _, _ := loopedOver(step)
	loop := step.Enclosing(model.Loop)
	return collection != nil || loop != nil && loop.Subject.FromApp()
}
