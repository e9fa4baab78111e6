package verify

import (
	"slices"
	"strings"
	"testing"

	"e2e-review/patterns"
	"e2e-review/scanner"
	"e2e-review/scanner/model"
	"e2e-review/scanner/source"
	"e2e-review/scanner/syntax"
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

func TestInstrumentationKeepsLinesAndSyntax(t *testing.T) {
	plan := planOf(t, "deletes the draft", `await press(page, 'Open'); (await page.$('a'))?.click().then(() => {})
		await press(page, 'Delete') // no semicolon
		await test.expect.soft(page.getByText('Draft'))
			.toBeHidden()`)
	text := instrument([]*Plan{plan}).overlay()["a.spec.ts"]
	tree, err := syntax.Parse(&source.File{Path: "a.spec.ts", Text: text})
	if err != nil || len(tree.Errors()) > 0 || strings.Count(text, "\n") != strings.Count(plan.body.file.Text, "\n") {
		t.Fatalf("%v:\n%s", err, text)
	}
	for _, part := range []string{"start(); try {", ", test.expect).soft(", ", page.getByText(name)).click()", "page.$('a')))?.click().then("} {
		if !strings.Contains(text, part) {
			t.Errorf("%q is missing from:\n%s", part, text)
		}
	}
}

func TestWhatIsNegated(t *testing.T) {
	for body, want := range map[string]string{
		"await expect(page)\n.not.toHaveURL('/a')":            "expect",
		"await test.expect.soft(page).toHaveURL('/a')":        "test.expect",
		"await expect.configure({})(page).toHaveURL('/a')":    "expect.configure({})",
		"const url = expect(page); await url.toHaveURL('/a')": "",
	} {
		proof := planOf(t, "moves on", body).proofs[0]
		if got := (region{proof.file, proof.subject}).text(); got != want || proof.canNegate != (want != "") {
			t.Errorf("%s: got %q, want %q", body, got, want)
		}
	}
}

func TestOnlyTheTitlesCallOfAHelperIsFaulted(t *testing.T) {
	a := planOf(t, "deletes the draft", `await press(page, 'Open'); await press(page, 'Delete'); await page.keyboard.press('Enter');
		await expect(page.getByText('Draft')).toBeHidden(); await press(page, 'Leave');`).actions[0]
	got := []string{a.outermost().text(), a.between[0].text(), a.next[0].outermost().text()}
	if want := []string{"press(page, 'Delete')", "page.keyboard.press('Enter')", "press(page, 'Leave')"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestAHelperThatOnlyPreparesIsNotTheTitlesAction(t *testing.T) {
	plan := planOf(t, "leaves the edit form", `await press(page, 'Add'); await page.keyboard.press('F2');
		await page.getByRole('form').click(); await expect(page.getByRole('form')).toBeHidden();`)
	if got := plan.actions[0].text(); got != "page.getByRole('form').click()" {
		t.Errorf("got %s", got)
	}
}

func TestSigningInOnTheWayIsNotTheTitlesAction(t *testing.T) {
	const signIn = "await page.fill('#password', 'x'); await page.click('#submit'); await expect(page).toHaveURL('/home');"
	const goOn, look = "await page.goto('/orders');", "await expect(page.getByRole('list')).toBeVisible();"
	for _, c := range []struct{ title, rest, want string }{
		{"lists the orders", goOn + look, ""},
		{"validates the order form", goOn + "await page.click('#next');" + look, "page.click('#next')"},
		{"stays logged in", goOn + look, "page.click('#submit')"},
		{"greets a member", look, "page.click('#submit')"},
	} {
		got := ""
		for _, a := range planOf(t, c.title, signIn+c.rest).actions {
			got += a.text()
		}
		if !strings.HasPrefix(got, c.want) || c.want == "" && got != "" {
			t.Errorf("%s: got %q, want %q", c.title, got, c.want)
		}
	}
}

func TestWhichTitlesPromiseAnAction(t *testing.T) {
	for title, want := range map[string]bool{
		"opens the menu":                       true,
		"navigates to the menu":                true,
		"shows the entries on clicking Menu":   true,
		"shows the menu":                       false,
		"the menu is sorted":                   false,
		"keeps the menu open":                  false,
		"lists entries regardless of the menu": false,
		"greets the visitor":                   false,
	} {
		plan := planOf(t, title, "await press(page, 'Menu'); await expect(page.getByRole('list')).toBeVisible();")
		if got := plan.actions[0].isPromised; got != want {
			t.Errorf("%s: got %t", title, got)
		}
	}
}

func TestAScriptMayBeWhatTheTitleIsAbout(t *testing.T) {
	for script, want := range map[string]bool{
		"await page.evaluate(() => { dateFilter.set('2026-06-07') })": false,
		"await page.evaluate(() => scrollTo(0, 0))":                   true,
		"const rows = await page.evaluate(() => table.rows.length)":   true,
	} {
		plan := planOf(t, "a date filter shortens the table", "await press(page, 'Table');"+script+"; await expect(page.getByRole('row')).toHaveCount(1);")
		if got := plan.actions[0].isPromised; got != want {
			t.Errorf("%s: got %t", script, got)
		}
	}
}

func TestWhatIsAnEcho(t *testing.T) {
	const field = "const field = page.getByLabel('Name'); "
	for body, want := range map[string]int{
		"await field.fill('Ida'); await expect(field).toHaveValue('Ida')":                      1,
		"await field.fill('Ida'); expect(await field.inputValue()).toBe('Ida')":                1,
		"await field.check(); await expect(field).toBeChecked()":                               1,
		"await field.fill('ida'); await expect(field).toHaveValue('IDA')":                      0,
		"await field.fill('Ida'); await page.reload(); await expect(field).toHaveValue('Ida')": 0,
	} {
		if got := len(planOf(t, "takes a name", field+body).actions[0].echoes); got != want {
			t.Errorf("%s: got %d echoes, want %d", body, got, want)
		}
	}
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
		if check := planOf(t, "shows the greeting", body).cannotFail; check != nil {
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
