package flow

import (
	"e2e-review/scanner/model"
	"e2e-review/scanner/syntax"
)

// way is one arm of a branch. run, which may be nil, reports whether control leaves.
type way struct {
	node  syntax.Node
	holds *value
	run   func() bool
}

// branch takes every way, and reports whether all of them leave.
func (m *machine) branch(node syntax.Node, condition *value, ways ...way) (left bool) {
	return m.branchOut(node, condition, len(ways), func(i int, arm *step) bool {
		arm.Node, arm.Subject = ways[i].node, ways[i].holds
		return ways[i].run != nil && ways[i].run()
	})
}

// branchOut is branch for ways that one function describes and runs.
func (m *machine) branchOut(node syntax.Node, condition *value, ways int, take func(way int, arm *step) (left bool)) (left bool) {
	condition.MarkUsed(model.Tested)
	block := m.open(model.Branch, node, "")
	block.Subject = condition
	before := m.frame.exit
	after := before
	left = true
	for each := range ways {
		m.frame.exit = before
		arm := m.open(model.Arm, syntax.Node{}, "")
		left = take(each, arm) && left
		m.keep(arm)
		if m.frame.exit != before {
			after = m.frame.exit
		}
	}
	m.frame.exit = after
	m.close(block)
	return left
}

// choose takes one way if the source settles the condition, and else both.
func (m *machine) choose(node syntax.Node, condition *value, yes, no way) (left bool) {
	truth := condition.Truthy()
	if truth == model.Maybe {
		yes.holds, no.holds = condition, m.not(condition, condition.Node)
		return m.branch(node, condition, yes, no)
	}
	condition.MarkUsed(model.Tested)
	if truth == model.No {
		yes, no = no, yes
	}
	left = yes.run != nil && yes.run()
	if no.run != nil {
		m.neverRuns(no.node, func() { no.run() })
	}
	return left
}

func (m *machine) ifStatement(node syntax.Node, s *scope) bool {
	yes, no := node.Field(syntax.FieldConsequence), node.Field(syntax.FieldAlternative)
	return m.choose(node, m.eval(node.Field(syntax.FieldCondition), s),
		way{node: yes, run: func() bool { return m.exec(yes, s) }}, way{node: no, run: func() bool { return m.exec(no, s) }})
}

func (m *machine) switchStatement(node syntax.Node, s *scope) bool {
	subject := m.eval(node.Field(syntax.FieldValue), s)
	var ways []way
	var fallback syntax.Node
	matched := false
	for clause := range node.Field(syntax.FieldBody).Children() {
		label := clause.Field(syntax.FieldValue)
		if !label.Exists() {
			fallback = clause
			continue
		}
		holds := m.compare("===", subject, m.eval(label, s), label)
		if matched || holds.Truthy() == model.No {
			m.neverRuns(clause, func() { m.statements(clause, m.hoist(clause, s)) })
			continue
		}
		matched = holds.Truthy() == model.Yes
		ways = append(ways, way{clause, holds, func() bool { return m.runCase(clause, s) }})
	}
	if matched {
		m.neverRuns(fallback, func() { m.runCase(fallback, s) })
	} else {
		ways = append(ways, way{node: fallback, run: func() bool { return m.runCase(fallback, s) }})
	}
	if len(ways) == 1 {
		return ways[0].run()
	}
	return m.branch(node, subject, ways...)
}

// runCase runs a clause and those that it falls into, and reports whether control leaves the whole switch's block.
func (m *machine) runCase(clause syntax.Node, s *scope) bool {
	for ; clause.Exists(); clause = clause.Next() {
		if m.statements(clause, m.hoist(clause, s)) {
			return !clause.Find(func(n syntax.Node) bool { return n.Is(syntax.Break) }).Exists()
		}
	}
	return false
}

// loop runs a body once, for any item of a collection or while a condition holds.
func (m *machine) loop(node syntax.Node, name string, over *value, body func()) *step {
	over.MarkUsed(model.Tested)
	block := m.open(model.Loop, node, name)
	block.Subject = over
	body()
	for m.frame.exit != nil && m.frame.exit.Kind == model.Jump && m.frame.exit.Index > block.Index {
		m.frame.exit = m.frame.exit.SkippedBy
	}
	m.close(block)
	return block
}

func (m *machine) loopStatement(node syntax.Node, outer *scope) {
	s, body := m.childOf(outer), node.Field(syntax.FieldBody)
	if node.Is(syntax.ForEach) {
		list := m.eval(node.Field(syntax.FieldRight), outer)
		item := m.itemOf(list)
		if node.Operator() == "in" {
			item = m.derive(model.String, model.Access, "[]", node, list)
		}
		m.define(node.Field(syntax.FieldLeft), node, item, s)
		m.loop(node, "for of", list, func() { m.exec(body, s) })
		return
	}
	m.exec(node.Field(syntax.FieldInitializer), s)
	test := node.Field(syntax.FieldCondition)
	if test.Is(syntax.ExpressionStatement) {
		test = test.First()
	}
	name := "while"
	if node.Is(syntax.For) {
		name = "for"
	}
	// The condition is evaluated inside the loop, since it runs each time round.
	m.loop(node, name, m.unknown(), func() {
		block := m.block
		block.Subject = m.eval(test, s)
		block.Subject.MarkUsed(model.Tested)
		m.exec(body, s)
		m.evalOptional(node.Field(syntax.FieldIncrement), s)
	})
}

func (m *machine) tryStatement(node syntax.Node, s *scope) (left bool) {
	body, catch := node.Field(syntax.FieldBody), node.Field(syntax.FieldHandler)
	finally := node.Field(syntax.FieldFinalizer).Field(syntax.FieldBody)
	overrides := finally.ChildOfKind(syntax.Return).Exists()
	if !catch.Exists() && !overrides {
		left = m.exec(body, s)
	} else {
		try := m.open(model.Try, node, "try")
		try.Subject = &value{Op: model.Attempt, Step: try, Node: node}
		left = m.exec(body, s)
		m.noteAttempt(try)
		m.keep(try)
		exit := m.frame.exit
		if overrides {
			try.Handler = m.handler(finally, "finally", try.Subject, func() {})
		}
		if catch.Exists() {
			m.frame.exit = try.SkippedBy
			caught := m.handler(catch, "catch", try.Subject, func() { left = m.catchClause(catch, try.Subject, s) && left })
			if !overrides {
				try.Handler = caught
			}
		}
		if m.frame.exit == try.SkippedBy {
			m.frame.exit = exit
		}
	}
	m.in(model.InTeardown, func() { left = m.exec(finally, s) || left })
	return left
}

func (m *machine) catchClause(catch syntax.Node, attempt *value, outer *scope) bool {
	s := m.childOf(outer)
	m.define(catch.Field(syntax.FieldParameter), catch, m.errorOf(attempt), s)
	return m.exec(catch.Field(syntax.FieldBody), s)
}

func (m *machine) errorOf(attempt *value) *value {
	return m.derive(model.Unknown, model.Access, "error", attempt.Node, attempt)
}

// handler records the code that runs when an attempt fails.
func (m *machine) handler(node syntax.Node, name string, attempt *value, body func()) *step {
	block := m.open(model.Handler, node, name)
	block.Subject = attempt
	m.in(model.InHandler, body)
	m.keep(block)
	return block
}
