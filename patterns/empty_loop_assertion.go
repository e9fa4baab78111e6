package patterns

import (
	"cmp"
	"slices"
	"strings"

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
	Explains: true,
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
		read := scrapeOf(collection)
		if read == nil || !pass.MaySearch(step) || isShownNonEmpty(test, step, collection, read) {
			continue
		}
		if !test.Body.Function.Contains(at) && step.HoldsAny(model.Action) {
			continue // a helper that works through whatever is there
		}
		hit := scanner.Hit{Step: step, At: at, Notes: []scanner.Note{{At: read.Node, Text: "reads the collection"}}}
		hit.Message = "Nothing shows that this collection has any items. When it is empty, no assertion runs and the test passes."
		if step.Kind == model.Loop && step.Node.Field(syntax.FieldBody).Exists() {
			hit.Around, hit.At = step.Node, cmp.Or(step.Node.Field(syntax.FieldRight), step.Node.Field(syntax.FieldCondition))
		}
		question, isCovered := weighOtherChecks(test, step, read, inside, at)
		if isCovered {
			continue
		}
		hit.Question = question
		reported = step
		pass.Report(hit)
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
	return proof.Kind == model.Request || proof.Check == model.IsOK || proof.Subject != nil && (proof.Subject.Text == "status" || proof.Subject.Text == "ok" || proof.Subject.Text == "Array.isArray")
}

// weighOtherChecks says whether the checks outside a loop make up for it, or else what they leave open.
func weighOtherChecks(test *model.Test, step, read *model.Step, inside []*model.Step, at syntax.Node) (question string, isCovered bool) {
	others := model.Select(test.Proofs(), func(s *model.Step) bool {
		return !step.Holds(s) && s.Enclosing(model.Loop) == nil && (s.Kind != model.Opaque || s.MayBeCheck())
	})
	if title := test.Promise(); len(others) > 0 {
		met := title.Met(model.WordsOf(others))
		losesTopic := slices.ContainsFunc(title.Met(model.WordsOf(inside)), func(topic string) bool { return !slices.Contains(met, topic) })
		if !losesTopic && slices.ContainsFunc(others, func(s *model.Step) bool { return s.Index > step.Index }) || !losesTopic && !test.Body.Function.Contains(at) {
			return "", true
		}
		if len(met) > 0 || slices.ContainsFunc(others, func(s *model.Step) bool { return s.Kind == model.Assertion }) {
			question = "Does one of the test's other checks fail when the collection is empty?"
		}
	}
	if read.Kind == model.Request {
		if slices.ContainsFunc(others, func(s *model.Step) bool { return !isAboutStatus(s) }) {
			return "", true
		}
		question = "Does the test's set-up make sure that the response has items?"
	}
	return question, false
}

// loopedOver gives the collection of a loop that asserts, or of an asserted every(), with the assertions.
func loopedOver(step *model.Step) (collection *model.Value, inside []*model.Step, at syntax.Node) {
	switch {
	case step.Kind == model.Assertion && !step.Negated:
		if all := step.Predicate(); all != nil && all.Op == model.Invoke && all.Text == "every" {
			return all.Receiver(), []*model.Step{step}, all.Node
		}
	case step.Kind == model.Loop && !step.Queued && step.Name != "while":
		collection = step.Subject
		if step.Name == "for" && collection.Op == model.Binary && collection.Text == "<" {
			collection = collection.Operands[1]
		}
		return collection, model.Select(step.Inner(), func(s *model.Step) bool { return s.Kind == model.Assertion && s.Intent() == model.Proves }), step.Node
	}
	return nil, nil, at
}

// scrapeOf gives the step that reads a collection from the page, or nil.
func scrapeOf(collection *model.Value) *model.Step {
	if !collection.FromApp() || collection.Members != nil && collection.Members.NonEmpty {
		return nil
	}
	for _, source := range collection.Sources() {
		if read := source.Step; read != nil && read.Result == source &&
			(read.Kind == model.Request && isInBody(collection) || read.Kind == model.Read && read.Name != "cookies" && (source.Is(model.Array) || source.IsCount()) || read.Name == "evaluateAll" || read.Name == "$$eval" || read.Element().IsWholePage() && read.Queued) {
			return read
		}
	}
	return nil
}

// isShownNonEmpty reports whether anything outside the loop depends on the collection or on one of its elements.
func isShownNonEmpty(test *model.Test, loop *model.Step, collection *model.Value, read *model.Step) bool {
	selector, readsLocator := read.Selector(), !read.Queued && read.Element() != nil
	for step := range test.Steps() {
		if loop.Holds(step) || step.Kind == model.Read || step.Kind == model.Locate || step.Kind == model.Script {
			continue
		}
		if readsLocator && step.ShowsElement() && strings.HasPrefix(step.Selector(), selector) && step.Strength() >= model.Presence {
			return true
		}
		decides := step.Kind == model.Assertion && step.IsProof() && !isAboutStatus(step) || step.Kind == model.Skip ||
			step.Kind == model.Branch && (step.Holds(loop) || slices.ContainsFunc(step.Inner(), (*model.Step).EndsTest))
		if decides && !isInLoopOrEvery(step) && slices.ContainsFunc(slices.Concat(step.Subject.Sources(), step.Arg(0).Sources()), func(v *model.Value) bool {
			return v == collection || v.Step != nil && v.Step.Kind == model.Read && v.Step.Selector() == selector
		}) {
			return true
		}
	}
	return false
}

func isInLoopOrEvery(step *model.Step) bool {
	collection, _, _ := loopedOver(step)
	loop := step.Enclosing(model.Loop)
	return collection != nil || loop != nil && loop.Subject.FromApp()
}
