package report_test

import (
	"testing"

	"e2e-review/report"
	"e2e-review/scanner/finding"
)

func TestATestThatStillProvesItsOutcomeIsNotFalseGreen(t *testing.T) {
	proven, unproven := finding.TestRef{File: "a.spec.ts", Line: 3}, finding.TestRef{File: "a.spec.ts", Line: 9}
	summary := report.Summarize(&finding.Review{
		Files: []string{"a.spec.ts"}, Tests: 2,
		Findings: []finding.Finding{{
			ID: "#4f", Severity: finding.P0, Verdict: finding.Confirmed,
			Tests: []finding.TestRef{proven, unproven}, StillProven: []finding.TestRef{proven},
		}},
	})
	if summary.P0 != 1 || summary.FalseGreen != 1 {
		t.Errorf("got %d P0 and %d false-green tests, want 1 and 1", summary.P0, summary.FalseGreen)
	}
}
