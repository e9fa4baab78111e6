package flow

import (
	"slices"

	"e2e-review/scanner/model"
	"e2e-review/scanner/suite"
	"e2e-review/scanner/syntax"
)

type closure struct {
	node    syntax.Node
	scope   *scope
	home    *value   // the object or instance that it was written in
	expects []*value // the arguments that its framework would pass
	// made is the object that it gives for any page, if it does nothing else. A factory of hundreds of locators is
	// called by nearly every helper of its suite.
	made *value
	// opaqueIn is the last run in which it took no arguments and only called code that cannot be read.
	opaqueIn *model.Run
}

func (m *machine) valueOf(function closure) *value {
	room := m.functions.take()
	room.Kind, room.Node, room.closure, room.Impl = model.Function, function.node, function, &room.closure
	return &room.value
}

func (m *machine) function(node syntax.Node, s *scope) *value {
	v := m.valueOf(closure{node: node, scope: s})
	if m.owns(node) && !m.reached[node] {
		m.unreached = append(m.unreached, v)
	}
	return v
}

// follow runs a helper as a Call step.
func (m *machine) follow(function *closure, c call) *value {
	takesNothing := function.scope.top != nil && c.receiver == nil && len(c.args) == 0
	if takesNothing && function.opaqueIn == m.run || !m.mayFollow(function.node, c) {
		return m.typed(m.opaque(c), function.node.Field(syntax.FieldReturnType), function.scope)
	}
	isFactoryCall := function.scope.top != nil && c.receiver == nil && len(c.args) == 1 && c.args[0].Is(model.Page)
	if isFactoryCall && function.made != nil {
		return function.made
	}
	block := m.enter(m.emitCall(model.Call, c))
	block.Target = function.node
	result := m.finish(block, function, m.runBody(function, c))
	if isFactoryCall && isPlainObject(result) && onlyLocates(m.run.Steps[block.Index:]) {
		function.made = result
	}
	if takesNothing && isLongAndOpaque(m.run.Steps[block.Index:]) {
		function.opaqueIn = m.run
	}
	return result
}

func isPlainObject(v *value) bool { return v.Is(model.Object) && v.Members != nil && !v.FromApp() }

// isLongAndOpaque reports whether many steps only call code that cannot be read, as the start of a server does. One Opaque
// step says as much of a second such call.
func isLongAndOpaque(steps []*step) bool {
	const many = 100
	saysMore := func(s *step) bool { return s.Kind < model.Opaque || s.Kind == model.Declare || s.Kind == model.Skip }
	isOpaque := func(s *step) bool { return s.Kind == model.Opaque && s.InFlow() }
	return len(steps) >= many && !slices.ContainsFunc(steps, saysMore) && slices.ContainsFunc(steps, isOpaque)
}

func onlyLocates(steps []*step) bool {
	return !slices.ContainsFunc(steps, func(s *step) bool { return s.Kind != model.Call && s.Kind != model.Locate })
}

func (m *machine) mayFollow(function syntax.Node, c call) bool {
	return (m.owns(function) || m.isE2E(function) || c.drivesPage()) && m.admit(function, c)
}

func (m *machine) isE2E(node syntax.Node) bool {
	top := m.modules[node.Tree()].top
	if top.framework == nil {
		top.framework = new(m.reader.framework(node.Path()))
	}
	return *top.framework != suite.None
}

// finish ends the block of a function's run. If the function gives a promise, the block stands for it from here on.
func (m *machine) finish(block *step, function *closure, result *value) *value {
	m.setFate(result, model.Returned)
	block.Result = result
	kept := m.close(block)
	if !function.node.Has(syntax.Async) && !result.Is(model.Promise) {
		return result
	}
	promise := m.promiseOf(m.awaited(result))
	promise.Node = block.Node
	if kept {
		block.Fate, promise.Step = model.Floating, block
	}
	return promise
}

// runBody binds a function's parameters and runs it in the current block.
func (m *machine) runBody(function *closure, c call) *value {
	node, s := function.node, m.childOf(function.scope)
	if !node.Is(syntax.Arrow) {
		if s.this = c.receiver; s.this == nil || s.this.Is(model.Namespace) {
			s.this = function.home
		}
	}
	if m.owns(node) {
		m.reached[node] = true
	}
	outer := m.frame
	m.frame = frame{block: m.block, depth: outer.depth + 1}
	m.active = append(m.active, node)
	m.bindParameters(node, c, s)
	if body := node.Field(syntax.FieldBody); !body.Is(syntax.Block) {
		m.leave(body, m.eval(body, s))
	} else if !m.exec(body, s) || m.frame.result == nil {
		m.leave(body, m.undefined())
	}
	result := m.frame.result
	m.active = m.active[:len(m.active)-1]
	m.frame = outer
	if declared := node.Field(syntax.FieldReturnType); result.Kind == model.Unknown && declared.Exists() && node.Has(syntax.Async) {
		if sample := m.fromType(declared, s); sample != nil {
			return conform(result, sample.Elem, false)
		}
	}
	return m.typed(result, node.Field(syntax.FieldReturnType), s)
}

func (m *machine) bindParameters(function syntax.Node, c call, s *scope) {
	if only := function.Field(syntax.FieldParameter); only.Exists() {
		m.define(only, only, c.arg(0), s)
	}
	position := 0
	for parameter := range function.Field(syntax.FieldParameters).Children() {
		pattern, held := parameter.Field(syntax.FieldPattern), c.arg(position)
		if pattern.Is(syntax.This) {
			continue
		} else if pattern.Is(syntax.RestPattern) {
			rest := c.args[min(position, len(c.args)):]
			held = m.derive(model.Array, model.Literal, "", parameter, rest...)
			held.Members = &model.Members{Items: slices.Clone(rest), Open: c.unseen, NonEmpty: len(rest) > 0}
		}
		held = m.orDefault(m.typed(held, parameter.Field(syntax.FieldType), s), parameter.Field(syntax.FieldValue), s)
		m.define(pattern, parameter, held, s)
		if (parameter.Has(syntax.Readonly) || parameter.ChildOfKind(syntax.Accessibility).Exists()) && s.this != nil && s.this.Members != nil {
			putField(s.this, model.Field{Name: pattern.Text(), Value: held, Node: parameter})
		}
		position++
	}
}

// callback runs a function that a framework or the language calls, as a Callback step named after that call.
func (m *machine) callback(function *value, by call, context model.Context, args ...*value) (result *value, block *step) {
	inner := call{node: by.node, name: by.name, args: args, unseen: true}
	m.in(context, func() {
		block = m.open(model.Callback, by.node, by.name)
		block.Queued = by.queued
		target, ok := function.Impl.(*closure)
		if !ok || !m.mayFollow(target.node, inner) {
			result = m.apply(function, inner)
			m.close(block)
			return
		}
		block.Target, inner.receiver = target.node, m.mochaContext()
		result = m.finish(block, target, m.runBody(target, inner))
	})
	return result, block
}

// runCallbacks runs every function among a call's arguments, at a time and with arguments that the source does not show.
func (m *machine) runCallbacks(c call, context model.Context, args ...*value) {
	for _, arg := range c.args {
		if _, ok := arg.Impl.(*closure); ok {
			result, _ := m.callback(arg, c, context, args...)
			m.setFate(result, model.Handed)
			result.MarkUsed(model.Escaped)
		}
	}
}

// runUnreached analyses by itself the next function or class of the unit that nothing has called.
func (m *machine) runUnreached() (found bool) {
	for len(m.unreached) > 0 {
		next := m.unreached[0]
		m.unreached = m.unreached[1:]
		if m.reached[next.Node] {
			continue
		}
		m.reached[next.Node] = true
		if function, ok := next.Impl.(*closure); ok {
			m.runAlone(function)
		} else {
			m.runMembers(next)
		}
		return true
	}
	return false
}

func (m *machine) runAlone(function *closure) {
	m.record(model.Standalone, function.node, func() {
		m.await(m.runBody(function, call{node: function.node, args: function.expects, unseen: true})).MarkUsed(model.Escaped)
	})
}
