package weakening

import (
	"cmp"
	"encoding/json"
	"path"
	"slices"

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
}

// excluded reports a test that its runner's config selected and no longer does.
func (r *reviewer) excluded(pair *attribute.Pair) {
	oldConfig, config := r.Base.Suite.Config(pair.Before.Spec), r.Head.Suite.Config(pair.After.Spec)
	if pair.Before.Spec == pair.After.Spec && fullTitle(pair.Before) == fullTitle(pair.After) && oldConfig == config && r.Head.Unit(config) == nil && !r.Touches(config) {
		return // nothing that a config selects by has changed
	}
	cause := r.exclusionOf(r.Head, config, pair.After)
	if cause == nil || r.exclusionOf(r.Base, oldConfig, pair.Before) != nil || r.runsUnderAnother(config, pair.After) {
		return
	}
	weak := weakness{rule: testDisabled, at: titleOf(pair.After.Node), message: "A test that ran is now left out by the runner's `" + cause.name + "`."}
	switch {
	case cause.setting != nil && len(r.WritingCode(cause.setting.Node)) > 0:
		weak.at = cause.setting.Node
	case r.Touches(config) && !r.Touches(pair.After.Spec):
		weak.at, weak.file, weak.line, weak.group = syntax.Node{}, config, 1, config
		if weak.hunks = r.Writing(config, attribute.AllLines); len(weak.hunks) > 0 {
			weak.line = weak.hunks[0].New.Start
		}
	case pair.Before.Spec != pair.After.Spec:
		weak.group = pair.After.Spec
	}
	if !cause.explicit {
		weak.question = "Does a command line or another config still run it?"
	}
	r.report(pair, weak)
}

// runsUnderAnother reports whether a config that the diff adds or changes beside a test's own has taken the test over.
func (r *reviewer) runsUnderAnother(config string, test *attribute.Test) bool {
	for _, file := range r.Changed() {
		if other := file.New; other != config && other != "" && r.Head.Suite.Config(other) == other &&
			r.Head.Suite.Framework(other) == r.Head.Suite.Framework(test.Spec) && r.exclusionOf(r.Head, other, test) == nil {
			return true
		}
	}
	return false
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

// exclusionOf gives the reason that no project of a config runs a test. It is nil unless the source settles that.
func (r *reviewer) exclusionOf(side *attribute.Side, config string, test *attribute.Test) *exclusion {
	if config == "" {
		return nil
	}
	settings := r.settings(side, config)
	if !settings.Is(model.Object) || settings.Members == nil {
		return nil
	}
	projects := []*model.Value{settings}
	isCypress := side.Suite.Framework(test.Spec) == suite.Cypress
	if listed := settings.Get("projects"); isCypress && cmp.Or(settings.Get("e2e"), settings.Get("component")) != nil {
		projects = slices.DeleteFunc([]*model.Value{settings.Get("e2e"), settings.Get("component")}, func(v *model.Value) bool { return v == nil })
	} else if listed != nil {
		if projects = itemsOf(listed); len(projects) == 0 || listed.Plain().Members.Open {
			return nil
		}
	}
	var cause *exclusion
	for _, project := range projects {
		selection := selection{project, settings, path.Dir(config), test}
		var leftOut *exclusion
		if isCypress {
			leftOut = selection.byCypress()
		} else {
			leftOut = selection.byPlaywright()
		}
		if leftOut == nil {
			return nil
		} else if cause == nil || leftOut.explicit && !cause.explicit {
			cause = leftOut
		}
	}
	return cause
}
