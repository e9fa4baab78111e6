package review

import (
	"context"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"e2e-review/scanner"
	"e2e-review/scanner/baseline"
	"e2e-review/scanner/config"
	"e2e-review/scanner/finding"
	"e2e-review/scanner/source"
)

// State is a project at one snapshot, with the settings that hold there.
type State struct {
	*Project
	Snapshot source.Snapshot
	Config   config.Tree
	Baseline baseline.Baseline

	saved *scanner.Saved    // if it was opened early
	base  *base             // when a change is under review
	wider []finding.Finding // those of a wider scan, if the baseline has needed one

	skips func(id, file string) bool // what a scan need not work out; may be nil
}

// Load reads a snapshot's configs, and the baselines that they name. A baseline that the request names is read
// from the disk instead.
func (p *Project) Load(snapshot source.Snapshot) (*State, error) {
	state, err := p.configure(snapshot)
	if err != nil {
		return nil, err
	}
	if state.Baseline, err = state.readBaselines(); err != nil {
		return nil, err
	}
	state.skips = state.unwanted()
	return state, nil
}

func (p *Project) configure(snapshot source.Snapshot) (*State, error) {
	if p.ignoresConfigs {
		return &State{Project: p, Snapshot: snapshot}, nil
	}
	tree, err := config.Load(snapshot, p.Scope, p.service.Rules())
	if err != nil {
		return nil, err
	}
	return &State{Project: p, Snapshot: snapshot, Config: tree}, nil
}

// Scan gives every finding in scope, before selection, configs and baselines.
func (s *State) Scan(ctx context.Context) (*finding.Review, error) {
	return scanner.Scan(ctx, s.ScanRequest())
}

// ScanRequest gives what Scan asks of the scanner.
func (s *State) ScanRequest() scanner.Request {
	request := s.scanRequest(s.Snapshot)
	request.Exclude, request.Saved = s.Config.Excludes, s.saved
	request.AssertingHelpers, request.Unwanted = s.assertingHelpers(), s.skips
	return request
}

func (s *State) assertingHelpers() (names []string) {
	for _, c := range s.Config.All() {
		names = append(names, c.AssertingHelpers...)
	}
	return names
}

// scanRequest is the part of ScanRequest that needs no config.
func (p *Project) scanRequest(snapshot source.Snapshot) scanner.Request {
	request := scanner.Request{Snapshot: snapshot, Paths: p.Scope, Patterns: p.service.Patterns, Progress: p.request.Progress}
	if !p.request.NoCache {
		request.Cache = p.service.Cache
	}
	return request
}

// scanWhole scans in full mode, where a folder without an E2E file must not look green.
func (s *State) scanWhole(ctx context.Context) (*finding.Review, error) {
	review, err := s.Scan(ctx)
	if err != nil {
		return nil, err
	}
	review.Limitations = append(review.Limitations, s.lockedFolders()...)
	nothingRead := len(review.Files) == 0 && !review.Incomplete()
	for _, folder := range s.Scope {
		if !s.hasNoE2EFile(folder, review) {
			continue
		}
		cause := "holds no Playwright or Cypress file"
		if c := s.Config.For(path.Join(folder, config.FileName)); len(c.Exclude) > 0 {
			cause += " that " + s.shown(c.File) + " does not exclude"
		}
		if nothingRead {
			return nil, fmt.Errorf("%q %s; name the folder of your E2E tests", s.shown(folder), cause)
		}
		review.Limitations = append(review.Limitations, finding.Limitation{File: folder, Message: "This folder " + cause + ".", Incomplete: true})
	}
	return review, nil
}

// lockedFolders leaves the review complete, since such a folder mostly holds a container's data.
func (s *State) lockedFolders() (limitations []finding.Limitation) {
	for _, folder := range source.LockedFolders(s.Snapshot) {
		if s.inScope(folder) && !s.Config.Excludes(folder) {
			limitations = append(limitations, finding.Limitation{File: folder, Message: "permission denied, so this folder was not searched for specs"})
		}
	}
	return limitations
}

// hasNoE2EFile reports whether a path is a folder in which the scan met no E2E file.
func (s *State) hasNoE2EFile(folder string, review *finding.Review) bool {
	info, err := os.Stat(filepath.Join(s.Root, folder))
	return err == nil && info.IsDir() &&
		!slices.ContainsFunc(review.Files, func(file string) bool { return source.Within(folder, file) }) &&
		!slices.ContainsFunc(review.Limitations, func(l finding.Limitation) bool { return l.Incomplete && source.Within(folder, l.File) })
}

var runnerConfig = source.Regexp(`^(playwright|cypress)\.config\.[cm]?[jt]s$`)

// runners gives the Playwright and Cypress configs nearest above some files.
func (s *State) runners(files []string) []string {
	listed, _ := s.Snapshot.List() // the scan has listed it already
	byFolder := map[string][]string{}
	for _, file := range listed {
		if strings.Contains(file, ".config.") && runnerConfig().MatchString(path.Base(file)) {
			byFolder[path.Dir(file)] = append(byFolder[path.Dir(file)], file)
		}
	}
	var configs []string
	for _, file := range files {
		for folder := range source.Folders(file) {
			if configs = append(configs, byFolder[folder]...); len(byFolder[folder]) > 0 {
				break
			}
		}
	}
	return source.SortedSet(configs)
}
