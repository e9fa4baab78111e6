package scanner

import (
	"path"
	"slices"
	"strings"

	"e2e-review/scanner/finding"
	"e2e-review/scanner/finish"
	"e2e-review/scanner/source"
	"e2e-review/scanner/suite"
)

// assemble joins the results of the files in scope, and of the callers of its helpers, into one review.
func (s *Session) assemble(callers []string) *finding.Review {
	s.indexes.Clear()
	review, batch := &finding.Review{Files: s.scope}, finish.Batch{Files: s.Files}
	var reports []*report
	var results []*result // of the files in scope
	for _, path := range slices.Concat(s.scope, callers) {
		result := s.result(path)
		batch.Secrets = append(batch.Secrets, result.Secrets...)
		for _, r := range result.Reports {
			if s.inScope(r.File) || s.inScope(path) && r.belongsToCaller() {
				reports = append(reports, s.doubtIfNeverRun(r.complete(s.request.Patterns, result.Tests), path))
			}
		}
		if s.inScope(path) {
			results, batch.Comments = append(results, result), append(batch.Comments, result.Waivers...)
			review.Frameworks = append(review.Frameworks, string(s.Suite.Framework(path)))
			continue
		}
		review.Context = append(review.Context, path)
		if s.request.Exclude == nil || !s.request.Exclude(path) { // its tests might have shown a helper's defects
			review.Limitations = append(review.Limitations, failures(result.Limitations)...)
		}
	}
	for _, r := range reports {
		if r.Global {
			r.Tests = append(r.Tests, s.testsLoading(r.File)...)
		}
	}
	addTotals(review, results)
	review.Limitations = append(review.Limitations, unreadSpecs(s.otherSpecs, results)...)
	if s.request.Unwanted != nil {
		reports = skipUnwanted(review, reports, s.request.Unwanted)
	}
	batch.Drafts = resolve(s, review, reports)
	for _, draft := range batch.Drafts {
		// A helper outside the scope may have callers that were not seen.
		draft.Proposal.Safe = draft.Proposal.Safe && s.inScope(draft.File)
	}
	review.Frameworks = source.SortedSet(review.Frameworks)
	review.Context = slices.DeleteFunc(source.SortedSet(review.Context), s.inScope)
	batch.Systemic = func(findings []finding.Finding) []finding.Systemic {
		return slices.Concat(sharedDefects(findings), issuesOfPatterns(s.request.Patterns, findings),
			brittleLocators(results), unguardedFocus(s.Project, s.scope))
	}
	finish.Add(review, batch)
	return review
}

// doubtIfNeverRun makes a candidate of a P0 in tests that the runner leaves out, such as a template's.
func (s *Session) doubtIfNeverRun(r *report, path string) *report {
	blocks := r.Severity == finding.P0 && r.Verdict == finding.Confirmed && len(r.Affects) > 0
	if blocks && !s.result(path).DefinesSteps && s.Suite.IsNeverRun(path) {
		r.Verdict, r.Question = finding.Candidate, "The runner's config does not select this file. Is it run in some other way?"
	}
	return r
}

// testsLoading gives the tests in scope of a Cypress spec, or of the specs that a support file is loaded for.
func (s *Session) testsLoading(file string) (tests []finding.TestRef) {
	isSupport := len(s.result(file).Tests) == 0
	isBeside := func(entry string) bool { return strings.HasPrefix(file, path.Dir(entry)+"/") || file == entry }
	for _, spec := range s.scope {
		isServed := isSupport && s.Suite.Framework(spec) == suite.Cypress && slices.ContainsFunc(s.Suite.SupportFiles(spec), isBeside)
		if spec == file || isServed {
			tests = append(tests, s.result(spec).Tests...)
		}
	}
	return tests
}

// belongsToCaller reports whether a finding outside the scope is shown with the tests that it affects. That holds for a
// helper's P0, and for anything in the data files that the tests seed the app with.
func (r *report) belongsToCaller() bool {
	return len(r.Affects) > 0 && (r.Severity == finding.P0 || strings.HasSuffix(r.File, ".json"))
}

func failures(limitations []finding.Limitation) []finding.Limitation {
	return slices.DeleteFunc(slices.Clone(limitations), func(l finding.Limitation) bool { return !l.Incomplete })
}

// addTotals adds what the results say besides their findings.
func addTotals(review *finding.Review, results []*result) {
	tests := map[finding.TestRef]bool{}
	for _, result := range results {
		review.Limitations = append(review.Limitations, result.Limitations...)
		review.Suites = append(review.Suites, result.Suites...)
		review.Context = append(review.Context, result.Context...)
		for _, test := range result.Tests {
			tests[test] = true
		}
	}
	review.Tests, review.TestsIn = len(tests), map[string]int{}
	for test := range tests {
		review.TestsIn[test.File]++
	}
}
