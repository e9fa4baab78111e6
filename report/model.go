package report

import (
	"fmt"
	"strings"

	"e2e-review/scanner/finding"
)

// ModelDocument says, in the JSON format, what language models have judged.
type ModelDocument struct {
	Names      []string          `json:"names"`
	Tests      int               `json:"tests"`
	FalseGreen int               `json:"falseGreenTests"`
	Unjudged   int               `json:"unjudged"`
	Dismissed  int               `json:"dismissed"`
	Findings   []finding.Finding `json:"dismissedFindings,omitempty"` // only with All
}

func (r *Report) modelDocument() *ModelDocument {
	if r.Model == nil {
		return nil
	}
	return &ModelDocument{
		Names: append([]string{}, r.Model.Models...), Tests: r.Model.Tests, FalseGreen: r.Model.FalseGreen, Unjudged: r.Model.Unjudged,
		Dismissed: len(r.Dismissed), Findings: each(r.dismissedShown(), r.findingDocument),
	}
}

func (r *Report) dismissedShown() []finding.Finding {
	if !r.All {
		return nil
	}
	return r.Dismissed
}

// modelNote says what the models have judged, or nothing if none was asked.
func (r *Report) modelNote() string {
	m := r.Model
	if m == nil {
		return ""
	}
	note := "No test was judged by a model"
	if len(m.Models) > 0 {
		note = fmt.Sprintf("`%s` judged the steps of %s, and holds %d to be false-green", strings.Join(m.Models, "` and `"), plural(m.Tests, "test"), m.FalseGreen)
	}
	if len(r.Dismissed) > 0 {
		note += "; it dismissed " + plural(len(r.Dismissed), "candidate")
		if !r.All {
			note += ", which `scan --all` shows"
		}
	}
	if m.Unjudged > 0 {
		note += fmt.Sprintf("; %d went unjudged", m.Unjudged)
	}
	return note + "."
}

var rulingWords = map[finding.Ruling]string{
	finding.Found: "found this", finding.Upheld: "agrees", finding.Dismissed: "dismisses this", finding.Unsure: "cannot tell",
}

// opinion gives what a model says of a finding, or "".
func opinion(f finding.Finding) string {
	if f.Opinion == nil {
		return ""
	}
	return strings.TrimSpace(fmt.Sprintf("`%s` %s. %s", f.Opinion.Model, rulingWords[f.Opinion.Ruling], f.Opinion.Reason))
}

const dismissedHeading = "Dismissed by the model"

func (t *text) dismissed() {
	section(t, dismissedHeading, t.dismissedShown(), listShown, func(f finding.Finding) {
		t.Line("  " + t.anchor(f) + "  " + grade(f) + " " + Plain(t.label(f)))
		t.Paragraph("    ", "", f.Message)
		t.Paragraph("    ", "Model: ", opinion(f))
	})
}

func (r *Report) dismissedBlocks() []string {
	return titled("## "+dismissedHeading, each(r.dismissedShown(), func(f finding.Finding) string {
		return block("### "+r.heading(f), r.findingFields(f))
	}))
}
