package verify

import (
	"slices"
	"testing"

	"e2e-review/browser/playwright"
	"e2e-review/scanner/finding"
)

type (
	event  = playwright.Event
	events = playwright.Events
	frame  = playwright.Frame
)

func TestOnlyAPredictedFailureIsNoticed(t *testing.T) {
	proof, other := frame{File: "a.spec.ts", Line: 5}, frame{File: "a.spec.ts", Line: 9}
	test := playwright.Test{Titles: []string{"a"}}
	triggered := event{Kind: "triggered"}
	ended := func(status string, retry int, frames ...frame) event {
		return event{Kind: "ended", Test: test, Status: status, Expected: "passed", Retry: retry, Errors: []playwright.Failure{{}, {Frames: frames}}}
	}
	for name, c := range map[string]struct {
		events
		want finding.Outcome
	}{
		"at the proof":               {events{triggered, ended("failed", 0, proof)}, finding.Noticed},
		"timed out at the proof":     {events{triggered, ended("timedOut", 0, proof)}, finding.Noticed},
		"green":                      {events{triggered, ended("passed", 0)}, finding.Unnoticed},
		"elsewhere":                  {events{triggered, ended("failed", 0, other)}, finding.Inconclusive},
		"nowhere":                    {events{triggered, ended("timedOut", 0)}, finding.Inconclusive},
		"green without the fault":    {events{ended("passed", 0)}, finding.Inconclusive},
		"triggered only in a retry":  {events{ended("failed", 0, proof), triggered, ended("failed", 1, proof)}, finding.Inconclusive},
		"skipped for a failed setup": {events{triggered, ended("skipped", 0)}, finding.Inconclusive},
		"never ended":                {events{triggered}, finding.Inconclusive},
	} {
		r := &run{playwright.ResultOf(c.events, test, false), "a fault"}
		if got, message := judge(r, func(f frame) bool { return f == proof }); got != c.want {
			t.Errorf("%s: got %s (%s), want %s", name, got, message, c.want)
		}
	}
}

func TestWritesThatCount(t *testing.T) {
	telemetry := event{Kind: "write", Write: "POST /api/track", Type: "fetch"}
	all := events{
		telemetry,
		{Kind: "write", Write: "POST /orders", Type: "xhr"},
		{Kind: "write", Write: "POST /orders", Type: "xhr"},
		{Kind: "write", Write: "POST /form", Type: "document"},
		{Kind: "write", Write: "POST /bye", Type: "ping"},
		{Kind: "write", Write: "PUT /seen", Type: "fetch"},
		{Kind: "write", Write: "POST /x", Type: "fetch", Host: "elsewhere.test"},
		{Kind: "stopped", Write: "POST /x", Host: "elsewhere.test"},
	}
	if got, want := writesIn(all, []string{"/seen"}), []write{{"POST /orders", true}, {"POST /form", false}}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
	if got := writesIn(events{telemetry}, nil); len(got) != 1 {
		t.Errorf("an action's only write was passed over: %v", got)
	}
}
