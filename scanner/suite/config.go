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
	file         string
	framework    Framework
	folders      []string // where it says its specs and support files are
	supportFiles []string
}

var (
	defaultConfigName = source.Regexp(`^(playwright|cypress)\.config\.[cm]?[jt]s$|^cypress\.json$`)
	configName        = source.Regexp(`^(playwright|cypress)([.-].+)?\.config\.[cm]?[jt]s$|^cypress\.json$`)
	folderSettings    = []string{"testDir", "specPattern", "supportFile", "integrationFolder", "componentFolder"}
)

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
		opened, err := s.files.Open(file)
		if err != nil {
			return nil
		}
		found := &config{file: file, framework: s.configuredFramework(file, isNamed)}
		if found.framework == None {
			return nil
		}
		found.readSettings(opened.Text)
		if found.framework == Cypress {
			found.folders = append(found.folders, path.Join(path.Dir(file), "cypress"))
		} else if len(found.folders) == 0 {
			found.folders = []string{path.Dir(file)}
		}
		return found
	})
}

func (s *Suite) configuredFramework(file string, isNamed bool) Framework {
	t := s.traitsOf(file)
	switch {
	case t.OtherRunner || t.isSpec():
		return None
	case isNamed && strings.HasPrefix(path.Base(file), "playwright"), t.DefinesConfig && t.PlaywrightTest:
		return Playwright
	case isNamed, t.DefinesConfig && t.CypressPackage:
		return Cypress
	}
	return None
}

// readSettings reads the paths and globs in a config's settings, as far as they are plain folders.
func (c *config) readSettings(text string) {
	withTokens(text, func(string) {}, func(cut tokens) {
		for i, token := range cut {
			setting := strings.Trim(token, `'"`)
			if !slices.Contains(folderSettings, setting) || cut.at(i+1) != ":" && cut.at(i+1) != "=" {
				continue
			}
			for _, value := range settingValues(cut, i+2) {
				if setting == "supportFile" {
					c.supportFiles = append(c.supportFiles, path.Join(path.Dir(c.file), value))
				}
				if strings.Contains(value, ".cy.") && slices.Contains(applicationFolders, topFolder(value)) {
					continue // those specs are known by name, so their neighbours need not be read
				}
				if glob := strings.IndexAny(value, "*?{[("); glob >= 0 {
					value = path.Dir(value[:glob+1])
				} else if IsSource(value) {
					value = path.Dir(value)
				}
				c.folders = append(c.folders, path.Join(path.Dir(c.file), value))
			}
		}
	})
}

// settingValues gives the strings in the value that starts at an index. Those of one call are joined, as by path.join.
func settingValues(cut tokens, at int) (values []string) {
	joining := false
	for depth := 0; at < len(cut); at++ {
		switch token := cut[at]; token {
		case "(", "[", "{":
			depth++
		case ")", "]", "}":
			depth--
		}
		if depth < 0 || depth == 0 && (cut[at] == "," || cut[at] == ";") {
			break
		}
		text, isString := cut.quoted(at)
		if isString && joining && len(values) > 0 && cut.at(at-1) == "," && isQuote(cut.at(at - 2)[0]) {
			values[len(values)-1] += "/" + text
		} else if isString {
			values = append(values, text)
		}
		joining = joining || cut[at] == "("
	}
	return values
}

// folderOf gives the innermost of the config's folders that holds a file, or "".
func (c *config) folderOf(file string) string {
	innermost := ""
	for _, folder := range c.folders {
		if source.Within(folder, file) && len(folder) > len(innermost) {
			innermost = folder
		}
	}
	return innermost
}

// configsAround gives the configs that may govern a file, nearest first: those in the folders around it, then those
// elsewhere that point at it.
func (s *Suite) configsAround(file string) []*config {
	return s.nearConfigs.Get(folderKey(file), func() (around []*config) {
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
