package model

import "testing"

func TestSelectorTarget(t *testing.T) {
	for selector, want := range map[string]Target{
		`form .row > button#save.primary`:      {By: "id", Text: "save"},
		`input[name="user[email]"][required]`:  {By: "name", Text: "user[email]"},
		`#list [data-cy^=row-]:not(.done)`:     {By: ByTestID, Text: "row-" + Hole},
		`li:has(span:has-text("Milk")):hover`:  {Text: "Milk"},
		`button.icon[aria-label='Close it' i]`: {Text: "Close it"},
		`text="Sign up"`:                       {Text: "Sign up"},
		`#save, #send`:                         {},
		`#list li`:                             {},
		`//a[@id="x"]`:                         {},
	} {
		if got := SelectorTarget(selector); got != want {
			t.Errorf("%s: got %+v, want %+v", selector, got, want)
		}
	}
}
