package attribute

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"sort"

	"e2e-review/scanner/git"
	"e2e-review/scanner/source"
	"e2e-review/scanner/syntax"
)

// Edits relates the files and lines of one side to those of the other.
type Edits struct {
	change       *git.Change
	byOld, byNew map[string]git.FileChange
	hunks        source.Memo[git.FileChange, []Hunk]
}

// Hunk is a run of changed lines, with its file.
type Hunk struct {
	git.Hunk
	File git.FileChange
}

func newEdits(change *git.Change) *Edits {
	e := &Edits{change: change, byOld: map[string]git.FileChange{}, byNew: map[string]git.FileChange{}}
	for _, file := range change.Files {
		e.byOld[file.Old], e.byNew[file.New] = file, file
	}
	delete(e.byOld, "")
	delete(e.byNew, "")
	return e
}

// Files gives every file that the change touches, the application's too.
func (e *Edits) Files() []git.FileChange { return e.change.Files }

// paths gives the changed files as each side calls them.
func (e *Edits) paths() (before, after []string) {
	return slices.Collect(maps.Keys(e.byOld)), slices.Collect(maps.Keys(e.byNew))
}

// Touches reports whether a path is changed, on either side.
func (e *Edits) Touches(file string) bool { return e.byOld[file].Old != "" || e.byNew[file].New != "" }

// NewPath gives the path that a file of the base has now. A deleted file keeps its own.
func (e *Edits) NewPath(old string) string { return cmp.Or(e.byOld[old].New, old) }

// Hunks gives the changed lines of a file.
func (e *Edits) Hunks(file git.FileChange) []Hunk {
	return e.hunks.Get(file, func() (all []Hunk) {
		hunks, _ := e.change.Hunks(file) // the review already names a file that cannot be read
		for _, hunk := range hunks {
			all = append(all, Hunk{hunk, file})
		}
		return all
	})
}

// Removing gives the hunks that take away or rewrite some lines of the base.
func (e *Edits) Removing(file string, lines git.Lines) []Hunk {
	return overlapping(e.Hunks(e.byOld[file]), lines, func(h *Hunk) git.Lines { return h.Old })
}

// Writing gives the hunks that write some lines of the head, or delete between them.
func (e *Edits) Writing(file string, lines git.Lines) []Hunk {
	return overlapping(e.Hunks(e.byNew[file]), lines, func(h *Hunk) git.Lines { return h.New })
}

// overlapping searches a file's hunks, which are in order on both sides. It is asked about every step of every test.
func overlapping(hunks []Hunk, lines git.Lines, side func(*Hunk) git.Lines) (found []Hunk) {
	first := sort.Search(len(hunks), func(i int) bool { return side(&hunks[i]).End > lines.Start })
	for i := first; i < len(hunks) && side(&hunks[i]).Start < lines.End; i++ {
		found = append(found, hunks[i])
	}
	return found
}

// RemovingCode is Removing for the lines of some code of the base, which may be absent.
func (e *Edits) RemovingCode(node syntax.Node) []Hunk {
	if !node.Exists() || !e.Touches(node.Path()) {
		return nil
	}
	return e.Removing(node.Path(), LinesOf(node))
}

// WritingCode is Writing for the lines of some code of the head, which may be absent.
func (e *Edits) WritingCode(node syntax.Node) []Hunk {
	if !node.Exists() || !e.Touches(node.Path()) {
		return nil
	}
	return e.Writing(node.Path(), LinesOf(node))
}

// AllLines is the whole of any file.
var AllLines = git.Lines{End: math.MaxInt}

// OneLine is the range of a single line.
func OneLine(line int) git.Lines { return git.Lines{Start: line, End: line + 1} }

// Overlap reports whether two ranges share a line, or an empty one lies between two lines of the other.
func Overlap(a, b git.Lines) bool { return a.Start < b.End && b.Start < a.End }

// NewLines gives where a line of the base is now: one line if it is unchanged, and else what its hunk wrote.
func (e *Edits) NewLines(file string, line int) git.Lines {
	shift := 0
	for _, hunk := range e.Hunks(e.byOld[file]) {
		if line < hunk.Old.Start {
			break
		} else if line < hunk.Old.End {
			return hunk.New
		}
		shift = hunk.New.End - hunk.Old.End
	}
	return OneLine(line + shift)
}

// LinesOf gives the lines that some code stands on.
func LinesOf(node syntax.Node) git.Lines {
	last, _ := node.Tree().File.Position(node.Span().End)
	return git.Lines{Start: node.Line(), End: last + 1}
}

func holds(lines git.Lines, line int) bool { return lines.Start <= line && line < lines.End }
