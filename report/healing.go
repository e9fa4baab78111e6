package report

import (
	"fmt"
	"io"
	"strings"

	"github.com/fatih/color"

	"e2e-review/scanner/finding"
)

// Healing is what `heal` did.
type Healing struct {
	Tests    []finding.Healing `json:"tests"`
	LeftOut  int               `json:"leftOut"` // how many tests were not tried, and are not in Tests
	Patch    string            `json:"patch"`   // the repairs of the healed tests
	Written  []string          `json:"written"` // the files that now have them
	Evidence string            `json:"evidence,omitempty"`
}

// HealingFormats lists the formats of `heal`, the default first.
var HealingFormats = []Format{{"text", healingText}, {"markdown", healingMarkdown}, {"html", healingHTML}, {"json", healingJSON}}

const healingHeading = "## Heal"

var healthColors = map[finding.Health]color.Attribute{
	finding.Healthy: color.FgGreen, finding.Healed: color.FgGreen, finding.Regression: color.FgRed,
	finding.Unhealed: color.FgYellow, finding.Untried: color.FgYellow,
}

// Count gives the number of tests that end in one way.
func (h *Healing) Count(health finding.Health) int {
	return len(filter(h.Tests, func(test finding.Healing) bool { return test.Health == health }))
}

// Line counts the verdicts.
func (h *Healing) Line() string {
	line := fmt.Sprintf("Tried %s: %d healthy, %d healed, %s, %d unhealed, %d blocked", plural(len(h.Tests), "test"), h.Count(finding.Healthy),
		h.Count(finding.Healed), plural(h.Count(finding.Regression), "regression"), h.Count(finding.Unhealed), h.Count(finding.Untried))
	if h.LeftOut > 0 {
		line += fmt.Sprintf("; %d left out (skipped, setup or Cypress)", h.LeftOut)
	}
	return line
}

// healingsShown gives the tests to list. Of many, the healthy ones are only counted.
func (r *Report) healingsShown() []finding.Healing {
	return filter(r.Healing.Tests, func(test finding.Healing) bool {
		return r.All || len(r.Healing.Tests) <= listShown || test.Health != finding.Healthy
	})
}

// attemptLine says who proposed a repair only if that was a model.
func attemptLine(attempt finding.Attempt) string {
	line := attempt.Change + " " + attempt.Outcome
	if attempt.By != "rules" {
		return "(" + attempt.By + ") " + line
	}
	return line
}

func healingText(w io.Writer, r *Report) error {
	t := &Terminal{Color: r.Color, Width: r.Width}
	for _, test := range r.healingsShown() {
		verdict := t.Paint("["+string(test.Health)+"]", healthColors[test.Health], color.Bold)
		t.Line(verdict + " " + Plain(r.place(test.File, test.Line)+"  "+Clip(test.Title, titleLimit)))
		t.Paragraph("  ", "", test.Reason)
		for i, attempt := range test.Attempts {
			t.Paragraph("  ", fmt.Sprintf("%d. ", i+1), attemptLine(attempt))
		}
		for _, suggestion := range test.Suggestions {
			t.Paragraph("  ", "Suggestion: ", suggestion.Message)
			t.changedLines("    ", suggestion.Patch)
		}
		for _, note := range test.Notes {
			t.Paragraph("  ", "Note: ", note)
		}
		if test.Evidence != "" && test.Health != finding.Healthy && test.Health != finding.Healed {
			t.Line("  Evidence: " + Plain(test.Evidence))
		}
	}
	if len(r.Healing.Written) > 0 {
		t.Line("")
		t.changedLines("", r.Healing.Patch)
	}
	t.Line("")
	t.Line(r.Healing.Line())
	return t.Flush(w)
}

// changedLines shows a patch without its context.
func (t *Terminal) changedLines(indent, patch string) {
	for line := range strings.Lines(patch) {
		line = Plain(strings.TrimRight(line, "\r\n"))
		if file, isHeader := strings.CutPrefix(line, "+++ "); isHeader {
			t.Line(indent + t.Paint(strings.TrimPrefix(file, "b/"), color.Bold))
		} else if strings.HasPrefix(line, "+") {
			t.Line(indent + t.Paint(line, color.FgGreen))
		} else if strings.HasPrefix(line, "-") && !strings.HasPrefix(line, "--- ") {
			t.Line(indent + t.Paint(line, color.FgRed))
		}
	}
}

func healingMarkdown(w io.Writer, r *Report) error {
	lines := []string{healingHeading, "", r.Healing.Line() + "."}
	paragraph := func(text ...string) { lines = append(append(lines, ""), text...) }
	for _, test := range r.healingsShown() {
		paragraph("### " + string(test.Health) + ": " + literal(Clip(test.Title, titleLimit)))
		paragraph(strings.TrimSpace(Code(r.place(test.File, test.Line)) + " " + Prose(test.Reason)))
		for i, attempt := range test.Attempts {
			paragraph(fmt.Sprintf("%d. %s", i+1, Prose(attemptLine(attempt))))
		}
		for _, suggestion := range test.Suggestions {
			paragraph("**Suggestion:** " + Prose(suggestion.Message))
			paragraph(Fence("diff", strings.TrimSuffix(suggestion.Patch, "\n"))...)
		}
		for _, note := range test.Notes {
			paragraph("**Note:** " + Prose(note))
		}
		if test.Evidence != "" {
			paragraph("**Evidence:** " + Code(test.Evidence))
		}
	}
	if r.Healing.Patch != "" {
		paragraph("### Repairs")
		paragraph(Fence("diff", strings.TrimSuffix(r.Healing.Patch, "\n"))...)
	}
	return writeLines(w, lines)
}

// HealingDocument is the JSON format of `heal`. Its paths start at the report's Dir, and no list in it is null.
type HealingDocument struct {
	Schema  int     `json:"schema"`
	Version string  `json:"version"`
	Healing Healing `json:"healing"`
}

// HealingDocument gives the data of that format.
func (r *Report) HealingDocument() HealingDocument {
	healing := *r.Healing
	healing.Written = r.paths(healing.Written)
	healing.Tests = each(healing.Tests, func(test finding.Healing) finding.Healing {
		test.TestRef = r.testDocument(test.TestRef)
		return test
	})
	return HealingDocument{Schema: 1, Version: r.Version, Healing: healing}
}

func healingJSON(w io.Writer, r *Report) error { return writeJSON(w, r.HealingDocument()) }
