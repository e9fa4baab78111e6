package report_test

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"e2e-review/report"
	"e2e-review/scanner/finding"
)

func TestWaiversComeFirstAndNoWeakeningIsLeftOut(t *testing.T) {
	r := diffSample()
	weak := finding.Finding{ID: "W4", Severity: finding.P1, Verdict: finding.Candidate, Attribution: finding.Worsened, Location: at("a.ts", 1, 1, 2), Message: "Rewritten."}
	weak.Weakening = true
	for range 8 {
		r.Findings = append(r.Findings, weak)
	}
	weak.ID, weak.Severity, weak.Verdict, weak.Message = "W5", finding.P2, finding.Confirmed, "Waived."
	weak.Waiver = true
	r.Findings = append(r.Findings, weak)
	for _, format := range report.Formats {
		out := render(t, format.Write, r)
		if at := strings.Index(out, "Waived."); at < 0 || at > strings.Index(out, "which is always defined") || strings.Count(out, "Rewritten.") != 8 {
			t.Errorf("%s:\n%s", format.Name, out)
		}
	}
}

func TestNoFormatSaysThatNoTestIsFalseGreen(t *testing.T) {
	r := sample()
	r.Findings, r.Baselined, r.Unlisted = nil, r.Findings[2:3], r.Findings[:1]
	for _, format := range report.Formats {
		out := render(t, format.Write, r)
		if regexp.MustCompile(`\b0 of `).MatchString(out) {
			t.Errorf("%s:\n%s", format.Name, out)
		}
		if format.Name != "gitlab" { // which has no totals
			mustHold(t, out, "does not show that each can fail", "the baseline leaves out 1 more false-green test;", "the diff leaves out 1 more false-green test.")
		}
	}
}

func TestEveryFormatNamesEveryFileThatWasNotReviewed(t *testing.T) {
	r := &report.Report{Review: &finding.Review{Diff: &finding.Diff{Range: "main...HEAD"}}}
	for i := range 25 {
		r.Limitations = append(r.Limitations, finding.Limitation{File: fmt.Sprintf("spec%d.ts", i), Message: "cannot be read", Incomplete: true})
	}
	for _, format := range report.Formats {
		out := render(t, format.Write, r)
		for _, l := range r.Limitations {
			mustHold(t, out, l.File)
		}
		if strings.Contains(out, "no in-scope E2E diff") || strings.Contains(out, `"results": []`) {
			t.Errorf("%s looks clean:\n%s", format.Name, out)
		}
	}
}

func TestReportsAreToldFromOtherFiles(t *testing.T) {
	text, gitlab := report.Formats[0], report.Formats[len(report.Formats)-1]
	verified := &report.Report{Review: &finding.Review{}, Runtime: &report.Runtime{Evidence: "out", Tests: []finding.Verification{{Status: finding.Passed}}}}
	for _, r := range []*report.Report{sample(), diffSample(), verified, {Review: &finding.Review{}}, {Review: &finding.Review{Diff: &finding.Diff{Range: "a"}}}} {
		for _, format := range report.Formats {
			if out := render(t, format.Write, r); !report.IsReport([]byte(out), format) {
				t.Errorf("not known as a report:\n%s", out)
			}
		}
	}
	quoted := render(t, report.Text, sample())
	for _, other := range []string{
		"[]\n", "{}", "null", "A=1\n", `{"schema": 1}`, `{"version": 1, "findings": [{}]}`, "My notes\n" + quoted, quoted + "\nMy notes\n",
		`{"runs": [{"tool": {"driver": {"name": "ESLint"}}}]}`, `[{"description": "Unused", "fingerprint": "a"}]`,
	} {
		if report.IsReport([]byte(other), text) || other != "[]\n" && report.IsReport([]byte(other), gitlab) {
			t.Errorf("taken for a report:\n%s", other)
		}
	}
}

func TestADetailLeavesOnlyTheShortTextReport(t *testing.T) {
	const message = "lacked context"
	r := sample()
	r.Limitations = []finding.Limitation{{Message: message, Detail: true}}
	if out := render(t, report.Text, r); strings.Contains(out, "Limitations") {
		t.Errorf("the default text shows it:\n%s", out)
	}
	mustHold(t, render(t, report.JSON, r), message)
	r.All = true
	mustHold(t, render(t, report.Text, r), message)
}
