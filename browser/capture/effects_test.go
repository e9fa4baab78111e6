package capture

import (
	"cmp"
	"slices"
	"testing"

	"e2e-review/browser/steps"
	"e2e-review/scanner/model"
)

func TestEffectsOfAnAction(t *testing.T) {
	showing := func(address, pressed string, texts ...string) *Page {
		p := &Page{URL: address, Elements: []*Element{{Parent: -1, Role: "button", Name: "Star", IsVisible: true, Attributes: map[string]string{"aria-pressed": pressed}}}}
		for _, text := range texts {
			p.Elements = append(p.Elements, &Element{Parent: -1, Text: text, HasOwnText: true, IsVisible: true})
		}
		return p
	}
	var got []string
	for _, e := range effectsBetween(showing("http://a/new", "false", "Empty", "At 10:15"), showing("http://a/tasks/71", "true", "Milk", "At 10:16")) {
		got = append(got, string(e.After.Kind)+" "+e.After.Value+cmp.Or(e.After.Locator, &steps.Locator{}).Text)
	}
	if want := []string{"url /tasks/*", "visible Milk", "hidden Empty", "attribute true"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestAShadeIsNoState(t *testing.T) {
	checks := stateChecks(&Element{}, &Element{Attributes: map[string]string{"class": "text-gray-500 done"}})
	if len(checks) != 1 || checks[0].Value != "done" {
		t.Errorf("got %v", checks)
	}
}

func TestAnEmptyListInOtherWords(t *testing.T) {
	test := &model.Test{Title: "shows the empty state", Body: &model.Run{}}
	saying := func(text string) Effect { return Effect{After: steps.Check{Value: text}} }
	if saying("No todos yet").RelevanceTo(test) <= saying("Notes").RelevanceTo(test) {
		t.Error("the message is no more relevant than a heading")
	}
}

func TestWhatChangesInAnItemWithoutARole(t *testing.T) {
	showing := func(state string) *Page {
		return &Page{Elements: []*Element{
			{Parent: -1, Text: "Milk" + state, Attributes: map[string]string{"class": "big task-card"}},
			{Parent: 0, Text: state, HasOwnText: true, IsVisible: true},
		}}
	}
	effects := textsInItems(showing("Open"), showing("Done"), []string{"Milk"})
	if want := "await (.locator('.task-card').filter({ hasText: 'Milk' }).getByText('Done', { exact: true })).toBeVisible()"; len(effects) != 1 || effects[0].code() != want {
		t.Errorf("got %v", effects)
	}
}

func TestTextsThatThePageAlreadyShowedElsewhere(t *testing.T) {
	showing := func(total, priority string) *Page {
		text := func(parent int, text string) *Element {
			return &Element{Parent: parent, Text: text, HasOwnText: true, IsVisible: true}
		}
		p := &Page{Elements: []*Element{
			{Parent: -1, Role: "listitem", Text: "Milk" + priority}, text(0, "Milk"), text(0, priority),
			text(-1, "low"), text(-1, "high"), text(-1, "1"), text(-1, "2"), text(-1, total),
		}}
		p.Elements[7].Attributes = map[string]string{"id": "total"}
		return p
	}
	var got []string
	w := Watched{Before: showing("1", "low"), After: showing("2", "high"), Entered: []string{"Milk"}}
	for _, e := range w.lasting(Watched.effects, nil, func(code string) string { return code }) {
		got = append(got, e.code())
	}
	want := []string{
		"await (.getByRole('listitem').filter({ hasText: 'Milk' }).getByText('high', { exact: true })).toBeVisible()",
		"await (.locator('#total')).toHaveText('2')",
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestARefusalIsBadNews(t *testing.T) {
	for text, want := range map[string]bool{"a wrong password is refused": true, "Access denied": true, "saves a note": false} {
		if got := IsBadNews(text); got != want {
			t.Errorf("%q: got %t", text, got)
		}
	}
}
