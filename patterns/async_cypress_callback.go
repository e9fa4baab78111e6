package patterns

import (
	"cmp"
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
