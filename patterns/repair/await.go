package repair

import (
	"slices"

	"e2e-review/scanner"
	"e2e-review/scanner/fix"
	"e2e-review/scanner/model"
	"e2e-review/scanner/syntax"
)

// Await adds the await that a statement lacks.
func Await(_ *scanner.Pass, hit scanner.Hit) *fix.Plan {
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
	isInPlace := frame.Kind == model.Callback && frame.Target == function && function.Parent().Is(syntax.Arguments)
	if !isInPlace || function.Has(syntax.Star) || function.Field(syntax.FieldReturnType).Exists() {
		return false
	}
	if frame.Parent == nil {
		return slices.Contains([]model.RunKind{model.Body, model.Setup, model.Teardown}, step.Run.Kind)
	}
	return (frame.Name == "step" || frame.Name == "toPass") && frame.Node.Parent().Is(syntax.Await)
}

func holdsAwait(n syntax.Node) bool {
	return n.Find(func(each syntax.Node) bool { return each.Is(syntax.Await) }).Exists()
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
