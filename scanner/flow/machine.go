package flow

import (
	"math"
	"slices"

	"e2e-review/scanner/model"
	"e2e-review/scanner/syntax"
)

// Short names for the model's types, which nearly every line here uses.
type (
	value = model.Value
	step  = model.Step
)

// stillOpen is the End of a block that is being filled.
const stillOpen = math.MaxInt

// machine analyses one unit. Nothing that it makes is shared with another, so units run in parallel.
type machine struct {
	reader *Reader
	unit   *model.Unit
	cursor
	*heap

	modules      map[*syntax.Tree]*scope
	types        map[syntax.Node]*value
	active       []syntax.Node        // the functions on the stack
	reached      map[syntax.Node]bool // the unit's own functions that have run
	unreached    []*value             // its functions and classes, in the order they were made
	group        *group
	declared     []*declaredTest
	aliases      map[string]*value // Cypress's
	caught       map[*value]*step  // promises whose owners all have a handler, with one of those
	attemptsRead map[*step]int     // for each Try, how many steps of its run noteAttempt has been through
	lastChain    *value
	commands     map[string]customCommand
	budget
}

// cursor is the place where the next step goes.
type cursor struct {
	run     *model.Run
	block   *step
	frame   frame
	context model.Context
}

// frame is one activation of a function.
type frame struct {
	block  *step
	result *value
	guard  *value // the conditions over the first return
	exit   *step  // the latest return, break or continue under a condition
	depth  int
}

func newMachine(reader *Reader, unit *model.Unit, memory *heap) *machine {
	return &machine{
		reader: reader, unit: unit, heap: memory, group: &group{Group: &model.Group{}},
		modules: map[*syntax.Tree]*scope{}, types: map[syntax.Node]*value{},
		reached: map[syntax.Node]bool{}, aliases: map[string]*value{}, caught: map[*value]*step{}, attemptsRead: map[*step]int{},
		budget: budget{followedIn: map[site]*model.Run{}, named: map[string]bool{}},
	}
}

// record gives the steps of body as a run of the unit.
func (m *machine) record(kind model.RunKind, function syntax.Node, body func()) *model.Run {
	run := &model.Run{Kind: kind, Function: function}
	m.unit.Runs = append(m.unit.Runs, run)
	m.within(run, body)
	return run
}

// aside runs body for its values alone.
func (m *machine) aside(body func()) { m.within(&model.Run{Kind: model.TopLevel}, body) }

func (m *machine) within(run *model.Run, body func()) {
	outer := m.cursor
	m.cursor = cursor{run: run}
	if outer.run != nil {
		m.frame.depth = outer.frame.depth + 1
	}
	if run.Kind == model.Teardown {
		m.context = model.InTeardown
	}
	root := m.open(model.Callback, run.Function, "")
	m.frame.block = root
	body()
	m.keep(root)
	m.cursor = outer
}

func (m *machine) emit(kind model.StepKind, node syntax.Node, name string) *step {
	m.countStep()
	index := len(m.run.Steps)
	s := m.steps.take()
	s.Kind, s.Node, s.Name, s.Context, s.SkippedBy = kind, node, name, m.context, m.frame.exit
	s.Run, s.Parent, s.Index, s.End = m.run, m.block, index, index+1
	m.run.Steps = append(m.run.Steps, s)
	return s
}

// emitCall emits the step of a framework call.
func (m *machine) emitCall(kind model.StepKind, c call) *step {
	s := m.emit(kind, c.node, c.name)
	s.Subject, s.Args = c.receiver, c.args
	return s
}

func (m *machine) open(kind model.StepKind, node syntax.Node, name string) *step {
	return m.enter(m.emit(kind, node, name))
}

// enter makes the latest step the block that takes the next ones.
func (m *machine) enter(block *step) *step {
	block.End = stillOpen
	m.block = block
	return block
}

// keep ends a block.
func (m *machine) keep(block *step) {
	block.End = len(m.run.Steps)
	m.block = block.Parent
}

// close ends a block, and drops it if nothing happened in it.
func (m *machine) close(block *step) (kept bool) {
	m.keep(block)
	if slices.ContainsFunc(block.Inner(), func(s *step) bool { return s.Kind != model.Arm }) {
		return true
	}
	m.run.Steps = m.run.Steps[:block.Index]
	return false
}

// in runs body in a special context.
func (m *machine) in(context model.Context, body func()) {
	outer := m.context
	m.context |= context
	body()
	m.context = outer
}

// neverRuns analyses code that cannot be reached, for the sake of the patterns that ask only how it is written.
func (m *machine) neverRuns(node syntax.Node, body func()) {
	if m.owns(node) {
		exit := m.frame.exit
		m.in(model.Dead, body)
		m.frame.exit = exit
	}
}

func (m *machine) isDead() bool { return m.context&model.Dead != 0 }

func (m *machine) owns(node syntax.Node) bool { return node.Tree() == m.unit.Module.Tree }

// moment marks a point of a run, so that the conditions that began after it can be told from the rest.
type moment struct {
	run   *model.Run
	index int
}

func (m *machine) now() moment { return moment{m.run, len(m.run.Steps)} }

// guardSince gives the conditions that began after a moment and still hold, or nil, with the innermost such block.
func (m *machine) guardSince(since moment) (guard *value, innermost *step) {
	for block := m.block; block != nil && (block.Run != since.run || block.Index >= since.index); block = block.Parent {
		if condition := m.conditionOf(block); condition != nil {
			guard = m.both(guard, condition)
			if innermost == nil {
				innermost = block
			}
		}
	}
	return guard, innermost
}

func (m *machine) conditionOf(block *step) *value {
	switch block.Kind {
	case model.Arm:
		return block.Parent.Subject
	case model.Loop, model.Handler:
		return block.Subject
	case model.Try:
		m.noteAttempt(block)
		return block.Subject
	case model.Callback:
		if block.In(model.InEvent) {
			return &value{Origin: model.App}
		} else if block.In(model.InForeign) {
			return &value{Origin: model.Outside}
		}
	}
	return nil
}

// noteAttempt records who decides whether the steps so far in a Try succeed. It goes on from where it last stopped,
// since it is asked at every write and return inside the Try.
func (m *machine) noteAttempt(try *step) {
	for _, s := range m.run.Steps[max(try.Index+1, m.attemptsRead[try]):] {
		switch {
		case try.Subject.FromApp():
			return
		case s.Kind == model.Opaque:
			try.Subject.Origin |= model.Outside
			m.attemptsRead[try] = s.Index + 1
		case s.Kind <= model.Read:
			try.Subject.Origin |= model.App
		}
	}
}
