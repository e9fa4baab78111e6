package report

import "e2e-review/scanner/finding"

// Counted gives the findings that are not pre-existing, most urgent first.
func (r *Report) Counted() []finding.Finding { return r.ranked(counts) }

// Relevant reports whether the review has anything to say: not so for a change that leaves E2E tests alone.
func (r *Report) Relevant() bool { return !r.emptyDiff() }

// InlineMarkdown gives one finding as a comment that stands by itself.
func (r *Report) InlineMarkdown(f finding.Finding) string {
	headline := "**" + grade(f) + "** " + Prose(r.label(f))
	if f.Test != "" {
		headline += ", in " + Code(Clip(f.Test, titleLimit))
	}
	return headline + "\n\n" + r.FindingMarkdown(f)
}
