package patterns

import (
	"fmt"
	"slices"

	"e2e-review/patterns/hits"
	"e2e-review/scanner"
	"e2e-review/scanner/finding"
	"e2e-review/scanner/model"
)

var lateWait = &scanner.Pattern{
	Rule: finding.Rule{
		ID: "#16b", Name: "late-wait", Severity: finding.P1,
		Title:  "Wait started after the action that causes its event",
		Fix:    "Start the wait before the action, keep its promise, and await that afterwards.",
		Checks: []string{"V5"},
	},
	On: []model.StepKind{model.Wait},
	Step: func(pass *scanner.Pass, step *model.Step) {
		if !waitsForEvent(step) || step.Fate == model.Floating || step.Fate == model.Handed {
			return
		}
		cause := step.LastMove()
		if cause == nil || cause.Fate == model.Floating || cause.After(step) {
			return
		}
		if next := mayCauseEvent.First(step.Following()); next != nil && step.After(next) {
			return // it is started in time, for that one
		}
		hit := hits.AtCall(step, fmt.Sprintf("`%s` starts only after `%s` has finished, so it misses an event that comes quickly, and times out.", step.Name, cause.Name))
		hit.Notes = []scanner.Note{{At: cause.Node, Text: "start the wait before this"}}
		// Apps put off what follows a page load or typing.
		if cause.Kind == model.Navigation || cause.Typed() != nil && cause.Name != "press" || step.FollowsWait() || step.SwallowedBy() != nil {
			hit.Question = "Can the event come before this wait has started?"
		}
		pass.Report(hit)
	},
}

var mayCauseEvent = model.NewFilter(model.OfKind(model.Action, model.Navigation, model.Script, model.Request, model.Opaque))

// waitsForEvent reports whether a wait is for something brief, which it sees only if it has started by then.
func waitsForEvent(wait *model.Step) bool {
	switch wait.Name {
	case "waitForResponse", "waitForRequest":
		return wait.InFlow()
	case "waitForEvent":
		return wait.InFlow() && slices.Contains([]string{"response", "request", "download", "popup", "page", "filechooser"}, wait.Arg(0).Constant())
	}
	return false
}
