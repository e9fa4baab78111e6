package source

import (
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// project writes files, each holding its own name, into a new folder.
func project(t *testing.T, files ...string) string {
	t.Helper()
	root := t.TempDir()
	for _, file := range files {
		must(t, os.MkdirAll(filepath.Join(root, filepath.Dir(file)), 0o700))
		must(t, os.WriteFile(filepath.Join(root, file), []byte(file), 0o600))
	}
	return root
}

func git(t *testing.T, folder string, arguments ...string) {
	t.Helper()
	command := exec.CommandContext(t.Context(), "git", arguments...)
	command.Dir, command.Env = folder, []string{"HOME=" + folder, "GIT_CONFIG_NOSYSTEM=1"}
	if output, err := command.CombinedOutput(); err != nil {
		t.Fatalf("git %v: %s", arguments, output)
	}
}

func checkList(t *testing.T, snapshot Snapshot, want string) {
	t.Helper()
	got, err := snapshot.List()
	must(t, err)
	if !slices.Equal(got, strings.Fields(want)) {
		t.Errorf("List() = %v, want %v", got, want)
	}
}

func TestListInGit(t *testing.T) {
	root := project(t, "kept.ts", "gone.ts", "t/néw.ts", "t/skipped.ts", "out/a.ts", "out/b/c.ts",
		"node_modules/p/i.js", "inner/x.ts", "inner/skipped.ts")
	must(t, os.WriteFile(filepath.Join(root, ".gitignore"), []byte("out\nskipped.ts\n.gitignore\n"), 0o600))
	git(t, root, "init")
	git(t, filepath.Join(root, "inner"), "init")
	git(t, root, "add", "kept.ts", "gone.ts", "node_modules")
	must(t, os.Remove(filepath.Join(root, "gone.ts")))

	for named, want := range map[string]string{
		".":            "gone.ts kept.ts t/néw.ts",
		"t":            "gone.ts kept.ts t/néw.ts",
		"t/skipped.ts": "gone.ts kept.ts t/néw.ts t/skipped.ts",
		"out/b/c.ts":   "gone.ts kept.ts out/a.ts out/b/c.ts t/néw.ts",
		". out/b":      "gone.ts kept.ts out/b/c.ts t/néw.ts",
		"inner":        "gone.ts inner/skipped.ts inner/x.ts kept.ts t/néw.ts",
	} {
		checkList(t, NewDisk(root, strings.Fields(named)...), want)
	}
	if _, err := NewDisk(root).Read("gone.ts"); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("a deleted file gives %v", err)
	}
}

func TestListOutsideGit(t *testing.T) {
	root := project(t, "a/b.ts", "a.ts", "a/node_modules/p/i.js")
	must(t, os.Symlink("..", filepath.Join(root, "a", "loop")))
	checkList(t, NewDisk(root), "a.ts a/b.ts a/loop")
}

func TestReadStaysInTheRoot(t *testing.T) {
	outer := project(t, "secret.ts", "root/a/real.ts", "root/folder.ts/x")
	root := filepath.Join(outer, "root")
	for link, target := range map[string]string{"in.ts": "a/real.ts", "b": "a", "out.ts": "../secret.ts", "up": outer, "loop.ts": "loop.ts"} {
		must(t, os.Symlink(target, filepath.Join(root, link)))
	}
	if mkfifo, err := exec.LookPath("mkfifo"); err == nil {
		must(t, exec.CommandContext(t.Context(), mkfifo, filepath.Join(root, "pipe.ts")).Run())
	}
	snapshot := NewDisk(root)
	for _, file := range []string{"a/real.ts", "in.ts", "b/real.ts"} {
		if saved, err := snapshot.Read(file); string(saved) != "root/a/real.ts" {
			t.Errorf("Read(%s) = %q, %v", file, saved, err)
		}
	}
	for _, file := range []string{"../secret.ts", filepath.Join(outer, "secret.ts"), "out.ts", "up/secret.ts", "loop.ts", "folder.ts", "pipe.ts", "in.ts/x"} {
		if _, err := snapshot.Read(file); !errors.Is(err, fs.ErrNotExist) {
			t.Errorf("Read(%s) gives %v", file, err)
		}
	}
}

func TestReadRefusesLargeFile(t *testing.T) {
	root := project(t, "big.ts")
	must(t, os.Truncate(filepath.Join(root, "big.ts"), MaxFileSize+1))
	_, err := NewDisk(root).Read("big.ts")
	if _, ok := errors.AsType[*LimitError](err); !ok || err.Error() != "big.ts exceeds the size limit of 8 MiB" {
		t.Errorf("error = %v", err)
	}
}

func TestPeekShowsEachFileWhole(t *testing.T) {
	root := project(t, "longer-name.ts", "a.ts", "big.ts")
	must(t, os.Truncate(filepath.Join(root, "big.ts"), 1<<20))
	files := NewFiles(NewDisk(root))
	for _, file := range []string{"longer-name.ts", "a.ts", "big.ts"} {
		want, err := files.Read(file)
		must(t, err)
		var got string
		must(t, files.Peek(file, func(saved []byte) { got = string(saved) }))
		if got != string(want) {
			t.Errorf("Peek(%s) gives %d bytes, want %d", file, len(got), len(want))
		}
	}
}

func TestFindRoot(t *testing.T) {
	home := project(t, "package.json", "repo/.git/HEAD", "repo/p/package.json", "repo/sub/.git", "repo/sub/a.ts",
		"mono/tsconfig.json", "mono/p/package.json", "mono/p/a.ts", "work/t/a.ts", "loose/t/a.ts")
	t.Setenv("HOME", home)
	t.Chdir(filepath.Join(home, "work"))
	for path, want := range map[string]string{
		"repo/p": "repo", "repo/sub/a.ts": "repo/sub", "mono/p/a.ts": "mono", "work/t/a.ts": "work", "loose/t/a.ts": "loose/t",
	} {
		if got, err := FindRoot(filepath.Join(home, path)); got != filepath.Join(home, want) {
			t.Errorf("FindRoot(%s) = %s, %v", path, got, err)
		}
	}
	if _, err := FindRoot("missing"); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("a missing path gives %v", err)
	}
}
