package patterns

import (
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
	On:       []model.StepKind{model.Assertion},
	Step: func(pass *scanner.Pass, step *model.Step) {
		if assertsObject(step) {
			hit := hits.AtAssertion(step)
			hit.Message = alwaysTruthy[step.Subject.Kind]
			if source := step.Subject.Plain().Step; source.Is(model.Wait) && step.Subject.Is(model.Page) {
				hit.Question = "Is the wait for this page all the proof that the test needs?"
			}
			pass.Report(hit)
		}
	},
}

var alwaysTruthy = map[model.Kind]string{
	model.Locator: "A Locator is an object whether or not any element matches it, so this passes on a blank page.",
	model.Page:    "A Page is an object whatever it shows, so this always passes.",
	model.Chain:   "A `cy` command gives a chain, not its result. The chain always exists, so this assertion always passes.",
	model.Promise: "The promise is not awaited, and a promise is truthy whatever it resolves to, so this always passes.",
}

func assertsObject(step *model.Step) bool {
	if step.Subject == nil || step.Polled || alwaysTruthy[step.Subject.Kind] == "" {
		return false
	}
	return step.Check >= model.IsTruthy && step.Check <= model.Equals && step.Outcome() == model.Yes
}
