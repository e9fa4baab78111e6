package patterns

import (
	"fmt"
	"slices"
	"strings"

	"e2e-review/patterns/hits"
	"e2e-review/scanner"
	"e2e-review/scanner/finding"
	"e2e-review/scanner/model"
	"e2e-review/scanner/suite"
)

var invariantAssertion = &scanner.Pattern{
	Rule: finding.Rule{
		ID: "#4a", Name: "invariant-assertion", Severity: finding.P0,
		Title:  "Assertion that holds whatever the app does",
		Fix:    "Assert the value that the feature should produce.",
		Checks: []string{"V2"},
	},
	Explains: true,
	On:       []model.StepKind{model.Assertion, model.Wait},
	Step: func(pass *scanner.Pass, step *model.Step) {
		hit := hits.AtAssertion(step)
		switch {
		case step.WaitsForPromise():
			hit.Message = "`waitForFunction` does not await its predicate. An async one gives a promise, which is truthy, so the wait ends whatever it resolves to."
		case step.Kind == model.Wait, assertsObject(step), allowsNoMatch(step), repeatsHelper(step):
			return
		case step.Outcome() == model.Yes:
			hit.Message = fmt.Sprintf("`%s` cannot fail: %s.", hits.AssertionSnippet(step.Node), whyInvariant(step))
			hit.Question = questionOnHarm(step)
		case step.RepeatedCondition() != nil:
			hit.Message = fmt.Sprintf("The condition %s has just seen this element visible, so the assertion repeats it.", hits.Where(step.RepeatedCondition().Node, step.Node))
			hit.Question = questionOnHarm(step)
		case acceptsBothStatuses(step):
			hit.Message = "The accepted statuses include both success and failure, so the assertion passes either way."
			hit.Question = "Are both outcomes really right for this request?"
		case checksOwnStub(step):
			hit.Message = "The test's only assertion checks the response that the test itself has stubbed."
			hit.Question = "Is it enough for this title that the request is sent?"
		case isGeneratedInBrowser(step.Subject):
			hit.Message = "The test's own script makes this value without reading anything of the app."
			hit.Question = "Can the app influence this value at all?"
		default:
			return
		}
		pass.Report(hit)
	},
}

func whyInvariant(step *model.Step) string {
	subject := step.Subject
	switch {
	case followsFromCondition(step):
		return "the condition around it has already established this"
	case step.LateListener() != nil:
		return "the listener that fills this list starts " + hits.Where(step.LateListener().Node, step.Node) + ", and nothing happens after that"
	case step.ComparesNewObjects():
		return "it compares two objects by identity, and they are never the same one"
	case subject.ScriptConstant() != nil:
		return "the test's own script returns this constant"
	case subject.Text == "status":
		return "every response has such a status"
	case step.ReadsBack() != nil:
		return "the test itself has just stored this value, " + hits.Where(step.ReadsBack().Node, step.Node)
	case step.RereadsElement() != nil:
		return "the expected value has just been read from the same element, " + hits.Where(step.RereadsElement().Node, step.Node)
	case step.ChecksOwnWrite() != nil:
		return "the test itself has just written this value into the page, " + hits.Where(step.ChecksOwnWrite().Node, step.Node)
	case step.In(model.InHandler) && subject.Text == "error":
		return "a caught error always exists, and the test also passes when nothing is thrown"
	case subject.Known || step.ChecksOwnData() || subject.Origin == 0 && subject.Kind != model.Unknown:
		if subject.Node.Exists() && !step.Node.Contains(subject.Node) {
			return "the value is fixed " + hits.Where(subject.Node, step.Node) + ", and the app has no say in it"
		}
		return "it checks a constant"
	case subject == step.Arg(0) && subject.Is(model.Array):
		return "both sides are the same array, since `sort()` and `reverse()` work in place and assignment makes no copy"
	case subject == step.Arg(0):
		return "it compares a value with itself"
	case comparesCount(step), subject.Op == model.Binary && subject.Operands[0].IsCount() && subject.Truthy() == model.Yes:
		return "a count is never negative"
	case subject.IsOp(model.Binary, "||") && subject.Truthy() == model.Yes:
		return "one side of the `||` is always true"
	case step.Arg(0).MatchesAnything():
		return "every text matches"
	case subject.IsURL() || subject.Is(model.Page) || subject.Receiver().IsURL():
		return "a page always has a URL"
	case step.Negated && step.Check == model.Equals:
		return "it compares an object with a plain value, and the two are never equal"
	}
	return "this call gives a value of that type on any page"
}

func comparesCount(step *model.Step) bool {
	isOrdering := step.Check >= model.AtLeast && step.Check <= model.Below
	return isOrdering && step.Subject.Is(model.Number) && !step.Subject.Receiver().IsURL()
}

func acceptsBothStatuses(step *model.Step) bool {
	list, item := step.AcceptedList()
	within := func(low, high float64) bool {
		return slices.ContainsFunc(list, func(status *model.Value) bool { return status.Known && status.Number >= low && status.Number < high })
	}
	return !step.Negated && within(200, 300) && within(400, 600) && strings.Contains(strings.ToLower(item.Plain().Text), "status")
}

func isGeneratedInBrowser(subject *model.Value) bool {
	return subject != nil && subject.Origin == model.Environment && subject.HasSource(func(v *model.Value) bool {
		return v.Step.Is(model.Script) && strings.Contains(v.Step.Node.Text(), "random")
	})
}

// allowsNoMatch reports whether an assertion is Cypress's way to let a query go on when it finds nothing.
func allowsNoMatch(step *model.Step) bool {
	return step.Next != nil && step.Check == model.AtLeast && step.Subject.Receiver().Is(model.Element) && step.Previous.Is(model.Query)
}

// provingHelperOf gives the earlier call of a helper that returned an assertion's constant subject and can itself fail, or nil.
func provingHelperOf(step *model.Step) *model.Step {
	for _, call := range slices.Backward(step.Preceding()) {
		if call.Kind == model.Call && !call.Holds(step) && slices.Contains(call.Result.Sources(), step.Subject.Plain()) && canFail(call) {
			return call
		}
	}
	return nil
}

// canFail reports whether a helper holds a proof, or waits for a script in the page and lets its failure through.
func canFail(call *model.Step) bool {
	return slices.ContainsFunc(call.Inner(), func(s *model.Step) bool {
		awaitsApp := s.Kind == model.Script && s.Result.Use == 0 && s.Result.Guard.FromApp()
		return awaitsApp && s.SwallowedBy() == nil || s.Strength() == model.Proves
	})
}

// repeatsHelper reports whether an assertion checks the `true` of a helper that would have thrown instead.
func repeatsHelper(step *model.Step) bool {
	return step.Subject.IsTrue() && provingHelperOf(step) != nil
}

// questionOnHarm asks, of an assertion that cannot fail, whether it is only redundant beside one that can.
func questionOnHarm(step *model.Step) string {
	arm := step.Enclosing(model.Arm)
	switch {
	case step.Run.Kind == model.Setup || step.Run.Kind == model.Fixture:
		return "Is this only a check of the set-up, beside the tests' real ones?"
	case step.RepeatedCondition() != nil && !step.Frame().Holds(step.RepeatedCondition()) && step.Frame().Kind == model.Call:
		return "Is it only redundant for this caller of the helper?"
	case arm != nil && followsFromCondition(step) && (slices.ContainsFunc(arm.Inner(), (*model.Step).IsProof) || step.Frame().HoldsAny(model.Throw)):
		return "Is it only redundant beside the other checks here?"
	case !step.Subject.FromApp() && step.Subject == step.Arg(0) && step.SubjectNode().Text() != step.Node.Argument(0).Text(), provingHelperOf(step) != nil:
		return "Is this only a check of the test's own data, beside the real ones?"
	}
	return ""
}

// checksOwnStub reports whether a Cypress test asserts nothing but the response of an intercept that it answers itself.
func checksOwnStub(step *model.Step) bool {
	if step.Run.Test() == nil || step.Run.Test().Unit.Framework != suite.Cypress {
		return false
	}
	test, sources := step.Run.Test(), step.Subject.Sources()
	wait := slices.IndexFunc(sources, func(v *model.Value) bool { return v.Step.Is(model.Wait) && v.Step.Queued })
	if wait < 1 || sources[wait-1].Text != "response" || len(model.Select(test.Proofs(), model.OfKind(model.Assertion, model.Query))) > 1 {
		return false
	}
	for earlier := range test.Earlier(step) {
		if earlier.Name == "as" && "@"+earlier.Arg(0).Constant() == sources[wait].Step.Arg(0).Constant() {
			reply := earlier.Previous.Arg(len(earlier.Previous.Args) - 1)
			return len(earlier.Previous.Args) > 1 && reply.Is(model.Object)
		}
	}
	return false
}

func followsFromCondition(step *model.Step) bool {
	return step.RepeatedCondition() != nil || step.GivenConditions() != model.Maybe
}
