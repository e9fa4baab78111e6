package weakening

import (
	"cmp"
	"fmt"
	"slices"

	"e2e-review/scanner/git"
	"e2e-review/scanner/model"
)

// looserSetting is a setting by which every snapshot comparison of a suite accepts more.
type looserSetting struct {
	old, current *model.Field // old is nil for a default
	how          string
	question     string
	checks       []model.Check // the comparisons that it applies to
}

var screenshots = []model.Check{model.LooksSame}

// suiteSnapshots reports the settings of a runner config or a support file that loosen the suite's snapshots.
func (r *reviewer) suiteSnapshots(file git.FileChange) {
	before, after := r.Base.Unit(file.Old), r.Head.Unit(file.New)
	if before == nil || after == nil {
		return
	}
	for _, setting := range slices.Concat(looserConfig(before.Config, after.Config), looserPlugins(before, after)) {
		r.looserSnapshots(r.Head.Suite.Config(file.New), setting)
	}
}

func looserConfig(before, after *model.Value) (found []looserSetting) {
	if before == nil || after == nil {
		return nil
	}
	for _, project := range append([]*model.Value{after}, itemsOf(after.Get("projects"))...) {
		old := before
		for _, each := range itemsOf(before.Get("projects")) {
			if each.Get("name").Describe() == project.Get("name").Describe() && project != after {
				old = each
			}
		}
		if old == before && project != after {
			continue // a new project takes nothing from the tests that ran
		}
		for _, matcher := range []string{"toHaveScreenshot", "toMatchSnapshot"} {
			found = append(found, looserTolerance(cmp.Or(old.Get("expect").Get(matcher), before.Get("expect").Get(matcher)), project.Get("expect").Get(matcher))...)
		}
		found = append(found, switchedOff(old, project)...)
	}
	return slices.Concat(found, switchedOff(before.Get("env"), after.Get("env")), switchedOff(before.Get("e2e").Get("env"), after.Get("e2e").Get("env")))
}

// looserPlugins compares the options with which a support file sets up a snapshot plugin.
func looserPlugins(before, after *model.Unit) (found []looserSetting) {
	setUps := func(unit *model.Unit) (steps []*model.Step) {
		for step := range unit.Steps() {
			if step.Run.Kind == model.TopLevel && step.Kind == model.Opaque && model.StemsOf(step.Name).HasAny(snapshotWords) {
				steps = append(steps, step)
			}
		}
		return steps
	}
	for _, old := range setUps(before) {
		for _, current := range setUps(after) {
			if old.Name == current.Name {
				found = append(found, looserTolerance(old.Arg(len(old.Args)-1), current.Arg(len(current.Args)-1))...)
			}
		}
	}
	return found
}

var snapshotWords = model.StemsOf("snapshot screenshot")

func looserTolerance(before, after *model.Value) []looserSetting {
	grown := grownTolerance(before, after)
	if grown == nil {
		return nil
	}
	return []looserSetting{{before.Field(grown.Name), grown, fmt.Sprintf("`%s` is larger", grown.Name), compareTolerances(before, after).doubt, screenshots}}
}

// switches are the settings that keep a differing snapshot from failing its test.
var switches = []struct {
	name, effect string
	isOn         func(*model.Value) model.Truth
	checks       []model.Check
}{
	{"ignoreSnapshots", "turns the comparison off", (*model.Value).Truthy, screenshots},
	{"failOnSnapshotDiff", "lets a difference pass", func(v *model.Value) model.Truth { return -v.Truthy() }, screenshots},
	{"updateSnapshots", "overwrites a snapshot that differs", overwrites, []model.Check{model.LooksSame, model.MatchesAria}},
}

// overwrites reads Playwright's modes, and the flag of Cypress's plugins.
func overwrites(setting *model.Value) model.Truth {
	var answers []model.Truth
	for _, option := range setting.Alternatives() {
		if mode := option.Constant(); mode != "" {
			answers = append(answers, model.TruthOf(mode == "all" || mode == "changed"))
		} else {
			answers = append(answers, option.Truthy())
		}
	}
	if len(slices.Compact(answers)) > 1 {
		return model.Maybe
	}
	return answers[0]
}

func switchedOff(before, after *model.Value) (found []looserSetting) {
	for _, each := range switches {
		old, current := before.Field(each.name), after.Field(each.name)
		was := model.No
		if old != nil {
			was = each.isOn(old.Value)
		}
		if current == nil || each.isOn(current.Value) <= was {
			continue
		}
		setting := looserSetting{old: old, current: current, how: "`" + each.name + "` " + each.effect, checks: each.checks}
		if each.isOn(current.Value) == model.Maybe {
			setting.question = "Does that apply to the runs that the project relies on?"
		}
		found = append(found, setting)
	}
	return found
}

func (r *reviewer) looserSnapshots(config string, setting looserSetting) {
	for t := range r.traces {
		if !runs(t.Before) || t.After == nil || r.Head.Suite.Config(t.After.Spec) != config {
			continue
		}
		for _, old := range t.before {
			if !slices.Contains(setting.checks, old.Check) {
				continue
			}
			found := weakness{
				rule: proofBroadened, severity: t.severityOf(old), at: setting.current.Node, after: code(setting.current.Node),
				message: "Snapshot comparisons accept more across the suite: " + setting.how + ".", question: setting.question,
			}
			if setting.old != nil {
				found.before = code(setting.old.Node)
			}
			r.report(t.Pair, found)
		}
	}
}
