package flow

import (
	"slices"
	"strings"

	"e2e-review/scanner/model"
	"e2e-review/scanner/suite"
	"e2e-review/scanner/syntax"
)

// group is a suite with its hooks.
type group struct {
	*model.Group
	parent        *group
	before, after []*routine
	mustFail      bool
	setUp         []*model.Run
	setUpHooks    int // how many runs and hooks setUp was made from
	ownTearDown   []*model.Run
	tearDown      []*model.Run // with that of the suites around it
}

// routine is a test's or a hook's function. A hook runs once, and all its tests share the steps.
type routine struct {
	name     string
	function *value
	fixtures *fixtureSet
	node     syntax.Node
	runs     []*model.Run // its fixtures' runs, then its own
	isStep   bool         // it is a BDD step, whose arguments come from a scenario
}

type declaredTest struct {
	*model.Test
	routine
	group *group
}

// testCall handles a call of the test function or of anything on it. path is what follows "test.".
func (m *machine) testCall(callee *value, path string, c call) *value {
	fixtures, _ := callee.Impl.(*fixtureSet)
	first, _, _ := strings.Cut(path, ".")
	c.name = path
	if plain, isTable := strings.CutSuffix(callee.Text, ".each"); isTable { // it.each(rows)(title, function), from a plugin
		return &value{Kind: model.Builtin, Text: plain, Impl: callee.Impl}
	}
	switch first {
	case "extend":
		return m.extend(fixtures, c)
	case "info":
		return testInfo()
	case "step":
		return m.testStep(c)
	case "use":
		m.group.Settings = append(m.group.Settings, m.emitCall(model.Declare, c))
	case "describe":
		m.describe(c)
	case "beforeAll", "beforeEach", "afterAll", "afterEach":
		m.emitCall(model.Declare, c)
		hook := &routine{name: first, function: c.arg(max(len(c.args), 1) - 1), fixtures: fixtures, node: c.node}
		if strings.HasPrefix(first, "before") {
			m.group.before = append(m.group.before, hook)
		} else {
			m.group.after = append(m.group.after, hook)
		}
	case "", "only":
		m.declareTest(c, fixtures)
	case "skip", "fixme", "fail":
		if m.unit.Framework == suite.Cypress || hasTitleAndBody(c) {
			m.declareTest(c, fixtures)
		} else {
			m.skip(c)
		}
	case "abort":
		m.emitCall(model.Throw, c)
	default:
		m.runCallbacks(c, model.InForeign)
	}
	return m.undefined()
}

// hasTitleAndBody tells test.skip(title, body) from test.skip(condition, reason).
func hasTitleAndBody(c call) bool {
	if len(c.args) < 2 || c.arg(0).Is(model.Function) {
		return false
	}
	startsWithTitle := c.arg(0).Is(model.String) && c.arg(0).Origin == 0
	return c.lastFunction() != nil || startsWithTitle && !c.arg(1).Is(model.String)
}

func hasModifier(path string, modifiers ...string) bool {
	return slices.ContainsFunc(strings.Split(path, "."), func(word string) bool { return slices.Contains(modifiers, word) })
}

func (m *machine) describe(c call) {
	declaration := m.emitCall(model.Declare, c)
	if hasModifier(c.name, "configure") {
		m.group.Settings = append(m.group.Settings, declaration)
		return
	}
	inner := &group{parent: m.group, Group: &model.Group{
		Parent: m.group.Group, Declaration: declaration, Skipped: hasModifier(c.name, "skip", "fixme"),
	}}
	if len(c.args) > 1 {
		inner.Title = titleOf(c.arg(0))
	}
	m.group = inner
	if body := c.lastFunction(); body != nil {
		m.enter(declaration)
		result, _ := m.callback(body, c, 0)
		m.setFate(result, model.Handed)
		m.keep(declaration)
	}
	m.group = inner.parent
}

// titleOf reads a title, also through a wrapper such as qase(7, 'title').
func titleOf(title *value) string {
	var text strings.Builder
	left := maxTitleParts
	var write func(title *value)
	write = func(title *value) {
		left--
		switch inner := slices.IndexFunc(title.Operands, func(part *value) bool { return part.Is(model.String) }); {
		case left < 0:
		case title.Plain().Op == model.Concat && !title.Known:
			for _, part := range title.Plain().Operands {
				if part.Known || part.Op == model.Concat {
					write(part)
				} else {
					text.WriteString(model.Hole)
				}
			}
		case !title.Known && title.Op == model.Invoke && inner >= 0:
			write(title.Operands[inner])
		default:
			text.WriteString(title.Pattern())
		}
	}
	write(title)
	return text.String()
}

// maxTitleParts bounds a title whose parts are shared many times over.
const maxTitleParts = 256

// mayDeclare reports whether the code that is running is outside of every test and hook.
func (m *machine) mayDeclare() bool {
	return m.run.Kind == model.TopLevel || m.run.Kind == model.Standalone
}

func (m *machine) declareTest(c call, fixtures *fixtureSet) {
	if !m.mayDeclare() {
		m.opaque(c)
		return
	}
	declaration := m.emitCall(model.Declare, c)
	test := &declaredTest{group: m.group, Test: &model.Test{
		Unit: m.unit, Title: titleOf(c.arg(0)), Node: c.node, Declaration: declaration, Group: m.group.Group,
		Skipped: hasModifier(c.name, "skip", "fixme") || len(c.args) < 2 || m.isDead(), MustFail: hasModifier(c.name, "fail"),
	}}
	for wrapper := range declaration.Ancestors() {
		if wrapper.Kind == model.Call && !test.Node.Contains(c.arg(0).Node) && wrapper.Node.Argument(0).Contains(c.arg(0).Node) {
			test.Node = wrapper.Node
		}
	}
	if len(c.args) > 1 {
		test.routine = routine{function: c.args[len(c.args)-1], fixtures: fixtures, node: test.Node}
	}
	m.declared = append(m.declared, test)
}

// skip handles test.skip, fixme and fail when they mark the running test or the enclosing suite.
func (m *machine) skip(c call) {
	s := m.emitCall(model.Skip, c)
	if s.Subject = nil; len(c.args) > 0 {
		if s.Subject = c.args[0]; s.Subject.Is(model.Function) {
			s.Subject, _ = m.callback(s.Subject, c, 0, &value{Origin: model.Environment})
		}
		s.Subject.MarkUsed(model.Tested)
	}
	if m.run.Kind == model.TopLevel {
		m.group.Settings = append(m.group.Settings, s)
		if s.AlwaysSkips() {
			m.group.Skipped = m.group.Skipped || c.name != "fail"
			m.group.mustFail = m.group.mustFail || c.name == "fail"
		}
	}
}

func testInfo() *value { return &value{Kind: model.TestInfo, Origin: model.Environment} }

// mochaContext gives `this` in a Cypress test, or nil.
func (m *machine) mochaContext() *value {
	if m.unit.Framework == suite.Cypress {
		return m.hold(value{Kind: model.TestInfo})
	}
	return nil
}

func (m *machine) testInfoMethod(c call) *value {
	if c.name == "skip" || c.name == "fixme" || c.name == "fail" {
		if c.receiver.Text == "step" {
			c.name = "step.skip"
		}
		m.skip(c)
	}
	return m.derive(model.Unknown, model.Invoke, c.name, c.node, c.receiver)
}

func (m *machine) testStep(c call) *value {
	if c.name == "step.skip" {
		s := m.enter(m.emitCall(model.Skip, c))
		s.Subject = nil
		m.runCallbacks(c, model.Dead)
		m.keep(s)
		return m.promiseOf(m.undefined())
	}
	result, block := m.callback(c.arg(1), c, 0, &value{Kind: model.TestInfo, Text: "step"})
	if block.Args = c.args; result.Is(model.Promise) {
		return result
	}
	return m.promiseOf(result)
}

func (m *machine) runDeclaredTests() {
	for ; len(m.declared) > 0; m.declared = m.declared[1:] {
		m.runTest(m.declared[0])
	}
}

func (m *machine) runTest(test *declaredTest) {
	m.unit.Tests = append(m.unit.Tests, test.Test)
	for each := test.group; each != nil; each = each.parent {
		test.Skipped = test.Skipped || each.Skipped
		test.MustFail = test.MustFail || each.mustFail
	}
	if test.function == nil {
		return
	}
	setUp := m.runSetUp(test.group)
	runs := m.runRoutine(&test.routine, model.Body)
	test.Before, test.Body = setUp, runs[len(runs)-1]
	if fixtures := runs[:len(runs)-1]; len(fixtures) > 0 {
		test.Before = distinct(slices.Concat(setUp, fixtures))
	}
	test.After = m.runTearDown(test.group)
	for _, runs := range [][]*model.Run{test.Before, {test.Body}, test.After} {
		for _, run := range runs {
			run.Tests = append(run.Tests, test.Test)
		}
	}
	for _, s := range append(sureSkips.InAll(test.Before), sureSkips.In(test.Body.Steps)...) {
		test.Skipped, test.MustFail = test.Skipped || s.Name != "fail", test.MustFail || s.Name == "fail"
	}
}

var sureSkips = model.NewFilter(func(s *step) bool { return s.Kind == model.Skip && s.AlwaysSkips() })

// runSetUp gives the runs of the hooks, and of their fixtures, that come before each test of a suite.
func (m *machine) runSetUp(g *group) []*model.Run {
	if g == nil {
		return nil
	}
	outer := m.runSetUp(g.parent)
	// A function that no test calls may declare more hooks after the first tests have run.
	if hooks := len(outer) + len(g.before); g.setUpHooks != hooks {
		g.setUp, g.setUpHooks = slices.Clone(outer), hooks
		for _, hook := range g.before {
			g.setUp = append(g.setUp, m.runRoutine(hook, model.Setup)...)
		}
		g.setUp = slices.Clip(distinct(g.setUp))
	}
	return g.setUp
}

// runTearDown gives the runs of the hooks that come after each test of a suite.
func (m *machine) runTearDown(g *group) []*model.Run {
	if g == nil {
		return nil
	}
	for _, hook := range g.after[len(g.ownTearDown):] {
		runs := m.runRoutine(hook, model.Teardown)
		g.ownTearDown = append(g.ownTearDown, runs[len(runs)-1])
	}
	if outer := m.runTearDown(g.parent); len(g.tearDown) != len(g.ownTearDown)+len(outer) {
		g.tearDown = slices.Clip(slices.Concat(g.ownTearDown, outer))
	}
	return g.tearDown
}

// distinct drops repeats, and keeps the order.
func distinct[T comparable](items []T) []T {
	seen := make(map[T]bool, len(items))
	return slices.DeleteFunc(slices.Clone(items), func(item T) bool {
		isRepeat := seen[item]
		seen[item] = true
		return isRepeat
	})
}

func (m *machine) runRoutine(r *routine, kind model.RunKind) []*model.Run {
	if r.runs != nil {
		return r.runs
	}
	c := call{node: r.node, name: r.name, receiver: m.mochaContext(), unseen: true}
	fixtures := &fixtureRequest{set: r.fixtures}
	if r.isStep {
		c.args, c.receiver = m.stepArguments(r.function, fixtures), nil
	} else if m.unit.Framework == suite.Playwright {
		c.args = []*value{{Kind: model.Fixtures, Impl: fixtures}, testInfo()}
		m.runAutomaticFixtures(fixtures)
	}
	function, isClosure := r.function.Impl.(*closure)
	written := r.node
	if isClosure && !r.node.Find(syntax.Node.IsFunction).Exists() {
		written = function.node
	}
	run := m.record(kind, written, func() {
		if isClosure {
			m.run.Root().Target = function.node
			if m.unit.Framework == suite.Cypress && !r.isStep && takesArgument(r.function) {
				m.emit(model.Opaque, function.node, "done") // Mocha fails the test unless this callback is called
			}
			m.await(m.runBody(function, c))
		} else {
			m.await(m.apply(r.function, c))
		}
	})
	run.Name = r.name
	r.runs = slices.Concat(fixtures.runs, []*model.Run{run})
	return r.runs
}
