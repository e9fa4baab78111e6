package patterns

import (
	"slices"
	"strings"

	"e2e-review/scanner"
	"e2e-review/scanner/fix"
	"e2e-review/scanner/model"
	"e2e-review/scanner/syntax"
)

// repairFocus takes `.only` out of the declaration. Where an alias brings it in, there is no one place to edit.
func repairFocus(_ *scanner.Pass, hit scanner.Hit) *fix.Plan {
	for link := hit.At; link.Is(syntax.Member) || link.Is(syntax.Subscript); link = link.Receiver() {
		if link.Name() == "only" {
			plan := fix.NewPlan(link, "Remove `.only`")
			plan.Replace(link.Field(syntax.FieldObject).Span().End, link.Span().End, "")
			return plan
		}
	}
	return nil
}

func repairAwait(_ *scanner.Pass, hit scanner.Hit) *fix.Plan {
	step := hit.Step
	if step.Fate != model.Floating || !step.Node.Parent().Is(syntax.ExpressionStatement) {
		return nil
	}
	plan := fix.NewPlan(step.Node, "Add the missing `await`")
	plan.SafeOnlyIf(!mayOverlapOnPurpose(step))
	return awaiting(plan, step, step.Node)
}

// awaiting finishes a plan by awaiting an expression that is a statement. It gives nil if its function cannot wait.
func awaiting(plan *fix.Plan, step *model.Step, expression syntax.Node) *fix.Plan {
	function := expression.Enclosing(syntax.Node.IsFunction)
	if !function.Has(syntax.Async) {
		if !mayBecomeAsync(function, step) {
			return nil
		}
		plan.Insert(function.Span().Start, "async ")
	}
	if !expression.Is(syntax.Await) {
		plan.Insert(expression.Span().Start, "await ")
	}
	// Unless every caller waits too, the test could end before the failure.
	for block := range step.Ancestors() {
		plan.SafeOnlyIf(block.Fate != model.Floating && block.Fate != model.Handed && !block.Raced)
	}
	plan.SafeOnlyIf(!isCaught(step) && !step.In(model.InEvent|model.InBrowser|model.InForeign))
	return plan
}

// mayBecomeAsync reports whether a function is written in place for Playwright, which waits for its promise.
func mayBecomeAsync(function syntax.Node, step *model.Step) bool {
	frame := step.Frame()
	if frame.Kind != model.Callback || frame.Target != function || !function.Parent().Is(syntax.Arguments) ||
		function.Has(syntax.Star) || function.Field(syntax.FieldReturnType).Exists() {
		return false
	}
	if frame.Parent == nil {
		return step.Run.Kind == model.Body || step.Run.Kind == model.Setup || step.Run.Kind == model.Teardown
	}
	return (frame.Name == "step" || frame.Name == "toPass") && frame.Node.Parent().Is(syntax.Await)
}

func holdsAwait(n syntax.Node) bool {
	return n.Find(func(each syntax.Node) bool { return each.Is(syntax.Await) }).Exists()
}

var argumentFreeMatchers = strings.Fields("toBeVisible toBeHidden toBeAttached toBeInViewport toBeChecked toBeDisabled toBeEditable " +
	"toBeEnabled toBeFocused toBeEmpty toBeOK toPass toBeTruthy toBeFalsy toBeDefined toBeUndefined toBeNull toBeNaN")

// repairUncalled calls a matcher that needs no expected value.
func repairUncalled(_ *scanner.Pass, hit scanner.Hit) *fix.Plan {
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

func withoutAwait(n syntax.Node) syntax.Node {
	if n.Is(syntax.Await) {
		return n.First()
	}
	return n
}

// expectCallIn gives the call that a matcher's chain starts with.
func expectCallIn(matcher syntax.Node) syntax.Node {
	for matcher.Is(syntax.Member) {
		matcher = matcher.Field(syntax.FieldObject)
	}
	if !matcher.Is(syntax.Call) {
		return syntax.Node{}
	}
	return matcher
}
