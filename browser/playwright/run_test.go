//go:build unix

package playwright

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"e2e-review/browser/playwrighttest"
)

func TestRunWithoutAPlugin(t *testing.T) {
	const spec = "const { test, expect } = require('@playwright/test');\ntest('adds', () => {\n  expect(1 + 1).toBe(3);\n});\n"
	project := t.TempDir()
	put(t, filepath.Join(project, "package.json"), "{}")
	put(t, filepath.Join(project, "a.spec.js"), spec)
	put(t, filepath.Join(project, "broken.spec.js"), "throw new Error('no such shop');")
	if err := os.Symlink(playwrighttest.Packages(t, ".."), filepath.Join(project, "node_modules")); err != nil {
		t.Fatal(err)
	}
	t.Setenv("XDG_CACHE_HOME", t.TempDir())
	session, err := Open(t.Context(), "test", Options{Root: project, Mask: func(text string) string { return text }, Progress: func(string) {}}, nil)
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = session.Close() }()
	listings := session.List(t.Context(), map[string]string{"a.spec.js": "", "broken.spec.js": ""})
	tests := listings["a.spec.js"].Tests
	if broken := listings["broken.spec.js"].Err; len(tests) != 1 || broken == nil || !strings.Contains(broken.Error(), "no such shop") {
		t.Fatalf("got %+v", listings)
	}

	results, err := session.Run(t.Context(), []Case{{Test: tests[0], Folder: "red"}}, RunOptions{})
	if err != nil {
		t.Fatal(err)
	}
	red := results[0]
	if !red.Failed() || red.FailedAt != (Frame{"a.spec.js", 3}) {
		t.Fatalf("got %+v", red)
	}
	if summary, err := os.ReadFile(filepath.Join(red.Evidence, "result.txt")); !strings.Contains(string(summary), "Failing line: a.spec.js:3") {
		t.Errorf("result.txt holds %q: %v", summary, err)
	}
	mended := map[string]string{"a.spec.js": strings.Replace(spec, "toBe(3)", "toBe(2)", 1)}
	if green, err := session.Run(t.Context(), []Case{{Test: tests[0], Folder: "green"}}, RunOptions{Overlay: mended}); err != nil || green[0].Status != "passed" {
		t.Errorf("with the overlay, got %+v: %v", green, err)
	}
}
