package patterns

import (
	"fmt"

	"e2e-review/patterns/hits"
	"e2e-review/scanner"
	"e2e-review/scanner/finding"
	"e2e-review/scanner/model"
)

var forcedAction = &scanner.Pattern{
	Rule: finding.Rule{
		ID: "#5b", Name: "forced-action", Severity: finding.P1,
		Title:  "Forced action",
		Fix:    "Remove `force: true`, and wait for or remove whatever keeps a user from doing this.",
		Checks: []string{"V2"},
		ESLint: []string{"playwright/no-force-option", "cypress/no-force"},
	},
	On: []model.StepKind{model.Action},
	Step: func(pass *scanner.Pass, step *model.Step) {
		if at := hits.OptionNode(step, "force", (*model.Value).IsTrue); at.Exists() {
			pass.Report(scanner.Hit{
				Step: step, At: at,
				Message: fmt.Sprintf("`force: true` lets `%s` succeed on an element that a user could not reach.", step.Name),
			})
		}
	},
}
