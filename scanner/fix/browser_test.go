package fix_test

import (
	"encoding/json"
	"errors"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"e2e-review/browser/playwrighttest"
	"e2e-review/patterns"
	"e2e-review/scanner/finding"
)

const safeSpec, unsafeSpec = "safe.spec.js", "unsafe.spec.js"

func browserFiles(t *testing.T, names ...string) map[string][]byte {
	files := map[string][]byte{}
	for _, name := range names {
		text, err := os.ReadFile(filepath.Join("testdata", "browser", name))
		if err != nil {
			t.Fatal(err)
		}
		files[name] = text
	}
	return files
}

// safeKinds gives the kinds of safe repair that are made in some files.
func safeKinds(t *testing.T, files map[string][]byte) (kinds []string) {
	mend(t, files, func(repair *finding.Repair) bool {
		if title := repair.Title; repair.Safe {
			if strings.HasPrefix(title, "Call ") { // whichever matcher it is
				title = "Call"
			}
			kinds = append(kinds, repair.ID+" "+title)
		}
		return repair.Safe
	})
	return kinds
}

func TestEveryKindOfSafeRepairHasABrowserCase(t *testing.T) {
	tried := safeKinds(t, browserFiles(t, safeSpec))
	repairing := map[string]bool{}
	projects(t, func(name string, before, _ map[string][]byte) {
		for _, kind := range safeKinds(t, before) {
			if !slices.Contains(tried, kind) {
				t.Errorf("%s has the safe repair %q, and %s does not", name, kind, safeSpec)
			}
		}
		mend(t, before, func(repair *finding.Repair) bool {
			repairing[repair.ID] = true
			return false
		})
	})
	for _, pattern := range patterns.All {
		if pattern.Repair != nil && !repairing[pattern.ID] {
			t.Errorf("no case shows whether the repair of %s is safe", pattern.ID)
		}
	}
}

// run is one test on one page.
type run struct{ file, title, page string }

type reportedSuite struct {
	Suites []reportedSuite
	Specs  []struct {
		File, Title string
		Tests       []struct{ ProjectName, Status string }
	}
}

func (s reportedSuite) addTo(passed map[run]bool) {
	for _, spec := range s.Specs {
		for _, test := range spec.Tests {
			passed[run{spec.File, spec.Title, test.ProjectName}] = test.Status == "expected"
		}
	}
	for _, inner := range s.Suites {
		inner.addTo(passed)
	}
}

// runInChromium runs some specs on the pages whose names match a pattern, and tells which runs passed.
func runInChromium(t *testing.T, pages string, specs map[string][]byte) map[run]bool {
	packages, chromium, folder := playwrighttest.Packages(t, "../../browser"), playwrighttest.Chromium(t), t.TempDir()
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		http.ServeFile(w, r, "testdata/browser/page.html")
	}))
	defer server.Close()
	err := os.Symlink(packages, filepath.Join(folder, "node_modules"))
	for _, files := range []map[string][]byte{specs, browserFiles(t, "playwright.config.js")} {
		for name, text := range files {
			err = errors.Join(err, os.WriteFile(filepath.Join(folder, name), text, 0o600))
		}
	}
	if err != nil {
		t.Fatal(err)
	}
	command := exec.CommandContext(t.Context(), "node", filepath.Join(packages, "playwright", "cli.js"), "test", "--reporter=json", "--project", pages)
	command.Dir, command.Env = folder, append(os.Environ(), "CHROMIUM="+chromium, "ORIGIN="+server.URL)
	output, failure := command.Output() // some tests are meant to fail
	var report reportedSuite
	passed := map[run]bool{}
	err = json.Unmarshal(output, &report)
	if report.addTo(passed); err != nil || len(passed) == 0 {
		t.Fatalf("Playwright ran nothing: %v\n%s", errors.Join(failure, err), output)
	}
	return passed
}

func TestSafeRepairsInChromium(t *testing.T) {
	const suggestedSpec = "suggested.spec.js"
	written := browserFiles(t, safeSpec, unsafeSpec)
	repaired := mend(t, written, isSafe)
	if string(repaired[unsafeSpec]) != string(written[unsafeSpec]) {
		t.Errorf("%s has safe repairs:\n%s", unsafeSpec, repaired[unsafeSpec])
	}
	repaired[suggestedSpec] = mend(t, written, isAny)[unsafeSpec]
	before := runInChromium(t, "healthy", map[string][]byte{safeSpec: written[safeSpec]}) // its .only would hide the others
	after := runInChromium(t, "*", repaired)
	for each, passed := range after {
		switch {
		case each.file == safeSpec && each.page == "healthy" && (!before[each] || !passed):
			t.Errorf("%s, on the healthy page: passed before: %t, after: %t", each.title, before[each], passed)
		case each.file == safeSpec && each.page == "broken" && passed:
			t.Errorf("%s passes on the broken page after its repair", each.title)
		case each.file == unsafeSpec && strings.HasPrefix(each.title, each.page):
			if suggested := after[run{suggestedSpec, each.title, each.page}]; passed != (each.page == "healthy") || suggested == passed {
				t.Errorf("%s: passed as written: %t, with the suggestion: %t", each.title, passed, suggested)
			}
		}
	}
}
