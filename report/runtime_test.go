package report_test

import (
	"strings"
	"testing"

	"e2e-review/report"
	"e2e-review/scanner/finding"
)

func verifiedSample() *report.Report {
	r := sample()
	conditional := r.Findings[0]
	runs := []finding.Run{{Result: "passed"}}
	r.Runtime = &report.Runtime{Verdict: finding.Failed, Evidence: "/cache/run", Tests: []finding.Verification{{
		TestRef: conditional.Tests[1], Playwright: "1.66.1", Status: finding.Failed, FirstRun: &runs[0],
		Checks: []finding.Check{
			{ID: "V3", Outcome: finding.Unnoticed, Message: "It still passes.", Pattern: "#5a", At: conditional.Location, Runs: runs},
			{ID: "V4", Outcome: finding.NotApplicable, Message: "It sent no write."},
		},
	}, {
		TestRef: r.Findings[3].Tests[0], Status: finding.Blocked, Reason: "It is red: \x1b[2J<b>",
	}}}
	return r
}

func TestReportsStateWhatRan(t *testing.T) {
	mustHold(t, render(t, report.Markdown, verifiedSample()),
		"**Runtime evidence:** Playwright 1.66.1 ran 1 test without a fault, of which 1 passed, and then made 1 run for the checks; the evidence is in `/cache/run`\n",
		"**Independent verification:** Verified 2 tests: 0 passed, 1 failed, 1 blocked. Score: 0% (0 of 1 test tried noticed that their feature broke)\n  - **failed** `logs out` (`tests/login.spec.ts:9`)\n",
		"    - V4 not executed: It sent no write.\n", `\<b\>`,
		"**Verification:** V3 executed, unnoticed: It still passes.\n", "**Verification:** V2 recommended; not executed\n")
	mustHold(t, render(t, report.JSON, verifiedSample()), `"verdict": "failed"`, `"at": {`+"\n"+`              "file": "pages/home.ts"`)

	text := render(t, report.Text, verifiedSample())
	mustHold(t, text, "[failed] tests/login.spec.ts:9  logs out\n  V3 unnoticed      It still passes.\n", "[P0] #5a", "Evidence: /cache/run\n")
	if strings.Contains(text, "#4f") || strings.Contains(text, "\x1b") {
		t.Errorf("it shows a finding that no check confirmed, or a control code:\n%s", text)
	}
}

func TestABlockedTestIsNoRuntimeEvidence(t *testing.T) {
	r := verifiedSample()
	r.Runtime.Tests = r.Runtime.Tests[1:]
	mustHold(t, render(t, report.Markdown, r), "**Runtime evidence:** not executed")
}
