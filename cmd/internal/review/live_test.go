package review_test

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"e2e-review/cmd/internal/review"
	"e2e-review/scanner/finding"
)

// TestLiveAgreesWithAScan edits a suite step by step. Whatever is kept between edits must not show.
func TestLiveAgreesWithAScan(t *testing.T) {
	const (
		start = "import { test, expect } from '@playwright/test';\n"
		spec  = start + "import { check } from './helper';\n" +
			"test('saves', async ({ page }) => { await page.getByText('Save').click(); await check(page); });\n"
		sound   = start + "export async function check(page) { await expect(page.getByText('Saved')).toBeVisible(); }\n"
		cypress = "it('saves', () => { cy.get('#save').click(); cy.saved(); });\n"
		command = "Cypress.Commands.add('saved', () => { cy.contains('Saved'); });\n"
	)
	truthy := strings.Replace(sound, "toBeVisible", "toBeTruthy", 1)
	root, _, err := review.Place(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	saved := map[string]string{
		"tests/a.spec.ts": spec, "tests/helper.ts": sound, "tests/other.ts": truthy, "package.json": "{}",
		"cypress/e2e/a.cy.js": cypress, "cypress/support/e2e.js": command,
	}
	scanned := t.TempDir() // the same project, with every edit saved
	save := func(folder, path, text string) {
		path = filepath.Join(folder, path)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(text), 0o600)); err != nil {
			t.Fatal(err)
		}
	}
	for path, text := range saved {
		save(root, path, text)
		save(scanned, path, text)
	}
	service, buffers, shown := review.New("test"), map[string][]byte{}, map[string]string{}
	live, show := service.Live(root), func(file review.FileReview) { shown[file.Path] = places(file.Findings) }
	for i, edit := range []struct{ path, text, spec, want string }{
		{"tests/helper.ts", truthy, "", ""}, // only its caller, which is closed, shows that page is a Page
		{"tests/a.spec.ts", spec, "tests/a.spec.ts", "#4f"},
		{"tests/helper.ts", sound, "tests/a.spec.ts", ""},
		{"tests/a.spec.ts", strings.Replace(spec, "./helper", "./other", 1), "tests/a.spec.ts", "#4f"},
		{"tests/a.spec.ts", "", "tests/a.spec.ts", ""},
		{"tests/new.spec.ts", strings.Replace(spec, "test(", "test.only(", 1), "tests/new.spec.ts", "#7"},
		{"cypress/e2e/a.cy.js", cypress, "cypress/e2e/a.cy.js", ""},
		{"cypress/support/e2e.js", strings.Replace(command, "contains", "log", 1), "cypress/e2e/a.cy.js", "#2"},
	} {
		buffers[edit.path] = append([]byte{}, edit.text...)
		save(scanned, edit.path, edit.text)
		live.Set(edit.path, buffers[edit.path])
		if err := live.Update(t.Context(), show); err != nil {
			t.Fatal(err)
		}
		if got, _, _ := strings.Cut(shown[edit.spec], " "); got != edit.want {
			t.Errorf("edit %d: at once, %s has %q, want %q", i, edit.spec, shown[edit.spec], edit.want)
		}
		if err := live.ReviewAll(t.Context(), show); err != nil {
			t.Fatal(err)
		}
		for _, path := range slices.Sorted(maps.Keys(buffers)) {
			scan, err := service.Review(t.Context(), review.Request{Dir: scanned, Paths: []string{path}})
			if err != nil {
				t.Fatal(err)
			}
			if want := places(scan.Findings); shown[path] != want {
				t.Errorf("edit %d: %s has %q, and a scan finds %q", i, path, shown[path], want)
			}
		}
	}
}

func places(findings []finding.Finding) string {
	var all []string
	for _, f := range findings {
		all = append(all, fmt.Sprintf("%s %s:%d", f.ID, f.File, f.Line))
	}
	return strings.Join(all, ", ")
}
