package weakening

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"e2e-review/scanner/attribute"
	"e2e-review/scanner/model"
	"e2e-review/scanner/source"
)

// selection asks whether one project of a config runs a test.
type selection struct {
	project, config *model.Value
	folder          string
	test            *attribute.Test
}

func (s selection) get(name string) *model.Value {
	return cmp.Or(s.project.Get(name), s.config.Get(name))
}

// isComplete reports whether a setting that is not written is sure to have its default.
func (s selection) isComplete() bool {
	return s.project.Members != nil && !s.project.Members.Open && !s.config.Members.Open
}

var playwrightSpec = source.Regexp(`\.(spec|test)\.[cm]?[jt]sx?$`)

func (s selection) byPlaywright() *exclusion {
	file, name := "/"+s.test.Spec, fullTitle(s.test)
	if folder := s.get("testDir"); folder.Constant() != "" && !source.Within(path.Join(s.folder, folder.Constant()), s.test.Spec) {
		return &exclusion{name: "testDir", setting: folder}
	}
	if s.get("testMatch") == nil && s.isComplete() && !playwrightSpec().MatchString(file) {
		return &exclusion{name: "testMatch"}
	}
	return cmp.Or(s.unless("testMatch", file), s.unless("grep", name), s.when("testIgnore", file), s.when("grepInvert", name))
}

func (s selection) byCypress() *exclusion {
	file := "/" + s.test.Spec
	if s.get("specPattern") == nil && s.project != s.config && s.isComplete() && !strings.Contains(path.Base(file), ".cy.") {
		return &exclusion{name: "specPattern"}
	}
	return cmp.Or(s.unless("specPattern", file), s.when("excludeSpecPattern", file), s.when("ignoreTestFiles", file))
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
			return &exclusion{name: name, setting: filter, explicit: true}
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

var extendedGlob = source.Regexp(`([@?])\(([^()]*)\)`)

func matches(filter *model.Value, text string) model.Truth {
	if filter.Is(model.Regexp) && filter.Known {
		end := strings.LastIndexByte(filter.Text, '/')
		flags := map[bool]string{true: "(?i)"}[strings.Contains(filter.Text[end:], "i")]
		if pattern, err := regexp.Compile(flags + filter.Text[1:end]); err == nil && !strings.Contains(text, model.Hole) {
			return model.TruthOf(pattern.MatchString(text))
		}
	}
	glob := extendedGlob().ReplaceAllStringFunc(filter.Constant(), func(group string) string {
		return "{" + strings.ReplaceAll(group[2:len(group)-1], "|", ",") + map[byte]string{'?': ","}[group[0]] + "}"
	})
	if glob == "" || strings.ContainsAny(glob, "(!") || strings.HasPrefix(glob, "../") {
		return model.Maybe
	}
	glob = "/**/" + strings.TrimPrefix(strings.TrimPrefix(glob, "./"), "/")
	return model.TruthOf(doublestar.MatchUnvalidated(strings.ToLower(glob), strings.ToLower(text)))
}

// fullTitle gives what Playwright's grep looks at: the file, the titles and the tags.
func fullTitle(test *attribute.Test) string {
	var parts []string
	add := func(title string, declaration *model.Step) {
		own := []string{title}
		if declaration != nil {
			for _, tag := range filtersIn(declaration.Arg(1).Get("tag")) {
				own = append(own, tag.Pattern())
			}
		}
		parts = append(own, parts...)
	}
	add(test.Title, test.Declaration)
	for group := range test.Groups() {
		add(group.Title, group.Declaration)
	}
	return path.Base(test.Spec) + strings.Join(parts, " ")
}
