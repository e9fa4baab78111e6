package weakening

import (
	"fmt"
	"math"

	"e2e-review/scanner/git"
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

func compareTolerances(before, after *model.Value) shift {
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
	return shift{direction: kept}
}

func itemsOf(list *model.Value) []*model.Value {
	if list = list.Plain(); !list.Is(model.Array) || list.Members == nil {
		return nil
	}
	return list.Members.Items
}

// suiteTolerances reports a runner config that lets every screenshot differ more.
func (r *reviewer) suiteTolerances(file git.FileChange) {
	before, after := r.Base.Unit(file.Old), r.Head.Unit(file.New)
	if before == nil || after == nil || before.Config == nil || after.Config == nil {
		return
	}
	for _, project := range append([]*model.Value{after.Config}, itemsOf(after.Config.Get("projects"))...) {
		old := before.Config
		for _, each := range itemsOf(before.Config.Get("projects")) {
			if each.Get("name").Describe() == project.Get("name").Describe() && project != after.Config {
				old = each
			}
		}
		for _, matcher := range []string{"toHaveScreenshot", "toMatchSnapshot"} {
			settings := old.Get("expect").Get(matcher)
			if settings == nil {
				settings = before.Config.Get("expect").Get(matcher)
			}
			if grown := grownTolerance(settings, project.Get("expect").Get(matcher)); grown != nil {
				r.looserScreenshots(file.New, grown, settings.Field(grown.Name), fmt.Sprintf("`%s` is larger", grown.Name))
			}
		}
		if ignore := project.Field("ignoreSnapshots"); ignore != nil && ignore.Value.Truthy() != model.No &&
			(old.Get("ignoreSnapshots") == nil || old.Get("ignoreSnapshots").Truthy() == model.No) {
			r.looserScreenshots(file.New, ignore, old.Field("ignoreSnapshots"), "`ignoreSnapshots` turns the comparison off")
		}
	}
}

func (r *reviewer) looserScreenshots(config string, setting, old *model.Field, how string) {
	found := weakness{rule: proofBroadened, at: setting.Node, message: "Screenshot comparisons accept more across the suite: " + how + "."}
	found.after = code(setting.Node)
	if old != nil {
		found.before = code(old.Node)
	}
	for _, pair := range r.Pairs {
		if pair.Before == nil || pair.After == nil || r.Head.Suite.Config(pair.After.Spec) != config {
			continue
		}
		for step := range pair.Before.Steps() {
			if step.Check == model.LooksSame {
				r.report(pair, found)
				break
			}
		}
	}
}
