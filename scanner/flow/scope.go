package flow

import (
	"slices"

	"e2e-review/scanner/model"
	"e2e-review/scanner/resolve"
	"e2e-review/scanner/suite"
	"e2e-review/scanner/syntax"
)

// scope is one block's variables. A module's own are made on first use, so that importing it costs next to nothing.
type scope struct {
	parent *scope
	module *resolve.Module
	latest *variable
	byName map[string]*variable // the same variables, once there are many
	top    *moduleState         // instead of those, for a module
	this   *value
	class  *class // whose method this is
}

// moduleState is what a unit has learnt of a module.
type moduleState struct {
	variables       map[string]*variable
	exports         map[string]*value // nil while a cycle of re-exports is followed
	framework       *suite.Framework
	fromApplication map[string]bool // by specifier
}

type variable struct {
	earlier     *variable // in its scope
	name        string
	declaration syntax.Node
	value       *value
	born        moment
	unordered   bool  // it is written in a loop or a nested function
	shared      bool  // it is module-level
	place       uint8 // in its scope, while that has few
	writer      *model.Run

	// local is what it surely holds while the block of its latest assignment is open.
	local   *value
	localIn *step
}

func (m *machine) childOf(s *scope) *scope {
	child := m.scopes.take()
	child.parent, child.module, child.this, child.class = s, s.module, s.this, s.class
	return child
}

func (s *scope) own(name string) *variable {
	if s.top != nil {
		return s.top.variables[name]
	} else if s.byName != nil {
		return s.byName[name]
	}
	for v := s.latest; v != nil; v = v.earlier {
		if v.name == name {
			return v
		}
	}
	return nil
}

// local finds a variable below the module's level, or else gives the module's scope.
func (s *scope) local(name string) (*variable, *scope) {
	for ; s.top == nil; s = s.parent {
		if v := s.own(name); v != nil {
			return v, s
		}
	}
	return nil, s
}

// declare gives the scope's variable of a name, making it if need be.
func (m *machine) declare(s *scope, name string, declaration syntax.Node) *variable {
	if v := s.own(name); v != nil {
		return v
	}
	v := m.variables.take()
	v.name, v.declaration, v.born, v.unordered = name, declaration, m.now(), s.module.WrittenOutOfOrder(name, declaration)
	if v.shared = s.top != nil; v.shared {
		s.top.variables[name] = v
	} else {
		s.add(v)
	}
	return v
}

func (s *scope) add(v *variable) {
	const many = 32
	if s.byName != nil {
		s.byName[v.name] = v
		return
	}
	if v.earlier, s.latest = s.latest, v; v.earlier != nil {
		v.place = v.earlier.place + 1
	}
	if v.place == many {
		s.byName = map[string]*variable{}
		for ; v != nil; v = v.earlier {
			s.byName[v.name] = v
		}
	}
}

// hoist makes the scope for a list of statements, with all that it declares.
func (m *machine) hoist(list syntax.Node, outer *scope) *scope {
	inner := outer
	for statement := range list.Children() {
		resolve.EachDeclared(statement, func(name string, declaration syntax.Node) {
			if inner == outer {
				inner = m.childOf(outer)
			}
			if v := m.declare(inner, name, declaration); declaration.Is(syntax.FunctionDeclaration) {
				v.value = m.function(declaration, inner)
			}
		})
	}
	return inner
}

func (m *machine) find(s *scope, name string) *variable {
	v, home := s.local(name)
	if v == nil {
		v = m.moduleVariable(home, name)
	}
	return v
}

func (m *machine) identifier(node syntax.Node, s *scope) *value {
	v := m.find(s, node.Text())
	if v == nil {
		return m.orTestAPI(node, m.global(node))
	}
	if v.shared && m.run.Kind == model.Body && m.isOtherTest(v.writer) {
		m.emit(model.Mutation, node, "inherit").Target = v.declaration
	}
	held := v.value
	if v.localIn != nil && v.localIn.End == stillOpen {
		held = v.local
	}
	if held == nil || v.unordered && held.Is(model.Undefined) {
		held = m.typed(m.unknown(), v.declaration.Field(syntax.FieldType), s)
	}
	if held.Is(model.Array) && held.Members != nil && s.module.PushedTo[v.name] {
		held.Members.Open = true // perhaps by a listener, at a time that the source does not show
	}
	if v.unordered {
		if held = m.widen(held); held.Is(model.Number) && v.onlyCountsUp(s.module) {
			held.Text = model.Counter
		}
	}
	return m.orTestAPI(node, held)
}

// onlyCountsUp reports whether a variable starts at zero, and is only ever incremented or set back to zero.
func (v *variable) onlyCountsUp(module *resolve.Module) bool {
	block := v.declaration.Parent().Parent()
	if v.declaration.Field(syntax.FieldValue).Text() != "0" || block.Is(syntax.For) || block.Tree() != module.Tree {
		return false
	}
	if block.Is(syntax.Export) {
		block = block.Parent()
	}
	return !slices.ContainsFunc(module.Assignments[v.name], func(write syntax.Node) bool {
		right := write.Field(syntax.FieldRight)
		grows := write.Operator() == "++" || write.Operator() == "+=" && right.Is(syntax.Number)
		resets := write.Is(syntax.Assignment) && right.Text() == "0"
		return !grows && !resets && block.Contains(write)
	})
}

func (m *machine) isOtherTest(run *model.Run) bool {
	return run != nil && run != m.run && run.Kind == model.Body
}

// write sets a variable. Under a condition it keeps the old value as an alternative.
func (m *machine) write(v *variable, held *value, s *scope) {
	if m.isDead() {
		return
	}
	held = m.typed(held, v.declaration.Field(syntax.FieldType), s)
	if v.born.run != m.run {
		m.setFate(held, model.Handed)
	}
	if held.Is(model.Array) && v.value.Is(model.Array) {
		held.Origin |= v.value.Origin // whatever filled the old list goes on to fill the new one
	}
	guard, block := m.guardSince(v.born)
	if guard != nil {
		m.noteRecorded(held)
	}
	switch {
	case guard == nil:
		v.value = held
	case areBothWays(v.localIn, block) && guard == m.conditionOf(block):
		v.value = m.either(guard, v.local, held) // no way keeps the value from before
	default:
		v.value = m.either(guard, v.value, held)
	}
	v.writer, v.local, v.localIn = m.run, held, block
}

// areBothWays reports whether two blocks, of which the first may be nil, are an if and its else, or a try and its catch.
func areBothWays(first, second *step) bool {
	if first.Is(model.Try) {
		return second.Kind == model.Handler && second.Subject == first.Subject
	}
	areArms := first.Is(model.Arm) && second.Is(model.Arm) && first != second
	return areArms && first.Parent == second.Parent && first.Parent.Node.Is(syntax.If)
}

// bind gives the names of a pattern their parts of a value.
func (m *machine) bind(pattern syntax.Node, held *value, s *scope, set func(name syntax.Node, held *value)) {
	switch pattern.Kind() {
	case syntax.Identifier, syntax.Shorthand:
		set(pattern, held)
	case syntax.DefaultPattern:
		m.bind(pattern.Field(syntax.FieldLeft), m.orDefault(held, pattern.Field(syntax.FieldRight), s), s, set)
	case syntax.RestPattern:
		m.bind(pattern.First(), held, s, set)
	case syntax.ObjectPattern:
		for part := range pattern.Children() {
			switch part.Kind() {
			case syntax.PairPattern:
				m.bind(part.Field(syntax.FieldValue), m.property(held, part.Name(), part, s), s, set)
			case syntax.DefaultPattern:
				m.bind(part, m.property(held, part.Field(syntax.FieldLeft).Text(), part, s), s, set)
			case syntax.RestPattern:
				m.bind(part, m.derive(model.Unknown, model.Access, "...", part, held), s, set)
			default:
				m.bind(part, m.property(held, part.Text(), part, s), s, set)
			}
		}
	case syntax.ArrayPattern:
		for part := range pattern.Children() {
			if part.Is(syntax.RestPattern) {
				m.bind(part, listOf(m.itemOf(held)), s, set)
			} else {
				m.bind(part, m.itemAt(held, part.Place()), s, set)
			}
		}
	}
}

// define binds a pattern as new variables of the scope.
func (m *machine) define(pattern, declaration syntax.Node, held *value, s *scope) {
	m.bind(pattern, held, s, func(name syntax.Node, part *value) { m.declare(s, name.Text(), declaration).value = part })
}

func (m *machine) orDefault(held *value, fallback syntax.Node, s *scope) *value {
	switch {
	case !fallback.Exists():
		return held
	case held.Is(model.Undefined):
		return m.eval(fallback, s)
	case held.Kind == model.Unknown && held.Origin == 0:
		// A default tells the type, but not the value, of what a caller may pass.
		if usual := m.eval(fallback, s); usual.Kind > model.Object {
			return usual
		} else if usual.IsPrimitive() {
			return m.widen(usual)
		}
	}
	return held
}

func (m *machine) declarator(declarator syntax.Node, s *scope) {
	pattern, initializer := declarator.Field(syntax.FieldName), declarator.Field(syntax.FieldValue)
	if !initializer.Exists() {
		m.define(pattern, declarator, m.undefined(), s)
		return
	}
	held := m.typed(m.eval(initializer, s), declarator.Field(syntax.FieldType), s)
	if s.top != nil && held.Members != nil && held.Members.Class == nil && !held.Members.Shared.Exists() {
		held.Members.Shared = declarator
	}
	m.noteStored(declarator, initializer, held)
	if m.isSample(held) && s.module.IsUnused(declarator) {
		m.discard(declarator.Parent(), held)
	}
	if held.Is(model.Promise) && declarator.Parent().Operator() == "var" {
		m.setFate(held, model.Handed) // it outlives its block, where it is no longer followed
	}
	m.define(pattern, declarator, held, s)
}

func (m *machine) assign(node syntax.Node, s *scope) *value {
	target, source := node.Field(syntax.FieldLeft).Unwrap(), node.Field(syntax.FieldRight)
	held := m.eval(source, s)
	if target.Is(syntax.Identifier) {
		m.noteStored(node, source, held)
	}
	m.store(target, held, "set", s)
	return held
}

// updateOperators leaves out those whose results are not reasoned about.
var updateOperators = map[string]string{"++": "+", "+=": "+", "--": "-", "-=": "-"}

// update handles x++, x += y and x ||= y.
func (m *machine) update(node syntax.Node, s *scope) *value {
	target := node.First().Unwrap()
	old, operand := m.eval(target, s), m.number(1, node)
	if node.Is(syntax.CompoundAssignment) {
		operand = m.eval(node.Field(syntax.FieldRight), s)
	}
	operator := node.Operator()
	held := m.derive(old.Kind, model.Binary, updateOperators[operator], node, old, operand)
	if operator == "||=" || operator == "??=" || operator == "&&=" {
		held = m.either(old, old, operand)
	}
	m.store(target, held, "change", s)
	return held
}

// store writes to a variable, a property or a pattern. how is "set", or "change" when the old value matters.
func (m *machine) store(target syntax.Node, held *value, how string, s *scope) {
	if target.Is(syntax.Member) || target.Is(syntax.Subscript) {
		m.setProperty(m.eval(target.Receiver(), s), target, held, how)
		return
	}
	m.bind(target, held, s, func(name syntax.Node, part *value) {
		v := m.find(s, name.Text())
		if v == nil {
			m.setFate(part, model.Handed)
			return
		}
		if v.shared {
			m.mutate(target, v.declaration, how, part)
		}
		m.write(v, part, s)
	})
}

// mutate records a change to module-level state.
func (m *machine) mutate(node, declaration syntax.Node, how string, held *value) {
	if declaration.Exists() && m.run.Kind != model.TopLevel {
		mutation := m.emit(model.Mutation, node, how)
		mutation.Target, mutation.Subject = declaration, held
	}
}

func (m *machine) noteRecorded(held *value) {
	if m.context&model.InEvent != 0 {
		held.MarkUsed(model.Recorded)
	}
}
