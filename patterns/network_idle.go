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
		state := step.Arg(0)
		if step.Kind != model.Settle {
			until, _ := step.Option("waitUntil")
			if until == nil {
				return
			}
			state = until.Value
		}
		if state.Constant() != "networkidle" {
			return
		}
		hit := hits.AtCall(step, "A quiet network does not mean that the page is ready, and a page that polls never goes quiet.")
		if isRaced(step) || step.SwallowedBy() != nil || mayNeedTimeToPass(step) {
			hit.Question = "Is there an element or a response that shows the page to be ready?"
		}
		pass.Report(hit)
	},
}
