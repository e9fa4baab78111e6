package report

import (
	"fmt"
	"slices"
	"strings"

	"e2e-review/scanner/finding"
)

// CommentOptions say what a pull request's comment needs besides the review.
type CommentOptions struct {
	Link     func(file string, line int) string // a line's address, or ""
	Fixed    int                                // how many findings of earlier runs are gone
	MaxBytes int
}

type comment struct {
	*Report
	CommentOptions
}

// Comment gives the review of a change in Markdown, for the person who merges it. A clean change gets one line.
func (r *Report) Comment(options CommentOptions) string {
	c := comment{r, options}
	findings := r.Counted()
	if len(findings) == 0 && !r.Incomplete() {
		return c.verdict(findings) + "\n"
	}
	slices.SortStableFunc(findings, func(a, b finding.Finding) int { return trueFirst(a.Blocks, b.Blocks) })
	weakens := func(f finding.Finding) bool { return f.Weakening || f.Waiver }
	body := slices.Concat(
		titled("\n#### Waivers and weakened tests", each(waiversFirst(filter(findings, weakens)), c.item)),
		titled("\n#### New findings", each(slices.DeleteFunc(slices.Clone(findings), weakens), c.item)))
	head, tail := c.verdict(findings)+"\n"+c.gaps(), c.preExisting()+c.audit()
	body, fits := cut(body, options.MaxBytes-len(head)-len(tail))
	if !fits {
		return c.verdict(findings) + "\n\nThe rest is too long for a comment; `e2e-review scan --format markdown` prints it.\n"
	}
	return head + strings.Join(body, "") + tail
}

// verdict says in one line whether the change passes, and why.
func (c comment) verdict(findings []finding.Finding) string {
	blocking := filter(findings, func(f finding.Finding) bool { return f.Blocks })
	var line string
	switch {
	case len(blocking) > 0:
		line = fmt.Sprintf("❌ **e2e-review fails:** this change %s.", effects(blocking))
		if others := len(findings) - len(blocking); others > 0 {
			line += " It has " + plural(others, "more finding") + ", not blocking."
		}
		if c.Incomplete() {
			line += " Part of it could not be reviewed."
		}
	case c.Incomplete():
		line = "❌ **e2e-review fails:** part of this change could not be reviewed."
	case len(findings) > 0:
		line = fmt.Sprintf("⚠️ **e2e-review passes:** nothing blocks this change, but it %s.", effects(findings))
	case c.emptyDiff():
		line = "✅ **e2e-review passes:** this change touches no E2E test."
	default:
		line = fmt.Sprintf("✅ **e2e-review passes:** no new finding and no weakened test in %s.", plural(len(c.Diff.Changed), "changed E2E file"))
	}
	if c.Fixed > 0 {
		line += fmt.Sprintf(" **Fixed:** %d of the findings commented on earlier.", c.Fixed)
	}
	return line
}

// effects says what some findings mean, as what a change does.
func effects(findings []finding.Finding) string {
	var waivers, doubts, falseGreen, others int
	weakened := testSet{}
	for _, f := range findings {
		switch {
		case f.Waiver:
			waivers++
		case f.Verdict == finding.Candidate:
			doubts++
		case f.Weakening && len(f.Tests) > 0:
			for _, test := range f.Tests {
				weakened[test] = true
			}
		case f.Severity == finding.P0:
			falseGreen++
		default:
			others++
		}
	}
	var phrases []string
	add := func(count int, phrase, noun string) {
		if count > 0 {
			phrases = append(phrases, fmt.Sprintf(phrase, plural(count, noun)))
		}
	}
	add(waivers, "adds %s", "waiver")
	add(len(weakened), "weakens %s", "test")
	add(falseGreen, "adds %s that can keep a test green while its feature is broken", "defect")
	add(others, "adds %s of reliability or upkeep", "problem")
	add(doubts, "has %s to look at", "possible problem")
	if last := len(phrases) - 1; last > 0 {
		return strings.Join(phrases[:last], ", ") + " and " + phrases[last]
	}
	return phrases[0]
}

// headline names a finding in words that need no key.
func (r *Report) headline(f finding.Finding) string {
	standing := "not blocking"
	if f.Blocks {
		standing = "**blocking**"
	}
	if f.Verdict == finding.Candidate {
		standing += ", unconfirmed"
	}
	return fmt.Sprintf("**%s** (%s, %s)", Prose(r.rule(f).Title), Code(f.ID), standing)
}

func inTest(f finding.Finding) string {
	if f.Test == "" {
		return ""
	}
	return ", in " + Code(Clip(f.Test, titleLimit))
}

func (c comment) linked(file string, line int) string {
	place := Code(c.place(file, line))
	if address := c.Link(file, line); address != "" {
		return "[" + place + "](" + address + ")"
	}
	return place
}

func (c comment) item(f finding.Finding) string {
	head := fmt.Sprintf("- %s at %s%s<br>%s", c.headline(f), c.linked(f.File, f.Line), inTest(f), Prose(f.Message))
	if tests := otherTests(f); len(tests) > 0 {
		head += " It affects " + plural(len(tests), "test") + "."
	}
	return strings.Join(append([]string{head}, nested(c.advice(f))...), "\n") + "\n"
}

// comparison is a kind of evidence that says what a change took away.
type comparison struct{ note, label string }

var comparisons = []comparison{{finding.NoteBefore, "Before"}, {finding.NoteAfter, "After"}, {finding.NoteWaived, "Waives"}}

// advice lists what a change did to a test, and what the reader can do about a finding.
func (r *Report) advice(f finding.Finding) (lines []string) {
	add := func(label, text string) {
		if text != "" {
			lines = append(lines, "- "+label+": "+Prose(text))
		}
	}
	for _, c := range comparisons {
		var texts []string
		for _, e := range f.Evidence {
			if text, found := strings.CutPrefix(e.Note, c.note); found {
				texts = append(texts, text)
			}
		}
		add(c.label, strings.Join(texts, "; "))
	}
	if code := sourceLine(f); len(lines) == 0 && code != "" {
		lines = append(lines, "- Code: "+Code(code))
	}
	add("Reason given", f.Justification)
	if f.Justification == "" {
		add("To settle", f.Question)
	}
	add("Model", opinion(f))
	add("Fix", f.Fix)
	return lines
}

func (c comment) limitationItems(incomplete bool) []string {
	chosen := filter(c.limitations(), func(l finding.Limitation) bool { return l.Incomplete == incomplete && !l.Detail })
	return bullets(c.Report, chosen, listShown, func(l finding.Limitation) string {
		if l.File == "" {
			return Prose(l.Message)
		}
		return c.linked(l.File, l.Line) + ": " + Prose(l.Message)
	})
}

func (c comment) gaps() string {
	if !c.Incomplete() {
		return ""
	}
	return "\n#### Not reviewed\n" + strings.Join(c.limitationItems(true), "\n") + "\n"
}

func folded(summary string, lines []string) string {
	return "\n<details><summary>" + summary + "</summary>\n\n" + strings.Join(lines, "\n") + "\n</details>\n"
}

func (c comment) preExisting() string {
	const shown = 30
	old := c.ranked(advisory)
	if len(old) == 0 {
		return ""
	}
	return folded(plural(len(old), "older finding")+" in these files, not blocking", bullets(c.Report, old, shown, func(f finding.Finding) string {
		return fmt.Sprintf("%s (%s) at %s%s", Prose(c.rule(f).Title), Code(f.ID), c.linked(f.File, f.Line), inTest(f))
	}))
}

func (c comment) audit() string {
	s := Summarize(c.Review)
	facts := []string{
		"Compared " + Prose(c.Diff.Range) + ".",
		"Changed E2E files: " + inline(c.Report, c.paths(c.Diff.Changed), listShown, Code) + ".",
		"The source of " + plural(s.Tests, "test") + " was read; none was run.",
	}
	if len(c.Exclusions) > 0 {
		facts = append(facts, "Settings: "+inline(c.Report, c.Exclusions, listShown, Prose)+".")
	}
	if hidden := s.Baselined + s.TurnedOff; hidden > 0 {
		facts = append(facts, "The baseline and the config hide "+plural(hidden, "finding")+".")
	}
	if c.Model != nil {
		facts = append(facts, Prose(c.modelNote()))
	}
	facts = append(facts, "`e2e-review explain ID` describes a pattern, by the ID in brackets. P0 means that a test can stay green "+
		"while its feature is broken, P1 that it is flaky or misleading, and P2 that it needs upkeep.")
	issues := bullets(c.Report, c.Systemic, listShown, func(issue finding.Systemic) string { return Prose(issue.Message) })
	return folded("What was reviewed", slices.Concat([]string{strings.Join(facts, "<br>")}, issues, c.limitationItems(false)))
}
