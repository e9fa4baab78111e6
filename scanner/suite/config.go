package suite

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"e2e-review/scanner/source"
)

// config is a runner's configuration file.
type config struct {
	settings
	file      string
	framework Framework
}

var (
	defaultConfigName = source.Regexp(`^(playwright|cypress)\.config\.[cm]?[jt]s$|^cypress\.json$`)
	configName        = source.Regexp(`^(playwright|cypress)([.-].+)?\.config\.[cm]?[jt]s$|^cypress\.json$`)
)

// MayHoldSettings reports whether a change to a file may alter which files are specs, or where imports lead.
func MayHoldSettings(file string) bool { return path.Ext(file) == ".json" || isConfigName(file) }

// isConfigName reports whether a file is worth reading to see if it is a runner config.
func isConfigName(file string) bool {
	name := path.Base(file)
	return name == "cypress.json" || strings.Contains(name, "conf") && IsSource(name) && !hasJSX(name)
}

func (s *Suite) configAt(file string) *config {
	if !isConfigName(file) {
		return nil
	}
	return s.configs.Get(file, func() *config {
		isNamed := configName().MatchString(path.Base(file))
		if !isNamed && !s.mayBeE2E(file) {
			return nil
		}
		framework := s.configuredFramework(file, isNamed)
		if framework == None {
			return nil
		}
		return &config{file: file, framework: framework, settings: s.settingsOf(file, framework)}
	})
}

func (s *Suite) settingsOf(file string, framework Framework) settings {
	return s.settings.Get(file, func() settings {
		opened, err := s.files.Open(file)
		if err != nil {
			return settings{}
		}
		return readSettings(opened, framework)
	})
}

func (s *Suite) configuredFramework(file string, isNamed bool) Framework {
	t := s.traitsOf(file)
	switch {
	case t.OtherRunner || t.isSpec() || t.Unreadable:
		return None
	case isNamed && strings.HasPrefix(path.Base(file), "playwright"), t.DefinesConfig && t.PlaywrightTest:
		return Playwright
	case isNamed, t.DefinesConfig && t.CypressPackage:
		return Cypress
	}
	return None
}

// folderOf gives the innermost of the config's folders that holds a file, or "".
func (c *config) folderOf(file string) string {
	innermost := ""
	for _, folder := range c.Folders {
		if source.Within(folder, file) && len(folder) > len(innermost) {
			innermost = folder
		}
	}
	return innermost
}

// selectedBy gives the framework of a config that would run a file as a spec, or None. A selection that is sure beats
// one that is broad.
func (s *Suite) selectedBy(file string) (framework Framework, broad bool) {
	for _, c := range s.configsAround(file) {
		for _, each := range c.Selections {
			if (framework == None || !each.Broad) && each.holds(file) {
				if framework, broad = c.framework, each.Broad; !broad {
					return framework, false
				}
			}
		}
	}
	return framework, broad
}

func (s *Suite) isSelected(file string) bool {
	framework, _ := s.selectedBy(file)
	return framework != None
}

// TSConfig gives the tsconfig that a Playwright config names for the imports of a file, or "".
func (s *Suite) TSConfig(file string) string {
	for _, c := range s.configsAround(file) {
		if c.TSConfig != "" {
			return c.TSConfig
		}
	}
	return ""
}

// configsAround gives the configs that may govern a file, nearest first: those in the folders around it, then those
// elsewhere that point at it.
func (s *Suite) configsAround(file string) []*config {
	return s.nearConfigs.Get(source.FolderOf(file), func() (around []*config) {
		for folder := range source.Folders(file) {
			for _, name := range s.configNames()[folder] {
				if found := s.configAt(name); found != nil {
					around = append(around, found)
				}
			}
		}
		for _, found := range s.namedConfigs() {
			if found.folderOf(file) != "" && !slices.Contains(around, found) {
				around = append(around, found)
			}
		}
		return around
	})
}

// indexConfigNames groups the possible configs by folder, with those that a runner finds by itself first.
func (s *Suite) indexConfigNames() map[string][]string {
	byFolder := map[string][]string{}
	for _, file := range s.listed {
		if !isConfigName(file) {
			continue
		}
		folder := path.Dir(file)
		if defaultConfigName().MatchString(path.Base(file)) {
			byFolder[folder] = slices.Insert(byFolder[folder], 0, file)
		} else {
			byFolder[folder] = append(byFolder[folder], file)
		}
	}
	return byFolder
}

func (s *Suite) readNamedConfigs() (named []*config) {
	for _, files := range s.configNames() {
		for _, file := range files {
			if configName().MatchString(path.Base(file)) && s.configAt(file) != nil {
				named = append(named, s.configAt(file))
			}
		}
	}
	slices.SortFunc(named, func(a, b *config) int { return cmp.Compare(a.file, b.file) })
	return named
}

// Config gives the runner config that governs an E2E file, or "".
func (s *Suite) Config(file string) string { return s.configFor(file, s.Framework(file)) }

func (s *Suite) configFor(file string, framework Framework) string {
	if s.configAt(file) != nil {
		return file
	}
	nearest := ""
	for _, found := range s.configsAround(file) {
		if found.framework != framework || s.isBaseConfig(found, file) {
			continue
		}
		if found.folderOf(file) != "" && (nearest == "" || len(path.Dir(found.file)) >= len(path.Dir(nearest))) {
			return found.file
		}
		nearest = cmp.Or(nearest, found.file)
	}
	return nearest
}

// isBaseConfig reports whether a config that is known only by its content yields to a named one that claims the file.
func (s *Suite) isBaseConfig(base *config, file string) bool {
	named := s.namedConfigs()
	return !slices.Contains(named, base) && slices.ContainsFunc(named, func(c *config) bool {
		return c.framework == base.framework && c.folderOf(file) != ""
	})
}

// maySelect reports whether a config of a framework, of which not all can be read, may run a file.
func (s *Suite) maySelect(framework Framework, file string) bool {
	return slices.ContainsFunc(s.configsAround(file), func(c *config) bool { return c.Computed && c.framework == framework })
}
