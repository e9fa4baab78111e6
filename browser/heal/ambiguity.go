package heal

import (
	"fmt"
	"slices"
	"strings"

	"e2e-review/browser/capture"
	"e2e-review/browser/heal/history"
	"e2e-review/browser/steps"
	"e2e-review/scanner/finding"
	"e2e-review/scanner/syntax"
)

// mendAmbiguity narrows a locator to the one of its matches that the app had before. It never picks by position.
func (x *examiner) mendAmbiguity(s *step) {
	index := len(s.Links) - 1
	q, found := x.searchAt(s, index), s.found()
	marks := q.distinctMarks(found)
	if !slices.ContainsFunc(marks, func(own []string) bool { return len(own) > 0 }) {
		x.blame(finding.Regression, fmt.Sprintf("`%s`%s finds the same thing %d times.", s.Locator, x.run.where(), len(found)))
		return
	}
	changes := x.changesSince(q.link.site().File, q.link.site().Line)
	without := func(isNew func(mark string) bool) []*capture.Element {
		return filter(found, func(e *capture.Element) bool { return !slices.ContainsFunc(marks[slices.Index(found, e)], isNew) })
	}
	old := without(changes.Adds)
	if len(old) == 0 { // the older one has been renamed too, or shares a common tag with something new
		old = without(func(mark string) bool { return changes.Introduces(mark) && !strings.HasPrefix(mark, "<") })
	}
	if was, comparison := q.formerMatches(); len(was) == 1 && slices.Contains(found, comparison.Counterpart(was[0])) {
		old = []*capture.Element{comparison.Counterpart(was[0])}
	}
	isGuessed := len(old) == len(found) && s.Kind == "action"
	if isGuessed {
		old = filter(found, q.isWholeMatch)
	}
	if len(old) != 1 {
		return
	}
	change := fmt.Sprintf("`%s` now finds %d elements, so it is narrowed to the one that it meant.", s.Locator, len(found))
	if slices.Equal(filter(found, q.isWholeMatch), old) {
		x.propose(mend{change: change, edits: q.madeExact(), isGuessed: isGuessed})
	}
	if way := q.surroundingsOf(old[0], found, changes); way != nil {
		x.propose(mend{change: change, edits: x.searchAt(s, 0).scopedTo(way), isGuessed: isGuessed})
	}
	if way := s.page.Locate(old, q.scope, s.Kind == "action"); way != nil && (s.Kind == "action" || !slices.ContainsFunc(q.terms, isWording)) {
		x.propose(mend{change: change, edits: q.relocated(way, old), isGuessed: isGuessed, rewordsControl: q.isControl(old)})
	}
	newer := filter(found, func(e *capture.Element) bool { return e != old[0] })
	x.propose(mend{change: change, edits: q.withoutClassOf(newer, old[0], changes)})
	if len(newer) == 1 && changes.Adds(newer[0].Text) {
		x.propose(mend{change: change, edits: q.withoutText(newer[0].Text)})
	}
	if ways := s.page.Traits(old[0], found); len(ways) > 0 {
		x.propose(mend{change: change, edits: q.alsoBeing(ways[0]), isGuessed: isGuessed})
	}
}

func isWording(t term) bool { return t.isWording }

// distinctMarks gives, for each element, the texts that it and those around it have and the other elements lack.
func (q *search) distinctMarks(elements []*capture.Element) [][]string {
	all := make([][]string, len(elements))
	for i, e := range elements {
		all[i] = []string{e.Name, e.Text}
		for _, each := range append(q.step.page.Ancestors(e), e) {
			all[i] = append(append(all[i], each.Classes()...), "<"+each.Tag)
			for _, name := range []string{"id", "name", "aria-label", "placeholder", "href", q.step.page.TestIDAttribute} {
				all[i] = append(all[i], each.Attributes[name])
			}
		}
	}
	distinct := make([][]string, len(elements))
	for i, own := range all {
		others := slices.Concat(slices.Concat(all[:i], all[i+1:])...)
		distinct[i] = filter(own, func(mark string) bool {
			return mark != "" && !slices.ContainsFunc(others, func(other string) bool { return history.HoldsWord(other, mark) })
		})
	}
	return distinct
}

// isWholeMatch reports whether an element has just the link's wording, and no more.
func (q *search) isWholeMatch(e *capture.Element) bool {
	terms := filter(q.terms, isNoTag)
	return len(terms) == 1 && terms[0].isWording && slices.Contains(terms[0].valuesIn(e), terms[0].Text)
}

func (q *search) madeExact() Edits {
	if text, isByText := strings.CutPrefix(q.link.First.Text, "text="); isByText {
		return q.rewriteSelector(q.selectorOf(&steps.Locator{Text: text}))
	}
	call, revision := q.callAt(q.link.site(), q.link.Method), q.revise()
	switch options := call.Argument(1); {
	case !call.Exists() || !strings.HasPrefix(q.link.Method, "getBy") || options.Property("exact").Exists():
	case !options.Exists():
		revision.at(call).Insert(call.Argument(0).Span().End, ", { exact: true }")
	case options.Is(syntax.Object) && options.Count() > 0:
		revision.at(call).Insert(options.Child(options.Count()-1).Span().End, ", exact: true")
	}
	return revision.finish()
}

// withoutText tells the older match by what the newer one says, and so not by a value that the test expects.
func (q *search) withoutText(text string) Edits {
	call, revision := q.callAt(q.link.site(), q.link.Method), q.revise()
	if hasOnlyLiterals(call) {
		revision.at(call).Insert(call.Span().End, ".filter({ hasNotText: "+q.printer().Text(text)+" })")
	}
	return revision.finish()
}

// withoutClassOf tells the older match of a selector by a new class that all the others have.
func (q *search) withoutClassOf(newer []*capture.Element, old *capture.Element, changes history.Changes) Edits {
	for _, class := range filter(newer[0].Classes(), capture.PlainName().MatchString) {
		isOfNewer := slices.Equal(q.step.page.Find(&steps.Locator{CSS: "." + class}, append([]*capture.Element{old}, newer...)), newer)
		if isOfNewer && changes.Adds(class) && !slices.ContainsFunc(q.terms, isWording) {
			return q.rewriteSelector(q.link.First.Text + ":not(." + class + ")")
		}
	}
	return nil
}

// alsoBeing tells the older match by something that it has and the others lack.
func (q *search) alsoBeing(way *steps.Locator) Edits {
	call, revision := q.callAt(q.link.site(), q.link.Method), q.revise()
	if call.Exists() && q.link.Method != "filter" {
		revision.at(call).Insert(call.Span().End, ".and("+call.Receiver().Text()+"."+q.printer().Calls(way)+")")
	}
	return revision.finish()
}

// surroundingsOf gives a locator for the nearest part of the page that holds one match and none of the others.
func (q *search) surroundingsOf(e *capture.Element, found []*capture.Element, changes history.Changes) *steps.Locator {
	p := q.step.page
	outside := p.Ancestors(e)
	if first := slices.IndexFunc(outside, func(around *capture.Element) bool { return slices.Contains(p.At(p.Matches[0]), around) }); first >= 0 {
		outside = outside[first+1:] // it goes before the locator's first link
	}
	for _, around := range outside {
		if slices.ContainsFunc(p.Inside(around), func(inner *capture.Element) bool { return inner != e && slices.Contains(found, inner) }) {
			break
		} else if way := p.Locate([]*capture.Element{around}, p.Elements, false); way != nil {
			return way
		}
		for _, way := range p.Traits(around, p.Elements) {
			if !changes.Adds(way.CSS) {
				return way
			}
		}
	}
	return nil
}

func (q *search) scopedTo(way *steps.Locator) Edits {
	call, revision := q.callAt(q.link.site(), q.link.Method), q.revise()
	if call.Exists() {
		revision.at(call).Insert(call.NameNode().Span().Start, q.printer().Calls(way)+".")
		return revision.finish()
	} else if around := q.selectorOf(way); around != "" {
		return q.rewriteSelector(around + " >> " + q.link.First.Text)
	}
	return nil
}
