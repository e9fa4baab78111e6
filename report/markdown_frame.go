package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"e2e-review/scanner/finding"
	"e2e-review/scanner/source"
)

const scopeHeading = "## Review Scope and Evidence"

// scopeAndEvidence gives the header. Every field is always there, and says only what really happened.
func (r *Report) scopeAndEvidence() []string {
	const changedShown = 20
	mode, diffRange, changed := "full mode", "N/A", "N/A"
	if r.Diff != nil {
		mode, diffRange, changed = "diff mode", Prose(r.Diff.Range), inline(r, r.paths(r.Diff.Changed), changedShown, Code)
	}
	var checks []string
	for _, f := range filter(r.Findings, counts) {
		checks = append(checks, r.rule(f).Checks...)
	}
	lines := []string{
		scopeHeading,
		field("Mode", mode),
		field("Behavior under review", inline(r, r.Suites, listShown, func(title string) string { return Code(Clip(title, titleLimit)) })),
		field("Diff base/range", diffRange),
		field("Changed E2E artifacts", changed),
		field("Context-only files consulted", inline(r, r.paths(r.Context), listShown, Code)),
		field("Static evidence", r.staticEvidence()),
		field("Runtime evidence", cmp.Or(r.runtimeEvidence(), r.notExecuted())),
		field("Independent verification", cmp.Or(r.independentVerification(), recommended(source.SortedSet(checks)))),
		field("Limitations/exclusions", r.exclusions()),
	}
	if r.Model != nil { // before the last field, which the limitations are nested in
		lines = slices.Insert(lines, len(lines)-1, field("Model evidence", Prose(r.modelNote())))
	}
	shown := r.limitationsShown(listShown)
	if r.MaxBytes > 0 { // the header is never cut, so it must fit
		shown = min(shown, max(listShown, r.MaxBytes/(2*sentenceLimit)))
	}
	return append(lines, nested(bullets(r, r.limitations(), shown, func(l finding.Limitation) string {
		text := Prose(l.Message)
		if l.File != "" {
			text = Code(r.place(l.File, l.Line)) + ": " + text
		}
		if l.Incomplete {
			text = "**Not reviewed:** " + text
		}
		return text
	}))...)
}

func (r *Report) staticEvidence() string {
	s := Summarize(r.Review)
	analysed := plural(s.Tests, "test") + " in " + plural(s.Files, "E2E file")
	if len(r.Frameworks) > 0 {
		analysed += " (" + strings.Join(r.Frameworks, ", ") + ")"
	}
	return fmt.Sprintf("source analysis of %s; %s, %s", analysed, plural(s.Total-s.Candidates, "confirmed finding"), plural(s.Candidates, "candidate"))
}

func (r *Report) notExecuted() string {
	commands := r.runCommands()
	if len(commands) == 0 {
		return "not executed"
	}
	return "not executed; these tests run with " + inline(r, commands, testsShown, Code)
}

func (r *Report) exclusions() string {
	var parts []string
	if r.Incomplete() {
		parts = append(parts, "**the review is incomplete**")
	}
	parts = append(parts, items(r, r.Exclusions, listShown, Prose)...)
	if len(r.Limitations) > 0 {
		parts = append(parts, plural(len(r.Limitations), "limitation"))
	}
	return cmp.Or(strings.Join(parts, "; "), "none")
}

// reviewSummary gives the totals and priorities, which count confirmed findings.
func (r *Report) reviewSummary() []string {
	findings := r.ranked(confirmed)
	groups := byPattern(findings)
	slices.SortStableFunc(groups, func(a, b []finding.Finding) int {
		return cmp.Or(cmp.Compare(a[0].Severity, b[0].Severity), cmp.Compare(weight(b), weight(a)))
	})
	lines := []string{"## Review Summary", "| Sev | Count | Top Issue | Affected Files |", "|---|---|---|---|"}
	for _, severity := range severities {
		hits := slices.Concat(filter(groups, func(group []finding.Finding) bool { return group[0].Severity == severity })...)
		top := "none"
		if len(hits) > 0 {
			top = r.labelMarkdown(hits[0])
		}
		files := inline(r, r.paths(filesOf(hits)), testsShown, func(file string) string {
			return Code(strings.ReplaceAll(file, "|", `\u007c`)) // a bar ends a cell, even in code
		})
		lines = append(lines, fmt.Sprintf("| %s | %d | %s | %s |", severity, len(hits), top, files))
	}
	lines = append(lines, "", fmt.Sprintf("**Total: %d issues across %d files.**", len(findings), len(filesOf(findings))))
	s := Summarize(r.Review)
	notes := r.notes(s)
	if s.Candidates > 0 {
		notes = append(notes, "Outside this total, and needing context: "+plural(s.Candidates, "candidate")+".")
	}
	if text := strings.TrimSpace(strings.Join(notes, " ")); text != "" {
		lines = append(lines, "", Prose(text))
	}
	return append(append(lines, "", "### Top 3 Priorities"), r.priorities()...)
}

// weight counts the tests that mending these findings would help.
func weight(findings []finding.Finding) int {
	total := 0
	for _, f := range findings {
		total += max(len(f.Tests), 1)
	}
	return total
}

func (r *Report) priorities() []string {
	mends := r.mends()
	if len(mends) == 0 {
		return []string{"none"}
	}
	var lines []string
	for i, m := range mends[:min(len(mends), 3)] {
		first := m.findings[0]
		lines = append(lines, fmt.Sprintf("%d. **%s %s** (%s). Start at %s: %s", i+1, first.Severity, r.labelMarkdown(first),
			m.reach(), Code(r.place(first.File, first.Line)), Prose(first.Fix)))
	}
	return lines
}
