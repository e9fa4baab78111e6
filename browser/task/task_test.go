package task

import (
	"encoding/json"
	"maps"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/xeipuuv/gojsonschema"

	"e2e-review/browser/capture"
	"e2e-review/browser/steps"
)

func TestMistakesNameTheirLine(t *testing.T) {
	for part, want := range map[string]string{
		`"stpes": []`: `t.json:2: unknown key "stpes"; did you mean "steps"`,
		`"steps": [` + "\n" + `{"click": {"rol": "button"}}]`: `t.json:3: unknown key "rol"; did you mean "role"`,
		`"checks": [{"kind": "visble", "selector": "h1"}]`:    `t.json:2: unknown kind "visble"; did you mean "visible"`,
		`"checks": [{"kind": "text", "selector": "h1"}]`:      "t.json:2: a text check needs a value",
		`"checks": [{"kind": "hidden"}]`:                      "t.json:2: exactly one of selector and locator",
		`"checks": [{"kind": "request", "value": "/api"}]`:    "t.json:2: a request is written as",
		`"checks": [], "checks": []`:                          `t.json:2: "checks" is set twice`,
		`"checks": null`:                                      "t.json:2: expected a list",
		`"steps": [{"goto": "file:///notes.txt"}]`:            "t.json:2: \"file:///notes.txt\" is neither a path nor",
		`"extract": {"a": {}}`:                                "t.json:2: exactly one of selector and locator",
		`"fixtures": ["a }) => 1"]`:                           "is not the name of a further fixture",
	} {
		_, err := Parse("t.json", []byte(`{"name": "n", "url": "/", // a comment`+"\n"+part+"}"))
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", part, err, want)
		}
	}
}

func TestSchemaAgreesWithTheParser(t *testing.T) {
	text, err := os.ReadFile("../../docs/task.schema.json")
	if err != nil {
		t.Fatal(err)
	}
	type object struct{ Properties map[string]any }
	var schema struct {
		object
		Definitions map[string]object
	}
	if err := json.Unmarshal(text, &schema); err != nil {
		t.Fatal(err)
	}
	schema.Definitions["task"] = schema.object
	for name, value := range map[string]any{"task": Task{}, "step": Step{}, "check": Check{}, "extract": Extract{}, "locator": steps.Locator{}} {
		got, want := slices.Sorted(maps.Keys(schema.Definitions[name].Properties)), slices.Sorted(maps.Keys(keysOf(reflect.TypeOf(value))))
		if !slices.Equal(got, want) {
			t.Errorf("the schema's %s has %v, and the parser's %v", name, got, want)
		}
	}
	manual, _ := os.ReadFile("../../docs/tasks.md")
	_, example, _ := strings.Cut(string(manual), "```json\n")
	example, _, _ = strings.Cut(example, "```")
	if _, err := Parse("the manual's example", []byte(example)); err != nil {
		t.Error(err)
	}
	if result, err := gojsonschema.Validate(gojsonschema.NewBytesLoader(text), gojsonschema.NewStringLoader(example)); err != nil || !result.Valid() {
		t.Errorf("the schema refuses the manual's example: %v %v", err, result)
	}
}

func TestSpecWaitsBeforeTheStepThatSends(t *testing.T) {
	parsed, err := Parse("t.json", []byte(`{"name": "it's gone", "url": "/", "cleanup": [{"goto": "http://app.test/reset"}], "steps": [
		{"click": {"text": "Load"}}, {"click": {"text": "Delete"}}, {"expect": {"kind": "request", "value": "GET /items"}}]}`))
	if err != nil {
		t.Fatal(err)
	}
	p := &performance{Task: parsed, gesture: 1, greeting: greeting{BaseURL: "http://app.test/"}}
	for _, step := range parsed.Steps {
		p.done = append(p.done, doneStep{Step: step})
	}
	milk := &steps.Locator{Text: "Milk"}
	gone := capture.Effect{Before: &steps.Check{Kind: steps.Visible, Locator: milk}, After: steps.Check{Kind: steps.Hidden, Locator: milk}}
	spec := Spec{printer: plain, indent: " ", testFrom: moved("./fixtures", "e2e/a.spec.ts", "e2e/new/b.spec.ts"), expectFrom: "@playwright/test"}
	got := spec.print([]draft{{performance: p, effects: []capture.Effect{gone}, write: &steps.Request{Method: "DELETE", Path: "/items/*"}}})
	want := `import { expect } from '@playwright/test'
import { test } from '../fixtures'

test.describe('it\'s gone', () => {
 test.afterEach(async ({ page }) => {
  await page.goto('/reset')
 })

 test('it\'s gone', async ({ page }) => {
  const answered2 = page.waitForResponse((response) => response.request().method() === 'GET' && /^[^?]*\/items(\?|$)/.test(response.url()))
  await page.getByText('Load').click()
  await expect(page.getByText('Milk')).toBeVisible()
  const answered = page.waitForResponse((response) => response.request().method() === 'DELETE' && /^[^?]*\/items\/[^/?]+(\?|$)/.test(response.url()))
  await page.getByText('Delete').click()
  expect((await answered).status()).toBeLessThan(400)
  expect((await answered2).status()).toBeLessThan(400)
  await expect(page.getByText('Milk')).toBeHidden()
 })
})
`
	if got != want {
		t.Errorf("got:\n%s", got)
	}
}

func TestAWriteWithNoAnswerStopsEveryRetry(t *testing.T) {
	for failure, stops := range map[string]bool{"": false, "net::ERR_BLOCKED_BY_CLIENT": false, "net::ERR_EMPTY_RESPONSE": true} {
		p := &performance{requests: []sentRequest{{Request: capture.Request{Write: "POST /orders", Failure: failure}}}}
		if err := p.refuseToRepeat(); (err != nil) != stops {
			t.Errorf("after %q: %v", failure, err)
		}
	}
}

func TestAMethodFitsOnlyTheSameGestures(t *testing.T) {
	m := method{name: "form.rename", arguments: []string{"A0_", "A1_"}, gestures: []string{"row('A0_') click", "field('A0_') fill 'A1_'"}}
	if values, fits := m.match([]string{"row('it's') click", "field('it's') fill '" + variableMark + "NEW'", "more"}); !fits {
		t.Error("the method should fit")
	} else if got := m.call(plain, values); got != `await form.rename('it\'s', process.env['NEW'] ?? '')` {
		t.Errorf("got %s", got)
	}
	for _, other := range [][]string{{"row('a') click"}, {"row('a') click", "field('b') fill 'c'"}, {"row('a') hover", "field('a') fill 'c'"}} {
		if _, fits := m.match(other); fits {
			t.Errorf("it should not fit %q", other)
		}
	}
}

func TestAssertionsVaryAndNeverRestOnAbsencesIfSomethingAppears(t *testing.T) {
	effect := func(kind steps.Kind, text string) capture.Effect {
		return capture.Effect{After: steps.Check{Kind: kind, Locator: &steps.Locator{Text: text}}}
	}
	title, milk, toast, empty := effect(steps.Hidden, "Sure?"), effect(steps.Hidden, "Milk"), effect(steps.Visible, "Deleted"), effect(steps.Visible, "No items")
	got := choicesOf([]capture.Effect{title, milk, toast, empty}, []string{"milk"})
	if want := [][]capture.Effect{{toast, title, milk}, {toast, milk}}; !reflect.DeepEqual(got, want) {
		t.Errorf("got %v", got)
	}
}

func TestWhatIsLeftOfAListIsAssertedAfterWhatGoes(t *testing.T) {
	list := func(items ...string) *capture.Page {
		page := &capture.Page{Elements: []*capture.Element{{Parent: -1, Tag: "h1", Text: "Shopping", HasOwnText: true, IsVisible: true}}}
		for _, item := range items {
			page.Elements = append(page.Elements, &capture.Element{Parent: -1, Tag: "li", Role: "listitem", Text: item, HasOwnText: true, IsVisible: true})
		}
		return page
	}
	gone := []capture.Effect{{After: steps.Check{Kind: steps.Hidden, Locator: &steps.Locator{Text: "Milk", Exact: true}}}}
	for _, c := range []struct {
		left          *capture.Page
		entered, want string
		mayBeOther    bool
	}{
		{list("Tea", "Jam"), "jam", "Milk Jam", true},
		{list("Tea", "Jam"), "milk", "Milk Tea", true},
		{list("Tea", "Jam"), "milk", "Milk", false},
		{list("Nothing to buy"), "milk", "Milk", true},
	} {
		p := &performance{runner: &runner{}, gesture: -1, watched: capture.Watched{Before: list("Milk", "Tea", "Jam")}, finalPage: c.left}
		p.Mask = strings.Clone
		var got []string
		for _, e := range p.withSurvivor(gone, []string{c.entered}, c.mayBeOther) {
			got = append(got, e.After.Locator.Text)
		}
		if strings.Join(got, " ") != c.want {
			t.Errorf("got %q, want %s", got, c.want)
		}
	}
}

func TestAFieldIsTheSameByItsRoleAndItsLabel(t *testing.T) {
	want := spelledAlike("page.getByLabel('Name', {exact: true})")
	for locator, isSame := range map[string]bool{
		"page.getByRole('textbox', {name: 'Name', exact: true})": true, "page.getByLabel('Name')": true, "page.getByRole('button', {name: 'Name'})": false,
	} {
		if got := spelledAlike(locator); (got == want) != isSame {
			t.Errorf("%s became %s", locator, got)
		}
	}
}
