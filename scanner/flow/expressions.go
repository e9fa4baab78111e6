package flow

import (
	"strconv"
	"strings"

	"e2e-review/scanner/model"
	"e2e-review/scanner/syntax"
)

// eval gives the value of an expression, and emits the steps that it takes.
func (m *machine) eval(node syntax.Node, s *scope) *value {
	m.spend(1)
	m.descend()
	result := m.expression(node, s)
	m.nesting--
	return result
}

func (m *machine) expression(node syntax.Node, s *scope) *value {
	switch node.Kind() {
	case syntax.Identifier, syntax.Shorthand:
		return m.identifier(node, s)
	case syntax.Call, syntax.New:
		return m.call(node, s)
	case syntax.Member, syntax.Subscript:
		return m.access(node, s)
	case syntax.This:
		return m.orUnknown(s.this)
	case syntax.Await:
		return m.await(m.eval(node.First(), s))
	case syntax.Template:
		return m.template(node, s)
	case syntax.Object:
		return m.object(node, s)
	case syntax.Array:
		return m.array(node, s)
	case syntax.Arrow, syntax.FunctionExpression:
		return m.function(node, s)
	case syntax.ClassExpression:
		return m.class(node, s)
	case syntax.Parenthesized, syntax.NonNull:
		return m.eval(node.First(), s)
	case syntax.PrefixCast:
		return m.eval(node.Child(1), s)
	case syntax.Cast:
		return m.typed(m.eval(node.First(), s), node.Child(1), s)
	case syntax.Unary:
		return m.unary(node, s)
	case syntax.Binary:
		return m.binary(node, s)
	case syntax.Ternary:
		return m.ternary(node, s)
	case syntax.Assignment:
		return m.assign(node, s)
	case syntax.CompoundAssignment, syntax.Update:
		return m.update(node, s)
	case syntax.Error:
		m.damaged(node, s)
		return outside()
	case syntax.Sequence, syntax.JSXElement, syntax.JSXOpening, syntax.JSXSelfClosing, syntax.JSXAttribute, syntax.JSXExpression:
		return m.parts(node, s)
	}
	return m.literal(node)
}

func (m *machine) literal(node syntax.Node) *value {
	switch node.Kind() {
	case syntax.String:
		return m.text(node.StringValue(), node)
	case syntax.Number:
		if n, err := strconv.ParseFloat(strings.ReplaceAll(node.Text(), "_", ""), 64); err == nil {
			return m.number(n, node)
		}
		return &value{Kind: model.Number, Node: node}
	case syntax.True, syntax.False:
		return m.boolean(node.Is(syntax.True), node)
	case syntax.Null:
		return m.hold(value{Kind: model.Null, Node: node})
	case syntax.Regex:
		return m.hold(value{Kind: model.Regexp, Known: true, Text: node.Text(), Node: node})
	}
	return m.unknown()
}

func (m *machine) orUnknown(v *value) *value {
	if v == nil {
		return m.unknown()
	}
	return v
}

// evalOptional gives undefined for an absent expression.
func (m *machine) evalOptional(node syntax.Node, s *scope) *value {
	if !node.Exists() {
		return m.undefined()
	}
	return m.eval(node, s)
}

// parts evaluates a sequence, or the JSX of a component test, whose component may do anything with what it is given.
func (m *machine) parts(node syntax.Node, s *scope) *value {
	last := outside()
	for part := range node.Children() {
		if node.Is(syntax.Sequence) {
			last = m.eval(part, s)
		} else if part.Role() != syntax.FieldName {
			given := m.eval(part, s)
			escape(given)
			m.runCallbacks(call{node: part, args: []*value{given}}, model.InEvent)
		}
	}
	return last
}

func (m *machine) template(node syntax.Node, s *scope) *value {
	var parts []*value
	file, at := node.Tree().File, node.Span().Start+1
	addText := func(end int) {
		if at < end {
			parts = append(parts, m.text(syntax.Unescape(file.Text[at:end]), node))
		}
	}
	for part := range node.Children() {
		if part.Is(syntax.Substitution) {
			addText(part.Span().Start)
			parts = append(parts, m.eval(part.First(), s))
			at = part.Span().End
		}
	}
	addText(node.Span().End - 1)
	return m.concat(node, parts...)
}

// maxConstantText keeps strings that double on each line from filling the memory.
const maxConstantText = 1 << 14

func (m *machine) concat(node syntax.Node, parts ...*value) *value {
	joined := m.derive(model.String, model.Concat, "", node, parts...)
	length := 0
	for _, part := range parts {
		if length += len(part.Text); !part.Known || length > maxConstantText {
			return joined
		}
	}
	joined.Text = joined.Pattern()
	joined.Known = true
	return joined
}
