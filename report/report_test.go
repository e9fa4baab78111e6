package report_test

import (
	"encoding/json"
	"flag"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/aymanbagabas/go-udiff"

	"e2e-review/report"
	"e2e-review/scanner/finding"
)

var update = flag.Bool("update", false, "rewrite the expected reports")

func at(file string, line, column, endColumn int) finding.Location {
	return finding.Location{File: file, Line: line, Column: column, EndLine: line, EndColumn: endColumn}
}

// sample has every kind of thing that a review can hold, and is seen from the folder e2e.
func sample() *report.Report {
	const spec, page = "e2e/tests/login.spec.ts", "e2e/pages/home.ts"
	welcome := finding.TestRef{File: spec, Line: 3, Title: "shows the welcome message"}
	logout := finding.TestRef{File: spec, Line: 9, Title: "logs out"}
	sorts := finding.TestRef{File: spec, Line: 14, Title: "sorts by name"}
	return &report.Report{
		Root: filepath.FromSlash("/repo"), Dir: filepath.FromSlash("/repo/e2e"), Version: "1.2.3",
		Help: func(id string) string { return "# About " + id },
		Rules: []finding.Rule{
			{ID: "#1", Name: "title-not-proven", Title: "Title not proven", Severity: finding.P0, Fix: "Prove it.", Checks: []string{"V1"}},
			{ID: "#4f", Name: "object-asserted", Title: "Locator asserted", Severity: finding.P0, Fix: "Assert its state.", Checks: []string{"V2"}},
			{ID: "#5a", Name: "conditional-assertion", Title: "Conditional assertion", Severity: finding.P0, Fix: "Drop the `if`.", Checks: []string{"V2"}},
			{ID: "#9", Name: "sleep", Title: "Fixed sleep", Severity: finding.P1, Fix: "Wait for a state."},
		},
		Review: &finding.Review{
			Files: []string{page, spec}, Context: []string{"src/app.ts"}, Scope: []string{"e2e/tests"}, Tests: 4,
			Frameworks: []string{"Playwright"}, Runners: []string{"e2e/playwright.config.ts"}, Suites: []string{"login"},
			Findings: []finding.Finding{{
				ID: "#5a", Name: "conditional-assertion", Severity: finding.P0, Verdict: finding.Confirmed, Location: at(page, 7, 9, 39),
				Source: "    if (await this.banner.isVisible()) {", Tests: []finding.TestRef{welcome, logout}, Fingerprint: "a1",
				Message: "If the banner is missing, the only assertion is skipped.", Fix: "Drop the `if`.",
				Evidence: []finding.Evidence{{Location: at(spec, 11, 3, 20), Note: "calls `checkBanner`"}},
			}, {
				ID: "#9", Name: "sleep", Severity: finding.P1, Verdict: finding.Confirmed, Location: at(spec, 4, 9, 33),
				Source: "  await page.waitForTimeout(500);", Test: welcome.Title, Tests: []finding.TestRef{welcome}, Fingerprint: "b2",
				Message: "It sleeps for 500 ms.", Fix: "Wait for a state.",
			}, {
				ID: "#4f", Name: "object-asserted", Severity: finding.P0, Verdict: finding.Confirmed, Location: at(spec, 5, 3, 30),
				Source: "  expect(hello).toBeDefined();", Test: welcome.Title, Tests: []finding.TestRef{welcome}, Fingerprint: "c3",
				Message: "`hello` is a Locator, which is always defined.", Fix: "Assert its state.", Also: []string{"#1"},
				Repair: &finding.Repair{
					ID: "#4f", Title: "Assert with `toBeVisible`",
					Safe: true, FirstLine: 5, Before: "  expect(hello).toBeDefined();", After: "  await expect(hello).toBeVisible();",
					Edits: []finding.Edit{{Location: at(spec, 5, 3, 30), NewText: "await expect(hello).toBeVisible()"}},
				},
			}, {
				ID: "#1", Name: "title-not-proven", Severity: finding.P0, Verdict: finding.Candidate, Location: at(spec, 14, 1, 21),
				Source: "test('sorts by name', async ({ page }) => {", Test: sorts.Title, Tests: []finding.TestRef{sorts}, Fingerprint: "d4",
				Message: "Nothing checks an order.", Question: "Does `toMatchList` check it?", Justification: "it does", Fix: "Prove it.",
			}},
			Systemic:    []finding.Systemic{{Title: "No `forbidOnly`", Message: "A stray `.only` passes CI.", Evidence: []finding.Evidence{{Location: at("e2e/playwright.config.ts", 1, 1, 2), Note: "the config"}}}},
			Limitations: []finding.Limitation{{File: spec, Line: 2, Message: "`./gone` cannot be resolved."}},
		},
	}
}

func diffSample() *report.Report {
	r := sample()
	r.Diff = &finding.Diff{Range: "main...HEAD", Changed: []string{"e2e/tests/login.spec.ts"}}
	for i, attribution := range []finding.Attribution{finding.PreExisting, finding.Introduced, finding.Worsened, finding.PreExisting} {
		r.Findings[i].Attribution = attribution
	}
	r.Baselined = []finding.Finding{r.Findings[1], r.Findings[2]}
	r.Baselined[1].Tests = []finding.TestRef{{File: r.Baselined[1].File, Line: 20, Title: "is known"}}
	r.Limitations = append(r.Limitations, finding.Limitation{File: "e2e/tests/huge.spec.ts", Message: "e2e/tests/huge.spec.ts exceeds the size limit", Incomplete: true})
	return r
}

func render(t *testing.T, write func(io.Writer, *report.Report) error, r *report.Report) string {
	t.Helper()
	var out strings.Builder
	if err := write(&out, r); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func mustHold(t *testing.T, output string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(output, part) {
			t.Errorf("%q is missing from:\n%s", part, output)
		}
	}
}

func TestFormats(t *testing.T) {
	for mode, r := range map[string]*report.Report{"full": sample(), "diff": diffSample()} {
		for _, format := range report.Formats {
			if format.Name == "html" { // a browser tests it
				continue
			}
			file := filepath.Join("testdata", mode+"."+format.Name+".txt")
			got := render(t, format.Write, r)
			if *update {
				if err := os.WriteFile(file, []byte(got), 0o644); err != nil {
					t.Fatal(err)
				}
			}
			want, err := os.ReadFile(file)
			if err != nil {
				t.Fatal(err)
			}
			if diff := udiff.Unified(file, "got", strings.ReplaceAll(string(want), "\r\n", "\n"), got); diff != "" {
				t.Error(diff)
			}
		}
	}
}

func TestSummaryCountsEachTestInScopeOnce(t *testing.T) {
	r := sample()
	r.Findings[0].Tests = append(r.Findings[0].Tests, finding.TestRef{File: "elsewhere.spec.ts", Line: 1})
	r.Findings[3].Tests = append(r.Findings[3].Tests, r.Findings[2].Tests...)
	if s := report.Summarize(r.Review); s.FalseGreen != 2 || s.FalseGreenCandidates != 1 {
		t.Errorf("got %+v", s)
	}
}

func TestDiffWithoutE2EFiles(t *testing.T) {
	r := &report.Report{Review: &finding.Review{Diff: &finding.Diff{Range: "main...HEAD"}}}
	for _, write := range []func(io.Writer, *report.Report) error{report.Text, report.Markdown, report.JSON, report.GitHub} {
		mustHold(t, render(t, write, r), "no in-scope E2E diff")
	}
	mustHold(t, render(t, report.JSON, r), `"findings": []`, `"limitations": []`)
	if got := render(t, report.GitLab, r); got != "[]\n" {
		t.Errorf("GitLab got %q", got)
	}
}

func TestTextShortensMinorGroups(t *testing.T) {
	r := sample()
	sleep, serious := r.Findings[1], r.Findings[2]
	maybe := sleep
	maybe.Verdict, maybe.Message = finding.Candidate, "Perhaps."
	r.Findings = []finding.Finding{maybe}
	for range 8 {
		r.Findings = append(r.Findings, sleep, serious)
	}
	shown := func() [3]int {
		out := render(t, report.Text, r)
		return [3]int{strings.Count(out, serious.Message), strings.Count(out, sleep.Message), strings.Count(out, maybe.Message)}
	}
	if got := shown(); got != [3]int{8, 3, 0} {
		t.Errorf("shown by default: %v", got)
	}
	mustHold(t, render(t, report.Text, r), "(8 hits)", "and 5 more", "Not shown: 1 P1 or P2 candidate", "Summary: 17 total hit(s), 8 P0")
	if r.All = true; shown() != [3]int{8, 8, 1} {
		t.Errorf("shown with All: %v", shown())
	}
}

func TestTextMarksTheSpan(t *testing.T) {
	padding := strings.Repeat("x", 5000)
	for _, c := range []struct {
		source      string
		column      int
		line, marks string
	}{
		{"\t\tgo('日本'); bad();", 13, "5 | go('日本'); bad();", "|             ^^^^^\n"},
		{padding + "bad()" + padding, 5001, "| …" + padding[:39] + "bad()" + padding[:114] + "…\n", "| " + strings.Repeat(" ", 40) + "^^^^^\n"},
	} {
		r := sample()
		r.Findings[2].Source, r.Findings[2].Location = c.source, at("a.ts", 5, c.column, c.column+5)
		mustHold(t, render(t, report.Text, r), c.line, c.marks)
		for _, format := range report.Formats {
			if strings.Contains(render(t, format.Write, r), padding) {
				t.Errorf("%s shows the whole line", format.Name)
			}
		}
	}
}

func TestTextOnATerminal(t *testing.T) {
	r := sample()
	r.Width = 50
	mustHold(t, render(t, report.Text, r), "    If the banner is missing, the only assertion\n    is skipped.\n")
	r.Color = true
	mustHold(t, render(t, report.Text, r), "\x1b[1;31m[P0]")
}

func TestMarkdownIsCutAtAFinding(t *testing.T) {
	r := sample()
	whole := render(t, report.Markdown, r)
	if r.MaxBytes = len(whole); render(t, report.Markdown, r) != whole {
		t.Error("a report that fits was cut")
	}
	cuts := 0
	for r.MaxBytes = len(whole) - 1; report.Markdown(io.Discard, r) == nil; r.MaxBytes -= 40 {
		cuts++
		got := render(t, report.Markdown, r)
		mustHold(t, got, "cut to fit a size limit", "**Total: 3 issues across 2 files.**")
		if len(got) > r.MaxBytes || strings.Count(got, "**Issue:**") != strings.Count(got, "**Verification:**") {
			t.Fatalf("with a limit of %d bytes, got %d:\n%s", r.MaxBytes, len(got), got)
		}
	}
	if cuts < 10 {
		t.Errorf("only %d limits could be met", cuts)
	}
}

func TestRunCommands(t *testing.T) {
	for want, review := range map[string]finding.Review{
		"`npx playwright test`": {Frameworks: []string{"Playwright"}, Scope: []string{"."}},
		"`npx playwright test --config web/playwright.config.ts 'web/a \\(1\\).spec.ts'`": {
			Frameworks: []string{"Playwright"}, Runners: []string{"web/playwright.config.ts"}, Scope: []string{"web/a (1).spec.ts"},
		},
		"`npx cypress run --project web --spec 'web/a.cy.ts,web/cart/**/*'`": {
			Frameworks: []string{"Cypress"}, Runners: []string{"web/cypress.config.ts"}, Scope: []string{"web/a.cy.ts", "web/cart"}, Files: []string{"web/a.cy.ts"},
		},
	} {
		review.Tests = 1
		mustHold(t, render(t, report.Markdown, &report.Report{Review: &review}), "not executed; these tests run with "+want+"\n")
	}
}

func decode[T any](t *testing.T, text string) (value T) {
	t.Helper()
	if err := json.Unmarshal([]byte(text), &value); err != nil {
		t.Fatal(err)
	}
	return value
}
