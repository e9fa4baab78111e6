package heal

import (
	"fmt"
	"slices"
	"strings"

	"e2e-review/browser/capture"
	"e2e-review/browser/steps"
	"e2e-review/scanner/syntax"
)

// A selector in a constant, or in a call such as page.click(selector), has no call of its own to replace. It stays a
// selector, and is rewritten where it is written.

// rewriteSelector gives the edits that make the link's selector another, or nil.
func (q *search) rewriteSelector(selector string) Edits {
	if q.link.Method != "locator" || selector == "" {
		return nil
	}
	revision := q.revise()
	for _, literal := range q.literalsOf(q.link, true) {
		if !literal.Is(syntax.Regex) && literal.StringValue() == q.link.First.Text {
			quote := literal.Text()[:1]
			revision.at(literal).ReplaceNode(literal, quote+steps.Escape(selector, quote[0])+quote)
		}
	}
	return revision.finish()
}

// selectorFor gives a selector that finds just some elements in the link's scope, or "". Only an action's has wording.
func (q *search) selectorFor(elements []*capture.Element) string {
	for _, way := range q.step.page.Locators(elements, q.scope, q.step.Kind == "action") {
		if selector := q.selectorOf(way); selector != "" {
			return selector
		}
	}
	return ""
}

// selectorOf gives "" for a locator that Playwright has no selector for.
func (q *search) selectorOf(way *steps.Locator) string {
	switch {
	case slices.ContainsFunc([]string{way.TestID, way.Name, way.Text}, func(text string) bool { return strings.ContainsAny(text, `"\`) }):
		return ""
	case way.TestID != "":
		return fmt.Sprintf(`[%s="%s"]`, q.step.page.TestIDAttribute, way.TestID)
	case way.Name != "":
		return fmt.Sprintf(`role=%s[name="%s"]`, way.Role, way.Name)
	case way.Role != "":
		return "role=" + way.Role
	case way.Text != "":
		return `text="` + way.Text + `"`
	}
	return way.CSS
}

// relocated gives the edits that make the link find some elements in another way, or nil.
func (q *search) relocated(way *steps.Locator, elements []*capture.Element) Edits {
	if edits := q.replaceLink(way); edits != nil {
		return edits
	}
	return q.rewriteSelector(q.selectorFor(elements))
}

// followAttribute is for a data attribute that has kept its value under another name.
func (q *search) followAttribute() {
	for _, t := range filter(q.terms, func(t term) bool {
		return strings.HasPrefix(t.property, "data-") && !slices.ContainsFunc(q.scope, t.isMetBy)
	}) {
		renamed := t
		if renamed.property = q.changesFor(q.link, t).NewNameOf(t.property); renamed.property != "" && slices.ContainsFunc(q.scope, renamed.isMetBy) {
			s := swap{term{pattern: pattern{Text: t.property}, prefix: "["}, t.property, renamed.property}
			q.propose(mend{change: fmt.Sprintf("The app changed the attribute `%s` to `%s`.", s.from, s.to), edits: q.swapInLink(s)})
		}
	}
}
