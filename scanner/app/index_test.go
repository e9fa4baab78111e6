package app

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"sync/atomic"
	"testing"

	"e2e-review/scanner/flow"
	"e2e-review/scanner/model"
	"e2e-review/scanner/source"
)

// counted is a project in memory that counts its reads.
type counted struct {
	source.Overlay
	reads *atomic.Int64
}

func (c counted) Read(path string) ([]byte, error) {
	c.reads.Add(1)
	return c.Overlay.Read(path)
}

const manyFiles = 1000

// largeApp has that many views, and as many other scripts.
func largeApp(t *testing.T, view func(number int) string) (*App, *atomic.Int64) {
	t.Helper()
	files := counted{source.Overlay{Changed: map[string][]byte{}}, new(atomic.Int64)}
	for i := range manyFiles {
		files.Changed[fmt.Sprintf("src/%04d.tsx", i)] = []byte(view(i))
		files.Changed[fmt.Sprintf("src/%04d.ts", i)] = []byte("export {};\n")
	}
	project, err := flow.NewProject(files)
	if err != nil {
		t.Fatal(err)
	}
	files.reads.Store(0)
	return New(project), files.reads
}

func TestAQuestionReadsOnlyWhatItNeeds(t *testing.T) {
	save := Gesture{model.Target{Text: "Save"}, Click}
	for name, c := range map[string]struct {
		isRight func(*App) bool
		most    int64
	}{
		"no text":              {func(a *App) bool { return !a.HasText("") }, 0},
		"an icon's id":         {func(a *App) bool { return !a.LacksTestID("CloseIcon") }, 0},
		"a seed with no link":  {func(a *App) bool { return a.GuardOf(Seed{Field: "hidden"}) == Guard{} }, 0},
		"an early text":        {func(a *App) bool { return a.HasText("Save") }, manyFiles / 4},
		"computed ids":         {func(a *App) bool { return !a.LacksTestID("gone") }, manyFiles / 4},
		"an ambiguous locator": {func(a *App) bool { return !a.EffectOf(save).Element.Exists() }, manyFiles / 4},
		"two missing texts":    {func(a *App) bool { a.Expect("gone", "lost"); return !a.HasText("gone") && !a.HasText("lost") }, 2 * manyFiles},
	} {
		a, reads := largeApp(t, func(int) string { return "<button data-testid={slug(name)}>Save</button>;\n" })
		if isRight := c.isRight(a); !isRight || reads.Load() > c.most {
			t.Errorf("%s: the answer is right: %v, after %d reads of at most %d", name, isRight, reads.Load(), c.most)
		}
	}
}

func TestSearchDoesNotDependOnEarlierOnes(t *testing.T) {
	const words = 40
	a, _ := largeApp(t, func(i int) string { return fmt.Sprintf("<Tag%d>word%d</p>\n", i%words, i%words) })
	random := rand.New(rand.NewPCG(8, 8))
	for range 100 {
		number, limit := random.IntN(words), []int{0, 5, math.MaxInt}[random.IntN(3)]
		var want []string
		for i := number; i < manyFiles; i += words {
			want = append(want, fmt.Sprintf("src/%04d.tsx", i))
		}
		for _, got := range [][]string{a.views.search(limit, asWords(fmt.Sprint("word", number))...), a.views.search(limit, term{fmt.Sprint("Tag", number), asFeature})} {
			if isEnough := len(got) > limit || len(got) == len(want); !isEnough || !slices.Equal(got, want[:len(got)]) {
				t.Fatalf("%d up to %d: got %q, want %q", number, limit, got, want)
			}
		}
	}
}
