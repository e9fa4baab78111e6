package flow

import (
	"slices"

	"e2e-review/scanner/model"
	"e2e-review/scanner/syntax"
)

// fixtureSet is the fixtures of a test function, each after those that it may override.
type fixtureSet struct{ fixtures []*fixture }

// fixture is set up once for the unit, and all its tests share the steps.
type fixture struct {
	name       string
	definition *value
	automatic  bool
	declared   func() *value // a sample of its declared type, or nil

	started bool
	value   *value
	runs    []*model.Run // those of the fixtures that it needs, then its own
}

// fixtureRequest is the first parameter of a test, a hook or a fixture, with the runs behind what it has asked for.
type fixtureRequest struct {
	set  *fixtureSet
	runs []*model.Run
}

// fixtureUse is the use function of a fixture.
type fixtureUse struct{ fixture *fixture }

func (s *fixtureSet) all() []*fixture {
	if s == nil {
		return nil
	}
	return s.fixtures
}

func testFunction(set *fixtureSet) *value {
	return &value{Kind: model.Builtin, Text: "test", Impl: set}
}

func mergeTests(c call) *value {
	merged := &fixtureSet{}
	for _, test := range c.args {
		set, _ := test.Impl.(*fixtureSet)
		merged.fixtures = append(merged.fixtures, set.all()...)
	}
	merged.fixtures = lastOfEach(merged.fixtures)
	return testFunction(merged)
}

// lastOfEach drops what is repeated, as when two sets that are merged share a base.
func lastOfEach[T comparable](items []T) []T {
	slices.Reverse(items)
	items = distinct(items)
	slices.Reverse(items)
	return items
}

func (m *machine) extend(base *fixtureSet, c call) *value {
	extended := &fixtureSet{fixtures: append([]*fixture(nil), base.all()...)}
	if c.arg(0).Members == nil {
		return testFunction(extended)
	}
	top := m.modules[c.node.Tree()]
	for _, field := range c.arg(0).Members.Fields {
		added := &fixture{name: field.Name, definition: field.Value, declared: func() *value {
			for declared := range c.node.Field(syntax.FieldTypeArguments).Children() {
				if sample := m.fromType(declared, top).Get(field.Name); sample != nil {
					return sample
				}
			}
			return nil
		}}
		if field.Value.Is(model.Array) && m.itemAt(field.Value, 1).Is(model.Object) {
			options := m.itemAt(field.Value, 1)
			if added.definition, added.automatic = m.itemAt(field.Value, 0), options.Get("auto").IsTrue(); options.Get("option") != nil && !added.definition.Is(model.Function) {
				added.definition = &value{Origin: model.Environment}
			}
		}
		if function, ok := added.definition.Impl.(*closure); ok {
			function.expects = []*value{{Kind: model.Fixtures, Impl: &fixtureRequest{set: extended}}, {Impl: &fixtureUse{&fixture{}}}, testInfo()}
		}
		extended.fixtures = append(extended.fixtures, added)
	}
	return testFunction(extended)
}

func (m *machine) runAutomaticFixtures(request *fixtureRequest) {
	for _, each := range request.set.all() {
		if each.automatic {
			m.fixtureValue(&value{Impl: request}, each.name)
		}
	}
}

// fixtureValue sets up the latest fixture of a name. One that asks for its own name gets the one that it overrides.
func (m *machine) fixtureValue(fixtures *value, name string) *value {
	request, ok := fixtures.Impl.(*fixtureRequest)
	if !ok {
		return outside()
	}
	all := request.set.all()
	for i := len(all) - 1; i >= 0; i-- {
		if found := all[i]; found.name == name && (!found.started || found.runs != nil) {
			m.setUp(found, request.set)
			request.runs = append(request.runs, found.runs...)
			return found.value
		}
	}
	return m.builtinFixture(name)
}

func (m *machine) builtinFixture(name string) *value {
	switch kind := model.PlaywrightNames[name]; {
	case kind != model.Unknown:
		return &value{Kind: kind}
	case model.OptionFixtures[name]:
		return &value{Origin: model.Environment, Text: name}
	case name == "mount":
		return m.builtin("mount")
	case name == "playwright":
		return m.builtin("test")
	}
	return outside()
}

func (m *machine) setUp(f *fixture, set *fixtureSet) {
	if f.started {
		return
	}
	f.started = true
	request := &fixtureRequest{set: set, runs: []*model.Run{}}
	if function, ok := f.definition.Impl.(*closure); ok {
		args := []*value{{Kind: model.Fixtures, Impl: request}, {Impl: &fixtureUse{f}}, testInfo()}
		run := m.record(model.Fixture, function.node, func() { m.await(m.runBody(function, call{node: function.node, args: args})) })
		run.Name = f.name
		request.runs = append(request.runs, run)
	} else if !f.definition.Is(model.Function) {
		f.value = m.widen(f.definition) // test.use may replace it
	}
	if f.value == nil {
		f.value = outside()
	}
	if f.value.Kind == model.Unknown {
		f.value = conform(f.value, f.declared(), false)
	}
	if standard := m.builtinFixture(f.name); standard.Kind.IsPlaywright() {
		f.value = conform(f.value, standard, false)
	}
	f.runs = distinct(request.runs)
	if f.runs == nil {
		f.runs = []*model.Run{}
	}
}

// useFixture hands a fixture's value to the test. What the fixture does after that is teardown.
func (m *machine) useFixture(use *fixtureUse, c call) *value {
	use.fixture.value = m.either(nil, use.fixture.value, m.widen(c.arg(0)))
	c.arg(0).MarkUsed(model.Escaped)
	m.context |= model.InTeardown
	return m.promiseOf(m.undefined())
}
