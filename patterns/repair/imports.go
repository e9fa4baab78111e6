package repair

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"e2e-review/scanner"
	"e2e-review/scanner/fix"
	"e2e-review/scanner/resolve"
	"e2e-review/scanner/suite"
	"e2e-review/scanner/syntax"
)

const playwrightTest = "@playwright/test"

// importExpect gives the name of Playwright's expect in a file, and plans its import if there is none.
// It gives "" if the name means something else there.
func importExpect(pass *scanner.Pass, plan *fix.Plan, at syntax.Node) string {
	module, err := pass.Module(at.Path())
	if err != nil {
		return ""
	}
	names := slices.Sorted(maps.Keys(module.Imports))
	for _, name := range names {
		if link := module.Imports[name]; link.Name == "expect" && givesExpect(pass, module, link.Specifier) && !isTypeImport(link.Node) {
			return name
		}
	}
	if declared, found := module.Declarations["expect"]; found {
		if value := declared.Field(syntax.FieldValue); value.Name() == "require" && !givesExpect(pass, module, value.Argument(0).StringValue()) {
			return ""
		}
		return "expect"
	}
	if resolve.Mentions(module.Tree.Root(), "expect").Exists() {
		return ""
	}
	if list := nameListFor(pass, module); list.Exists() {
		addName(plan, list)
	} else {
		addImport(plan, module)
	}
	return "expect"
}

func isTypeImport(n syntax.Node) bool {
	return n.Has(syntax.TypeOnly) || n.Statement().Has(syntax.TypeOnly)
}

// givesExpect reports whether a specifier is Playwright's test package, or a file of the suite that exports an expect.
func givesExpect(pass *scanner.Pass, from *resolve.Module, specifier string) bool {
	if suite.PackageFramework(specifier) == suite.Playwright {
		return strings.Contains(specifier, "/")
	}
	path, _ := pass.Resolve(from.Path(), specifier)
	module, err := pass.Module(path)
	if err != nil {
		return false
	}
	_, exported := module.Exports["expect"]
	return exported || module.Exports[resolve.Whole].Node.Property("expect").Exists() ||
		slices.ContainsFunc(module.Stars, func(star string) bool { return suite.PackageFramework(star) == suite.Playwright }) ||
		from.Imports["expect"].Specifier == specifier
}

// nameListFor gives the braces of an import or a require to which expect can be added, at best those that hold test.
func nameListFor(pass *scanner.Pass, module *resolve.Module) (best syntax.Node) {
	for statement := range module.Tree.Root().Children() {
		list, specifier := statement.First().ChildOfKind(syntax.NamedImports), statement.Field(syntax.FieldSource)
		if call := statement.First().Field(syntax.FieldValue); call.Name() == "require" {
			list, specifier = statement.First().ChildOfKind(syntax.ObjectPattern), call.Argument(0)
		}
		isExtensible := list.First().Exists() && !statement.Has(syntax.TypeOnly) && !list.ChildOfKind(syntax.RestPattern).Exists()
		if isExtensible && (!best.Exists() || list.Property("test").Exists()) && givesExpect(pass, module, specifier.StringValue()) {
			best = list
		}
	}
	return best
}

// addName adds expect to a list of names, on a line of its own if the others have theirs.
func addName(plan *fix.Plan, list syntax.Node) {
	first, text := list.First(), list.Tree().File.Text
	if first.Line() == list.Line() {
		plan.Insert(first.Span().End, ", expect")
		return
	}
	lineStart := list.Tree().File.LineSpan(first.Line()).Start
	indent := text[lineStart : len(text)-len(strings.TrimLeft(text[lineStart:], " \t"))]
	plan.Insert(lineStart, indent+"expect,"+fix.LineEnd(text))
}

// addImport adds a line before the file's first import, or else its first code, in the file's own style.
func addImport(plan *fix.Plan, module *resolve.Module) {
	root := module.Tree.Root()
	first := root.First()
	for first.Is(syntax.ExpressionStatement) && first.First().Is(syntax.String) { // "use strict"
		first = first.Next()
	}
	quote := cmp.Or(root.Find(func(n syntax.Node) bool { return n.Is(syntax.String) }).Text(), "'")[:1]
	line := "import { expect } from " + quote + playwrightTest + quote
	if !root.ChildOfKind(syntax.Import).Exists() && !root.ChildOfKind(syntax.Export).Exists() && !strings.HasSuffix(module.Path(), ".mjs") {
		line = "const { expect } = require(" + quote + playwrightTest + quote + ")"
	}
	line += semicolon(root)
	at := first.Span().Start
	// A comment directly above a declaration belongs to it. One that starts the file may be a pragma, and stays first.
	if above := module.Tree.CommentsAbove(first.Line()); len(above) > 0 && above[0].Start > 0 {
		at = above[0].Start
	}
	plan.Insert(at, line+fix.LineEnd(module.Tree.File.Text))
}
