package model

import (
	"iter"
	"slices"
	"strings"

	"e2e-review/scanner/resolve"
	"e2e-review/scanner/suite"
	"e2e-review/scanner/syntax"
)

// Unit is the analysis of one E2E file: its tests, followed through helpers, and its other code, run by itself.
type Unit struct {
	Module    *resolve.Module
	Framework suite.Framework
	Tests     []*Test
	Runs      []*Run
	Gaps      []Gap
	Config    *Value // what a runner config exports
	// DefinesSteps means that it holds BDD step definitions. Its Tests are the Then steps, each only a part of a scenario.
	DefinesSteps bool

	atLoad map[string]int
}

// Gap is something that the analysis of a unit could not follow.
type Gap struct {
	Node    syntax.Node
	Message string
}

// RunKind is the reason that a function was run.
type RunKind uint8

// The kinds of run.
const (
	TopLevel   RunKind = iota // the file's own statements, and its suites' callbacks
	Body                      // a test
	Setup                     // a before hook
	Teardown                  // an after hook
	Fixture                   // its steps after use() are InTeardown
	Standalone                // a function that no test of this unit calls, run on its declared types
)

// Run is the steps of one function, in order, with all that it calls. Steps[0] is the block that holds the rest.
type Run struct {
	Kind     RunKind
	Name     string
	Function syntax.Node
	Steps    []*Step
	Tests    []*Test // the tests that it is part of

	answers map[any]any
}

// Root gives the block that holds the run's steps.
func (r *Run) Root() *Step { return r.Steps[0] }

// Test gives the test whose body the run is, or nil.
func (r *Run) Test() *Test {
	if r.Kind != Body {
		return nil
	}
	return r.Tests[0]
}

// Group is a suite, or the file itself.
type Group struct {
	Title       string
	Declaration *Step // nil for the file
	Parent      *Group
	Skipped     bool
	Settings    []*Step // test.use, describe.configure and the like
}

// Test is one declared test.
type Test struct {
	Title       string
	Node        syntax.Node // the call that gives the title: the declaration, or that of a wrapper around it
	Declaration *Step
	Group       *Group
	Skipped     bool // always
	MustFail    bool // test.fail
	Before      []*Run
	Body        *Run // nil when the test has none, or none that could be read
	After       []*Run

	Unit *Unit

	runs     []*Run
	promised []*Step
	promise  *Title
	proofs   []*Step
	outcomes []*Step
	words    Words
}

// DeclaresForCaller reports whether a Declare step is in a wrapper that takes its title from a caller, and that no test
// of the unit calls. What it declares counts where the wrapper is called.
func (s *Step) DeclaresForCaller() bool {
	return s.Run.Kind == Standalone && len(s.Args) > 1 && !s.Arg(0).Plain().Known && s.Arg(0).Op != Concat
}

// Focuses reports whether a Declare step, which may be nil, has `.only`.
func (s *Step) Focuses() bool { return s != nil && slices.Contains(strings.Split(s.Name, "."), "only") }

// IsFocused reports whether a test or one of its suites has `.only`.
func (t *Test) IsFocused() bool {
	for group := range t.Groups() {
		if group.Declaration.Focuses() {
			return true
		}
	}
	return t.Declaration.Focuses()
}

// Groups yields the suites around a test, innermost first.
func (t *Test) Groups() iter.Seq[*Group] {
	return func(yield func(*Group) bool) {
		for group := t.Group; group != nil && yield(group); {
			group = group.Parent
		}
	}
}

// Runs gives the test's fixtures, hooks and body in order.
func (t *Test) Runs() []*Run {
	if t.runs == nil && t.Body != nil {
		t.runs = slices.Concat(t.Before, []*Run{t.Body}, t.After)
	}
	return t.runs
}

// Steps yields everything that the test does, its hooks and fixtures included.
func (t *Test) Steps() iter.Seq[*Step] {
	return func(yield func(*Step) bool) {
		for _, run := range t.Runs() {
			for _, step := range run.Steps {
				if step.InFlow() && !yield(step) {
					return
				}
			}
		}
	}
}

// StepsAfter yields those of the test's Steps that start after one of them.
func (t *Test) StepsAfter(first *Step) iter.Seq[*Step] {
	return func(yield func(*Step) bool) {
		from := first.Index + 1
		for _, run := range t.Runs()[slices.Index(t.Runs(), first.Run):] {
			for _, step := range run.Steps[from:] {
				if step.InFlow() && !yield(step) {
					return
				}
			}
			from = 0
		}
	}
}

// Steps yields every step of the unit.
func (u *Unit) Steps() iter.Seq[*Step] {
	return func(yield func(*Step) bool) {
		for _, run := range u.Runs {
			for _, step := range run.Steps {
				if !yield(step) {
					return
				}
			}
		}
	}
}
