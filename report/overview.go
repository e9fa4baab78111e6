package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/fatih/color"

	"e2e-review/scanner/finding"
	"e2e-review/scanner/source"
)

// How much of a large suite the text format shows.
const (
	longestListing             = 20 // findings
	largeSuite                 = 50 // tests
	longestListingOfLargeSuite = 8  // more would not fit two screens
	mendsShown                 = 10
	filesShown                 = 5
	entriesShown               = 5
)

// isLong reports whether listing these findings would bury what matters. Those of a change are always listed, since its
// author has to answer each.
func (t *text) isLong(groups [][]finding.Finding) bool {
	listed := 0
	for _, group := range groups {
		shown, _ := t.shortenGroup(group)
		listed += len(shown)
	}
	isLong := listed > longestListing || t.Tests > largeSuite && listed > longestListingOfLargeSuite
	return isLong && !t.All && t.Diff == nil
}

// overview writes the state of a large suite, where to start, and how to see the rest.
func (t *text) overview() {
	s, entries := Summarize(t.Review), t.entriesOf(t.ranked(t.shows))
	t.Line(t.Paint("Suite: "+plural(s.Tests, "test")+" in "+plural(s.Files, "file"), color.Bold))
	t.Line(fmt.Sprintf("  %s  %d confirmed false-green, %d suspected", t.bar(40, s.FalseGreen, s.FalseGreenCandidates, s.Tests), s.FalseGreen, s.FalseGreenCandidates))
	t.Line("")
	t.mendList(s)
	files := t.fileStates(entries)
	t.fileList(files)
	t.entryList(entries)
	issues := source.SortedSet(each(t.Systemic, func(issue finding.Systemic) string { return issue.Title }))
	section(t, "Systemic issues", issues, testsShown, func(title string) { t.Paragraph("  ", "", title) })
	t.limitationsUpTo(testsShown)
	t.Line(t.Paint("To see the rest", color.Bold))
	for _, way := range [][2]string{
		{"one file", "scan " + ShellWord(t.Path(files[0].file))},
		{"every finding", "scan --all (with --only p0, just the gravest)"},
		{"a page to browse", "scan --format html --output report.html"},
		{"a pattern", "explain " + strings.TrimPrefix(entries[0].findings[0].ID, "#")},
	} {
		t.Line(fmt.Sprintf("  %-17s e2e-review %s", way[0], Plain(way[1])))
	}
	t.Line("")
	t.totals(s)
}

// bar draws the shares of false-green and of suspected tests. A share above zero takes at least one cell.
func (t *text) bar(cells, falseGreen, suspect, tests int) string {
	cellsFor := func(count int) int { return (count*cells + max(tests, 1) - 1) / max(tests, 1) }
	red := min(cellsFor(falseGreen), cells)
	yellow := min(cellsFor(suspect), cells-red)
	return t.Paint(strings.Repeat("█", red), color.FgRed) + t.Paint(strings.Repeat("▒", yellow), color.FgYellow) +
		t.Paint(strings.Repeat("·", cells-red-yellow), color.Faint)
}

func (t *text) mendList(s Summary) {
	mends := t.mends()
	if len(mends) == 0 {
		return
	}
	title := t.Paint("Mend these first", color.Bold)
	if restored := restoredByFirst(mends, mendsShown); restored > 0 {
		title += fmt.Sprintf(" (they restore %d of %s)", restored, plural(s.FalseGreen, "false-green test"))
	}
	t.Line(title)
	var advised []string
	for i, m := range mends[:min(len(mends), mendsShown)] {
		first := m.findings[0]
		t.Line(fmt.Sprintf("%4d. %s %s  (%s)", i+1, t.tag(first), t.anchor(first), m.reach()))
		t.Line("      " + Plain(t.label(first)))
		if !slices.Contains(advised, first.ID) {
			advised = append(advised, first.ID)
			t.Paragraph("      ", "Fix: ", t.rule(first).Fix)
		}
	}
	t.Line("")
}

func (t *text) fileList(files []*fileState) {
	files = filter(files, func(state *fileState) bool { return state.findings+state.falseGreen+state.suspect > 0 })
	t.Line(t.Paint("Worst files", color.Bold))
	for _, state := range files[:min(len(files), filesShown)] {
		standing := plural(state.findings, "finding")
		if state.falseGreen > 0 {
			standing = fmt.Sprintf("%d of %d false-green, %s", state.falseGreen, state.tests, standing)
		}
		t.Line(fmt.Sprintf("  %s  %s  (%s)", t.bar(10, state.falseGreen, state.suspect, state.tests), Plain(t.Path(state.file)), standing))
	}
	t.Line("")
}

func (t *text) entryList(entries []*entry) {
	t.Line(t.Paint("Worst tests", color.Bold))
	for _, e := range entries[:min(len(entries), entriesShown)] {
		t.Line("  " + t.entryHead(e))
		var tallies []string
		for _, group := range byPattern(each(e.findings, func(f *finding.Finding) finding.Finding { return *f })) {
			tallies = append(tallies, fmt.Sprintf("%s %s ×%d", t.tag(group[0]), Plain(group[0].ID), len(group)))
		}
		t.Line("    " + strings.Join(tallies, "  "))
	}
	t.Line("")
}

func (t *text) entryHead(e *entry) string {
	return t.Paint(Plain(t.place(e.File, e.Line)), color.Underline) + "  " + t.Paint(Plain(Clip(cmp.Or(e.Title, "Outside a test"), titleLimit)), color.Bold)
}

// byTest lists one long spec. Each test is one entry, in which a lesser or a repeated finding takes one line.
func (t *text) byTest() {
	explained := map[*finding.Finding]bool{}
	for _, e := range t.entriesOf(t.ranked(t.shows)) {
		t.Line(t.tag(*e.findings[0]) + " " + t.entryHead(e))
		for _, f := range e.findings {
			t.Line("  " + t.anchor(*f) + "  " + grade(*f) + " " + Plain(t.label(*f)))
			if isMajor(*f) && !explained[f] {
				explained[f] = true
				t.explanation(*f)
			}
		}
		t.Line("")
	}
}
