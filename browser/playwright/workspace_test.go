package playwright

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"testing"
)

func put(t *testing.T, path, content string) {
	t.Helper()
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(content), 0o600)); err != nil {
		t.Fatal(err)
	}
}

func TestWritesToTheCopyNeverReachTheProject(t *testing.T) {
	above := t.TempDir()
	project := filepath.Join(above, "project")
	for _, name := range []string{"shared.env", "node_modules/hoisted/index.js", "project/.auth/user.json", "project/packages/ui/index.js",
		"project/node_modules/@scope/library/index.js", "project/node_modules/.cache/entry", "project/node_modules/.prisma/client.js"} {
		put(t, filepath.Join(above, name), "original")
	}
	for link, target := range map[string]string{
		"node_modules/@scope/ui": "../../packages/ui", "auth": filepath.Join(project, ".auth"), ".env": "../shared.env", "broken": "nowhere",
	} {
		if err := os.Symlink(target, filepath.Join(project, link)); err != nil {
			t.Skip("links cannot be made here:", err)
		}
	}
	w, err := newWorkspace(project)
	if err != nil {
		t.Fatal(err)
	}
	if err := w.fill(t.Context()); err != nil {
		t.Fatal(err)
	}
	for _, name := range []string{"../node_modules/hoisted/index.js", "node_modules/@scope/library/index.js", "node_modules/@scope/ui/index.js", ".env"} {
		if !exists(filepath.Join(w.root, name)) {
			t.Errorf("%s is missing from the copy", name)
		}
	}
	written := []string{"auth/user.json", ".env", "node_modules/@scope/ui/index.js", "node_modules/.cache/entry", "node_modules/.prisma/client.js"}
	for _, name := range written {
		put(t, filepath.Join(w.root, name), "changed")
	}
	if err := w.remove(); err != nil || exists(w.scratch) {
		t.Errorf("the copy is still there: %v", err)
	}
	for _, name := range append(written, "node_modules/@scope/library/index.js") {
		if content, err := os.ReadFile(filepath.Join(project, name)); string(content) != "original" {
			t.Errorf("%s now holds %q: %v", name, content, err)
		}
	}
}

func TestPackagesLieInsideTheCopyOfANextProject(t *testing.T) {
	const library, program = "node_modules/@scope/library/cli.js", "node_modules/.bin/library"
	for installed, want := range map[string]bool{
		"next": true, ".pnpm/next@16.0.0/node_modules/next": true, "vite": false, "@sentry/next": false,
	} {
		above := t.TempDir()
		put(t, filepath.Join(above, "web/node_modules", installed, "package.json"), "{}")
		put(t, filepath.Join(above, library), "original")
		put(t, filepath.Join(above, "node_modules/.bin/other"), "")
		if err := os.Symlink("../@scope/library/cli.js", filepath.Join(above, program)); err != nil {
			t.Skip("links cannot be made here:", err)
		}
		w, err := newWorkspace(filepath.Join(above, "web"))
		if err != nil {
			t.Fatal(err)
		}
		if err := w.fill(t.Context()); err != nil {
			t.Fatal(err)
		}
		for _, name := range []string{library, program} {
			if found, err := filepath.EvalSymlinks(filepath.Join(w.root, "..", name)); err != nil || within(w.scratch, found) != want {
				t.Errorf("with %s, %s is at %s: %v", installed, name, found, err)
			}
		}
		if err := w.remove(); err != nil || !exists(filepath.Join(above, library)) {
			t.Errorf("with %s, the project lost its package: %v", installed, err)
		}
	}
}

func TestOldEvidenceIsPruned(t *testing.T) {
	for _, name := range []string{"XDG_CACHE_HOME", "HOME", "LocalAppData"} {
		t.Setenv(name, t.TempDir())
	}
	first, err := newEvidenceFolder(t.TempDir(), "verify")
	if err != nil {
		t.Fatal(err)
	}
	base := filepath.Dir(first)
	put(t, filepath.Join(base, "0-notes", "mine"), "")
	for day := 1; day <= keptFolders; day++ {
		put(t, filepath.Join(base, fmt.Sprintf("200001%02d-000000-1", day), "log.txt"), "")
	}
	if _, err := newEvidenceFolder(t.TempDir(), "verify"); err != nil {
		t.Fatal(err)
	}
	for name, want := range map[string]bool{filepath.Base(first): true, "0-notes": true, "20000102-000000-1": false, "20000103-000000-1": true} {
		if exists(filepath.Join(base, name)) != want {
			t.Errorf("%s: kept should be %v", name, want)
		}
	}
}

func TestEditsNeverPassThroughALink(t *testing.T) {
	project, outside := t.TempDir(), t.TempDir()
	put(t, filepath.Join(outside, "helper.ts"), "original")
	if err := os.Symlink(outside, filepath.Join(project, "shared")); err != nil {
		t.Skip("links cannot be made here:", err)
	}
	work, err := newWorkspace(project)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = work.remove() })
	if err := work.fill(t.Context()); err != nil {
		t.Fatal(err)
	}
	for _, content := range [][]byte{[]byte("edited"), nil} {
		err := work.edit(map[string][]byte{"shared/helper.ts": content})
		if saved, _ := os.ReadFile(filepath.Join(outside, "helper.ts")); err == nil || string(saved) != "original" {
			t.Errorf("the edit gave %v, and the user's file holds %q", err, saved)
		}
	}
}
