package patterns_test

import (
	"cmp"
	"slices"
	"strings"
	"testing"

	"e2e-review/patterns"
	"e2e-review/patterns/manual"
	"e2e-review/scanner"
	"e2e-review/scanner/finding"
)

func TestManualExamples(t *testing.T) {
	for _, pattern := range patterns.All {
		t.Run(manual.Slug(pattern.ID), func(t *testing.T) {
			t.Parallel()
			page := lookup(t, pattern.ID)
			if !slices.ContainsFunc(page.Bad, func(file manual.File) bool { return len(file.Marks) > 0 }) {
				t.Error("the bad example marks no finding")
			}
			checkMarks(t, page.Bad, scan(t, page.Bad, nil), []string{pattern.ID})
			for _, found := range scan(t, page.Good, nil) {
				t.Errorf("good/%s:%d: unwanted %s: %s", found.File, found.Line, found.ID, found.Message)
			}
		})
	}
}

func lookup(t *testing.T, id string) manual.Page {
	t.Helper()
	page, ok := manual.Lookup(id)
	if !ok {
		t.Fatalf("%s has no page in patterns/manual", id)
	}
	return page
}

// scan runs every pattern over the given paths of a project, or over all of it.
func scan(t *testing.T, files []manual.File, paths []string) []finding.Finding {
	t.Helper()
	project := projectOf(t, files)
	if len(paths) == 0 {
		paths = []string{"."}
	}
	review, err := scanner.Scan(t.Context(), scanner.Request{Snapshot: project, Paths: paths, Patterns: patterns.All})
	if err != nil {
		t.Fatal(err)
	}
	checkCached(t, project)
	if review.Tests == 0 {
		t.Error("the scan found no test")
	}
	for _, limitation := range review.Limitations {
		if limitation.Incomplete {
			t.Errorf("%s:%d: incomplete review: %s", limitation.File, limitation.Line, limitation.Message)
		}
	}
	return review.Findings
}

// selected gives those of the IDs that describe a finding.
func selected(found finding.Finding, ids []string) []string {
	return slices.DeleteFunc(slices.Clone(ids), func(id string) bool {
		return id != found.ID && !slices.Contains(found.Also, id)
	})
}

type anchor struct {
	file string
	line int
	id   string
}

// checkMarks requires that the findings of the given IDs are exactly the marked ones.
func checkMarks(t *testing.T, files []manual.File, findings []finding.Finding, ids []string) {
	t.Helper()
	unmatched := map[anchor][]finding.Finding{}
	for _, found := range findings {
		for _, id := range selected(found, ids) {
			at := anchor{found.File, found.Line, id}
			unmatched[at] = append(unmatched[at], found)
		}
	}
	for _, file := range files {
		for _, mark := range file.Marks {
			at := anchor{file.Path, mark.Line, mark.ID}
			if len(unmatched[at]) == 0 {
				line := strings.Split(file.Text, "\n")[mark.Line-1]
				t.Errorf("%s:%d: missed %s: %s", at.file, at.line, at.id, strings.TrimSpace(line))
				continue
			}
			checkPins(t, mark, unmatched[at][0])
			unmatched[at] = unmatched[at][1:]
		}
	}
	for at, extra := range unmatched {
		for _, found := range extra {
			t.Errorf("%s:%d: unwanted %s: %s\n(%s) %s", at.file, at.line, at.id, strings.TrimSpace(found.Source), found.ID, found.Message)
		}
	}
}

func checkPins(t *testing.T, mark manual.Mark, found finding.Finding) {
	t.Helper()
	severity, verdict := cmp.Or(mark.Severity, found.Severity), cmp.Or(mark.Verdict, found.Verdict)
	if found.Severity != severity || found.Verdict != verdict {
		t.Errorf("%s:%d: %s is %s %s, want %s %s", found.File, found.Line, mark.ID, found.Severity, found.Verdict, severity, verdict)
	}
}
