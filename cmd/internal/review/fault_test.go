package review_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"e2e-review/cmd/internal/review"
	"e2e-review/scanner"
	"e2e-review/scanner/finding"
	"e2e-review/scanner/fix"
	"e2e-review/scanner/model"
)

// faultIn fails when it is asked about bad.spec.ts, and otherwise lets its hit stand.
type faultIn struct{ File, Method string }

func (f faultIn) strike(method string) {
	if f.Method == method && f.File == "bad.spec.ts" {
		panic("injected")
	}
}

func (f faultIn) Holds(*scanner.Session) bool { f.strike("Holds"); return false }

func (f faultIn) SearchTerms() []string { f.strike("SearchTerms"); return nil }

func (f faultIn) Answer(*scanner.Session) scanner.Answer {
	f.strike("Answer")
	return scanner.Answer{Message: "found"}
}

func faultyService(method string) *review.Service {
	service := review.New("test")
	service.Patterns = append([]*scanner.Pattern{{
		Rule: finding.Rule{ID: "#99", Severity: finding.P2},
		Test: func(pass *scanner.Pass, test *model.Test) {
			fault := faultIn{test.Node.Path(), method}
			fault.strike("Test")
			pass.Report(scanner.Hit{Test: test, At: test.Node.Argument(0), Unless: fault, Ask: fault})
		},
		Repair: func(_ *scanner.Pass, hit scanner.Hit) *fix.Plan {
			if method == "Repair" && hit.At.Path() == "bad.spec.ts" {
				return &fix.Plan{} // it has no file
			}
			return nil
		},
	}}, service.Patterns...)
	return service
}

const focusedSpec = "import { test } from '@playwright/test';\ntest.only('opens', async ({ page }) => { await page.goto('/'); });\n"

func checkOnlyThePatternIsLost(t *testing.T, mode string, result *review.Result) {
	t.Helper()
	if !slices.ContainsFunc(result.Findings, func(f finding.Finding) bool { return f.ID == "#7" && f.File == "bad.spec.ts" }) {
		t.Errorf("%s: the other patterns' findings are lost", mode)
	}
	gaps := slices.DeleteFunc(slices.Clone(result.Limitations), func(l finding.Limitation) bool { return !l.Incomplete })
	if len(gaps) != 1 || gaps[0].File != "bad.spec.ts" || !strings.Contains(gaps[0].Message, "#99 failed") {
		t.Errorf("%s: got limitations %v", mode, gaps)
	}
}

func TestAFaultCostsOnePatternOnOneFile(t *testing.T) {
	root, _, err := review.Place(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	patch := ""
	for _, name := range []string{"bad.spec.ts", "good.spec.ts"} {
		if err := os.WriteFile(filepath.Join(root, name), []byte(focusedSpec), 0o600); err != nil {
			t.Fatal(err)
		}
		patch += "--- /dev/null\n+++ b/" + name + "\n@@ -0,0 +1,2 @@\n+" + strings.Replace(focusedSpec, "\n", "\n+", 1)
	}
	for _, method := range []string{"Test", "Holds", "SearchTerms", "Answer", "Repair"} {
		service := faultyService(method)
		for mode, change := range map[string]*review.Patch{"scan": nil, "diff": {Name: "patch", Content: []byte(patch)}} {
			result, err := service.Review(t.Context(), review.Request{Dir: root, Patch: change})
			if err != nil {
				t.Fatal(err)
			}
			checkOnlyThePatternIsLost(t, method+" in "+mode, result)
			if !slices.ContainsFunc(result.Findings, func(f finding.Finding) bool { return f.ID == "#99" && f.File == "good.spec.ts" }) {
				t.Errorf("%s in %s: the pattern is lost on the other file too", method, mode)
			}
		}
		project, err := service.Open(review.Request{Dir: root})
		if err != nil {
			t.Fatal(err)
		}
		proposed, err := project.Evaluate(t.Context(), review.Edits{"bad.spec.ts": []byte(focusedSpec + "// more\n")}, nil)
		if err != nil {
			t.Fatal(err)
		}
		checkOnlyThePatternIsLost(t, method+" in a proposal", proposed.Result)
		live, shown := service.Live(root), &review.Result{}
		live.Set("bad.spec.ts", []byte(focusedSpec))
		if err := live.Update(t.Context(), func(file review.FileReview) { shown = file.Result }); err != nil {
			t.Fatal(err)
		}
		checkOnlyThePatternIsLost(t, method+" in an editor", shown)
	}
}

func TestAFaultOutsideThePatternsIsAnError(t *testing.T) {
	request := review.Request{Dir: "../../../testdata/demo", Progress: func(int, int) { panic("injected") }}
	if _, err := review.New("test").Review(t.Context(), request); err == nil || !strings.Contains(err.Error(), "a fault in e2e-review: injected") {
		t.Errorf("got %v", err)
	}
}
