package patterns

import (
	"fmt"
	"slices"
	"strings"

	"e2e-review/scanner"
	"e2e-review/scanner/finding"
	"e2e-review/scanner/flow"
	"e2e-review/scanner/resolve"
	"e2e-review/scanner/source"
	"e2e-review/scanner/syntax"
	"e2e-review/scanner/work"
)

var unusedMember = &scanner.Pattern{
	Rule: finding.Rule{
		ID: "#11a", Name: "unused-member", Severity: finding.P2,
		Title: "Helper that nothing uses",
		Fix:   "Delete it.",
	},
	Asks: []any{mayBeUsed{}},
	Unit: func(pass *scanner.Pass) {
		module := pass.Unit.Module
		if len(pass.Unit.Tests) > 0 || pass.Unit.Config != nil {
			return
		} else if isGenerated(module.Tree) || pass.IsPublished(module.Path()) {
			return
		}
		keys := subscriptsIn(module.Tree.Root())
		for _, declaration := range helpersOf(module) {
			name := declaration.NameNode()
			if !keys[anyKey] && !keys[name.Text()] && !isUsedIn(module, name) {
				pass.Report(scanner.Hit{
					At: name, Message: fmt.Sprintf("Nothing in the suite uses `%s`.", name.Text()),
					Unless: mayBeUsed{name.Path(), name.Text()},
				})
			}
		}
	},
}

// isGenerated reports whether a file's opening comments say that a tool writes it.
func isGenerated(tree *syntax.Tree) bool {
	return source.HoldsAnyFold(tree.File.Text[:tree.Root().First().Span().Start], "generated", "do not edit")
}

// helpersOf gives a module's exported functions, and the members of its classes.
func helpersOf(module *resolve.Module) []syntax.Node {
	var helpers []syntax.Node
	for exported, link := range module.Exports {
		declaration := module.Declarations[link.Name]
		if exported == link.Name && (declaration.Is(syntax.FunctionDeclaration) || declaration.Field(syntax.FieldValue).IsFunction()) {
			helpers = append(helpers, declaration)
		}
	}
	for _, declaration := range module.Declarations {
		heritage := declaration.ChildOfKind(syntax.ClassHeritage)
		if !declaration.Is(syntax.ClassDeclaration) || heritage.ChildOfKind(syntax.Implements).Exists() || extendsPackage(module, heritage) {
			continue
		}
		for member := range declaration.Field(syntax.FieldBody).Children() {
			if isNamedMember(member) && !isCalledImplicitly(member) {
				helpers = append(helpers, member)
			}
		}
	}
	return helpers
}

func isNamedMember(member syntax.Node) bool {
	return (member.Is(syntax.Method) || member.Is(syntax.ClassField)) && member.NameNode().Is(syntax.PropertyName)
}

// isCalledImplicitly reports whether the language, a base class or a BDD runner may call a member that nothing names.
func isCalledImplicitly(member syntax.Node) bool {
	return member.Name() == "constructor" || member.ChildOfKind(syntax.Override).Exists() || flow.StepDecorator(member).Exists()
}

// extendsPackage reports whether a class extends one from another package, which may call its members.
func extendsPackage(module *resolve.Module, heritage syntax.Node) bool {
	parent := heritage.ChildOfKind(syntax.Extends).First()
	link, imported := module.Imports[parent.Text()]
	return imported && !strings.HasPrefix(link.Specifier, ".") && !strings.Contains(link.Specifier, "/")
}

// isUsedIn reports whether a name stands anywhere but in its declaration, its export and `this.name = ...`.
func isUsedIn(module *resolve.Module, name syntax.Node) bool {
	return slices.ContainsFunc(module.LeavesWithText(name.Text()), func(n syntax.Node) bool {
		return n != name && !n.Parent().Is(syntax.ExportSpecifier) && (n.Parent().Role() != syntax.FieldLeft || !n.Parent().Parent().Is(syntax.Assignment))
	})
}

// anyKey stands for a subscript of `this`, which may reach any member.
const anyKey = "*"

// subscriptsIn gives the names that a file writes as in `object['name']`.
func subscriptsIn(file syntax.Node) map[string]bool {
	keys := map[string]bool{}
	file.Walk(func(n syntax.Node) bool {
		if n.Is(syntax.Subscript) && n.Receiver().Is(syntax.This) {
			keys[anyKey] = true
		} else if n.Is(syntax.Subscript) {
			keys[n.Name()] = true
		}
		return true
	})
	return keys
}

// mayBeUsed asks whether a name stands in another E2E file of any package, or in a script beside them. Imports are not
// followed: those between packages may go through a build.
type mayBeUsed struct{ File, Name string }

func (q mayBeUsed) Holds(session *scanner.Session) bool {
	if q.countFilesWithName(session, session.Suite.Around(q.File)) > 1 { // these usually answer, without a search of the whole project
		return true
	}
	type key struct{}
	users := scanner.Shared(session, key{}, func() []string {
		all := session.Suite.All()
		return append(all, session.Suite.Scripts(all)...)
	})
	return q.countFilesWithName(session, users) > 1
}

// countFilesWithName counts those of some files that hold the name.
func (q mayBeUsed) countFilesWithName(session *scanner.Session, files []string) int {
	if len(files) == 0 {
		return 0
	}
	type key struct{ list *string }
	holders := scanner.Shared(session, key{&files[0]}, func() map[uint64]int32 {
		work.Each(len(files), func(i int) { session.Words(files[i]) })
		holders := map[uint64]int32{}
		for _, file := range files {
			for _, word := range session.Words(file) {
				holders[word]++
			}
		}
		return holders
	})
	count := len(files)
	for word := range flow.Hashes(q.Name) {
		count = min(count, int(holders[word]))
	}
	return count
}
