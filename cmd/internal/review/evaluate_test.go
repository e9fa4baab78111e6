package review_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"e2e-review/cmd/internal/review"
	"e2e-review/scanner/finding"
	"e2e-review/scanner/git/gittest"
)

const (
	cartHelper = `import { expect } from '@playwright/test';
export async function checkCart(page) {
  await expect(page.getByTestId('cart')).toHaveText('1 item');
}
`
	cartSpec = `import { test } from '@playwright/test';
import { checkCart } from './helpers';
test('shows the cart', async ({ page }) => {
  await page.goto('/');
  await page.waitForTimeout(500);
  await checkCart(page);
});
`
	titleSpec = `import { expect, test } from '@playwright/test';
test('shows the heading', async ({ page }) => {
  await page.goto('/');
  expect(page.getByRole('heading')).toBeTruthy();
});
`
)

func replaced(text string, pairs ...string) []byte {
	return []byte(strings.NewReplacer(pairs...).Replace(text))
}

func listed(findings []finding.Finding) string {
	var words []string
	for _, f := range findings {
		words = append(words, f.ID+" "+f.File)
	}
	return strings.Join(words, ", ")
}

func openProject(t *testing.T, dir string) *review.Project {
	t.Helper()
	project, err := review.New("test").Open(review.Request{Dir: dir})
	if err != nil {
		t.Fatal(err)
	}
	return project
}

func TestEvaluate(t *testing.T) {
	repository := gittest.New(t)
	repository.Commit("cart/helpers.ts", cartHelper, "cart/cart.spec.ts", cartSpec, "title.spec.ts", titleSpec)
	mendedTitle := replaced(titleSpec, "  expect(", "  await expect(", "toBeTruthy", "toBeVisible")
	const cartCheck = "await expect(page.getByTestId('cart')).toHaveText('1 item');"
	for name, c := range map[string]struct {
		edits                    review.Edits
		added, mended, remaining string
		fails, incomplete        bool
	}{
		"several files": {
			edits:  review.Edits{"title.spec.ts": mendedTitle, "cart/cart.spec.ts": replaced(cartSpec, "test('", "// The cart.\ntest('")},
			mended: "#4f title.spec.ts", remaining: "#9 cart/cart.spec.ts",
		},
		"a new sound file": {edits: review.Edits{"new/sound.spec.ts": mendedTitle}},
		"a new false-green file": {
			edits: review.Edits{"new/green.spec.ts": []byte(titleSpec)}, added: "#4f new/green.spec.ts", fails: true,
		},
		"a deleted spec is a candidate": {edits: review.Edits{"cart/cart.spec.ts": nil}, added: "W3 cart/cart.spec.ts"},
		"a helper loses its check": {
			edits: review.Edits{"cart/helpers.ts": replaced(cartHelper, cartCheck, "")},
			added: "W1 cart/helpers.ts", fails: true,
		},
		"a check moves from a helper to its spec": {
			edits: review.Edits{
				"cart/helpers.ts":   nil,
				"cart/cart.spec.ts": replaced(cartSpec, "{ test }", "{ expect, test }", "import { checkCart } from './helpers';", "", "await checkCart(page);", cartCheck),
			},
			remaining: "#9 cart/cart.spec.ts",
		},
		"a syntax error": {edits: review.Edits{"title.spec.ts": replaced(titleSpec, ".toBeTruthy();", ".toBe(;")}, incomplete: true},
	} {
		t.Run(name, func(t *testing.T) {
			e, err := openProject(t, filepath.Join(repository.Root, "cart")).Evaluate(t.Context(), c.edits, nil)
			if err != nil {
				t.Fatal(err)
			}
			const format = "adds %q, mends %q, leaves %q; fails: %t, incomplete: %t, passes: %t"
			got := fmt.Sprintf(format, listed(e.Counted()), listed(e.Mended), listed(e.Remaining), e.Failed, e.Incomplete(), e.Passes)
			if want := fmt.Sprintf(format, c.added, c.mended, c.remaining, c.fails, c.incomplete, !c.fails && !c.incomplete); got != want {
				t.Errorf("got:  %s\nwant: %s", got, want)
			}
		})
	}
	if changed := repository.Git("status", "--porcelain"); changed != "" {
		t.Errorf("the project's files have changed:\n%s", changed)
	}
}

func TestEvaluateRefusesABadPath(t *testing.T) {
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "package.json"), []byte("{}"), 0o600); err != nil {
		t.Fatal(err)
	}
	for name, want := range map[string]string{"../a.ts": "own files", "./a.ts": "own files", "node_modules/a/a.ts": "own files", "a.ts": "does not exist"} {
		if _, err := openProject(t, dir).Evaluate(t.Context(), review.Edits{name: nil}, nil); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("deleting %s gave %v", name, err)
		}
	}
}
