package attribute

import (
	"slices"
	"strings"

	"e2e-review/scanner/git"
	"e2e-review/scanner/model"
	"e2e-review/scanner/work"
)

// declaration is what identifies a test on one side. It is small, so it can be kept for every test.
type declaration struct {
	spec          string // the file whose analysis declares it
	index         int    // among that file's tests
	title, suites string
	file          string // where its title is written
	lines         git.Lines
	column        int

	headSpec string // spec, as the head calls it
	match    *match

	// These are filled in only for a test that its title does not identify.
	steps, code, titleWords Bag // what it does through its helpers, and how its own function is written
}

func declarationsIn(unit *model.Unit) (tests []declaration) {
	for i, test := range unit.Tests {
		d := declaration{spec: unit.Module.Path(), index: i, title: test.Title, file: test.Node.Path(), lines: LinesOf(test.Node)}
		_, d.column = test.Node.Tree().File.Position(test.Node.Span().Start)
		for group := range test.Groups() {
			d.suites += group.Title + "\x00"
		}
		tests = append(tests, d)
	}
	return tests
}

func (s *Side) listTests(other *Side, headPath func(string) string) (tests []*declaration) {
	s.byFile = map[string][]*declaration{}
	for _, spec := range s.Review.Files {
		for _, test := range s.outlineOf(spec, other).tests {
			test.headSpec = headPath(spec)
			tests, s.byFile[test.file] = append(tests, &test), append(s.byFile[test.file], &test)
		}
	}
	return tests
}

func (c *Comparison) pairTests() {
	add := func(before, after *declaration) {
		m := &match{before: before, after: after, number: len(c.matches) + 1}
		c.matches = append(c.matches, m)
		for _, test := range []*declaration{before, after} {
			if test != nil {
				test.match = m
			}
		}
	}
	p := Pairing[*declaration]{Before: c.Base.listTests(c.Head, c.NewPath), After: c.Head.listTests(c.Base, strings.Clone), Matched: add}
	place := func(t *declaration) string { return t.headSpec + "\x00" + t.suites + t.title }
	repeated := repeatedKeys(place, p.Before, p.After)
	p.ByKey(func(t *declaration) string { return unless(repeated[place(t)], place(t)) })
	work.Together(func() { c.Base.describe(p.Before) }, func() { c.Head.describe(p.After) })
	body := func(t *declaration) string { return strings.Join(t.code, "\x00") }
	p.ByKey(func(t *declaration) string { return place(t) + body(t) })
	p.ByKey(func(t *declaration) string { return t.headSpec + t.title + body(t) })
	p.ByKey(func(t *declaration) string { return t.title + body(t) })
	p.ByKey(func(t *declaration) string {
		return unless(body(t) == "", t.headSpec+body(t)+strings.Join(t.steps, "\x00"))
	})
	p.ByKey(func(t *declaration) string { return unless(body(t) == "", t.headSpec+body(t)) })
	p.ByKey(body)
	p.Matched = func(before, after *declaration) {
		add(before, after)
		before.match.guessed = !keepsPurpose(before, after)
	}
	p.ByScore(c.similarity)
	for _, test := range p.Before {
		add(test, nil)
	}
	for _, test := range p.After {
		add(nil, test)
	}
}

func unless(excluded bool, key string) string {
	if excluded {
		return ""
	}
	return key
}

// repeatedKeys gives the keys that one of the sides has more than once.
func repeatedKeys(key func(*declaration) string, sides ...[]*declaration) map[string]bool {
	repeated := map[string]bool{}
	for _, tests := range sides {
		seen := map[string]bool{}
		for _, test := range tests {
			name := key(test)
			repeated[name], seen[name] = repeated[name] || seen[name], true
		}
	}
	return repeated
}

// describe notes what some tests can be recognised by when their titles are not enough.
func (s *Side) describe(tests []*declaration) {
	for _, d := range tests {
		test := s.load(d)
		if d.titleWords = BagOf(test.Promise().Words); test.Body == nil {
			continue
		}
		var steps, code []string
		for _, step := range test.Body.Steps[1:] {
			hasEffect := step.Kind <= model.Request || step.Kind == model.Opaque
			if hasEffect {
				steps = append(steps, step.Key())
			}
			if (hasEffect || step.Kind == model.Call) && test.Body.Function.Contains(step.Node) {
				code = append(code, step.Node.Normalized())
			}
		}
		d.steps, d.code = BagOf(steps), BagOf(code)
	}
}

// similarity scores two tests whose title, place or code differs. It is zero unless they are likely to be one.
func (c *Comparison) similarity(before, after *declaration) float64 {
	title := before.titleWords.Likeness(after.titleWords)
	code := max(before.code.Likeness(after.code), before.steps.Likeness(after.steps)*0.9) // shared helpers make all tests alike
	sameFile := before.headSpec == after.headSpec
	inPlace := sameFile && holds(c.NewLines(before.file, before.lines.Start), after.lines.Start)
	switch {
	case before.title == after.title && sameFile:
		return 3 + code + BagOf([]string{before.suites}).Likeness(Bag{after.suites})
	case before.title == after.title && code >= 0.3:
		return 2 + code
	case inPlace && title+code >= 0.7:
		return 0.3 + (title+code)/2
	case sameFile && title+code >= 1.1, title+code >= 1.4, code >= 0.85:
		return (title + code) / 2
	}
	return 0
}

// keepsPurpose reports whether a test is still meant to show what it did: its title is the same, or only trimmed.
func keepsPurpose(before, after *declaration) bool {
	kept := after.titleWords
	isTrimmed := len(kept) > 0 && kept.Shared(before.titleWords) == len(kept)
	return before.title == after.title || before.headSpec == after.headSpec && isTrimmed
}

// testAt gives the first test that is declared around a line, or nil.
func (s *Side) testAt(file string, line int) *declaration {
	if i := slices.IndexFunc(s.byFile[file], func(test *declaration) bool { return holds(test.lines, line) }); i >= 0 {
		return s.byFile[file][i]
	}
	return nil
}
