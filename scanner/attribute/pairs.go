package attribute

import (
	"slices"

	"e2e-review/scanner/git"
	"e2e-review/scanner/model"
	"e2e-review/scanner/suite"
	"e2e-review/scanner/work"
)

// Test is a test on one side.
type Test struct {
	*model.Test
	Spec string // the file whose analysis declares it
}

// Pair is one test on both sides. Before is nil for a new test, and After for one that is gone.
type Pair struct {
	Before, After *Test
	// Guessed means that only a likeness links the two: the test may have been rewritten for another purpose.
	Guessed bool
	Number  int // identifies it in the comparison, starting at 1
}

// match is a Pair without the steps of its tests.
type match struct {
	before, after *declaration
	guessed       bool
	number        int
}

// Pairs yields every analysed test of either side, one spec's at a time. A caller that keeps a pair keeps all the steps
// of its specs in memory.
func (c *Comparison) Pairs(yield func([]*Pair) bool) { c.pairsOf(c.matches, yield) }

// ChangedPairs is Pairs without the specs that do the very same on both sides, under the same settings.
func (c *Comparison) ChangedPairs(yield func([]*Pair) bool) {
	matches := c.matches
	if !c.mayChangeSettings() {
		matches = slices.DeleteFunc(slices.Clone(matches), func(m *match) bool { return c.doesSame(m.before.specOrNone(), m.after.specOrNone()) })
	}
	c.pairsOf(matches, yield)
}

func (c *Comparison) mayChangeSettings() bool {
	isChangedConfig := func(file string) bool { return c.Head.Suite.Config(file) == file && !c.doesSame(file, file) }
	holdsSettings := func(file git.FileChange) bool {
		return suite.MayHoldSettings(file.Old) || suite.MayHoldSettings(file.New)
	}
	return slices.ContainsFunc(c.changed, holdsSettings) || slices.ContainsFunc(c.Head.Review.Files, isChangedConfig)
}

// doesSame reports whether a file that the change leaves alone has the same steps and values on both sides.
func (c *Comparison) doesSame(oldPath, newPath string) bool {
	before, _ := c.Base.outlines.Known(oldPath)
	after, _ := c.Head.outlines.Known(newPath)
	return before.digest != 0 && before.digest == after.digest
}

func (c *Comparison) pairsOf(matches []*match, yield func([]*Pair) bool) {
	specsOf := func(m *match) [2]string { return [2]string{m.before.specOrNone(), m.after.specOrNone()} }
	for rest := matches; len(rest) > 0; {
		specs := specsOf(rest[0])
		var before, after *model.Unit
		work.Together(func() { before = c.Base.Unit(specs[0]) }, func() { after = c.Head.Unit(specs[1]) })
		var pairs []*Pair
		for ; len(rest) > 0 && specsOf(rest[0]) == specs; rest = rest[1:] {
			m := rest[0]
			pairs = append(pairs, &Pair{Before: m.before.in(before), After: m.after.in(after), Guessed: m.guessed, Number: m.number})
		}
		if !yield(pairs) {
			return
		}
	}
}

func (d *declaration) specOrNone() string {
	if d == nil {
		return ""
	}
	return d.spec
}

// in gives the declared test, with its steps, from an analysis of its spec.
func (d *declaration) in(unit *model.Unit) *Test {
	if d == nil {
		return nil
	}
	return &Test{Test: unit.Tests[d.index], Spec: d.spec}
}

func (s *Side) load(d *declaration) *Test { return d.in(s.Unit(d.spec)) }
