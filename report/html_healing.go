package report

import (
	"io"
	"slices"
	"strings"

	"github.com/sourcegraph/go-diff/diff"

	"e2e-review/scanner/finding"
)

type pageAttempt struct {
	Text       string `json:"text"`
	Screenshot int    `json:"screenshot,omitempty"`
}

type pageSuggestion struct {
	Message string     `json:"message"`
	Hunks   []pageHunk `json:"hunks"`
}

// pageHunk is a part of a patch, placed at its first old line.
type pageHunk struct {
	pagePlace
	Lines []string `json:"lines"`
}

// healingHTML writes the page with the findings that are left: those of the tests that were tried and not repaired.
func healingHTML(w io.Writer, r *Report) error {
	isLeft := func(test finding.TestRef) bool {
		return slices.ContainsFunc(r.Healing.Tests, func(tried finding.Healing) bool {
			return tried.File == test.File && tried.Line == test.Line && tried.Health != finding.Healed
		})
	}
	left, review := *r, *r.Review
	left.Review, review.Findings, review.Baselined, review.Mended, review.FailedOn = &review, nil, nil, nil, nil
	review.TestsIn = map[string]int{}
	for _, tried := range r.Healing.Tests {
		review.TestsIn[tried.File]++
	}
	for _, f := range r.Findings {
		if f.Tests = filter(f.Tests, isLeft); len(f.Tests) > 0 {
			review.Findings = append(review.Findings, f)
		}
	}
	return HTML(w, &left)
}

// addHealing puts what `heal` did on the page's tests.
func (r *Report) addHealing(p *page) {
	p.Runtime = newPageRuntime()
	p.Runtime.Healing, p.Runtime.Repairs, p.Runtime.Written = true, r.pageHunks(r.Healing.Patch), len(r.Healing.Written) > 0
	p.Notes = append([]string{r.Healing.Line() + ". Steps and source are shown as they were before any repair."}, p.Notes...)
	tests := slices.Clone(r.Healing.Tests)
	slices.SortStableFunc(tests, func(a, b finding.Healing) int { return verdictRank(a.Health) - verdictRank(b.Health) })
	for _, test := range tests {
		remarks := append([]string{test.Reason}, test.Notes...)
		if test.Verified != "" {
			remarks = append(remarks, "Its verdict against faults: "+string(test.Verified)+".")
		}
		if test.Evidence != "" && test.Health != finding.Healthy {
			remarks = append(remarks, "Evidence: `"+test.Evidence+"`")
		}
		r.addRun(p, test.TestRef, pageVerification{
			Verdict: string(test.Health), Screenshot: p.Runtime.screenshotIn(test.Evidence), Checks: []pageCheck{},
			Remarks: each(filter(remarks, func(remark string) bool { return remark != "" }), sentence),
			Attempts: each(test.Attempts, func(attempt finding.Attempt) pageAttempt {
				return pageAttempt{sentence(attemptLine(attempt)), p.Runtime.screenshotIn(attempt.Evidence)}
			}),
			Suggestions: each(test.Suggestions, func(suggestion finding.Suggestion) pageSuggestion {
				return pageSuggestion{sentence(suggestion.Message), r.pageHunks(suggestion.Patch)}
			}),
		})
	}
	p.rankRuns()
}

// pageHunks splits a patch. One that does not parse is shown whole.
func (r *Report) pageHunks(patch string) []pageHunk {
	linesOf := func(text string) []string {
		return each(slices.Collect(strings.Lines(text)), func(line string) string { return escapeHidden(strings.TrimRight(line, "\r\n")) })
	}
	files, err := diff.ParseMultiFileDiff([]byte(patch))
	if patch != "" && (err != nil || len(files) == 0) {
		return []pageHunk{{Lines: linesOf(patch)}}
	}
	hunks := []pageHunk{}
	for _, file := range files {
		name := strings.TrimPrefix(file.OrigName, "a/")
		if slices.Contains(r.Files, name) || slices.Contains(r.Context, name) { // outside git, it is as shown already
			name = r.Path(name)
		}
		for _, hunk := range file.Hunks {
			place := pagePlace{File: Plain(name), Line: int(hunk.OrigStartLine)}
			hunks = append(hunks, pageHunk{place, linesOf(string(hunk.Body))})
		}
	}
	return hunks
}
