package patterns

import (
	"e2e-review/patterns/hits"
	"e2e-review/scanner"
	"e2e-review/scanner/finding"
	"e2e-review/scanner/model"
)

var networkIdle = &scanner.Pattern{
	Rule: finding.Rule{
		ID: "#9c", Name: "network-idle", Severity: finding.P1,
		Title:  "Wait for an idle network",
		Fix:    "Wait for the element or the response that the next step needs.",
		Checks: []string{"V5"},
		ESLint: []string{"playwright/no-networkidle"},
	},
	On: []model.StepKind{model.Settle, model.Navigation, model.Wait},
	Step: func(pass *scanner.Pass, step *model.Step) {
		until, _ := step.Option("waitUntil")
		if step.Kind == model.Settle && step.Arg(0).Constant() == "networkidle" || until != nil && until.Value.Constant() == "networkidle" {
			pass.Report(hits.AtCall(step, "A quiet network does not mean that the page is ready, and a page that polls never goes quiet."))
		}
	},
}
