package steps

import (
	"sort"
	"strings"

	"e2e-review/scanner/model"
	"e2e-review/scanner/source"
	"e2e-review/scanner/syntax"
)

// How many characters of a string, of quoted code and of a whole line are kept.
const (
	longestString  = 120
	longestQuote   = 280
	longestSubject = 400
	longestLine    = 700
)

// quote gives code as it is written, on one line and without comments.
func (p *printer) quote(node syntax.Node, limit int) string {
	if !node.Exists() {
		return model.Hole
	}
	tree, span := node.Tree(), node.Span()
	var code strings.Builder
	first := sort.Search(len(tree.Comments), func(i int) bool { return tree.Comments[i].Start >= span.Start })
	for _, comment := range tree.Comments[first:] {
		if comment.End > span.End {
			break
		}
		code.WriteString(tree.File.Text[span.Start:comment.Start])
		span.Start = comment.End
	}
	code.WriteString(tree.File.Slice(span))
	return p.shorten(code.String(), limit)
}

// shorten leaves out the middle of a long text. It masks before it cuts, so that no credential is cut in two.
func (p *printer) shorten(text string, limit int) string {
	text = strings.Join(strings.Fields(p.mask.Text(text)), " ")
	if runes := []rune(text); len(runes) > limit {
		return string(runes[:limit*2/3]) + model.Hole + string(runes[len(runes)-limit/3:])
	}
	return text
}

// isHiddenInPlace reports whether a literal is masked where it is written. Filled in elsewhere, it would lack the name
// that shows it to be a credential.
func (p *printer) isHiddenInPlace(literal syntax.Node) bool {
	const lead = 120
	if !literal.Is(syntax.String) && !literal.Is(syntax.Template) {
		return false
	}
	hidden, known := p.hidden[literal]
	if !known {
		span := literal.Span()
		written := literal.Tree().File.Slice(source.Span{Start: max(span.Start-lead, 0), End: span.End})
		hidden = !strings.HasSuffix(p.mask.Text(written), p.mask.Text(literal.Text()))
		p.hidden[literal] = hidden
	}
	return hidden
}

// holder gives the code around an expression, past what only awaits, casts or guards it.
func holder(node syntax.Node) syntax.Node {
	for parent := node.Parent(); ; parent = parent.Parent() {
		switch {
		case parent.Is(syntax.Await), parent.Unwrap() != parent:
		case parent.Is(syntax.Member) && parent.Name() == "catch":
			parent = parent.Parent()
		default:
			return parent
		}
	}
}

// variableOf gives the name of the variable that an expression is put in, or "".
func variableOf(node syntax.Node) string {
	var name syntax.Node
	switch around := holder(node); around.Kind() {
	case syntax.Declarator:
		name = around.Field(syntax.FieldName)
	case syntax.Assignment:
		name = around.Field(syntax.FieldLeft)
	}
	if !name.Is(syntax.Identifier) {
		return ""
	}
	return name.Text()
}

// nameGivenTo also knows the field that an expression is put in, and the function that returns it.
func nameGivenTo(node syntax.Node) string {
	switch around := holder(node); around.Kind() {
	case syntax.Assignment:
		return around.Field(syntax.FieldLeft).Name()
	case syntax.ClassField, syntax.Pair:
		return around.Name()
	case syntax.Arrow:
		return nameGivenTo(around)
	case syntax.Return:
		return around.Enclosing(syntax.Node.IsFunction).Name()
	}
	return variableOf(node)
}

func standsAlone(node syntax.Node) bool {
	around := holder(node)
	return around.Is(syntax.ExpressionStatement) || around.Is(syntax.Return) || around.Is(syntax.Arrow)
}

func isAwaited(node syntax.Node) bool { return node.Parent().Is(syntax.Await) }
