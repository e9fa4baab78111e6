package judge

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"e2e-review/scanner/finding"
	"e2e-review/scanner/steps"
)

func TestParseAnswers(t *testing.T) {
	batch, ids := []entry{{isTest: true, steps: 2}, {isTest: true, steps: 2, suspicions: 1}}, []string{"a", "b"}
	const sound, ruled = `{"test":"a","survives":0}`, `{"test":"b","survives":49,"suspicions":[{"number":1,"ruling":"upheld"}]}`
	flagged := func(rest string) string { return `{"test":"a","survives":50,` + rest + `}` }
	for text, want := range map[string][]int{
		sound + "\n" + ruled:                            {0, 1},
		"Here {you} go:\n```json\n[" + ruled + "]\n```": {1},
		`{"answers":[` + sound + `]}`:                   {0},
		sound + ruled[:30]:                              {0},
		sound + sound:                                   {0},
		sound + `{"test":"a","survives":49}` + sound:    nil,
		`{"test":"c","survives":0}`:                     nil,
		`{"test":"a","survives":"no"}`:                  nil,
		`{"test":"a","survives":101}`:                   nil,
		`{"test":"a"}`:                                  nil,
		`{"test":"b","survives":0}`:                     nil,
		flagged(`"break":"x","kind":"#2","action":2`):   {0},
		flagged(`"break":"x","kind":"#2","action":3`):   nil,
		flagged(`"break":"x","kind":"#1","steps":[0]`):  nil,
		flagged(`"break":"x","kind":"#7"`):              nil,
		flagged(`"kind":"#1"`):                          nil,
		instructions:                                    nil,
	} {
		if got := slices.Sorted(maps.Keys(parseAnswers(text, batch, ids))); !slices.Equal(got, want) {
			t.Errorf("%s: answers %v, want %v", text, got, want)
		}
	}
}

func TestAnEmptyTestNeedsOnlyItsRulings(t *testing.T) {
	ruled := answer{Suspicions: []ruling{{Number: 1, Ruling: finding.Upheld}}}
	if !ruled.fits(entry{isTest: true, suspicions: 1}) {
		t.Error("a ruling does not settle a test without steps")
	}
	if ruled.fits(entry{isTest: true, suspicions: 1, steps: 1}) {
		t.Error("a ruling settles a test with steps")
	}
}

func TestFoldKeepsTheEndAndCountsTheRest(t *testing.T) {
	var list []steps.Step
	for i := range 3 {
		list = append(list, steps.Step{Kind: steps.Helper, Code: fmt.Sprint("helper", i)},
			steps.Step{Kind: steps.Action, Depth: 1, Code: strings.Repeat("a", 50)}, steps.Step{Kind: steps.Check, Depth: 1, Code: "check"})
	}
	const folded = " [+1 actions, 1 checks]\n"
	last := "7 helper2\n8  " + strings.Repeat("a", 50) + "\n9  check\n"
	for limit, want := range map[limits]string{
		{fold: 130, cut: 999}: "1 helper0" + folded + "4 helper1" + folded + last,
		{fold: 130, cut: 100}: "1 helper0" + folded + "- …" + folded + last,
	} {
		if got := section("", fold(list, limit), true); got != want {
			t.Errorf("%v gives\n%swant\n%s", limit, got, want)
		}
	}
}

func TestPromptShowsEachHelperOnce(t *testing.T) {
	inside := strings.Repeat("a", 100)
	test := func(title, last string) entry {
		return testEntry(&steps.Test{TestRef: finding.TestRef{Title: title}, Body: []steps.Step{
			{Kind: steps.Helper, Code: "signIn():"}, {Depth: 1, Code: inside}, {Depth: 1, Code: last}, {Code: "end"},
		}}, nil, nil)
	}
	prompt, ids := promptFor([]entry{test("one", "x"), test("two", "x"), test("three", "y")})
	if strings.Count(prompt.Text, inside) != 2 || !strings.Contains(prompt.Text, "1 signIn(): [as at "+ids[0]+" step 1]\n4 end\n") {
		t.Error(prompt.Text)
	}
}

func TestCandidateIsDismissedOnlyIfAllItsTestsSaySo(t *testing.T) {
	for other, want := range map[finding.Ruling]bool{finding.Dismissed: true, finding.Upheld: false, finding.Unsure: false, "": false} {
		f := finding.Finding{Opinion: overall([]finding.Opinion{{Ruling: finding.Dismissed}, {Ruling: other}})}
		if f.IsDismissed() != want {
			t.Errorf("beside %q: %+v", other, f.Opinion)
		}
	}
}

func TestBatchesKeepTheirBounds(t *testing.T) {
	large := entry{rest: strings.Repeat("x", batchBytes)}
	var sizes []int
	for _, batch := range batches(append(slices.Repeat([]entry{{title: "t"}}, batchEntries+1), large, large)) {
		sizes = append(sizes, len(batch))
	}
	if !slices.Equal(sizes, []int{batchEntries, 1, 1, 1}) {
		t.Errorf("batches of %v", sizes)
	}
}
