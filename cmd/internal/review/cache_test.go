package review

import (
	"encoding/json"
	"hash/crc32"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"golang.org/x/tools/txtar"

	"e2e-review/patterns"
	"e2e-review/scanner"
	"e2e-review/scanner/cache"
	"e2e-review/scanner/source"
)

// variants is a project whose files each have some versions.
type variants struct {
	files    []txtar.File
	versions map[string]int
	random   *rand.Rand
}

func openVariants(t *testing.T, save func(name, text string)) *variants {
	project, err := txtar.ParseFile("testdata/variants.txtar")
	check(t, err)
	v := &variants{versions: map[string]int{}, random: rand.New(rand.NewPCG(8, 8))}
	for _, file := range project.Files {
		first, _, changes := strings.Cut(string(file.Data), "====\n")
		if save(file.Name, first); changes {
			v.files = append(v.files, file)
		}
	}
	return v
}

// edit gives one file another of its versions. The empty text removes it.
func (v *variants) edit() (name, text string) {
	file := v.files[v.random.IntN(len(v.files))]
	versions := strings.Split(string(file.Data), "====\n")
	v.versions[file.Name] += 1 + v.random.IntN(len(versions)-1)
	return file.Name, versions[v.versions[file.Name]%len(versions)]
}

func (v *variants) scope() []string {
	return [][]string{{"."}, {"."}, {"."}, {"e2e/cart.spec.ts"}, {"e2e/other.ts", "cypress"}}[v.random.IntN(5)]
}

// TestCacheChangesNoResult edits helpers, configs and app files between scans, and now and then damages the cache.
func TestCacheChangesNoResult(t *testing.T) {
	root, folder := t.TempDir(), filepath.Join(t.TempDir(), "cache")
	save := func(name, text string) {
		if name = filepath.Join(root, name); text == "" {
			check(t, os.RemoveAll(name))
		} else {
			check(t, os.MkdirAll(filepath.Dir(name), 0o777))
			check(t, os.WriteFile(name, []byte(text), 0o666))
		}
	}
	project := openVariants(t, save)
	var analysed atomic.Int64
	service := New("1")
	service.Cache = cache.New(folder, "1")
	service.Patterns = append(slices.Clip(service.Patterns), &scanner.Pattern{Unit: func(*scanner.Pass) { analysed.Add(1) }})

	seen, spared := map[string]bool{}, int64(0)
	for round := range 200 {
		name, text := project.edit()
		if save(name, text); round%4 == 0 {
			time.Sleep(60 * time.Millisecond) // only then do the files have stamps
		}
		if stored, _ := filepath.Glob(filepath.Join(folder, "*")); round%10 == 9 {
			check(t, os.Truncate(stored[project.random.IntN(len(stored))], project.random.Int64N(500)))
		}
		paths := project.scope()
		want := reviewAsText(t, service, Request{Dir: root, Paths: paths, NoCache: true})
		spared += analysed.Swap(0)
		if got := reviewAsText(t, service, Request{Dir: root, Paths: paths}); got != want {
			t.Fatalf("round %d, after an edit of %s:\n got %s\nwant %s", round, name, got, want)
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

// stamped is a project in memory whose stamps follow its files' content at once.
type stamped struct {
	source.Overlay
	listed []string // if not nil, what git goes on listing
	reads  atomic.Int64
}

func (s *stamped) Stamp(path string) source.Stamp {
	if s.Changed[path] == nil {
		return source.Stamp{}
	}
	return source.Stamp{Inode: 1, Changed: int64(crc32.ChecksumIEEE(s.Changed[path]))}
}

func (s *stamped) List() ([]string, error) {
	if s.listed != nil {
		return s.listed, nil
	}
	return s.Overlay.List()
}

func (s *stamped) ReadInto(_ []byte, path string) ([]byte, error) {
	if strings.HasSuffix(path, ".tsx") { // the application; a test's own files are always read, for its result's key
		s.reads.Add(1)
	}
	return s.Read(path)
}

// TestUnreadFilesChangeNoResult is about what a scan takes on trust, from files that it does not read again.
func TestUnreadFilesChangeNoResult(t *testing.T) {
	for _, listsRemovedFiles := range []bool{false, true} {
		files := &stamped{Overlay: source.Overlay{Changed: map[string][]byte{}}}
		save := func(name, text string) {
			if files.Changed[name] = []byte(text); text == "" {
				files.Changed[name] = nil
			}
		}
		project, store := openVariants(t, save), cache.New(filepath.Join(t.TempDir(), "cache"), "1")
		if listsRemovedFiles {
			files.listed = slices.Sorted(maps.Keys(files.Changed))
		}
		scan := func(store *cache.Store, paths []string) (string, int64) {
			review, err := scanner.Scan(t.Context(), scanner.Request{Snapshot: files, Paths: paths, Patterns: patterns.All, Cache: store})
			check(t, err)
			text, err := json.Marshal(review)
			check(t, err)
			return string(text), files.reads.Swap(0)
		}
		var fresh, recalled int64
		for round := range 600 {
			name, text := project.edit()
			save(name, text)
			paths := project.scope()
			want, freshReads := scan(nil, paths)
			got, recalledReads := scan(store, paths)
			if got != want {
				t.Fatalf("round %d, after an edit of %s:\n got %s\nwant %s", round, name, got, want)
			}
			fresh, recalled = fresh+freshReads, recalled+recalledReads
		}
		scan(store, []string{"."})
		if _, again := scan(store, []string{"."}); recalled >= fresh || again > 0 {
			t.Errorf("%d reads with the cache, and %d without; %d when nothing has changed", recalled, fresh, again)
		}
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
