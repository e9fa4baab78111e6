package capture

import "testing"

func TestWhatStaysInAListAndChangesInAField(t *testing.T) {
	showing := func(value string, items ...string) *Page {
		p := &Page{Elements: []*Element{
			{Parent: -1, Role: "textbox", Label: "Title", Value: value, IsVisible: true},
			{Parent: -1, Role: "textbox", Label: "Note", Value: "same", IsVisible: true},
			{Parent: -1, Tag: "h1", Text: "Shopping", HasOwnText: true, IsVisible: true},
		}}
		for _, item := range items {
			p.Elements = append(p.Elements, &Element{Parent: -1, Tag: "li", Role: "listitem", Text: item, HasOwnText: true, IsVisible: true})
		}
		return p
	}
	w := Watched{Before: showing("Tea", "Milk", "Eggs"), After: showing("", "Eggs", "Tea")}
	if got := w.values(); len(got) != 1 || got[0].code() != "await (.getByLabel('Title', { exact: true })).toHaveValue('')" {
		t.Errorf("the values are %v", got)
	}
	if got := w.survivors(); len(got) != 1 || got[0].After.Locator.Text != "Eggs" {
		t.Errorf("the survivors are %v", got)
	}
	if w.Before = showing("", "Eggs"); len(w.survivors()) > 0 {
		t.Error("nothing has gone, so nothing survives")
	}
	if w.AtGesture = showing("Tea", "Eggs"); len(w.values()) != 1 {
		t.Error("a helper that types and submits has cleared the field too")
	}
}
