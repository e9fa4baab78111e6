package scanner

import (
	"context"
	"slices"

	"e2e-review/scanner/finding"
)

// The methods here keep a session up to date while its snapshot's files are edited. None may run beside another use
// of the session. A file that is added or removed needs a new session.

// Edited takes note that a file's text has changed. After a keystroke, the file is not parsed whole.
func (s *Session) Edited(path string, keystroke bool) {
	s.Project.Edited(path, keystroke)
	s.results.Forget(path)
}

// Reconsider has some files analysed again when they are next needed, since what they depend on has changed.
func (s *Session) Reconsider(paths []string) {
	for _, path := range paths {
		s.results.Forget(path)
	}
}

// ReconsiderSuite has what is known of the whole suite worked out again when it is next needed.
func (s *Session) ReconsiderSuite() { s.shared.Clear() }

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
