package heal

import (
	"slices"
	"strings"

	"e2e-review/browser/capture"
	"e2e-review/browser/steps"
	"e2e-review/scanner/model"
)

var fieldWords = model.StemsOf("form field input value box fill prefill populate")

// chosen gives the effects that are worth a check: the most relevant, and one of each other kind, since a broken
// feature often keeps some of them.
func (c *code) chosen(action *model.Step, seen observation) []capture.Effect {
	const mostRelevant = 3
	effects := seen.effects
	if entersValue := action.Typed() != nil || action.Name == "selectOption"; !entersValue && (c.test.Promise().Words.HasAny(fieldWords) || len(effects) == 0) {
		effects = slices.Concat(seen.values[:min(len(seen.values), mostRelevant-1)], effects)
	}
	if action.Kind != model.Action {
		effects = filter(effects, func(e capture.Effect) bool {
			return e.RelevanceTo(c.test) > 0 && e.After.Kind != steps.URL && len(seen.sharpenings) == 0
		})
	}
	var chosen []capture.Effect
	for _, e := range append(filter(effects, usesVariable), slices.DeleteFunc(slices.Clone(effects), usesVariable)...) {
		isOfNewKind := !slices.ContainsFunc(chosen, func(other capture.Effect) bool { return other.After.Kind == e.After.Kind })
		if len(chosen) < mostRelevant || isOfNewKind && (c.isAboutOwnData(e) || e.RelevanceTo(c.test) > 0) {
			chosen = append(chosen, e)
		}
	}
	// What the spec does not name may belong to another test.
	survivors := filter(seen.survivors, func(e capture.Effect) bool {
		return usesVariable(e) || strings.Contains(c.test.Body.Function.Tree().File.Text, e.After.Locator.Text)
	})
	isSought := func(e capture.Effect) bool {
		return slices.ContainsFunc(action.Following(), func(s *model.Step) bool { return slices.Contains(s.SoughtTexts(), e.After.Locator.Text) })
	}
	if len(chosen) > 0 && len(survivors) > 0 && !slices.ContainsFunc(survivors, isSought) {
		chosen = append(chosen, survivors[0])
	}
	return chosen
}

// isAboutOwnData reports whether an effect shows what the test has typed or acted on, or lies in the item that does.
func (c *code) isAboutOwnData(e capture.Effect) bool {
	texts := []string{e.After.Value}
	for l := e.After.Locator; l != nil; l = l.Within {
		if texts = append(texts, l.Text, l.HasText); l.Role != "button" {
			texts = append(texts, l.Name)
		}
	}
	return usesVariable(e) || slices.ContainsFunc(namedBy(c.test, nil), func(name string) bool { return slices.Contains(texts, name) })
}
