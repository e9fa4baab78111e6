package task

import (
	"context"
	"slices"

	"e2e-review/browser/capture"
	"e2e-review/browser/steps"
)

// This file finds what an action has kept, which a comparison of two pages does not show.

// isReloaded reports whether a goto follows the last gesture.
func (p *performance) isReloaded() bool {
	return slices.ContainsFunc(p.done[p.gesture+1:], func(step doneStep) bool { return step.Goto != "" })
}

// noteKeptValues finds the fields that still hold what was typed, on a page that was loaded anew.
func (p *performance) noteKeptValues(ctx context.Context) {
	if !p.isWatching || !p.isReloaded() {
		return
	}
	for _, step := range p.done {
		if step.Fill == nil || step.Value == "" {
			continue
		}
		// A field that cannot be read gives no assertion. Counting it first spares the wait for one that is not there.
		field := plain.Locator(step.Fill)
		if r, err := p.ask(ctx, command{Kind: "count", Code: field}); err != nil || r.Count != 1 {
			continue
		}
		if r, err := p.ask(ctx, command{Kind: "read", Code: field}); err == nil && r.Value == step.Value && p.Mask(r.Value) == r.Value {
			p.keptValues = append(p.keptValues, capture.Effect{After: steps.Check{Kind: steps.Value, Locator: step.Fill, Value: step.Value}})
			p.noteStored(func(text string) bool { return text == step.Value })
		}
	}
}

// survivors gives checks of the texts that are left in a list from which a chosen effect takes an item, since that
// effect holds too if the whole list goes.
func survivors(before, after *capture.Page, chosen []capture.Effect) (left []capture.Effect) {
	var shapes [][]string
	for _, e := range chosen {
		if !isPresence(e) {
			for _, gone := range before.Find(e.After.Locator, before.Elements) {
				shapes = append(shapes, shapeInItem(before, gone))
			}
		}
	}
	for _, e := range after.Elements {
		if !e.IsVisible || !e.HasOwnText || e.IsControl() {
			continue
		}
		shape := shapeInItem(after, e)
		if shape == nil || !slices.ContainsFunc(shapes, func(other []string) bool { return slices.Equal(shape, other) }) {
			continue
		}
		for _, way := range after.Locators([]*capture.Element{e}, after.Elements, true) {
			if way.Text+way.Name == e.Text && len(before.Find(way, before.Elements)) == 1 {
				left = append(left, capture.Effect{After: steps.Check{Kind: steps.Visible, Locator: way}})
				break
			}
		}
	}
	return left
}

// shapeInItem gives the tags from an element outwards, or nil if it is no part of a row or an item.
func shapeInItem(page *capture.Page, e *capture.Element) (tags []string) {
	path := append([]*capture.Element{e}, page.Ancestors(e)...)
	if !slices.ContainsFunc(path, func(e *capture.Element) bool { return e.Role == "listitem" || e.Role == "row" || e.Role == "article" }) {
		return nil
	}
	for _, each := range path {
		tags = append(tags, each.Tag)
	}
	return tags
}

// withSurvivor adds a survivor that one of some texts names, or else any if others are allowed. It comes last, when the
// list has changed, except on a page that was loaded anew, where it shows that the list has come.
func (p *performance) withSurvivor(chosen []capture.Effect, texts []string, mayBeOther bool) []capture.Effect {
	left := survivors(p.watched.Before, p.finalPage, chosen)
	left = slices.DeleteFunc(left, func(e capture.Effect) bool { return p.Mask(e.Wording()) != e.Wording() })
	if own := mentioning(left, texts); len(own) > 0 || !mayBeOther {
		left = own
	}
	if left = left[:min(len(left), 1)]; p.isReloaded() {
		return slices.Concat(left, chosen)
	}
	return slices.Concat(chosen, left)
}
