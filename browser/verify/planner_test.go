package verify

import (
	"slices"
	"strings"
	"testing"

	"e2e-review/patterns"
	"e2e-review/scanner"
	"e2e-review/scanner/model"
	"e2e-review/scanner/source"
)

const header = "import { expect, test } from '@playwright/test';\n"

func analyse(t *testing.T, code string) (*scanner.Session, *model.Unit) {
	t.Helper()
	snapshot := source.Overlay{Base: source.NewDisk(t.TempDir()), Changed: map[string][]byte{"a.spec.ts": []byte(header + code)}}
	session, err := scanner.Open(scanner.Request{Snapshot: snapshot, Paths: []string{"."}, Patterns: patterns.All})
	if err != nil {
		t.Fatal(err)
	}
	unit, err := session.Analyze("a.spec.ts")
	if err != nil {
		t.Fatal(err)
	}
	return session, unit
}

func planOf(t *testing.T, title, body string) *Plan {
	t.Helper()
	session, unit := analyse(t, "const press = (page, name) => page.getByText(name).click();\n"+
		"test('"+title+"', async ({ page }) => {\n"+body+"\n});")
	review, err := session.Review(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	return NewPlan(session, "a.spec.ts", unit.Tests[0], review.Findings)
}

func holdsAll(t *testing.T, f fault, parts ...string) {
	t.Helper()
	file := f.files()[0]
	patched := strings.ReplaceAll(f.patched(file), "e2eReview.", "")
	if strings.Count(patched, "\n") != strings.Count(file.Text, "\n") {
		t.Errorf("lines have moved:\n%s", patched)
	}
	for _, part := range parts {
		if !strings.Contains(patched, part) {
			t.Errorf("%q is missing from:\n%s", part, patched)
		}
	}
}

func TestWhatIsNegated(t *testing.T) {
	for body, want := range map[string]string{
		"await expect(page)\n.not.toHaveURL('/a')":                                              "await thenNegated(expect)(page)\n.not",
		"await test.expect.soft(page).toHaveURL('/a')":                                          "thenNegated(test.expect).soft(page)",
		"await expect.configure({})(page).toHaveURL('/a')":                                      "thenNegated(expect.configure({}))(page)",
		"await expect(async () => expect(await page.title()).toBe('a')).toPass()":               "thenNegated(expect)(async () => expect(",
		"const url = expect(page); await url.toHaveURL('/a')":                                   "await thenFailing(url.toHaveURL('/a'))",
		"await expect(page).toHaveURL('/'); await page.click('a'); await page.waitForURL('/a')": "await thenFailing(page.waitForURL('/a'))",
	} {
		holdsAll(t, negation(planOf(t, "moves on", body).Assertion), want)
	}
}

func TestOnlyTheTitlesCallOfAHelperIsFaulted(t *testing.T) {
	plan := planOf(t, "deletes the draft", `await press(page, 'Open'); await press(page, 'Delete'); await page.keyboard.press('Enter');
		await expect(page.getByText('Draft')).toBeHidden(); await press(page, 'Leave');`)
	holdsAll(t, omission(plan), "leftOut(page.getByText(name)).click()", "await press(page, 'Open')",
		"await through(enter(0), press(page, 'Delete'))", "optional(page.keyboard).press")
	holdsAll(t, firstRun(plan, true), "watched(unwatched(page.getByText(name))).click()", "through(moveOn(), press(page, 'Leave'))")
}

func TestTestsThatCannotFail(t *testing.T) {
	for body, want := range map[string]string{
		"expect(page.getByText('Hi')).toBeTruthy()":                            "#4f",
		"expect(await page.getByText('Hi').count()).toBeGreaterThanOrEqual(0)": "#4a",
		"await page.getByText('Hi').isVisible()":                               "#8b",
		"await page.goto('/')":                                                 "#1",
		"await expect(page.locator('body')).toBeVisible()":                     "#1",
		"await page.getByText('Hi').waitFor()":                                 "",
		"await (await import('elsewhere')).check(page)":                        "",
	} {
		got := ""
		if check := planOf(t, "shows the greeting", body).CannotFail; check != nil {
			got = check.Pattern
		}
		if got != want {
			t.Errorf("%s: got %q, want %q", body, got, want)
		}
	}
}

func TestTestsAt(t *testing.T) {
	_, unit := analyse(t, `test.describe('suite', () => {
		test('a', async () => {
		});
		test('b', async () => {});
	});
	test('c', async () => {});`)
	for line, want := range map[int][]string{1: nil, 2: {"a", "b"}, 3: {"a"}, 4: {"a"}, 5: {"b"}, 7: {"c"}, 99: nil} {
		var got []string
		for _, test := range TestsAt(unit, line) {
			got = append(got, test.Title)
		}
		if !slices.Equal(got, want) {
			t.Errorf("line %d: got %q, want %q", line, got, want)
		}
	}
}
