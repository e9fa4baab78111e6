package repair

import (
	"slices"
	"strings"

	"e2e-review/scanner"
	"e2e-review/scanner/fix"
	"e2e-review/scanner/model"
	"e2e-review/scanner/syntax"
)

// Dropped turns a dangling locator or a discarded yes-or-no read into the assertion that it stands in for.
// That is a guess, since the code does not say whether the element is to be there or gone.
func Dropped(pass *scanner.Pass, hit scanner.Hit) *fix.Plan {
	step, expression := hit.Step, hit.Step.Node.First()
	if !step.Node.Is(syntax.ExpressionStatement) {
		return nil
	}
	plan := fix.NewPlan(expression, "Turn it into an assertion")
	plan.Safe = false
	assertion := assertionFor(step, expression)
	if assertion == "" {
		return nil
	}
	expect := importExpect(pass, plan, expression)
	if expect == "" {
		return nil
	}
	plan.ReplaceNode(withoutAwait(expression), expect+assertion)
	return awaiting(plan, step, expression)
}

// StateMatcher gives the matcher that asserts what a yes-or-no read asks, or "".
func StateMatcher(read string) string { return stateMatchers[read][0] }

// assertionFor gives what follows `expect` in the assertion for a dropped value, or "".
func assertionFor(discard *model.Step, expression syntax.Node) string {
	code := withoutAwait(expression)
	if discard.Subject.Is(model.Locator) {
		if !isSurelyLocator(code, discard.Subject) {
			return ""
		}
		// A helper or a member may give a promise of its Locator.
		if withoutNeedlessAwait(expression) == expression && givesPromise(discard, code) {
			code = expression
		}
		return "(" + code.Text() + ").toBeVisible()"
	}
	read := discard.Subject.Sample()
	if read == nil {
		return ""
	}
	matchers, isState := stateMatchers[read.Name]
	target, options := code.Callee().Field(syntax.FieldObject), code.Argument(0)
	switch {
	case !isState || read.Node != code && (read.Handler != nil || !onlyReads(code, discard, read)):
		return ""
	case read.Node != code || isOptional(code) || !isSurelyLocator(target, read.Subject):
		return ".poll(" + asCallback(code) + ").toBe(true)"
	}
	// The read ignored its timeout, but the author meant to allow that long.
	return "(" + target.Text() + ")." + strings.TrimSuffix(matchers[0], ")") + options.Text() + ")"
}

// givesPromise reports whether the code of a dropped Locator may need its await.
func givesPromise(discard *model.Step, code syntax.Node) bool {
	maker := discard.Subject.Plain().Node.Enclosing(syntax.Node.IsFunction)
	return code.Is(syntax.Call) && (maker.Has(syntax.Async) || maker.Name() != code.Name())
}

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
