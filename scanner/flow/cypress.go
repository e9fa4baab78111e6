package flow

import (
	"slices"
	"strings"

	"e2e-review/scanner/model"
	"e2e-review/scanner/resolve"
	"e2e-review/scanner/syntax"
)

// command handles a call on cy or on a chain.
func (m *machine) command(c call) *value {
	chain := c.receiver
	if chain.Op == model.Either && len(chain.Operands) > 1 {
		chain = &value{Kind: model.Chain, Elem: m.orUnknown(chain.Elem)}
	}
	c.receiver, c.queued = chain.Elem, true
	switch c.name {
	case "as":
		m.aliases[c.arg(0).Constant()] = m.widen(m.orUnknown(chain.Elem))
		if chain.Step != nil && chain.Step.Kind == model.Intercept {
			m.queue(model.Command, chain, c)
		}
		return chain
	case "spy", "stub", "state", "now":
		m.runCallbacks(c, model.InEvent)
		return &value{Origin: model.App}
	case "$$":
		return m.cypressCall("$", c)
	case "on", "once":
		return m.listen(c)
	case "should", "and":
		return m.should(chain, c)
	case "then", "spread", "within", "each", "origin", "session":
		return m.commandCallback(chain, c)
	case "wrap":
		m.setFate(c.arg(0), model.Handed)
		return m.yield(m.queue(model.Command, chain, c), m.awaited(c.arg(0)))
	case "its", "invoke":
		return m.yield(m.queue(model.Command, chain, c), m.takeFrom(c))
	case "wait":
		if c.arg(0).Is(model.Number) {
			return m.yield(m.queue(model.Sleep, chain, c), chain.Elem)
		}
		return m.yieldNew(m.queue(model.Wait, chain, c), model.Unknown, c)
	case "get":
		if alias, isAlias := strings.CutPrefix(c.arg(0).Pattern(), "@"); isAlias {
			return m.recall(alias, chain, c)
		}
	}
	if custom, found := m.customCommand(c.name); found {
		return m.runCommand(custom, chain, c)
	}
	return m.builtinCommand(chain, c)
}

func (m *machine) builtinCommand(chain *value, c call) *value {
	command, known := model.CypressCommand(c.name)
	if !known {
		subject := m.opaque(c)
		subject.Step.Queued = true
		return m.yield(subject.Step, subject)
	}
	followsNoElement := chain.Step != nil && chain.Step.Kind != model.Query && !c.receiver.Is(model.Element)
	if model.RootQueries[c.name] || c.name == "contains" && followsNoElement {
		c.receiver = nil
	}
	s := m.queue(command.Step, chain, c)
	if command.Step == model.Assertion {
		s.Check = model.LooksSame
	}
	m.enter(s)
	m.runCallbacks(c, model.InEvent, m.hold(value{Origin: model.App}))
	m.keep(s)
	if command.Step == model.Action {
		return m.yield(s, chain.Elem)
	}
	result := m.yieldNew(s, command.Returns, c)
	if result.Elem.Nullable = command.Nullable; c.name == "fixture" {
		result.Elem.Origin = 0
	} else if c.name == "env" {
		result.Elem.Origin = model.Environment
	} else if command.Step == model.Opaque {
		result.Elem.Origin = model.Outside
	}
	return result
}

// queue emits the step of a command.
func (m *machine) queue(kind model.StepKind, chain *value, c call) *step {
	return link(m.emitCall(kind, c), chain)
}

func link(s *step, chain *value) *step {
	if s.Queued, s.Previous = true, chain.Step; chain.Step != nil {
		chain.Step.Next = s
	}
	return s
}

// yield gives the chain that goes on from a command.
func (m *machine) yield(s *step, subject *value) *value {
	s.Result = m.orUnknown(subject)
	m.lastChain = m.newValue(model.Chain, s.Node)
	m.lastChain.Elem, m.lastChain.Step = s.Result, s
	return m.lastChain
}

// yieldNew gives the chain of a command that fetches its subject from the app.
func (m *machine) yieldNew(s *step, kind model.Kind, c call) *value {
	subject := m.resultOf(kind, c)
	subject.Origin, subject.Step = model.App, s
	return m.yield(s, subject)
}

func (m *machine) recall(alias string, chain *value, c call) *value {
	c.receiver = nil
	if held := m.aliases[alias]; held.Is(model.Element) {
		return m.yield(m.queue(model.Query, chain, c), held)
	} else if held != nil && held.Origin == 0 {
		return m.yield(m.queue(model.Command, chain, c), m.widen(held))
	}
	return m.yieldNew(m.queue(model.Command, chain, c), model.Unknown, c)
}

// takeFrom gives the subject after its or invoke.
func (m *machine) takeFrom(c call) *value {
	subject := m.orUnknown(c.receiver)
	if c.name == "invoke" {
		c.name, c.args = c.arg(0).Constant(), c.args[min(1, len(c.args)):]
		c.receiver = subject
		return m.resultOf(jQueryResults[c.name], c)
	}
	for name := range strings.SplitSeq(c.arg(0).Pattern(), ".") {
		if subject = m.derive(model.Unknown, model.Access, name, c.node, subject); name == "length" {
			subject.Kind = model.Number
		}
	}
	return subject
}

// commandCallback handles the commands that run a function as part of the test.
func (m *machine) commandCallback(chain *value, c call) *value {
	function, subject := c.lastFunction(), m.orUnknown(chain.Elem)
	if function == nil {
		function = c.arg(max(len(c.args), 1) - 1)
	}
	s := m.queue(model.Command, chain, c)
	if !takesArgument(function) && c.name == "then" {
		s.Subject = nil
	}
	before, start := m.lastChain, len(m.run.Steps)
	var result *value
	switch c.name {
	case "each":
		m.loop(c.node, c.name, subject, func() { result, _ = m.callback(function, c, 0, m.itemOf(subject), &value{Kind: model.Number}) }).Queued = true
	case "spread":
		result, _ = m.callback(function, c, 0, m.itemOf(subject), m.itemOf(subject))
	case "origin":
		result, _ = m.callback(function, c, 0, m.orUnknown(c.arg(1).Get("args")))
	default:
		result, _ = m.callback(function, c, 0, subject)
	}
	result = m.await(result)
	switch {
	case c.name == "each" || c.name == "within":
	case result.Is(model.Chain):
		subject = result.Elem
	case !result.Is(model.Undefined):
		subject = result
	case m.lastChain != before:
		subject = m.lastChain.Elem
	case slices.ContainsFunc(m.run.Steps[start:], model.OfKind(model.Opaque)):
		subject = outside() // that call may have run commands
	}
	return m.yield(s, subject)
}

func takesArgument(function *value) bool {
	target, ok := function.Impl.(*closure)
	return !ok || target.node.Field(syntax.FieldParameter).Exists() || target.node.Field(syntax.FieldParameters).First().Exists()
}

// listen handles cy.on and Cypress.on. The step's Subject is the event, and its Result what the listener returns.
func (m *machine) listen(c call) *value {
	s := m.enter(m.emitCall(model.Listen, c))
	s.Queued, s.Subject = true, &value{Origin: model.App}
	s.Result, _ = m.callback(c.arg(1), c, model.InEvent, s.Subject)
	m.setFate(s.Result, model.Handed)
	m.keep(s)
	return m.unknown()
}

// cypressCall handles the functions of the Cypress global.
func (m *machine) cypressCall(path string, c call) *value {
	result := m.resultOf(model.Unknown, c)
	switch path {
	case "on", "once":
		return m.listen(c)
	case "$":
		result.Kind, result.Origin = model.Element, model.App
	case "env", "expose", "config", "isBrowser":
		result.Origin = model.Environment
	case "Commands.add", "Commands.addAll", "Commands.addQuery", "Commands.overwrite", "Commands.overwriteQuery", "log":
	default:
		if result = m.pureCall(path, c); !strings.HasPrefix(path, "_.") { // plugins hang their own state on Cypress
			result.Origin |= model.Outside
		}
	}
	return result
}

// noteStored records a chain that starts at cy and is put in a variable.
func (m *machine) noteStored(declaration, expression syntax.Node, held *value) {
	if held.Is(model.Chain) && resolve.Mentions(expression, "cy").Exists() {
		m.emit(model.Store, declaration, "").Subject = held
	}
}
