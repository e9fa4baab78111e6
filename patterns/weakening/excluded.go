package weakening

import (
	"cmp"
	"encoding/json"
	"path"
	"slices"
	"strings"

	"e2e-review/scanner/attribute"
	"e2e-review/scanner/model"
	"e2e-review/scanner/suite"
	"e2e-review/scanner/syntax"
)

// exclusion is the setting by which a runner's config leaves a test out.
type exclusion struct {
	name    string
	setting *model.Value // nil for a default
	// explicit means that the setting names what to leave out, and not what to run.
	explicit bool
	guard    *model.Value // the condition under which the setting has that value, or nil
}

// candidate is a test, under the path and the runner that one side has for it.
type candidate struct {
	*attribute.Test
	spec, config string
	framework    suite.Framework
}

// candidates gives a test on both sides. A spec that the head's runner does not load is judged as the base wrote it.
func (r *reviewer) candidates(pair *attribute.Pair) (before, after candidate) {
	on := func(side *attribute.Side, test *attribute.Test) candidate {
		return candidate{test, test.Spec, side.Suite.Config(test.Spec), side.Suite.Framework(test.Spec)}
	}
	before = on(r.Base, pair.Before)
	if pair.After != nil {
		return before, on(r.Head, pair.After)
	}
	return before, candidate{pair.Before, r.NewPath(before.spec), r.NewPath(before.config), before.framework}
}

// excluded reports a test that its runner's config selected and no longer does, and whether there is one.
func (r *reviewer) excluded(pair *attribute.Pair) bool {
	if pair.Before.Declaration.Run.Kind == model.Standalone {
		return false // a function that specs share declares it, so its file is not the one that the runner selects
	}
	before, after := r.candidates(pair)
	isSameTest := before.spec == after.spec && fullTitle(before.Test) == fullTitle(after.Test)
	if isSameTest && before.config == after.config && r.Head.Unit(after.config) == nil && !r.Touches(after.config) {
		return false // nothing that a config selects by has changed
	}
	cause := r.exclusionOf(r.Head, after)
	if cause == nil {
		r.reselected(pair, before, after)
		return false
	}
	others := r.otherConfigsFor(after)
	if r.exclusionOf(r.Base, before) != nil || slices.ContainsFunc(others, r.Touches) {
		return true // it did not run, or another config has taken it over
	}
	weak := weakness{rule: testDisabled, message: "A test that ran is now left out by the runner's `" + cause.name + "`."}
	switch {
	case cause.setting != nil && len(r.WritingCode(cause.setting.Node)) > 0:
		weak.at = cause.setting.Node
	case r.Touches(after.config) && !r.Touches(after.spec):
		weak.file, weak.line, weak.group = after.config, 1, after.config
		if weak.hunks = r.Writing(after.config, attribute.AllLines); len(weak.hunks) > 0 {
			weak.line = weak.hunks[0].New.Start
		}
	case pair.After == nil:
		weak.file, weak.line, weak.group = after.spec, r.refOf(pair).Line, after.spec
	case before.spec != after.spec:
		weak.at, weak.group = titleOf(after.Node), after.spec
	default:
		weak.at = titleOf(after.Node)
	}
	switch {
	case !cause.explicit && len(others) > 0:
		weak.question = "Does `" + others[0] + "` still run it?"
	case cause.guard != nil && !cause.guard.HasSource(isVariableOfCI):
		weak.question = "It is left out only under a condition. Does that hold where the test used to run?"
	case path.Ext(before.config) == ".json" && before.config != after.config:
		weak.question = "Did the old config, of which not all is read, run it?"
	}
	r.report(pair, weak)
	return true
}

// reselected reports an edit to a setting of which the source does not tell whether it leaves a test out.
func (r *reviewer) reselected(pair *attribute.Pair, before, after candidate) {
	for _, open := range r.openSettings(r.Head, after) {
		var nodes []syntax.Node
		for _, v := range open.setting.Sources() {
			nodes = append(nodes, v.Node)
		}
		isOld := func(old exclusion) bool {
			return old.name == open.name && old.setting.Describe() == open.setting.Describe()
		}
		hunks := r.writingAny(nodes)
		if len(hunks) == 0 || slices.ContainsFunc(r.openSettings(r.Base, before), isOld) || r.exclusionOf(r.Base, before) != nil {
			continue
		}
		r.report(pair, weakness{
			rule: testDisabled, file: hunks[0].File.Path(), line: hunks[0].New.Start, hunks: hunks, group: after.config + open.name,
			message: "The runner's `" + open.name + "` is edited, and its value is computed.", question: "Does it still run every test that ran?",
		})
	}
}

// openSettings gives the settings that may leave a test out, unless some project is sure to run it.
func (r *reviewer) openSettings(side *attribute.Side, test candidate) (open []exclusion) {
	for _, project := range r.selections(side, test) {
		if project.leavesOut() != nil {
			continue
		}
		own := project.openSettings()
		if len(own) == 0 {
			return nil
		}
		open = append(open, own...)
	}
	return open
}

// otherConfigsFor gives the configs of the head, besides its own, that may run a test.
func (r *reviewer) otherConfigsFor(test candidate) []string {
	return slices.DeleteFunc(slices.Clone(r.headConfigs()), func(config string) bool {
		under := test
		under.config = config
		return config == test.config || r.Head.Suite.Framework(config) != test.framework || r.exclusionOf(r.Head, under) != nil
	})
}

func (r *reviewer) listHeadConfigs() []string {
	return slices.DeleteFunc(slices.Clone(r.Head.Listed), func(file string) bool {
		return !strings.Contains(path.Base(file), "conf") || !suite.IsSource(file) || r.Head.Suite.Config(file) != file
	})
}

type configKey struct {
	side *attribute.Side
	file string
}

// settings gives what a config exports, or nil.
func (r *reviewer) settings(side *attribute.Side, config string) *model.Value {
	return r.configs.Get(configKey{side, config}, func() *model.Value {
		if path.Ext(config) == ".json" {
			return legacySettings(textOf(side.Files, config))
		}
		unit := side.Unit(config)
		if unit == nil {
			unit, _ = side.Analyze(config) // with none, nothing is known to be left out
		}
		if unit == nil {
			return nil
		}
		return unit.Config
	})
}

// legacySettings reads the one setting of cypress.json that leaves specs out.
func legacySettings(text string) *model.Value {
	var file struct{ IgnoreTestFiles any }
	if json.Unmarshal([]byte(text), &file) != nil {
		return nil
	}
	globs, isList := file.IgnoreTestFiles.([]any)
	if !isList {
		globs = []any{file.IgnoreTestFiles}
	}
	list := &model.Value{Kind: model.Array, Members: &model.Members{}}
	for _, each := range globs {
		if glob, ok := each.(string); ok {
			list.Members.Items = append(list.Members.Items, &model.Value{Kind: model.String, Known: true, Text: glob})
		}
	}
	return &model.Value{Kind: model.Object, Members: &model.Members{Open: true, Fields: []model.Field{{Name: "ignoreTestFiles", Value: list}}}}
}

// defaultSettings stands for the config of a project that has none.
func defaultSettings(isCypress bool) *model.Value {
	settings := &model.Value{Kind: model.Object, Members: &model.Members{}}
	if isCypress {
		settings.Members.Add(model.Field{Name: "component", Value: defaultSettings(false)})
	}
	return settings
}

// selections gives the projects of a test's config, or none if they cannot all be read.
func (r *reviewer) selections(side *attribute.Side, test candidate) (all []selection) {
	isCypress := test.framework == suite.Cypress
	settings := defaultSettings(isCypress)
	if test.config != "" {
		settings = r.settings(side, test.config)
	}
	if !settings.Is(model.Object) || settings.Members == nil {
		return nil
	}
	projects := []*model.Value{settings}
	if listed := settings.Get("projects"); isCypress && cmp.Or(settings.Get("e2e"), settings.Get("component")) != nil {
		projects = slices.DeleteFunc([]*model.Value{settings.Get("e2e"), settings.Get("component")}, func(v *model.Value) bool { return v == nil })
	} else if listed != nil {
		if projects = itemsOf(listed); len(projects) == 0 || listed.Plain().Members.Open {
			return nil
		}
	}
	for _, project := range projects {
		all = append(all, selection{project, settings, path.Dir(test.config), test.spec, test.Test, isCypress})
	}
	return all
}

// exclusionOf gives the reason that no project of a config runs a test. It is nil unless the source settles that.
func (r *reviewer) exclusionOf(side *attribute.Side, test candidate) (cause *exclusion) {
	for _, project := range r.selections(side, test) {
		if leftOut := project.leavesOut(); leftOut == nil {
			return nil
		} else if cause == nil || leftOut.explicit && !cause.explicit {
			cause = leftOut
		}
	}
	return cause
}
