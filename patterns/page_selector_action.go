package patterns

import (
	"fmt"

	"e2e-review/patterns/hits"
	"e2e-review/scanner"
	"e2e-review/scanner/finding"
	"e2e-review/scanner/model"
)

var pageSelectorAction = &scanner.Pattern{
	Rule: finding.Rule{
		ID: "#17", Name: "page-selector-action", Severity: finding.P1,
		Title:  "Action by selector on the page",
		Fix:    "Act on a locator, as in `page.getByRole(...).click()`.",
		ESLint: []string{"playwright/prefer-locator"},
	},
	On: []model.StepKind{model.Action, model.Read},
	Step: func(pass *scanner.Pass, step *model.Step) {
		if step.Subject.Is(model.Page) && model.SelectorMethods[step.Name] {
			hit := hits.AtCall(step, fmt.Sprintf("`%s(selector)` on a Page takes the first of any number of matches, where a locator would report the ambiguity.", step.Name))
			hit.Question = "Can this selector match more than one element?"
			pass.Report(hit)
		}
	},
}
