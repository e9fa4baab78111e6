package patterns_test

import (
	"maps"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"e2e-review/patterns"
	"e2e-review/patterns/manual"
	"e2e-review/patterns/weakening"
	"e2e-review/scanner"
	"e2e-review/scanner/attribute"
	"e2e-review/scanner/finding"
	"e2e-review/scanner/git"
	"e2e-review/scanner/source"
)

func TestWeakeningExamples(t *testing.T) {
	for _, rule := range weakening.Rules {
		t.Run(rule.ID, func(t *testing.T) {
			t.Parallel()
			page := lookup(t, rule.ID)
			if !slices.ContainsFunc(page.After, func(file manual.File) bool { return len(file.Marks) > 0 }) {
				t.Error("the example marks no finding")
			}
			checkMarks(t, page.After, reviewChange(t, page.Before, page.After, nil), []string{rule.ID})
		})
	}
}

// TestChanges reviews each change under weakening/testdata, whose README.md describes the format.
func TestChanges(t *testing.T) {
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
			checkChange(t, archive)
		})
	}
}

// renamesOf gives the old paths of the files that a change renames, by the new.
func renamesOf(archive *txtar.Archive) map[string]string {
	renames := map[string]string{}
	for _, file := range archive.Files {
		if old, current, renamed := strings.Cut(file.Name, " => "); renamed {
			renames[current] = old
		}
	}
	return renames
}

func checkChange(t *testing.T, archive *txtar.Archive) {
	after, renames := sideOf(archive, '+', '-'), renamesOf(archive)
	ids := setting(archive, "only")
	for _, rule := range weakening.Rules {
		ids = append(ids, rule.ID)
	}
	findings := slices.DeleteFunc(reviewChange(t, sideOf(archive, '-', '+'), after, renames), func(found finding.Finding) bool {
		return found.Attribution == finding.PreExisting || len(selected(found, ids)) == 0
	})
	checkMarks(t, after, findings, ids)
	checkCount(t, archive, "findings", len(findings))
	checkCount(t, archive, "affected", affectedTests(findings))
	checkGolden(t, findings)
	for _, found := range findings {
		cites := func(evidence finding.Evidence) bool { return strings.HasPrefix(evidence.Note, "caused by") }
		if found.Attribution == finding.Worsened && !slices.ContainsFunc(found.Evidence, cites) {
			t.Errorf("%s:%d: the worsened %s cites no hunk", found.File, found.Line, found.ID)
		}
	}
}

// sideOf gives one side of an archive in which a sign starts each line that only one side has.
func sideOf(archive *txtar.Archive, own, other byte) []manual.File {
	side := &txtar.Archive{}
	for _, file := range archive.Files {
		var text []byte
		for line := range strings.Lines(string(file.Data)) {
			if line[0] != other {
				text = append(text, strings.TrimPrefix(line, string(own))...)
			}
		}
		names := strings.Split(file.Name, " => ")
		if own == '+' {
			slices.Reverse(names)
		}
		if len(text) > 0 {
			side.Files = append(side.Files, txtar.File{Name: names[0], Data: text})
		}
	}
	return manual.Project(side, "")
}

// reviewChange reviews the change from one project to another. renames gives old paths by the new.
func reviewChange(t *testing.T, before, after []manual.File, renames map[string]string) []finding.Finding {
	t.Helper()
	base, head := projectOf(t, before), projectOf(t, after)
	change := &git.Change{Base: base, Head: head}
	for _, file := range before {
		if head.Changed[file.Path] == nil && !slices.Contains(slices.Collect(maps.Values(renames)), file.Path) {
			change.Files = append(change.Files, git.FileChange{Old: file.Path})
		}
	}
	for _, file := range after {
		if old := base.Changed[file.Path]; old == nil {
			change.Files = append(change.Files, git.FileChange{Old: renames[file.Path], New: file.Path})
		} else if string(old) != file.Text {
			change.Files = append(change.Files, git.FileChange{Old: file.Path, New: file.Path})
		}
	}
	comparison, err := attribute.Compare(t.Context(), attribute.Request{
		Request: scanner.Request{Paths: []string{"."}, Patterns: patterns.All}, Change: change,
	})
	if err != nil {
		t.Fatal(err)
	}
	review := comparison.Review()
	weakening.Add(comparison, review)
	if specs := len(slices.Collect(comparison.Pairs)); specs == 0 || review.Incomplete() {
		t.Errorf("%d specs were compared, with the limitations %v", specs, review.Limitations)
	}
	checkAgainstOwnAnalysis(t, "base", comparison.Base.Review, base)
	checkAgainstOwnAnalysis(t, "head", comparison.Head.Review, head)
	return review.Findings
}

// checkAgainstOwnAnalysis compares one side of a change with an analysis that shares nothing with the other side.
func checkAgainstOwnAnalysis(t *testing.T, side string, shared *finding.Review, project source.Snapshot) {
	t.Helper()
	alone, err := scanner.Scan(t.Context(), scanner.Request{Snapshot: project, Paths: shared.Files, Patterns: patterns.All})
	if err != nil {
		t.Fatal(err)
	}
	if !reflect.DeepEqual(shared.Findings, alone.Findings) {
		t.Errorf("the %s has other findings than when it is analysed alone:\n got %+v\nwant %+v", side, shared.Findings, alone.Findings)
	}
}

func projectOf(t *testing.T, files []manual.File) source.Overlay {
	t.Helper()
	project := source.Overlay{Changed: map[string][]byte{}}
	for _, file := range files {
		if strings.Contains(file.Text, "// want") {
			t.Fatalf("%s has a malformed mark", file.Path)
		}
		project.Changed[file.Path] = []byte(file.Text)
	}
	return project
}
