package patterns_test

import (
	"encoding/json"
	"path/filepath"
	"slices"
	"testing"

	"e2e-review/patterns"
	"e2e-review/scanner"
	"e2e-review/scanner/cache"
	"e2e-review/scanner/source"
)

// checkCached requires a second scan to give the same review without analysing anything. If it does analyse, a
// pattern's Asks probably lacks a type that its hits use.
func checkCached(t *testing.T, project source.Snapshot) {
	var reviews []string
	isSecond := false
	watch := &scanner.Pattern{Unit: func(pass *scanner.Pass) {
		if isSecond {
			t.Errorf("the result of %s was not cached", pass.Unit.Module.Path())
		}
	}}
	request := scanner.Request{
		Snapshot: project, Paths: []string{"."}, Patterns: append(slices.Clip(patterns.All), watch),
		Cache: cache.New(filepath.Join(t.TempDir(), "cache"), ""),
	}
	for _, isSecond = range []bool{false, true} {
		review, err := scanner.Scan(t.Context(), request)
		if err != nil {
			t.Fatal(err)
		}
		text, err := json.Marshal(review)
		if err != nil {
			t.Fatal(err)
		}
		reviews = append(reviews, string(text))
	}
	if reviews[0] != reviews[1] {
		t.Errorf("the cache changed the review:\n got %s\nwant %s", reviews[1], reviews[0])
	}
}
