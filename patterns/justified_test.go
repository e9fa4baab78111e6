package patterns_test

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"e2e-review/patterns/manual"
	"e2e-review/scanner/finding"
)

// TestEveryWeakeningCanBeJustified does what the report tells the author to do, in every change case.
func TestEveryWeakeningCanBeJustified(t *testing.T) {
	names, err := filepath.Glob("weakening/testdata/*.txtar")
	if err != nil || len(names) == 0 {
		t.Fatalf("no cases: %v", err)
	}
	for _, name := range names {
		t.Run(strings.TrimSuffix(filepath.Base(name), ".txtar"), func(t *testing.T) {
			t.Parallel()
			archive, err := txtar.ParseFile(name)
			if err != nil {
				t.Fatal(err)
			}
			before, after, renames := sideOf(archive, '-', '+'), sideOf(archive, '+', '-'), renamesOf(archive)
			blocking := confirmedWeakenings(reviewChange(t, before, after, renames))
			if len(blocking) == 0 {
				return
			}
			justified := reviewChange(t, before, justify(after, blocking), renames)
			for _, f := range confirmedWeakenings(justified) {
				t.Errorf("%s:%d: %s still blocks: %s\n%s", f.File, f.Line, f.ID, f.Message, f.Source)
			}
			if !slices.ContainsFunc(justified, func(f finding.Finding) bool { return f.Waiver }) {
				t.Error("no waiver is shown")
			}
		})
	}
}

func confirmedWeakenings(findings []finding.Finding) []finding.Finding {
	return slices.DeleteFunc(slices.Clone(findings), func(f finding.Finding) bool {
		return !f.Weakening || f.Waiver || f.Verdict != finding.Confirmed
	})
}

// justify writes a comment above each of some sorted findings.
func justify(files []manual.File, findings []finding.Finding) []manual.File {
	files = slices.Clone(files)
	for i, file := range files {
		lines := slices.Collect(strings.Lines(file.Text))
		for _, f := range slices.Backward(findings) {
			if f.File == file.Path {
				lines = slices.Insert(lines, f.Line-1, "// JUSTIFIED: the team has agreed\n")
			}
		}
		files[i].Text = strings.Join(lines, "")
	}
	return files
}
