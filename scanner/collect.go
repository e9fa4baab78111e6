package scanner

import (
	"cmp"
	"fmt"
	"slices"

	"e2e-review/scanner/finding"
	"e2e-review/scanner/finish"
	"e2e-review/scanner/model"
	"e2e-review/scanner/source"
	"e2e-review/scanner/syntax"
)

// report is a draft finding in a file's result. To keep cached results small, it lacks its Tests and the texts of its
// rule until complete adds them.
type report struct {
	finish.Draft
	Affects []int // indexes into the result's Tests
	Spares  []int // those of Affects that still prove their outcome
	Global  bool  // it affects each test that loads its file
	Unless  Condition
	Query   Query
}

// collector turns the hits in one unit into reports.
type collector struct {
	*result
	seen   map[hitKey]*report
	hits   []placedHit
	places map[*model.Test]int // indexes into Tests

	directives map[directiveKey][]directive
}

type hitKey struct {
	pattern *Pattern
	at      syntax.Node
}

type placedHit struct {
	Hit
	pattern *Pattern
	report  *report
}

// tests gives the tests that a hit affects.
func (h Hit) tests() []*model.Test {
	if h.Test != nil {
		return []*model.Test{h.Test}
	} else if h.Step != nil {
		return h.Step.Run.Tests
	}
	return nil
}

func (c *collector) add(pattern *Pattern, hit Hit, proposed finish.Proposal) {
	if !hit.At.Exists() && hit.Step != nil {
		hit.At = hit.Step.Node
	} else if !hit.At.Exists() {
		hit.At = hit.Test.Node
	}
	tests := hit.tests()
	switch {
	case hit.Question != "":
		if pattern.MissingProof && areSkipped(tests) {
			return // a doubt about a test that does not run is not worth reading
		}
	case neverRuns(hit, tests):
		hit.Question = "This code does not run at present. Is it meant to run again?"
		if pattern.MissingProof {
			hit.Severity = finding.P2
		}
	case pattern.takesProof(hit) && mayOnlyRecord(tests):
		hit.Question = "Is this spec there only to take screenshots or write a report?"
	}
	verdict := finding.Confirmed
	if hit.Question != "" {
		verdict = finding.Candidate
	}
	severity := cmp.Or(hit.Severity, pattern.Severity)
	key := hitKey{pattern, hit.At}
	known := c.seen[key]
	if known == nil || hit.Ask != nil { // each test may get another answer
		known = &report{}
		c.seen[key] = known
		c.Reports = append(c.Reports, known)
	}
	proposed = known.Proposal.With(proposed)
	order := finding.Graver(&finding.Finding{Severity: severity, Verdict: verdict}, &known.Finding)
	if known.ID == "" || order < 0 {
		*known = c.newReport(pattern, hit, severity, verdict)
	}
	known.Proposal = proposed
	if known.Severity == severity && known.Verdict == verdict {
		for _, test := range tests {
			known.Affects = append(known.Affects, c.places[test])
			if severity == finding.P0 && hit.spares(pattern, test) {
				known.Spares = append(known.Spares, c.places[test])
			}
		}
	}
	if severity == finding.P0 || (pattern.Explains || pattern.MissingProof) && areSkipped(tests) {
		c.hits = append(c.hits, placedHit{hit, pattern, known})
	}
}

// spares reports whether a test keeps a working proof of its outcome in spite of a hit.
func (h Hit) spares(pattern *Pattern, test *model.Test) bool {
	return pattern.Spares && !h.SwallowsAll && test.ProofWithout(h.Step) != nil
}

// complete gives a copy of a report with its tests and the texts of its rule.
func (r report) complete(patterns []*Pattern, tests []finding.TestRef) *report {
	ownFix := r.Fix
	r.SetRule(patterns[slices.IndexFunc(patterns, func(p *Pattern) bool { return p.ID == r.ID })].Rule)
	r.Fix = cmp.Or(ownFix, r.Fix)
	for _, index := range r.Spares {
		r.StillProven = append(r.StillProven, tests[index])
	}
	r.Tests = slices.Grow(r.Tests, len(r.Affects))
	for _, index := range r.Affects {
		r.Tests = append(r.Tests, tests[index])
	}
	return &r
}

// propose asks a pattern for the repair of a hit.
func propose(pass *Pass, hit Hit) finish.Proposal {
	if pass.pattern.Repair == nil {
		return finish.Proposal{}
	}
	proposed := finish.Proposal{ID: pass.pattern.ID, ByTest: len(hit.tests()) > 0}
	if plan := pass.pattern.Repair(pass, hit); plan != nil {
		proposed.Draft, proposed.Safe = plan.Draft(), plan.Safe
	}
	return proposed
}

// neverRuns reports whether a hit lies in dead code, or in tests that are all skipped.
func neverRuns(hit Hit, tests []*model.Test) bool {
	return hit.Step != nil && hit.Step.In(model.Dead) || areSkipped(tests)
}

// takesProof reports whether a hit is a P0 of a test's own, which a `.only` is not.
func (p *Pattern) takesProof(hit Hit) bool {
	return cmp.Or(hit.Severity, p.Severity) == finding.P0 && !p.Mandatory && !hit.SwallowsAll
}

func mayOnlyRecord(tests []*model.Test) bool {
	return len(tests) > 0 && !slices.ContainsFunc(tests, func(test *model.Test) bool { return !test.MayOnlyRecord() })
}

func areSkipped(tests []*model.Test) bool {
	return len(tests) > 0 && !slices.ContainsFunc(tests, func(test *model.Test) bool { return !test.Skipped })
}

func (c *collector) newReport(pattern *Pattern, hit Hit, severity finding.Severity, verdict finding.Verdict) report {
	file, span := hit.At.Tree().File, hit.At.Span()
	if hit.From.Exists() {
		span.Start = hit.From.Span().Start
	}
	code := hit.At
	if hit.Test != nil && hit.At == hit.Test.Node {
		code = hit.At.Callee()
		span.End = max(code.Span().End, hit.At.Argument(0).Span().End)
	}
	r := report{Unless: hit.Unless, Query: hit.Ask, Global: hit.SwallowsAll && hit.Step.Run.Kind == model.TopLevel}
	r.Anchor, r.Finding = hit.At.Span(), finding.Finding{
		ID: pattern.ID, Severity: severity, Verdict: verdict, Also: slices.Clone(hit.Also),
		Location: Locate(file, span), Message: hit.Message, Question: hit.Question, Code: code.Normalized(),
		Fix: hit.Fix, Excused: hit.Excused,
	}
	r.Source = file.Shown(r.Line)
	if tests := hit.tests(); len(tests) > 0 && tests[0].Node.Contains(hit.At) {
		r.Test = tests[0].Title
	}
	for _, note := range slices.Concat(helperChain(hit), hit.Notes) {
		r.Evidence = append(r.Evidence, finding.Evidence{Location: Locate(note.At.Tree().File, note.At.Span()), Note: note.Text})
	}
	if !pattern.Mandatory {
		r.Comment = c.commentFor(pattern, hit, r.Line)
	}
	return r
}

// maxChain bounds the helper chain in a finding's evidence.
const maxChain = 8

// helperChain gives the calls that lead from a test to a step in a helper, outermost first.
func helperChain(hit Hit) []Note {
	var chain []Note
	if hit.Step == nil || hit.Step.Run.Kind == model.Standalone || hit.Step.Run.Function.Contains(hit.At) {
		return nil
	}
	for block := range hit.Step.Ancestors() {
		if block.Kind == model.Call && block.Node != hit.At {
			chain = append(chain, Note{block.Node, fmt.Sprintf("calls `%s`", block.Name)})
		}
	}
	slices.Reverse(chain)
	return chain[:min(len(chain), maxChain)]
}

// Locate gives the lines and columns of a span.
func Locate(file *source.File, span source.Span) finding.Location {
	at := finding.Location{File: file.Path}
	at.Line, at.Column = file.Position(span.Start)
	at.EndLine, at.EndColumn = file.Position(span.End)
	return at
}

// finish joins each finding of a missing proof to the one that explains it, and names the test around each finding that lacks one.
func (c *collector) finish(unit *model.Unit) {
	byTest := map[*model.Test][]placedHit{}
	for _, hit := range c.hits {
		for _, test := range hit.tests() {
			byTest[test] = append(byTest[test], hit)
		}
	}
	joined := map[*report]bool{}
	for _, hit := range c.hits {
		if hit.pattern.MissingProof && len(hit.tests()) > 0 {
			if cause := causeOf(hit, byTest[hit.tests()[0]]); cause != nil {
				cause.Also = append(append(cause.Also, hit.report.ID), hit.report.Also...)
				joined[hit.report] = true
			}
		}
	}
	c.Reports = slices.DeleteFunc(c.Reports, func(r *report) bool { return joined[r] })
	titles := map[syntax.Node]string{}
	for _, test := range slices.Backward(unit.Tests) {
		titles[test.Node] = test.Title
	}
	for key, r := range c.seen {
		for n := key.at; r.Test == "" && n.Tree() == unit.Module.Tree; n = n.Parent() {
			r.Test = titles[n]
		}
	}
}

// explains reports whether a hit takes away a proof in the test's body, after the action that lacks one.
func (h placedHit) explains(gap placedHit) bool {
	if !h.pattern.Explains || h.Step == nil || h.Step.Run.Kind != model.Body {
		return false
	}
	return gap.Step == nil || h.Step.End > gap.Step.Index
}

// causeOf gives the gravest finding that explains why a test lacks a proof, or nil.
func causeOf(gap placedHit, others []placedHit) *report {
	var cause *report
	for _, other := range others {
		if !other.explains(gap) {
			continue
		}
		if cause == nil || finding.Graver(&other.report.Finding, &cause.Finding) < 0 {
			cause = other.report
		}
	}
	return cause
}
