package mcp

import (
	"slices"

	"e2e-review/cmd/internal/review"
	"e2e-review/report"
	"e2e-review/scanner/finding"
)

type compareOutput struct {
	Weakens bool `json:"weakens" jsonschema:"some test would ask less than it does now, or is a candidate for that"`
	output
	Mended         []string `json:"mended" jsonschema:"the findings of the saved text that the proposed one no longer has, at their old lines"`
	Remaining      []item   `json:"remaining" jsonschema:"the findings of the saved text that the proposed one still has, the gravest first; also those in a baseline"`
	RemainingTotal int      `json:"remainingTotal" jsonschema:"how many remain; limit bounds the list"`
}

func (p paging) comparison(evaluation *review.Evaluation) compareOutput {
	out := compareOutput{
		Weakens: slices.ContainsFunc(evaluation.Findings, weakens), output: p.page(evaluation.Result),
		Mended: []string{}, Remaining: []item{}, RemainingTotal: len(evaluation.Remaining),
	}
	out.Mended = append(out.Mended, list(evaluation.Result, evaluation.Mended, p.size(), func(f finding.Finding) (string, int, string) {
		return f.File, f.Line, string(f.Severity) + " " + f.ID + " " + f.Name
	})...)
	for _, f := range evaluation.Remaining[:min(len(evaluation.Remaining), p.size())] {
		out.Remaining = append(out.Remaining, itemOf(evaluation.Result, f))
	}
	// The verdict and the totals are of the text as it would stand, so that untouched does not read as repaired.
	whole := *evaluation.Review
	whole.Findings, whole.Baselined, whole.Unlisted = evaluation.Counted(), nil, nil
	for _, f := range evaluation.Remaining {
		f.Attribution = ""
		whole.Findings = append(whole.Findings, f)
	}
	out.Verdict, out.Summary = verdictOf(evaluation.Result, len(whole.Findings)), report.Summarize(&whole)
	return out
}

func weakens(f finding.Finding) bool {
	if f.Attribution == finding.Introduced {
		return f.Severity == finding.P0 && f.Verdict == finding.Confirmed
	}
	return f.Attribution == finding.Worsened // as every weakening is
}
