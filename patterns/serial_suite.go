package patterns

import (
	"e2e-review/scanner"
	"e2e-review/scanner/finding"
	"e2e-review/scanner/model"
)

var serialSuite = &scanner.Pattern{
	Rule: finding.Rule{
		ID: "#10b", Name: "serial-suite", Severity: finding.P1,
		Title:  "Tests that depend on their order",
		Fix:    "Give each test its own data, or make the sequence one test with `test.step`.",
		Checks: []string{"V5"},
	},
	On: []model.StepKind{model.Declare},
	Step: func(pass *scanner.Pass, step *model.Step) {
		if step.MakesSerial() {
			pass.Report(scanner.Hit{
				Step: step, At: step.Node.Callee(),
				Message:  "In a serial suite one failure skips all the tests after it, and no test can run alone.",
				Question: "Could these tests have data of their own, or do they share something that there is only one of?",
			})
		}
	},
}
