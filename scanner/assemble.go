package scanner

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"e2e-review/scanner/finding"
	"e2e-review/scanner/source"
	"e2e-review/scanner/work"
)

// assemble joins the results of the files in scope, and of the callers of its helpers, into one review.
func (s *Session) assemble(callers []string) *finding.Review {
	s.indexes.Clear()
	review := &finding.Review{Files: s.scope}
	var reports []*report
	var secrets []finding.Secret
	tests := map[finding.TestRef]bool{}
	for _, path := range slices.Concat(s.scope, callers) {
		result, inScope := s.result(path), s.inScope(path)
		secrets = append(secrets, result.Secrets...)
		for _, r := range result.Reports {
			// A helper's P0 belongs to the review of the tests that it makes false-green, wherever the helper lies.
			// So does anything in the data files that they seed the app with.
			if r.File == path && inScope || s.inScope(r.File) || inScope && len(r.Affects) > 0 && (r.Severity == finding.P0 || strings.HasSuffix(r.File, ".json")) {
				reports = append(reports, s.complete(r, result))
			}
		}
		if !inScope {
			review.Context = append(review.Context, path)
			review.Limitations = append(review.Limitations, s.faultsOfCaller(path)...)
			continue
		}
		review.Limitations = append(review.Limitations, result.Limitations...)
		review.Suites = append(review.Suites, result.Suites...)
		review.Context = append(review.Context, result.Context...)
		review.Frameworks = append(review.Frameworks, string(s.Suite.Framework(path)))
		for _, test := range result.Tests {
			tests[test] = true
		}
	}
	review.Limitations = append(review.Limitations, s.otherLanguages()...)
	reports = s.settle(review, reports)
	review.Tests = len(tests)
	review.Frameworks = source.SortedSet(review.Frameworks)
	review.Context = slices.DeleteFunc(source.SortedSet(review.Context), s.inScope)
	s.addFindings(review, mergeReports(reports))
	work.Guard(&review.Limitations, "", "the search for systemic issues", func() { review.Systemic = s.systemicIssues(review.Findings) })
	slices.SortFunc(review.Limitations, func(a, b finding.Limitation) int {
		return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line), cmp.Compare(a.Message, b.Message))
	})
	review.Limitations = slices.Compact(review.Limitations)
	Mask(review, secrets)
	Fingerprint(review.Findings)
	return review
}

// faultsOfCaller says what went wrong in a file outside the scope, whose tests might have shown a helper's defects.
func (s *Session) faultsOfCaller(path string) []finding.Limitation {
	if s.request.Exclude != nil && s.request.Exclude(path) {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(s.result(path).Limitations), func(l finding.Limitation) bool { return !l.Incomplete })
}

// mergeReports makes one finding of all the reports with one anchor: the strongest, with the others in Also.
func mergeReports(reports []*report) []*report {
	type place struct {
		file   string
		anchor source.Span
	}
	slices.SortStableFunc(reports, func(a, b *report) int {
		// Of equals, one that a test reaches has the better story.
		return cmp.Or(finding.Graver(&a.Finding, &b.Finding), cmp.Compare(min(len(b.Tests), 1), min(len(a.Tests), 1)))
	})
	merged := map[place]*report{}
	for _, r := range reports {
		first := merged[place{r.File, r.Anchor}]
		if first == nil {
			r.Also, r.Evidence = slices.Clone(r.Also), slices.Clone(r.Evidence)
			merged[place{r.File, r.Anchor}] = r
			continue
		}
		first.Proposal = first.Proposal.with(r.Proposal)
		first.Also = append(append(first.Also, r.ID), r.Also...)
		if finding.Graver(&first.Finding, &r.Finding) == 0 {
			first.Tests = append(first.Tests, r.Tests...)
		}
	}
	return slices.Collect(maps.Values(merged))
}

func (s *Session) addFindings(review *finding.Review, reports []*report) {
	used := map[finding.Location]bool{}
	slices.SortFunc(reports, func(a, b *report) int { return finding.Compare(&a.Finding, &b.Finding) })
	review.Findings = slices.Grow(review.Findings, len(reports))
	for _, r := range reports {
		r.Also = slices.DeleteFunc(source.SortedSet(r.Also), func(id string) bool { return id == r.ID })
		slices.SortFunc(r.Tests, func(a, b finding.TestRef) int {
			return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line), cmp.Compare(a.Title, b.Title))
		})
		r.Tests = slices.Compact(r.Tests)
		if hidden := r.waive(); !hidden {
			work.Guard(&review.Limitations, r.File, "the repair of "+r.ID, func() { r.Repair = s.repairOf(r) })
			review.Findings = append(review.Findings, r.Finding)
		}
		if r.Comment != nil {
			used[r.Comment.At] = true
			review.Waived = append(review.Waived, finding.Waived{Finding: r.Finding, Comment: r.Comment.At})
		}
	}
	for _, path := range s.scope {
		review.Limitations = append(review.Limitations, staleWaivers(s.result(path).Waivers, used)...)
	}
}

// Fingerprint gives each finding an identity that survives shifted lines and reformatting. Copies are numbered.
func Fingerprint(findings []finding.Finding) {
	copies := make(map[string]int, len(findings))
	for i := range findings {
		f := &findings[i]
		identity := f.Identity(f.File)
		copies[identity]++
		f.Fingerprint = finding.Fingerprint(identity, copies[identity])
	}
}
