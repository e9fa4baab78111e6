package flow_test

import (
	"path/filepath"
	"reflect"
	"testing"

	"github.com/bmatcuk/doublestar/v4"
	"golang.org/x/tools/txtar"

	"e2e-review/patterns"
	"e2e-review/patterns/manual"
	"e2e-review/scanner"
	"e2e-review/scanner/finding"
	"e2e-review/scanner/flow"
	"e2e-review/scanner/model"
	"e2e-review/scanner/source"
)

// keeper has every unit analysed in memory of its own.
type keeper struct{}

func (keeper) HasRoom() bool { return true }

func (keeper) Inspect(*model.Unit, bool) {}

// TestNothingOutlivesItsUnit scans every pattern's cases with poisoned memory, and with memory that is never reused.
func TestNothingOutlivesItsUnit(t *testing.T) {
	flow.PoisonReusedMemory(t)
	names, err := doublestar.FilepathGlob(filepath.FromSlash("../../patterns/testdata/**/*.txtar"))
	if err != nil || len(names) == 0 {
		t.Fatalf("no cases: %v", err)
	}
	for _, name := range names {
		archive, err := txtar.ParseFile(name)
		if err != nil {
			t.Fatal(err)
		}
		project := source.Overlay{Changed: map[string][]byte{}}
		for _, file := range manual.Project(archive, "") {
			project.Changed[file.Path] = []byte(file.Text)
		}
		scan := func(inspector scanner.Inspector) *finding.Review {
			review, err := scanner.Scan(t.Context(), scanner.Request{Snapshot: project, Paths: []string{"."}, Patterns: patterns.All, Inspector: inspector})
			if err != nil {
				t.Fatal(err)
			}
			return review
		}
		if poisoned, kept := scan(nil), scan(keeper{}); !reflect.DeepEqual(poisoned, kept) {
			t.Errorf("%s:\n got %+v\nwant %+v", name, poisoned, kept)
		}
	}
}
