package patterns

import (
	"fmt"

	"e2e-review/scanner"
	"e2e-review/scanner/finding"
	"e2e-review/scanner/model"
	"e2e-review/scanner/syntax"
)

var chainedAfterAction = &scanner.Pattern{
	Rule: finding.Rule{
		ID: "#10f", Name: "chained-after-action", Severity: finding.P1,
		Title:  "Chain goes on after an action",
		Fix:    "End the chain at the action, and query the element again.",
		Checks: []string{"V5"},
		ESLint: []string{"cypress/unsafe-to-chain-command"},
	},
	On: []model.StepKind{model.Action, model.Assertion, model.Query, model.Command},
	Step: func(pass *scanner.Pass, step *model.Step) {
		action := step.Previous
		if action == nil || action.Kind != model.Action || !usesSubject(step) {
			return
		}
		if before := action.Previous; before.Is(model.Action) && before.Node.NameNode().Line() == action.Node.NameNode().Line() {
			return // one finding for each line of a chain
		}
		at := action.Node
		if helper := step.Node.Receiver(); helper.Is(syntax.Call) && !helper.Contains(at) {
			at = helper
		}
		pass.Report(scanner.Hit{
			Step: step, At: at, From: at.NameNode(),
			Message:  fmt.Sprintf("`%s` may make the app render the element anew, and the rest of the chain then works on the old one.", action.Name),
			Question: fmt.Sprintf("Does the app replace this element on `%s`?", action.Name),
		})
	},
}

func usesSubject(step *model.Step) bool {
	return step.Subject != nil && (step.Kind != model.Command || step.Name == "then" || model.SubjectCommands[step.Name])
}
