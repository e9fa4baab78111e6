package weakening

import (
	"math"
	"slices"
	"strings"

	"e2e-review/scanner/model"
)

// direction is where an edit takes a check.
type direction uint8

const (
	elsewhere direction = iota // the two cannot be compared
	kept                       // it is as strict as it was, or stricter
	broadened
	rewritten // it asks for something else of the same thing
)

// difference is what an edit does to a check.
type difference struct {
	direction
	how  string   // completes "It accepts more: ..."
	lost []string // the texts that it no longer requires in full
	// doubt is the question that the source leaves open.
	doubt string
	// mayFollowApp means that a new wording or markup in the app would call for this very edit.
	mayFollowApp bool
	// ofWording means that it still asks for one text, and only less of it.
	ofWording bool
	lostSight bool
}

func broader(how string, lost ...string) difference {
	return difference{direction: broadened, how: how, lost: lost}
}

func (s difference) doubted(question string) difference {
	if s.doubt == "" {
		s.doubt = question
	}
	return s
}

func (s difference) mayBeExplained() difference {
	s.mayFollowApp = true
	return s
}

const (
	asStrict       = "Does the new check still fail when the old one would have, for a real fault?"
	locatorMakesUp = "Does the new locator make up for what the check no longer asks?"
)

// sameSubject reports whether two requirements look at the same thing, or the second at a more closely described one.
func sameSubject(before, after *requirement) bool {
	if before.element && after.element {
		return after.target.isWithin(before.target)
	}
	return before.element == after.element && (before.subject.Describe() == after.subject.Describe() || before.code != "" && before.code == after.code)
}

// implies reports whether before is sure to hold when after does.
func implies(after, before *requirement) bool {
	if before.aspect == absence && after.aspect == absence {
		return before.target.isWithin(after.target)
	}
	return before.shape != unread && before.awaited == after.awaited && sameSubject(before, after) && compareAccepted(before, after).direction == kept
}

// compare says what replacing one check by another does.
func compare(before, after *requirement) difference {
	if len(after.options) > max(len(before.options), 1) {
		return compareOptions(before, after)
	}
	accepted := compareAccepted(before, after)
	switch {
	case sameSubject(before, after) && accepted.lostSight && len(after.target.without(before.target)) > 0:
		return accepted.doubted(locatorMakesUp)
	case sameSubject(before, after):
		return accepted
	case before.element && after.element:
		return compareElements(before, after, accepted)
	case before.negated:
	case before.shape == exactly && after.shape > exactly && isMeasureOf(before, after):
		return broader("a loose measure of the value replaces the value itself", before.expectedTexts()...)
	case accepted.direction == broadened, before.shape == exactly && after.shape > exactly && !before.negated && before.aspect == itself:
		s := broader("it asks less of another value", before.expectedTexts()...).doubted(asStrict)
		s.mayFollowApp = before.subject == nil || !strings.Contains(after.subject.Describe(), before.subject.Text)
		return s
	case after.aspect == presence && before.expected != nil && len(ofKind(after.target.terms, label)) == 0:
		return broader("the presence of an element replaces a check of a value", before.expectedTexts()...).doubted(asStrict).mayBeExplained()
	}
	return difference{}
}

// compareElements judges a check whose locator has changed, given what has become of the values that it accepts.
func compareElements(before, after *requirement, accepted difference) difference {
	located := compareTargets(before, after)
	switch {
	case accepted.direction == broadened && seeksPartOfText(before, after):
		return accepted
	case accepted.direction == broadened && located.direction != broadened:
		accepted.mayFollowApp = accepted.mayFollowApp || before.expected == nil
		return accepted.doubted(locatorMakesUp)
	case accepted.direction == broadened, accepted.direction == rewritten && located.direction != broadened:
		accepted.lost = append(accepted.lost, located.lost...)
		return accepted
	}
	return located
}

// seeksPartOfText reports whether a check of an element's text has become a search for no more than a part of that text.
func seeksPartOfText(before, after *requirement) bool {
	old, isText := before.wording()
	if !isText || after.aspect != presence || len(after.target.terms) != 1 || after.target.terms[0].kind != label {
		return false
	}
	s := compareWordings(old, after.target.terms[0].wording)
	return s.direction == broadened && len(s.lost) > 0
}

// isMeasureOf reports whether a new check bounds a number that is worked out from an old check's text, such as its length.
func isMeasureOf(before, after *requirement) bool {
	if !before.element || before.aspect != content || after.shape != between || math.IsNaN(after.low+after.high) {
		return false
	}
	return slices.ContainsFunc(after.subject.Sources(), func(v *model.Value) bool {
		return readings[v.Text] == content && model.SameElement(v.Receiver(), before.subject)
	})
}

func compareOptions(before, after *requirement) difference {
	s := broader("something else now satisfies it too")
	old := before.options
	if len(old) == 0 {
		old = []*requirement{before}
	}
	if !slices.ContainsFunc(after.options, func(option *requirement) bool { return sameSubject(old[0], option) }) {
		return s.doubted(asStrict)
	}
	return s
}

// compareAccepted compares what two requirements accept, as if they had the same subject.
func compareAccepted(before, after *requirement) difference {
	switch {
	case before.shape == unread:
		return difference{}
	case before.aspect == presence:
		return comparePresence(before, after)
	case before.element && before.aspect != absence && asksOnlyPresence(before, after):
		return contentToPresence(before, after)
	case before.aspect == absence && after.allowsNoneOrSome():
		return broader("it allows some elements, where it allowed none")
	case before.aspect == absence && after.aspect == presence:
		return difference{direction: rewritten}
	case before.aspect != after.aspect && after.aspect == itself && after.shape == anything && !after.negated:
		return broader("any value replaces the expected one", before.expectedTexts()...)
	case before.aspect != after.aspect, after.shape == unread:
		return difference{}
	case before.negated != after.negated:
		return compareNegation(before, after)
	case before.negated:
		return compareRefusals(before, after)
	}
	return compareSets(before, after)
}

func asksOnlyPresence(before, after *requirement) bool {
	return after.aspect == presence || after.countsOne() && before.aspect != count
}

// compareRefusals compares two negated requirements, of which the one that names more accepts less.
func compareRefusals(before, after *requirement) difference {
	_, isText := after.wording()
	s := compareSets(before, after)
	switch {
	case s.direction == broadened:
		return difference{direction: kept}
	case s.direction == kept && isText && compareSets(after, before).direction == broadened:
		return broader("it rules out less").doubted(asStrict).mayBeExplained()
	}
	return s
}

func comparePresence(before, after *requirement) difference {
	switch {
	case after.aspect == absence:
		return difference{direction: rewritten}
	case after.aspect == count && !after.showsElement():
		return broader("it now holds when there is no such element")
	case !after.showsElement():
		return difference{}
	case before.seen && !after.seen && (after.aspect == presence || after.countsOne()):
		s := broader("the element need only be attached, where it had to be visible")
		s.lostSight = true
		return s
	}
	return difference{direction: kept}
}

// contentToPresence judges a check of text, count or state that became a check of presence.
func contentToPresence(before, after *requirement) difference {
	if before.aspect == count && before.expected.IsNumber(1) {
		return difference{direction: kept}
	}
	if old, isText := before.wording(); isText && !before.negated {
		if texts := ofKind(after.target.without(before.target), label); len(texts) > 0 { // the text may have moved into the locator
			if s := compareWordings(old, texts[0].wording); s.direction != broadened || len(s.lost) > 0 || sameSubject(before, after) {
				return s
			}
			return difference{direction: kept}
		}
	}
	return broader("mere presence replaces a check of the element's "+strings.Fields(string(before.aspect) + " value")[0], before.expectedTexts()...)
}

func compareNegation(before, after *requirement) difference {
	switch {
	case before.expected.Describe() == after.expected.Describe():
		return difference{direction: rewritten}
	case after.negated && before.shape < anything && after.shape < anything:
		return broader("it only rules one value out, where it named the right one", before.expectedTexts()...)
	case before.negated && after.shape == exactly:
		return difference{direction: kept}
	}
	return difference{}
}
