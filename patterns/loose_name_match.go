package patterns

import (
	"fmt"
	"strings"

	"e2e-review/patterns/hits"
	"e2e-review/scanner"
	"e2e-review/scanner/finding"
	"e2e-review/scanner/model"
)

var looseNameMatch = &scanner.Pattern{
	Rule: finding.Rule{
		ID: "#10c", Name: "loose-name-match", Severity: finding.P1,
		Title:  "Short name matched loosely",
		Fix:    "Add `exact: true`, or search within a container.",
		Checks: []string{"V5"},
	},
	On: []model.StepKind{model.Locate},
	Step: func(pass *scanner.Pass, step *model.Step) {
		name := step.Arg(0)
		if step.Name == "getByRole" {
			name = step.Arg(1).Get("name")
		}
		if !model.NameFinders[step.Name] || !isShortName(name.Constant()) || !step.Node.Contains(name.Node) {
			return
		}
		if exact, _ := step.Option("exact"); exact == nil && step.Result.IsPageWide() {
			hit := hits.AtCall(step, fmt.Sprintf("`%s` also matches any longer name that contains it, anywhere on the page.", name.Constant()))
			hit.Question = "Can another element's name contain this one?"
			pass.Report(hit)
		}
	},
}

func isShortName(name string) bool {
	const longest = 6
	return name != "" && len(name) <= longest && !strings.Contains(name, " ")
}
