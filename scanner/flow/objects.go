package flow

import (
	"slices"

	"e2e-review/scanner/model"
	"e2e-review/scanner/syntax"
)

func (m *machine) object(node syntax.Node, s *scope) *value {
	object := m.newValue(model.Object, node)
	object.Members = m.members.take()
	object.Members.Fields = m.fields.room(node.Count())
	for part := range node.Children() {
		switch part.Kind() {
		case syntax.Spread:
			m.spread(object, m.eval(part.First(), s))
		case syntax.Shorthand:
			m.addField(object, part, m.eval(part, s), s)
		case syntax.Pair:
			m.addField(object, part, m.eval(part.Field(syntax.FieldValue), s), s)
		case syntax.Method:
			if !part.Has(syntax.Setter) {
				m.addField(object, part, m.function(part, s), s)
			}
		}
	}
	return object
}

func (m *machine) addField(object *value, part syntax.Node, held *value, s *scope) {
	m.setFate(held, model.Handed)
	if function, ok := held.Impl.(*closure); ok && function.home == nil && part.Contains(function.node) {
		function.home = object
	}
	name := part.Name()
	if key := part.NameNode(); key.Is(syntax.ComputedName) {
		if name = m.eval(key.First(), s).Constant(); name == "" {
			object.Members.Open = true
		}
	}
	putField(object, model.Field{Name: name, Value: held, Node: part})
}

func putField(object *value, field model.Field) {
	if known := object.Field(field.Name); known != nil && field.Name != "" {
		*known = field
	} else {
		object.Members.Add(field)
	}
	if object.Members.Class == nil && !field.Value.Kind.IsPlaywright() {
		object.Origin |= field.Value.Origin
	}
}

func (m *machine) spread(object, from *value) {
	if from.IsNullish() {
		return
	}
	if isModule(from) && object.Elem == nil {
		object.Elem = from // searched for what the object itself lacks
	}
	if !from.Is(model.Object) || from.Members == nil || from.Members.Open || from.Members.Class != nil {
		object.Members.Open = true
		object.Origin |= from.Origin
	}
	if from.Members != nil {
		m.spend(len(from.Members.Fields))
		for _, field := range from.Members.Fields {
			if field.Name == "" && len(object.Members.Fields) > maxSpread {
				continue // a computed name replaces nothing, so these would double with each spread
			}
			putField(object, field)
		}
	}
}

// isModule reports whether v, which may be nil, is what a module exports. That of Playwright's package is its `test`.
func isModule(v *value) bool { return v.Is(model.Namespace) || v.Is(model.Builtin) && v.Text == "test" }

func (m *machine) enum(node syntax.Node, s *scope) *value {
	enum := &value{Kind: model.Object, Node: node, Members: &model.Members{}}
	for member := range node.Field(syntax.FieldBody).Children() {
		held := &value{Kind: model.Number}
		if member.Is(syntax.EnumMember) {
			held = m.eval(member.Field(syntax.FieldValue), s)
		}
		putField(enum, model.Field{Name: member.Name(), Value: held, Node: member})
	}
	return enum
}

func (m *machine) array(node syntax.Node, s *scope) *value {
	list := &value{Kind: model.Array, Node: node, Members: &model.Members{}}
	for part := range node.Children() {
		var item *value
		if part.Is(syntax.Spread) {
			from := m.eval(part.First(), s)
			item, list.Guard = m.itemOf(from), m.both(list.Guard, from)
			list.Members.Open = true
			list.Members.NonEmpty = list.Members.NonEmpty || from.Members != nil && from.Members.NonEmpty
		} else {
			item, list.Members.NonEmpty = m.eval(part, s), true
		}
		list.Members.Items = append(list.Members.Items, item)
		list.Origin |= item.Origin
	}
	return list
}

// itemAt gives the item at a position, where the list is known exactly.
func (m *machine) itemAt(list *value, position int) *value {
	if hasKnownItems(list) && position >= 0 && position < len(list.Members.Items) {
		return list.Members.Items[position]
	}
	return m.maybeItem(list)
}

// maybeItem gives an item that a list may not have.
func (m *machine) maybeItem(list *value) *value {
	return m.either(list, m.undefined(), m.itemOf(list))
}

// access evaluates a.b and a[b].
func (m *machine) access(node syntax.Node, s *scope) *value {
	owner := m.receiver(node, s)
	name := node.Name()
	if name == "" {
		key := m.eval(node.Field(syntax.FieldIndex), s)
		if name = key.Constant(); name == "" || !key.Known {
			return m.indexed(owner, key, node)
		}
	}
	held := m.property(owner, name, node, s)
	if held.Node == node && node.ChildOfKind(syntax.OptionalChain).Exists() {
		held.Nullable = true
	}
	return held
}

// receiver evaluates what stands before the dot.
func (m *machine) receiver(access syntax.Node, s *scope) *value {
	owner := access.Field(syntax.FieldObject)
	if owner.Is(syntax.Super) {
		return m.orUnknown(s.this)
	}
	return m.eval(owner, s)
}

func (m *machine) indexed(owner, key *value, node syntax.Node) *value {
	switch {
	case owner.Is(model.Array) && key.Is(model.Number) && key.Known:
		return m.itemAt(owner, int(key.Number))
	case owner.Is(model.Array):
		return m.maybeItem(owner)
	case owner.Is(model.Object) && owner.Members != nil && owner.Members.Class == nil && len(owner.Members.Fields) > 0:
		return m.either(key, outside(), m.itemOf(valuesOf(owner)))
	}
	item := m.derive(model.Unknown, model.Invoke, "[]", node, owner, key)
	if owner.Is(model.Element) {
		item.Kind, item.Nullable = model.Element, true
	} else if owner.Kind == model.Object || owner.Kind == model.Namespace {
		item.Origin |= model.Outside
	}
	return item
}

func valuesOf(object *value) *value {
	values := &value{Kind: model.Array, Origin: object.Origin, Guard: object, Members: &model.Members{Open: true}}
	if object.Is(model.Object) && object.Members != nil {
		for _, field := range object.Members.Fields {
			values.Members.Items = append(values.Members.Items, field.Value)
		}
		values.Members.NonEmpty = len(values.Members.Items) > 0
	}
	return values
}

// property gives owner.name.
func (m *machine) property(owner *value, name string, node syntax.Node, s *scope) *value {
	if isChoice(owner) {
		return m.across(owner, func(each *value) *value { return m.property(each, name, node, s) })
	}
	var held *value
	switch owner.Kind {
	case model.Object, model.Class:
		held = m.objectProperty(owner, name, node, s)
	case model.Namespace:
		held = m.namespaceMember(owner, name, node)
	case model.Builtin:
		held = m.builtinProperty(owner, name, node)
	case model.Expectation:
		held = m.expectationWord(owner, name, node)
	case model.Fixtures:
		held = m.fixtureValue(owner, name)
	case model.Page, model.Browser:
		if kind := model.PlaywrightProperties[name]; kind != model.Unknown {
			held = m.derive(kind, model.Access, name, node, owner)
		}
	case model.TestInfo:
		held = m.aliases[name]
	case model.Window:
		if name == "document" || name == "body" || name == "documentElement" {
			held = m.derive(model.Window, model.Access, name, node, owner)
		}
	}
	if held != nil {
		return held
	}
	held = m.derive(model.Unknown, model.Access, name, node, owner)
	if name == "length" || name == "size" && owner.Is(model.Array) {
		held.Kind, held.Text = model.Number, "length"
	}
	return held
}

// objectProperty gives nil for a property that may or may not be there.
func (m *machine) objectProperty(owner *value, name string, node syntax.Node, s *scope) *value {
	if owner.Members == nil {
		return nil
	}
	mayChange := s.module.SetFields[name] || s.module.PushedTo[name] || owner.Members.Open || m.moduleOf(owner.Node).SetFields[name]
	field := owner.Field(name)
	switch {
	case field != nil && !node.Receiver().Is(syntax.Super):
		if function, ok := field.Value.Impl.(*closure); ok && function.node.Has(syntax.Getter) {
			return m.apply(field.Value, call{node: node, name: name, receiver: owner})
		} else if mayChange {
			if field.Value.Is(model.Array) && field.Value.Members != nil {
				field.Value.Members.Open = true
			}
			return m.widen(field.Value)
		}
		return field.Value
	case owner.Members.Class != nil:
		return m.classMember(owner, name, node, s)
	case isModule(owner.Elem):
		return m.property(owner.Elem, name, node, s)
	case mayChange || slices.Contains([]string{"toString", "hasOwnProperty"}, name):
		return nil
	}
	return m.undefined()
}

func (m *machine) setProperty(owner *value, target syntax.Node, held *value, how string) {
	m.setFate(held, model.Handed)
	if owner.Members == nil || m.isDead() {
		if owner.Kind != model.Builtin {
			held.MarkUsed(model.Escaped)
		}
		if how == "set" && m.context&model.InBrowser == 0 && (owner.Is(model.Window) || owner.FromApp()) {
			write := m.emit(model.Assign, target.Parent(), target.Name())
			write.Subject, write.Args = owner, []*value{held}
		}
		return
	}
	name := target.Name()
	switch {
	case name == "length":
		how = "clear"
	case name == "" || how == "change":
		how = "change"
	default:
		how = "set property"
	}
	m.mutate(target, owner.Members.Shared, how, held)
	if name == "" || owner.Is(model.Array) {
		m.addItem(owner, held)
		return
	}
	if guard, _ := m.guardSince(m.frameStart()); guard != nil || m.context&(model.InEvent|model.InForeign) != 0 {
		held = m.either(m.both(guard, m.eventGuard()), m.orUnknown(owner.Get(name)), held)
	}
	putField(owner, model.Field{Name: name, Value: m.widen(held), Node: target.Parent()})
}

// addItem puts something into a container, which from then on depends on whatever led here.
func (m *machine) addItem(list, item *value) {
	guard, _ := m.guardSince(moment{m.run, 0})
	list.Members.Open = true
	if len(list.Members.Items) < maxAlternatives {
		list.Members.Items = append(list.Members.Items, item)
		list.Guard = m.both(list.Guard, guard)
	} else {
		m.setFate(item, model.Handed)
		item.MarkUsed(model.Escaped)
	}
	if list.Origin |= item.Origin; guard != nil {
		list.Origin |= guard.Origin
	}
	m.noteRecorded(item)
	item.MarkUsed(list.Use)
	guard.MarkUsed(list.Use)
}

func (m *machine) frameStart() moment { return moment{m.run, m.frame.block.Index + 1} }

// eventGuard stands for whatever decides whether a listener or a foreign callback runs, or is nil outside one.
func (m *machine) eventGuard() *value {
	return m.conditionOf(&step{Kind: model.Callback, Context: m.context})
}
