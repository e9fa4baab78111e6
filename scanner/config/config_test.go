package config_test

import (
	"maps"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/tailscale/hujson"
	"github.com/xeipuuv/gojsonschema"
	"golang.org/x/text/encoding/unicode"

	"e2e-review/scanner/config"
	"e2e-review/scanner/finding"
	"e2e-review/scanner/source"
)

var rules = config.Catalogue{
	{ID: "#1"}, {ID: "#3"}, {ID: "#3b", Standalone: true}, {ID: "#4a"}, {ID: "#4f", Name: "object-asserted"},
	{ID: "#7", Name: "focused-test", Traits: finding.Traits{Mandatory: true}},
	{ID: "#9", Name: "sleep"}, {ID: "#9b"}, {ID: "#9c"}, {ID: "#10a"}, {ID: "W1"}, {ID: "W3"},
}

const everyKey = `{
  "$schema": "./e2e-review.schema.json",
  "exclude": ["./legacy/", "**/*.gen.ts", "[id]"], // old
  "patterns": {"#4f": "on", "4": "off"},
  "overrides": [
    {"paths": ["slow"], "patterns": {"9": "off", "4A": "on"}},
    {"paths": ["slow/new/*.ts"], "patterns": {"sleep": "on"}},
  ],
  "failOn": ["P1", "w3, 4"],
  "assertingHelpers": ["checkA11y"],
  "baseline": "known.json"
} // no line end`

func parse(t *testing.T, text string) *config.Config {
	t.Helper()
	c, err := config.Parse("e2e/e2e-review.json", []byte(text), rules)
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func TestExpand(t *testing.T) {
	for words, want := range map[string]string{
		"#4": "#4a #4f", "4F": "#4f", "3": "#3", "3B": "#3b", "9": "#9 #9b #9c", "1": "#1", "sleep": "#9", "w1, #10": "W1 #10a",
		"4z":           `unknown pattern "4z"; did you mean "#4"?`,
		"object-asert": `unknown pattern "object-asert"; did you mean "object-asserted"?`,
		"99":           "unknown pattern \"99\"; `e2e-review explain` lists them all",
		",":            "no pattern is named; write IDs such as 4f,9",
	} {
		ids, err := rules.ExpandAll([]string{words})
		got := strings.Join(ids, " ")
		if err != nil {
			got = err.Error()
		}
		if got != want {
			t.Errorf("%s: got %s, want %s", words, got, want)
		}
	}
}

func TestSettings(t *testing.T) {
	c := parse(t, everyKey)
	if c.FailOn != "p1,W3,#4a,#4f" || c.Baseline != "e2e/known.json" || !slices.Equal(c.AssertingHelpers, []string{"checkA11y"}) {
		t.Errorf("got %+v", c)
	}
	for file, want := range map[string]bool{
		"e2e/legacy/a/b.ts": true, "e2e/a/b.gen.ts": true, "e2e/[id]/a.ts": true, "e2e/legacy2/b.ts": false, "e2e/a/legacy/b.ts": false,
	} {
		if c.Excludes(file) != want {
			t.Errorf("excludes %s: want %v", file, want)
		}
	}
	for at, want := range map[[2]string]bool{
		{"#4a", "e2e/a.ts"}: false, {"#4f", "e2e/a.ts"}: true, {"#9", "e2e/a.ts"}: true, {"#4a", "e2e/slow/a.ts"}: true,
		{"#9", "e2e/slow/a.ts"}: false, {"#9", "e2e/slow/new/a.ts"}: true, {"#9b", "e2e/slow/new/a.ts"}: false,
	} {
		if c.Enabled(at[0], at[1]) != want {
			t.Errorf("enabled %v: want %v", at, want)
		}
	}
}

func TestConfigAsWindowsSavesIt(t *testing.T) {
	crlf := strings.ReplaceAll(everyKey, "\n", "\r\n")
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(crlf)
	if err != nil {
		t.Fatal(err)
	}
	for _, text := range []string{"\ufeff" + crlf, utf16} {
		if got, want := parse(t, text), parse(t, everyKey); !reflect.DeepEqual(got, want) {
			t.Errorf("got %+v, want %+v", got, want)
		}
	}
}

// mistakes are refused by the parser and by the published schema alike.
var mistakes = map[string]string{
	"{\n\"exlude\": []}":                   `e2e-review.json:2: unknown key "exlude"; did you mean "exclude"?`,
	`{"failOn": []}`:                       "no level or pattern is named",
	`{"failOn": 1}`:                        "expected some text",
	`{"patterns": {"#7": "off"}}`:          "#7 cannot be turned off",
	`{"patterns": {"focused-test":"off"}}`: "#7 cannot be turned off",
	`{"patterns": {"9": false}}`:           `expected "on" or "off"`,
	`{"patterns": {"9": {}}}`:              `expected "on" or "off"`,
	`{"exclude": "legacy"}`:                "expected a list",
	`{"exclude": [""]}`:                    "expected some text",
	`{"exclude": ["!a"]}`:                  "cannot be negated",
	`{"exclude": ["a\\b"]}`:                "forward slashes",
	`{"overrides": [{"paths": ["a"]}]}`:    `needs "paths" and "patterns"`,
	`{"overrides": [{"path": ["a"]}]}`:     `did you mean "paths"?`,
	`[]`:                                   "expected an object",
}

func TestMistakes(t *testing.T) {
	all := map[string]string{
		``:                                 "is not valid JSON",
		"{\n\n'a'}":                        "line 3",
		`{"patterns": {"#4z": "off"}}`:     `did you mean "#4"?`,
		`{"exclude": [], "exclude": []}`:   "set twice",
		`{"failOn": "p0-candidates"}`:      `did you mean "p0-candidate"?`,
		`{"failOn": ["none", "W3"]}`:       "cannot go with another",
		`{"exclude": ["a/["]}`:             "not a valid glob",
		`{"exclude": ["../a"]}`:            "outside the config's folder",
		`{"baseline": "../baseline.json"}`: "inside the project",
	}
	maps.Copy(all, mistakes)
	for text, want := range all {
		if _, err := config.Parse("e2e-review.json", []byte(text), rules); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", text, err, want)
		}
	}
}

func TestPublishedSchema(t *testing.T) {
	schema, err := os.ReadFile("../../docs/e2e-review.schema.json")
	if err != nil {
		t.Fatal(err)
	}
	for _, text := range append(slices.Collect(maps.Keys(mistakes)), everyKey) {
		standard, err := hujson.Standardize([]byte(text + "\n"))
		if err != nil {
			t.Fatal(err)
		}
		result, err := gojsonschema.Validate(gojsonschema.NewBytesLoader(schema), gojsonschema.NewBytesLoader(standard))
		if err != nil {
			t.Fatal(err)
		}
		if result.Valid() != (text == everyKey) {
			t.Errorf("%s: the schema says %v", text, result.Errors())
		}
	}
}

func TestEachFileObeysItsNearestConfig(t *testing.T) {
	project := source.Overlay{Changed: map[string][]byte{
		"e2e-review.json":          []byte(`{"failOn": "p1", "exclude": ["broken"]}`),
		"broken/e2e-review.json":   []byte(`{`),
		"apps/web/e2e-review.json": []byte(`{"failOn": "none"}`),
	}}
	for _, scope := range [][]string{{"."}, {"apps", "b.ts"}, {"apps/web/e2e/a.ts", "b.ts"}} {
		tree, err := config.Load(project, scope, rules)
		if err != nil {
			t.Fatal(err)
		}
		if inner, outer := tree.For("apps/web/e2e/a.ts").FailOn, tree.For("b.ts").FailOn; inner != "none" || outer != "p1" {
			t.Errorf("%v: got %s and %s", scope, inner, outer)
		}
	}
}

func TestThresholds(t *testing.T) {
	findings := map[string]finding.Finding{
		"P0":        {Severity: finding.P0, Verdict: finding.Confirmed},
		"P0?":       {Severity: finding.P0, Verdict: finding.Candidate},
		"P1":        {Severity: finding.P1, Verdict: finding.Confirmed},
		"P1?":       {Severity: finding.P1, Verdict: finding.Candidate},
		"P2":        {Severity: finding.P2, Verdict: finding.Confirmed},
		"justified": {Severity: finding.P0, Verdict: finding.Candidate, Justification: "why"},
		"W3":        {ID: "W3", Severity: finding.P1, Verdict: finding.Confirmed},
		"W3?":       {ID: "W3", Severity: finding.P1, Verdict: finding.Candidate},
		"also":      {ID: "#1", Also: []string{"#9"}, Severity: finding.P2, Verdict: finding.Confirmed},
		"old":       {Severity: finding.P0, Verdict: finding.Confirmed, Attribution: finding.PreExisting},
	}
	for threshold, failing := range map[config.Threshold]string{
		"": "P0 W3", "p0": "P0", "p0-candidate": "P0 P0? justified", "p1": "P0 P0? P1 W3", "p2": "P0 P0? P1 P2 W3 also", "none": "",
		"W3": "W3", "p0,#9": "P0 also",
	} {
		for name, f := range findings {
			if want := slices.Contains(strings.Fields(failing), name); threshold.Fails(f) != want {
				t.Errorf("%q on %s: want %v", threshold, name, want)
			}
		}
	}
}
