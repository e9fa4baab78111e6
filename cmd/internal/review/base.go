package review

import (
	"maps"
	"path/filepath"
	"slices"

	"e2e-review/scanner/attribute"
	"e2e-review/scanner/baseline"
	"e2e-review/scanner/config"
	"e2e-review/scanner/finding"
	"e2e-review/scanner/git"
	"e2e-review/scanner/source"
)

// base is the settings from before a change. They judge it along with its own, so that it cannot pass by relaxing them.
type base struct {
	*State
	oldPaths map[string]string // of renamed files
	accepted baseline.Matches  // what its baseline holds of the findings that the change brings
}

// before gives the settings at the base of a change, or the defaults where it has none that can be read.
func (s *State) before(change *git.Change) *base {
	b := &base{oldPaths: map[string]string{}}
	for _, file := range change.Files {
		if file.Old != "" && file.New != "" {
			b.oldPaths[file.New] = file.Old
		}
	}
	tree, _ := config.Load(change.Base, s.Scope, s.service.Rules())
	b.State = &State{Project: s.Project, Snapshot: change.Base, Config: tree, Baseline: baseline.Baseline{}}
	for _, file := range b.baselineFiles() {
		saved, found := readInside(change.Base, file)
		if !found && s.request.Baseline != "" && !touches(change, file) {
			b.Baseline = s.Baseline // it is kept outside the repository, so the change cannot have edited it
			continue
		}
		entries, _ := baseline.Parse(file, saved) // a baseline that is missing or damaged hid nothing
		maps.Copy(b.Baseline, entries)
	}
	return b
}

func readInside(snapshot source.Snapshot, file string) (saved []byte, found bool) {
	if !filepath.IsLocal(file) {
		return nil, false
	}
	saved, err := snapshot.Read(file)
	return saved, err == nil
}

func touches(change *git.Change, name string) bool {
	return slices.ContainsFunc(change.Files, func(file git.FileChange) bool { return file.Old == name || file.New == name })
}

// oldPath gives the path that a file had, so that moving it to an excluded folder hides no finding.
func (b *base) oldPath(file string) string {
	if old, known := b.oldPaths[file]; known {
		return old
	}
	return file
}

// accept matches the findings that a change adds with the old baseline's entries, except those that old findings use.
func (b *base) accept(c *attribute.Comparison, review *finding.Review) {
	added := slices.DeleteFunc(slices.Clone(review.Findings), func(f finding.Finding) bool { return f.Attribution == finding.PreExisting })
	if len(added) > 0 {
		b.accepted = b.Baseline.Unmatched(b.Baseline.Match(c.Base.Review.Findings, nil)).Match(added, nil)
	}
}
