package patterns

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"e2e-review/scanner"
	"e2e-review/scanner/fix"
	"e2e-review/scanner/model"
	"e2e-review/scanner/resolve"
	"e2e-review/scanner/suite"
	"e2e-review/scanner/syntax"
)

// repairDropped turns a dangling locator or a discarded yes-or-no read into the assertion that it stands in for.
// That is a guess, since the code does not say whether the element is to be there or gone.
func repairDropped(pass *scanner.Pass, hit scanner.Hit) *fix.Plan {
	step, expression := hit.Step, hit.Step.Node.First()
	if !step.Node.Is(syntax.ExpressionStatement) {
		return nil
	}
	plan := fix.NewPlan(expression, "Turn it into an assertion")
	plan.Safe = false
	assertion := assertionFor(step, expression)
	if assertion == "" {
		return nil
	}
	expect := importExpect(pass, plan, expression)
	if expect == "" {
		return nil
	}
	plan.ReplaceNode(withoutAwait(expression), expect+assertion)
	return awaiting(plan, step, expression)
}

// assertionFor gives what follows `expect` in the assertion for a dropped value, or "".
func assertionFor(discard *model.Step, expression syntax.Node) string {
	code := withoutAwait(expression)
	if discard.Subject.Is(model.Locator) {
		if !isSurelyLocator(code, discard.Subject) {
			return ""
		}
		// A helper or a member may give a promise of its Locator.
		if withoutNeedlessAwait(expression) == expression && givesPromise(discard, code) {
			code = expression
		}
		return "(" + code.Text() + ").toBeVisible()"
	}
	read := discard.Subject.Sample()
	if read == nil {
		return ""
	}
	matchers, isState := stateMatchers[read.Name]
	target, options := code.Callee().Field(syntax.FieldObject), code.Argument(0)
	switch {
	case !isState || read.Node != code && (read.Handler != nil || !onlyReads(code, discard, read)):
		return ""
	case read.Node != code || isOptional(code) || !isSurelyLocator(target, read.Subject):
		return ".poll(" + thunk(code) + ").toBe(true)"
	}
	// The read ignored its timeout, but the author meant to allow that long.
	return "(" + target.Text() + ")." + strings.TrimSuffix(matchers[0], ")") + options.Text() + ")"
}

// givesPromise reports whether the code of a dropped Locator may need its await.
func givesPromise(discard *model.Step, code syntax.Node) bool {
	maker := discard.Subject.Plain().Node.Enclosing(syntax.Node.IsFunction)
	return code.Is(syntax.Call) && (maker.Has(syntax.Async) || maker.Name() != code.Name())
}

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
		if list.First().Exists() && !statement.Has(syntax.TypeOnly) && !list.ChildOfKind(syntax.RestPattern).Exists() &&
			(!best.Exists() || list.Property("test").Exists()) && givesExpect(pass, module, specifier.StringValue()) {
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
	if strings.Contains(root.Text(), ";"+fix.LineEnd(root.Text())) {
		line += ";"
	}
	at := first.Span().Start
	// A comment directly above a declaration belongs to it. One that starts the file may be a pragma, and stays first.
	if above := module.Tree.CommentsAbove(first.Line()); len(above) > 0 && above[0].Start > 0 {
		at = above[0].Start
	}
	plan.Insert(at, line+fix.LineEnd(module.Tree.File.Text))
}
