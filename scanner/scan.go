// Package scanner finds E2E files, runs patterns over what their tests do, and merges the findings.
package scanner

import (
	"context"
	"slices"
	"sync"
	"sync/atomic"

	"e2e-review/scanner/cache"
	"e2e-review/scanner/finding"
	"e2e-review/scanner/flow"
	"e2e-review/scanner/model"
	"e2e-review/scanner/reuse"
	"e2e-review/scanner/source"
	"e2e-review/scanner/suite"
	"e2e-review/scanner/work"
)

// Request says what to scan.
type Request struct {
	Snapshot         source.Snapshot
	Paths            []string          // files or folders, relative to the snapshot's root; "." is everything
	Exclude          func(string) bool // files to take out of scope; may be nil
	Patterns         []*Pattern
	AssertingHelpers []string              // names of helpers from outside packages that assert
	Cache            *cache.Store          // may be nil
	Saved            *Saved                // only for Scan, which loads it itself if it has to
	Progress         func(done, total int) // may be nil; called from any goroutine
	Inspector        Inspector             // may be nil
	// Unwanted reports whether a pattern's findings in a file will not be shown, and so need not be worked out. May be nil.
	Unwanted func(id, file string) bool
}

// Inspector is shown the analysis of each file in scope, from any goroutine.
type Inspector interface {
	// HasRoom reports whether it would keep another unit. If not, the next analysis reuses the unit's memory.
	HasRoom() bool
	Inspect(unit *model.Unit, mayKeep bool)
}

// Session is one scan of one snapshot. Project.Analyze gives any file's tests and their steps.
type Session struct {
	*flow.Project
	request    Request
	scope      []string
	otherSpecs []string // the files in scope that a runner may run, and that are not reviewed
	facts      []AnyFact
	recent     *reuse.Recent[flow.Question, result] // nil in a session that makes only one review
	mayBeStale func(path string) bool               // may be nil
	results    source.Memo[string, *result]
	shared     source.Memo[any, any]
	indexes    source.Memo[factIndexKey, factIndex] // for one review

	credentials credentials
}

// Scan gives every unsuppressed finding, sorted, with root-relative paths and with credentials masked.
func Scan(ctx context.Context, request Request) (*finding.Review, error) {
	if request.Saved == nil && request.Inspector == nil {
		request.Saved = LoadSaved(request)
	}
	session, err := Open(request)
	if err != nil {
		return nil, err
	}
	session.recent = nil
	defer request.Saved.write(session)
	return session.Review(ctx)
}

// Open finds the E2E files in scope.
func Open(request Request) (*Session, error) {
	project, err := flow.NewProject(request.Snapshot)
	if err != nil {
		return nil, err
	}
	project.AssertingHelpers = request.AssertingHelpers
	session := &Session{Project: project, request: request, recent: &reuse.Recent[flow.Question, result]{}}
	for _, pattern := range request.Patterns {
		session.facts = append(session.facts, pattern.Facts...)
	}
	request.Saved.restore(session)
	session.scope, session.otherSpecs = session.scopeOf(request.Paths), session.included(session.Suite.UnreadSpecs(request.Paths))
	return session, nil
}

func (s *Session) scopeOf(paths []string) []string { return s.included(s.Suite.InScope(paths)) }

func (s *Session) included(files []string) []string {
	if s.request.Exclude == nil {
		return files
	}
	return slices.DeleteFunc(slices.Clone(files), s.request.Exclude)
}

func (s *Session) inScope(path string) bool { return source.Listed(s.scope, path) }

func (s *Session) outOfScope(path string) bool { return !s.inScope(path) }

// Review analyses the files in scope on all cores.
func (s *Session) Review(ctx context.Context) (*finding.Review, error) {
	var err error
	// The few edited files take longest, so they start before the other results are loaded.
	work.Together(func() { _ = s.analyzeAll(ctx, slices.DeleteFunc(s.request.Saved.edited(), s.outOfScope), nil) },
		func() { err = s.analyzeAll(ctx, s.scope, s.request.Progress) })
	if err != nil {
		return nil, err
	}
	callers := s.callersOutOfScope()
	if err := s.analyzeAll(ctx, callers, s.request.Progress); err != nil {
		return nil, err
	}
	s.FreeSpareMemory()
	s.request.Saved.startWriting()
	return s.assemble(callers), ctx.Err()
}

// ReviewOf makes some files and folders the scope, and reviews them. No file is analysed a second time.
func (s *Session) ReviewOf(ctx context.Context, paths []string) (*finding.Review, error) {
	s.scope, s.otherSpecs = s.Suite.InScope(paths), s.included(s.Suite.UnreadSpecs(paths))
	return s.Review(ctx)
}

// ReviewFile reviews one file. A helper is seen through all its callers, or through those that are among some files.
func (s *Session) ReviewFile(ctx context.Context, path string, among func(string) bool) (*finding.Review, error) {
	s.scope = s.scopeOf([]string{path})
	callers := s.callersOutOfScope()
	if among != nil {
		callers = slices.DeleteFunc(callers, func(caller string) bool { return !among(caller) })
	}
	if err := s.analyzeAll(ctx, callers, s.request.Progress); err != nil {
		return nil, err
	}
	return s.assemble(callers), nil
}

// Secrets gives the credential values that the files in scope use.
func (s *Session) Secrets() (secrets []finding.Secret) {
	for _, path := range s.scope {
		secrets = append(secrets, s.result(path).Secrets...)
	}
	return secrets
}

func (s *Session) analyzeAll(ctx context.Context, paths []string, progress func(done, total int)) error {
	paths, unsaved := s.longestFirst(paths)
	s.parseHelpers(ctx, paths[:unsaved])
	var done atomic.Int64
	work.Each(len(paths), func(i int) {
		if ctx.Err() != nil {
			return
		}
		s.result(paths[i])
		if progress != nil {
			progress(int(done.Add(1)), len(paths))
		}
	})
	return ctx.Err()
}

// longestFirst orders files so that no core is left with a long one at the end. The last ones, past a count, have saved
// results.
func (s *Session) longestFirst(paths []string) (_ []string, unsaved int) {
	sizes := make(map[string]int, len(paths))
	var mutex sync.Mutex
	work.Each(len(paths), func(i int) {
		if s.request.Saved.result(paths[i]) != nil {
			return
		} else if file, err := s.Files.Open(paths[i]); err == nil {
			mutex.Lock()
			defer mutex.Unlock()
			sizes[paths[i]] = 1 + len(file.Text)
		}
	})
	return slices.SortedStableFunc(slices.Values(paths), func(a, b string) int { return sizes[b] - sizes[a] }), len(sizes)
}

// parseHelpers parses the helpers among some files, and those that they import. Were each parsed only when an
// analysis first needs it, the cores would queue for the same ones.
func (s *Session) parseHelpers(ctx context.Context, paths []string) {
	needed := make([][]string, len(paths))
	work.Each(len(paths), func(i int) { needed[i] = append(slices.Clip(s.Suite.Imports(paths[i])), paths[i]) })
	helpers := source.SortedSet(slices.Concat(needed...))
	work.Each(len(helpers), func(i int) {
		if ctx.Err() == nil && s.Suite.Framework(helpers[i]) != suite.None && !s.StandsAlone(helpers[i]) {
			work.Guard(new([]finding.Limitation), "", "", func() { _, _ = s.Module(helpers[i]) }) // its analysis reports a failure
		}
	})
}

// callersOutOfScope gives the files that use a helper in scope, since a helper's defects show in its callers' tests.
func (s *Session) callersOutOfScope() []string {
	helpers := slices.DeleteFunc(slices.Clone(s.scope), func(path string) bool { return len(s.result(path).Tests) > 0 })
	partial := map[*string]bool{} // by the suite's list, which files of one suite share
	helpers = slices.DeleteFunc(helpers, func(path string) bool {
		around := s.Suite.Around(path)
		if len(around) == 0 || s.Suite.Config(path) == path {
			return true
		}
		if _, known := partial[&around[0]]; !known {
			partial[&around[0]] = slices.ContainsFunc(around, func(other string) bool {
				return !s.inScope(other) && s.Suite.Config(other) != other
			})
		}
		return !partial[&around[0]]
	})
	if len(helpers) == 0 {
		return nil
	}
	return slices.DeleteFunc(s.Suite.Dependents(helpers), s.inScope)
}
