package report

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"e2e-review/scanner/finding"
)

type pageRuntime struct {
	Score
	Verdicts    map[string]int `json:"verdicts"`
	Screenshots [][]byte       `json:"screenshots"`
	Healing     bool           `json:"healing,omitempty"` // the run was one of `heal`, which the next two are for
	Repairs     []pageHunk     `json:"repairs,omitempty"`
	Written     bool           `json:"written,omitempty"`

	indexes map[string]int // of the screenshots by their content, from 1
	size    int
	omitted int
}

type pageVerification struct {
	Title       string           `json:"title"`
	Verdict     string           `json:"verdict"`
	Remarks     []string         `json:"remarks"`
	Screenshot  int              `json:"screenshot,omitempty"`
	Checks      []pageCheck      `json:"checks"`
	Attempts    []pageAttempt    `json:"attempts,omitempty"`
	Suggestions []pageSuggestion `json:"suggestions,omitempty"`
}

type pageCheck struct {
	pagePlace
	ID      string    `json:"id"`
	Outcome string    `json:"outcome"`
	Message string    `json:"message"`
	Runs    []pageRun `json:"runs"`
}

type pageRun struct {
	Fault      string `json:"fault"`
	Result     string `json:"result"`
	Screenshot int    `json:"screenshot,omitempty"`
}

// verdictOrder lists the verdicts from the one that most needs a look.
var verdictOrder = []string{
	string(finding.Failed), string(finding.Regression), string(finding.Unhealed), string(finding.Blocked), string(finding.Unproven),
	string(finding.Healed), string(finding.Passed), string(finding.Healthy),
}

func verdictRank[T ~string](verdict T) int { return slices.Index(verdictOrder, string(verdict)) }

func newPageRuntime() *pageRuntime {
	return &pageRuntime{Verdicts: map[string]int{}, Screenshots: [][]byte{}, indexes: map[string]int{}}
}

// addRuntime puts what `verify` ran on the page's tests.
func (r *Report) addRuntime(p *page) {
	p.Runtime = newPageRuntime()
	p.Runtime.Score, p.Notes = r.Runtime.score(), slices.Concat([]string{strings.Join(append([]string{r.Runtime.Line()}, r.Runtime.totals()...), ". ") + "."}, p.Notes)
	if r.Runtime.Evidence != "" {
		p.Notes = append(p.Notes, sentence("Evidence: `"+r.Runtime.Evidence+"`"))
	}
	tests := slices.Clone(r.Runtime.Tests)
	slices.SortStableFunc(tests, func(a, b finding.Verification) int { return verdictRank(a.Status) - verdictRank(b.Status) })
	for _, test := range tests {
		shown := pageVerification{Verdict: Plain(string(test.Status)), Remarks: each(remarks(test), sentence)}
		shown.Checks = each(test.Checks, func(check finding.Check) pageCheck {
			return pageCheck{
				pagePlace{File: r.pagePath(check.At.File), Line: check.At.Line}, Plain(check.ID), Plain(string(check.Outcome)), sentence(check.Message),
				each(check.Runs, func(run finding.Run) pageRun {
					return pageRun{sentence(run.Fault), Plain(run.Result), p.Runtime.screenshotIn(run.Evidence)}
				}),
			}
		})
		if test.FirstRun != nil {
			shown.Screenshot = p.Runtime.screenshotIn(test.FirstRun.Evidence)
		}
		r.addRun(p, test.TestRef, shown)
	}
	p.rankRuns()
	p.Files = each(verdictsByFile(r.Runtime.Tests), r.pageFile)
}

// verdictsByFile has failed tests take the place of false-green ones, and unproven tests that of suspected ones.
func verdictsByFile(tests []finding.Verification) (states []*fileState) {
	byFile := map[string]*fileState{}
	for _, test := range tests {
		if byFile[test.File] == nil {
			byFile[test.File] = &fileState{file: test.File}
			states = append(states, byFile[test.File])
		}
		state := byFile[test.File]
		state.tests++
		switch test.Status {
		case finding.Failed:
			state.falseGreen++
		case finding.Unproven:
			state.suspect++
		}
	}
	return states
}

// addRun finds a test by its place, since a loop works out titles only as it runs.
func (r *Report) addRun(p *page, test finding.TestRef, run pageVerification) {
	run.Title = Plain(Clip(test.Title, titleLimit))
	place := pagePlace{File: r.pagePath(test.File), Line: test.Line}
	index := slices.IndexFunc(p.Entries, func(e *pageEntry) bool { return e.pagePlace == place && e.Title == run.Title })
	if index < 0 {
		index = slices.IndexFunc(p.Entries, func(e *pageEntry) bool { return e.pagePlace == place })
	}
	if index < 0 {
		index, p.Entries = len(p.Entries), append(p.Entries, r.pageEntry(test, nil))
	}
	p.Entries[index].Verified = append(p.Entries[index].Verified, run)
	p.Runtime.Verdicts[run.Verdict]++
}

// rankRuns lists the tests that ran first.
func (p *page) rankRuns() {
	rank := func(e *pageEntry) int {
		if len(e.Verified) == 0 {
			return len(verdictOrder)
		}
		return verdictRank(e.Verified[0].Verdict)
	}
	slices.SortStableFunc(p.Entries, func(a, b *pageEntry) int { return rank(a) - rank(b) })
	if p.Runtime.omitted > 0 {
		p.Notes = append(p.Notes, "To stay small, the page leaves out "+plural(p.Runtime.omitted, "screenshot")+"; the evidence folder has them.")
	}
}

// screenshotIn takes in the picture from a folder of evidence, and gives its index or 0. Not every run has one, and
// a merged shard's may be on another machine.
func (p *pageRuntime) screenshotIn(folder string) int {
	const mostBytes, pngSignature = 20 << 20, "\x89PNG\r\n\x1a\n"
	file := filepath.Join(folder, finding.ScreenshotFile)
	if info, err := os.Lstat(file); err != nil || folder == "" || !info.Mode().IsRegular() {
		return 0
	} else if int64(p.size)+info.Size() > mostBytes {
		p.omitted++
		return 0
	}
	picture, err := os.ReadFile(file)
	if err != nil || !bytes.HasPrefix(picture, []byte(pngSignature)) {
		return 0
	}
	if p.indexes[string(picture)] == 0 {
		p.Screenshots, p.size = append(p.Screenshots, picture), p.size+len(picture)
		p.indexes[string(picture)] = len(p.Screenshots)
	}
	return p.indexes[string(picture)]
}
