package report

import (
	"path/filepath"
	"slices"

	"e2e-review/scanner/finding"
)

// page is the data of the HTML format, which page/types.d.ts describes. Its texts have been through Plain.
type page struct {
	Project     string                    `json:"project"`
	Version     string                    `json:"version"`
	Diff        string                    `json:"diff,omitempty"`
	Summary     Summary                   `json:"summary"`
	Notes       []string                  `json:"notes"`
	Titles      map[string]string         `json:"titles"`
	Findings    []pageFinding             `json:"findings"`
	Entries     []*pageEntry              `json:"entries"`
	Mends       []pageMend                `json:"mends"`
	Restored    int                       `json:"restored"`
	Files       []pageFile                `json:"files"`
	Mended      []pageFinding             `json:"mended"`
	Systemic    []pageIssue               `json:"systemic"`
	Limitations []finding.Limitation      `json:"limitations"`
	Code        map[string]map[int]string `json:"code"`
	Runtime     *pageRuntime              `json:"runtime,omitempty"`
}

type pageFinding struct {
	pagePlace
	ID            string           `json:"id"`
	Severity      finding.Severity `json:"severity"`
	Candidate     bool             `json:"candidate,omitempty"`
	Status        string           `json:"status,omitempty"` // its attribution, or inBaseline
	Message       string           `json:"message,omitempty"`
	Question      string           `json:"question,omitempty"`
	Justification string           `json:"justification,omitempty"`
	Model         string           `json:"model,omitempty"`
	Fix           string           `json:"fix,omitempty"`
	Source        [3]string        `json:"source"`
	Repair        []string         `json:"repair,omitempty"`
	SafeRepair    bool             `json:"safeRepair,omitempty"`
	Evidence      []pagePlace      `json:"evidence,omitempty"`
	Affects       int              `json:"affects,omitempty"`
}

type pagePlace struct {
	File string `json:"file"`
	Line int    `json:"line"`
	Note string `json:"note,omitempty"`
}

type pageEntry struct {
	pagePlace
	Title    string             `json:"title"`
	Standing standing           `json:"standing,omitempty"`
	Findings []int              `json:"findings"`
	Listing  *pageListing       `json:"listing,omitempty"`
	Verified []pageVerification `json:"verified,omitempty"`
}

type pageMend struct {
	Finding    pageFinding `json:"finding"`
	Places     int         `json:"places"`
	Tests      int         `json:"tests"`
	FalseGreen int         `json:"falseGreen"`
}

type pageFile struct {
	File       string   `json:"file"`
	Tests      int      `json:"tests"`
	FalseGreen int      `json:"falseGreen"`
	Suspect    int      `json:"suspect"`
	LeftOut    int      `json:"leftOut"`
	Findings   int      `json:"findings"`
	Owners     []string `json:"owners,omitempty"`
}

type pageIssue struct {
	Title    string      `json:"title"`
	Message  string      `json:"message"`
	Evidence []pagePlace `json:"evidence"`
}

const inBaseline = "baseline"

// mostMends bounds the page's list of mends; the filters find the rest.
const mostMends = 100

// pageFindings ranks the findings, and then those of the baseline, which count as little as pre-existing ones.
func (r *Report) pageFindings() []finding.Finding {
	hidden := filter(r.Baselined, func(f finding.Finding) bool { return f.ID != "" }) // merged shards know only their number
	slices.SortStableFunc(hidden, func(a, b finding.Finding) int { return finding.Graver(&a, &b) })
	for i := range hidden {
		hidden[i].Attribution = finding.PreExisting
	}
	return append(r.ranked(anyFinding), hidden...)
}

func (r *Report) page() *page {
	s, findings, mends := Summarize(r.Review), r.pageFindings(), r.mends()
	entries := r.entriesOf(findings)
	p := &page{
		Version: r.Version, Summary: s, Titles: map[string]string{}, Restored: restoredByFirst(mends, mendsShown), Code: r.pageCode(),
		Notes:  each(filter(append(r.notes(s), r.modelNote(), r.exclusionNote()), func(note string) bool { return note != "" && note != s.Note }), sentence),
		Mended: each(r.Mended, r.pageFinding), Findings: each(findings, r.pageFinding), Files: each(r.fileStates(entries), r.pageFile),
		Mends: r.pageMends(mends, findings[len(r.Findings):]),
		Systemic: each(r.Systemic, func(issue finding.Systemic) pageIssue {
			return pageIssue{sentence(issue.Title), sentence(issue.Message), each(issue.Evidence, r.pageEvidence)}
		}),
		Limitations: each(r.limitations(), func(l finding.Limitation) finding.Limitation {
			l.File, l.Message = r.pagePath(l.File), sentence(l.Message)
			return l
		}),
	}
	if filepath.IsAbs(r.Root) {
		p.Project = Plain(filepath.Base(r.Root))
	}
	if r.Diff != nil {
		p.Diff = sentence(r.Diff.Range)
	}
	for _, f := range slices.Concat(findings, r.Mended) {
		if p.Titles[Plain(f.ID)] == "" {
			p.Titles[Plain(f.ID)] = Plain(r.rule(f).Title)
		}
	}
	indexes := make(map[*finding.Finding]int, len(findings))
	for i := range findings {
		if indexes[&findings[i]] = i; i >= len(r.Findings) {
			p.Findings[i].Status = inBaseline
		}
	}
	p.Entries = each(entries, func(e *entry) *pageEntry {
		shown := r.pageEntry(e.TestRef, e.findings)
		shown.Standing, shown.Findings = e.standing, each(e.findings, func(f *finding.Finding) int { return indexes[f] })
		return shown
	})
	if r.Runtime != nil {
		r.addRuntime(p)
	} else if r.Healing != nil {
		r.addHealing(p)
	}
	return p
}

// pageMends goes on to those of the baseline, since a team that has accepted everything still needs a place to start.
func (r *Report) pageMends(counted []*mend, baselined []finding.Finding) []pageMend {
	all := slices.Concat(counted, r.mendsOf(filter(baselined, func(f finding.Finding) bool { return f.Verdict == finding.Confirmed })))
	shown := each(all[:min(len(all), mostMends)], func(m *mend) pageMend {
		return pageMend{r.pageFinding(m.findings[0]), len(m.findings), len(m.tests), len(m.falseGreen)}
	})
	for i := len(counted); i < len(shown); i++ {
		shown[i].Finding.Status = inBaseline
	}
	return shown
}

func (r *Report) exclusionNote() string {
	if len(r.Exclusions) == 0 {
		return ""
	}
	return "Settings: " + inline(r, r.Exclusions, listShown, Plain) + "."
}

func (r *Report) pagePath(file string) string { return Plain(r.Path(file)) }

func (r *Report) pageEntry(test finding.TestRef, findings []*finding.Finding) *pageEntry {
	return &pageEntry{
		pagePlace: pagePlace{File: r.pagePath(test.File), Line: test.Line}, Title: Plain(Clip(test.Title, titleLimit)),
		Findings: []int{}, Listing: r.pageListing(test, findings),
	}
}

func (r *Report) pageEvidence(e finding.Evidence) pagePlace {
	return pagePlace{r.pagePath(e.File), e.Line, sentence(e.Note)}
}

func (r *Report) pageFinding(f finding.Finding) pageFinding {
	before, span, after := excerpt(f, sourceLimit)
	return pageFinding{
		pagePlace: pagePlace{File: r.pagePath(f.File), Line: f.Line},
		ID:        Plain(f.ID), Severity: f.Severity, Candidate: f.Verdict == finding.Candidate, Status: string(f.Attribution),
		Message: sentence(f.Message), Question: sentence(f.Question), Justification: sentence(f.Justification),
		Model: sentence(opinion(f)), Fix: sentence(f.Fix), Source: [3]string{Plain(before), Plain(span), Plain(after)},
		Repair: repairDiff(f), SafeRepair: f.Repair != nil && f.Repair.Safe, Affects: len(otherTests(f)),
		Evidence: each(f.Evidence[:min(len(f.Evidence), 2*evidenceLimit)], r.pageEvidence),
	}
}

func (r *Report) pageFile(state *fileState) pageFile {
	file := pageFile{
		File: r.pagePath(state.file), Tests: max(state.tests, state.falseGreen+state.suspect+state.leftOut),
		FalseGreen: state.falseGreen, Suspect: state.suspect, LeftOut: state.leftOut, Findings: state.findings,
	}
	if r.Sources.Owners != nil {
		file.Owners = each(r.Sources.Owners(state.file), Plain)
	}
	return file
}
