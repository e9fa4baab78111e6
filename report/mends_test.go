package report_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"e2e-review/report"
	"e2e-review/scanner/finding"
)

// largeSuite has specs of ten tests, each with a sleep. In spec n, the first n%7 tests also have two P0s, and the last
// test of each spec relies on one broken helper.
func largeSuite(specs int) *report.Report {
	r := sample()
	helper, sleep, asserted := r.Findings[0], r.Findings[1], r.Findings[2]
	r.Dir, r.Findings, r.Files, r.Tests, r.TestsIn, helper.Tests = "", nil, []string{helper.File}, 10*specs, map[string]int{}, nil
	for n := range specs {
		spec := fmt.Sprintf("e2e/area%d/s%d.spec.ts", n%3, n)
		r.Files, r.TestsIn[spec] = append(r.Files, spec), 10
		for i := range 10 {
			test := finding.TestRef{File: spec, Line: 10*i + 1, Title: fmt.Sprintf("test %d of spec %d", i, n)}
			kinds := []finding.Finding{sleep}
			if i < n%7 {
				kinds = append(kinds, asserted, asserted)
			} else if i == 9 {
				helper.Tests = append(helper.Tests, test)
			}
			for offset, f := range kinds {
				f.Location, f.Test, f.Tests = at(spec, test.Line+offset+1, f.Column, f.EndColumn), test.Title, []finding.TestRef{test}
				r.Findings = append(r.Findings, f)
			}
		}
	}
	r.Findings = append(r.Findings, helper)
	return r
}

func TestOneHelperBehindManyTestsIsMendedFirst(t *testing.T) {
	r := largeSuite(40)
	mustHold(t, render(t, report.Text, r),
		"1. [P0] e2e/pages/home.ts:7:9  (40 false-green tests, 1 place)", "2. [P0] e2e/area0/s6.spec.ts:3:3  (6 false-green tests, 12 places)",
		"they restore 90 of 155 false-green tests")
	mustHold(t, render(t, report.Markdown, r), "1. **P0 #5a Conditional assertion** (40 false-green tests, 1 place). Start at `e2e/pages/home.ts:7`",
		"2. **P0 #4f Locator asserted** (6 false-green tests, 12 places). Start at `e2e/area0/s6.spec.ts:3`")
}

func TestATestIsRestoredOnlyByAllItsMends(t *testing.T) {
	r := largeSuite(40)
	late := r.Findings[len(r.Findings)-1]
	late.ID, late.Tests = "#1", late.Tests[:1]
	r.Findings = append(r.Findings, late)
	mustHold(t, render(t, report.Text, r), "they restore 89 of 155")
}

func TestLargeSuiteFitsTwoScreens(t *testing.T) {
	r := largeSuite(500)
	r.Limitations = append(r.Limitations, finding.Limitation{File: "huge.spec.ts", Message: "too large", Incomplete: true})
	text := render(t, report.Text, r)
	if lines := strings.Count(text, "\n"); lines > 80 || !report.IsReport([]byte(text), report.Formats[0]) {
		t.Errorf("%d lines, or not known as a report:\n%s", lines, text)
	}
	mustHold(t, text, "Suite: 5000 tests", "(7 of 10 false-green, 22 findings)", "[P0] #4f ×2  [P1] #9 ×1", "not reviewed: huge.spec.ts", "scan --all")
}

func TestEveryFindingIsListedOnRequestAndInAChange(t *testing.T) {
	all, change := largeSuite(14), largeSuite(14)
	all.All, change.Diff = true, &finding.Diff{Range: "main...HEAD"}
	for _, r := range []*report.Report{all, change} {
		if listed := strings.Count(render(t, report.Text, r), "which is always defined"); listed != 84 {
			t.Errorf("%d of 84 findings are listed", listed)
		}
	}
}

func TestLongSpecHasOneEntryForEachTest(t *testing.T) {
	r := largeSuite(7)
	r.Findings = slices.DeleteFunc(r.Findings, func(f finding.Finding) bool { return f.File != "e2e/area0/s6.spec.ts" })
	r.Findings = slices.Concat(r.Findings, r.Findings)
	text := render(t, report.Text, r)
	if strings.Count(text, "test 2 of spec 6") != 1 || strings.Count(text, "which is always defined") != 24 {
		t.Errorf("got:\n%s", text)
	}
}
