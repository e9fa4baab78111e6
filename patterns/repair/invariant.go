package repair

import (
	"e2e-review/scanner"
	"e2e-review/scanner/fix"
	"e2e-review/scanner/model"
	"e2e-review/scanner/source"
	"e2e-review/scanner/syntax"
)

var atLeastZero = source.Regexp(`(toBeGreaterThanOrEqual\(|(least|gte)(\(|['"], *))0\)$`)

// Invariant takes out what makes an assertion hold whatever the app does: an `|| true`, or a bound of zero.
func Invariant(_ *scanner.Pass, hit scanner.Hit) *fix.Plan {
	call := hit.Step.Node
	if hit.Step.Kind != model.Assertion || hit.Step.Negated {
		return nil
	}
	if atLeastZero().MatchString(call.Text()) {
		plan := suggestion(call, "Require at least one")
		plan.Replace(call.Span().End-len("0)"), call.Span().End, "1)")
		return plan
	}
	isEscape := func(n syntax.Node) bool {
		return n.Is(syntax.Binary) && n.Operator() == "||" && n.Field(syntax.FieldRight).Is(syntax.True)
	}
	escape := call.Find(isEscape)
	if subject := hit.Step.Subject.Plain(); subject != nil && isEscape(subject.Node) && subject.Node.Path() == call.Path() {
		escape = subject.Node // it may be stored in a variable first
	}
	if !escape.Exists() {
		return nil
	}
	plan := suggestion(call, "Remove `|| true`")
	kept := escape.Field(syntax.FieldLeft)
	if kept.Is(syntax.Parenthesized) && !kept.First().Is(syntax.Sequence) {
		kept = kept.First()
	}
	plan.ReplaceNode(escape, kept.Text())
	return plan
}
