package repair

import (
	"slices"
	"strings"

	"e2e-review/scanner"
	"e2e-review/scanner/fix"
	"e2e-review/scanner/model"
	"e2e-review/scanner/syntax"
)

var argumentFreeMatchers = strings.Fields("toBeVisible toBeHidden toBeAttached toBeInViewport toBeChecked toBeDisabled toBeEditable " +
	"toBeEnabled toBeFocused toBeEmpty toBeOK toPass toBeTruthy toBeFalsy toBeDefined toBeUndefined toBeNull toBeNaN")

// Uncalled calls a matcher that needs no expected value.
func Uncalled(_ *scanner.Pass, hit scanner.Hit) *fix.Plan {
	step, expression := hit.Step, hit.Step.Node.First()
	matcher := withoutAwait(expression)
	if matcher.Is(syntax.Call) {
		return suggestMatcher(step, matcher)
	}
	if !matcher.Is(syntax.Member) || !slices.Contains(argumentFreeMatchers, matcher.Name()) {
		return nil
	}
	plan := fix.NewPlan(matcher, "Call `"+matcher.Name()+"()`")
	plan.Insert(matcher.Span().End, "()")
	start := expectCallIn(matcher)
	plan.SafeOnlyIf(start.Exists())
	if locator := step.Subject.Elem; locator.Is(model.Locator) && !findsOne(locator) {
		target := start.Argument(0)
		asksForOne := matcher.Name() == "toBeVisible" && matcher.Field(syntax.FieldObject) == start && isSurelyLocator(target, locator)
		if plan.SafeOnlyIf(asksForOne); asksForOne {
			plan.ReplaceNode(target, anyVisible(target, locator))
		}
	}
	words := matcher.Text()[max(0, start.Span().End-matcher.Span().Start):]
	if model.PlaywrightMatchers[matcher.Name()].Async || start.Name() == "poll" || strings.Contains(words, "resolves") || strings.Contains(words, "rejects") {
		return awaiting(plan, step, expression)
	}
	return plan
}

// suggestMatcher finishes a bare `expect(yesOrNo)`, whose author may have meant either.
func suggestMatcher(step *model.Step, call syntax.Node) *fix.Plan {
	if !step.Subject.Elem.Is(model.Bool) || call.Name() != "expect" || step.Subject.Elem.Sample() == nil {
		return nil
	}
	plan := fix.NewPlan(call, "Add `toBe(true)`")
	plan.Insert(call.Span().End, ".toBe(true)")
	plan.Safe = false
	return plan
}
