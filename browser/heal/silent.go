package heal

import (
	"fmt"
	"slices"
	"strings"

	"e2e-review/browser/capture"
	"e2e-review/browser/heal/history"
)

// These repairs are for a term of which neither the app's source nor its history knows, as when the app lives in
// another repository. They weigh it against the page alone, so verify must pass the test.

var fillers = strings.Fields("a an the your my btn button input field")

func essence(text string) []string {
	return slices.Sorted(slices.Values(filter(history.Words(text), func(word string) bool { return !slices.Contains(fillers, word) })))
}

func (q *search) isUnknown(t term) bool {
	return !t.IsRegexp && isNoTag(t) && len(essence(t.Text)) > 0 && len(q.fatesOf(q.link, t)) == 0 && !q.isInApp(t)
}

// followSpelling takes only the same words.
func (q *search) followSpelling() {
	for _, t := range filter(q.terms, q.isUnknown) {
		var spellings []string
		var elements []*capture.Element
		for _, e := range q.scope {
			for _, value := range t.valuesIn(e) {
				if e.IsVisible && value != t.Text && slices.Equal(essence(value), essence(t.Text)) && q.fitsRole(e, t, false) {
					spellings, elements = append(spellings, value), append(elements, e)
				}
			}
		}
		if spellings = slices.Compact(spellings); len(spellings) != 1 {
			continue
		}
		if s := (swap{t, t.Text, spellings[0]}); q.mayFollow(s, elements) {
			q.propose(mend{change: fmt.Sprintf("The page now spells `%s` as `%s`.", s.from, s.to), edits: q.swapInLink(s), isGuessed: true})
		}
	}
}

// followMeaning finds the one control that says, in another place, what an action's term said: the button "Add todo"
// for `#add-todo-btn`.
func (q *search) followMeaning() {
	terms := filter(q.terms, isNoTag)
	if len(terms) != 1 || !q.isFinal || q.step.Kind != "action" || !q.isUnknown(terms[0]) {
		return
	}
	t := terms[0]
	saysTheSame := func(text string) bool { return slices.Equal(essence(text), essence(t.Text)) }
	elements := filter(q.scope, func(e *capture.Element) bool {
		texts := []string{e.Name, e.Attributes["id"], e.Attributes["name"], e.Attributes["placeholder"], e.Attributes[q.step.page.TestIDAttribute]}
		// Other wording may be the test's data, which the app is to show and does not.
		isFit := e.IsField() && t.property != "text" || e.IsControl() && !t.isWording
		return e.IsVisible && isFit && q.fitsRole(e, t, false) && slices.ContainsFunc(texts, saysTheSame)
	})
	if len(elements) != 1 || slices.ContainsFunc(q.scope, t.isMetBy) {
		return
	}
	if way := q.step.page.Locate(elements, q.scope, true); way != nil {
		change := fmt.Sprintf("`%s` finds nothing, and only `%s` goes by the same words.", t.Text, q.printer().Calls(way))
		q.propose(mend{change: change, edits: q.relocated(way, elements), isGuessed: true, rewordsControl: true})
	}
}
