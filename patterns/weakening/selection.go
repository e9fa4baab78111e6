package weakening

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"e2e-review/scanner/attribute"
	"e2e-review/scanner/model"
	"e2e-review/scanner/source"
	"e2e-review/scanner/suite"
)

// selection asks whether one project of a config runs a test.
type selection struct {
	project, config *model.Value
	folder          string
	spec            string
	test            *attribute.Test
	isCypress       bool
}

func (s selection) leavesOut() *exclusion {
	if s.isCypress {
		return s.byCypress()
	}
	return s.byPlaywright()
}

// openSettings gives the settings of which the source does not tell whether they take the test's spec.
func (s selection) openSettings() (open []exclusion) {
	for _, name := range []string{"testDir", "testMatch", "testIgnore", "specPattern", "excludeSpecPattern"} {
		verdict := model.No
		for _, filter := range filtersIn(s.get(name)) {
			if filter.Node.Exists() { // else it is the default, which a hook may leave as it is
				verdict = max(verdict, matches(filter, "/"+s.spec))
			}
		}
		if verdict == model.Maybe {
			open = append(open, exclusion{name: name, setting: s.get(name)})
		}
	}
	return open
}

func (s selection) get(name string) *model.Value {
	return cmp.Or(setByHook(s.project, name), s.project.Get(name), s.config.Get(name))
}

// isComplete reports whether a setting that is not written is sure to have its default.
func (s selection) isComplete() bool {
	return s.project.Members != nil && !s.project.Members.Open && !s.config.Members.Open
}

var (
	playwrightSpec = source.Regexp(`\.(spec|test)\.[cm]?[jt]sx?$`)
	cypressSpec    = source.Regexp(`\.cy\.[jt]sx?$`)
)

func (s selection) byPlaywright() *exclusion {
	file, folder := "/"+s.spec, s.get("testDir")
	if (folder.Constant() != "" || folder == nil && s.isComplete()) && !source.Within(path.Join(s.folder, folder.Constant()), s.spec) {
		return &exclusion{name: "testDir", setting: folder}
	}
	if s.get("testMatch") == nil && s.isComplete() && !playwrightSpec().MatchString(file) {
		return &exclusion{name: "testMatch"}
	}
	name := s.grepTitle()
	return cmp.Or(s.unless("testMatch", file), s.unless("grep", name), s.when("testIgnore", file), s.when("grepInvert", name), s.unlessDefault())
}

// unlessDefault leaves out the tests of a project that runs only on request, unless another project brings it along.
func (s selection) unlessDefault() *exclusion {
	setting, name := s.project.Field("default"), s.project.Get("name").Constant()
	if setting == nil || !setting.Value.IsFalse() {
		return nil
	}
	for _, other := range itemsOf(s.config.Get("projects")) {
		needed := slices.Concat(filtersIn(other.Get("dependencies")), filtersIn(other.Get("teardown")))
		if slices.ContainsFunc(needed, func(each *model.Value) bool { return each.Constant() == name || each.Constant() == "" }) {
			return nil
		}
	}
	return &exclusion{name: "default: false", setting: setting.Value, explicit: true}
}

func (s selection) byCypress() *exclusion {
	file := "/" + s.spec
	if s.get("specPattern") == nil && s.project != s.config && s.isComplete() && !s.isDefaultCypressSpec() {
		return &exclusion{name: "specPattern"}
	}
	return cmp.Or(s.unless("specPattern", file), s.when("excludeSpecPattern", file), s.when("ignoreTestFiles", file))
}

// isDefaultCypressSpec applies the default specPattern, by which only component tests may lie anywhere.
func (s selection) isDefaultCypressSpec() bool {
	isInPlace := s.project == s.config.Get("component") || strings.Contains("/"+s.spec, "/cypress/e2e/")
	return isInPlace && cypressSpec().MatchString(s.spec)
}

// unless leaves a test out if a setting is sure not to match.
func (s selection) unless(name, text string) *exclusion {
	if setting := s.get(name); setting != nil && !slices.ContainsFunc(filtersIn(setting), func(filter *model.Value) bool { return matches(filter, text) != model.No }) {
		return &exclusion{name: name, setting: setting}
	}
	return nil
}

// when leaves a test out if a setting may hold a filter that matches.
func (s selection) when(name, text string) *exclusion {
	for _, filter := range filtersIn(s.get(name)) {
		if matches(filter, text) == model.Yes {
			return &exclusion{name: name, setting: filter, explicit: true, guard: s.get(name).Plain().Guard}
		}
	}
	return nil
}

// filtersIn gives all the globs and patterns that a setting may hold.
func filtersIn(setting *model.Value) (filters []*model.Value) {
	if setting == nil {
		return nil
	}
	for _, option := range setting.Plain().Alternatives() {
		if !option.Is(model.Array) || option.Members == nil || option.Members.Open {
			filters = append(filters, option)
		}
		for _, item := range itemsOf(option) {
			filters = append(filters, item.Plain().Alternatives()...)
		}
	}
	return filters
}

func matches(setting *model.Value, text string) model.Truth {
	filter := suite.Filter{Glob: setting.Constant()}
	if setting.Is(model.Regexp) && setting.Known && !strings.Contains(text, model.Hole) {
		filter.Regexp = setting.Text
	}
	if found, known := filter.Matches(text); known {
		return model.TruthOf(found)
	}
	return model.Maybe
}

// grepTitle gives what Playwright's grep looks at: the project's name, the file, the config's tags and the full title.
func (s selection) grepTitle() string {
	var parts []string
	if name := s.get("name"); name != nil {
		parts = append(parts, name.Pattern())
	}
	root := path.Join(s.folder, s.config.Get("testDir").Constant())
	parts = append(parts, strings.TrimPrefix(s.spec, root+"/"))
	return strings.Join(slices.Concat(parts, tagsOf(s.config), []string{fullTitle(s.test)}), " ")
}

// fullTitle gives the titles of a test's suites and its own, each followed by its tags.
func fullTitle(test *attribute.Test) string {
	parts := append([]string{test.Title}, tagsOf(test.Declaration.Arg(1))...)
	for group := range test.Groups() {
		if group.Declaration != nil {
			parts = slices.Concat([]string{group.Title}, tagsOf(group.Declaration.Arg(1)), parts)
		}
	}
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), " ")
}

func tagsOf(details *model.Value) (tags []string) {
	for _, tag := range filtersIn(details.Get("tag")) {
		tags = append(tags, tag.Pattern())
	}
	return tags
}
