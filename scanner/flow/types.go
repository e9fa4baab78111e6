package flow

import (
	"slices"

	"e2e-review/scanner/model"
	"e2e-review/scanner/syntax"
)

// typeDeclaration is an interface or a type alias, as a module exports it.
type typeDeclaration struct {
	node  syntax.Node
	scope *scope
}

// typed gives a value of unknown kind the kind that its declared type names.
func (m *machine) typed(v *value, annotation syntax.Node, s *scope) *value {
	if v.Kind != model.Unknown || !annotation.Exists() || isChoice(v) {
		return v
	}
	return conform(v, m.fromType(annotation, s), annotation.Parent().Has(syntax.Optional))
}

// conform gives v the shape of a type's sample, which may be nil.
func conform(v, sample *value, optional bool) *value {
	if v.Kind != model.Unknown || sample == nil {
		return v
	}
	shaped := *sample
	shaped.Op, shaped.Operands, shaped.Use, shaped.NoPromise = model.Either, []*value{v}, 0, false
	shaped.Origin |= v.Origin
	// A type is a claim that the app's data need not keep.
	shaped.Nullable = sample.Nullable || optional || !sample.Kind.IsPlaywright() && sample.Kind != model.Chain
	return &shaped
}

// fromType gives a sample of a type, or nil for one that tells nothing of use.
func (m *machine) fromType(node syntax.Node, s *scope) *value {
	sample, known := m.types[node]
	if !known {
		m.types[node] = nil // what a recursive type sees
		m.descend()
		sample = m.readType(node, s)
		m.nesting--
		m.types[node] = sample
	}
	return sample
}

var primitiveTypes = map[string]model.Kind{"string": model.String, "number": model.Number, "boolean": model.Bool}

func (m *machine) readType(node syntax.Node, s *scope) *value {
	switch node.Kind() {
	case syntax.TypeAnnotation, syntax.ParenthesizedType:
		return m.fromType(node.First(), s)
	case syntax.PredefinedType:
		if kind, ok := primitiveTypes[node.Text()]; ok {
			return &value{Kind: kind}
		}
	case syntax.TypeName, syntax.QualifiedType, syntax.Member:
		return m.namedType(node, s)
	case syntax.GenericType:
		return m.genericType(node, s)
	case syntax.ArrayType:
		return wrapType(model.Array, m.fromType(node.First(), s))
	case syntax.FunctionType, syntax.MethodSignature:
		return wrapType(model.Function, m.fromType(node.Field(syntax.FieldReturnType), s))
	case syntax.UnionType:
		return m.unionType(node, s)
	case syntax.ObjectType, syntax.IntersectionType, syntax.Interface, syntax.InterfaceExtends:
		return m.objectType(node, s)
	case syntax.TypeAlias:
		return m.fromType(node.Field(syntax.FieldValue), s)
	}
	return nil
}

func wrapType(kind model.Kind, inner *value) *value {
	if inner == nil || inner.IsPrimitive() && kind != model.Promise {
		return nil
	}
	return &value{Kind: kind, Elem: inner}
}

func (m *machine) namedType(node syntax.Node, s *scope) *value {
	name, owner := node.Text(), node.First()
	if node.Is(syntax.TypeName) {
		owner = node
	} else {
		name = node.Child(1).Text()
	}
	if owner.Text() == "Cypress" && name == "Chainable" {
		return &value{Kind: model.Chain, Elem: m.unknown()}
	}
	_, top := s.local("")
	if declared, ok := s.module.Types[owner.Text()]; ok {
		return m.fromType(declared, top)
	}
	if link, imported := s.module.Imports[owner.Text()]; imported && m.isApplication(s, link.Specifier) {
		return nil
	}
	var named *value
	if owner.Is(syntax.Call) { // import('./file').Name
		named = m.require(s, owner.Argument(0).StringValue(), owner)
	} else if v := m.find(s, owner.Text()); v != nil && v.value != nil {
		named = v.value
	} else {
		return nil
	}
	if owner != node {
		named = m.property(named, name, node, s)
	}
	if declared, ok := named.Impl.(typeDeclaration); ok {
		return m.fromType(declared.node, declared.scope)
	} else if named.Is(model.Class) && named.Members != nil {
		return m.sampleOf(named)
	} else if named.Kind.IsPlaywright() {
		return named
	}
	return nil
}

func (m *machine) genericType(node syntax.Node, s *scope) *value {
	argument := func() *value { return m.fromType(node.Field(syntax.FieldTypeArguments).First(), s) }
	switch name := node.Field(syntax.FieldName); name.Text() {
	case "Promise":
		return wrapType(model.Promise, argument())
	case "Array", "ReadonlyArray":
		return wrapType(model.Array, argument())
	case "Readonly", "Partial", "Required", "NonNullable", "Pick", "Omit":
		return argument()
	default:
		return m.namedType(name, s)
	}
}

func (m *machine) unionType(node syntax.Node, s *scope) *value {
	var options []*value
	for part := range node.Children() {
		option := m.fromType(part, s)
		if part.Text() == "undefined" || part.Text() == "null" {
			option = m.undefined()
		} else if option == nil {
			return nil
		}
		options = append(options, option)
	}
	union := m.either(nil, options...)
	if union == nil || union.Kind == model.Unknown {
		return nil
	}
	shaped := *union.Alternatives()[max(0, slices.IndexFunc(union.Alternatives(), func(v *value) bool { return v.Kind == union.Kind }))]
	shaped.Nullable = union.Nullable
	return &shaped
}

// objectType keeps only the properties that hold pages, locators or Page Objects.
func (m *machine) objectType(node syntax.Node, s *scope) *value {
	object := &value{Kind: model.Object, Members: &model.Members{Open: true}}
	for part := range node.Children() {
		switch {
		case part.Is(syntax.PropertySignature) || part.Is(syntax.MethodSignature):
			declared := part
			if part.Is(syntax.PropertySignature) {
				declared = part.Field(syntax.FieldType)
			}
			if sample := m.fromType(declared, s); sample != nil && !sample.IsPrimitive() {
				putField(object, model.Field{Name: part.Name(), Value: conform(m.unknown(), sample, part.Has(syntax.Optional)), Node: part})
			}
		case part.Role() != syntax.FieldName:
			if sample := m.fromType(part, s); sample != nil && sample.Kind.IsPlaywright() {
				return sample
			} else if sample.Is(model.Object) {
				m.spread(object, sample)
			}
		}
	}
	if len(object.Members.Fields) == 0 {
		return nil
	}
	return object
}
