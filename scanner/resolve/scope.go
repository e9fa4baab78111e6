package resolve

import (
	"slices"

	"e2e-review/scanner/syntax"
)

// EachDeclared yields the value names that a statement declares, each with its declarator or declaration.
func EachDeclared(statement syntax.Node, yield func(name string, declaration syntax.Node)) {
	switch statement.Kind() {
	case syntax.Variables:
		for declarator := range statement.Children() {
			EachBound(declarator.Field(syntax.FieldName), func(name syntax.Node) { yield(name.Text(), declarator) })
		}
	case syntax.FunctionDeclaration, syntax.ClassDeclaration, syntax.Enum:
		yield(statement.Name(), statement)
	}
}

// EachBound yields the identifiers that a binding pattern binds.
func EachBound(pattern syntax.Node, yield func(name syntax.Node)) {
	switch pattern.Kind() {
	case syntax.Identifier, syntax.Shorthand:
		yield(pattern)
	case syntax.PairPattern:
		EachBound(pattern.Field(syntax.FieldValue), yield)
	case syntax.DefaultPattern:
		EachBound(pattern.Field(syntax.FieldLeft), yield)
	case syntax.Parameter:
		EachBound(pattern.Field(syntax.FieldPattern), yield)
	case syntax.ObjectPattern, syntax.ArrayPattern, syntax.RestPattern, syntax.Parameters:
		for part := range pattern.Children() {
			EachBound(part, yield)
		}
	}
}

// Mentions gives the first use of a variable's name within n.
func Mentions(n syntax.Node, name string) syntax.Node {
	return n.Find(func(each syntax.Node) bool { return isVariable(each, name) })
}

func isVariable(n syntax.Node, name string) bool {
	return (n.Is(syntax.Identifier) || n.Is(syntax.Shorthand)) && n.Text() == name
}

// IsUnused reports whether nothing else in its function mentions the variable that a declarator declares.
func (m *Module) IsUnused(declarator syntax.Node) bool {
	name, function := declarator.Field(syntax.FieldName), declarator.Enclosing(syntax.Node.IsFunction)
	isUse := func(each syntax.Node) bool { return each != name && isVariable(each, name.Text()) }
	const short = 8 << 10 // quicker to search than to index the file
	if !name.Is(syntax.Identifier) || !function.Exists() {
		return false
	} else if len(function.Text()) < short {
		return !function.Find(isUse).Exists()
	}
	return !slices.ContainsFunc(function.Among(m.LeavesWithText(name.Text())), isUse)
}

// LeavesWithText gives the nodes without children that have a text, in source order.
func (m *Module) LeavesWithText(text string) []syntax.Node {
	m.indexNames.Do(func() {
		m.names = map[string][]syntax.Node{}
		m.Tree.Root().Walk(func(n syntax.Node) bool {
			if !n.First().Exists() {
				m.names[n.Text()] = append(m.names[n.Text()], n)
			}
			return true
		})
	})
	return m.names[text]
}

// WrittenOutOfOrder reports whether a variable is written in a loop or a nested function, so that reading the source
// from top to bottom does not tell what it holds.
func (m *Module) WrittenOutOfOrder(name string, declaration syntax.Node) bool {
	writes := m.Assignments[name]
	if len(writes) == 0 || declaration.Parent().Has(syntax.Const) {
		return false
	}
	isBoundary := func(n syntax.Node) bool {
		isLoop := n.Is(syntax.For) || n.Is(syntax.ForEach) || n.Is(syntax.While)
		return isLoop || n.IsFunction() || n.Is(syntax.Program)
	}
	home := declaration.Enclosing(isBoundary)
	for _, write := range home.Among(writes) {
		if home.Is(syntax.For) || write.Is(syntax.ForEach) || write.Enclosing(isBoundary) != home {
			return true
		}
	}
	return false
}
