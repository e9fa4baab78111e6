package report

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"e2e-review/scanner/finding"
)

// Markdown writes the review contract. Its headings and field names are fixed.
func Markdown(w io.Writer, r *Report) error {
	head := block(r.scopeAndEvidence()...)
	if r.emptyDiff() {
		_, err := io.WriteString(w, head+noDiff+"\n")
		return err
	}
	body := slices.Concat(r.confirmedBlocks(), r.candidateBlocks(), r.preExistingBlocks(), r.dismissedBlocks())
	tail := r.systemicBlock() + strings.Join(r.reviewSummary(), "\n") + "\n"
	if r.MaxBytes > 0 {
		var fits bool
		if body, fits = cut(body, r.MaxBytes-len(head)-len(tail)); !fits {
			return fmt.Errorf("the header and summary of the Markdown report do not fit in %d bytes", r.MaxBytes)
		}
	}
	_, err := io.WriteString(w, head+strings.Join(body, "")+tail)
	return err
}

func block(lines ...string) string { return strings.Join(lines, "\n") + "\n\n" }

// cut keeps the findings, one to a block, that fit in room bytes together with a notice of the rest.
func cut(blocks []string, room int) (shown []string, fits bool) {
	size := len(strings.Join(blocks, ""))
	if size <= room {
		return blocks, true
	}
	for kept := len(blocks) - 1; kept >= 0; kept-- {
		size -= len(blocks[kept])
		notice := "\n" + block(fmt.Sprintf("> **This report is cut to fit a size limit:** it leaves out the last %d of %d findings. "+
			"The totals count them all, and `e2e-review scan --format markdown` prints them all.", len(blocks)-kept, len(blocks)))
		if size+len(notice) <= room {
			return append(blocks[:kept], notice), true
		}
	}
	return nil, false
}

func (r *Report) confirmedBlocks() []string {
	findings := r.ranked(confirmed)
	slices.SortStableFunc(findings, func(a, b finding.Finding) int {
		return cmp.Or(cmp.Compare(a.Severity, b.Severity), cmp.Compare(a.File, b.File))
	})
	var blocks []string
	for _, group := range runs(waiversFirst(findings), r.heading) {
		blocks = append(blocks, titled("## "+r.heading(group[0]), each(group, func(f finding.Finding) string {
			title := fmt.Sprintf("Outside a test, line %d", f.Line)
			if f.Test != "" {
				title = Code(Clip(f.Test, titleLimit))
			}
			return block("### "+title, r.findingFields(f))
		}))...)
	}
	return blocks
}

func (r *Report) heading(f finding.Finding) string {
	return fmt.Sprintf("%s %s — %s", f.Severity, literal(r.Path(f.File)), r.labelMarkdown(f))
}

func (r *Report) labelMarkdown(f finding.Finding) string {
	if r.Posted {
		return Prose(r.label(f))
	}
	return f.ID + " " + Prose(r.rule(f).Title)
}

// titled puts a heading on the first block, so that it is cut together with that.
func titled(heading string, blocks []string) []string {
	if len(blocks) > 0 {
		blocks[0] = heading + "\n" + blocks[0]
	}
	return blocks
}

func (r *Report) candidateBlocks() []string {
	return titled("## Candidates needing context", each(r.ranked(candidate), func(f finding.Finding) string {
		lines := []string{"### " + r.heading(f)}
		if f.Test != "" {
			lines = append(lines, field("Test", Code(Clip(f.Test, titleLimit))))
		}
		return block(append(lines, r.findingFields(f))...)
	}))
}

func (r *Report) preExistingBlocks() []string {
	blocks := each(r.ranked(advisory), func(f finding.Finding) string {
		line := fmt.Sprintf("- %s %s — %s", grade(f), Code(r.place(f.File, f.Line)), r.labelMarkdown(f))
		if f.Test != "" {
			line += ", in " + Code(Clip(f.Test, titleLimit))
		}
		return line + "\n"
	})
	if len(blocks) > 0 {
		blocks[len(blocks)-1] += "\n"
	}
	return titled("## Pre-existing (advisory)", blocks)
}

func field(name, value string) string { return "- **" + name + ":** " + value }

func nested(lines []string) []string {
	return each(lines, func(line string) string { return "  " + line })
}

// findingFields gives one finding's fields, as a Markdown list.
func (r *Report) findingFields(f finding.Finding) string {
	lines := []string{field("Issue", Code(r.place(f.File, f.Line))+": "+Prose(f.Message))}
	if code := sourceLine(f); code != "" {
		lines = append(lines, nested(Fence("ts", Plain(code)))...)
	}
	lines = append(lines, nested(r.support(f))...)
	if f.Question != "" {
		lines = append(lines, field("Question", Prose(f.Question)))
	}
	if f.Opinion != nil {
		lines = append(lines, field("Model", Prose(opinion(f))))
	}
	if f.Justification != "" {
		lines = append(lines, field("Justification", Prose(f.Justification)))
	}
	lines = append(lines, field("Attribution (diff mode)", cmp.Or(string(f.Attribution), "N/A")), field("Fix", Prose(f.Fix)))
	if diff := repairDiff(f); len(diff) > 0 {
		lines = append(lines, nested(Fence("diff", diff...))...)
	}
	return strings.Join(append(lines, field("Verification", cmp.Or(r.verification(f), recommended(r.rule(f).Checks)))), "\n")
}

func recommended(checks []string) string {
	return cmp.Or(strings.Join(checks, ", "), "none") + " recommended; not executed"
}

// support lists what a finding rests on, and what it affects.
func (r *Report) support(f finding.Finding) []string {
	lines := r.evidenceList(f.Evidence)
	if tests := otherTests(f); len(tests) > 0 {
		lines = append(lines, "- Affects "+plural(len(tests), "test")+": "+inline(r, tests, listShown, func(test finding.TestRef) string {
			return Code(Clip(test.Title, titleLimit)) + " (" + Code(r.place(test.File, test.Line)) + ")"
		}))
	}
	if len(f.Also) > 0 {
		lines = append(lines, "- Also: "+strings.Join(each(f.Also, Code), ", "))
	}
	return lines
}

func (r *Report) evidenceList(chain []finding.Evidence) []string {
	return bullets(r, chain, evidenceLimit, func(e finding.Evidence) string {
		return Code(r.place(e.File, e.Line)) + ": " + Prose(e.Note)
	})
}

func (r *Report) systemicBlock() string {
	if len(r.Systemic) == 0 {
		return ""
	}
	return block("## Systemic Issues", strings.Join(bullets(r, r.Systemic, listShown, func(issue finding.Systemic) string {
		lead := "**" + Prose(strings.TrimSuffix(issue.Title, ".")) + ".** " + Prose(issue.Message)
		return strings.Join(append([]string{lead}, nested(r.evidenceList(issue.Evidence))...), "\n")
	}), "\n"))
}

// items shows the start of a list, and counts the rest.
func items[T any](r *Report, list []T, limit int, show func(T) string) []string {
	shown, more := shorten(r, list, limit)
	texts := each(shown, show)
	if more > 0 {
		texts = append(texts, fmt.Sprintf("and %d more", more))
	}
	return texts
}

func inline[T any](r *Report, list []T, limit int, show func(T) string) string {
	return cmp.Or(strings.Join(items(r, list, limit, show), ", "), "none")
}

func bullets[T any](r *Report, list []T, limit int, show func(T) string) []string {
	return each(items(r, list, limit, show), func(item string) string { return "- " + item })
}
