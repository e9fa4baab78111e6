package attribute

import (
	"slices"
	"strings"

	"e2e-review/scanner/model"
)

// Test is a test on one side.
type Test struct {
	*model.Test
	Spec string // the file whose analysis declares it
	Pair *Pair

	home         string // Spec, as the head calls it
	suites       string
	deeds, lines Bag // what it does through its helpers, and how its own function is written
}

// Pair is one test on both sides. Before is nil for a new test, and After for one that is gone.
type Pair struct {
	Before, After *Test
	// Guessed means that only a likeness links the two: the test may have been rewritten for another purpose.
	Guessed bool

	number int
}

func (s *Side) listTests(home func(string) string) (tests []*Test) {
	s.byFile = map[string][]*Test{}
	for _, file := range s.Review.Files {
		unit := s.Unit(file)
		if unit == nil {
			continue
		}
		for _, declared := range unit.Tests {
			test := &Test{Test: declared, Spec: file, home: home(file)}
			for group := range declared.Groups() {
				test.suites += group.Title + "\x00"
			}
			tests = append(tests, test)
			s.byFile[declared.Node.Path()] = append(s.byFile[declared.Node.Path()], test)
		}
	}
	return tests
}

func (c *Comparison) pairTests() {
	add := func(before, after *Test) {
		pair := &Pair{Before: before, After: after, number: len(c.Pairs) + 1}
		c.Pairs = append(c.Pairs, pair)
		for _, test := range []*Test{before, after} {
			if test != nil {
				test.Pair = pair
			}
		}
	}
	p := Pairing[*Test]{Before: c.Base.listTests(c.NewPath), After: c.Head.listTests(strings.Clone), Matched: add}
	place := func(t *Test) string { return t.home + "\x00" + t.suites + t.Title }
	repeated := repeatedKeys(place, p.Before, p.After)
	p.ByKey(func(t *Test) string { return unless(repeated[place(t)], place(t)) })
	for _, test := range slices.Concat(p.Before, p.After) {
		test.sketch()
	}
	body := func(t *Test) string { return strings.Join(t.lines, "\x00") }
	p.ByKey(func(t *Test) string { return place(t) + body(t) })
	p.ByKey(func(t *Test) string { return t.home + t.Title + body(t) })
	p.ByKey(func(t *Test) string { return t.Title + body(t) })
	p.ByKey(func(t *Test) string { return unless(body(t) == "", t.home+body(t)+strings.Join(t.deeds, "\x00")) })
	p.ByKey(func(t *Test) string { return unless(body(t) == "", t.home+body(t)) })
	p.ByKey(body)
	p.Matched = func(before, after *Test) {
		add(before, after)
		before.Pair.Guessed = !isSurely(before, after)
	}
	p.ByScore(c.kinship)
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
func repeatedKeys(key func(*Test) string, sides ...[]*Test) map[string]bool {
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

// sketch notes what the test can be recognised by, apart from its title.
func (t *Test) sketch() {
	if t.Body == nil {
		return
	}
	var deeds, lines []string
	for _, step := range t.Body.Steps[1:] {
		isDeed := step.Kind <= model.Request || step.Kind == model.Opaque
		if isDeed {
			deeds = append(deeds, step.Key())
		}
		if (isDeed || step.Kind == model.Call) && t.Body.Function.Contains(step.Node) {
			lines = append(lines, step.Node.Normalized())
		}
	}
	t.deeds, t.lines = BagOf(deeds), BagOf(lines)
}

func (t *Test) titleWords() Bag { return BagOf(t.Promise().Words) }

// kinship scores two tests whose title, place or code differs. It is zero unless they are likely to be one.
func (c *Comparison) kinship(before, after *Test) float64 {
	title := before.titleWords().Likeness(after.titleWords())
	code := max(before.lines.Likeness(after.lines), before.deeds.Likeness(after.deeds)*0.9) // shared helpers make all tests alike
	sameFile := before.home == after.home
	inPlace := sameFile && holds(c.NewLines(before.Node.Path(), before.Node.Line()), after.Node.Line())
	switch {
	case before.Title == after.Title && sameFile:
		return 3 + code + BagOf([]string{before.suites}).Likeness(Bag{after.suites})
	case before.Title == after.Title && code >= 0.3:
		return 2 + code
	case inPlace && title+code >= 0.7:
		return 0.3 + (title+code)/2
	case sameFile && title+code >= 1.1, title+code >= 1.4, code >= 0.85:
		return (title + code) / 2
	}
	return 0
}

// isSurely reports whether a test is still meant to show what it did: its title is the same, or only trimmed.
func isSurely(before, after *Test) bool {
	kept := after.titleWords()
	return before.Title == after.Title || before.home == after.home && len(kept) > 0 && kept.Shared(before.titleWords()) == len(kept)
}

// testAt gives the first test that is declared around a line, or nil.
func (s *Side) testAt(file string, line int) *Test {
	for _, test := range s.byFile[file] {
		if holds(LinesOf(test.Node), line) {
			return test
		}
	}
	return nil
}
