package capture

import (
	"slices"
	"strings"

	"e2e-review/browser/steps"
	"e2e-review/scanner/source"
)

var (
	itemRoles = []string{"listitem", "row", "article"}
	// itemName matches the class or the test id of an item that has no role.
	itemName = source.Regexp(`(?i)^[a-z]+[_-]*(item|row|card|entry|tile)$|^card$`)
)

// rewrittenTexts gives the new texts of elements that keep their id. Unlike appeared, it finds one that the page already
// showed elsewhere, as a calculator's key does its result.
func rewrittenTexts(before, after *Page) (effects []Effect) {
	hasID := func(e *Element) bool { return e.Attributes["id"]+e.Attributes[after.TestIDAttribute] != "" }
	for _, e := range filter(after.Elements, func(e *Element) bool { return showsText(e) && hasID(e) }) {
		way := after.Locate([]*Element{e}, after.Elements, false)
		if way == nil {
			continue
		}
		if old := before.Find(way, before.Elements); len(old) == 1 && old[0].Text != e.Text {
			effects = append(effects, Effect{After: steps.Check{Kind: steps.Text, Locator: way, Value: e.Text}})
		}
	}
	return effects
}

// textsInItems gives what is new in each row or item that an entered value names: any text of one that was there before,
// and the other entered values of one that was not.
func textsInItems(before, after *Page, entered []string) (effects []Effect) {
	var seen []*Element
	for _, name := range entered {
		item, within := after.itemNamed(name)
		if item == nil || slices.Contains(seen, item) {
			continue
		}
		seen = append(seen, item)
		old, inside := before.Inside(before.Find(within, before.Elements)...), after.Inside(item)
		for _, e := range filter(inside, showsText) {
			wasThere := slices.ContainsFunc(old, func(other *Element) bool { return other.Text == e.Text })
			isEntered := slices.ContainsFunc(entered, func(value string) bool { return strings.EqualFold(value, e.Text) })
			way := &steps.Locator{Text: e.Text, Exact: true}
			if e.Text == name || wasThere || len(old) == 0 && !isEntered || generated().MatchString(e.Text) {
				continue
			} else if len(after.Find(way, inside)) == 1 {
				way.Within = within
				effects = append(effects, Effect{After: steps.Check{Kind: steps.Visible, Locator: way}})
			}
		}
	}
	return effects
}

// itemNamed gives the one row or item that shows a text, and its locator.
func (p *Page) itemNamed(name string) (*Element, *steps.Locator) {
	var ways []*steps.Locator
	for _, role := range itemRoles {
		ways = append(ways, &steps.Locator{Role: role, HasText: name})
	}
	for _, e := range filter(p.Elements, func(e *Element) bool { return containsFold(e.Text, name) }) {
		if id := e.Attributes[p.TestIDAttribute]; itemName().MatchString(id) {
			ways = append(ways, &steps.Locator{TestID: id, HasText: name})
		}
		for _, class := range filter(e.Classes(), itemName().MatchString) {
			ways = append(ways, &steps.Locator{CSS: "." + class, HasText: name})
		}
	}
	for _, way := range ways {
		if found := p.Find(way, p.Elements); len(found) == 1 {
			return found[0], way
		}
	}
	return nil, nil
}
