package repair

import (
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
