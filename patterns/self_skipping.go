package patterns

import (
	"cmp"
	"slices"

	"e2e-review/patterns/repair"
	"e2e-review/scanner"
	"e2e-review/scanner/finding"
	"e2e-review/scanner/model"
)

var selfSkippingTest = &scanner.Pattern{
	Rule: finding.Rule{
		ID: "#5d", Name: "self-skipping-test", Severity: finding.P1,
		Title:  "Test skips itself when the feature is missing",
		Fix:    "Set up what the test needs and assert it; skip only on the browser, platform or environment.",
		Checks: []string{"V2"},
		ESLint: []string{"playwright/no-skipped-test"},
	},
	Repair: repair.SelfSkip,
	On:     []model.StepKind{model.Skip},
	Step: func(pass *scanner.Pass, step *model.Step) {
		hit := scanner.Hit{Step: step}
		switch {
		case step.Name == "fail":
			return
		case step.Name == "step.skip" && step.End > step.Index+1:
			if !step.HoldsAny(model.Assertion, model.Wait) {
				return
			}
			hit.At, hit.Message = step.Node.Callee(), "The checks in this skipped step never run, and the test is reported as passed."
		case step.HasCondition(func(branch *model.Step) bool { return branch.Holds(step) && branch.Subject.Origin == model.Environment }):
			return
		case step.In(model.InHandler):
			hit.Message = "A failure becomes a skip here, so a broken feature reads as a skipped test."
			if !triesPage(step.Enclosing(model.Handler)) {
				hit.Question = aboutServer
			}
		case step.Subject.FromApp() || step.HasCondition(func(branch *model.Step) bool { return branch.Holds(step) && branch.Subject.FromApp() }):
			hit.Message = "The test skips itself on what the app shows, so a broken feature reads as a skipped test."
			deciding := cmp.Or(step.Subject, step.Parent.Subject)
			if deciding != nil && isAssertedByEarlierTest(deciding.Tested(), step) || step.FindsWorkDone(deciding) {
				return // the run has already failed, or has already passed
			}
			if !readsPage(step.Subject) && !step.HasCondition(func(branch *model.Step) bool { return readsPage(branch.Subject) }) {
				hit.Question = aboutServer
			}
		default:
			return
		}
		pass.Report(hit)
	},
}

const aboutServer = "Does this tell how the server is set up, or whether the feature works?"

// triesPage reports whether a handler takes the failure of a step on one of the page's elements.
func triesPage(handler *model.Step) bool {
	if handler == nil || handler.Subject == nil || handler.Subject.Step == nil {
		return true
	}
	tried := handler.Subject.Step
	return slices.ContainsFunc(tried.Run.Steps[tried.Index:tried.End], func(s *model.Step) bool { return s.Element() != nil })
}

// readsPage reports whether a value is made from the page's elements or address, and not only from a server's answer.
func readsPage(value *model.Value) bool {
	return value.HasSource(func(v *model.Value) bool { return v.Step.Is(model.Read, model.Query) || v.Is(model.Locator) })
}

// isAssertedByEarlierTest reports whether a value is one that another test has read from the app and checked.
func isAssertedByEarlierTest(value *model.Value, skip *model.Step) bool {
	return value.Use&model.Asserted != 0 && value.HasSource(func(v *model.Value) bool {
		return v.Step != nil && v.Step.Run != skip.Run && v.Step.Run.Kind == model.Body
	})
}
