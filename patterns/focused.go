package patterns

import (
	"e2e-review/patterns/repair"
	"e2e-review/scanner"
	"e2e-review/scanner/finding"
	"e2e-review/scanner/model"
)

var focusedTest = &scanner.Pattern{
	Rule: finding.Rule{
		ID: "#7", Name: "focused-test", Severity: finding.P0,
		Title:  "Focused test hides the others",
		Fix:    "Remove `.only`.",
		Traits: finding.Traits{Mandatory: true},
	},
	Repair: repair.Focus,
	On:     []model.StepKind{model.Declare},
	Step: func(pass *scanner.Pass, step *model.Step) {
		if step.Focuses() && !step.DeclaresForCaller() {
			pass.Report(scanner.Hit{
				Step: step, At: step.Node.Callee(),
				Message: "`.only` keeps the other tests from running, and the run is green without them.",
			})
		}
	},
}
