package steps

import (
	"e2e-review/scanner"
	"e2e-review/scanner/finding"
	"e2e-review/scanner/finish"
	"e2e-review/scanner/model"
	"e2e-review/scanner/syntax"
)

// Anchor is code that a finding can be put on.
type Anchor struct {
	node syntax.Node
	test bool // it declares a test, so that only its start is marked
}

// DeclarationOf gives the anchor of a finding about a whole test.
func DeclarationOf(test *model.Test) Anchor { return Anchor{test.Node, true} }

// Draft starts a finding on the anchor, with the JUSTIFIED comment above it.
func (a Anchor) Draft() *finish.Draft {
	tree, span, code := a.node.Tree(), a.node.Span(), a.node
	if a.test {
		code = a.node.Callee()
		span.End = max(code.Span().End, a.node.Argument(0).Span().End)
	}
	at := scanner.Locate(tree.File, span)
	draft := &finish.Draft{Anchor: a.node.Span(), Finding: finding.Finding{Location: at, Source: tree.File.Shown(at.Line), Code: code.Normalized()}}
	for _, comment := range tree.CommentsAbove(at.Line) {
		if reason := scanner.JustifiedReason(tree.File.Slice(comment)); reason != "" {
			draft.Comment = &finish.Comment{At: scanner.Locate(tree.File, comment), Reason: reason}
		}
	}
	return draft
}
