package flow

import (
	"slices"
	"strings"

	"e2e-review/scanner/model"
	"e2e-review/scanner/suite"
	"e2e-review/scanner/syntax"
)

// This file recognises a framework's API where it comes from code that cannot be read, such as a company's package of
// fixtures. The file is known to be that framework's, so the API's own names and shapes can be trusted.

// frameworkExport gives what a name means when a package that cannot be read exports it, or nil.
func (m *machine) frameworkExport(name string) *value {
	switch {
	case name == "createRequire":
		return m.builtin(name)
	case m.unit.Framework == suite.Cypress && name == "cy":
		return m.newValue(model.Chain, syntax.Node{})
	case m.unit.Framework == suite.Cypress && cypressGlobals[name] != "":
		return m.builtin(cypressGlobals[name])
	case m.unit.Framework == suite.Playwright && slices.Contains(wrappedExports, name):
		return m.builtin(name)
	}
	return nil
}

var wrappedExports = []string{"test", "expect", "createBdd"}

// orTestAPI takes a variable named test or expect for Playwright's, if code that cannot be read has made it.
func (m *machine) orTestAPI(identifier syntax.Node, held *value) *value {
	if held.Kind != model.Unknown || held.Origin&model.Outside == 0 || held.Impl != nil {
		return held
	}
	if name := identifier.Text(); m.unit.Framework == suite.Playwright && (name == "test" || name == "expect") && !isChoice(held) {
		return m.builtin(name)
	}
	return held
}

// unknownDeclaration handles a call that cannot be followed but declares a test, suite, hook or BDD step by its shape.
// It gives nil for any other call.
func (m *machine) unknownDeclaration(c call) *value {
	if !m.mayDeclare() || len(c.args) == 0 || !c.node.Is(syntax.Call) {
		return nil
	}
	function := ownFunction(m.orUnknown(c.lastFunction()))
	path, owner := declarationPath(c.node.Callee())
	switch keyword := m.importedName(owner); {
	case !function.Exists():
		return nil
	case path == "" && slices.Contains(stepKeywords, keyword) && len(c.args) > 1:
		return m.defineStep(keyword, c, nil)
	case isHook(path), path != "" && len(c.args) > 1, len(c.args) > 1 && m.isTestCall(keyword, c, function):
		return m.testCall(m.builtin("test"), path, c)
	}
	return nil
}

// ownFunction gives the code of a value that is a function written in the project.
func ownFunction(v *value) syntax.Node {
	if function, ok := v.Impl.(*closure); ok {
		return function.node
	}
	return syntax.Node{}
}

var declaringWords = []string{"describe", "only", "skip", "fixme", "fail", "serial", "parallel", "beforeAll", "beforeEach", "afterAll", "afterEach"}

func isHook(path string) bool {
	return strings.HasPrefix(path, "before") || strings.HasPrefix(path, "after")
}

// declarationPath splits a callee such as admin.describe.only into the words of the test API and what they follow.
func declarationPath(callee syntax.Node) (path string, owner syntax.Node) {
	var words []string
	for owner = callee; owner.Is(syntax.Member) && slices.Contains(declaringWords, owner.Name()); owner = owner.Receiver() {
		words = append(words, owner.Name())
	}
	slices.Reverse(words)
	if len(words) > 0 && words[0] != "describe" && slices.Contains(suiteWords, owner.Name()) {
		words = slices.Insert(words, 0, "describe")
	}
	return strings.Join(words, "."), owner
}

var suiteWords = []string{"describe", "context", "suite"}

// importedName gives the name of a function as its package exports it.
func (m *machine) importedName(callee syntax.Node) string {
	if link, imported := m.moduleOf(callee).Imports[callee.Text()]; imported && link.Name != "default" {
		return link.Name
	}
	return callee.Name()
}

// isTestCall reports whether a call with no word of the test API in it is shaped as a test's declaration.
func (m *machine) isTestCall(name string, c call, function syntax.Node) bool {
	switch {
	case !c.arg(0).Is(model.String) || m.run.Kind != model.TopLevel:
		return false
	case name == "test" || name == "it":
		return true
	case !c.node.Callee().Is(syntax.Identifier) || function.Find(isDeclaringCall).Exists():
		return false
	case m.unit.Framework == suite.Playwright:
		return takesFixtures(function)
	}
	return m.group.parent != nil && function.Find(func(n syntax.Node) bool { return n.Is(syntax.Identifier) && n.Text() == "cy" }).Exists()
}

// isDeclaringCall reports whether code calls one of Mocha's functions, and so makes the function around it a suite.
func isDeclaringCall(n syntax.Node) bool {
	_, owner := declarationPath(n.Callee())
	return n.Is(syntax.Call) && owner.Is(syntax.Identifier) && strings.HasPrefix(cypressGlobals[owner.Text()], "test")
}

func takesFixtures(function syntax.Node) bool {
	return function.Field(syntax.FieldParameters).First().Field(syntax.FieldPattern).Is(syntax.ObjectPattern)
}
