package capture

import "testing"

func TestCounterparts(t *testing.T) {
	button := func(parent int, class, text string) *Element {
		return &Element{Parent: parent, Tag: "button", Role: "button", Text: text, HasOwnText: true, Attributes: map[string]string{"class": class}}
	}
	row := func(text string) *Element { return &Element{Tag: "li", Text: text} }
	list := &Element{Parent: -1, Tag: "ul"}
	old := &Page{Elements: []*Element{list, row("Milk"), button(1, "drop", "x"), row("Tea"), button(3, "drop", "x"), button(0, "b", "Save"), button(0, "b", "Save draft")}}
	now := &Page{Elements: []*Element{new(*list), row("Tea"), button(1, "remove", "x"), row("Milk"), button(3, "remove", "x"), button(0, "b", "Save draft")}}
	c := Compare(old, now)
	if c.Counterpart(old.Elements[2]) != now.Elements[4] {
		t.Error("a button is told from its twins by its row")
	}
	if got := c.Counterpart(old.Elements[5]); got != nil {
		t.Errorf("%s was there before, and stands for no other", got)
	}
}
