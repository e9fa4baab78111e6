package model

import (
	"iter"
	"slices"

	"e2e-review/scanner/syntax"
)

// StepKind is what a step does.
type StepKind uint8

// The kinds of step. Those from Call on are blocks, which hold other steps.
const (
	NoStep     StepKind = iota
	Action              // a user's gesture on Subject
	Navigation          // goto, visit, reload, back
	Assertion           // Check of Subject against Args
	Wait                // an explicit wait that fails if its event never comes
	Query               // a Cypress query, which requires its element to exist
	Request             // the test's own HTTP request
	Read                // samples the page once, into Result
	Locate              // narrows a Playwright locator
	Sleep               // waits for a time
	Settle              // waits for a load state
	Intercept           // page.route or cy.intercept
	Listen              // subscribes to the event in Args[0]
	Script              // runs a callback in the browser
	DOMQuery            // document.querySelector and its kin
	Command             // any other framework call, which proves nothing
	Opaque              // a call that could not be followed
	Declare             // declares a test, suite or hook, or configures one; Name is its path, such as "describe.only"
	Skip                // skips the test at run time, if Subject holds
	Discard             // Subject is computed and dropped
	Store               // a Cypress chain is put in a variable
	Mutation            // Name changes module-level state, which Target declares
	Assign              // the test sets the property Name of Subject, one of the page's objects, to Args[0]
	Throw
	Return
	Jump // break or continue

	Call     // a helper; Target is its function
	Callback // a function run by the framework or the language
	Branch   // holds one Arm for each way; Subject is the condition
	Arm      // Subject is what holds on this way, or nil
	Loop     // Subject is the collection or the condition
	Try      // code whose failure goes to Handler
	Handler  // catch, .catch(), a finally that returns, Promise.allSettled

	StepKinds = iota // how many there are
)

// Context is the set of special places that a step lies in.
type Context uint8

// The contexts.
const (
	Dead      Context = 1 << iota // never runs
	InEvent                       // a route handler, listener or timer
	InBrowser                     // a callback of evaluate or the like
	InRetry                       // toPass, expect.poll, or a should callback
	InForeign                     // a callback handed to code that could not be read
	InHandler
	InTeardown
)

// Fate is what becomes of a step's promise.
type Fate uint8

// The fates.
const (
	Sync     Fate = iota // there is none; Cypress commands are queued
	Floating             // nothing waits for it
	Awaited
	Returned // to a caller, whose own step then stands for it
	Handed   // to code that could not be read, or dropped on purpose with void
)

// Step is one thing that a test does.
type Step struct {
	Kind    StepKind
	Check   Check // for an Assertion
	Context Context
	Fate    Fate
	Negated bool // an Assertion with not; a Query whose element is asserted to be missing
	Soft    bool
	Polled  bool // expect.poll or toPass
	Queued  bool // a Cypress command
	Raced   bool // one of Promise.race or Promise.any

	Name    string
	Node    syntax.Node
	Target  syntax.Node
	Subject *Value
	Args    []*Value
	Result  *Value

	Run        *Run
	Parent     *Step
	Index, End int // it is Run.Steps[Index], and holds the steps before End

	Previous  *Step // the Cypress command that it is chained to
	Next      *Step // the one that goes on from it
	Handler   *Step // where a failure goes, for a Try or a promise with .catch()
	AwaitedIn *Step // the block in which its promise is awaited
	AwaitedAt int   // how many steps had run by then
	SkippedBy *Step // the Return, earlier in its function and under a condition, that may keep it from running

	memo *stepMemo
}

// stepMemo holds answers that are costly and often asked for again. Most steps are never asked.
type stepMemo struct {
	key, selector                 string
	words, written, named, target Words
}

func (s *Step) kept() *stepMemo {
	if s.memo == nil {
		s.memo = &stepMemo{}
	}
	return s.memo
}

// Arg gives an argument, or nil.
func (s *Step) Arg(position int) *Value {
	if position < 0 || position >= len(s.Args) {
		return nil
	}
	return s.Args[position]
}

// Option gives a property of the step's options object, with the argument that carries it.
func (s *Step) Option(name string) (option *Field, argument syntax.Node) {
	for i := len(s.Args) - 1; i >= 0; i-- {
		if field := s.Args[i].Field(name); field != nil && s.Args[i].Members.Class == nil {
			return field, s.Node.Argument(i)
		}
	}
	return nil, syntax.Node{}
}

// In reports whether the step lies in any of the contexts.
func (s *Step) In(context Context) bool { return s.Context&context != 0 }

// InFlow reports whether the step is part of what its test itself does.
func (s *Step) InFlow() bool { return !s.In(Dead | InEvent | InBrowser) }

// Inner gives all the steps that a block holds.
func (s *Step) Inner() []*Step { return s.Run.Steps[s.Index+1 : s.End] }

// Following gives the steps of the same run after s and all that it holds.
func (s *Step) Following() []*Step { return s.Run.Steps[s.End:] }

// Preceding gives the steps of the same run that start before s.
func (s *Step) Preceding() []*Step { return s.Run.Steps[:s.Index] }

// Holds reports whether inner is s or lies in it.
func (s *Step) Holds(inner *Step) bool {
	return s.Run == inner.Run && s.Index <= inner.Index && inner.Index < s.End
}

// Children yields the steps that stand directly in a block.
func (s *Step) Children() iter.Seq[*Step] {
	return func(yield func(*Step) bool) {
		for i := s.Index + 1; i < s.End && yield(s.Run.Steps[i]); {
			i = s.Run.Steps[i].End
		}
	}
}

// Ancestors yields the blocks around a step, innermost first.
func (s *Step) Ancestors() iter.Seq[*Step] {
	return func(yield func(*Step) bool) {
		for block := s.Parent; block != nil && yield(block); {
			block = block.Parent
		}
	}
}

// Enclosing gives the innermost block of a kind around the step, or nil.
func (s *Step) Enclosing(kind StepKind) *Step {
	for block := range s.Ancestors() {
		if block.Kind == kind {
			return block
		}
	}
	return nil
}

// Frame gives the innermost Call or Callback around the step.
func (s *Step) Frame() *Step {
	for block := range s.Ancestors() {
		if block.Kind == Call || block.Kind == Callback {
			return block
		}
	}
	return s
}

// Site gives the step, or the call that leads to it, that is written in the run's own function.
func (s *Step) Site() *Step {
	site := s
	for site.Parent != nil && !s.Run.Function.Contains(site.Node) {
		site = site.Parent
	}
	return site
}

// After reports whether s takes effect after other. A promise made earlier counts from where it is awaited.
func (s *Step) After(other *Step) bool {
	if s.Index >= other.End {
		return true
	}
	for each := s; each != nil && !each.Holds(other); each = each.Parent {
		if each.AwaitedAt > other.Index {
			return true
		}
	}
	return false
}

// Conditions gives the branches that decide whether the step runs, outermost first: those around it, and those whose
// early return may keep it from running.
func (s *Step) Conditions() []*Step {
	var branches []*Step
	seen := map[*Step]bool{}
	s.HasCondition(func(branch *Step) bool {
		if !seen[branch] {
			seen[branch], branches = true, append(branches, branch)
		}
		return false
	})
	slices.Reverse(branches)
	return branches
}

// HasCondition reports whether one of the step's Conditions matches.
func (s *Step) HasCondition(matches func(branch *Step) bool) bool {
	for each := s; each != nil; each = each.Parent {
		if each.Kind == Branch && each != s && matches(each) {
			return true
		}
		for exit := each.SkippedBy; exit != nil && (each.Parent == nil || exit != each.Parent.SkippedBy); exit = exit.SkippedBy {
			for block := exit.Parent; !block.Holds(each); block = block.Parent {
				if block.Kind == Branch && matches(block) {
					return true
				}
			}
		}
	}
	return false
}

// IsConditional reports whether the step has any Conditions.
func (s *Step) IsConditional() bool { return s.HasCondition(func(*Step) bool { return true }) }

// DependsOn reports whether a branch is among the step's Conditions.
func (s *Step) DependsOn(branch *Step) bool {
	return s.HasCondition(func(each *Step) bool { return each == branch })
}
