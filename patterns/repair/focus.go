package repair

import (
	"e2e-review/scanner"
	"e2e-review/scanner/fix"
	"e2e-review/scanner/syntax"
)

// Focus takes `.only` out of the declaration. Where an alias brings it in, there is no one place to edit.
func Focus(_ *scanner.Pass, hit scanner.Hit) *fix.Plan {
	for link := hit.At; link.Is(syntax.Member) || link.Is(syntax.Subscript); link = link.Receiver() {
		if link.Name() == "only" {
			plan := fix.NewPlan(link, "Remove `.only`")
			plan.Replace(link.Field(syntax.FieldObject).Span().End, link.Span().End, "")
			return plan
		}
	}
	return nil
}
