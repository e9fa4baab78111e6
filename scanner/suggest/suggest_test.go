package suggest_test

import (
	"testing"

	"e2e-review/scanner/suggest"
)

func TestClosest(t *testing.T) {
	options := []string{"format", "fail-on", "only", "all", "markdown"}
	for word, want := range map[string]string{
		"fromat": "format", "failOn": "fail-on", "ONLY": "only", "mark": "markdown", "al": "all", "x": "", "quiet": "", "": "",
	} {
		if got := suggest.Closest(word, options); got != want {
			t.Errorf("%q: got %q, want %q", word, got, want)
		}
	}
}
