package patterns

import (
	"fmt"
	"strings"

	"e2e-review/patterns/hits"
	"e2e-review/scanner"
	"e2e-review/scanner/finding"
	"e2e-review/scanner/model"
	"e2e-review/scanner/syntax"
)

var forcedAction = &scanner.Pattern{
	Rule: finding.Rule{
		ID: "#5b", Name: "forced-action", Severity: finding.P1,
		Title:  "Forced action",
		Fix:    "Remove `force: true`, and wait for or remove whatever keeps a user from doing this.",
		Checks: []string{"V2"},
		ESLint: []string{"playwright/no-force-option", "cypress/no-force"},
	},
	On: []model.StepKind{model.Action},
	Step: func(pass *scanner.Pass, step *model.Step) {
		at := hits.OptionNode(step, "force", (*model.Value).IsTrue)
		if !at.Exists() {
			return
		}
		hit := scanner.Hit{Step: step, At: at, Message: fmt.Sprintf("`force: true` lets `%s` succeed on an element that a user could not reach.", step.Name)}
		if mayBeHiddenByDesign(step) || isExplained(at) || !leadsToProof(step) {
			hit.Question = "Is this element hidden or covered by design?"
		}
		pass.Report(hit)
	},
}

// mayBeHiddenByDesign reports whether forcing may be the only way. Styled inputs, menus and icons are often out of
// reach on purpose, but a button is there to be clicked, unless it is disabled, or shows on hover or only at times.
func mayBeHiddenByDesign(action *model.Step) bool {
	if action.Queued || action.Name != "click" || !action.TargetWords().Has("button") { // Cypress cannot hover
		return true
	}
	earlier := action.LastMove()
	followsHover := earlier != nil && strings.EqualFold(strings.TrimPrefix(earlier.Name, "real"), "hover")
	seen := assertions.Last(action.Preceding())
	isDisabled := seen != nil && seen.Name == "toBeDisabled" && model.SameElement(seen.Element(), action.Element())
	return followsHover || isDisabled || action.In(model.InHandler) || action.HasCondition(isAppBranch)
}

// leadsToProof reports whether a test's own check rests on an action, which is then no mere set-up or clean-up.
func leadsToProof(action *model.Step) bool {
	return action.Run.Kind == model.Body && action.HasProofAfter()
}

// isExplained reports whether a comment stands above an option's statement, or on its line.
func isExplained(option syntax.Node) bool {
	tree := option.Tree()
	return len(tree.CommentsAbove(option.Statement().Line())) > 0 || len(tree.CommentsIn(tree.File.LineSpan(option.Line()))) > 0
}
