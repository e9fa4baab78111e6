package patterns

import (
	"slices"
	"strings"

	"e2e-review/scanner"
	"e2e-review/scanner/finding"
	"e2e-review/scanner/model"
	"e2e-review/scanner/suite"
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
		if makesSerial(step) {
			pass.Report(scanner.Hit{
				Step: step, At: step.Node.Callee(),
				Message:  "In a serial suite one failure skips all the tests after it, and no test can run alone.",
				Question: "Could these tests have data of their own, or do they share something that there is only one of?",
			})
		}
	},
}

func makesSerial(step *model.Step) bool {
	return step != nil && (strings.Contains(step.Name, "serial") || step.Name == "describe.configure" && step.Arg(0).Get("mode").Constant() == "serial")
}

func runsInOrder(test *model.Test) bool {
	if test.Unit.Framework == suite.Cypress {
		return true
	}
	for group := range test.Groups() {
		if makesSerial(group.Declaration) || slices.ContainsFunc(group.Settings, makesSerial) {
			return true
		}
	}
	return false
}
