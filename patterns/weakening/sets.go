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

// compareSets compares two requirements of one aspect, without their negation.
func compareSets(before, after *requirement) difference {
	old, wasText := before.wording()
	current, isText := after.wording()
	switch {
	case before.aspect == looks:
		return compareTolerances(before.settings, after.settings)
	case before.shape == anything:
		return difference{direction: kept}
	case after.shape == anything:
		return broader("any value replaces the expected one", before.expectedTexts()...)
	case before.aspect == outline:
		return compareParts(attribute.BagOf(model.Split(old.text)), attribute.BagOf(model.Split(current.text)), "its snapshot describes less")
	case wasText && isText && old.isKnown() && current.isKnown():
		s := compareWordings(old, current)
		if s.direction == kept && after.anyCase && !before.anyCase && current.covers(old) {
			return broader("letter case no longer counts")
		} else if s.direction == rewritten && before.shape == exactly && after.shape == holding && !strings.HasPrefix(current.source, "^") {
			return broader(old.broadening(current), old.text).doubted(asStrict)
		}
		return s
	case before.shape == after.shape:
		return compareAlike(before, after)
	case before.shape > after.shape && after.shape == exactly:
		return difference{direction: kept}
	case before.shape > after.shape:
		return difference{}
	}
	return compareShapes(before, after)
}

func compareWordings(old, current wording) difference {
	switch {
	case old.covers(current):
		return difference{direction: kept}
	case !current.roughlyCovers(old):
		return difference{direction: rewritten, lost: []string{old.text}}
	}
	s := broader(old.broadening(current))
	s.ofWording = strings.Count(current.source, "|") <= strings.Count(old.source, "|")
	switch {
	case old.losesOnlyPunctuation(current):
		return s.doubted("Does the punctuation matter?").mayBeExplained()
	case old.gainsOnlyTranslations(current):
		return s.doubted("Is the new alternative the same text in another language?")
	}
	if !strings.Contains(strings.ToLower(current.text), strings.ToLower(strings.Trim(old.text, "^$"))) {
		s.lost = []string{old.text}
		s.mayFollowApp = !current.isPattern && !strings.HasPrefix(old.source, "^")
		if current.capitalisesPartOf(old) {
			return s.doubted("Has the app's wording changed to this?")
		}
	}
	return s
}

var shapeNames = map[shape]string{
	exactly: "the exact value", oneOf: "a list of values", between: "a range or a tolerance", holding: "a partial match",
}

// compareShapes judges a requirement that took a wider shape. That is sure when the old value is still accepted.
func compareShapes(before, after *requirement) difference {
	s := broader(shapeNames[after.shape]+" replaces "+shapeNames[before.shape], before.expectedTexts()...)
	old, number := before.expected.Describe(), numberOf(before.expected)
	switch {
	case after.shape == oneOf && len(after.list) == 1, after.shape == between && after.low == after.high:
		return difference{}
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

// compareAlike compares two requirements of one shape.
func compareAlike(before, after *requirement) difference {
	switch {
	case before.shape == oneOf:
		s := compareParts(describeAll(after.list), describeAll(before.list), "its list of accepted values is longer")
		s.lost = nil
		return s
	case before.shape == between:
		return compareRanges(before, after)
	case before.expected.Describe() == after.expected.Describe():
		return difference{direction: kept}
	}
	old, current := leavesOf(before.expected), leavesOf(after.expected)
	s := compareParts(old, current, "it names fewer of the expected values")
	hasWildcard := after.expected.HasSource(isWildcard)
	switch {
	case s.direction == broadened && (before.shape == holding || hasWildcard):
		return s.mayBeExplained()
	case s.direction == kept && before.shape == holding:
		return s
	case before.expected.Is(model.Array) != after.expected.Is(model.Array),
		strings.Contains(before.expected.Describe()+after.expected.Describe(), model.Hole), before.expected.FromApp(), after.expected.FromApp():
		return difference{}
	}
	return difference{direction: rewritten, lost: before.expectedTexts()}
}

func compareRanges(before, after *requirement) difference {
	switch {
	case slices.ContainsFunc([]float64{before.low, before.high, after.low, after.high}, math.IsNaN):
		if before.expected.Describe() == after.expected.Describe() && math.IsNaN(before.low) == math.IsNaN(after.low) {
			return difference{direction: kept}
		}
		return difference{}
	case after.low >= before.low && after.high <= before.high:
		return difference{direction: kept}
	case after.low <= before.low && after.high >= before.high:
		s := broader("its range or tolerance is wider", before.expectedTexts()...).mayBeExplained()
		if before.aspect == count && isClose(before.low, after.low) && isClose(before.high, after.high) {
			return s.doubted("The bound hardly moves. Does it only follow the size of the data?")
		}
		return s
	}
	return difference{direction: rewritten, lost: before.expectedTexts()}
}

func isClose(a, b float64) bool {
	const share = 0.05
	return a == b || math.Abs(a-b) < share*min(math.Abs(a), math.Abs(b))
}

// compareParts compares two sets of requirements.
func compareParts(before, after attribute.Bag, how string) difference {
	lost := slices.DeleteFunc(slices.Clone(before), func(part string) bool { return slices.Contains(after, part) })
	switch shared := before.Shared(after); {
	case shared == len(before):
		return difference{direction: kept}
	case shared == len(after):
		return broader(how, lost...)
	}
	return difference{direction: rewritten, lost: lost}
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
