//go:build unix

package source

import (
	"os"
	"path/filepath"
	"testing"
	"time"
)

func TestOnlySettledFilesHaveStamps(t *testing.T) {
	if one, other := stampOf("stamp.go"), stampOf("disk.go"); one == (Stamp{}) || one == other || one != stampOf("stamp.go") {
		t.Errorf("two old files have the stamps %v and %v", one, other)
	}
	file := filepath.Join(t.TempDir(), "backdated")
	if err := os.WriteFile(file, nil, 0o666); err != nil {
		t.Fatal(err)
	}
	if err := os.Chtimes(file, time.Unix(1, 0), time.Unix(1, 0)); err != nil {
		t.Fatal(err)
	}
	if stamp := stampOf(file); stamp != (Stamp{}) {
		t.Errorf("a file that was just written has the stamp %v", stamp)
	}
}
