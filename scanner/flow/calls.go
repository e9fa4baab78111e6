package flow

import (
	"slices"

	"e2e-review/scanner/model"
	"e2e-review/scanner/syntax"
)

// call is one call, with its receiver and arguments evaluated.
type call struct {
	node     syntax.Node
	name     string
	receiver *value
	args     []*value
	queued   bool // a Cypress command
	unseen   bool // arguments past args are unknown, rather than undefined
}

func (c call) arg(position int) *value {
	if position < len(c.args) {
		return c.args[position]
	} else if c.unseen {
		return &value{}
	}
	return &value{Kind: model.Undefined}
}

func (c call) on(receiver *value) call {
	c.receiver = receiver
	return c
}

// shifted takes the first argument as the receiver.
func (c call) shifted() call {
	c.receiver, c.args = c.arg(0), c.args[min(1, len(c.args)):]
	return c
}

// drivesPage reports whether the callee is handed a page or a locator, and so is a helper wherever it lies.
func (c call) drivesPage() bool {
	return slices.ContainsFunc(c.args, func(arg *value) bool { return arg.Is(model.Page) || arg.Is(model.Locator) })
}

// lastFunction gives the call's callback, or nil.
func (c call) lastFunction() *value {
	for _, arg := range slices.Backward(c.args) {
		if arg.Is(model.Function) {
			return arg
		}
	}
	return nil
}

func (m *machine) call(node syntax.Node, s *scope) *value {
	callee := node.Callee()
	c := call{node: node, name: callee.Name()}
	switch {
	case m.callsApplication(callee, s):
		if c = m.withArguments(c, s); node.Is(syntax.New) && c.drivesPage() {
			return m.instantiate(m.eval(callee, s), c)
		} else if c.drivesPage() {
			return m.apply(m.eval(callee, s), c)
		}
		return m.opaque(c)
	case node.Is(syntax.New):
		created := m.eval(callee, s)
		return m.instantiate(created, m.withArguments(c, s))
	case callee.Is(syntax.Super):
		return m.superCall(m.withArguments(c, s), s)
	case callee.Is(syntax.ImportKeyword):
		return m.promiseOf(m.require(s, m.withArguments(c, s).arg(0).Constant(), node))
	case callee.Is(syntax.Member) || callee.Is(syntax.Subscript):
		c.receiver = m.receiver(callee, s)
		if c.name == "" {
			if key := m.eval(callee.Field(syntax.FieldIndex), s); key.Known {
				c.name = key.Constant()
			} else if c.receiver.Kind != model.Expectation && c.receiver.Kind != model.Chain {
				return m.apply(m.indexed(c.receiver, key, callee), m.withArguments(c, s))
			}
		}
		return m.method(m.withArguments(c, s), s)
	}
	function := m.eval(callee, s)
	if function.Is(model.Builtin) && function.Text == "require" {
		return m.require(s, m.withArguments(c, s).arg(0).Constant(), node)
	}
	return m.apply(function, m.withArguments(c, s))
}

// maxSpread keeps argument lists that double on each line from filling the memory.
const maxSpread = 256

func (m *machine) withArguments(c call, s *scope) call {
	list := c.node.Field(syntax.FieldArguments)
	if list.Is(syntax.Template) {
		c.args, c.unseen = []*value{m.eval(list, s)}, true
		return c
	}
	c.args = m.arguments.room(list.Count())
	for argument := range list.Children() {
		if !argument.Is(syntax.Spread) {
			c.args = append(c.args, m.eval(argument, s))
		} else if rest := m.eval(argument.First(), s); hasKnownItems(rest) && len(rest.Members.Items) <= maxSpread {
			m.spend(len(rest.Members.Items))
			c.args = append(c.args, rest.Members.Items...)
		} else {
			c.args, c.unseen = append(c.args, m.itemOf(rest)), true
		}
	}
	return c
}

func (m *machine) method(c call, s *scope) *value {
	switch owner := c.receiver; {
	case isChoice(owner) && owner.Kind != model.Promise && owner.Kind != model.Chain:
		return m.callEach(owner, c.node, func(each *value) *value { return m.method(c.on(each), s) })
	case owner.Kind.IsPlaywright():
		return m.playwrightMethod(c)
	case owner.Is(model.Promise) && !owner.Nullable && model.Positions[c.name]: // it throws, so the promise races nothing
		m.setFate(owner, model.Handed)
		return m.opaque(c)
	case owner.Is(model.Chain):
		return m.command(c)
	case owner.Is(model.Expectation):
		return m.callMatcher(c)
	case owner.Is(model.Function) && (c.name == "call" || c.name == "bind"):
		if c.name == "bind" {
			return owner
		}
		return m.apply(owner, c.shifted())
	case owner.Is(model.Object) && owner.Members != nil, owner.Is(model.Class), owner.Is(model.Namespace), owner.Is(model.Builtin):
		return m.apply(m.property(owner, c.name, c.node.Callee(), s), c)
	case c.name == "then" || c.name == "catch" || c.name == "finally":
		return m.promiseMethod(c)
	}
	return m.dataMethod(c)
}

// callEach makes a call once for each alternative of a choice.
func (m *machine) callEach(choice *value, node syntax.Node, do func(*value) *value) *value {
	options := slices.DeleteFunc(append(make([]*value, 0, maxAlternatives), choice.Operands...), (*value).IsNullish)
	if len(options) == 1 {
		return m.orUnknown(m.either(choice.Guard, do(options[0])))
	}
	m.branchOut(node, m.unknown(), len(options), func(i int, arm *step) bool {
		arm.Node, options[i] = node, do(options[i])
		return false
	})
	return m.orUnknown(m.either(choice.Guard, options...))
}

// apply calls any value.
func (m *machine) apply(callee *value, c call) *value {
	if function, ok := callee.Impl.(*closure); ok {
		return m.follow(function, c)
	} else if used, ok := callee.Impl.(*fixtureUse); ok {
		return m.useFixture(used, c)
	}
	switch {
	case isChoice(callee):
		return m.callEach(callee, c.node, func(each *value) *value { return m.apply(each, c) })
	case callee.Is(model.Builtin):
		return m.callBuiltin(callee, c)
	case callee.IsNullish() && c.node.ChildOfKind(syntax.OptionalChain).Exists():
		return m.undefined()
	case callee.Is(model.Function):
		return conform(m.opaque(c), callee.Elem, false)
	}
	return m.unknownCall(c)
}

// opaque records a call that cannot be followed. It may assert, throw, or do anything with its arguments.
func (m *machine) opaque(c call) *value {
	if declared := m.unknownDeclaration(c); declared != nil {
		return declared
	}
	s := m.emitCall(model.Opaque, c)
	if m.reader.isAssertingHelper(c.name) {
		s.Kind = model.Assertion
	}
	for _, arg := range c.args {
		if m.setFate(arg, model.Handed); !s.WritesFile() {
			escape(arg)
		}
	}
	m.runCallbacks(c, model.InForeign)
	s.Result = m.resultOf(model.Unknown, c)
	s.Result.Origin, s.Result.Step = model.Outside, s
	return s.Result
}
