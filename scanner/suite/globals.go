package suite

import (
	"e2e-review/scanner/resolve"
	"e2e-review/scanner/syntax"
)

// usesGlobalCy reports whether some cy.command lies outside the scope of every variable of that name.
func usesGlobalCy(tree *syntax.Tree) bool {
	shadowing := map[syntax.Node]bool{}
	var uses []syntax.Node
	tree.Root().Walk(func(n syntax.Node) bool {
		if (n.Is(syntax.Identifier) || n.Is(syntax.Shorthand)) && n.Text() == "cy" {
			if n.Role() == syntax.FieldObject {
				uses = append(uses, n)
			} else if declaresName(n) && !isImportedFromPackage(n) {
				shadowing[n.Enclosing(isScope)] = true
			}
		}
		return !n.Is(syntax.Ambient)
	})
	for _, use := range uses {
		if !use.Enclosing(func(scope syntax.Node) bool { return shadowing[scope] }).Exists() {
			return true
		}
	}
	return false
}

// isImportedFromPackage recognises `import { cy } from 'package'`, which hands on Cypress's own.
func isImportedFromPackage(name syntax.Node) bool {
	statement := name.Enclosing(func(n syntax.Node) bool { return n.Is(syntax.Import) })
	return name.Parent().Is(syntax.ImportSpecifier) && resolve.IsPackageName(statement.Field(syntax.FieldSource).StringValue())
}

func declaresName(name syntax.Node) bool {
	switch name.Parent().Kind() {
	case syntax.ObjectPattern, syntax.ArrayPattern, syntax.PairPattern, syntax.RestPattern,
		syntax.ImportClause, syntax.ImportSpecifier, syntax.NamespaceImport:
		return true
	case syntax.Declarator, syntax.Parameter, syntax.DefaultPattern, syntax.ForEach, syntax.Arrow, syntax.Catch:
		return name == name.Parent().First()
	}
	return false
}

func isScope(n syntax.Node) bool { return n.IsFunction() || n.Is(syntax.Block) || n.Is(syntax.Program) }
