// Package playwrighttest finds Playwright and Chromium for tests. Where one is missing the test is skipped, unless
// E2E_REVIEW_BROWSER_TESTS is "required", as in CI.
package playwrighttest

import (
	"cmp"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

func isRequired() bool { return os.Getenv("E2E_REVIEW_BROWSER_TESTS") == "required" }

func missing(t *testing.T, message string) {
	t.Helper()
	if isRequired() {
		t.Fatal(message)
	}
	t.Skip(message)
}

// Packages gives the absolute path of the node_modules in a folder.
func Packages(t *testing.T, folder string) string {
	t.Helper()
	packages, err := filepath.Abs(filepath.Join(folder, "node_modules"))
	if err != nil {
		t.Fatal(err)
	}
	if _, err := os.Stat(packages); err != nil {
		missing(t, "Playwright is not installed: run `npm ci` in "+filepath.Dir(packages))
	}
	return packages
}

// Chromium gives the browser's path.
func Chromium(t *testing.T) string {
	t.Helper()
	if testing.Short() && !isRequired() {
		t.Skip("browser tests take minutes")
	}
	path, err := exec.LookPath(cmp.Or(os.Getenv("E2E_REVIEW_CHROMIUM"), "chromium"))
	if err != nil {
		missing(t, "there is no chromium on PATH, and E2E_REVIEW_CHROMIUM names none")
	}
	return path
}
