package flow

import (
	"fmt"

	"e2e-review/scanner/model"
	"e2e-review/scanner/source"
	"e2e-review/scanner/syntax"
)

// Past these bounds the file is refused. Each counts the helpers that it runs too.
const (
	maxWork    = 5_000_000 // expressions evaluated, and items copied
	maxSteps   = 1_000_000
	maxNesting = 5 * syntax.MaxDepth // a stack overflow could not be recovered from
)

// Past these bounds a call is not followed, and becomes an Opaque step.
const (
	maxCallDepth = 200
	maxReentry   = 3 // times that one function may be on the stack

	// To follow a call again in one run takes a credit. A file starts with some, and each first call earns more. That
	// keeps a diamond of helpers linear, however many tests call it.
	initialCredit = 50_000
	creditPerCall = 4
	freeWork      = 50_000 // most files end before that, and need keep no account
)

// budget is what the analysis of a unit has used.
type budget struct {
	work, stepCount, nesting int
	repeats                  int // credits taken, less those earned
	followedIn               map[site]*model.Run
	named                    map[string]bool // the bounds that already have a gap
}

type site struct{ call, function syntax.Node }

// refuse ends the analysis, since half of one would take what it has not reached for absent.
func (m *machine) refuse(limit int, of string) {
	panic(&source.LimitError{Path: m.unit.Module.Path(), Limit: fmt.Sprintf("analysis limit of %d %s", limit, of)})
}

// catchRefusal, when deferred, turns a refusal into an error.
func catchRefusal(err *error) {
	fault := recover()
	if refusal, ok := fault.(*source.LimitError); ok {
		*err = refusal
	} else if fault != nil {
		panic(fault)
	}
}

func (m *machine) spend(work int) {
	if m.work += work; m.work > maxWork {
		m.refuse(maxWork, "evaluated expressions")
	}
}

func (m *machine) countStep() {
	if m.stepCount++; m.stepCount > maxSteps {
		m.refuse(maxSteps, "steps")
	}
}

// descend counts a level of recursion, which the caller takes off m.nesting when it is done.
func (m *machine) descend() {
	if m.nesting++; m.nesting > maxNesting {
		m.refuse(maxNesting, "nested expressions and declarations")
	}
}

// admit reports whether the bounds let a call be followed, and counts it.
func (m *machine) admit(function syntax.Node, c call) bool {
	at := site{c.node, function}
	switch {
	case m.timesActive(function) >= maxReentry:
		return false // all of its code has been seen
	case m.frame.depth >= maxCallDepth || m.nesting >= 2*syntax.MaxDepth:
		m.cut(c.node, fmt.Sprintf("calls are followed at most %d deep", maxCallDepth))
		return false
	case m.work < freeWork:
	case m.followedIn[at] != m.run:
		m.followedIn[at] = m.run
		m.repeats -= creditPerCall
	case m.repeats >= initialCredit:
		m.cut(c.node, fmt.Sprintf("helpers that repeat their calls over %d times are not followed further", initialCredit))
		return false
	default:
		m.repeats++
	}
	return true
}

func (m *machine) timesActive(function syntax.Node) (times int) {
	for _, each := range m.active {
		if each == function {
			times++
		}
	}
	return times
}

// cut names a bound under the limitations, where the unit first meets it.
func (m *machine) cut(call syntax.Node, bound string) {
	if !m.named[bound] {
		m.named[bound] = true
		m.gap(call, bound+", so this call and others like it are taken to assert")
	}
}
