package baseline_test

import (
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"e2e-review/scanner/baseline"
	"e2e-review/scanner/finding"
)

func sleep(file string) finding.Finding {
	f := finding.Finding{
		ID: "#9", Severity: finding.P1, Verdict: finding.Candidate, Location: finding.Location{File: file},
		Test: "private", Source: "private", Message: "private",
	}
	f.Fingerprint = finding.Fingerprint(f.Identity(file), 1)
	return f
}

func of(files ...string) baseline.Baseline {
	b := baseline.Baseline{}
	for _, file := range files {
		b.Add(sleep(file))
	}
	return b
}

func write(t *testing.T, b baseline.Baseline) string {
	t.Helper()
	file := filepath.Join(t.TempDir(), "new", "baseline.json")
	if err := b.Write(file); err != nil {
		t.Fatal(err)
	}
	return file
}

func TestRoundTrip(t *testing.T) {
	for _, want := range []baseline.Baseline{of(), of("b.ts", `a "1".ts`)} {
		saved, err := os.ReadFile(write(t, want))
		if err != nil || strings.Contains(string(saved), "private") {
			t.Fatalf("got %s, %v", saved, err)
		}
		for _, text := range []string{string(saved), "\ufeff" + strings.ReplaceAll(string(saved), "\n", "\r\n")} {
			if got, err := baseline.Parse("b.json", []byte(text)); err != nil || !maps.Equal(got, want) {
				t.Errorf("got %v, %v", got, err)
			}
		}
	}
}

func TestHidesNothingNewOrWorse(t *testing.T) {
	b := of("a.ts")
	hides := func(f finding.Finding) bool { return b.Match([]finding.Finding{f}, nil).Hides(f) }
	if !hides(sleep("a.ts")) {
		t.Error("a recorded finding is shown")
	}
	for name, change := range map[string]func(*finding.Finding){
		"other code":  func(f *finding.Finding) { f.Code += " again" },
		"more severe": func(f *finding.Finding) { f.Severity = finding.P0 },
		"confirmed":   func(f *finding.Finding) { f.Verdict = finding.Confirmed },
		"focused":     func(f *finding.Finding) { f.Mandatory = true },
	} {
		f := sleep("a.ts")
		if change(&f); hides(f) {
			t.Errorf("%s is hidden", name)
		}
	}
}

func TestBranchesMerge(t *testing.T) {
	ours, base, theirs := of("a", "b", "c", "d", "e"), of("a", "b", "c", "d"), of("a", "b", "d")
	merged, err := exec.CommandContext(t.Context(), "git", "merge-file", "-p", write(t, ours), write(t, base), write(t, theirs)).Output()
	if err != nil {
		t.Fatalf("%v:\n%s", err, merged)
	}
	if got, err := baseline.Parse("merged", merged); err != nil || !maps.Equal(got, of("a", "b", "d", "e")) {
		t.Errorf("got %v, %v", got, err)
	}
}

func TestBadFilesAreErrors(t *testing.T) {
	for text, want := range map[string]string{
		``:                                  "damaged",
		`{}`:                                "damaged",
		`{"version": 1}`:                    "damaged",
		`{"version": 1, "findings": [`:      "damaged",
		`{"schema": 1, "findings": []}`:     "no baseline",
		`{"version": 2, "findings": "new"}`: "upgrade",
		"{\n<<<<<<< HEAD\n":                 "merge conflict",
		`{"version": 1, "findings": [{"id":"#9"}]}`: "entry 1",
	} {
		if _, err := baseline.Parse("b.json", []byte(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", text, err, want)
		}
	}
}
