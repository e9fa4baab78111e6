package flow

import (
	"strings"

	"e2e-review/scanner/model"
	"e2e-review/scanner/suite"
	"e2e-review/scanner/syntax"
)

// cypressGlobals gives each of Mocha's and Cypress's globals the path of its Playwright twin, where it has one.
var cypressGlobals = map[string]string{
	"it": "test", "specify": "test", "xit": "test.skip", "xspecify": "test.skip",
	"describe": "test.describe", "context": "test.describe", "xdescribe": "test.describe.skip", "xcontext": "test.describe.skip",
	"before": "test.beforeAll", "beforeEach": "test.beforeEach", "after": "test.afterAll", "afterEach": "test.afterEach",
	"expect": "chai.expect", "assert": "assert", "chai": "chai", "Cypress": "Cypress",
}

// testExports are the exports of Playwright's package that are no properties of a test function.
var testExports = map[string]bool{"test": true, "expect": true, "mergeTests": true, "mergeExpects": true, "defineConfig": true, "devices": true}

var browserGlobals = map[string]model.Kind{
	"window": model.Window, "document": model.Window, "localStorage": model.Unknown, "sessionStorage": model.Unknown,
	"navigator": model.Unknown, "location": model.Unknown, "performance": model.Unknown,
}

// global gives a name that nothing declares.
func (m *machine) global(node syntax.Node) *value {
	name := node.Text()
	inBrowser := m.context&model.InBrowser != 0
	kind, ofBrowser := browserGlobals[name]
	switch {
	case name == "undefined":
		return m.undefined()
	case m.unit.Framework == suite.Cypress && name == "cy":
		return m.newValue(model.Chain, node)
	case m.unit.Framework == suite.Cypress && cypressGlobals[name] != "":
		return m.builtin(cypressGlobals[name])
	case ofBrowser && (inBrowser || name != "performance"):
		return &value{Kind: kind, Op: model.Invoke, Text: name, Operands: []*value{nil}, Origin: model.App, Node: node}
	case model.Globals[name]:
		return m.builtin(name)
	case inBrowser:
		return &value{Origin: model.App}
	}
	return outside()
}

func (m *machine) builtinProperty(owner *value, name string, node syntax.Node) *value {
	switch {
	case owner.Text == "test" && (name == "test" || name == "default"):
		return owner
	case owner.Text == "test" && testExports[name], owner.Text == "chai" && name == "assert":
		return m.builtin(name)
	case owner.Text == "test" && model.PlaywrightNames[name] != model.Unknown:
		return &value{Kind: model.PlaywrightNames[name]}
	case owner.Text == "assert" && name == "strict":
		return owner
	case owner.Text == "process" && name != "exit" || owner.Text == "Cypress" && model.CypressSettings[name]:
		return m.derive(model.Unknown, model.Access, name, node, m.hold(value{Kind: model.Builtin, Text: owner.Text, Origin: model.Environment}))
	}
	return m.hold(value{Kind: model.Builtin, Text: owner.Text + "." + name, Impl: owner.Impl})
}

// builtinResults gives the kind of each global function's result.
var builtinResults = map[string]model.Kind{
	"Number": model.Number, "parseInt": model.Number, "parseFloat": model.Number, "Date.now": model.Number,
	"String": model.String, "JSON.stringify": model.String, "encodeURIComponent": model.String,
	"Array.isArray": model.Bool, "isNaN": model.Bool, "RegExp": model.Regexp,
}

func (m *machine) callBuiltin(callee *value, c call) *value {
	root, rest, _ := strings.Cut(callee.Text, ".")
	c.receiver = nil
	switch root {
	case "test":
		return m.testCall(callee, rest, c)
	case "createBdd":
		return &value{Kind: model.Builtin, Text: "steps", Impl: c.arg(0).Impl}
	case "steps":
		fixtures, _ := callee.Impl.(*fixtureSet)
		return m.defineStep(rest, c, fixtures)
	case "createRequire":
		return m.builtin("require")
	case "mergeTests":
		return mergeTests(c)
	case "expect", "mergeExpects", "chai":
		return m.expectCall(callee, c)
	case "assert":
		return m.assertCall(rest, c)
	case "Cypress":
		return m.cypressCall(rest, c)
	case "component":
		return m.builtinCommand(&value{Kind: model.Chain}, call{node: c.node, name: "mount", args: c.args})
	case "mount":
		return m.perform(model.Method{Step: model.Navigation, Returns: model.Locator, Async: true}, c)
	case "console":
		return m.undefined()
	}
	switch callee.Text {
	case "Promise.all", "Promise.allSettled", "Promise.race", "Promise.any":
		c.name = rest
		return m.combine(c)
	case "Promise.resolve":
		return m.promiseOf(m.awaited(c.arg(0)), c.arg(0))
	case "Promise.reject", "process.exit":
		m.emitCall(model.Throw, c)
		return m.unknown()
	case "timers/promises.setTimeout":
		return m.sleep(c)
	case "setTimeout", "setInterval":
		m.runCallbacks(c, model.InEvent)
		return m.unknown()
	case "fetch":
		return m.perform(model.Method{Step: model.Request, Returns: model.Response, Async: true}, c)
	case "Boolean":
		return fold(m.not(fold(m.not(c.arg(0), c.node)), c.node))
	case "Object.freeze", "defineConfig", "cypress.defineConfig", "structuredClone":
		return c.arg(0)
	case "Object.assign", "Object.defineProperty":
		for _, arg := range c.args {
			escape(arg)
		}
		return c.arg(0)
	case "Object.values":
		return valuesOf(c.arg(0))
	case "Object.entries":
		entries := valuesOf(c.arg(0))
		pair := &value{Kind: model.Array, Members: &model.Members{Items: []*value{{Kind: model.String}, m.itemOf(entries)}}}
		entries.Members.Items = []*value{pair}
		return entries
	case "Array.from":
		if c.receiver, c.name = c.arg(0), "slice"; c.arg(1).Is(model.Function) {
			c.name, c.args = "map", c.args[1:]
		}
		return m.dataMethod(c)
	}
	return m.pureCall(callee.Text, c)
}

// pureCall handles a library function that only computes, perhaps by running a callback for each item of something.
func (m *machine) pureCall(path string, c call) *value {
	c.name = path
	result := m.resultOf(builtinResults[path], c)
	if strings.HasPrefix(path, "Math.") {
		result.Kind = model.Number
	}
	if len(c.args) == 0 { // the time, or a random number
		result.Origin |= model.Environment
		return m.widen(result)
	}
	if c.lastFunction() != nil {
		m.loop(c.node, path, c.arg(0), func() { m.runCallbacks(c, 0, m.itemOf(c.arg(0))) })
	}
	return result
}

// instantiate handles `new`.
func (m *machine) instantiate(created *value, c call) *value {
	switch {
	case isChoice(created):
		return m.callEach(created, c.node, func(each *value) *value { return m.instantiate(each, c) })
	case created.Is(model.Class) && created.Members != nil:
		return m.construct(created, c)
	case created.Is(model.Function):
		instance := &value{Kind: model.Object, Node: c.node, Members: &model.Members{Open: true}}
		m.apply(created, c.on(instance))
		return instance
	case !created.Is(model.Builtin):
		return m.opaque(c)
	case created.Text == "Promise" || created.Text == "Cypress.Promise":
		return m.newPromise(c)
	case created.Text == "Map" || created.Text == "Set" || created.Text == "Array":
		container := m.derive(model.Array, model.Invoke, created.Text, c.node, append([]*value{nil}, c.args...)...)
		container.Members = &model.Members{Open: true}
		return container
	}
	return m.pureCall(created.Text, c)
}
