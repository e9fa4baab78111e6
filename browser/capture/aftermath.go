package capture

import (
	"cmp"
	"slices"

	"e2e-review/browser/steps"
	"e2e-review/scanner/model"
)

// Values gives checks of what an action has put into fields or taken out of them in every run, the most relevant first.
func (w Watched) Values(test *model.Test, clean func(string) string, others ...Watched) []Effect {
	return byRelevance(w.lasting(Watched.values, others, clean), test)
}

func (w Watched) values() (effects []Effect) {
	before := cmp.Or(w.AtGesture, w.Before)
	for _, e := range filter(w.After.Elements, func(e *Element) bool { return slices.Contains(FieldRoles, e.Role) }) {
		check, isFit := CheckOf(steps.Value, []*Element{e})
		if check.Locator = w.After.Locate([]*Element{e}, w.After.Elements, false); !isFit || check.Locator == nil {
			continue
		}
		old := before.Find(check.Locator, before.Elements)
		if len(old) == 0 && e.Value != "" || len(old) == 1 && old[0].Value != e.Value {
			effects = append(effects, Effect{After: check, place: w.After.placeOf(e)})
		}
	}
	return effects
}

// Survivors gives checks of the texts that stay in every run, where one like them goes. Without such a check, an action
// that takes everything away passes for one that takes the right thing.
func (w Watched) Survivors(clean func(string) string, others ...Watched) []Effect {
	return w.lasting(Watched.survivors, others, clean)
}

func (w Watched) survivors() (effects []Effect) {
	left := map[string]bool{}
	for _, e := range appeared(w.After, w.Before) {
		left[w.Before.pathInItem(e)] = true
	}
	come := appeared(w.Before, w.After)
	for _, e := range filter(w.After.Elements, showsText) {
		way := &steps.Locator{Text: e.Text, Exact: true}
		if path := w.After.pathInItem(e); path != "" && left[path] && !e.IsControl() && !slices.Contains(come, e) &&
			!generated().MatchString(e.Text) && len(w.After.Find(way, w.After.Elements)) == 1 {
			effects = append(effects, Effect{After: steps.Check{Kind: steps.Visible, Locator: way}})
		}
	}
	return effects
}

// pathInItem gives the tags from an element up to the row or item that it is or lies in, or "" if there is none.
func (p *Page) pathInItem(e *Element) (path string) {
	for _, each := range append([]*Element{e}, p.Ancestors(e)...) {
		names := append(each.Classes(), each.Attributes[p.TestIDAttribute])
		if path += each.Tag + "<"; slices.Contains(itemRoles, each.Role) || slices.ContainsFunc(names, itemName().MatchString) {
			return path
		}
	}
	return ""
}
