package setup

import "testing"

func TestInsertYAMLKeepsTheLayout(t *testing.T) {
	for before, want := range map[string]string{
		"":                              "a:\n  b:\n    new: 1\n",
		"# only a comment":              "# only a comment\n\na:\n  b:\n    new: 1\n",
		"a:\n    c: 2 # why\n":          "a:\n    b:\n      new: 1\n    c: 2 # why\n",
		"a:\n  b: # why\n     old: 2\n": "a:\n  b: # why\n     new: 1\n     old: 2\n",
		"a:\n  b:\nc: 2":                "a:\n  b:\n    new: 1\nc: 2\n",
		"a: {b: {old: 2}}\n":            "",
		"a:\n  b:\n  - old\n":           "",
		"a: [":                          "",
	} {
		if got, err := insertYAML(before, "new: 1\n", "a", "b"); got != want || (err != nil) != (want == "") {
			t.Errorf("%q became %q (%v), want %q", before, got, err, want)
		}
	}
}

func TestInsertJSONKeepsTheLayout(t *testing.T) {
	for before, want := range map[string]string{
		"": "{\n  \"s\": {\n    \"e2e-review\": 1\n  }\n}\n",
		"{\n\t\"s\": {\n\t\t// why\n\t\t\"old\": 2,\n\t}\n}": "{\n\t\"s\": {\n\t\t\"e2e-review\": 1,\n\t\t// why\n\t\t\"old\": 2,\n\t}\n}",
		"{\n  \"old\": 2\n}": "{\n  \"s\": {\n    \"e2e-review\": 1\n  },\n  \"old\": 2\n}",
		`{"s": []}`:          "",
		`[]`:                 "",
		`{`:                  "",
	} {
		if got, err := insertJSON(before, "s", 1); got != want || (err != nil) != (want == "") {
			t.Errorf("%q became %q (%v), want %q", before, got, err, want)
		}
	}
}
