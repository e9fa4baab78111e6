package patterns

import (
	"cmp"
	"fmt"
	"slices"

	"e2e-review/patterns/repair"
	"e2e-review/scanner"
	"e2e-review/scanner/finding"
	"e2e-review/scanner/model"
)

var unawaitedAssertion = &scanner.Pattern{
	Rule: finding.Rule{
		ID: "#15", Name: "unawaited-assertion", Severity: finding.P1,
		Title:  "Assertion not awaited",
		Fix:    "Await it; for a list, use `for...of` or `await Promise.all(...)`.",
		Checks: []string{"V2"},
		ESLint: []string{"playwright/missing-playwright-await"},
	},
	Repair:   repair.Await,
	Explains: true,
	On:       []model.StepKind{model.Assertion, model.Call, model.Callback},
	Step: func(pass *scanner.Pass, step *model.Step) {
		for _, floating := range floatingIn(step, model.Assertion) {
			hit := scanner.Hit{Step: floating, Message: "Nothing waits for this assertion, so it races the next steps and may fail after the test has ended."}
			if floating.Polled && !isAwaitedAgain(floating) {
				hit.Severity, hit.Message = finding.P0, "Nothing waits for this retrying assertion, so the test ends first and passes whatever it would have found."
			} else if floating.Kind != model.Assertion {
				hit.Message = fmt.Sprintf("`%s` asserts, and nothing waits for it, so it races the next steps and may fail after the test has ended.", nameOf(floating))
			}
			if floating.Kind != model.Assertion && floating.Handler != nil {
				hit.Question = inBackground
			}
			pass.Report(hit)
		}
	},
}

var unawaitedAction = &scanner.Pattern{
	Rule: finding.Rule{
		ID: "#16", Name: "unawaited-action", Severity: finding.P1,
		Title:  "Action not awaited",
		Fix:    "Await it; for a list, use `for...of`.",
		Checks: []string{"V2"},
		ESLint: []string{"playwright/missing-playwright-await"},
	},
	Repair: repair.Await,
	On:     []model.StepKind{model.Action, model.Navigation, model.Wait, model.Settle, model.Sleep, model.Call, model.Callback},
	Step: func(pass *scanner.Pass, step *model.Step) {
		for _, floating := range floatingIn(step, model.Action, model.Navigation, model.Wait, model.Settle, model.Sleep) {
			hit := scanner.Hit{Step: floating, Message: fmt.Sprintf("Nothing waits for `%s`, so the next step can run before it.", nameOf(floating))}
			if floating.Handler != nil || floating.Run.Kind == model.TopLevel {
				hit.Question = inBackground
			} else if floating.Kind != model.Wait && floating.HasWaitAround() {
				hit.Question = "Does the wait that was started before it cover all that it does?"
			}
			pass.Report(hit)
		}
	},
}

// isAwaitedAgain reports whether the test makes the same assertion later, and waits for that one.
func isAwaitedAgain(floating *model.Step) bool {
	return slices.ContainsFunc(assertions.In(floating.Following()), func(later *model.Step) bool {
		return later.Fate == model.Awaited && later.Node.Normalized() == floating.Node.Normalized()
	})
}

const inBackground = "Is this meant to run in the background?"

func nameOf(call *model.Step) string { return cmp.Or(call.Name, "async () => "+model.Hole) }

// floatingIn gives the steps to report when nothing waits for a step that is, or holds, one of some kinds: the step
// itself, or for the callback of a forEach or a map, the steps in it.
func floatingIn(step *model.Step, kinds ...model.StepKind) []*model.Step {
	settlesPromise := step.Kind == model.Call && step.Name == "" && step.In(model.InForeign) // new Promise(() => { (async () => …)() })
	if step.Fate != model.Floating || step.In(model.InBrowser) || settlesPromise {
		return nil
	}
	if step.Kind < model.Call {
		return []*model.Step{step}
	}
	isAsync := slices.ContainsFunc(step.Inner(), func(s *model.Step) bool { return s.Fate != model.Sync })
	inner := model.Select(step.Inner(), func(s *model.Step) bool {
		return s.Is(kinds...) && !s.Queued && (s.InFlow() || s.Context == step.Context)
	})
	if !isAsync || len(inner) == 0 {
		return nil
	}
	if step.Kind == model.Call || step.Parent.Kind != model.Loop {
		return []*model.Step{step}
	}
	for i, each := range inner {
		for !step.Target.Contains(each.Node) && each != step {
			each = each.Parent
		}
		inner[i] = each
	}
	return inner
}
