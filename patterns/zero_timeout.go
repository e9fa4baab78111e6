package patterns

import (
	"e2e-review/patterns/hits"
	"e2e-review/scanner"
	"e2e-review/scanner/finding"
	"e2e-review/scanner/model"
)

var zeroTimeout = &scanner.Pattern{
	Rule: finding.Rule{
		ID: "#4g", Name: "zero-timeout", Severity: finding.P1,
		Title:  "Timeout of zero",
		Fix:    "Remove `timeout: 0`, or give a real bound.",
		Checks: []string{"V2"},
	},
	On: []model.StepKind{model.Assertion, model.Action, model.Query, model.Wait, model.Navigation, model.Read, model.Settle},
	Step: func(pass *scanner.Pass, step *model.Step) {
		if step.Kind == model.Assertion && step.Fate == model.Sync {
			return // its arguments are expected values
		}
		if at := hits.OptionNode(step, "timeout", func(v *model.Value) bool { return v.IsNumber(0) }); at.Exists() {
			message := "In Playwright `timeout: 0` means no limit, so a failure shows only as the whole test timing out."
			if step.Queued {
				message = "`timeout: 0` turns off Cypress's retries, so the result depends on how fast the page is."
			}
			hit := scanner.Hit{Step: step, At: at, Message: message}
			if !step.Queued && step.Kind != model.Assertion {
				hit.Question = "Is the test's own timeout meant to be the only bound?"
			} else if step.Queued && step.Negated {
				hit.Question = "Is this meant to show that the element is absent at this very moment?"
			}
			pass.Report(hit)
		}
	},
}
