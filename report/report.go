// Package report writes a review in each output format.
package report

import (
	"cmp"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"e2e-review/scanner/finding"
	"e2e-review/scanner/source"
)

// Report is a review, and how to show it.
type Report struct {
	*finding.Review
	Rules   []finding.Rule         // in catalogue order
	Help    func(id string) string // a rule's explanation in Markdown; may be nil
	Version string

	// Root is the folder that the review's paths start from, and Dir the one that shown paths start from.
	// With no Dir, paths are shown as they are.
	Root, Dir string

	All      bool     // shorten no list
	Color    bool     // text: use terminal colours
	Width    int      // text: wrap sentences at this many cells; 0 for never
	MaxBytes int      // Markdown: leave out the last findings to stay within this size; 0 for no limit
	Posted   bool     // Markdown: for a host that would link #9 to its issue 9
	Runtime  *Runtime // nil when no test was verified
	Healing  *Healing // only for the HealingFormats
	Sources  Sources  // HTML: may be empty
}

// Format is one kind of output.
type Format struct {
	Name  string
	Write func(io.Writer, *Report) error
}

// ShowsSources reports whether the format has a use for a report's Sources.
func (f Format) ShowsSources() bool { return f.Name == "html" }

// Formats lists every output format, the default first.
var Formats = []Format{
	{"text", Text}, {"markdown", Markdown}, {"html", HTML}, {"json", JSON}, {"sarif", SARIF}, {"github", GitHub}, {"gitlab", GitLab},
}

const noDiff = "no in-scope E2E diff"

// emptyDiff reports whether the change under review has nothing to do with E2E tests.
func (r *Report) emptyDiff() bool {
	return r.Diff != nil && len(r.Diff.Changed) == 0 && !slices.ContainsFunc(r.Findings, counts) && !r.Incomplete()
}

// Path gives a file of the review as seen from Dir.
func (r *Report) Path(file string) string {
	if r.Dir == "" || r.Dir == r.Root || file == "" {
		return file
	}
	shown := filepath.Join(r.Root, file)
	if relative, err := filepath.Rel(r.Dir, shown); err == nil { // it fails across Windows drives
		shown = relative
	}
	return filepath.ToSlash(shown)
}

func (r *Report) paths(files []string) []string { return each(files, r.Path) }

// place gives path:line, or the path alone when there is no line.
func (r *Report) place(file string, line int) string {
	if line == 0 {
		return r.Path(file)
	}
	return fmt.Sprintf("%s:%d", r.Path(file), line)
}

func (r *Report) ruleIndex(id string) int {
	return slices.IndexFunc(r.Rules, func(rule finding.Rule) bool { return rule.ID == id })
}

// rule gives the rule behind a finding.
func (r *Report) rule(f finding.Finding) finding.Rule {
	if index := r.ruleIndex(f.ID); index >= 0 {
		return r.Rules[index]
	}
	return finding.Rule{ID: f.ID, Name: f.Name, Title: f.Name, Severity: f.Severity, Fix: f.Fix}
}

// label gives a finding's ID and its rule's title.
func (r *Report) label(f finding.Finding) string { return f.ID + " " + r.rule(f).Title }

// ranked gives the findings that keep accepts, most urgent first.
func (r *Report) ranked(keep func(finding.Finding) bool) []finding.Finding {
	type rank struct{ urgency, rule, place int } // far quicker to sort than findings
	var ranks []rank
	for i, f := range r.Findings {
		if keep(f) {
			ranks = append(ranks, rank{urgency(f), r.ruleIndex(f.ID), i})
		}
	}
	slices.SortFunc(ranks, func(a, b rank) int { return cmp.Or(a.urgency-b.urgency, a.rule-b.rule, a.place-b.place) })
	return each(ranks, func(at rank) finding.Finding { return r.Findings[at.place] })
}

// limitations gives those that leave the review incomplete first.
func (r *Report) limitations() []finding.Limitation {
	ordered := append(filter(r.Limitations, func(l finding.Limitation) bool { return l.Incomplete }),
		filter(r.Limitations, func(l finding.Limitation) bool { return !l.Incomplete })...)
	return each(ordered, func(l finding.Limitation) finding.Limitation {
		// An error that starts with its path would repeat the place that is shown beside it.
		if rest, found := strings.CutPrefix(l.Message, l.File); found && l.File != "" && strings.IndexAny(rest, ": ") == 0 {
			l.Message = strings.TrimLeft(rest, ": ")
		}
		return l
	})
}

// limitationsShown gives the length of a shortened list of limitations, which names all that was not reviewed.
func (r *Report) limitationsShown(limit int) int {
	return max(limit, len(filter(r.Limitations, func(l finding.Limitation) bool { return l.Incomplete })))
}

// shorten gives the first items of a long list, and how many it left out.
func shorten[T any](r *Report, items []T, limit int) (shown []T, more int) {
	if r.All || len(items) <= limit+1 {
		return items, 0
	}
	return items[:limit], len(items) - limit
}

// urgency orders findings: waivers first, what counts before what is advisory, then by severity, then confirmed
// before candidate.
func urgency(f finding.Finding) int {
	if f.Waiver {
		return -1
	}
	rank := 2 * slices.Index(severities, f.Severity)
	if f.Verdict == finding.Candidate {
		rank++
	}
	if !counts(f) {
		rank += 2 * len(severities)
	}
	return rank
}

// waiversFirst keeps the order of findings otherwise.
func waiversFirst(findings []finding.Finding) []finding.Finding {
	isWaiver := func(f finding.Finding) bool { return f.Waiver }
	return append(filter(findings, isWaiver), slices.DeleteFunc(slices.Clone(findings), isWaiver)...)
}

// level is the severity with which a CI host shows a finding.
type level int

const (
	levelError level = iota
	levelWarning
	levelNote
	levelAdvisory
)

func levelOf(f finding.Finding) level {
	switch {
	case !counts(f):
		return levelAdvisory
	case f.Severity == finding.P0 && confirmed(f):
		return levelError
	case f.Severity == finding.P0 && f.Justification == "", f.Severity == finding.P1 && confirmed(f):
		return levelWarning
	}
	return levelNote
}

var severities = finding.Severities

func counts(f finding.Finding) bool    { return f.Attribution != finding.PreExisting }
func advisory(f finding.Finding) bool  { return !counts(f) }
func confirmed(f finding.Finding) bool { return counts(f) && f.Verdict == finding.Confirmed }
func candidate(f finding.Finding) bool { return counts(f) && f.Verdict == finding.Candidate }
func anyFinding(finding.Finding) bool  { return true }

// grade gives a finding's severity, and its verdict unless it is confirmed.
func grade(f finding.Finding) string {
	if f.Verdict == finding.Candidate {
		return string(f.Severity) + " candidate"
	}
	return string(f.Severity)
}

// otherTests gives the tests that a finding affects, unless that is only the test that holds it.
func otherTests(f finding.Finding) []finding.TestRef {
	if f.Test != "" && len(f.Tests) == 1 && f.Tests[0].File == f.File {
		return nil
	}
	return f.Tests
}

// plainLines describes a finding without markup, for hosts that show one message. Its paths start at the root.
func plainLines(f finding.Finding) []string {
	lines := []string{f.Message}
	add := func(label, text string) {
		if text != "" {
			lines = append(lines, label+": "+text)
		}
	}
	add("Test", Clip(f.Test, titleLimit))
	if tests := otherTests(f); len(tests) > 0 {
		add("Affects", plural(len(tests), "test"))
	}
	for _, e := range f.Evidence[:min(len(f.Evidence), evidenceLimit)] {
		add(fmt.Sprintf("%s:%d", e.File, e.Line), e.Note)
	}
	add("To settle", f.Question)
	add("Model", opinion(f))
	add("Justified", f.Justification)
	add("Attribution", string(f.Attribution))
	add("Fix", f.Fix)
	return each(lines, sentence)
}

// runs splits findings where key changes.
func runs[K comparable](findings []finding.Finding, key func(finding.Finding) K) [][]finding.Finding {
	var groups [][]finding.Finding
	var last K
	start := 0
	for i, f := range findings {
		if next := key(f); i == 0 || next != last {
			groups, last, start = append(groups, nil), next, i
		}
		groups[len(groups)-1] = findings[start : i+1 : i+1]
	}
	return groups
}

// byPattern splits ranked findings into those of one pattern, severity and verdict.
func byPattern(ranked []finding.Finding) [][]finding.Finding {
	return runs(ranked, func(f finding.Finding) string { return grade(f) + f.ID })
}

func filesOf(findings []finding.Finding) []string {
	return source.SortedSet(each(findings, func(f finding.Finding) string { return f.File }))
}

func filter[T any](items []T, keep func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(items), func(item T) bool { return !keep(item) })
}

// each maps a slice. The result is never nil, so JSON shows it as a list.
func each[T, U any](items []T, convert func(T) U) []U {
	converted := make([]U, len(items))
	for i, item := range items {
		converted[i] = convert(item)
	}
	return converted
}

func plural(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

func writeLines(w io.Writer, lines []string) error {
	_, err := io.WriteString(w, strings.Join(lines, "\n")+"\n")
	return err
}
