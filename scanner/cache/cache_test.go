package cache

import (
	"bytes"
	"os"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"
)

func newStore(t *testing.T) *Store { return New(filepath.Join(t.TempDir(), "cache"), "build 1") }

func TestValuesAreKeptByKeyAndBuild(t *testing.T) {
	store := newStore(t)
	store.Put("a", "value")
	if got := Get[string](New(store.folder, "build 1"), "a"); got != "value" {
		t.Errorf("the same build got %q", got)
	}
	if got := Get[string](New(store.folder, "build 2"), "a") + Get[string](store, "b"); got != "" {
		t.Errorf("another build or key got %q", got)
	}
}

func TestFilesAreSealed(t *testing.T) {
	store := newStore(t)
	store.Put("a", "hunter2")
	file, _ := store.place("a")
	sealed, err := os.ReadFile(file)
	if err != nil || bytes.Contains(sealed, []byte("hunter2")) {
		t.Fatalf("the file is %q, %v", sealed, err)
	}
	for i := range sealed {
		flipped := bytes.Clone(sealed)
		flipped[i] ^= 1
		for _, damaged := range [][]byte{flipped, sealed[:i]} {
			if err := os.WriteFile(file, damaged, 0o600); err != nil {
				t.Fatal(err)
			}
			if got := Get[string](store, "a"); got != "" {
				t.Errorf("damage at byte %d gave %q", i, got)
			}
		}
	}
}

func TestOnlyAPrivateFolderIsUsed(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("Windows has no permission bits")
	}
	store := newStore(t)
	store.Put("a", "value")
	if err := os.Chmod(store.folder, 0o755); err != nil {
		t.Fatal(err)
	}
	shared := New(store.folder, store.build)
	shared.Put("b", "value")
	if got := Get[string](shared, "a") + Get[string](store, "b"); got != "" {
		t.Errorf("a folder that others can open gave %q", got)
	}
}

func TestParallelWritersLeaveAWholeValue(t *testing.T) {
	store, size := newStore(t), 100_000
	var writers sync.WaitGroup
	for _, letter := range "abcd" {
		writers.Go(func() {
			for range 10 {
				store.Put("key", strings.Repeat(string(letter), size))
				if got := Get[string](store, "key"); len(got) != size || strings.Count(got, got[:1]) != size {
					t.Errorf("got a mixed value of %d bytes", len(got))
				}
			}
		})
	}
	writers.Wait()
}

func TestTrimKeepsTheNewest(t *testing.T) {
	for name, bounds := range map[string][2]int{"size": {2500, 10}, "count": {1 << 20, 2}} {
		store := newStore(t)
		for i := range 5 {
			store.Put(strconv.Itoa(i), strings.Repeat("x", 1000))
			file, _ := store.place(strconv.Itoa(i))
			if err := os.Chtimes(file, time.Time{}, time.Unix(int64(i+1), 0)); err != nil {
				t.Fatal(err)
			}
		}
		store.trimTo(int64(bounds[0]), bounds[1])
		for i := range 5 {
			if kept := Get[string](store, strconv.Itoa(i)) != ""; kept != (i >= 3) {
				t.Errorf("bounded by %s, value %d is kept: %t", name, i, kept)
			}
		}
	}
}

func TestOnlyPlainDataIsAdmitted(t *testing.T) {
	type hidden struct{ Shown, _ int }
	for _, example := range []any{struct{ Do func() }{}, map[string][]*hidden{}} {
		func() {
			defer func() {
				if recover() == nil {
					t.Errorf("%T was admitted", example)
				}
			}()
			Admit(example)
		}()
	}
}

func TestANewValueTrimsTheFolder(t *testing.T) {
	store := newStore(t)
	store.isPrivate()
	for i := range maxFiles + 5 {
		if err := os.WriteFile(filepath.Join(store.folder, strconv.Itoa(i)), nil, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	store.Put("a", "value")
	if left, err := os.ReadDir(store.folder); len(left) != maxFiles {
		t.Errorf("%d files are left, %v", len(left), err)
	}
}
