package model

import (
	"slices"

	"e2e-review/scanner/suite"
	"e2e-review/scanner/syntax"
)

// Sequel gives the next test that checks something, if it goes on with the page as this one leaves it. Suites without
// test isolation often act in one test and check in the next.
func (t *Test) Sequel() *Test {
	tests := t.Unit.Tests
	for _, next := range tests[min(slices.Index(tests, t)+1, len(tests)):] {
		switch {
		case next.Skipped:
		case next.Body == nil || !t.sharesPageWith(next):
			return nil
		case len(next.Proofs()) > 0:
			return next
		}
	}
	return nil
}

// sharesPageWith reports whether a later test opens no page of its own, though an earlier one of the spec has.
func (t *Test) sharesPageWith(later *Test) bool {
	opensPage := func(run *Run) bool { return navigations.Any(run.Steps) }
	runsForEach := func(hook *Run) bool {
		return hook.Name != "beforeAll" && (opensPage(hook) || unreadCalls.Any(hook.Steps))
	}
	isOpenedByCaller := later.Declaration.Run.Kind == Standalone // a function that declares tests for other specs
	if slices.ContainsFunc(later.Before, runsForEach) || !isOpenedByCaller && !slices.ContainsFunc(t.Unit.Runs, opensPage) {
		return false
	}
	start := later.Body.Steps
	if proof := elementProofs.First(start); proof != nil {
		start = proof.Preceding()
	}
	return !navigations.Any(start) && later.usesSharedPage()
}

var (
	unreadCalls   = NewFilter(OfKind(Opaque))
	elementProofs = NewFilter(func(s *Step) bool { return s.Element() != nil && s.IsProof() })
)

// usesSharedPage reports whether a test may find the page of the one before it. Playwright's fixture is always new.
func (t *Test) usesSharedPage() bool {
	if t.Unit.Framework == suite.Cypress {
		return true
	}
	takesFixture := func(run *Run) bool {
		return run.Name != "beforeAll" && run.Root().Target.Field(syntax.FieldParameters).First().Field(syntax.FieldPattern).First().Exists()
	}
	return !takesFixture(t.Body) && !slices.ContainsFunc(t.Before, takesFixture)
}
