package review

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"slices"

	"e2e-review/scanner"
	"e2e-review/scanner/baseline"
	"e2e-review/scanner/finding"
	"e2e-review/scanner/source"
)

// WriteBaseline records the working tree's findings in a file, and gives the review as it stands with that baseline.
// A baseline that is there already only shrinks, unless acceptNew is set. Its entries for paths and patterns outside
// the request stay.
func (s *Service) WriteBaseline(ctx context.Context, request Request, file string, acceptNew bool) (*Result, error) {
	if request.IsDiff() {
		return nil, errors.New("--write-baseline records the whole working tree: leave out --diff, --staged and --patch")
	}
	project, err := s.Open(request)
	if err != nil {
		return nil, err
	}
	old, err := project.baselineToUpdate(file)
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
	if err := state.askAboutAll(ctx, scan); err != nil {
		return nil, err
	}
	if gap, incomplete := state.Judge(scan).FirstGap(); incomplete {
		return nil, fmt.Errorf("%s is not written, because the review is incomplete: %s", file, gap)
	}
	paths := state.helpersOutOfScope(scan)
	if !state.inScope(".") && slices.ContainsFunc(old.Files(), state.isGone) {
		paths = []string{"."} // it may have moved anywhere
	}
	if err := state.widen(ctx, scan, paths); err != nil {
		return nil, err
	}
	unrecorded := state.Judge(scan)
	present := slices.Concat(unrecorded.Findings, unrecorded.Dismissed) // a scan without a model shows both
	state.Baseline = old
	matches := state.match(scan.Findings)
	update := old.Shrink(matches, project.covers)
	update.Record(present, matches, acceptNew || old == nil)
	if err := update.Baseline.Write(project.Absolute(file)); err != nil {
		return nil, fmt.Errorf("cannot write %s: %w", file, err)
	}
	state.Baseline = update.Baseline
	result := state.Judge(scan)
	if old != nil {
		result.BaselineUpdate = update
	}
	return result, state.addSources(ctx, &result.Report)
}

// baselineToUpdate refuses a file that is no baseline, so that a mistyped name overwrites nothing. It gives nil
// for a first one.
func (p *Project) baselineToUpdate(file string) (entries baseline.Baseline, err error) {
	saved, err := os.ReadFile(p.Absolute(file))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, p.unreadable(file, err)
	}
	if len(saved) == 0 {
		return entries, nil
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
		if c.Baseline == "" || s.request.NoBaseline {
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

// baselineFiles gives the baselines in force, from the root.
func (s *State) baselineFiles() (files []string) {
	if s.request.Baseline != "" {
		file, _ := s.Relative(s.request.Baseline)
		return []string{file}
	}
	for _, c := range s.Config.All() {
		if c.Baseline != "" && !s.request.NoBaseline {
			files = append(files, c.Baseline)
		}
	}
	return files
}

// match gives the baseline's entries to the findings of a scan, or of the wider one that it is a part of.
func (s *State) match(findings []finding.Finding) baseline.Matches {
	if s.wider != nil {
		findings = s.wider
	}
	return s.Baseline.Match(findings, s.isGone)
}

func (s *State) isGone(file string) bool {
	_, err := s.Snapshot.Read(file)
	return errors.Is(err, fs.ErrNotExist)
}

// pathsSharingEntries gives the paths outside the scope whose findings may match an entry better than the scan's own do.
func (s *State) pathsSharingEntries(scan *finding.Review) (paths []string) {
	if s.inScope(".") {
		return nil
	}
	for _, match := range s.match(scan.Findings) {
		if match.Moved() {
			return []string{"."} // a spec may have been both moved and copied
		} else if !s.inScope(match.Finding.File) {
			paths = append(paths, match.Finding.File)
		}
	}
	return paths
}

func (s *State) helpersOutOfScope(scan *finding.Review) (paths []string) {
	for _, f := range scan.Findings {
		if !s.inScope(f.File) {
			paths = append(paths, f.File)
		}
	}
	return paths
}

// widen scans more paths, so that fingerprints match the baseline's. Copies of a defect are numbered among those that a scan sees, and
// the tests in scope may reach only some of a helper's.
func (s *State) widen(ctx context.Context, scan *finding.Review, paths []string) error {
	if len(paths) == 0 || s.inScope(".") {
		return nil
	}
	request := s.ScanRequest()
	request.Paths = source.SortedSet(slices.Concat(s.Scope, paths))
	request.Saved, request.Progress = nil, nil
	wider, err := scanner.Scan(ctx, request)
	if err != nil {
		return err
	}
	foundByModel := slices.DeleteFunc(slices.Clone(scan.Findings), func(f finding.Finding) bool { return f.Opinion == nil || f.Opinion.Ruling != finding.Found })
	s.wider = slices.Concat(wider.Findings, foundByModel)
	fingerprints := map[finding.Location]string{}
	for _, f := range s.wider {
		fingerprints[f.Location] = f.Fingerprint
	}
	for i, f := range scan.Findings {
		if fingerprint, found := fingerprints[f.Location]; found {
			scan.Findings[i].Fingerprint = fingerprint
		}
	}
	return nil
}

func (p *Project) inScope(file string) bool { return source.WithinAny(p.Scope, file) }

// covers reports whether the request would find an entry's finding, were it still there.
func (p *Project) covers(entry baseline.Entry) bool {
	return p.selectsAt(entry.ID, entry.Severity) && p.inScope(entry.File)
}

// staleEntries gives what the baseline knows of the findings that are gone.
func (s *State) staleEntries(scan *finding.Review, matches baseline.Matches) (gone []finding.Finding) {
	if scan.Diff != nil || scan.Incomplete() {
		return nil
	}
	for _, entry := range s.Baseline.Unmatched(matches) {
		if s.covers(entry) {
			gone = append(gone, finding.Finding{ID: entry.ID, Severity: entry.Severity, Verdict: entry.Verdict, Location: finding.Location{File: entry.File}})
		}
	}
	slices.SortFunc(gone, func(a, b finding.Finding) int { return cmp.Or(finding.Graver(&a, &b), finding.Compare(&a, &b)) })
	return gone
}

// adviseRenewal points out stale entries, since they would hide their findings' return.
func adviseRenewal(stale []finding.Finding) []finding.Limitation {
	if len(stale) == 0 {
		return nil
	}
	return []finding.Limitation{{
		Message: fmt.Sprintf("The baseline lists %d finding(s) that are gone. Renew it with `--write-baseline`, so that they cannot come back unseen.", len(stale)),
	}}
}
