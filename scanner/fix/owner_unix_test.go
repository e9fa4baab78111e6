//go:build unix

package fix_test

import (
	"os"
	"path/filepath"
	"syscall"
	"testing"

	"e2e-review/scanner/fix"
)

func TestSaveKeepsOwnerAndMode(t *testing.T) {
	root := t.TempDir()
	path := filepath.Join(root, "a.ts")
	if err := os.WriteFile(path, []byte("read"), 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.Chown(path, 1234, 5678); err != nil {
		t.Skip("only root can give a file away")
	}
	if err := (&fix.File{Path: "a.ts", Before: []byte("read"), After: []byte("fixed")}).Save(root); err != nil {
		t.Fatal(err)
	}
	info, err := os.Stat(path)
	if err != nil {
		t.Fatal(err)
	}
	if owner, _ := info.Sys().(*syscall.Stat_t); owner.Uid != 1234 || owner.Gid != 5678 || info.Mode() != 0o700 {
		t.Errorf("got %d:%d, %v", owner.Uid, owner.Gid, info.Mode())
	}
}
