package flow

import (
	"slices"

	"e2e-review/scanner/model"
	"e2e-review/scanner/syntax"
)

// maxAlternatives bounds how many values a choice keeps apart.
const maxAlternatives = 8

// maxCompared is how many alternatives are searched for repeats, so that a huge table stays linear.
const maxCompared = 4 * maxAlternatives

func (m *machine) newValue(kind model.Kind, node syntax.Node) *value {
	v := m.values.take()
	v.Kind, v.Node = kind, node
	return v
}

// hold puts a value in the unit's memory.
func (m *machine) hold(v value) *value {
	held := m.values.take()
	*held = v
	return held
}

func (m *machine) unknown() *value { return m.values.take() }

func outside() *value { return &value{Origin: model.Outside} }

func (m *machine) undefined() *value { return m.newValue(model.Undefined, syntax.Node{}) }

func (m *machine) builtin(path string) *value { return m.hold(value{Kind: model.Builtin, Text: path}) }

func (m *machine) text(content string, node syntax.Node) *value {
	v := m.newValue(model.String, node)
	v.Known, v.Text = true, content
	return v
}

func (m *machine) number(n float64, node syntax.Node) *value {
	v := m.newValue(model.Number, node)
	v.Known, v.Number = true, n
	return v
}

func (m *machine) boolean(yes bool, node syntax.Node) *value {
	v := m.hold(value{Kind: model.Bool, Known: true, Node: node})
	if yes {
		v.Number = 1
	}
	return v
}

func listOf(item *value) *value {
	return &value{Kind: model.Array, Elem: item, Origin: item.Origin, Members: &model.Members{Open: true}}
}

// derive makes a value that has the origins of its operands.
func (m *machine) derive(kind model.Kind, op model.Op, name string, node syntax.Node, operands ...*value) *value {
	room := m.derived.take()
	v := &room.value
	v.Operands = slices.Clip(append(room.operands[:0], operands...))
	v.Kind, v.Op, v.Text, v.Node = kind, op, name, node
	for _, operand := range operands {
		if operand != nil {
			v.Origin |= operand.Origin
		}
	}
	return v
}

// resultOf makes the value that a call gives.
func (m *machine) resultOf(kind model.Kind, c call) *value {
	return m.derive(kind, model.Invoke, c.name, c.node, append(append(make([]*value, 0, 8), c.receiver), c.args...)...)
}

func (m *machine) not(v *value, node syntax.Node) *value {
	return m.derive(model.Bool, model.Unary, "!", node, v)
}

// both joins two conditions, either of which may be nil.
func (m *machine) both(a, b *value) *value {
	if a == nil || a == b {
		return b
	} else if b == nil {
		return a
	}
	return m.derive(model.Unknown, model.Binary, "&&", syntax.Node{}, a, b)
}

// widen forgets that a value is constant, because code that runs at another time may change it.
func (m *machine) widen(v *value) *value {
	if v.Kind > model.Regexp {
		return v
	}
	wide := m.derive(v.Kind, model.Either, "", v.Node, v.Plain())
	if wide.Nullable = v.Nullable; v.IsNullish() {
		wide.Kind = model.Unknown
	}
	return wide
}

// either gives a value that is one of several, chosen by guard. Nil options are left out.
func (m *machine) either(guard *value, options ...*value) *value {
	alternatives := make([]*value, 0, maxAlternatives)
	for _, option := range options {
		if option == nil {
			continue
		}
		parts := []*value{option}
		if option.Op == model.Either && len(option.Operands) > 1 {
			parts, guard = option.Operands, m.both(guard, option.Guard)
		}
		for _, part := range parts {
			if len(alternatives) > maxCompared || !slices.ContainsFunc(alternatives, func(known *value) bool { return isRepeat(known, part) }) {
				alternatives = append(alternatives, part)
			}
		}
	}
	if len(alternatives) == 0 {
		return nil
	} else if len(alternatives) == 1 {
		return alternatives[0]
	}
	v := m.derive(model.Unknown, model.Either, "", alternatives[len(alternatives)-1].Node, alternatives...)
	if v.Guard = guard; guard != nil {
		v.Origin |= guard.Origin
	}
	m.shareKind(v)
	v.NoPromise = !slices.ContainsFunc(alternatives, mayHoldPromise)
	if len(alternatives) > maxAlternatives {
		rest := m.derive(model.Unknown, model.Invoke, "", v.Node, alternatives[maxAlternatives-1:]...)
		rest.NoPromise = v.NoPromise
		v.Operands = slices.Concat(alternatives[:maxAlternatives-1], []*value{rest})
	}
	return v
}

func isRepeat(a, b *value) bool {
	if a.IsNullish() {
		return a.Kind == b.Kind
	}
	return a == b || a.Known && model.Same(a, b)
}

// shareKind gives a choice the kind that its alternatives have in common. An object among unknowns keeps its kind.
func (m *machine) shareKind(choice *value) {
	elems := make([]*value, 0, maxAlternatives)
	sawUnknown := false
	for _, each := range choice.Operands {
		switch {
		case each.Kind == model.Unknown || each.IsNullish():
			choice.Nullable, sawUnknown = true, sawUnknown || each.Kind == model.Unknown
		case choice.Kind == model.Unknown || choice.Kind == each.Kind:
			choice.Kind, choice.Nullable = each.Kind, choice.Nullable || each.Nullable
			elems = append(elems, each.Elem)
		case min(choice.Kind, each.Kind) == model.Page && max(choice.Kind, each.Kind) == model.Locator:
			choice.Kind, choice.Nullable = model.Locator, true // both can be searched
		default:
			choice.Kind = model.Unknown
			return
		}
	}
	if sawUnknown && choice.IsPrimitive() {
		choice.Kind = model.Unknown
	}
	choice.Elem = m.either(choice.Guard, elems...)
}

// across applies f to each alternative of a choice that is not null or undefined.
func (m *machine) across(choice *value, f func(*value) *value) *value {
	results := make([]*value, 0, maxAlternatives)
	for _, each := range choice.Operands {
		if each.IsNullish() {
			results = append(results, m.undefined())
		} else {
			results = append(results, f(each))
		}
	}
	return m.either(choice.Guard, results...)
}

// isChoice reports whether the alternatives of v must be told apart to use it.
func isChoice(v *value) bool {
	if v.Op != model.Either || len(v.Operands) < 2 {
		return false
	}
	return !v.Kind.IsPlaywright() && v.Kind != model.Element &&
		slices.ContainsFunc(v.Operands, func(each *value) bool { return each.Kind > model.Array })
}

// hasKnownItems reports whether v is a list whose items are all there is.
func hasKnownItems(v *value) bool { return v.Is(model.Array) && v.Members != nil && !v.Members.Open }

// itemOf gives any one item of a list.
func (m *machine) itemOf(list *value) *value {
	if list.Op == model.Either && list.Kind == model.Array && list.Members == nil && len(list.Operands) > 1 {
		return m.across(list, m.itemOf)
	}
	options := []*value{list.Elem}
	if list.Kind == model.Array && list.Members != nil {
		options = append(options, list.Members.Items...)
	}
	item := m.either(nil, options...)
	if list.Kind != model.Array || item == nil {
		item = m.derive(model.Unknown, model.Access, "[]", list.Node, list)
		if list.Kind == model.Element {
			item.Kind = model.Element
		}
	}
	return m.widen(item)
}

// escape records that code which could not be read holds v, and may change it, await it or assert on it.
func escape(v *value) {
	v.MarkUsed(model.Escaped)
	if v.Members != nil && v.Members.Class == nil && !v.Members.Open {
		v.Members.Open = true
		for part := range v.Parts {
			if part.Members != nil {
				escape(part)
			}
		}
	}
}
