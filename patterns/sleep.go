package patterns

import (
	"fmt"
	"slices"

	"e2e-review/patterns/hits"
	"e2e-review/scanner"
	"e2e-review/scanner/finding"
	"e2e-review/scanner/model"
	"e2e-review/scanner/syntax"
)

var sleep = &scanner.Pattern{
	Rule: finding.Rule{
		ID: "#9", Name: "sleep", Severity: finding.P1,
		Title:  "Fixed sleep",
		Fix:    "Wait for the thing itself, with a retrying assertion or `waitForResponse`.",
		Checks: []string{"V5"},
		ESLint: []string{"playwright/no-wait-for-timeout"},
	},
	On:   []model.StepKind{model.Sleep},
	Step: checkSleep(false),
}

var cypressSleep = &scanner.Pattern{
	Rule: finding.Rule{
		ID: "#9b", Name: "cypress-sleep", Severity: finding.P1,
		Title:  "Fixed `cy.wait`",
		Fix:    "Wait for a request with `cy.wait('@alias')`, or let a query retry.",
		Checks: []string{"V5"},
		ESLint: []string{"cypress/no-unnecessary-waiting"},
	},
	On:   []model.StepKind{model.Sleep},
	Step: checkSleep(true),
}

// checkSleep reports the sleeps that are queued as Cypress commands, or those that are not.
func checkSleep(queued bool) func(*scanner.Pass, *model.Step) {
	return func(pass *scanner.Pass, step *model.Step) {
		if step.Queued != queued || step.In(model.InEvent|model.InBrowser|model.InRetry) {
			return
		}
		// A helper that only sleeps is judged by its callers, which may be polling.
		isBareHelper := step.Run.Kind == model.Standalone && len(step.Run.Steps) == 2 && step.Name == "setTimeout"
		if isBareHelper || isRaced(step) || isPollingPause(step) {
			return
		}
		duration := "A fixed wait"
		if step.Arg(0).Is(model.Number) && step.Arg(0).Known && step.Node.Contains(step.Arg(0).Node) {
			duration = fmt.Sprintf("A fixed wait of %s ms", step.Arg(0).Pattern())
		}
		hit := hits.AtCall(step, duration+" is too short on a slow run and wasted on a fast one.")
		if step.Arg(0).IsNumber(0) || pacesLoop(step) || mayNeedTimeToPass(step) {
			hit.Question = "Is there anything to wait for here but the passing of time?"
		}
		pass.Report(hit)
	}
}

// pacesLoop reports whether a sleep stands in a loop that counts or waits, and not in one over a list of cases.
func pacesLoop(pause *model.Step) bool {
	loop := pause.Enclosing(model.Loop)
	return loop != nil && (loop.Name == "while" || loop.Name == "for")
}

// mayNeedTimeToPass reports whether the step after a pause has no event to wait for: it shows that nothing happens,
// goes on with a gesture, or measures what may be animated.
func mayNeedTimeToPass(pause *model.Step) bool {
	next := pause.NextContact()
	switch {
	case next == nil:
		return pause.Run.Kind == model.Standalone // its callers show what it is for
	case next.Kind == model.Assertion:
		return showsNoChange(next, pause) || next.Check == model.LooksSame
	case next.Kind == model.Action:
		return next.Subject.Is(model.Device) || next.Name == "trigger"
	}
	return next.Is(model.Script, model.Command, model.Opaque) || next.Name == "boundingBox"
}

// showsNoChange reports whether an assertion could hold before a pause too: it is a denial, a repeat, or about the
// test's own records.
func showsNoChange(check, pause *model.Step) bool {
	if check.Negated || check.IsAbsence() || !check.WaitsForApp() {
		return true
	}
	return len(assertionsByKey.Under(check.Key(), pause.Preceding())) > 0
}

var assertionsByKey = model.IndexBy(func(s *model.Step, file func(string)) {
	if s.Kind == model.Assertion {
		file(s.Key())
	}
})

// isRaced reports whether a sleep is raced against what the test really waits for.
func isRaced(step *model.Step) bool { return step.Raced || step.Parent.Raced }

// isPollingPause reports whether a sleep lies in a bounded loop that ends as soon as something holds.
func isPollingPause(step *model.Step) bool {
	for block := range step.Ancestors() {
		if block.Kind == model.Loop && (block.Name == "while" || block.Name == "for") {
			leaves := slices.ContainsFunc(exits.In(block.Inner()), func(s *model.Step) bool {
				return s.Name == "break" || s.Kind == model.Return && s.Frame() == block.Frame()
			})
			watchesApp := block.Name == "while" && block.Subject.FromApp() && block.Subject.Op == model.Binary
			return leaves || watchesApp || step.In(model.InHandler)
		} else if block.Kind == model.Call && isRecursive(block) {
			return true
		}
	}
	return len(calls.Under(step.Run.Function, step.Run.Steps)) > 0 // a helper that is run by itself
}

var (
	exits = model.NewFilter(func(s *model.Step) bool { return s.Name == "break" || s.Kind == model.Return })
	calls = model.IndexBy(func(s *model.Step, file func(syntax.Node)) {
		if s.Kind == model.Call {
			file(s.Target)
		}
	})
)

// isRecursive reports whether a helper calls itself, which is how Cypress tests poll.
func isRecursive(call *model.Step) bool {
	return len(calls.Under(call.Target, call.Inner())) > 0 ||
		call.Parent.Enclosing(model.Call) != nil && slices.ContainsFunc(slices.Collect(call.Ancestors()), func(s *model.Step) bool { return s.Target == call.Target })
}
