package patterns

import (
	"cmp"
	"fmt"
	"slices"

	"e2e-review/scanner"
	"e2e-review/scanner/finding"
	"e2e-review/scanner/model"
	"e2e-review/scanner/syntax"
)

var asyncCypressCallback = &scanner.Pattern{
	Rule: finding.Rule{
		ID: "#10d", Name: "async-cypress-callback", Severity: finding.P1,
		Title:  "`async` function that queues Cypress commands",
		Fix:    "Remove `async`, and bring promises into the chain with `cy.wrap(promise).then(...)`.",
		Checks: []string{"V5"},
		ESLint: []string{"cypress/no-async-tests", "cypress/no-async-before"},
	},
	Unit: func(pass *scanner.Pass) {
		for _, run := range pass.Unit.Runs {
			root := run.Root()
			if run.Kind != model.Standalone && root.Target.Has(syntax.Async) && slices.ContainsFunc(run.Steps, func(s *model.Step) bool { return s.Queued }) {
				pass.Report(scanner.Hit{
					Step: root, At: cmp.Or(run.Function.Callee(), root.Target.First()),
					Message: "Cypress commands are queued, not awaited, so in an `async` function they can run after it has ended.",
				})
			}
		}
	},
}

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
		if before := action.Previous; before != nil && before.Kind == model.Action && before.Node.NameNode().Line() == action.Node.NameNode().Line() {
			return // one finding for each line of a chain
		}
		at := action.Node
		if helper := step.Node.Receiver(); helper.Is(syntax.Call) && !helper.Contains(at) {
			at = helper
		}
		pass.Report(scanner.Hit{
			Step: step, At: at, From: at.NameNode(),
			Message: fmt.Sprintf("`%s` may make the app render the element anew, and the rest of the chain then works on the old one.", action.Name),
		})
	},
}

func usesSubject(step *model.Step) bool {
	return step.Subject != nil && (step.Kind != model.Command || step.Name == "then" || model.SubjectCommands[step.Name])
}
