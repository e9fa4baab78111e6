package flow

import (
	"slices"

	"e2e-review/scanner/model"
	"e2e-review/scanner/suite"
	"e2e-review/scanner/syntax"
)

// dataMethod handles a method of a string, a list, a DOM element, or of something unknown.
func (m *machine) dataMethod(c call) *value {
	owner := c.receiver
	kind, isData := model.DataMethods[c.name]
	switch {
	case model.Iterators[c.name] && c.arg(0).Is(model.Function), c.name == "forEach", c.name == "map" && owner.Is(model.Array):
		return m.iterate(c)
	case model.Mutators[c.name] && owner.Members != nil:
		return m.changeList(c)
	case model.DOMQueries[c.name] && (owner.Is(model.Window) || owner.FromApp()):
		query := m.emitCall(model.DOMQuery, c)
		query.Result = m.resultOf(model.Unknown, c)
		if query.Result.Step = query; c.name != "querySelector" && c.name != "getElementById" {
			query.Result.Kind = model.Array
		}
		return query.Result
	case (c.name == "sort" || c.name == "reverse") && owner.Is(model.Array):
		if owner.Members != nil {
			owner.Members.Open = true
		}
		return owner // both work in place
	case owner.Is(model.Array) && slices.Contains([]string{"slice", "concat", "toSorted", "toReversed", "flat", "filter", "values"}, c.name):
		list := m.resultOf(model.Array, c)
		list.Elem, list.Members = m.itemOf(owner), &model.Members{Open: true}
		if c.name == "concat" {
			list.Elem = m.either(nil, list.Elem, c.arg(0).Elem)
			m.setFate(c.arg(0), model.Handed)
		}
		return list
	case owner.Is(model.Array) && c.name == "entries":
		return listOf(&value{Kind: model.Array, Origin: owner.Origin, Guard: owner, Members: &model.Members{Items: []*value{{Kind: model.Number}, m.itemOf(owner)}}})
	case owner.Is(model.Array) && (c.name == "at" || c.name == "get"):
		return m.maybeItem(owner)
	case owner.Is(model.Element):
		kind = max(kind, jQueryResults[c.name])
	case !isData && (owner.Kind <= model.Null || owner.Is(model.Function) || owner.Is(model.Object)):
		return m.unknownCall(c)
	}
	if model.Mutators[c.name] {
		for _, arg := range c.args {
			m.setFate(arg, model.Handed)
			arg.MarkUsed(model.Escaped)
		}
	}
	m.runCallbacks(c, model.InForeign)
	return m.resultOf(kind, c)
}

var jQueryResults = map[string]model.Kind{
	"find": model.Element, "filter": model.Element, "first": model.Element, "last": model.Element, "eq": model.Element,
	"children": model.Element, "parent": model.Element, "closest": model.Element, "contents": model.Element, "text": model.String,
}

// unknownCall handles a call of something that the source does not define.
func (m *machine) unknownCall(c call) *value {
	owner := m.orUnknown(c.receiver)
	switch {
	case m.unit.Framework == suite.Playwright && model.Finders[c.name] && c.receiver != nil && !m.comesFromLibrary(owner):
		// Only a Page or a Locator has these methods, and both give a Locator.
		return m.perform(model.Method{Step: model.Locate, Returns: model.Locator}, c)
	case (c.name == "setItem" || c.name == "removeItem") && owner.FromApp():
		m.emitCall(model.Command, c)
		return m.undefined()
	case owner.Origin&model.Outside == 0 && owner.Origin != 0 || m.context&model.InBrowser != 0:
		// Data from the app or the environment has no methods that assert.
		m.runCallbacks(c, model.InEvent)
		return m.resultOf(model.Unknown, c)
	}
	return m.opaque(c)
}

// comesFromLibrary reports whether a value is an export of another package, such as Testing Library's screen.
func (m *machine) comesFromLibrary(v *value) bool {
	return v.Origin&model.Outside != 0 && v.Op == model.Access && v.Node.Enclosing(isImport).Exists()
}

func isImport(n syntax.Node) bool { return n.Is(syntax.Import) }

// iterate handles forEach, map, some and the like.
func (m *machine) iterate(c call) *value {
	list, item := c.receiver, m.itemOf(c.receiver)
	args := []*value{item, {Kind: model.Number}}
	if c.name == "reduce" {
		args = []*value{m.widen(c.arg(1)), item}
	} else if c.name == "each" && list.Is(model.Element) {
		slices.Reverse(args)
	}
	var each *value
	m.loop(c.node, c.name, list, func() { each, _ = m.callback(c.arg(0), c, 0, args...) })
	result := m.derive(model.DataMethods[c.name], model.Invoke, c.name, c.node, list, each)
	switch c.name {
	case "forEach":
		return m.undefined()
	case "map", "flatMap":
		result.Elem, result.Guard = each, list
		result.Members = &model.Members{Open: true, NonEmpty: list.Members != nil && list.Members.NonEmpty}
		return result
	case "filter":
		result.Kind, result.Elem, result.Members = model.Array, item, &model.Members{Open: true}
	case "find", "findLast":
		result = m.either(result, m.undefined(), item)
	}
	m.setFate(each, model.Handed)
	return result
}

func (m *machine) changeList(c call) *value {
	list := c.receiver
	if m.isDead() {
		for _, arg := range c.args {
			m.setFate(arg, model.Handed)
		}
		return m.unknown()
	}
	how := "change"
	if c.name == "clear" || c.name == "splice" && c.arg(0).IsNumber(0) {
		how = "clear"
	}
	m.mutate(c.node, list.Members.Shared, how, c.arg(0))
	switch c.name {
	case "push", "unshift", "add":
		for _, item := range c.args {
			m.addItem(list, item)
		}
	case "set":
		m.addItem(list, c.arg(1))
	default:
		list.Members.Open, list.Members.NonEmpty = true, false
		return m.maybeItem(list)
	}
	return m.unknown()
}
