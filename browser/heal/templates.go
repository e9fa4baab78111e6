package heal

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"e2e-review/browser/capture"
	"e2e-review/browser/heal/history"
	"e2e-review/browser/steps"
	"e2e-review/scanner/syntax"
)

// followTemplate is for wording that the app builds around a value, as `Mark ${title} done`, and now builds otherwise.
func (q *search) followTemplate() {
	for _, t := range filter(q.terms, isWording) {
		inTerm := strings.Clone
		if t.IsRegexp {
			inTerm = steps.EscapePattern
		}
		for _, change := range q.changesFor(q.link, t).Rewordings() {
			s, now := swap{t, t.Text, reworded(t.Text, change, inTerm)}, t
			now.Text = s.to
			elements := filter(q.scope, func(e *capture.Element) bool { return e.IsVisible && now.isMetBy(e) && q.fitsRole(e, t, false) })
			if s.to == s.from || len(elements) == 0 {
				continue
			}
			fate := history.Fate{File: change.File, Line: change.Line, From: strings.Join(change.From, "…"), To: strings.Join(change.To, "…")}
			if edits := q.rewordLink(change, inTerm); q.mayFollow(s, elements) {
				q.propose(mend{change: "The app changed " + renaming(fate) + ".", edits: edits, rewordsControl: q.isControl(elements)})
			} else {
				q.suggestValue(fate, edits)
			}
			return
		}
	}
}

func (q *search) rewordLink(change history.Rewording, inTerm func(string) string) Edits {
	revision := q.revise()
	for _, literal := range slices.DeleteFunc(q.literalsOf(q.link, true), func(n syntax.Node) bool { return n.Is(syntax.Regex) }) {
		quote, inner := literal.Text()[:1], literal.Text()[1:len(literal.Text())-1]
		if now := reworded(inner, change, func(text string) string { return steps.Escape(inTerm(text), quote[0]) }); now != inner {
			revision.at(literal).ReplaceNode(literal, quote+now+quote)
		}
	}
	return revision.finish()
}

// reworded puts the values of a text that the old template makes into the new one. It leaves any other text alone.
// Escape gives the template's words as the text spells them.
func reworded(text string, change history.Rewording, escape func(string) string) string {
	values := valuesIn(text, change.From, escape)
	if len(values) == 0 {
		return text
	}
	now := escape(change.To[0])
	for i, value := range values {
		now += value + escape(change.To[i+1])
	}
	return now
}

// valuesIn gives what a text has between the parts of a template, or nil if that does not make it.
func valuesIn(text string, template []string, escape func(string) string) []string {
	var parts []string
	for _, part := range template {
		parts = append(parts, regexp.QuoteMeta(escape(part)))
	}
	old, err := regexp.Compile(fmt.Sprintf("^%s$", strings.Join(parts, "(.+)")))
	if err != nil || !old.MatchString(text) || strings.TrimSpace(strings.Join(template, "")) == "" {
		return nil
	}
	return old.FindStringSubmatch(text)[1:]
}
