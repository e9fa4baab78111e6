package attribute

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"e2e-review/scanner"
	"e2e-review/scanner/finding"
	"e2e-review/scanner/git"
	"e2e-review/scanner/model"
	"e2e-review/scanner/source"
)

// Cause cites the hunk that most likely made a finding: the nearest in code that its tests run, and else the first
// in a file that it depends on. It gives nothing if the change has no hunk in a suite.
func (c *Comparison) Cause(f *finding.Finding) []finding.Evidence {
	hunks := c.Writing(f.File, git.Lines{Start: f.Line, End: f.EndLine + 1})
	if len(hunks) == 0 {
		hunks = c.hunksRunBy(f)
	}
	for _, file := range c.filesBehind(f) {
		if len(hunks) == 0 {
			hunks = c.Hunks(file)
		}
	}
	if len(hunks) == 0 {
		return nil
	}
	distance := func(h Hunk) int {
		if h.File.New != f.File {
			return 1 << 30
		}
		return max(h.New.Start-f.Line, f.Line-h.New.End+1)
	}
	return []finding.Evidence{c.Cite(slices.MinFunc(hunks, func(a, b Hunk) int { return cmp.Compare(distance(a), distance(b)) }))}
}

// hunksRunBy gives the hunks in what a finding's tests do: those that take a proof away, or else those that make a
// value that the finding's line uses, or else any.
func (c *Comparison) hunksRunBy(f *finding.Finding) []Hunk {
	var proofs, values, others []Hunk
	for _, ref := range append([]finding.TestRef{{File: f.File, Line: f.Line}}, f.Tests...) {
		declared := c.Head.testAt(ref.File, ref.Line)
		if declared == nil {
			continue
		}
		test := c.Head.load(declared)
		others = append(others, c.WritingCode(test.Node)...)
		for step := range test.Steps() {
			others = append(append(others, c.WritingCode(step.Node)...), c.WritingCode(step.Target)...)
			if step.Node.Path() == f.File && step.Node.Line() == f.Line {
				for _, value := range step.Subject.Sources() {
					values = append(values, c.WritingCode(value.Node)...)
				}
			}
		}
		if before := declared.match.before; before != nil && f.MissingProof {
			for step := range c.Base.load(before).Steps() {
				if step.Kind < model.Call && step.IsProof() {
					proofs = append(proofs, c.RemovingCode(step.Node)...)
				}
			}
		}
	}
	if len(proofs)+len(values) > 0 {
		return slices.Concat(proofs, values)
	}
	return others
}

// filesBehind orders the changed files by how directly a finding rests on them.
func (c *Comparison) filesBehind(f *finding.Finding) (files []git.FileChange) {
	queue := []string{f.File}
	for _, evidence := range f.Evidence {
		queue = append(queue, evidence.File)
	}
	for _, test := range f.Tests {
		queue = append(queue, test.File)
	}
	for seen := map[string]bool{}; len(queue) > 0; queue = queue[1:] {
		if name := queue[0]; !seen[name] {
			seen[name] = true
			files = append(files, c.byNew[name])
			queue = append(queue, c.Head.Suite.Imports(name)...)
		}
	}
	for _, file := range c.changed { // such as the one that held the last use of a member
		if c.Base.Mentions(file.Old, strings.Fields(f.Code)...) {
			files = append(files, file)
		}
	}
	return slices.Concat(files, c.changed)
}

// Cite describes a hunk as the cause of a finding.
func (c *Comparison) Cite(h Hunk) finding.Evidence {
	removed, added := h.Old.End-h.Old.Start, h.New.End-h.New.Start
	note := fmt.Sprintf("caused by this hunk: `@@ -%d,%d +%d,%d @@`", gitStart(h.Old), removed, gitStart(h.New), added)
	if h.File.New == "" {
		note = "caused by deleting this file"
	}
	at, _ := c.Line(h.File.Path(), gitStart(h.New))
	if added > 1 {
		last, _ := c.Line(h.File.New, h.New.End-1)
		at.EndLine, at.EndColumn = last.EndLine, last.EndColumn
	}
	return finding.Evidence{Location: at, Note: note}
}

// gitStart numbers a range as a hunk header does: an empty one by the line before it.
func gitStart(lines git.Lines) int { return min(lines.Start, lines.End-1) }

// Line locates the text on a line of the head, or on the nearest that there is, and gives the whole line.
func (c *Comparison) Line(path string, line int) (finding.Location, string) {
	file, err := c.Head.Files.Open(path)
	if err != nil { // it is deleted
		return finding.Location{File: path, Line: 1, Column: 1, EndLine: 1, EndColumn: 1}, ""
	}
	last, _ := file.Position(len(strings.TrimRight(file.Text, "\r\n")))
	span := file.LineSpan(max(1, min(line, last)))
	text := file.Slice(span)
	return scanner.Locate(file, source.Span{Start: span.End - len(strings.TrimLeftFunc(text, unicode.IsSpace)), End: span.End}), text
}
