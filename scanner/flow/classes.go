package flow

import (
	"e2e-review/scanner/model"
	"e2e-review/scanner/resolve"
	"e2e-review/scanner/syntax"
)

type class struct {
	node    syntax.Node
	scope   *scope
	members map[memberKey]syntax.Node
	parent  *class
	foreign bool   // it extends something that could not be read
	sample  *value // an instance made from the constructor's declared types
}

type memberKey struct {
	name   string
	static bool
}

func (m *machine) class(node syntax.Node, s *scope) *value {
	c := &class{node: node, scope: s, members: m.reader.project.members.Get(node, func() map[memberKey]syntax.Node {
		members := map[memberKey]syntax.Node{}
		for member := range node.Field(syntax.FieldBody).Children() {
			if (member.Is(syntax.Method) || member.Is(syntax.ClassField)) && !member.Has(syntax.Setter) {
				members[memberKey{member.Name(), member.Has(syntax.Static)}] = member
			}
		}
		return members
	})}
	if extends := node.ChildOfKind(syntax.ClassHeritage).ChildOfKind(syntax.Extends); extends.Exists() {
		c.parent, _ = m.eval(extends.Field(syntax.FieldValue), s).Impl.(*class)
		c.foreign = c.parent == nil
	}
	v := &value{Kind: model.Class, Text: node.Name(), Node: node, Impl: c}
	v.Members = &model.Members{Class: v}
	if m.owns(node) {
		m.unreached = append(m.unreached, v)
	}
	return v
}

func classOf(v *value) *class {
	c, _ := v.Members.Class.Impl.(*class)
	return c
}

// inside gives the scope of a class's members, for one instance.
func (m *machine) inside(c *class, this *value) *scope {
	s := m.childOf(c.scope)
	s.this, s.class = this, c
	return s
}

// classMember gives a method, or the value of a getter or a field. Fields are evaluated on first use, since a Page
// Object declares many and a test needs few.
func (m *machine) classMember(owner *value, name string, node syntax.Node, from *scope) *value {
	c := classOf(owner)
	if node.Receiver().Is(syntax.Super) && from.class != nil {
		c = from.class.parent
	}
	for ; c != nil; c = c.parent {
		member, found := c.members[memberKey{name, owner.Is(model.Class)}]
		switch {
		case found && member.Is(syntax.ClassField):
			return m.initField(owner, member, c)
		case found:
			method := m.valueOf(closure{node: member, scope: m.inside(c, owner), home: owner})
			if member.Has(syntax.Getter) {
				return m.apply(method, call{node: node, name: name, receiver: owner})
			}
			return method
		}
	}
	return m.derive(model.Unknown, model.Access, name, node, outside())
}

func (m *machine) initField(owner *value, member syntax.Node, c *class) *value {
	name, s := member.Name(), m.inside(c, owner)
	putField(owner, model.Field{Name: name, Value: m.unknown(), Node: member}) // what a field that needs itself sees
	held := m.unknown()
	if initializer := member.Field(syntax.FieldValue); initializer.Exists() {
		held = m.eval(initializer, s)
	}
	held = m.typed(held, member.Field(syntax.FieldType), s)
	putField(owner, model.Field{Name: name, Value: held, Node: member})
	if !member.Has(syntax.Readonly) {
		return m.widen(held)
	}
	return held
}

func (m *machine) construct(classValue *value, c call) *value {
	instance := &value{Kind: model.Object, Text: classValue.Text, Node: classValue.Node, Members: &model.Members{Class: classValue}}
	m.runConstructor(classOf(instance), instance, c)
	return instance
}

func (m *machine) runConstructor(of *class, instance *value, c call) {
	for ; of != nil; of = of.parent {
		if constructor, found := of.members[memberKey{name: "constructor"}]; found {
			c.receiver = instance
			m.follow(&closure{node: constructor, scope: m.inside(of, instance)}, c)
			return
		} else if of.foreign {
			m.opaque(c)
		}
	}
}

// superCall runs the parent's constructor.
func (m *machine) superCall(c call, s *scope) *value {
	if s.class != nil && s.class.parent != nil {
		m.runConstructor(s.class.parent, s.this, c)
	}
	return m.undefined()
}

// sampleOf gives an instance of a class whose construction the source does not show.
func (m *machine) sampleOf(classValue *value) *value {
	c := classOf(classValue)
	if c.sample == nil {
		c.sample = outside() // what a class that holds itself sees
		m.aside(func() { c.sample = m.construct(classValue, call{node: c.node, unseen: true}) })
	}
	return c.sample
}

// runMembers analyses by themselves the members of one of the unit's classes.
func (m *machine) runMembers(classValue *value) {
	c := classOf(classValue)
	var instance *value
	m.record(model.Standalone, c.node, func() { instance = m.construct(classValue, call{node: c.node, unseen: true}) })
	for member := range c.node.Field(syntax.FieldBody).Children() {
		owner := instance
		if member.Has(syntax.Static) {
			owner = classValue
		}
		if decorator := StepDecorator(member); decorator.Exists() {
			step := m.valueOf(closure{node: member, scope: m.inside(c, owner), home: owner})
			m.aside(func() {
				title := m.eval(decorator.Argument(0), m.inside(c, owner))
				m.defineStep(decorator.Name(), call{node: decorator, args: []*value{title, step}}, nil)
			})
		} else if member.Is(syntax.Method) && !m.reached[member] {
			m.runAlone(&closure{node: member, scope: m.inside(c, owner), home: owner})
		} else if member.Is(syntax.ClassField) && member.Field(syntax.FieldValue).Exists() {
			m.record(model.Standalone, member, func() { m.setFate(m.initField(owner, member, c), model.Handed) })
		}
	}
}

// moduleOf gives the module that a node is written in, or the unit's for none.
func (m *machine) moduleOf(node syntax.Node) *resolve.Module {
	if top := m.modules[node.Tree()]; top != nil {
		return top.module
	}
	return m.unit.Module
}
