package patterns

import (
	"fmt"
	"slices"

	"e2e-review/patterns/hits"
	"e2e-review/scanner"
	"e2e-review/scanner/finding"
	"e2e-review/scanner/model"
)

var softPrerequisite = &scanner.Pattern{
	Rule: finding.Rule{
		ID: "#18", Name: "soft-prerequisite", Severity: finding.P1,
		Title: "Soft assertion that later steps depend on",
		Fix:   "Use a plain `expect` for what the rest of the test needs.",
	},
	On: []model.StepKind{model.Assertion},
	Step: func(pass *scanner.Pass, step *model.Step) {
		if !step.Soft || step.IsAbsence() || !model.Moves.Any(step.Following()) {
			return
		}
		if !pass.MaySearch(step) || isRequiredFirst(step) {
			return
		}
		for _, later := range step.Following() {
			if later.Kind == model.Assertion && !later.Soft && model.SameElement(later.Subject, step.Subject) || later.Kind == model.Navigation {
				return
			}
			if later.Kind == model.Action && later.InFlow() && dependsOn(later, step) {
				hit := hits.AtAssertion(step)
				hit.Message = fmt.Sprintf("When this soft check fails the test goes on, and times out %s with an error that hides the cause.", hits.Where(later.Node, step.Node))
				hit.Notes = []scanner.Note{{At: later.Node, Text: "depends on it"}}
				if model.SameElement(later.Element(), step.Element()) {
					hit.Question = "The action's own error names the same element. Is the wait for it worth saving?"
				}
				pass.Report(hit)
				return
			}
		}
	},
}

// dependsOn reports whether an action needs the page, or an element within the one, that a check is about.
func dependsOn(action, check *model.Step) bool {
	if check.Check == model.HasURL {
		return true
	}
	return check.Element() != nil && slices.ContainsFunc(action.Element().Links(), func(link *model.Value) bool { return model.SameElement(link, check.Element()) })
}

// isRequiredFirst reports whether a soft check adds only detail to a hard check of the same element.
func isRequiredFirst(check *model.Step) bool {
	return check.Check != model.HasState && slices.ContainsFunc(check.Preceding(), func(s *model.Step) bool {
		return s.Kind == model.Assertion && !s.Soft && s.ShowsElement() && model.SameElement(s.Subject, check.Subject)
	})
}
