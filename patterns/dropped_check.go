package patterns

import (
	"fmt"
	"slices"

	"e2e-review/patterns/repair"
	"e2e-review/scanner"
	"e2e-review/scanner/finding"
	"e2e-review/scanner/model"
	"e2e-review/scanner/syntax"
)

var danglingLocator = &scanner.Pattern{
	Rule: finding.Rule{
		ID: "#8a", Name: "dangling-locator", Severity: finding.P0,
		Title:  "Locator built and never used",
		Fix:    "Assert it, as in `await expect(locator).toBeVisible()`, or remove the statement.",
		Checks: []string{"V2"},
		ESLint: []string{"playwright/no-unused-locators"},
	},
	Repair:   repair.Dropped,
	Explains: true,
	On:       []model.StepKind{model.Discard},
	Step: func(pass *scanner.Pass, step *model.Step) {
		if step.Subject.Is(model.Locator) && !hasEffect(step) {
			pass.Report(droppedCheck(step, step.Subject, "A Locator by itself looks nothing up, even when awaited"))
		}
	},
}

var discardedRead = &scanner.Pattern{
	Rule: finding.Rule{
		ID: "#8b", Name: "discarded-read", Severity: finding.P0,
		Title:  "Result of a read dropped",
		Fix:    "Assert the state with a retrying matcher, as in `await expect(locator).toBeVisible()`, or remove the statement.",
		Checks: []string{"V2"},
	},
	Repair:   repair.Dropped,
	Explains: true,
	On:       []model.StepKind{model.Discard},
	Step: func(pass *scanner.Pass, step *model.Step) {
		if read := step.Subject.Sample(); read != nil && read.Element() != nil && !hasEffect(step) && !isActedOnNext(step, read.Element()) {
			pass.Report(droppedCheck(step, read.Element(), fmt.Sprintf("The result of `%s()` is never used", read.Name)))
		} else if read == nil && step.Subject.Is(model.Bool) && !hasEffect(step) {
			pass.Report(droppedCheck(step, step.Subject, "The result of this comparison is never used"))
		}
	},
}

var unfinishedAssertion = &scanner.Pattern{
	Rule: finding.Rule{
		ID: "#8c", Name: "unfinished-assertion", Severity: finding.P0,
		Title:  "Assertion without a called matcher",
		Fix:    "Call a matcher, as in `await expect(locator).toBeVisible()`.",
		Checks: []string{"V2"},
	},
	Repair:   repair.Uncalled,
	Explains: true,
	On:       []model.StepKind{model.Discard},
	Step: func(pass *scanner.Pass, step *model.Step) {
		if !step.Subject.Is(model.Expectation) {
			return
		}
		message := "`expect(...)` has no matcher, so it checks nothing."
		if step.Name != "" {
			message = fmt.Sprintf("The matcher `%s` is named but never called, so it checks nothing.", step.Name)
		}
		hit := scanner.Hit{Step: step, Message: message}
		if slices.ContainsFunc(stepsOf(step), func(s *model.Step) bool { return s.Queued && s.Intent() >= model.Presence || s.Kind == model.Assertion }) {
			hit.Severity, hit.Message = finding.P2, "`expect(...)` has no matcher, and adds nothing to the check inside it."
		}
		pass.Report(hit)
	},
}

// stepsOf gives the steps that computing a dropped value took.
func stepsOf(discard *model.Step) []*model.Step {
	first := discard.Index
	for _, earlier := range slices.Backward(discard.Preceding()) {
		if earlier.Parent == discard.Parent && discard.Node.Contains(earlier.Node) {
			first = earlier.Index
		} else if earlier.Parent == discard.Parent || earlier == discard.Parent {
			break
		}
	}
	return discard.Run.Steps[first:discard.Index]
}

// hasEffect reports whether the dropped value came from a helper that was called for what else it does.
func hasEffect(discard *model.Step) bool {
	return slices.ContainsFunc(stepsOf(discard), func(s *model.Step) bool {
		return s.Kind <= model.Wait || s.Is(model.Script, model.Sleep) || s.Kind == model.Opaque && s.MayBeCheck()
	})
}

func isActedOnNext(discard *model.Step, element *model.Value) bool {
	next := movesAndAssertions.First(discard.Following())
	return next.Is(model.Action) && model.SameElement(next.Element(), element) && discard.Frame().Holds(next)
}

var (
	movesAndAssertions = model.NewFilter(model.OfKind(model.Action, model.Assertion, model.Navigation))
	checks             = model.NewFilter(isCheck)
)

// droppedCheck is a P0 when the statement stands in for a proof, and else a leftover.
func droppedCheck(step *model.Step, element *model.Value, fact string) scanner.Hit {
	test := step.Run.Test()
	if test == nil || step.IsCleanUp() || !step.InFlow() || !replacesProof(test, step, element) {
		return scanner.Hit{Step: step, Severity: finding.P2, Message: fact + ", so this statement does nothing."}
	}
	hit := scanner.Hit{Step: step, Message: fact + ". It stands where a check should be, and the test passes whatever the page shows."}
	if slices.ContainsFunc(step.Following(), model.OfKind(model.Action)) && !isLastOfHelper(step) {
		hit.Question = "Does the action that follows fail when this is missing?"
	} else if step.Node.Is(syntax.Variables) && len(test.Proofs()) > 0 {
		hit.Question = "Was this value meant to be asserted?"
	}
	return hit
}

// replacesProof reports whether the statement is the only look at the result of the action before it.
func replacesProof(test *model.Test, step *model.Step, element *model.Value) bool {
	later := step.Following()
	if next := model.Moves.First(later); next != nil {
		if later = later[:next.Index-step.End]; checks.Any(step.Run.Steps[next.Index:]) {
			return isLastOfHelper(step) && !checks.Any(later) && !step.Frame().HoldsAny(model.Action, model.Navigation, model.Assertion, model.Wait)
		}
	}
	if checks.Any(later) {
		return test.Promise().LosesTopic(model.StemsOf(element.Describe()), test.ProofWords())
	}
	return !slices.ContainsFunc(test.Proofs(), func(proof *model.Step) bool {
		return !model.Moves.Any(step.Run.Steps[min(proof.Index, step.Index):step.Index]) && model.SameElement(proof.Element(), element)
	})
}

// isLastOfHelper reports whether a helper ends with the statement.
func isLastOfHelper(step *model.Step) bool {
	return step.Frame().Kind == model.Call && step.Frame().End == step.End
}

// isCheck reports whether a step is a proof, and not just a call that makes test data.
func isCheck(step *model.Step) bool {
	return step.IsProof() && (step.Kind != model.Opaque || step.MayBeCheck())
}
