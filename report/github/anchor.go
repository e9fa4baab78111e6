package github

import (
	"slices"
	"strings"

	"e2e-review/report"
	"e2e-review/scanner/finding"
	"e2e-review/scanner/git"
	"e2e-review/scanner/source"
)

// contextLines is how many unchanged lines GitHub shows around a change.
const contextLines = 3

// anchor is a range of lines on the head's side of the diff.
type anchor struct{ first, last int }

// diffView knows which lines of the head a pull request's diff shows, and so can take a comment.
type diffView struct {
	change *git.Change
	head   *source.Files
	shown  source.Memo[string, []anchor]
}

func newDiffView(change *git.Change) *diffView {
	return &diffView{change: change, head: source.NewFiles(change.Head)}
}

// shows reports whether lines lie in one hunk.
func (v *diffView) shows(path string, lines anchor) bool {
	return slices.ContainsFunc(v.shown.Get(path, func() []anchor { return v.hunks(path) }), func(hunk anchor) bool {
		return hunk.first <= lines.first && lines.last <= hunk.last
	})
}

func (v *diffView) hunks(path string) []anchor {
	index := slices.IndexFunc(v.change.Files, func(file git.FileChange) bool { return file.New == path })
	if index < 0 {
		return nil
	}
	edits, _ := v.change.Hunks(v.change.Files[index]) // without them, the file's findings stay in the summary
	var hunks []anchor
	for _, edit := range edits {
		hunk := anchor{max(edit.New.Start-contextLines, 1), edit.New.End - 1 + contextLines}
		if last := len(hunks) - 1; last >= 0 && hunk.first <= hunks[last].last+1 {
			hunks[last].last = hunk.last
		} else {
			hunks = append(hunks, hunk)
		}
	}
	return hunks
}

// place gives the first line of a finding that the diff shows.
func (v *diffView) place(f finding.Finding) (anchor, bool) {
	for line := f.Line; line <= max(f.Line, f.EndLine); line++ {
		if at := (anchor{line, line}); v.shows(f.File, at) {
			return at, true
		}
	}
	return anchor{}, false
}

// suggestion gives a block that replaces whole lines with a finding's safe repair, or "". One click commits it,
// so text that was masked or escaped for display is never offered.
func (v *diffView) suggestion(f finding.Finding) (block string, at anchor) {
	if f.Repair == nil || !f.Repair.Safe {
		return "", at
	}
	before, after := source.SplitLines(f.Repair.Before), source.SplitLines(f.Repair.After)
	at = anchor{f.Repair.FirstLine, f.Repair.FirstLine + len(before) - 1}
	file, err := v.head.Open(f.File)
	if err != nil || len(before) == 0 || !v.shows(f.File, at) {
		return "", at
	}
	fence := report.Fence("suggestion", after...)
	if len(after) == 0 {
		fence = slices.Delete(fence, 1, 2) // no line at all, not an empty one
	}
	saved := source.SplitLines(file.Text)
	if at.last > len(saved) || !slices.Equal(saved[at.first-1:at.last], before) || !slices.Equal(fence[1:len(fence)-1], after) {
		return "", at
	}
	return strings.Join(fence, "\n"), at
}
