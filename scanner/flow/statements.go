package flow

import (
	"e2e-review/scanner/model"
	"e2e-review/scanner/syntax"
)

// statements runs a list in its scope, and reports whether control never reaches its end.
func (m *machine) statements(list syntax.Node, s *scope) (left bool) {
	for statement := range list.Children() {
		switch {
		case list.Is(syntax.Case) && statement.Role() == syntax.FieldValue:
		case left:
			m.neverRuns(statement, func() { m.exec(statement, s) })
		default:
			left = m.exec(statement, s)
		}
	}
	return left
}

// exec runs a statement, and reports whether it always returns, throws or jumps.
func (m *machine) exec(node syntax.Node, s *scope) (left bool) {
	m.descend()
	left = m.statement(node, s)
	m.nesting--
	return left
}

func (m *machine) statement(node syntax.Node, s *scope) (left bool) {
	switch node.Kind() {
	case syntax.ExpressionStatement:
		if dropped := m.eval(node.First(), s); !m.joinsHelper(node.First(), s) {
			m.discard(node, dropped)
		}
		return m.hasSkipped(node)
	case syntax.Variables:
		for declarator := range node.Children() {
			m.declarator(declarator, s)
		}
	case syntax.FunctionDeclaration, syntax.ClassDeclaration, syntax.Enum:
		m.declaration(node, s)
	case syntax.Block:
		return m.statements(node, m.hoist(node, s))
	case syntax.If:
		return m.ifStatement(node, s)
	case syntax.Switch:
		return m.switchStatement(node, s)
	case syntax.For, syntax.ForEach, syntax.While:
		m.loopStatement(node, s)
	case syntax.Try:
		return m.tryStatement(node, s)
	case syntax.Return:
		m.leave(node, m.evalOptional(node.First(), s))
		return true
	case syntax.Throw:
		thrown := m.eval(node.First(), s)
		thrown.MarkUsed(model.Asserted)
		m.emit(model.Throw, node, "throw").Subject = thrown
		return true
	case syntax.Break, syntax.Continue:
		m.jump(node)
		return true
	case syntax.Labeled:
		m.exec(node.Field(syntax.FieldBody), s)
	case syntax.Else:
		return m.exec(node.First(), s)
	case syntax.Export:
		m.exec(node.Field(syntax.FieldDeclaration), s)
		m.evalOptional(node.Field(syntax.FieldValue), s)
	case syntax.Error:
		m.damaged(node, s)
	}
	return false
}

// damaged runs what can be made out in a region with a syntax error. The rest may do anything.
func (m *machine) damaged(region syntax.Node, s *scope) {
	m.emit(model.Opaque, region, "syntax error")
	for part := range region.Children() {
		if part.Is(syntax.Call) {
			m.setFate(m.eval(part, s), model.Handed)
		} else {
			m.exec(part, s)
		}
	}
}

func (m *machine) declaration(node syntax.Node, s *scope) {
	if node.Is(syntax.Declarator) {
		m.declarator(node, s)
		return
	}
	v := m.declare(s, node.Name(), node)
	switch {
	case v.value != nil:
	case node.Is(syntax.FunctionDeclaration):
		v.value = m.function(node, s)
	case node.Is(syntax.ClassDeclaration):
		v.value = m.class(node, s)
	default:
		v.value = m.enum(node, s)
	}
}

// leave returns a value from the current function.
func (m *machine) leave(node syntax.Node, result *value) {
	if m.isDead() && !m.frame.block.In(model.Dead) {
		m.setFate(result, model.Handed)
		return
	}
	guard, _ := m.guardSince(moment{m.run, m.frame.block.Index + 1})
	if m.frame.result == nil {
		m.frame.result, m.frame.guard = result, guard
	} else {
		m.frame.result = m.either(m.both(m.frame.guard, guard), m.frame.result, result)
	}
	if m.block != m.frame.block {
		m.frame.exit = m.emit(model.Return, node, "return")
		m.frame.exit.Subject = result
	}
}

func (m *machine) jump(node syntax.Node) {
	target := node.Enclosing(func(n syntax.Node) bool {
		isLoop := n.Is(syntax.For) || n.Is(syntax.ForEach) || n.Is(syntax.While)
		return isLoop || n.Is(syntax.Switch) && node.Is(syntax.Break)
	})
	if !target.Is(syntax.Switch) {
		name := "break"
		if node.Is(syntax.Continue) {
			name = "continue"
		}
		m.frame.exit = m.emit(model.Jump, node, name)
	}
}

// hasSkipped reports whether a statement under a condition has just skipped the test, which ends it as a throw does.
func (m *machine) hasSkipped(statement syntax.Node) bool {
	last := m.run.Steps[len(m.run.Steps)-1]
	isOwnSkip := last.Kind == model.Skip && last.Name != "fail" && statement.Contains(last.Node)
	return isOwnSkip && m.block.Kind == model.Arm && m.run.Kind != model.TopLevel && last.EndsTest()
}

// joinsHelper reports whether an expression awaits a variable that holds the promise of a helper started earlier.
func (m *machine) joinsHelper(expression syntax.Node, s *scope) bool {
	if !expression.Is(syntax.Await) || !expression.First().Is(syntax.Identifier) {
		return false
	}
	held := m.find(s, expression.First().Text())
	return held != nil && held.value.Is(model.Promise) && held.value.Step.Is(model.Call)
}

// discard records a value that was computed only to be dropped, if it is of a kind that looks like a check.
func (m *machine) discard(statement syntax.Node, dropped *value) {
	expression := statement.First().Unwrap()
	if expression.Is(syntax.Assignment) || expression.Is(syntax.CompoundAssignment) {
		return
	}
	if dropped.Is(model.Expectation) {
		m.dropExpectation(statement, dropped)
	} else if inner := m.awaited(dropped); inner.Is(model.Locator) || m.isSample(inner) || isVerdict(inner) {
		m.emit(model.Discard, statement, inner.Text).Subject = inner
	}
}

// isSample reports whether v is what a Playwright read gave, perhaps with a fallback for when it fails.
func (m *machine) isSample(v *value) bool { return m.awaited(v).Sample() != nil }

// isVerdict reports whether v is a comparison of something of the app's, which is computed only for its result.
func isVerdict(v *value) bool {
	if !v.Is(model.Bool) || !v.FromApp() || v.Step != nil {
		return false
	} else if v.Op == model.Invoke {
		return model.DataMethods[v.Text] == model.Bool && !model.Iterators[v.Text]
	}
	return v.Op == model.Binary && model.IsComparison(v.Text)
}
