package review

import (
	"encoding/json"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"golang.org/x/tools/txtar"

	"e2e-review/scanner"
	"e2e-review/scanner/cache"
)

// TestCacheChangesNoResult edits helpers, configs and app files between scans, and now and then damages the cache.
func TestCacheChangesNoResult(t *testing.T) {
	project, err := txtar.ParseFile("testdata/variants.txtar")
	if err != nil {
		t.Fatal(err)
	}
	root, folder := t.TempDir(), filepath.Join(t.TempDir(), "cache")
	for _, file := range project.Files {
		saveVersion(t, root, file, 0)
	}
	var analysed atomic.Int64
	service := New("1")
	service.Cache = cache.New(folder, "1")
	service.Patterns = append(slices.Clip(service.Patterns), &scanner.Pattern{Unit: func(*scanner.Pass) { analysed.Add(1) }})

	random := rand.New(rand.NewPCG(8, 8))
	scopes := [][]string{nil, nil, nil, {"e2e/cart.spec.ts"}, {"e2e/other.ts", "cypress"}}
	changing := slices.DeleteFunc(project.Files, func(file txtar.File) bool { return !strings.Contains(string(file.Data), "====\n") })
	versions := map[string]int{}
	seen, spared := map[string]bool{}, int64(0)
	for round := range 200 {
		edited := changing[random.IntN(len(changing))]
		versions[edited.Name]++
		saveVersion(t, root, edited, versions[edited.Name])
		if stored, _ := filepath.Glob(filepath.Join(folder, "*")); round%10 == 9 {
			check(t, os.Truncate(stored[random.IntN(len(stored))], random.Int64N(500)))
		}
		paths := scopes[random.IntN(len(scopes))]
		want := reviewAsText(t, service, Request{Dir: root, Paths: paths, NoCache: true})
		spared += analysed.Swap(0)
		if got := reviewAsText(t, service, Request{Dir: root, Paths: paths}); got != want {
			t.Fatalf("round %d, after an edit of %s:\n got %s\nwant %s", round, edited.Name, got, want)
		}
		seen[want], spared = true, spared-analysed.Swap(0)
	}
	if len(seen) < 60 || spared < 600 {
		t.Errorf("the edits gave only %d different reviews, or the cache spared only %d analyses", len(seen), spared)
	}

	service.Cache = cache.New(filepath.Join(root, "package.json", "cache"), "1")
	if reviewAsText(t, service, Request{Dir: root}) != reviewAsText(t, service, Request{Dir: root, NoCache: true}) {
		t.Error("a cache that cannot be written changed the review")
	}
}

func saveVersion(t *testing.T, root string, file txtar.File, version int) {
	versions := strings.Split(string(file.Data), "====\n")
	name := filepath.Join(root, file.Name)
	if text := versions[version%len(versions)]; text == "" {
		check(t, os.RemoveAll(name))
	} else {
		check(t, os.MkdirAll(filepath.Dir(name), 0o777))
		check(t, os.WriteFile(name, []byte(text), 0o666))
	}
}

func reviewAsText(t *testing.T, service *Service, request Request) string {
	result, err := service.Review(t.Context(), request)
	check(t, err)
	text, err := json.Marshal([]any{result.Document(), result.Context, result.Suites, result.Secrets})
	check(t, err)
	return string(text)
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
