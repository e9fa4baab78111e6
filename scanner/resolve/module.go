package resolve

import (
	"sync"

	"e2e-review/scanner/syntax"
)

// Whole names a module itself rather than one of its exports: a namespace import, or what module.exports is set to.
const Whole = "*"

// Module is what a file declares, imports and exports. It is immutable.
type Module struct {
	Tree         *syntax.Tree
	Declarations map[string]syntax.Node // top-level names; the node is the declarator or the declaration
	Types        map[string]syntax.Node // interfaces and type aliases
	Imports      map[string]Link
	Exports      map[string]Link
	Stars        []string                 // specifiers of `export * from`
	Assignments  map[string][]syntax.Node // where each variable is written, other than by its declaration
	SetFields    map[string]bool          // property names that some statement writes
	PushedTo     map[string]bool          // names of the variables and properties that something is pushed to

	indexNames sync.Once
	names      map[string][]syntax.Node
}

// Link says where a name gets its value: from another module, from a local name, or from an expression.
type Link struct {
	Specifier string
	Name      string
	Node      syntax.Node
}

// NewModule indexes a parsed file.
func NewModule(tree *syntax.Tree) *Module {
	m := &Module{
		Tree: tree, Declarations: map[string]syntax.Node{}, Types: map[string]syntax.Node{},
		Imports: map[string]Link{}, Exports: map[string]Link{},
		Assignments: map[string][]syntax.Node{}, SetFields: map[string]bool{}, PushedTo: map[string]bool{},
	}
	m.indexStatements(tree.Root())
	m.indexWrites()
	return m
}

// Path gives the module's file.
func (m *Module) Path() string { return m.Tree.File.Path }

func (m *Module) indexStatements(list syntax.Node) {
	for statement := range list.Children() {
		switch statement.Kind() {
		case syntax.Import:
			m.indexImport(statement)
		case syntax.Export:
			m.indexExport(statement)
		case syntax.ExpressionStatement:
			m.indexCommonJSExport(statement.First())
		case syntax.Error:
			m.indexStatements(statement)
		default:
			m.declare(statement, func(string) {})
		}
	}
}

func (m *Module) declare(statement syntax.Node, declared func(name string)) {
	if statement.Is(syntax.Interface) || statement.Is(syntax.TypeAlias) {
		m.Types[statement.Name()] = statement
		declared(statement.Name())
	}
	EachDeclared(statement, func(name string, declaration syntax.Node) {
		m.Declarations[name] = declaration
		declared(name)
	})
}

func (m *Module) indexImport(statement syntax.Node) {
	specifier := statement.Field(syntax.FieldSource).StringValue()
	statement.Walk(func(n syntax.Node) bool {
		switch n.Kind() {
		case syntax.Identifier:
			m.Imports[n.Text()] = Link{specifier, "default", n}
		case syntax.NamespaceImport:
			m.Imports[n.First().Text()] = Link{specifier, Whole, n}
		case syntax.ImportRequire:
			m.Imports[n.First().Text()] = Link{n.Field(syntax.FieldSource).StringValue(), Whole, n}
		case syntax.ImportSpecifier:
			m.Imports[aliasOf(n)] = Link{specifier, n.Name(), n}
		default:
			return true
		}
		return false
	})
}

func aliasOf(specifier syntax.Node) string {
	if alias := specifier.Field(syntax.FieldAlias); alias.Exists() {
		return alias.Name()
	}
	return specifier.Name()
}

func (m *Module) indexExport(statement syntax.Node) {
	specifier := statement.Field(syntax.FieldSource).StringValue()
	declaration := statement.Field(syntax.FieldDeclaration)
	clause := statement.ChildOfKind(syntax.ExportClause)
	namespace := statement.ChildOfKind(syntax.NamespaceExport)
	switch {
	case declaration.Exists():
		m.declare(declaration, func(name string) {
			exported := name
			if statement.Has(syntax.Default) {
				exported = "default"
			}
			m.Exports[exported] = Link{Name: name, Node: declaration}
		})
	case clause.Exists():
		for each := range clause.Children() {
			m.Exports[aliasOf(each)] = Link{specifier, each.Name(), each}
		}
	case namespace.Exists():
		m.Exports[namespace.First().Name()] = Link{specifier, Whole, namespace}
	case specifier != "":
		m.Stars = append(m.Stars, specifier)
	case statement.Has(syntax.Default):
		m.Exports["default"] = Link{Node: statement.Field(syntax.FieldValue)}
	case statement.Operator() == "=":
		m.Exports[Whole] = Link{Node: statement.First()}
	}
}

func (m *Module) indexCommonJSExport(expression syntax.Node) {
	if !expression.Is(syntax.Assignment) {
		return
	}
	target, value := expression.Field(syntax.FieldLeft), expression.Field(syntax.FieldRight)
	if target.Text() == "module.exports" {
		m.Exports[Whole] = Link{Node: value}
	} else if owner := target.Receiver().Text(); owner == "exports" || owner == "module.exports" {
		m.Exports[target.Name()] = Link{Node: value}
	}
	m.indexCommonJSExport(value)
}

func (m *Module) indexWrites() {
	m.Tree.Root().Walk(func(n syntax.Node) bool {
		var target syntax.Node
		switch n.Kind() {
		case syntax.Assignment, syntax.CompoundAssignment:
			target = n.Field(syntax.FieldLeft).Unwrap()
		case syntax.Member:
			if name := n.Name(); name == "push" || name == "unshift" {
				m.PushedTo[n.Receiver().Name()] = true
			}
			return true
		case syntax.ForEach: // `for (x of list)` assigns to an outer x
			if !n.Has(syntax.Const) {
				target = n.Field(syntax.FieldLeft)
			}
		case syntax.Update:
			target = n.First().Unwrap()
		default:
			return true
		}
		if target.Is(syntax.Member) || target.Is(syntax.Subscript) {
			m.SetFields[target.Name()] = true
		}
		EachBound(target, func(name syntax.Node) { m.Assignments[name.Text()] = append(m.Assignments[name.Text()], n) })
		return true
	})
}
