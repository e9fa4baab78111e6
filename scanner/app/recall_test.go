package app

import (
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"sync/atomic"
	"testing"

	"e2e-review/scanner/cache"
	"e2e-review/scanner/flow"
	"e2e-review/scanner/source"
)

// stamped is a project in memory whose stamps follow its files' content.
type stamped struct {
	source.Overlay
	reads *atomic.Int64
}

func (s stamped) Stamp(path string) source.Stamp { return source.Stamp{Blob: string(s.Changed[path])} }

func (s stamped) Read(path string) ([]byte, error) {
	s.reads.Add(1)
	return s.Overlay.Read(path)
}

func TestRecalledSearchAgreesWithAFreshOne(t *testing.T) {
	store := cache.New(filepath.Join(t.TempDir(), "cache"), "")
	files := stamped{source.Overlay{Changed: map[string][]byte{}}, new(atomic.Int64)}
	search := func(store *cache.Store, text, tag string) []string {
		project, err := flow.NewProject(files)
		if err != nil {
			t.Fatal(err)
		}
		a := New(project, store)
		defer a.Save()
		return slices.Concat(a.views.filesWith(needle{text, asWhole}), []string{"|"}, a.views.noted(tag))
	}
	random := rand.New(rand.NewPCG(8, 8))
	text := func() string { return fmt.Sprint("word", random.IntN(8)) }
	tag := func() string { return fmt.Sprint("Tag", random.IntN(4)) }
	var fresh, recalled int64
	for round := range 300 {
		file := fmt.Sprintf("src/%d.tsx", random.IntN(20))
		if files.Changed[file] = fmt.Appendf(nil, "<%s>%s</p>", tag(), text()); random.IntN(4) == 0 {
			delete(files.Changed, file)
		}
		text, tag := text(), tag()
		want := search(nil, text, tag)
		fresh += files.reads.Swap(0)
		if got := search(store, text, tag); !slices.Equal(got, want) {
			t.Fatalf("round %d: got %q, want %q", round, got, want)
		}
		recalled += files.reads.Swap(0)
	}
	if recalled > fresh/5 {
		t.Errorf("%d reads with the cache, and %d without", recalled, fresh)
	}
}
