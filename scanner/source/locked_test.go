package source_test

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"

	"e2e-review/scanner/source"
)

func TestLockedFolderIsNamed(t *testing.T) {
	root := t.TempDir()
	locked := filepath.Join(root, "locked")
	if err := errors.Join(os.Mkdir(locked, 0), os.WriteFile(filepath.Join(root, "a.ts"), nil, 0o600)); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = os.Remove(locked) }) // TempDir reports it if it stays
	if _, err := os.ReadDir(locked); err == nil {
		t.Skip("this user may open any folder")
	}
	for _, where := range []string{"outside git", "in git"} {
		if got := source.LockedFolders(source.NewDisk(root)); !slices.Equal(got, []string{"locked"}) {
			t.Errorf("%s: got %q", where, got)
		}
		if err := exec.Command("git", "init", "-q", root).Run(); err != nil {
			t.Fatal(err)
		}
	}
}
