package manual_test

import (
	"reflect"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"e2e-review/patterns/manual"
	"e2e-review/scanner/finding"
)

func TestLookup(t *testing.T) {
	for id, want := range map[string]bool{"#4f": true, "4F": true, "#4": false, "": false, "../4f": false} {
		if _, ok := manual.Lookup(id); ok != want {
			t.Errorf("Lookup(%q) = %v, want %v", id, ok, want)
		}
	}
}

func TestProjectTakesOffMarks(t *testing.T) {
	archive := txtar.Parse([]byte("-- bad/a.ts --\none(); // want a pony\ntwo(); // want #8a:P2:confirmed W1\n-- good/a.ts --\n"))
	want := []manual.File{{
		Path:  "a.ts",
		Text:  "one(); // want a pony\ntwo();\n",
		Marks: []manual.Mark{{Line: 2, ID: "#8a", Severity: finding.P2, Verdict: finding.Confirmed}, {Line: 2, ID: "W1"}},
	}}
	if got := manual.Project(archive, "bad/"); !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func TestMarkdownShowsAnUnchangedFileOnce(t *testing.T) {
	page, _ := manual.Lookup("#13")
	text := page.Markdown(finding.Rule{ID: "#13"})
	for part, want := range map[string]int{
		"## Why it matters\n\nWhen":    1,
		"`tests/pages/player.ts`":      1,
		"`tests/player.spec.ts`":       2,
		"reported on line 8:\n\n```ts": 1,
		"// want":                      0,
	} {
		if got := strings.Count(text, part); got != want {
			t.Errorf("%q appears %d times, want %d", part, got, want)
		}
	}
}
