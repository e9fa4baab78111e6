package capture

import (
	"cmp"
	"slices"
	"testing"

	"e2e-review/browser/steps"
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
