package report

import (
	"bytes"
	"strings"
	"testing"

	"e2e-review/scanner/finding"
)

func TestHealingFormats(t *testing.T) {
	const patch = "--- a/a.ts\n+++ b/a.ts\n@@ -1 +1 @@\n-old\n+new\x1b[2J\n"
	r := &Report{Review: &finding.Review{}, Healing: &Healing{Patch: patch, Written: []string{"a.ts"}, Tests: []finding.Healing{
		{TestRef: finding.TestRef{File: "a.ts", Line: 3, Title: "saves"}, Health: finding.Healed, Attempts: []finding.Attempt{{By: "command:m", Change: "Confirm.", Outcome: "It passed."}}},
		{TestRef: finding.TestRef{File: "a.ts", Line: 9, Title: "pins\x1b[2J"}, Health: finding.Regression, Reason: "It is gone.", Evidence: "/evidence",
			Suggestions: []finding.Suggestion{{Message: "Expect another.", Patch: patch}}},
	}}}
	for _, format := range HealingFormats {
		var out bytes.Buffer
		if err := format.Write(&out, r); err != nil {
			t.Fatal(err)
		}
		for _, want := range []string{"healed", "regression", "command:m", "Confirm.", "It is gone.", "Expect another.", "+new", "/evidence"} {
			if !strings.Contains(out.String(), want) {
				t.Errorf("%s lacks %q:\n%s", format.Name, want, &out)
			}
		}
		if strings.Contains(out.String(), "\x1b") || !IsReport(out.Bytes(), format) {
			t.Errorf("%s steers a terminal, or may not be overwritten:\n%s", format.Name, &out)
		}
	}
}
