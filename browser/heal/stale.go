package heal

import (
	"cmp"
	"regexp"
	"slices"

	"e2e-review/browser/heal/history"
)

// mendStale mends a locator that found nothing without failing, since the app has renamed what it looks for. A check
// that such an element is gone would hold for ever.
func (x *examiner) mendStale() {
	for _, s := range x.run.steps {
		for _, l := range s.Links {
			if !s.IsEmpty || x.hasFound(l) {
				continue
			}
			for _, t := range termsOf(l, "") {
				if renamed, fate, found := x.soleRename(l, t); found {
					change := "`" + s.Locator + "` could find nothing, since the app changed " + renaming(fate) + "."
					x.propose(mend{change: change, edits: x.swapIn(x.literalsOf(l, true), renamed), isAside: true})
					return
				}
			}
		}
	}
}

func (x *examiner) hasFound(l link) bool {
	return slices.ContainsFunc(x.run.steps, func(s *step) bool { return s.Held && !s.IsEmpty && slices.ContainsFunc(s.Links, l.sameAs) })
}

// soleRename gives the one thing that a term has become. No page bears it out, so the history must be of one mind.
func (x *examiner) soleRename(l link, t term) (renamed swap, by history.Fate, found bool) {
	// A check that is as new as the rename may well be there to show that the old text is gone.
	if t.IsRegexp || t.property == "role" || t.property == "tag" || x.history.CommitOf(x.ctx, l.site().File, l.site().Line) == "" {
		return renamed, by, false
	}
	for _, fate := range x.changesFor(l, t).FatesOf(t.comesFrom) {
		for _, s := range t.swapsFor(fate) {
			if found && s.result().Text != renamed.result().Text {
				return renamed, by, false
			}
			renamed, by, found = s, fate, !t.accepts(s.result().Text)
		}
	}
	return renamed, by, found && !x.mayStillFind(t)
}

// mayStillFind reports whether the app has some wording anywhere, or still gives an element a name.
func (x *examiner) mayStillFind(t term) bool {
	if t.isWording {
		return x.isInApp(t)
	}
	given := regexp.MustCompile(`(?i)` + regexp.QuoteMeta(cmp.Or(t.property, "test")) + `[\w.-]*\W{1,4}[^"'<>]*` + regexp.QuoteMeta(t.Text))
	return slices.ContainsFunc(x.history.Mentions(x.ctx, t.Text), given.MatchString)
}
