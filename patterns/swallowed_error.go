package patterns

import (
	"fmt"
	"slices"

	"e2e-review/patterns/hits"
	"e2e-review/scanner"
	"e2e-review/scanner/finding"
	"e2e-review/scanner/model"
)

var swallowedError = &scanner.Pattern{
	Rule: finding.Rule{
		ID: "#3", Name: "swallowed-error", Severity: finding.P0,
		Title:  "Failure swallowed before it reaches the runner",
		Fix:    "Remove the catch, or rethrow; if another outcome is acceptable too, assert that one in the handler.",
		Checks: []string{"V2"},
	},
	Explains: true,
	On:       []model.StepKind{model.Assertion, model.Wait, model.Action, model.Throw, model.Listen},
	Step: func(pass *scanner.Pass, step *model.Step) {
		// A helper's callers decide whether it is clean-up, so only they report it.
		if step.IsCleanUp() || step.In(model.InBrowser) || step.Run.Kind == model.Standalone && len(pass.Unit.Tests) == 0 {
			return
		}
		if step.Kind == model.Listen {
			checkFailListener(pass, step)
		} else if step.Check == model.Passes {
			checkPassCallback(pass, step)
		} else if handler := step.SwallowedBy(); handler != nil {
			checkSwallowed(pass, step, handler)
		}
	},
}

func checkSwallowed(pass *scanner.Pass, step, handler *model.Step) {
	if handler.IsProbe() || step.Element().IsWholePage() && step.Kind != model.Assertion {
		return
	}
	hit := scanner.Hit{
		Step: step, Around: handler.Subject.Node, Notes: []scanner.Note{{At: handler.Node, Text: "the failure ends here"}},
		Message: fmt.Sprintf("If `%s` fails, the `%s` %s takes the failure, and the test goes on as if it had passed.", hits.Snippet(step.Node), handler.Name, hits.Where(handler.Node, step.Node)),
	}
	switch test := step.Run.Test(); {
	case step.Kind == model.Assertion:
		if dismissesOptional(step, handler) {
			return
		}
		if handler.HoldsAny(model.Action, model.Navigation) {
			if handler.HasProofAfter() {
				return // it asks whether a recovery is needed, and the outcome is proven afterwards
			}
			hit.Question = "Does the handler's fallback make up for the failed check?"
		}
	case test == nil || step.HasProofAfter() || holdsAssertion(handler) || step.In(model.InEvent):
		return
	case step.Kind == model.Action && len(test.Proofs()) > 0 && !slices.Contains(test.PromisedActions(), step):
		return
	default:
		hit.Question = "No later check covers it. Is this step optional?"
	}
	if slices.ContainsFunc(handler.Inner(), model.OfKind(model.Opaque)) {
		hit.Question = "Does the code that the handler calls rethrow the error?"
	} else if hit.Question == "" && !step.Run.Function.Contains(step.Node) && handler.HasProofAfter() && step.Run.Kind != model.Standalone {
		hit.Question = "Is this only a wait for the page to settle, which the callers' own checks cover?"
	}
	pass.Report(hit)
}

// holdsAssertion reports whether a handler also swallows an assertion, which is then the one to report.
func holdsAssertion(handler *model.Step) bool {
	return assertions.Any(handler.Subject.Step.Inner())
}

var assertions = model.NewFilter(model.OfKind(model.Assertion))

// dismissesOptional reports whether an assertion only looks for something to close, before the test's real checks.
func dismissesOptional(step, handler *model.Step) bool {
	if step.Check != model.IsVisible || !handler.HasProofAfter() {
		return false
	}
	last := dismissals.Last(handler.Subject.Step.Inner())
	return last != nil && (last.Index > step.Index || step.Negated)
}

var dismissals = model.NewFilter(func(s *model.Step) bool { return s.Kind == model.Action && s.OwnWords().HasAny(dismissing) })

var dismissing = model.StemsOf("close dismiss accept agree allow skip ok okay got later cookie consent escape continue cancel")

func checkFailListener(pass *scanner.Pass, listener *model.Step) {
	if listener.Queued && listener.Arg(0).Constant() == "fail" && !listener.HoldsAny(model.Throw, model.Assertion, model.Opaque, model.Skip) {
		pass.Report(scanner.Hit{Step: listener, At: listener.Node.Callee(), Message: "This `fail` listener never throws, so Cypress passes the test at its first failure."})
	}
}

func checkPassCallback(pass *scanner.Pass, step *model.Step) {
	if step.Subject.Is(model.Bool) && !slices.ContainsFunc(step.Inner(), (*model.Step).IsProof) {
		pass.Report(scanner.Hit{Step: step, Message: "`toPass` retries only on a throw. This callback returns a boolean, so it passes on `false` too."})
	} else if handler := step.SwallowedBy(); handler != nil && !slices.ContainsFunc(step.Inner(), model.OfKind(model.Assertion)) {
		checkSwallowed(pass, step, handler)
	}
}
