// Package git gives the two sides of a change: a range of commits, the index, the working tree, or a patch.
package git

import (
	"cmp"
	"slices"

	"github.com/aymanbagabas/go-udiff/lcs"

	"e2e-review/scanner/source"
)

// Change is a project before and after a change. Close it when its snapshots are no longer read.
type Change struct {
	Base, Head source.Snapshot
	Range      string       // what is compared, in words
	Files      []FileChange // sorted by Path
	HeadCommit string       // the full ID, when Head is a commit

	repository *repository // nil for a patch
}

// FileChange is a file that differs between the two sides. Two different paths mean a rename.
type FileChange struct {
	Old string // empty for an added file
	New string // empty for a deleted file
	// Opaque means that a patch names the file as binary without its content, so both sides read as the disk does.
	Opaque bool
}

// Path is the file's new path, or the old one if it is deleted.
func (f FileChange) Path() string { return cmp.Or(f.New, f.Old) }

// Lines is the range of lines from Start up to, but not including, End. Lines start at 1.
// An empty range lies just before Start.
type Lines struct{ Start, End int }

// Hunk is a run of changed lines, without context.
type Hunk struct{ Old, New Lines }

// Hunks gives the changed lines of a file, in order. Line ends and encodings are no change.
func (c *Change) Hunks(file FileChange) ([]Hunk, error) {
	before, err := readLines(c.Base, file.Old)
	if err != nil {
		return nil, err
	}
	after, err := readLines(c.Head, file.New)
	if err != nil {
		return nil, err
	}
	var hunks []Hunk
	for _, edit := range lcs.DiffLines(before, after) {
		hunks = append(hunks, Hunk{Lines{edit.Start + 1, edit.End + 1}, Lines{edit.ReplStart + 1, edit.ReplEnd + 1}})
	}
	return hunks, nil
}

// Close ends the git processes that serve the snapshots.
func (c *Change) Close() {
	if c.repository != nil {
		c.repository.close()
	}
}

// readLines gives a file's decoded lines without their ends. The empty path has none.
func readLines(snapshot source.Snapshot, path string) ([]string, error) {
	if path == "" {
		return nil, nil
	}
	file, err := source.NewFiles(snapshot).Open(path)
	if err != nil {
		return nil, err
	}
	return source.SplitLines(file.Text), nil
}

// setFiles records the changed files that are the project's own.
func (c *Change) setFiles(files []FileChange) {
	c.Files = slices.DeleteFunc(files, func(file FileChange) bool { return source.InDependencies(file.Path()) })
	slices.SortFunc(c.Files, func(a, b FileChange) int { return cmp.Compare(a.Path(), b.Path()) })
}
