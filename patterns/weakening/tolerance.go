package weakening

import (
	"fmt"
	"math"

	"e2e-review/scanner/model"
)

// tolerances are the options that let a screenshot differ, with Playwright's defaults.
var tolerances = []struct {
	name     string
	standard float64
}{
	{"maxDiffPixels", 0}, {"maxDiffPixelRatio", 0}, {"threshold", 0.2},
	{"failureThreshold", 0}, {"errorThreshold", 0}, {"maxDiffThreshold", 0},
}

// largest gives the most that a setting may be, or NaN if the source does not say.
func largest(setting *model.Value, standard float64) float64 {
	if setting == nil || setting.IsNullish() {
		return standard
	}
	most := math.Inf(-1)
	for _, option := range setting.Alternatives() {
		most = max(most, numberOf(option))
	}
	return most
}

// grownTolerance gives the first tolerance that is larger in the second options, or nil.
func grownTolerance(before, after *model.Value) *model.Field {
	for _, option := range tolerances {
		if field := after.Field(option.name); field != nil && largest(field.Value, option.standard) > largest(before.Get(option.name), option.standard) {
			return field
		}
	}
	return nil
}

func compareTolerances(before, after *model.Value) difference {
	if grown := grownTolerance(before, after); grown != nil {
		s := broader(fmt.Sprintf("its `%s` is larger", grown.Name))
		if before.Get("maxDiffPixels") != nil && after.Get("maxDiffPixels") == nil || before.Get("maxDiffPixelRatio") != nil && after.Get("maxDiffPixelRatio") == nil {
			return s.doubted("Is the new tolerance larger than the old one, at this image's size?")
		}
		return s
	}
	switch {
	case after.Is(model.Number) && (numberOf(after) > numberOf(before) || !before.Is(model.Number) && numberOf(after) > 0):
		return broader("its tolerance is larger")
	case len(itemsOf(after.Get("mask"))) > len(itemsOf(before.Get("mask"))):
		return broader("more of the screenshot is masked").doubted("Does the new mask hide only what changes from run to run?")
	}
	return difference{direction: kept}
}

func itemsOf(list *model.Value) []*model.Value {
	if list = list.Plain(); !list.Is(model.Array) || list.Members == nil {
		return nil
	}
	return list.Members.Items
}
