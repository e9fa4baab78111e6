package patterns

import (
	"cmp"

	"e2e-review/patterns/hits"
	"e2e-review/patterns/repair"
	"e2e-review/scanner"
	"e2e-review/scanner/finding"
	"e2e-review/scanner/model"
)

var objectAsserted = &scanner.Pattern{
	Rule: finding.Rule{
		ID: "#4f", Name: "object-asserted", Severity: finding.P0,
		Title:  "Locator or promise asserted instead of its state",
		Fix:    "Assert the state: `await expect(locator).toBeVisible()`, await the promise first, or in Cypress chain `.should(...)`.",
		Checks: []string{"V2"},
	},
	Repair:   repair.ObjectAsserted,
	Explains: true,
	Spares:   true,
	On:       []model.StepKind{model.Assertion},
	Step: func(pass *scanner.Pass, step *model.Step) {
		if assertsObject(step) {
			hit := hits.AtAssertion(step)
			hit.Message, hit.Fix = alwaysTruthy[step.Subject.Kind], fixForObject(step)
			if step.Subject.IsMethod() {
				hit.Message = "The method is named and not called, and a function is always truthy, so this always passes."
				hit.Fix = "Call it, and assert its result: `expect(await " + hits.Snippet(step.Subject.Node) + "())`."
			}
			pass.Report(hits.UnlessPrecondition(hits.Graded(hit)))
		}
	},
}

var alwaysTruthy = map[model.Kind]string{
	model.Locator: "A Locator is an object whether or not any element matches it, so this passes on a blank page.",
	model.Page:    "A Page is an object whatever it shows, so this always passes.",
	model.Chain:   "A `cy` command gives a chain, not its result. The chain always exists, so this assertion always passes.",
	model.Promise: "The promise is not awaited, and a promise is truthy whatever it resolves to, so this always passes.",
}

func fixForObject(step *model.Step) string {
	subject := cmp.Or(hits.Snippet(step.SubjectNode()), model.Hole)
	switch step.Subject.Kind {
	case model.Locator:
		return "Assert its state: `await expect(" + subject + ").toBeVisible()`."
	case model.Page:
		return "Assert what the page shows, as in `await expect(" + subject + ").toHaveURL(...)`."
	case model.Chain:
		return "Chain `.should(...)` to the command, or assert its result inside `.then(...)`."
	}
	return "Await the promise, so that its result is asserted: `expect(await " + subject + ")`."
}

func assertsObject(step *model.Step) bool {
	if step.Subject == nil || step.Polled || alwaysTruthy[step.Subject.Kind] == "" && !step.Subject.IsMethod() {
		return false
	}
	return step.Check >= model.IsTruthy && step.Check <= model.Equals && step.Outcome() == model.Yes
}
