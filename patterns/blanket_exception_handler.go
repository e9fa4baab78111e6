package patterns

import (
	"slices"

	"e2e-review/scanner"
	"e2e-review/scanner/finding"
	"e2e-review/scanner/model"
)

var blanketExceptionHandler = &scanner.Pattern{
	Rule: finding.Rule{
		ID: "#3b", Name: "blanket-exception-handler", Severity: finding.P0,
		Title:      "Every application exception ignored",
		Fix:        "Return `false` only for the one known error, matched by its message.",
		Checks:     []string{"V2"},
		Standalone: true,
	},
	Spares: true,
	On:     []model.StepKind{model.Listen},
	Step: func(pass *scanner.Pass, step *model.Step) {
		if !step.Queued || step.Arg(0).Constant() != "uncaught:exception" || !alwaysFalse(step.Result) {
			return
		}
		isForOtherSite := step.Frame().Name == "origin" && !isForAllTests(step)
		if isForOtherSite || isCheckedLater(step.Subject) || slices.ContainsFunc(step.Inner(), looksAtError) {
			return
		}
		hit := scanner.Hit{
			Step: step, At: step.Node.Callee(),
			Message: "This handler returns `false` for every error, so tests pass while the application throws.",
		}
		switch test := step.Run.Test(); {
		case test == nil || !step.HasProofAfter():
		case !isForAllTests(step):
			hit.Question = "It lasts for this test alone. Is the app meant to throw here?"
		case test.Promise().Promises("error") && test == test.Unit.Tests[len(test.Unit.Tests)-1]:
			hit.Question = "No later test of the spec runs under it. Is the app meant to throw here?"
		}
		pass.Report(hit)
	},
}

// isForAllTests reports whether a listener outlasts the test that adds it, as those of `cy.on` do not.
func isForAllTests(listener *model.Step) bool { return listener.Node.Receiver().Text() == "Cypress" }

func alwaysFalse(result *model.Value) bool {
	return !slices.ContainsFunc(result.Alternatives(), func(each *model.Value) bool { return !each.IsFalse() })
}

var passedByAnyError = []model.Check{model.Exists, model.HasType, model.IsTruthy, model.IsDefined, model.HasProperty}

// looksAtError reports whether a step of the handler can still fail the test on some errors.
func looksAtError(step *model.Step) bool {
	switch step.Kind {
	case model.Throw, model.Mutation:
		return true
	case model.Assertion:
		return !slices.Contains(passedByAnyError, step.Check) && step.Outcome() != model.Yes
	case model.Opaque:
		return step.Name != "log"
	}
	return false
}

func isCheckedLater(thrown *model.Value) bool {
	return thrown.Use&model.Recorded != 0 && thrown.Use != model.Recorded
}
