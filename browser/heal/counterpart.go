package heal

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"e2e-review/browser/capture"
	"e2e-review/browser/heal/history"
	"e2e-review/browser/steps"
	"e2e-review/scanner/model"
	"e2e-review/scanner/source"
	"e2e-review/scanner/syntax"
)

// succession is a search that knows which element its link found on the former app, and what that has become.
type succession struct {
	*search
	*capture.Comparison
	old, now *capture.Element
	all      []*capture.Element // the counterparts of all that the link found; nil if one has none
	changes  history.Changes
}

// followCounterpart makes a link find what its element has become: by the same means if it can, or else by others.
func (q *search) followCounterpart() {
	const mostMatches = 30
	found, comparison := q.formerMatches()
	u := &succession{search: q, Comparison: comparison}
	for _, old := range found[:min(len(found), mostMatches)] {
		u.changes = q.history.Latest(q.ctx)
		if now := u.Counterpart(old); slices.Contains(q.scope, now) && u.isSameElement(old, now) {
			u.all = append(u.all, now)
			u.old, u.now = cmp.Or(u.old, old), cmp.Or(u.now, now)
		}
	}
	if u.old == nil || slices.ContainsFunc(q.terms, u.isRewired) {
		return
	} else if len(u.all) < len(found) {
		u.all = nil
	}
	change := fmt.Sprintf("Before the app's change, `%s` found `%s`, which is now `%s`.", q.step.Locator, u.old, u.now)
	for _, edits := range []Edits{u.withNewTerms(), u.withNewLocator(), u.withAnyDepth()} {
		q.propose(mend{change: change, edits: edits, rewordsControl: true, followsCounterpart: true})
	}
}

func (u *succession) isAction() bool { return u.step.Kind == "action" }

// isSameElement tells a counterpart from a look-alike that has taken an element's place. What follows an action shows
// whether its element works, but nothing would for a check's, so that must also be in the same state and place.
func (u *succession) isSameElement(old, now *capture.Element) bool {
	isNamed := u.KeepsName(old, now) || u.isRenamed(old, now)
	switch {
	case old.IsVisible != now.IsVisible:
		return false
	case old.Name != now.Name && history.Likeness(old.Name, now.Name) == 0 && u.hasNewHandler(now, u.changes):
		return false
	case u.isAction() && old.IsControl():
		return isNamed || u.KeepsText(old, now)
	case old.IsControl() != now.IsControl() && !u.isAction(), old.IsDisabled != now.IsDisabled:
		return false
	case old.Role == "link" && old.Attributes["href"] != now.Attributes["href"]:
		return false
	}
	if u.takesAnyElement() && !saysTheSame(old, now) {
		return false
	}
	keepsLook := !old.IsControl() && len(old.Classes()) > 0 && slices.Equal(old.Classes(), now.Classes())
	return isNamed || (u.KeepsText(old, now) || keepsLook) && u.KeepsPlace(old, now)
}

// isRenamed reports whether the app's diff has one of an element's names in the place of an old one.
func (u *succession) isRenamed(old, now *capture.Element) bool {
	before, after := append(u.Old.Names(old), old.Name), append(u.New.Names(now), now.Name)
	return slices.ContainsFunc(u.changes.FatesOf(func(text string) bool { return slices.Contains(before, text) }), func(fate history.Fate) bool {
		return fate.IsRename() && slices.Contains(after, fate.To)
	})
}

// isRewired reports whether the app's diff puts an element that does something else in the place of a term's.
func (u *succession) isRewired(t term) bool {
	return slices.ContainsFunc(u.changes.FatesOf(t.comesFrom), func(fate history.Fate) bool {
		return fate.IsRewired && fate.IsReplaced && fate.To != ""
	})
}

// bearersOf gives the element that met a term, which in a selector may lie around the link's own, and its counterpart.
// They are nil if there is none, or if the link's element has left it.
func (u *succession) bearersOf(t term) (old, now *capture.Element) {
	if t.isMetBy(u.old) || t.isWording && t.prefix == "" {
		return u.old, u.now
	}
	around := u.Old.Ancestors(u.old)
	if index := slices.IndexFunc(around, t.isMetBy); index >= 0 {
		if now := u.Counterpart(around[index]); slices.Contains(u.New.Ancestors(u.now), now) {
			return around[index], now
		}
	}
	return nil, nil
}

// allTerms has the role of a link with a name too.
func (u *succession) allTerms() []term {
	if u.link.Method == "getByRole" && u.link.Name.Text != "" {
		return append(slices.Clone(u.terms), term{pattern: u.link.First, property: "role"})
	}
	return u.terms
}

// withNewTerms swaps each term that its element no longer meets for what that has instead.
func (u *succession) withNewTerms() Edits {
	var swaps []swap
	for _, t := range u.allTerms() {
		old, now := u.bearersOf(t)
		if now == nil {
			return nil
		} else if t.isMetBy(now) {
			continue
		}
		s := swap{t, t.Text, u.successorOf(t, old, now)}
		if s.to == "" || !u.mayLose(s) {
			return nil
		} else if change, isTemplate := u.rewordingOf(s); isTemplate {
			return u.rewordLink(change, strings.Clone)
		}
		swaps = append(swaps, s)
	}
	return u.swapInLink(swaps...)
}

var plainRoles = []string{"none", "presentation", "generic", "paragraph"}

// successorOf gives what an element has in the place of a term, or "".
func (u *succession) successorOf(t term, old, now *capture.Element) string {
	switch t.property {
	case "role":
		if slices.Contains(plainRoles, now.Role) {
			return ""
		}
	case "tag":
		if own := u.ownClassOf(now); own != "" && isPlainTag(now.Tag) {
			return "." + own
		}
	case "class":
		gained := filter(now.Classes(), func(class string) bool {
			return !slices.Contains(old.Classes(), class) && capture.PlainName().MatchString(class)
		})
		slices.SortStableFunc(gained, func(a, b string) int { return cmp.Compare(u.countWith(a), u.countWith(b)) })
		return cmp.Or(gained...)
	}
	return t.valuesIn(now)[0]
}

func (u *succession) countWith(class string) int {
	return len(u.New.Find(&steps.Locator{CSS: "." + class}, u.New.Elements))
}

// ownClassOf gives an element's first class if only elements of its tag have it, or "".
func (u *succession) ownClassOf(e *capture.Element) string {
	class := cmp.Or(e.Classes()...)
	isOther := func(other *capture.Element) bool { return other.Tag != e.Tag }
	if !capture.PlainName().MatchString(class) || slices.ContainsFunc(u.New.Find(&steps.Locator{CSS: "." + class}, u.scope), isOther) {
		return ""
	}
	return class
}

// mayLose reports whether a term is gone because the app's source has changed it, and is nothing that the test expects.
// Data that has gone wrong, or a state that was not reached, leaves the source's words as they are.
func (u *succession) mayLose(s swap) bool {
	isStructure := s.property == "role" || s.property == "tag"
	switch {
	case !u.isAction() && u.losesTopic(s) && (isStructure || s.isWording):
		return false
	case isStructure:
		return u.isAction() || s.to != "alert" || !capture.IsBadNews(u.now.Text) || capture.IsBadNews(u.old.Text)
	case s.isWording:
		return u.changes.Rewords(s.valuesIn(u.old)[0], s.to) && u.mayFollow(s, []*capture.Element{u.now})
	}
	return u.changes.Rewords(s.from, "") && (u.isAction() && u.isFinal || !u.mayStillFind(s.term)) && u.mayFollow(s, []*capture.Element{u.now})
}

// losesTopic reports whether the test's title names what a swap gives up.
func (q *search) losesTopic(s swap) bool {
	return q.test.Promise().LosesTopic(model.StemsOf(s.from), model.StemsOf(s.to))
}

var placeholder = source.Regexp(`\$\{[^{}]*\}`)

// rewordingOf gives a swap as the change of a template, if the test builds the old wording around values that the new one has too.
func (u *succession) rewordingOf(s swap) (change history.Rewording, isTemplate bool) {
	for _, literal := range filter(u.literalsOf(u.link, false), func(n syntax.Node) bool { return n.Is(syntax.Template) }) {
		change = history.Rewording{From: placeholder().Split(strings.Trim(literal.Text(), "`"), -1)}
		values := valuesIn(s.from, change.From, strings.Clone)
		var parts []string
		for _, value := range values {
			parts = append(parts, regexp.QuoteMeta(value))
		}
		if around, err := regexp.Compile("^(.*?)" + strings.Join(parts, "(.*?)") + "(.*)$"); err == nil && len(values) > 0 && around.MatchString(s.to) {
			change.To = around.FindStringSubmatch(s.to)[1:]
			return change, true
		}
	}
	return change, false
}

// withNewLocator is for an element that has nothing in the place of a term. A check's new locator asks no less than its old one.
func (u *succession) withNewLocator() Edits {
	if u.all == nil || !u.isAction() && len(filter(u.terms, isNoTag)) > 1 {
		return nil
	}
	ways := u.New.Locators(u.all, u.scope, u.isAction() && u.isFinal || slices.ContainsFunc(u.terms, isWording))
	hasLost := false
	for _, t := range u.allTerms() {
		old, now := u.bearersOf(t)
		if now == nil || old != u.old && !u.isAction() {
			return nil
		}
		ways, hasLost = filter(ways, func(way *steps.Locator) bool { return u.standsFor(way, t, t.isMetBy(now)) }), hasLost || !t.isMetBy(now)
	}
	if len(ways) == 0 || !hasLost && !u.isAction() { // it fails for a reason that no term tells, such as `:checked`
		return nil
	}
	return u.relocated(ways[0], u.all)
}

// standsFor reports whether a locator can do without a term.
func (u *succession) standsFor(way *steps.Locator, t term, isMet bool) bool {
	wording := cmp.Or(way.Name, way.Label, way.Text)
	switch {
	case t.isWording && wording != "" && t.accepts(wording):
		return true
	case t.isWording && isMet:
		return u.isAction() && u.isFinal
	case isMet:
		return u.isAction() || t.property != "class"
	case t.property == "class" && !u.isAction() && len(u.Old.Find(way, []*capture.Element{u.old})) > 0:
		return false // nothing has taken its place, so it may be a state that is lost
	}
	return u.mayLose(swap{t, t.Text, wording})
}

var childCombinator = source.Regexp(`([\w\])]) *> *([\w.#\[])`)

// withAnyDepth is for a selector of a child that has got a wrapper.
func (u *succession) withAnyDepth() Edits {
	isUnmet := func(t term) bool {
		_, now := u.bearersOf(t)
		return now == nil || !t.isMetBy(now)
	}
	if !childCombinator().MatchString(u.link.First.Text) || slices.ContainsFunc(u.terms, isUnmet) {
		return nil
	}
	return u.rewriteSelector(childCombinator().ReplaceAllString(u.link.First.Text, "$1 $2"))
}
