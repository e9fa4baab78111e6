package scanner

import (
	"fmt"
	"slices"

	"e2e-review/scanner/finding"
	"e2e-review/scanner/model"
)

// result is all that is kept of one file's analysis.
type result struct {
	reports     []*report
	limitations []finding.Limitation
	secrets     []string
	tests       []finding.TestRef
	suites      []string
	context     []string // other files that its tests run code in
	facts       map[AnyFact]any
	traits      traits
}

func (s *Session) result(path string) *result {
	return s.results.Get(path, func() *result {
		out := &collector{result: &result{facts: map[AnyFact]any{}}, seen: map[hitKey]*report{}}
		out.guard(path, "the analysis", func() {
			unit, err := s.Analyze(path)
			if err != nil {
				out.limitations = append(out.limitations, finding.Limitation{File: path, Message: err.Error(), Incomplete: true})
				return
			}
			out.describe(unit)
			s.runPatterns(unit, out)
			if s.request.Inspect != nil {
				s.request.Inspect(unit)
			}
		})
		return out.result
	})
}

// guard keeps a fault in one part from costing the rest of the review.
func (c *collector) guard(path, part string, run func()) {
	defer func() {
		if fault := recover(); fault != nil {
			message := fmt.Sprintf("%s failed on this file, which is a fault in e2e-review: %v", part, fault)
			c.limitations = append(c.limitations, finding.Limitation{File: path, Message: message, Incomplete: true})
		}
	}()
	run()
}

func (s *Session) runPatterns(unit *model.Unit, out *collector) {
	byKind := map[model.StepKind][]*model.Step{}
	for step := range unit.Steps() {
		byKind[step.Kind] = append(byKind[step.Kind], step)
	}
	for _, pattern := range s.request.Patterns {
		pass := &Pass{Session: s, Unit: unit, pattern: pattern, out: out}
		out.guard(unit.Module.Path(), pattern.ID, func() {
			for _, kind := range pattern.On {
				for _, step := range byKind[kind] {
					pattern.Step(pass, step)
				}
			}
			for _, test := range unit.Tests {
				if pattern.Test != nil && test.Body != nil {
					pattern.Test(pass, test)
				}
			}
			if pattern.Unit != nil {
				pattern.Unit(pass)
			}
			for _, fact := range pattern.Facts {
				out.facts[fact] = fact.compute(unit)
			}
		})
	}
	out.finish(unit)
}

// describe keeps what the review says of a unit besides its findings.
func (c *collector) describe(unit *model.Unit) {
	for _, gap := range unit.Gaps {
		limitation := finding.Limitation{File: gap.Node.Path(), Line: gap.Node.Line(), Message: gap.Message}
		c.limitations = append(c.limitations, limitation)
	}
	for _, region := range unit.Module.Tree.Errors() {
		message := "syntax error: this region was not reviewed, and the test around it is taken to assert"
		c.limitations = append(c.limitations, finding.Limitation{File: region.Path(), Line: region.Line(), Message: message})
	}
	for _, test := range unit.Tests {
		c.tests = append(c.tests, RefOf(test))
		title := test.Title
		for group := range test.Groups() {
			if group.Title != "" {
				title = group.Title
			}
		}
		if len(c.suites) == 0 || c.suites[len(c.suites)-1] != title {
			c.suites = append(c.suites, title)
		}
	}
	for step := range unit.Steps() {
		if path := step.Target.Path(); step.Kind == model.Call && !slices.Contains(c.context, path) {
			c.context = append(c.context, path)
		}
	}
	c.traits = traitsOf(unit)
}

// RefOf names a test.
func RefOf(test *model.Test) finding.TestRef {
	return finding.TestRef{File: test.Node.Path(), Line: test.Node.Line(), Title: test.Title}
}
