package flow

import (
	"e2e-review/scanner/model"
	"e2e-review/scanner/syntax"
)

func (m *machine) unary(node syntax.Node, s *scope) *value {
	operand, operator := m.eval(node.First(), s), node.Operator()
	switch operator {
	case "!":
		return fold(m.not(operand, node))
	case "typeof":
		return m.derive(model.String, model.Unary, operator, node, operand)
	case "void":
		for _, owner := range owners(operand) {
			if owner.Kind != model.Assertion {
				owner.Fate = model.Handed
			}
		}
		return m.undefined()
	case "delete":
		escape(m.orUnknown(operand.Receiver()))
		return m.unknown()
	case "-":
		if isKnownNumber(operand) {
			return m.number(-operand.Number, node)
		}
	}
	return m.derive(model.Number, model.Unary, operator, node, operand)
}

// fold makes a boolean over constants a constant.
func fold(v *value) *value {
	for _, operand := range v.Operands {
		if !operand.Known && !operand.IsNullish() {
			return v
		}
	}
	if truth := v.Truthy(); truth != model.Maybe {
		v.Known, v.Text, v.Number = true, "", float64(max(truth, 0))
	}
	return v
}

func (m *machine) compare(operator string, left, right *value, node syntax.Node) *value {
	return fold(m.derive(model.Bool, model.Binary, operator, node, left, right))
}

func (m *machine) binary(node syntax.Node, s *scope) *value {
	operator, left := node.Operator(), m.eval(node.Field(syntax.FieldLeft), s)
	if operator == "&&" || operator == "||" || operator == "??" {
		return m.logical(node, left, s)
	}
	right := m.eval(node.Field(syntax.FieldRight), s)
	switch {
	case model.IsComparison(operator) || operator == "in" || operator == "instanceof":
		return m.compare(operator, left, right, node)
	case operator == "+" && (left.Is(model.String) || right.Is(model.String)):
		return m.concat(node, left, right)
	}
	result := m.derive(model.Number, model.Binary, operator, node, left, right)
	if operator == "+" && !left.Is(model.Number) && !right.Is(model.Number) {
		result.Kind = model.Unknown
	}
	if calculate := arithmetic[operator]; calculate != nil && isKnownNumber(left) && isKnownNumber(right) {
		result.Known, result.Text, result.Number = true, "", calculate(left.Number, right.Number)
	}
	return result
}

func isKnownNumber(v *value) bool { return v.Is(model.Number) && v.Known }

var arithmetic = map[string]func(a, b float64) float64{
	"+": func(a, b float64) float64 { return a + b },
	"-": func(a, b float64) float64 { return a - b },
	"*": func(a, b float64) float64 { return a * b },
	"/": func(a, b float64) float64 { return a / b },
}

func (m *machine) logical(node syntax.Node, left *value, s *scope) *value {
	operator, rightNode := node.Operator(), node.Field(syntax.FieldRight)
	goesOn := left
	switch operator {
	case "||":
		goesOn = m.not(left, left.Node)
	case "??":
		goesOn = m.derive(model.Bool, model.Binary, "==", node, left, &value{Kind: model.Null})
		if left.Known || left.Kind > model.Regexp && !left.Nullable {
			goesOn = m.boolean(false, node)
		}
	}
	var right *value
	evalRight := func() bool { right = m.eval(rightNode, s); return false }
	if rightNode.Find(hasEffect).Exists() {
		m.choose(node, goesOn, way{node: rightNode, run: evalRight}, way{})
	} else {
		evalRight()
	}
	switch truth := goesOn.Truthy(); {
	case truth == model.No:
		return left
	case truth == model.Yes && !left.FromApp():
		return right
	case operator == "&&" && right.Kind > model.Regexp:
		return m.either(left, m.undefined(), right)
	case operator != "&&" && max(left.Kind, right.Kind) > model.Regexp:
		return m.either(left, left, right)
	}
	result := m.derive(right.Kind, model.Binary, operator, node, left, right)
	result.Nullable = right.Nullable || left.Kind != right.Kind || operator == "&&" && left.Nullable
	if right.IsNullish() || left.Kind != right.Kind && left.Kind != model.Unknown && left.Origin != model.Environment {
		result.Kind = model.Unknown
	}
	return result
}

func hasEffect(n syntax.Node) bool { return n.Is(syntax.Call) || n.Is(syntax.Assignment) }

func (m *machine) ternary(node syntax.Node, s *scope) *value {
	condition := m.eval(node.Field(syntax.FieldCondition), s)
	var results []*value
	arm := func(field syntax.Field) way {
		expression, wasDead := node.Field(field), m.isDead()
		return way{node: expression, run: func() bool {
			if result := m.eval(expression, s); m.isDead() == wasDead {
				results = append(results, result)
			} else {
				m.setFate(result, model.Handed)
			}
			return false
		}}
	}
	m.choose(node, condition, arm(syntax.FieldConsequence), arm(syntax.FieldAlternative))
	return m.orUnknown(m.either(condition, results...))
}
