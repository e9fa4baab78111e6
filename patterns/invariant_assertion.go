package patterns

import (
	"fmt"
	"slices"
	"strings"

	"e2e-review/patterns/hits"
	"e2e-review/patterns/repair"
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
	Repair:   repair.Invariant,
	Explains: true,
	Spares:   true,
	On:       []model.StepKind{model.Assertion, model.Wait},
	Step: func(pass *scanner.Pass, step *model.Step) {
		hit := hits.AtAssertion(step)
		switch {
		case step.WaitsForPromise():
			hit.Message = "`waitForFunction` does not await its predicate. An async one gives a promise, which is truthy, so the wait ends whatever it resolves to."
			hit.Fix = "Make the predicate synchronous, or use `expect.poll` around `page.evaluate`."
		case step.Kind == model.Wait, assertsObject(step), allowsNoMatch(step), repeatsHelper(step):
			return
		case step.Outcome() == model.Yes:
			why, fix := explainInvariant(step)
			hit.Message, hit.Fix = fmt.Sprintf("`%s` cannot fail: %s.", hits.AssertionSnippet(step.Node), why), fix
			if provingHelperOf(step) != nil {
				hit.Question = "Is this only a check of the test's own data, beside the real ones?"
			}
		case step.RepeatedCondition() != nil:
			hit.Message = fmt.Sprintf("The condition %s has just seen whether this element is visible, so the assertion repeats it.", hits.Where(step.RepeatedCondition().Node, step.Node))
			hit.Fix = dropCondition
			if step.Frame().Kind == model.Call && !step.Frame().Holds(step.RepeatedCondition()) {
				hit.Question = "Is it only redundant for this caller of the helper?"
			}
		case acceptsBothStatuses(step) && step.ProofNext() == nil:
			hit.Message = "The accepted statuses include both success and failure, so the assertion passes either way."
			hit.Question = "Are both outcomes really right for this request?"
			hit.Fix = "Assert the one status that this request should get."
		case missesLoadErrors(step):
			hit.Message = "The listener that fills this list starts " + hits.Where(step.IdleListener().Node, step.Node) + ", after the page has loaded, and the test does nothing more."
			hit.Question = "Is this only about errors that come later, while the page is idle?"
			hit.Fix = listenFirst
		case checksOwnStub(step):
			hit.Message = "The test's only assertion checks the response that the test itself has stubbed."
			hit.Question = "Is it enough for this title that the request is sent?"
			hit.Fix = "Assert the request that the app sent, or what the page makes of the response."
		case isGeneratedInBrowser(step.Subject):
			hit.Message = "The test's own script makes this value without reading anything of the app."
			hit.Question = "Can the app influence this value at all?"
		default:
			return
		}
		if hit = hits.Graded(hit); hit.Severity == "" && len(step.ChecksBesideRepeat()) > 0 {
			hit.Question = "The branch's other way has a check that works. Are both outcomes right?"
		} else if hit.Severity == "" && step.IsVacuous() {
			hit = hits.UnlessPrecondition(hit)
			if hit.Also = otherWaysToLose(step); checksOwnValue(step) {
				hit = hits.Doubted(hit, step.Run.Test().OtherProof(step), "Was this meant to check anything of the app's?")
			}
		} else if hit.Severity == "" && step.RepeatsCondition() && step.Run.Test() != nil {
			hit = hits.Doubted(hit, sureProofBeside(step), "Is what the condition looks for optional?")
			if len(model.Select(step.Conditions(), isAppBranch)) > 1 { // more than the one that it repeats
				hit.Also = otherWaysToLose(step)
			}
		} else if hit.Severity == finding.P2 && isEmptyForThisCaller(step) {
			return
		} else if hit.Severity == finding.P2 && step.RepeatsCondition() {
			hit.Question = "Is each way through the condition a right outcome?"
		} else if hit.Severity == finding.P2 && (!step.IsVacuous() || checksOwnValue(step) && !step.Node.Contains(step.Subject.Node)) {
			hit.Question = "Is it meant to be this lenient, or to guard the test's own data?"
		}
		pass.Report(hit)
	},
}

// isEmptyForThisCaller reports whether a helper's assertion is given its empty text from outside, so that it is no
// leftover: it works for other callers.
func isEmptyForThisCaller(step *model.Step) bool {
	helper := step.Enclosing(model.Call)
	return helper != nil && step.Arg(0).MatchesAnything() && !helper.Target.Contains(step.Arg(0).Node)
}

// otherWaysToLose gives the patterns that would describe an assertion too, if it could fail.
func otherWaysToLose(step *model.Step) (ids []string) {
	if step.SwallowedBy() != nil {
		ids = append(ids, swallowedError.ID)
	}
	if step.HasCondition(isAppBranch) {
		ids = append(ids, conditionalAssertion.ID)
	}
	return ids
}

const (
	dropCondition = "Remove the condition, and let the assertion decide."
	listenFirst   = "Start the listener before the navigation or action that it should watch."
	actFirst      = "Let the app act on the value first, with a reload or a gesture, and assert what it shows then."
)

// explainInvariant says why an assertion cannot fail, and how to mend it.
func explainInvariant(step *model.Step) (why, fix string) {
	subject := step.Subject.Computed()
	switch {
	case step.RepeatsCondition():
		return "the condition around it has already established this", dropCondition
	case step.LateListener() != nil:
		return "the listener that fills this list starts " + hits.Where(step.LateListener().Node, step.Node) + ", and nothing happens after that", listenFirst
	case step.ComparesNewObjects():
		return "it compares two objects by identity, and they are never the same one", "Compare their contents, with `toEqual` or in Chai `deep.equal`."
	case step.Subject.ScriptConstant() != nil:
		return "the test's own script returns this constant", "Have the script return what it finds in the page."
	case subject.Tested().IsActiveElement():
		return "when nothing has the focus, `document.activeElement` is the body", "Assert which element has the focus, as in `await expect(locator).toBeFocused()`."
	case subject.Tested().IsComputedStyle():
		return "a computed style always has a value, the browser's default if no other", "Assert the value that it should have, as in `await expect(locator).toHaveCSS(name, value)`."
	case subject.Is(model.Response):
		return "a request gives a response whatever its status", "Assert its status or its body."
	case subject.Is(model.Element) && step.Check != model.Equals && step.Arg(0) == nil:
		return "a jQuery search gives an object even when it finds nothing", "Assert its length, or use `.to.exist`."
	case subject.Text == "status":
		return "every response has such a status", "Assert the one status that this request should get."
	case step.ReadsBack() != nil:
		return "the test itself has just stored this value, " + hits.Where(step.ReadsBack().Node, step.Node), actFirst
	case step.RereadsElement() != nil:
		return "the expected value has just been read from the same element, " + hits.Where(step.RereadsElement().Node, step.Node),
			"Write out the expected value, or read it before the action that should keep it."
	case step.ChecksOwnWrite() != nil:
		return "the test itself has just written this value into the page, " + hits.Where(step.ChecksOwnWrite().Node, step.Node), actFirst
	case step.In(model.InHandler) && subject.Text == "error":
		return "a caught error always exists, and the test also passes when nothing is thrown",
			"Require the failure, as in `await expect(promise).rejects.toThrow(message)`."
	case !step.Negated && step.Element() != nil && step.Arg(0).MatchesAnything():
		return "every text matches, so it shows only that the element is there", "Name the text, or require that there is none, as in `toHaveText('')`."
	case !step.Negated && step.Arg(0).MatchesAnything():
		return "every text matches", "Name the text that should be there."
	case step.Check == model.ContainsText && step.Arg(0).IsEmptyList():
		return "any elements contain an empty list of texts", "To require that there are none, write `toHaveCount(0)`."
	case isConstant(step):
		why = "it checks a constant"
		if subject.Node.Exists() && !step.Node.Contains(subject.Node) {
			why = "the value is fixed " + hits.Where(subject.Node, step.Node) + ", and the app has no say in it"
		}
		return why, "Replace the constant with something that the page shows after the action."
	case subject == step.Arg(0) && subject.Is(model.Array):
		return "both sides are the same array, since `sort()` and `reverse()` work in place and assignment makes no copy",
			"Compare with a copy, as in `[...items].sort()`."
	case subject == step.Arg(0), step.HasSameOperands():
		return "it compares a value with itself", "Compare it with the value that you expect, or with one read before the action."
	case comparesCount(step), subject.Op == model.Binary && subject.Operands[0].IsCount() && subject.Truthy() == model.Yes:
		return "a count is never negative", "Assert the count that you expect, or at least that it is above 0."
	case subject.IsOp(model.Binary, "||") && subject.Truthy() == model.Yes:
		return "one side of the `||` is always true", fixForAlternatives(subject)
	case subject.IsURL() || subject.Is(model.Page) || subject.Receiver().IsURL() || subject.IsCallOf("location"):
		return "every page has such a URL", "Assert the path that the page should have reached."
	case step.Negated && step.Check == model.Equals:
		return "it compares an object with a plain value, and the two are never equal",
			"Compare the element's text or value, as in `should('not.have.text', ...)` or `should('not.have.value', ...)`."
	}
	return "this call gives a value of that type on any page", fixForType(step)
}

// missesLoadErrors reports whether a test about errors listens for them only once the page has loaded.
func missesLoadErrors(step *model.Step) bool {
	if step.IdleListener() == nil || !step.ExpectsNoErrors() {
		return false
	}
	return step.Run.Test().Promise().Promises("error") || len(step.Run.Test().Proofs()) == 1
}

// sureProofBeside gives a proof of the outcome that no condition can skip, or nil.
func sureProofBeside(step *model.Step) *model.Step {
	if proof := step.Run.Test().ProofWithout(step); proof != nil && !proof.IsConditional() {
		return proof
	}
	return nil
}

// checksOwnValue reports whether an assertion is about a value that nothing of the app's went into.
func checksOwnValue(step *model.Step) bool {
	return step.Subject.ScriptConstant() != nil || isConstant(step) && !step.Subject.FromApp() && !step.ChecksHelperResult()
}

func isConstant(step *model.Step) bool {
	subject := step.Subject
	isOwnValue := subject.Origin == 0 && subject.Kind != model.Unknown && !subject.Kind.IsPlaywright()
	return subject.Known || isOwnValue || step.ChecksOwnData()
}

func fixForAlternatives(either *model.Value) string {
	terms := either.Terms("||")
	always := slices.IndexFunc(terms, func(term *model.Value) bool { return term.Truthy() == model.Yes })
	if always < 0 || !terms[always].Node.Exists() {
		return "The sides are opposites: keep only the one that the feature should bring about."
	}
	return "Remove `" + hits.Snippet(terms[always].Node) + "` from the `||`, and set up the state in which the rest holds."
}

func fixForType(step *model.Step) string {
	switch {
	case step.Subject.Nullable && step.Check == model.IsDefined:
		return "What is missing comes back as `null`, which is defined: assert the value itself, or `not.toBeNull()`."
	case step.Subject.Is(model.Bool) || step.Subject.IsOp(model.Unary, "typeof") && step.Subject.Operands[0].Is(model.Bool):
		return "Assert which of `true` and `false` it should be."
	}
	return "Assert the value itself, not its type or that there is one."
}

func comparesCount(step *model.Step) bool {
	isOrdering := step.Check >= model.AtLeast && step.Check <= model.Below
	return isOrdering && step.Subject.Computed().Is(model.Number) && !step.Subject.Receiver().IsURL()
}

func acceptsBothStatuses(step *model.Step) bool {
	list, item := step.AcceptedList()
	within := func(low, high float64) bool {
		return slices.ContainsFunc(list, func(status *model.Value) bool { return status.Known && status.Number >= low && status.Number < high })
	}
	if step.Negated || !within(200, 300) || !within(400, 600) {
		return false
	}
	test := step.Run.Test()
	namesStatus := test != nil && statusInTitle().MatchString(test.Title) // #1 compares the list with that one
	return !namesStatus && strings.Contains(strings.ToLower(item.Plain().Text), "status")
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

// repeatsHelper reports whether an assertion checks the `true` or the Page Object of a helper that would have thrown instead.
func repeatsHelper(step *model.Step) bool {
	return (step.Subject.IsTrue() || step.Subject.HasClass()) && provingHelperOf(step) != nil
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
