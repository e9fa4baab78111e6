package model

import (
	"slices"
	"strings"

	"e2e-review/scanner/suite"
	"e2e-review/scanner/syntax"
)

// MakesSerial reports whether a step, which may be nil, makes the tests of a suite run one after another.
func (s *Step) MakesSerial() bool {
	return s != nil && (strings.Contains(s.Name, "serial") || s.Name == "describe.configure" && s.Arg(0).Get("mode").Constant() == "serial")
}

// RunsInOrder reports whether a test runs only after those declared before it.
func (t *Test) RunsInOrder() bool { return t.Unit.Framework == suite.Cypress || t.serialGroup() != nil }

// serialGroup gives the outermost serial suite around a test, or nil.
func (t *Test) serialGroup() (outermost *Group) {
	for group := range t.Groups() {
		if group.Declaration.MakesSerial() || slices.ContainsFunc(group.Settings, (*Step).MakesSerial) {
			outermost = group
		}
	}
	return outermost
}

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

// sharesPageWith reports whether a later test is a step of the same serial scenario, or opens no page of its own though
// an earlier one of the spec has.
func (t *Test) sharesPageWith(later *Test) bool {
	if scenario := t.serialGroup(); scenario != nil && scenario == later.serialGroup() && later.usesSharedPage() {
		return true
	}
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
