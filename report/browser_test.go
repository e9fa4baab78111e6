package report_test

import (
	"bytes"
	"fmt"
	"image"
	"image/png"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"

	"e2e-review/browser/playwrighttest"
	"e2e-review/report"
	"e2e-review/scanner/finding"
	"e2e-review/scanner/steps"
)

const markupText = `</script><img src=x onerror="document.title='ran'"><!-- ` + "\u202e"

// withSources gives the sample's test "logs out" its steps through the helper, and the sample owners and a baseline.
func withSources() *report.Report {
	r := sample()
	condition := &r.Findings[0]
	helper, test := condition.File, condition.Tests[1]
	condition.Evidence = append(condition.Evidence, finding.Evidence{Location: at(helper, 9, 7, 20), Note: finding.NoteSkipped})
	r.TestsIn = map[string]int{test.File: 4}
	r.Baselined, r.Mended = diffSample().Baselined[1:], []finding.Finding{{ID: "#9", Severity: finding.P1, Location: at("e2e/old.spec.ts", 0, 0, 0)}}
	r.Sources = report.Sources{
		Tests: map[finding.TestRef]report.Listing{test: {EndLine: 12, Test: steps.Test{TestRef: test, Body: []steps.Step{
			{Kind: steps.Helper, Code: "checkBanner():", File: test.File, Line: 11},
			{Kind: steps.Control, Depth: 1, Code: "if banner.isVisible():", File: helper, Line: 7},
			{Kind: steps.Action, Depth: 2, Code: "banner.hover()", File: helper, Line: 8},
			{Kind: steps.Check, Depth: 2, Code: "expect(banner).toHaveText('Bye')", File: helper, Line: 9},
			{Kind: steps.Action, Code: "page.close()", File: test.File, Line: 12},
		}}}},
		Lines:  map[string][]string{helper: {6: condition.Source, 8: markupText}, test.File: {10: "await home.checkBanner();"}},
		Owners: func(file string) []string { return map[string][]string{test.File: {"@acme/login"}}[file] },
	}
	return r
}

// evidenceWithPicture gives a folder with a screenshot that is 3 pixels wide.
func evidenceWithPicture(t *testing.T) string {
	t.Helper()
	var picture bytes.Buffer
	folder := t.TempDir()
	if err := png.Encode(&picture, image.NewGray(image.Rect(0, 0, 3, 2))); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(filepath.Join(folder, finding.ScreenshotFile), picture.Bytes(), 0o600); err != nil {
		t.Fatal(err)
	}
	return folder
}

func withFaults(t *testing.T) *report.Report {
	r := sample()
	missed := finding.Check{ID: "V3", Outcome: finding.Unnoticed, Message: "The click is left out.", Runs: []finding.Run{
		{Fault: "no click", Result: "passed", Evidence: evidenceWithPicture(t)}, {Fault: "elsewhere", Result: "passed", Evidence: t.TempDir()},
	}}
	r.Runtime = &report.Runtime{Tests: []finding.Verification{
		{TestRef: finding.TestRef{File: r.Files[1], Line: 30, Title: "is sound"}, Status: finding.Passed, Checks: []finding.Check{{Outcome: finding.Noticed}}},
		{TestRef: r.Findings[0].Tests[1], Status: finding.Failed, Checks: []finding.Check{missed}},
	}}
	return r
}

func withRepairs(t *testing.T) *report.Report {
	r := withSources()
	helper := r.Findings[0]
	hunk := func(line int, old string) string {
		return fmt.Sprintf("@@ -%d,1 +%[1]d,1 @@\n-%s\n+repaired()\n", line, old)
	}
	r.Healing = &report.Healing{
		Patch: fmt.Sprintf("--- a/%s\n+++ b/%[1]s\n", helper.File) + hunk(7, "itsOwn()") + hunk(40, "ofAnotherTest()"),
		Tests: []finding.Healing{
			{TestRef: helper.Tests[1], Health: finding.Healed, Attempts: []finding.Attempt{{By: "rules", Change: "Drop the `if`.", Outcome: "Kept."}}},
			{TestRef: helper.Tests[0], Health: finding.Regression, Reason: "The app answers 500.", Evidence: evidenceWithPicture(t)},
		},
	}
	return r
}

// TestPageInChromium has testdata/page.test.cjs use these pages as a reader would.
func TestPageInChromium(t *testing.T) {
	packages, chromium, folder := playwrighttest.Packages(t, "../browser"), playwrighttest.Chromium(t), t.TempDir()
	markup := saying(markupText)
	markup.Files = []string{markupText}
	pages := map[string]*report.Report{
		"small": withSources(), "large": largeSuite(630), "markup": markup, "faults": withFaults(t), "repairs": withRepairs(t),
		"empty": {Review: &finding.Review{Tests: 3}},
	}
	for name, r := range pages {
		formats := report.Formats
		if r.Healing != nil {
			formats = report.HealingFormats
		}
		format := formats[slices.IndexFunc(formats, report.Format.ShowsSources)]
		if err := os.WriteFile(filepath.Join(folder, name+".html"), []byte(render(t, format.Write, r)), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	command := exec.CommandContext(t.Context(), "node", "testdata/page.test.cjs")
	command.Env = append(os.Environ(), "NODE_PATH="+packages, "CHROMIUM="+chromium, "PAGES="+folder)
	if output, err := command.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
}
