package verify

import (
	"slices"
	"strings"

	"e2e-review/browser/playwright"
	"e2e-review/scanner"
	"e2e-review/scanner/finding"
	"e2e-review/scanner/source"
)

// Plan is all that the checks know of a test's source.
type Plan struct {
	Test    finding.TestRef
	Spec    string // the file that Playwright loads for it
	Config  string // the Playwright config that governs it; empty when there is none
	Refusal string // why it cannot be run at all
	// IsNamed means that the user asked for this very test or its spec. Any other is left out, and not blocked, if it is
	// skipped or no Playwright test of the chosen project.
	IsNamed bool

	// declaration is the call of `test`. It is elsewhere than Test when a wrapper makes that call for several tests.
	declaration region
	body        region // the block of its function; empty unless that is async
	promise     promise

	proofs  []*proof  // the likeliest to show the title's outcome first
	actions []*action // the one that the title is about, and one to try if that settles nothing
	waits   []region  // the steps that may wait for the page

	// cannotFail is set when the source already shows that the test has no assertion that can fail.
	cannotFail *finding.Check
	// patterns are the IDs that the scan reported for the test. They name the cause of an unnoticed fault.
	patterns []string
}

// region is a part of a file.
type region struct {
	file *source.File
	source.Span
}

// site is a call that a fault goes into. It may lie in a helper.
type site struct {
	region
	// subject is the `expect` of an assertion, or the receiver of another step. It is empty if there is none to replace.
	subject   source.Span
	canNegate bool     // the subject is Playwright's `expect`
	callers   []region // the calls that lead here from the test
}

// proof is a step at which the test is meant to fail.
type proof struct {
	site
	relevance int // how many of the title's topics it speaks of

	isObserved  bool // a run can tell whether it was reached: it is no throw, and no call of unread code
	isVacuous   bool // it holds whatever the app does
	isGeneric   bool // it shows only the frame of a page
	isOfEach    bool // it is made for each item of a list
	isAvoidable bool // a condition, a loop or a handler may keep it from failing the test

	failsAt []region // itself, the reads that it rests on, and the handlers that may throw its failure anew
	content []site   // the steps that find the elements which it requires, or which decide whether it runs
}

// action is a user's gesture that may bring about the title's outcome.
type action struct {
	site
	isPromised bool // the title says that it changes something
	isOutcome  bool // and names the very outcome that it brings about
	hasRival   bool // the title could mean an earlier action just as well
	// looksElsewhere means that the test goes on to ask the server, or to load another page, where older data may show.
	looksElsewhere bool

	proofs     []*proof // those after it, in the plan's order, without the next two
	echoes     []site   // assertions that only read its input back
	incidental []*proof // proofs that only keep the test in step with the page, before its own assertions
	helper     []site   // the call that holds it, if all the checks in that are incidental
	between    []site   // the actions after it and before the primary assertion
	next       []site   // the first action after that assertion, if any
}

func (r region) location() finding.Location { return scanner.Locate(r.file, r.Span) }

func (r region) text() string { return r.file.Text[r.Start:r.End] }

// holds reports whether a stack frame lies in r. Columns are no use, since the instrumentation shifts them.
func (r region) holds(f playwright.Frame) bool {
	at := r.location()
	return f.File == at.File && at.Line <= f.Line && f.Line <= at.EndLine
}

// outermost gives the first call on the way to the site.
func (s site) outermost() region {
	if len(s.callers) > 0 {
		return s.callers[0]
	}
	return s.region
}

func sitesOf(proofs []*proof) (sites []site) {
	for _, p := range proofs {
		if p.isObserved {
			sites = append(sites, p.site)
		}
	}
	return sites
}

// sites gives every site that a fault may go into.
func (p *Plan) sites() []site {
	sites := sitesOf(p.proofs)
	for _, proof := range p.proofs {
		sites = append(sites, proof.content...)
	}
	for _, a := range p.actions {
		sites = slices.Concat(sites, []site{a.site}, a.echoes, a.between, a.next)
	}
	return sites
}

// isSameGesture reports whether some actions start with one that is written just as the title's.
func (p *Plan) isSameGesture(actions []*action) bool {
	return len(actions) > 0 && actions[0].text() == p.actions[0].text()
}

// Declares reports whether a test that Playwright lists is one that the plan stands for. A loop makes several.
func (p *Plan) Declares(test playwright.Test) bool {
	at := p.declaration.location()
	wrapped := at.File != p.Test.File || at.Line != p.Test.Line
	return test.File == at.File && test.Line == at.Line && (!wrapped || strings.Contains(test.Title(), p.Test.Title))
}

// reported gives the first of some patterns that the scan reported, or "".
func (p *Plan) reported(patterns ...string) string {
	for _, id := range patterns {
		if slices.Contains(p.patterns, id) {
			return id
		}
	}
	return ""
}
