package finish_test

import (
	"fmt"
	"strings"
	"testing"

	"e2e-review/scanner/finding"
	"e2e-review/scanner/finish"
	"e2e-review/scanner/source"
)

func draft(id string, severity finding.Severity, line int) *finish.Draft {
	return &finish.Draft{Anchor: source.Span{Start: line, End: line + 1}, Finding: finding.Finding{
		ID: id, Severity: severity, Verdict: finding.Confirmed, Location: finding.Location{File: "a.ts", Line: line},
	}}
}

func TestALaterBatchIsFinishedLikeTheFirst(t *testing.T) {
	const password = "s3cret-Value"
	comment := finish.Comment{At: finding.Location{File: "a.ts", Line: 4}, Reason: "it is meant"}
	review := &finding.Review{}
	finish.Add(review, finish.Batch{
		Drafts:  []*finish.Draft{draft("#9", finding.P1, 9), draft("#3", finding.P0, 9)},
		Secrets: []finding.Secret{{Text: password, Hidden: finding.FromReports}}, Comments: []finish.Comment{comment},
	})
	if len(review.Limitations) != 1 {
		t.Errorf("the unused comment is not pointed out: %v", review.Limitations)
	}
	copied, justified, hidden := draft("#3", finding.P0, 2), draft("#1", finding.P0, 5), draft("#9", finding.P1, 6)
	copied.Message, justified.Comment, hidden.Comment = "types "+password, &comment, &comment
	finish.Add(review, finish.Batch{Drafts: []*finish.Draft{hidden, justified, copied}})

	var got []string
	for _, f := range review.Findings {
		got = append(got, fmt.Sprintf("%d %s%v %s %s", f.Line, f.ID, f.Also, f.Verdict, f.Message))
	}
	if want := "2 #3[] confirmed types ********|5 #1[] candidate |9 #3[#9] confirmed "; strings.Join(got, "|") != want {
		t.Fatalf("got %q, want %q", got, want)
	}
	if review.Findings[0].Fingerprint == review.Findings[2].Fingerprint {
		t.Error("two copies of a defect share a fingerprint")
	}
	if len(review.Limitations) > 0 || len(review.Waived) != 2 {
		t.Errorf("got the limitations %v and %d waived findings", review.Limitations, len(review.Waived))
	}
}
