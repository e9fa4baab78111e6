//go:build unix

package source

import (
	"os"
	"path/filepath"
	"testing"
	"time"
)

func TestAFileJustWrittenHasNoStamp(t *testing.T) {
	stamp := func(root, file string) Stamp { return StampIn(NewDisk(root), file) }
	if one, other := stamp(".", "stamp.go"), stamp(".", "disk.go"); one == other || !one.Matches(stamp(".", "stamp.go")) {
		t.Errorf("two old files have the stamps %v and %v", one, other)
	}
	root := t.TempDir()
	before := NewDisk(root)
	here, err := filepath.Abs(".")
	for _, err := range []error{
		err,
		os.WriteFile(filepath.Join(root, "backdated"), nil, 0o666),
		os.Chtimes(filepath.Join(root, "backdated"), time.Unix(1, 0), time.Unix(1, 0)),
		os.Symlink(here, filepath.Join(root, "outside")),
		os.Symlink(filepath.Join(here, "disk.go"), filepath.Join(root, "link")),
	} {
		if err != nil {
			t.Fatal(err)
		}
	}
	for _, file := range []string{"backdated", "outside/disk.go", "link", "absent"} {
		if got := StampIn(before, file); got != (Stamp{}) {
			t.Errorf("%s has the stamp %v", file, got)
		}
	}
}
