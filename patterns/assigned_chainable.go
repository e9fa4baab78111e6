package patterns

import (
	"e2e-review/scanner"
	"e2e-review/scanner/finding"
	"e2e-review/scanner/model"
)

var assignedChainable = &scanner.Pattern{
	Rule: finding.Rule{
		ID: "#10e", Name: "assigned-chainable", Severity: finding.P1,
		Title:  "Cypress chain stored as a value",
		Fix:    "Use the value inside `.then(...)`, or give it an alias with `.as(...)`.",
		Checks: []string{"V5"},
		ESLint: []string{"cypress/no-assigning-return-values"},
	},
	On: []model.StepKind{model.Store},
	Step: func(pass *scanner.Pass, step *model.Step) {
		pass.Report(scanner.Hit{Step: step, Message: "The variable holds the command's chain, not the value that the command yields later."})
	},
}
