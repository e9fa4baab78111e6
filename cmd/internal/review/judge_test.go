package review

import (
	"strings"
	"testing"

	"e2e-review/scanner"
	"e2e-review/scanner/finding"
)

func TestSelectionOfMergedFindings(t *testing.T) {
	service := &Service{}
	for id, severity := range map[string]finding.Severity{"#1": finding.P0, "#4f": finding.P0, "#15": finding.P1, "#9": finding.P1} {
		service.Patterns = append(service.Patterns, &scanner.Pattern{Rule: finding.Rule{ID: id, Severity: severity, Traits: finding.Traits{MissingProof: id == "#1"}}})
	}
	scan := &finding.Review{Findings: []finding.Finding{{
		ID: "#4f", Severity: finding.P0, Verdict: finding.Confirmed, Also: []string{"#1", "#15"}, Location: finding.Location{File: "a.ts"},
	}}}
	for _, c := range []struct{ only, ignore, config, want string }{
		{want: "P0 #4f #1 #15 fails"},
		{only: "15", want: "P0 #4f #1 #15 fails"},
		{only: "9", want: ""},
		{ignore: "15", want: "P0 #4f #1 fails"},
		{ignore: "4f", want: "P1 #15 #1"},
		{ignore: "4f 15", want: ""},
		{config: `"patterns": {"4f": "off"}`, want: "P1 #15 #1"},
		{config: `"patterns": {"4f": "off"}, "failOn": "p1"`, want: "P1 #15 #1 fails"},
		{config: `"exclude": ["a.ts"]`, want: ""},
	} {
		project, err := service.Open(Request{Dir: t.TempDir(), Only: strings.Fields(c.only), Ignore: strings.Fields(c.ignore)})
		if err != nil {
			t.Fatal(err)
		}
		state, err := project.Load(Edits{"e2e-review.json": []byte("{" + c.config + "}")}.over(project.WorkingTree))
		if err != nil {
			t.Fatal(err)
		}
		result := state.Judge(scan)
		var got []string
		for _, f := range result.Findings {
			got = append(append(got, string(f.Severity), f.ID), f.Also...)
		}
		if result.Failed {
			got = append(got, "fails")
		}
		if strings.Join(got, " ") != c.want {
			t.Errorf("%+v: got %v", c, got)
		}
	}
}
