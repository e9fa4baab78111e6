package verify

import (
	"encoding/json"
	"slices"
	"testing"

	"e2e-review/browser/playwright"
	"e2e-review/scanner/finding"
	"e2e-review/scanner/model"
)

type (
	event  = playwright.Event
	events = playwright.Events
	frame  = playwright.Frame
)

func TestOnlyAFailureAtAProofIsNoticed(t *testing.T) {
	proofs := planOf(t, "moves on", "await page.click('a');\nawait expect(page).toHaveURL('/a');").proofs
	proof, other := frame{File: "a.spec.ts", Line: 5}, frame{File: "a.spec.ts", Line: 4}
	triggered := event{Kind: "triggered"}
	ended := func(status string, frames ...frame) event {
		return event{Kind: "ended", Status: status, Expected: "passed", Errors: []playwright.Failure{{}, {Frames: frames}}}
	}
	const incomparable = finding.Outcome("")
	for name, c := range map[string]struct {
		events
		want finding.Outcome
	}{
		"at the proof":                {events{triggered, ended("failed", proof)}, finding.Noticed},
		"timed out at the proof":      {events{triggered, ended("timedOut", proof)}, finding.Noticed},
		"green":                       {events{triggered, ended("passed")}, finding.Unnoticed},
		"elsewhere":                   {events{triggered, ended("failed", other)}, finding.Inconclusive},
		"nowhere":                     {events{triggered, ended("timedOut")}, finding.Inconclusive},
		"green without the fault":     {events{ended("passed")}, finding.Inconclusive},
		"red without the fault":       {events{ended("failed", proof)}, incomparable},
		"skipped for an earlier test": {events{triggered, ended("skipped")}, incomparable},
		"never ended":                 {events{triggered}, incomparable},
	} {
		r, got := &run{playwright.ResultOf(c.events), fault{description: "a fault"}}, incomparable
		if r.notComparable() == nil {
			got, _ = r.judge(proofs)
		}
		if got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func observed(kind string, o observation) event {
	data, _ := json.Marshal(o) // it holds only strings and numbers
	return event{Kind: kind, Data: data}
}

func TestAFrameworksOwnFilesAreNoData(t *testing.T) {
	read := func(name string) event { return observed("read", observation{Name: name, Answer: &answer{}}) }
	r := &run{Result: playwright.ResultOf(events{
		read("GET /_next/static/development/_devPagesManifest.json"), read("GET /manifest.json"), read("GET /_next/data/*/books.json"),
	})}
	if got := r.reads(promise{model.ReadTitle("shows the page")}); len(got) != 1 || got["GET /_next/data/*/books.json"] == nil {
		t.Errorf("got %v", got)
	}
}

func TestWritesThatCount(t *testing.T) {
	sent := func(name, kind string) event {
		return observed("write", observation{Name: name, Type: kind, Host: "a.test", ByAction: true})
	}
	r := &run{Result: playwright.ResultOf(events{
		observed("write", observation{Name: "POST /login", Type: "fetch"}),
		sent("POST /api/track", "fetch"), sent("POST /orders", "xhr"), sent("POST /orders", "xhr"), sent("POST /form", "document"),
		sent("POST /bye", "ping"), sent("PUT /seen", "fetch"),
		sent("POST /x", "fetch"), {Kind: "stopped", Name: "POST /x", Host: "a.test"},
		sent("POST /refused", "fetch"), observed("answered", observation{Name: "POST /refused", Answer: &answer{Status: 401}}),
	})}
	want := []write{{name: "POST /orders", scripted: true}, {name: "POST /form"}}
	if got := r.writes(promise{model.ReadTitle("orders")}, []string{"/seen"}); !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
	if got := r.writes(promise{model.ReadTitle("tracks a parcel")}, nil); got[0].name != "POST /api/track" {
		t.Errorf("the write that the title names was passed over: %v", got)
	}
}

func TestAPassDismissesACandidateOnlyForAllItsTests(t *testing.T) {
	tried, other := finding.TestRef{File: "a.spec.ts", Line: 1}, finding.TestRef{File: "a.spec.ts", Line: 9}
	for name, c := range map[string]struct {
		verdict finding.Verdict
		status  finding.Status
		affects []finding.TestRef
		want    bool
	}{
		"passed":         {finding.Candidate, finding.Passed, []finding.TestRef{tried}, true},
		"unproven":       {finding.Candidate, finding.Unproven, []finding.TestRef{tried}, false},
		"confirmed":      {finding.Confirmed, finding.Passed, []finding.TestRef{tried}, false},
		"with a further": {finding.Candidate, finding.Passed, []finding.TestRef{tried, other}, false},
	} {
		tests := []finding.Verification{{TestRef: tried, Status: c.status, Checks: []finding.Check{{Outcome: finding.Noticed}}}}
		if got := dismiss(finding.Finding{ID: "#5a", Verdict: c.verdict, Tests: c.affects}, tests); got != c.want || (tests[0].Notes != nil) != got {
			t.Errorf("%s: dismissed is %t, with the notes %q", name, got, tests[0].Notes)
		}
	}
}
