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
	// Declaration is the call of `test`. It is elsewhere than Test when a wrapper makes that call for several tests.
	Declaration Range
	// ExpectsNoChange means that the title promises that something stays as it is, which may well hold without the action.
	ExpectsNoChange bool

	Assertion *Site   // the primary assertion; nil when there is none
	Action    *Site   // the action that the title is about; nil when there is none
	Between   []Site  // the actions after that one and before the primary assertion
	Next      *Site   // the first action after the primary assertion, without the callers that it shares with that one
	Handlers  []Range // the catch blocks around the primary assertion, where its failure may be thrown anew
	Proofs    []Range // wherever the test is meant to fail

	// CannotFail is set when the source already shows that the test has no assertion that can fail.
	CannotFail *finding.Check
	// Patterns are the IDs that the scan reported for the test. They name the cause of an unnoticed fault.
	Patterns []string
}

// Range is a part of a file.
type Range struct {
	File *source.File
	source.Span
}

// Site is a call that a fault goes into. It may lie in a helper.
type Site struct {
	Range
	// Subject is the receiver of an action, or the `expect` of an assertion. It is empty for any other proof.
	Subject source.Span
	Callers []Range // the calls that lead here from the test
}

func (r Range) location() finding.Location { return scanner.Locate(r.File, r.Span) }

// holds reports whether a stack frame lies in r. Columns are no use, since the patch shifts them.
func (r Range) holds(f playwright.Frame) bool {
	at := r.location()
	return f.File == at.File && at.Line <= f.Line && f.Line <= at.EndLine
}

func (s Site) subject() Range { return Range{s.File, s.Subject} }

// outermost gives the first call on the way to the site.
func (s Site) outermost() Range {
	if len(s.Callers) > 0 {
		return s.Callers[0]
	}
	return s.Range
}

// declares reports whether a test that Playwright lists is one that the plan stands for. A loop makes several.
func (p *Plan) declares(test playwright.Test) bool {
	at := p.Declaration.location()
	wrapped := at.File != p.Test.File || at.Line != p.Test.Line
	return test.File == at.File && test.Line == at.Line && (!wrapped || strings.Contains(test.Title(), p.Test.Title))
}

// cause gives the first of the likely patterns that the scan reported, or else the last of them.
func (p *Plan) cause(likely ...string) string {
	for _, id := range likely {
		if slices.Contains(p.Patterns, id) {
			return id
		}
	}
	return likely[len(likely)-1]
}
