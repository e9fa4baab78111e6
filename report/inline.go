package report

import (
	"slices"
	"strings"

	"e2e-review/scanner/finding"
)

// Counted gives the findings that are not pre-existing, most urgent first.
func (r *Report) Counted() []finding.Finding { return r.ranked(counts) }

// Relevant reports whether the review has anything to say: not so for a change that leaves E2E tests alone.
func (r *Report) Relevant() bool { return !r.emptyDiff() }

// InlineMarkdown gives one finding as a comment that stands by itself.
func (r *Report) InlineMarkdown(f finding.Finding) string {
	head := r.headline(f) + ", at " + Code(r.place(f.File, f.Line)) + inTest(f)
	lines := slices.Concat([]string{head, "", Prose(f.Message), ""}, r.evidenceList(filter(f.Evidence, func(e finding.Evidence) bool { return !f.Weakening || isElsewhere(e, f) })), r.advice(f))
	if diff := repairDiff(f); len(diff) > 0 {
		lines = append(lines, nested(Fence("diff", diff...))...)
	}
	return strings.Join(lines, "\n")
}

// isElsewhere leaves out the evidence on a weakening's own line, which its before and after say already.
func isElsewhere(e finding.Evidence, f finding.Finding) bool {
	return e.File != f.File || e.Line != f.Line
}
