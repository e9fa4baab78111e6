package review

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"slices"

	"e2e-review/scanner/baseline"
	"e2e-review/scanner/finding"
	"e2e-review/scanner/source"
)

// WriteBaseline records the working tree's findings in a file, and gives the review as it stands with that baseline.
// Entries for paths and patterns outside the request stay in the file.
func (s *Service) WriteBaseline(ctx context.Context, request Request, file string) (*Result, error) {
	if request.IsDiff() {
		return nil, errors.New("--write-baseline records the whole working tree: leave out --diff, --staged and --patch")
	}
	project, err := s.Open(request)
	if err != nil {
		return nil, err
	}
	entries, err := project.baselineToUpdate(file)
	if err != nil {
		return nil, err
	}
	state, err := project.configure(project.WorkingTree)
	if err != nil {
		return nil, err
	}
	scan, err := state.scanWhole(ctx)
	if err != nil {
		return nil, err
	}
	present := state.Finish(scan)
	if gap, incomplete := present.FirstGap(); incomplete {
		return nil, fmt.Errorf("%s is not written, because the review is incomplete: %s", file, gap)
	}
	maps.DeleteFunc(entries, func(_ string, entry baseline.Entry) bool { return project.covers(entry) })
	for _, f := range present.Findings {
		entries.Add(f)
	}
	if err := entries.Write(project.Absolute(file)); err != nil {
		return nil, fmt.Errorf("cannot write %s: %w", file, err)
	}
	state.Baseline = entries
	return state.Finish(scan), nil
}

// baselineToUpdate refuses a file that is no baseline, so that a slip of the hand overwrites nothing.
func (p *Project) baselineToUpdate(file string) (baseline.Baseline, error) {
	saved, err := os.ReadFile(p.Absolute(file))
	switch {
	case err != nil && !errors.Is(err, fs.ErrNotExist):
		return nil, p.unreadable(file, err)
	case len(saved) == 0:
		return baseline.Baseline{}, nil
	}
	return baseline.Parse(file, saved)
}

func (s *State) readBaselines() (baseline.Baseline, error) {
	if file := s.request.Baseline; file != "" {
		saved, err := os.ReadFile(s.Absolute(file))
		if err != nil {
			return nil, fmt.Errorf("baseline: %w", s.unreadable(file, err))
		}
		return baseline.Parse(file, saved)
	}
	all := baseline.Baseline{}
	for _, c := range s.Config.All() {
		if c.Baseline == "" {
			continue
		}
		saved, err := s.Snapshot.Read(c.Baseline)
		if err != nil {
			return nil, fmt.Errorf("cannot read the baseline that %s names (%w); `e2e-review scan --write-baseline %s` writes it",
				s.shown(c.File), err, s.shown(c.Baseline))
		}
		entries, err := baseline.Parse(s.shown(c.Baseline), saved)
		if err != nil {
			return nil, err
		}
		maps.Copy(all, entries)
	}
	return all, nil
}

// covers reports whether the request would find an entry's finding, were it still there.
func (p *Project) covers(entry baseline.Entry) bool {
	return p.selects(entry.ID) && slices.ContainsFunc(p.Scope, func(scope string) bool { return source.Within(scope, entry.File) })
}

// staleEntries points out entries whose finding is gone, since they would hide its return.
func (s *State) staleEntries(scan *finding.Review) []finding.Limitation {
	if scan.Diff != nil || scan.Incomplete() {
		return nil
	}
	stale := maps.Clone(s.Baseline)
	maps.DeleteFunc(stale, func(_ string, entry baseline.Entry) bool { return !s.covers(entry) })
	for _, f := range scan.Findings {
		delete(stale, f.Fingerprint)
	}
	if len(stale) == 0 {
		return nil
	}
	return []finding.Limitation{{
		Message: fmt.Sprintf("The baseline lists %d finding(s) that are gone. Renew it with `--write-baseline`, so that they cannot come back unseen.", len(stale)),
	}}
}
