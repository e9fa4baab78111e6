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
	Unit: func(pass *scanner.Pass) {
		stores := map[*model.Value]*model.Step{}
		for step := range pass.Unit.Steps() {
			if step.Kind == model.Store {
				stores[step.Subject] = step
			} else if len(stores) > 0 {
				reportStoredIn(pass, step, stores)
			}
		}
	},
}

func reportStoredIn(pass *scanner.Pass, use *model.Step, stores map[*model.Value]*model.Step) {
	for _, value := range plainValuesOf(use) {
		for _, source := range value.Sources() {
			if store := stores[source]; store != nil {
				pass.Report(scanner.Hit{
					Step: store, Notes: []scanner.Note{{At: use.Node, Text: "used as the value here"}},
					Message: "The variable holds the command's chain, not the value that the command yields later.",
				})
			}
		}
	}
}

// plainValuesOf gives what a step takes as a text, a number or an element, where a chain will not do.
func plainValuesOf(step *model.Step) []*model.Value {
	switch {
	case step.Kind == model.Branch && step.Subject != nil && model.IsComparison(step.Subject.Text):
		return step.Subject.Operands
	case step.Kind == model.Assertion && !step.Queued:
		return append([]*model.Value{step.Subject}, step.Args...)
	case step.Kind < model.Opaque && step.Name != "wrap":
		return step.Args
	}
	return nil
}
