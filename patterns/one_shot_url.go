package patterns

import (
	"slices"

	"e2e-review/patterns/hits"
	"e2e-review/patterns/repair"
	"e2e-review/scanner"
	"e2e-review/scanner/finding"
	"e2e-review/scanner/model"
)

var oneShotURL = &scanner.Pattern{
	Rule: finding.Rule{
		ID: "#4h", Name: "one-shot-url", Severity: finding.P1,
		Title:  "URL sampled once",
		Fix:    "Use `await expect(page).toHaveURL(...)`, which retries.",
		Checks: []string{"V2"},
	},
	Repair: repair.OneShot,
	On:     []model.StepKind{model.Assertion},
	Step: func(pass *scanner.Pass, step *model.Step) {
		if read := step.SampledRead(); read != nil && read.Result.IsURL() && !followsURLWait(read) && !isComparedOverTime(step, read) {
			hit := hits.AtAssertion(step)
			hit.Message = "`page.url()` is read once, so the assertion can run before the navigation has happened."
			pass.Report(hit)
		}
	},
}

func followsURLWait(read *model.Step) bool {
	move := model.Moves.Last(read.Preceding())
	if move == nil {
		return urlChecks.Any(read.Preceding())
	}
	return urlChecks.Any(read.Run.Steps[move.Index:read.Index]) ||
		slices.ContainsFunc(urlChecks.In(move.Preceding()), func(s *model.Step) bool { return s.Name == "waitForURL" && s.After(move) })
}

var urlChecks = model.NewFilter(func(s *model.Step) bool { return s.Name == "waitForURL" || s.Check == model.HasURL })
