package report_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"e2e-review/report"
	"e2e-review/scanner/finding"
)

func commentOn(r *report.Report) string {
	return r.Comment(report.CommentOptions{MaxBytes: 65536, Link: func(_ string, line int) string { return fmt.Sprint("../line/", line) }})
}

// threeFindings is a change with a new defect, a weakening and a waiver.
func threeFindings() *report.Report {
	r := sample()
	r.Diff, r.Systemic, r.Limitations = &finding.Diff{Range: "main...HEAD", Changed: r.Files}, nil, nil
	defect, weakening, waiver := r.Findings[2], r.Findings[2], r.Findings[1]
	defect.Attribution, defect.Blocks = finding.Introduced, true
	weakening.SetRule(finding.Rule{ID: "W2", Name: "loosened", Fix: "Keep it strict.", Traits: finding.Traits{Weakening: true}})
	weakening.Attribution, weakening.Blocks, weakening.Line = finding.Worsened, true, 20
	weakening.Evidence = []finding.Evidence{{Note: finding.NoteBefore + "`toHaveText('a')`"}, {Note: finding.NoteAfter + "`toBeVisible()`"}}
	waiver.SetRule(finding.Rule{ID: "W5", Name: "waiver", Fix: "Check the reason.", Traits: finding.Traits{Weakening: true, Waiver: true}})
	waiver.Attribution, waiver.Justification = finding.Worsened, "the animation"
	r.Findings = []finding.Finding{defect, weakening, waiver}
	return r
}

func TestCommentPutsTheVerdictFirstAndIsShort(t *testing.T) {
	text := commentOn(threeFindings())
	if lines := strings.Count(text, "\n"); lines > 24 { // the marker takes one more
		t.Errorf("%d lines:\n%s", lines, text)
	}
	rest := text
	for _, part := range []string{
		"❌ **e2e-review fails:** this change weakens 1 test and adds 1 defect that can keep a test green while its feature is broken. It has 1 more finding, not blocking.\n",
		"(`W5`, not blocking)", "Reason given: the animation", "(`W2`, **blocking**) at [`tests/login.spec.ts:20`](../line/20)",
		"Before: `toHaveText('a')`", "After: `toBeVisible()`", "#### New findings", "(../line/5)", "<details>", "main...HEAD",
	} {
		var found bool
		if _, rest, found = strings.Cut(rest, part); !found {
			t.Fatalf("%q is missing or out of order in:\n%s", part, text)
		}
	}
	if !strings.HasPrefix(text, "❌") || strings.Contains(text, "V2") {
		t.Errorf("got:\n%s", text)
	}
}

func TestCommentVerdicts(t *testing.T) {
	r := threeFindings()
	r.Findings[0].Attribution, r.Findings[1].Blocks = finding.PreExisting, false
	mustHold(t, commentOn(r), "passes:** nothing blocks this change, but it adds 1 waiver and weakens 1 test.\n", "<summary>1 older finding")
	r.Findings = r.Findings[:1]
	if got := commentOn(r); got != "✅ **e2e-review passes:** no new finding and no weakened test in 2 changed E2E files.\n" {
		t.Errorf("a clean change gets:\n%s", got)
	}
	r.Limitations = []finding.Limitation{{File: "e2e/a.ts", Message: "too large", Incomplete: true}}
	mustHold(t, commentOn(r), "fails:** part of this change could not be reviewed.\n\n#### Not reviewed\n- [`a.ts`]")
}

func TestCommentKeepsItsShape(t *testing.T) {
	shapeOf := func(text string) (tags []string, prose string) {
		r := saying(text)
		prose = outsideCode(t, commentOn(r)+"\n"+r.InlineMarkdown(r.Findings[1]))
		return htmlTag.FindAllString(prose, -1), prose
	}
	want, _ := shapeOf("harmless")
	for _, text := range awkwardTexts {
		if got, prose := shapeOf(text); !slices.Equal(got, want) || strings.Contains(prose, "@") || strings.Contains(prose, "#12") {
			t.Errorf("%q breaks out:\n%s", text, prose)
		}
	}
}
