package patterns_test

import (
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/bmatcuk/doublestar/v4"
	"golang.org/x/tools/txtar"

	"e2e-review/patterns"
	"e2e-review/patterns/manual"
	"e2e-review/scanner"
	"e2e-review/scanner/finding"
)

// TestCases scans each project under testdata, whose format testdata/README.md describes.
func TestCases(t *testing.T) {
	names, err := doublestar.Glob(os.DirFS("testdata"), "**/*.txtar", doublestar.WithFailOnIOErrors())
	if err != nil || len(names) == 0 {
		t.Fatalf("no cases: %v", err)
	}
	for _, name := range names {
		t.Run(strings.TrimSuffix(name, ".txtar"), func(t *testing.T) {
			t.Parallel()
			archive, err := txtar.ParseFile("testdata/" + name)
			if err != nil {
				t.Fatal(err)
			}
			checkCase(t, archive)
		})
	}
}

func checkCase(t *testing.T, archive *txtar.Archive) {
	ids := setting(archive, "only")
	if len(ids) == 0 {
		t.Fatal("the case has no only: line")
	}
	for _, id := range ids {
		if !slices.ContainsFunc(patterns.All, func(pattern *scanner.Pattern) bool { return pattern.ID == id }) {
			t.Errorf("only: %s is not a pattern", id)
		}
	}
	files := manual.Project(archive, "")
	findings := slices.DeleteFunc(scan(t, files, setting(archive, "scan")), func(found finding.Finding) bool {
		return len(selected(found, ids)) == 0
	})
	checkMarks(t, files, findings, ids)
	checkCount(t, archive, "findings", len(findings))
	checkCount(t, archive, "affected", affectedTests(findings))
	checkGolden(t, findings)
}

// setting gives the words of the header's "key:" line.
func setting(archive *txtar.Archive, key string) []string {
	for line := range strings.Lines(string(archive.Comment)) {
		if value, ok := strings.CutPrefix(line, key+":"); ok {
			return strings.Fields(value)
		}
	}
	return nil
}

func checkCount(t *testing.T, archive *txtar.Archive, key string, got int) {
	t.Helper()
	if want := setting(archive, key); len(want) > 0 && want[0] != strconv.Itoa(got) {
		t.Errorf("%s: got %d, want %s", key, got, want[0])
	}
}

func affectedTests(findings []finding.Finding) int {
	tests := map[finding.TestRef]bool{}
	for _, found := range findings {
		for _, test := range found.Tests {
			tests[test] = true
		}
	}
	return len(tests)
}
