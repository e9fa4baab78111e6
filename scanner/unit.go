package scanner

import (
	"slices"

	"e2e-review/scanner/finding"
	"e2e-review/scanner/finish"
	"e2e-review/scanner/flow"
	"e2e-review/scanner/model"
	"e2e-review/scanner/syntax"
	"e2e-review/scanner/work"
)

// result is all that is kept of one file's analysis. It is plain data, so that it can be cached.
type result struct {
	Reports      []*report
	Limitations  []finding.Limitation
	Secrets      []finding.Secret
	Tests        []finding.TestRef
	Suites       []string
	Context      []string // other files that its tests run code in
	Facts        []any    // in the order of Session.facts
	Traits       traits
	Waivers      []finish.Comment // its JUSTIFIED comments
	DefinesSteps bool
}

func (s *Session) result(path string) *result {
	return s.results.Get(path, func() *result {
		if s.recent == nil {
			return s.savedResult(path)
		}
		mayBeStale := s.mayBeStale != nil && s.mayBeStale(path)
		holds := func(question flow.Question, answer string) bool { return mayBeStale || s.Answer(question) == answer }
		return s.recent.Get(path, holds, func() (*result, map[flow.Question]string) {
			reader := s.NewReader()
			return s.analyze(path, reader), reader.Answers()
		})
	})
}

// savedResult gives a file's result from the cache, or else analyses the file and adds it to the cache.
func (s *Session) savedResult(path string) *result {
	saved := s.request.Saved
	found := saved.result(path)
	if found == nil {
		reader := s.NewReader()
		found = s.analyze(path, reader)
		hasFailed := slices.ContainsFunc(found.Limitations, func(l finding.Limitation) bool { return l.Incomplete })
		if saved != nil && !hasFailed { // a failure may not recur
			saved.results.Put(path, found, reader.Answers())
		}
		s.Release(path)
	}
	s.credentials.add(found.Secrets, nil)
	return found
}

// HasResult reports whether a review has needed a file's analysis.
func (s *Session) HasResult(path string) bool {
	_, known := s.results.Known(path)
	return known
}

// SharesResult reports whether two sessions have both reviewed a file with one analysis.
func (s *Session) SharesResult(other *Session, path string) bool {
	own, known := s.results.Known(path)
	others, _ := other.results.Known(path)
	return known && own == others
}

func (s *Session) analyze(path string, reader *flow.Reader) *result {
	out := &collector{result: &result{Facts: make([]any, len(s.facts))}, seen: map[hitKey]*report{}}
	work.Guard(&out.Limitations, path, "the analysis", func() {
		if err := s.withUnit(path, reader, func(unit *model.Unit) {
			out.describe(unit)
			s.runPatterns(unit, reader, out)
		}); err != nil {
			out.Limitations = append(out.Limitations, finding.Limitation{File: path, Message: err.Error(), Incomplete: true})
		}
	})
	return out.result
}

func (s *Session) withUnit(path string, reader *flow.Reader, use func(*model.Unit)) error {
	inspector := s.request.Inspector
	if inspector == nil || !s.inScope(path) {
		return reader.AnalyzeBriefly(path, use)
	} else if !inspector.HasRoom() {
		return reader.AnalyzeBriefly(path, func(unit *model.Unit) {
			use(unit)
			inspector.Inspect(unit, false)
		})
	}
	unit, err := reader.Analyze(path)
	if err == nil {
		use(unit)
		inspector.Inspect(unit, true)
	}
	return err
}

func (s *Session) runPatterns(unit *model.Unit, reader *flow.Reader, out *collector) {
	var byKind [model.StepKinds][]*model.Step
	for step := range unit.Steps() {
		byKind[step.Kind] = append(byKind[step.Kind], step)
	}
	for _, pattern := range s.request.Patterns {
		if pattern.WholeTests && unit.DefinesSteps {
			continue
		}
		pass := &Pass{Reader: reader, shared: &s.shared, facts: s.facts, Unit: unit, pattern: pattern, out: out}
		work.Guard(&out.Limitations, unit.Module.Path(), pattern.ID, func() {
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
				fact.compute(pass)
			}
		})
	}
	out.finish(unit)
}

// describe keeps what the review says of a unit besides its findings.
func (c *collector) describe(unit *model.Unit) {
	for _, gap := range unit.Gaps {
		limitation := finding.Limitation{File: gap.Node.Path(), Line: gap.Node.Line(), Message: gap.Message}
		c.Limitations = append(c.Limitations, limitation)
	}
	c.Limitations, c.DefinesSteps = append(c.Limitations, unreadParts(unit)...), unit.DefinesSteps
	c.places = make(map[*model.Test]int, len(unit.Tests))
	for i, test := range unit.Tests {
		c.places[test] = i
		c.Tests = append(c.Tests, RefOf(test))
		title := test.Title
		for group := range test.Groups() {
			if group.Title != "" {
				title = group.Title
			}
		}
		if len(c.Suites) == 0 || c.Suites[len(c.Suites)-1] != title {
			c.Suites = append(c.Suites, title)
		}
	}
	var called []*syntax.Tree
	for step := range unit.Steps() {
		if step.Kind == model.Call && !slices.Contains(called, step.Target.Tree()) {
			called, c.Context = append(called, step.Target.Tree()), append(c.Context, step.Target.Path())
		}
	}
	c.Traits, c.Waivers = traitsOf(unit), justifications(unit.Module.Tree)
}

// RefOf names a test.
func RefOf(test *model.Test) finding.TestRef {
	return finding.TestRef{File: test.Node.Path(), Line: test.Node.Line(), Title: test.Title}
}
