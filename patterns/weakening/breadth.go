package weakening

import (
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"e2e-review/scanner/attribute"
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

// shift is what an edit does to a check.
type shift struct {
	direction
	how  string   // completes "It accepts more: ..."
	lost []string // the texts that it no longer requires in full
	// doubt is the question that the source leaves open.
	doubt string
	// mayFollowApp means that a new wording or markup in the app would call for this very edit.
	mayFollowApp bool
	lostSight    bool
}

func broader(how string, lost ...string) shift {
	return shift{direction: broadened, how: how, lost: lost}
}

func (s shift) doubted(question string) shift {
	if s.doubt == "" {
		s.doubt = question
	}
	return s
}

const asStrict = "Does the new check still fail when the old one would have, for a real fault?"

// sameSubject reports whether two demands look at the same thing, or the second at a more closely described one.
func sameSubject(before, after *demand) bool {
	if before.element && after.element {
		return after.target.isWithin(before.target)
	}
	return before.element == after.element && before.subject.Describe() == after.subject.Describe()
}

// implies reports whether before is sure to hold when after does.
func implies(after, before *demand) bool {
	if before.aspect == absence && after.aspect == absence {
		return before.target.isWithin(after.target)
	}
	return before.shape != unread && sameSubject(before, after) && compareAccepted(before, after).direction == kept
}

// compare says what replacing one check by another does.
func compare(before, after *demand) shift {
	if len(after.options) > max(len(before.options), 1) {
		return compareOptions(before, after)
	}
	accepted := compareAccepted(before, after)
	switch {
	case sameSubject(before, after):
		return accepted
	case before.element && after.element:
		located := compareTargets(before, after)
		if accepted.direction == broadened && located.direction != broadened {
			return accepted.doubted("Does the new locator make up for what the check no longer asks?")
		} else if accepted.direction == broadened || accepted.direction == rewritten && located.direction != broadened {
			accepted.lost = append(accepted.lost, located.lost...)
			return accepted
		}
		return located
	case accepted.direction == broadened, before.shape == exactly && after.shape > exactly && !before.negated && before.aspect == itself:
		return broader("it asks less of another value", before.expectedTexts()...).doubted(asStrict)
	case after.aspect == presence && before.expected != nil && len(ofKind(after.target.terms, label)) == 0:
		return broader("the presence of an element replaces a check of a value", before.expectedTexts()...).doubted(asStrict)
	}
	return shift{}
}

func compareOptions(before, after *demand) shift {
	s := broader("something else now satisfies it too")
	old := before.options
	if len(old) == 0 {
		old = []*demand{before}
	}
	if !slices.ContainsFunc(after.options, func(option *demand) bool { return sameSubject(old[0], option) }) {
		return s.doubted(asStrict)
	}
	return s
}

// compareAccepted compares what two demands accept, as if they had the same subject.
func compareAccepted(before, after *demand) shift {
	switch {
	case before.aspect == presence:
		return comparePresence(before, after)
	case after.aspect == presence && before.aspect != absence && before.element:
		return contentToPresence(before, after)
	case before.aspect == absence && after.aspect == presence:
		return shift{direction: rewritten}
	case before.aspect != after.aspect && after.aspect == itself && after.shape == anything && !after.negated:
		return broader("any value replaces the expected one", before.expectedTexts()...)
	case before.aspect != after.aspect, before.shape == unread, after.shape == unread:
		return shift{}
	case before.negated != after.negated:
		return compareNegation(before, after)
	case before.negated: // refusing less is accepting more
		if s := compareSets(after, before); s.direction != broadened && compareSets(before, after).direction != broadened {
			return s
		} else if s.direction == broadened {
			return broader("it rules out less").doubted(asStrict)
		}
		return shift{direction: kept}
	}
	return compareSets(before, after)
}

func comparePresence(before, after *demand) shift {
	switch {
	case after.aspect == absence:
		return shift{direction: rewritten}
	case after.aspect == count && !after.showsElement():
		return broader("it now holds when there is no such element")
	case !after.showsElement():
		return shift{}
	case before.seen && after.aspect == presence && !after.seen:
		s := broader("the element need only be attached, where it had to be visible")
		s.lostSight = true
		return s
	}
	return shift{direction: kept}
}

// contentToPresence judges a check of text, count or state that became a check of presence.
func contentToPresence(before, after *demand) shift {
	if before.aspect == count && before.expected.IsNumber(1) {
		return shift{direction: kept}
	}
	if old, isText := before.wording(); isText && !before.negated {
		for _, text := range ofKind(after.target.without(before.target), label) { // the text may have moved into the locator
			if s := compareWordings(old, text.wording); s.direction != broadened || len(s.lost) > 0 || sameSubject(before, after) {
				return s
			}
			return shift{direction: kept}
		}
	}
	return broader("mere presence replaces a check of the element's "+strings.TrimPrefix(string(before.aspect), "state "), before.expectedTexts()...)
}

func compareNegation(before, after *demand) shift {
	switch {
	case before.expected.Describe() == after.expected.Describe():
		return shift{direction: rewritten}
	case after.negated && before.shape < anything && after.shape < anything:
		return broader("it only rules one value out, where it named the right one", before.expectedTexts()...)
	case before.negated && after.shape == exactly:
		return shift{direction: kept}
	}
	return shift{}
}

// compareSets compares two demands of one aspect, without their negation.
func compareSets(before, after *demand) shift {
	old, wasText := before.wording()
	current, isText := after.wording()
	switch {
	case before.aspect == looks:
		return compareTolerances(before.settings, after.settings)
	case before.shape == anything:
		return shift{direction: kept}
	case after.shape == anything:
		return broader("any value replaces the expected one", before.expectedTexts()...)
	case before.aspect == outline:
		return compareParts(attribute.BagOf(model.Split(old.text)), attribute.BagOf(model.Split(current.text)), "its snapshot describes less")
	case wasText && isText && old.isKnown() && current.isKnown():
		s := compareWordings(old, current)
		if s.direction == rewritten && before.shape == exactly && after.shape == holding && !strings.HasPrefix(current.source, "^") {
			return broader(old.broadening(current), old.text).doubted(asStrict)
		}
		return s
	case before.shape == after.shape:
		return compareAlike(before, after)
	case before.shape > after.shape && after.shape == exactly:
		return shift{direction: kept}
	case before.shape > after.shape:
		return shift{}
	}
	return compareShapes(before, after)
}

func compareWordings(old, current wording) shift {
	switch {
	case old.covers(current):
		return shift{direction: kept}
	case !current.roughlyCovers(old):
		return shift{direction: rewritten, lost: []string{old.text}}
	}
	s := broader(old.broadening(current))
	if !strings.Contains(strings.ToLower(current.text), strings.ToLower(strings.Trim(old.text, "^$"))) {
		s.lost = []string{old.text}
		s.mayFollowApp = !current.isPattern && !strings.HasPrefix(old.source, "^")
	}
	return s
}

var shapeNames = map[shape]string{
	exactly: "the exact value", oneOf: "a list of values", between: "a range or a tolerance", holding: "a partial match",
}

// compareShapes judges a demand that took a wider shape. That is sure when the old value is still accepted.
func compareShapes(before, after *demand) shift {
	s := broader(shapeNames[after.shape]+" replaces "+shapeNames[before.shape], before.expectedTexts()...)
	old, number := before.expected.Describe(), numberOf(before.expected)
	switch {
	case after.shape == oneOf && len(after.list) == 1, after.shape == between && after.low == after.high:
		return shift{}
	case slices.ContainsFunc(after.list, func(item *model.Value) bool { return item.Describe() == old }),
		after.shape == between && after.low <= number && number <= after.high:
		return s
	case after.expected.Describe() == old:
		s.lost = nil
		return s
	case after.shape == holding && compareParts(leavesOf(before.expected), leavesOf(after.expected), "").direction == broadened:
		return s
	}
	return s.doubted(asStrict)
}

// compareAlike compares two demands of one shape.
func compareAlike(before, after *demand) shift {
	switch {
	case before.shape == oneOf:
		s := compareParts(describeAll(after.list), describeAll(before.list), "its list of accepted values is longer")
		s.lost = nil
		return s
	case before.shape == between:
		return compareRanges(before, after)
	case before.expected.Describe() == after.expected.Describe():
		return shift{direction: kept}
	}
	old, current := leavesOf(before.expected), leavesOf(after.expected)
	s := compareParts(old, current, "it names fewer of the expected values")
	hasWildcard := slices.ContainsFunc(after.expected.Sources(), isWildcard)
	switch {
	case s.direction == broadened && (before.shape == holding || hasWildcard):
		s.mayFollowApp = true
		return s
	case s.direction == kept && before.shape == holding:
		return s
	case before.expected.Is(model.Array) != after.expected.Is(model.Array),
		strings.Contains(before.expected.Describe()+after.expected.Describe(), model.Hole), before.expected.FromApp(), after.expected.FromApp():
		return shift{}
	}
	return shift{direction: rewritten, lost: before.expectedTexts()}
}

func compareRanges(before, after *demand) shift {
	switch {
	case slices.ContainsFunc([]float64{before.low, before.high, after.low, after.high}, math.IsNaN):
		if before.expected.Describe() == after.expected.Describe() && math.IsNaN(before.low) == math.IsNaN(after.low) {
			return shift{direction: kept}
		}
		return shift{}
	case after.low >= before.low && after.high <= before.high:
		return shift{direction: kept}
	case after.low <= before.low && after.high >= before.high:
		s := broader("its range or tolerance is wider", before.expectedTexts()...)
		s.mayFollowApp = true
		return s
	}
	return shift{direction: rewritten, lost: before.expectedTexts()}
}

// compareParts compares two sets of requirements.
func compareParts(before, after attribute.Bag, how string) shift {
	lost := slices.DeleteFunc(slices.Clone(before), func(part string) bool { return slices.Contains(after, part) })
	switch shared := before.Shared(after); {
	case shared == len(before):
		return shift{direction: kept}
	case shared == len(after):
		return broader(how, lost...)
	}
	return shift{direction: rewritten, lost: lost}
}

func describeAll(values []*model.Value) attribute.Bag {
	var texts []string
	for _, v := range values {
		texts = append(texts, v.Describe())
	}
	return attribute.BagOf(texts)
}

// leavesOf describes each value in some nested data, with the names that lead to it.
func leavesOf(data *model.Value) attribute.Bag {
	const deepest = 6
	leaves := map[string]bool{}
	var walk func(v *model.Value, path string, depth int)
	walk = func(v *model.Value, path string, depth int) {
		switch v = v.Plain(); {
		case v == nil || isWildcard(v):
		case v.Op == model.Invoke && strings.HasSuffix(v.Text, "Containing"):
			walk(v.Argument(0), path, depth)
		case v.Members == nil || v.Members.Class != nil || depth == deepest:
			leaves[path+v.Describe()] = true
		default:
			for _, item := range v.Members.Items {
				walk(item, path, depth+1)
			}
			for _, field := range v.Members.Fields {
				walk(field.Value, path+strconv.Quote(field.Name)+": ", depth+1)
			}
		}
	}
	walk(data, "", 0)
	return slices.Sorted(maps.Keys(leaves))
}
