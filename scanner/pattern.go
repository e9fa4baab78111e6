package scanner

import (
	"fmt"

	"e2e-review/scanner/finding"
	"e2e-review/scanner/fix"
	"e2e-review/scanner/flow"
	"e2e-review/scanner/model"
	"e2e-review/scanner/source"
	"e2e-review/scanner/syntax"
)

// Pattern is one kind of defect, found by asking the model about a step, a test or a whole unit.
type Pattern struct {
	finding.Rule

	On   []model.StepKind // the steps that Step is asked about
	Step func(*Pass, *model.Step)
	Test func(*Pass, *model.Test) // only for tests with a body
	Unit func(*Pass)
	// Repair plans the change that mends a hit, or gives nil. It is asked once for each run of the code.
	Repair func(*Pass, Hit) *fix.Plan
	// Systemic says what all its findings together show of the suite. It may be nil.
	Systemic func([]finding.Finding) []finding.Systemic

	Facts []AnyFact // what it needs to know of the suite's other files
	Asks  []any     // an example of each type that its hits have as Unless or Ask, so that they can be cached
	// Explains means that a P0 of this pattern takes a proof away, and so explains a finding of a MissingProof rule.
	Explains bool
	// Spares means that a P0 of this pattern breaks one step, so a test that has another proof is not false-green.
	Spares bool
	// WholeTests means that it judges all that a test does, and so cannot judge one BDD step.
	WholeTests bool
}

// Hit is a pattern's report of one defect.
type Hit struct {
	// Step is where the defect is. It gives the tests affected and the helper chain, and by default the anchor.
	Step *model.Step
	Test *model.Test // instead of Step, for a defect of a whole test
	At   syntax.Node // the anchor; hits with the same anchor are one finding
	From syntax.Node // where the marked span starts, if not at the anchor's start
	// Around is a larger statement above which a suppression comment counts too.
	Around syntax.Node

	Message  string
	Question string           // the fact that the source leaves open; it makes the hit a candidate
	Severity finding.Severity // if not the pattern's
	Fix      string           // if not the pattern's
	Excused  bool             // it would be a confirmed P0, but for what else the test does
	// SwallowsAll means that no proof works under it. Outside any test or hook, that holds for each test that loads its file.
	SwallowsAll bool
	Also        []string
	Notes       []Note
	// Unless, if set, withdraws the hit if it holds once the whole scope is analysed.
	Unless Condition
	// Ask, if set, is answered at that time too. Its answer gives the Message, or withdraws the hit.
	Ask Query
}

// Note is a place that a hit rests on.
type Note struct {
	At   syntax.Node
	Text string
}

// Pass is one pattern's view of one unit. It shows the rest of the project only through the unit's Reader, so no
// pattern can rest on something that the cache does not know of.
type Pass struct {
	*flow.Reader
	Unit    *model.Unit
	shared  *source.Memo[any, any]
	facts   []AnyFact
	pattern *Pattern
	out     *collector

	searches map[*model.Run]int
}

// Report records a hit.
func (p *Pass) Report(hit Hit) { p.out.add(p.pattern, hit, propose(p, hit)) }

// Mask keeps a credential's value out of every output.
func (p *Pass) Mask(value finding.Secret) { p.out.Secrets = append(p.out.Secrets, value) }

// Limit records something that the pattern could not see.
func (p *Pass) Limit(at syntax.Node, message string) {
	p.out.Limitations = append(p.out.Limitations, finding.Limitation{File: at.Path(), Line: at.Line(), Message: message})
}

// A pattern may search a run freeSearches times, or more while that looks at fewer than searchedSteps in all.
const freeSearches, searchedSteps = 20, 250_000

// MaySearch is asked before a costly search through the whole run of a step, so that a very long test stays linear.
// The first refusal is recorded as a limitation.
func (p *Pass) MaySearch(step *model.Step) bool {
	if p.searches == nil {
		p.searches = map[*model.Run]int{}
	}
	p.searches[step.Run]++
	over := p.searches[step.Run] - max(freeSearches, searchedSteps/len(step.Run.Steps))
	if over == 1 {
		p.Limit(step.Site().Node, fmt.Sprintf("%s was not checked from here to the end of this test, which has %d steps", p.pattern.ID, len(step.Run.Steps)))
	}
	return over < 1
}
