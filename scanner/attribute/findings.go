package attribute

import (
	"fmt"
	"slices"
	"strings"

	"e2e-review/scanner/finding"
	"e2e-review/scanner/git"
)

// placed is a finding with what identifies it on both sides.
type placed struct {
	*finding.Finding
	file  string    // as the head calls it
	lines git.Lines // where the head has its anchor
	test  int       // the pair of the test around it, or 0
	tests []int     // the pairs of the tests that it affects
	// wholeTest means that its anchor is a test's declaration, so that its code tells nothing.
	wholeTest bool
	words     Bag
}

func (s *Side) place(f *finding.Finding) *placed {
	p := &placed{Finding: f, file: f.File, lines: OneLine(f.Line), words: BagOf(strings.Fields(f.Code))}
	if test := s.testAt(f.File, f.Line); test != nil {
		p.test, p.wholeTest = test.match.number, test.lines.Start == f.Line && test.column == f.Column
	}
	for _, ref := range f.Tests {
		if test := s.testAt(ref.File, ref.Line); test != nil {
			p.tests = append(p.tests, test.match.number)
		}
	}
	return p
}

// matchFindings finds the base's counterpart of each finding of the head. One old finding accounts for one new one only.
func (c *Comparison) matchFindings() {
	c.twins = map[*finding.Finding]*finding.Finding{}
	p := Pairing[*placed]{Matched: func(before, after *placed) { c.twins[after.Finding] = before.Finding }}
	for f := range c.Base.Findings {
		old := c.Base.place(f)
		old.file, old.lines = c.NewPath(f.File), c.NewLines(f.File, f.Line)
		p.Before = append(p.Before, old)
	}
	for f := range c.Head.Findings {
		p.After = append(p.After, c.Head.place(f))
	}
	p.ByKey(func(f *placed) string { return fmt.Sprint(f.ID, f.test, f.file, f.lines, f.Code) })
	p.ByKey(func(f *placed) string { return fmt.Sprint(f.ID, f.test, f.file, f.Code) })
	p.ByKey(func(f *placed) string { return unless(f.test == 0, fmt.Sprint(f.ID, f.test, f.Code)) })
	p.ByKey(func(f *placed) string { return unless(f.wholeTest, f.ID+f.file+f.Code) })
	p.ByKey(func(f *placed) string { return unless(f.wholeTest, f.ID+f.Code) })
	p.ByScore(editedTwin)
}

// editedTwin scores two findings that may be one defect although its code was edited or moved into a helper.
func editedTwin(before, after *placed) float64 {
	if before.ID != after.ID && !slices.Contains(before.Also, after.ID) && !slices.Contains(after.Also, before.ID) {
		return 0
	}
	likeness := before.words.Likeness(after.words)
	samePlace := before.test == after.test && (before.test != 0 || before.file == after.file)
	sharesTest := slices.ContainsFunc(before.tests, func(test int) bool { return slices.Contains(after.tests, test) })
	switch {
	case samePlace && before.file == after.file && holds(before.lines, after.Line) && likeness >= 0.5:
		return 2 + likeness
	case samePlace && (likeness >= 0.8 || before.wholeTest && after.wholeTest):
		return 1 + likeness
	case sharesTest && (!samePlace || before.MissingProof && after.MissingProof):
		return 0.1 + likeness
	case samePlace && before.test != 0 && after.Severity == finding.P0: // the test had this gap in other words
		return 0.05 + likeness/20
	}
	return 0
}

// Twin gives the finding of the base that one of the head's Findings continues, or nil.
func (c *Comparison) Twin(f *finding.Finding) *finding.Finding { return c.twins[f] }

func (c *Comparison) attribution(f *finding.Finding) finding.Attribution {
	twin := c.twins[f]
	switch {
	case twin != nil && finding.Graver(f, twin) >= 0, c.isOlder(f, twin):
		return finding.PreExisting
	case twin == nil && c.writes(f):
		return finding.Introduced
	}
	return finding.Worsened
}

// writes reports whether the change wrote a line of a finding's anchor.
func (c *Comparison) writes(f *finding.Finding) bool {
	return slices.ContainsFunc(c.Writing(f.File, git.Lines{Start: f.Line, End: f.EndLine + 1}), func(h Hunk) bool { return h.New.End > h.New.Start })
}
