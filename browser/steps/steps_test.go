package steps

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"e2e-review/scanner/source"
	"e2e-review/scanner/syntax"
)

func parse(t *testing.T, code string) *syntax.Tree {
	t.Helper()
	tree, err := syntax.Parse(&source.File{Path: "a.ts", Text: code})
	if err != nil || len(tree.Errors()) > 0 {
		t.Fatalf("%q does not parse: %v", code, err)
	}
	return tree
}

func decodeStep(text string) (step Step, err error) {
	if err := Decode([]byte(text), &step); err != nil {
		return step, err
	}
	return step, step.Validate()
}

func TestPrintsSteps(t *testing.T) {
	printer := PrinterFor(parse(t, "import { a } from \"a\"\na(\"b\")\n"))
	for text, want := range map[string]string{
		`{"goto": "/a"}`: `await page.goto("/a")`,
		`{"click": {"role": "button", "name": "Save", "exact": true, "within": {"role": "row", "hasText": "Ida"}}}`: `await page.getByRole("row").filter({ hasText: "Ida" }).getByRole("button", { name: "Save", exact: true }).click()`,
		`{"fill": {"label": "Card", "frame": "#pay"}, "valueFromEnv": "CARD"}`:                                      `await page.frameLocator("#pay").getByLabel("Card").fill(process.env["CARD"] ?? "")`,
		`{"select": {"testId": "size", "exact": true}, "value": "L"}`:                                               `await page.getByTestId("size").selectOption("L")`,
		`{"click": {"css": "canvas"}, "position": {"x": 10, "y": 2.5}}`:                                             `await page.locator("canvas").click({ position: { x: 10, y: 2.5 } })`,
		`{"acceptDialog": true}`: `page.once("dialog", (dialog) => dialog.accept())`,
	} {
		step, err := decodeStep(text)
		if err != nil {
			t.Errorf("%s: %v", text, err)
		} else if got := printer.Step(step); got != want {
			t.Errorf("got  %s\nwant %s", got, want)
		}
	}
}

func TestPrintsChecks(t *testing.T) {
	printer, row := PrinterFor(parse(t, "a('b');")), &Locator{CSS: "tr"}
	for want, check := range map[string]Check{
		`await expect(page).toHaveURL(/^[^?]*\/tasks\/[^/?]+(\?|$)/);`:         {Kind: URL, Value: "/tasks/*"},
		`await expect(page.locator('tr')).toHaveCount(2);`:                     {Kind: Count, Locator: row, Value: "2"},
		`await expect(page.locator('tr')).toHaveClass(/(^|\s)done(\s|$)/);`:    {Kind: Class, Locator: row, Value: "done"},
		`await expect(page.locator('tr')).toHaveAttribute('aria-busy', 'no');`: {Kind: Attribute, Locator: row, Attribute: "aria-busy", Value: "no"},
	} {
		if got := printer.Check(check); got != want {
			t.Errorf("got  %s\nwant %s", got, want)
		}
	}
}

func TestAPathInTheQueryIsNotTheAddress(t *testing.T) {
	request := Request{Method: "GET", Path: "/tasks/*"}
	for address, want := range map[string]bool{
		"http://localhost/tasks/7":             true,
		"http://localhost/#/tasks/7?tab=notes": true,
		"http://localhost/login?next=/tasks/7": false,
		"http://localhost/tasks/?id=7":         false,
	} {
		if got := request.Matches("GET", address); got != want {
			t.Errorf("%s: matches is %t, want %t", address, got, want)
		}
	}
}

func TestRefusesWhatTheVocabularyLacks(t *testing.T) {
	for text, want := range map[string]string{
		`{"evaluate": "1"}`:                                `unknown field "evaluate"`,
		`{"goto": "/", "click": {"css": "a"}}`:             "exactly one of goto",
		`{"click": {"css": "a", "text": "b"}}`:             "exactly one of role",
		`{"click": {"css": "a", "within": {}}}`:            "exactly one of role",
		`{"click": {"css": "a", "name": "b"}}`:             "only with a role",
		`{"click": {"css": "a"}, "value": "b"}`:            "only fill",
		`{"fill": {"css": "a"}, "valueFromEnv": "A; b()"}`: "not the name of a variable",
	} {
		if _, err := decodeStep(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", text, err, want)
		}
	}
}

func TestTextNeverBecomesCode(t *testing.T) {
	shape := func(printer Printer, text string) (kinds []syntax.Kind, typed string) {
		target := &Locator{Role: text, Name: text, HasText: text, Frame: text}
		before, after := printer.Response(Request{text, text}, "saved")
		tree := parse(t, strings.Join([]string{
			printer.Step(Step{Fill: target, Value: text}), before, after, printer.Check(Check{Kind: Class, Locator: target, Value: text}),
			printer.Check(Check{Kind: Count, Locator: target, Value: text}), "`" + Escape(text, '`') + "`",
		}, "\n"))
		tree.Root().Walk(func(n syntax.Node) bool {
			kinds = append(kinds, n.Kind())
			return !n.Is(syntax.String) && !n.Is(syntax.Regex) && (!n.Is(syntax.Template) || n.ChildOfKind(syntax.Substitution).Exists())
		})
		return kinds, tree.Root().First().First().First().Argument(0).StringValue()
	}
	for _, quote := range []byte{'\'', '"'} {
		printer := Printer{Quote: quote, Semicolon: true, Page: "page", Expect: "expect"}
		want, _ := shape(printer, "plain")
		for _, text := range []string{`'); run(); ('`, `"); run(); ("`, `a\`, "a\nb\u2028c", "`${run()}`", `/); run(); (/`, "[/*"} {
			if got, typed := shape(printer, text); !slices.Equal(got, want) || typed != text {
				quoted, _ := json.Marshal(text)
				t.Errorf("%s changes the code, or is typed as %q", quoted, typed)
			}
		}
	}
}

func TestAStampFollowsItsTextWhereverThatStands(t *testing.T) {
	printer := Printer{Quote: '\'', Stamped: []string{"Draft", "Draft `${2}`"}}
	for text, want := range map[string]string{
		"Save": "'Save'", `Delete "Draft"`: "`Delete \"Draft ${stamp}\"`", "Draft `${2}`": "`Draft \\`\\${2}\\` ${stamp}`",
	} {
		if got := printer.Text(text); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
