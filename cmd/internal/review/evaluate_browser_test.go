//go:build unix && !race

package review_test

import (
	"errors"
	"io/fs"
	"net"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"e2e-review/browser/playwrighttest"
	"e2e-review/browser/verify"
	"e2e-review/cmd/internal/review"
)

// Both tests look sound in the source. Only a browser shows that the second passes without its click.
const likeSpec = `import { expect, test } from '@playwright/test';
import { like } from '../support/like';
test('likes the shop', async ({ page }) => {
  await page.goto('/');
  await like(page);
  await expect(page.getByRole('button', { name: 'Like' })).toHaveAttribute('aria-pressed', 'true');
});
test('likes the shop, in vain', async ({ page }) => {
  await page.goto('/');
  await like(page);
  await expect(page.getByRole('button', { name: 'Like' })).toHaveAttribute('aria-pressed', /true|false/);
});
`

func TestEvaluateRunsTheProposedTextInABrowser(t *testing.T) {
	options := &verify.Options{Checks: []string{"V3"}, Budget: 5 * time.Minute}
	options.Chromium, options.Progress = playwrighttest.Chromium(t), func(string) {}
	dir, packages := t.TempDir(), playwrighttest.Packages(t, "../../../browser")
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	_, port, _ := net.SplitHostPort(listener.Addr().String())
	t.Setenv("PORT", port)
	t.Setenv("XDG_CACHE_HOME", t.TempDir())
	if err := errors.Join(listener.Close(), os.CopyFS(dir, os.DirFS("../../../browser/verify/testdata/project")),
		os.Symlink(packages, filepath.Join(dir, "node_modules"))); err != nil {
		t.Fatal(err)
	}
	edits := review.Edits{
		"pairs/like.spec.ts": []byte(likeSpec),
		"support/like.ts":    []byte("export async function like(page) {\n  await page.getByRole('button', { name: 'Like' }).click();\n}\n"),
	}
	e, err := openProject(t, dir).Evaluate(t.Context(), edits, options)
	if err != nil {
		t.Fatal(err)
	} else if e.Verified == nil {
		t.Fatalf("nothing ran; the static review found %q", listed(e.Counted()))
	}
	var got []string
	for _, test := range e.Verified.Runtime.Tests {
		got = append(got, string(test.Status)+": "+test.Title+test.Reason)
	}
	if want := []string{"passed: likes the shop", "failed: likes the shop, in vain"}; !slices.Equal(got, want) || e.Passes {
		t.Errorf("got %q and passes: %t, want %q", got, e.Passes, want)
	}
	for name := range edits {
		if _, err := os.Stat(filepath.Join(dir, name)); !errors.Is(err, fs.ErrNotExist) {
			t.Errorf("%s was written to the project", name)
		}
	}
}
