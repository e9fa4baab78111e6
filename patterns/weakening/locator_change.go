package weakening

import (
	"slices"
	"strings"

	"e2e-review/scanner/model"
)

const sameElement = "Can the new locator match only the element that the old one did?"

// compareTargets judges a check whose locator no longer requires all that it did.
func compareTargets(before, after *requirement) difference {
	lost, added := before.target.without(after.target), after.target.without(before.target)
	switch {
	case before.aspect == absence || after.aspect == absence: // there, a looser locator asks more
		return difference{}
	case after.target.extra > before.target.extra && len(lost) == 0:
		s := broader("other elements now satisfy it too")
		if !slices.ContainsFunc(after.subject.Links(), func(link *model.Value) bool { return link.Text == "or" }) {
			return s.doubted(sameElement).mayBeExplained()
		}
		return s
	case after.target.extra > 0 && before.target.extra > 0 && after.target.extra <= before.target.extra && len(added) == 0:
		return difference{direction: kept} // it lost an alternative
	}
	added = after.target.without(target{terms: keptTerms(before.target, lost)})
	if s := loosenedTerm(lost, added); s.direction == broadened {
		if isOtherFinder := finderOf(before) != finderOf(after); before.aspect != presence || isOtherFinder && len(s.lost) == 0 {
			s = s.doubted(sameElement)
		}
		return s
	}
	if lostLabels := ofKind(lost, label); len(lostLabels) > 0 {
		return lostText(before, after, lostLabels, added)
	}
	lostMarks := ofKind(lost, mark)
	switch {
	case len(lostMarks) > 0 && after.subject.IsWholePage():
		return broader("it looks at the whole page, where it named an element", textsOf(lostMarks)...)
	case len(added) == 0 && slices.ContainsFunc(lostMarks, isOwn) && before.aspect == presence:
		return broader("its locator loses what identified the element", textsOf(lostMarks)...).doubted(sameElement).mayBeExplained()
	}
	return difference{}
}

// finderOf gives the last method that narrows a requirement's locator. Methods differ in how they match a text by default.
func finderOf(d *requirement) string {
	for _, link := range d.subject.Links() {
		if !model.Positions[link.Text] {
			return link.Text
		}
	}
	return ""
}

func keptTerms(t target, lost []term) []term {
	return slices.DeleteFunc(slices.Clone(t.terms), func(each term) bool { return slices.Contains(lost, each) })
}

// loosenedTerm finds a text or an id that became a part of itself, or a pattern.
func loosenedTerm(lost, added []term) difference {
	for _, old := range lost {
		for _, current := range added {
			if old.kind != current.kind || old.kind == generic || !old.isKnown() || !current.isKnown() {
				continue
			}
			if s := compareWordings(old.wording, current.wording); s.direction == broadened {
				s.how = "in its locator, " + s.how
				// Another way of finding the element, such as by its role, may make up for it.
				if old.kind == mark || len(added) > 1 {
					s = s.doubted(sameElement)
				}
				return s
			}
		}
	}
	return difference{}
}

// lostText judges a locator that no longer names some text.
func lostText(before, after *requirement, lost, added []term) difference {
	s := broader("its locator loses the text that identified the element", textsOf(lost)...)
	isSentence := func(each term) bool { return each.own && len(strings.Fields(each.text)) >= 3 }
	switch {
	case before.aspect == presence && len(after.expectedTexts()) > 0: // another text is asserted of it
	case len(ofKind(added, label)) > 0:
		if before.aspect == presence && after.aspect == presence && slices.ContainsFunc(lost, isOwn) &&
			!slices.ContainsFunc(slices.Concat(lost, added), func(each term) bool { return !each.isKnown() }) {
			return difference{direction: rewritten, lost: s.lost}
		}
	case len(ofKind(added, mark)) > 0:
		named := model.StemsOf(strings.Join(textsOf(added), " "))
		if after.aspect == presence && slices.ContainsFunc(lost, isSentence) && !slices.ContainsFunc(model.StemsOf(strings.Join(s.lost, " ")), named.Has) {
			return s.doubted(sameElement).mayBeExplained()
		}
	case after.aspect == presence && len(added) == 0 && slices.ContainsFunc(lost, isOwn):
		return s
	default:
		return s.doubted(sameElement)
	}
	return difference{}
}
