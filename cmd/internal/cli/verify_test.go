package cli

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"e2e-review/cmd/internal/review"
	"e2e-review/report"
	"e2e-review/scanner/git/gittest"
)

const (
	verifiedSpec = `import { expect, test } from '@playwright/test';
import { checkCart } from './helpers';
const heading = 'Shop';
test('shows the heading', async ({ page }) => { await expect(page.getByText(heading)).toBeVisible(); });
test('shows the cart', async ({ page }) => { await checkCart(page); });
`
	verifiedHelper = `import { expect } from '@playwright/test';
export const checkCart = (page) => expect(page.getByText('Cart')).toBeVisible();
`
)

// newVerifiedProject has no Playwright installed, so that each chosen test is blocked at once.
func newVerifiedProject(t *testing.T) gittest.Repository {
	t.Helper()
	repository := gittest.New(t)
	repository.Commit("shop.spec.ts", verifiedSpec, "helpers.ts", verifiedHelper, "a.cy.js", "it('loads', () => { cy.visit('/'); });")
	t.Chdir(repository.Root)
	return repository
}

func runVerify(t *testing.T, arguments string) (status int, stdout, stderr string) {
	t.Helper()
	return runCommand(t, "verify "+arguments)
}

func runCommand(t *testing.T, line string) (status int, stdout, stderr string) {
	t.Helper()
	var out, errs strings.Builder
	app := App{Service: review.New("test"), Stdout: &out, Stderr: &errs}
	status = app.Run(t.Context(), strings.Fields(line))
	return status, out.String(), errs.String()
}

func TestVerifyNamesWhatIsWrong(t *testing.T) {
	newVerifiedProject(t)
	for arguments, want := range map[string]string{
		"":                                      "Left out: 1 test (skipped, setup, Cypress",
		"--shard 3/2":                           "such as 2/4",
		"--workers many":                        "a number or a percentage",
		"shop.spec.js":                          `did you mean "shop.spec.ts"`,
		"shop.spec.ts:2":                        "no Playwright or Cypress test at line 2",
		"helpers.ts":                            "holds no Playwright or Cypress test",
		"shop.spec.ts --checks V9":              `unknown check "V9"`,
		"shop.spec.ts --repeat 1":               "at least 2",
		"shop.spec.ts --timeout 0s":             "above zero",
		"shop.spec.ts --allow-host a.test:80":   "without scheme or port",
		"shop.spec.ts --chromium ./none":        "no Chromium to run",
		"shop.spec.ts --playwright-config x.ts": "needs a file in the project",
		"shop.spec.ts:4:1":                      "[blocked] shop.spec.ts:4  shows the heading",
		"a.cy.js":                               "Only Playwright is supported so far.",
	} {
		if status, stdout, stderr := runVerify(t, arguments); status != 2 || !strings.Contains(stdout+stderr, want) {
			t.Errorf("verify %s: exit status %d, want 2 and %q in:\n%s%s", arguments, status, want, stdout, stderr)
		}
	}
}

func TestVerifyChoosesTheTestsThatAChangeAlters(t *testing.T) {
	added := verifiedSpec + "test('is new', async ({ page }) => { await expect(page).toHaveURL('/'); });"
	for name, c := range map[string]struct{ files, want []string }{
		"layout":   {[]string{"shop.spec.ts", strings.ReplaceAll(strings.ReplaceAll(verifiedSpec, "'", `"`), "{ await", "{\n  await")}, nil},
		"rename":   {[]string{"shop.spec.ts", "", "store.spec.ts", verifiedSpec}, nil},
		"addition": {[]string{"shop.spec.ts", added}, []string{"is new"}},
		"constant": {[]string{"shop.spec.ts", strings.Replace(verifiedSpec, "'Shop'", "'Store'", 1)}, []string{"shows the heading"}},
		"helper":   {[]string{"helpers.ts", strings.Replace(verifiedHelper, "toBeVisible", "toBeAttached", 1)}, []string{"shows the cart"}},
	} {
		t.Run(name, func(t *testing.T) {
			newVerifiedProject(t).Commit(c.files...)
			status, stdout, stderr := runVerify(t, "--diff HEAD~1..HEAD --format json")
			var document report.Document
			if err := json.Unmarshal([]byte(stdout), &document); err != nil {
				t.Fatal(err, stderr)
			}
			var got []string
			for _, test := range document.Verification.Tests {
				got = append(got, test.Title)
			}
			if !slices.Equal(got, c.want) || (status == 0) != (c.want == nil) {
				t.Errorf("got %q and exit status %d, want %q", got, status, c.want)
			}
		})
	}
}

func TestVerifyDoesNotPassOneVersionOffAsAnother(t *testing.T) {
	repository := newVerifiedProject(t)
	repository.Commit("shop.spec.ts", strings.Replace(verifiedSpec, "'Shop'", "'Store'", 1))
	repository.Git("checkout", "--quiet", "HEAD~1")
	if status, _, stderr := runVerify(t, "--diff HEAD..main"); status != 2 || !strings.Contains(stderr, "check that revision out") {
		t.Errorf("exit status %d:\n%s", status, stderr)
	}
}

func TestMergeJoinsShardsAndMissesNone(t *testing.T) {
	repository := newVerifiedProject(t)
	repository.Commit("e2e/cart.spec.ts", "import { expect, test } from '@playwright/test';\n"+
		"test('shows the cart', async ({ page }) => { expect(page.getByText('Cart')).toBeTruthy(); });")
	t.Chdir("e2e")
	for _, arguments := range []string{"--shard 1/2 --output 1.json", "--shard 2/2 --output 2.json", "--shard 2/3 --output other.json", "--output whole.json"} {
		runVerify(t, "--format json "+arguments)
	}
	for _, format := range []string{"text", "markdown", "json", "sarif", "gitlab"} {
		_, want, _ := runVerify(t, "--format "+format)
		if status, got, stderr := runCommand(t, "merge 2.json 1.json --format "+format); status != 2 || got != want {
			t.Errorf("%s: exit status %d and\n%s%s\nwant 2 and\n%s", format, status, got, stderr, want)
		}
	}
	for arguments, want := range map[string]string{
		"":                       "name the shards' reports",
		"2.json":                 "shard 1/2 is missing",
		"1.json 1.json":          "given twice",
		"1.json other.json":      "not of one run",
		"whole.json":             "not the report of `verify --shard`",
		"cart.spec.ts":           "no JSON report",
		"1.json --output 1.json": "one of the shards",
	} {
		if status, _, stderr := runCommand(t, "merge "+arguments); status != 2 || !strings.Contains(stderr, want) {
			t.Errorf("merge %s: exit status %d, want 2 and %q in:\n%s", arguments, status, want, stderr)
		}
	}
}
