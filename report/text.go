package report

import (
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/fatih/color"
	"github.com/rivo/uniseg"

	"e2e-review/scanner/finding"
)

// How many items of a long list the text format shows.
const (
	minorHitsShown = 3
	testsShown     = 3
	listShown      = 10
)

var severityColors = map[finding.Severity]color.Attribute{
	finding.P0: color.FgRed, finding.P1: color.FgYellow, finding.P2: color.FgBlue,
}

// Text writes the report for a person at a terminal.
func Text(w io.Writer, r *Report) error {
	t := &text{Report: r, Terminal: Terminal{Color: r.Color, Width: r.Width}}
	if r.Diff != nil {
		t.Paragraph("", "Diff: ", r.Diff.Range)
		t.Line("")
	}
	if r.Runtime != nil {
		t.runtime()
		return t.Flush(w)
	}
	if r.emptyDiff() {
		t.Line(noDiff)
		t.Line("")
	} else if len(r.Files) == 0 && r.Diff == nil && !r.Incomplete() {
		t.Line("No E2E file is in scope.")
	}
	groups := byPattern(r.ranked(t.shows))
	switch isLong := t.isLong(groups); {
	case isLong && len(filesOf(slices.Concat(groups...))) > 1 && len(r.TestsIn) > 1:
		t.overview()
		return t.Flush(w)
	case isLong:
		t.byTest()
	default:
		for _, group := range groups {
			t.group(group)
		}
	}
	t.preExisting()
	t.dismissed()
	t.systemic()
	t.limitationList()
	t.summary()
	return t.Flush(w)
}

type text struct {
	*Report
	Terminal
}

func (t *text) shows(f finding.Finding) bool {
	return counts(f) && (t.All || confirmed(f) || isMajor(f))
}

// isMajor reports whether a finding is shown however uncertain it is, and however many of its kind there are.
func isMajor(f finding.Finding) bool { return f.Severity == finding.P0 || f.Weakening }

func (t *text) group(hits []finding.Finding) {
	first := hits[0]
	noun := "hit"
	if first.Verdict == finding.Candidate {
		noun = "candidate"
	}
	t.Line(t.tag(first) + " " + t.Paint(Plain(t.label(first)), color.Bold) + " (" + plural(len(hits), noun) + ")")
	hits, more := t.shortenGroup(hits)
	for _, f := range hits {
		t.hit(f)
		t.Line("")
	}
	if more > 0 {
		t.more("  ", more)
		t.Line("")
	}
}

func (t *text) shortenGroup(hits []finding.Finding) (shown []finding.Finding, more int) {
	if isMajor(hits[0]) {
		return hits, 0
	}
	return shorten(t.Report, hits, minorHitsShown)
}

func (t *text) tag(f finding.Finding) string {
	tag := "[" + string(f.Severity) + "]"
	if f.Verdict == finding.Candidate {
		tag = "[" + string(f.Severity) + "?]"
	}
	return t.Paint(tag, color.Bold, severityColors[f.Severity])
}

func (t *text) hit(f finding.Finding) {
	head := "  " + t.anchor(f)
	if f.Test != "" {
		head += "  " + Plain(Clip(f.Test, titleLimit))
	}
	if f.Attribution != "" {
		head += "  " + t.Paint("("+string(f.Attribution)+")", color.FgMagenta)
	}
	t.Line(head)
	t.explanation(f)
}

func (t *text) explanation(f finding.Finding) {
	const indent = "    "
	t.source(indent, f)
	t.Paragraph(indent, "", f.Message)
	t.evidence(indent, f.Evidence)
	if tests := otherTests(f); len(tests) > 0 {
		t.Line(indent + t.Paint("Affects "+plural(len(tests), "test")+":", color.Bold))
		shown, more := shorten(t.Report, tests, testsShown)
		for _, test := range shown {
			t.Line(indent + "  " + t.Paint(Plain(t.place(test.File, test.Line)), color.Faint) + "  " + Plain(Clip(test.Title, titleLimit)))
		}
		t.more(indent+"  ", more)
	}
	t.Paragraph(indent, "To settle: ", f.Question)
	t.Paragraph(indent, "Model: ", opinion(f))
	t.Paragraph(indent, "Justified: ", f.Justification)
	t.Paragraph(indent, "Also: ", strings.Join(f.Also, ", "))
	t.Paragraph(indent, "Fix: ", f.Fix)
	for _, line := range repairDiff(f) {
		shade := color.FgGreen
		if line[0] == '-' {
			shade = color.FgRed
		}
		t.Line(indent + "  " + t.Paint(line[:1]+" "+Plain(strings.TrimPrefix(line[1:], indentOf(f.Repair.Before))), shade))
	}
}

func indentOf(code string) string { return code[:len(code)-len(strings.TrimLeft(code, " \t"))] }

func (t *text) anchor(f finding.Finding) string {
	return t.Paint(Plain(fmt.Sprintf("%s:%d:%d", t.Path(f.File), f.Line, f.Column)), color.Underline)
}

// source shows the anchor's line with its span marked.
func (t *text) source(indent string, f finding.Finding) {
	const narrowest = 40
	if strings.TrimSpace(f.Source) == "" {
		return
	}
	number := strconv.Itoa(f.Line)
	limit := sourceLimit
	if t.Report.Width > 0 {
		limit = max(t.Report.Width-len(indent+number+" | "), narrowest)
	}
	before, span, after := excerpt(f, limit)
	before, span = Plain(before), Plain(span)
	t.Line(indent + t.Paint(number+" | ", color.Faint) + Plain(before+span+after))
	t.Line(indent + t.Paint(strings.Repeat(" ", len(number))+" | ", color.Faint) + strings.Repeat(" ", uniseg.StringWidth(before)) +
		t.Paint(strings.Repeat("^", max(uniseg.StringWidth(span), 1)), color.Bold, severityColors[f.Severity]))
}

func (t *text) evidence(indent string, chain []finding.Evidence) {
	shown, more := shorten(t.Report, chain, evidenceLimit)
	for _, e := range shown {
		t.located(indent+"  -> ", t.place(e.File, e.Line), e.Note)
	}
	t.more(indent+"  ", more)
}

// located writes a note after its place, on one line.
func (t *text) located(indent, place, note string) {
	if place != "" {
		indent += t.Paint(Plain(place), color.Faint) + "  "
	}
	t.Line(strings.TrimRight(indent+sentence(note), " "))
}

func (t *text) more(indent string, count int) {
	if count > 0 {
		t.Line(indent + t.Paint(fmt.Sprintf("… and %d more (--all shows them)", count), color.Faint))
	}
}

// section writes a titled list, unless it is empty.
func section[T any](t *text, title string, items []T, limit int, write func(T)) {
	if len(items) == 0 {
		return
	}
	t.Line(t.Paint(title, color.Bold))
	shown, more := shorten(t.Report, items, limit)
	for _, item := range shown {
		write(item)
	}
	t.more("  ", more)
	t.Line("")
}

func (t *text) preExisting() {
	section(t, "Pre-existing (advisory)", t.ranked(advisory), listShown, func(f finding.Finding) {
		t.Line("  " + t.anchor(f) + "  " + grade(f) + " " + Plain(t.label(f)))
	})
}

func (t *text) systemic() {
	section(t, "Systemic issues", t.Systemic, listShown, func(issue finding.Systemic) {
		t.Paragraph("  ", "", issue.Title)
		t.Paragraph("    ", "", issue.Message)
		t.evidence("    ", issue.Evidence)
	})
}

func (t *text) limitationList() { t.limitationsUpTo(listShown) }

func (t *text) limitationsUpTo(limit int) {
	shown := filter(t.limitations(), func(l finding.Limitation) bool { return t.All || !l.Detail })
	section(t, "Limitations", shown, t.limitationsShown(limit), func(l finding.Limitation) {
		indent := "  "
		if l.Incomplete {
			indent += t.Paint("not reviewed:", color.Bold, color.FgRed) + " "
		}
		t.located(indent, t.place(l.File, l.Line), l.Message)
	})
}

func (t *text) totals(s Summary) {
	shade := color.FgGreen
	if s.P0 > 0 || s.Incomplete || len(t.FailedOn) > 0 {
		shade = color.FgRed
	} else if s.Total > 0 {
		shade = color.FgYellow
	}
	t.Line(t.Paint(s.Line(), color.Bold, shade))
	for _, note := range t.notes(s) {
		t.Paragraph("", "", note)
	}
	t.Paragraph("", "Model: ", t.modelNote())
}

func (t *text) summary() {
	s := Summarize(t.Review)
	t.totals(s)
	shown := t.ranked(t.shows)
	if left := s.Total - len(shown); left > 0 {
		t.Line(t.Paint("Not shown: "+plural(left, "P1 or P2 candidate")+" (--all shows them).", color.Faint))
	}
	if len(shown) > 0 {
		t.Line(t.Paint("More on a pattern: e2e-review explain "+Plain(strings.TrimPrefix(shown[0].ID, "#")), color.Faint))
	}
}
