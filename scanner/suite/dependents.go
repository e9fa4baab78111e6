package suite

import (
	"maps"
	"path"
	"slices"
	"strings"

	"e2e-review/scanner/source"
)

// Dependents gives the E2E files that import any of the files, directly or not, and the specs that a config or a
// Cypress support file among those serves. The result is sorted, and holds none of the files themselves.
func (s *Suite) Dependents(paths []string) []string {
	importers := s.importers(paths)
	reached := map[string]bool{}
	for queue := slices.Clone(paths); len(queue) > 0; queue = queue[1:] {
		for _, dependent := range slices.Concat(importers[queue[0]], s.served(queue[0])) {
			if !reached[dependent] {
				reached[dependent] = true
				queue = append(queue, dependent)
			}
		}
	}
	for _, changed := range paths {
		delete(reached, changed)
	}
	return filter(slices.Sorted(maps.Keys(reached)), func(file string) bool { return s.Framework(file) != None })
}

// IsNeverRun reports whether a file is neither named as a spec, nor selected by its runner's config, nor imported.
func (s *Suite) IsNeverRun(file string) bool {
	if isSpecName(file) || s.isSelected(file) || s.Config(file) == "" || s.maySelect(s.Framework(file), file) {
		return false
	}
	return len(s.importers(nil)[file]) == 0
}

// Scripts gives the other files that use a sorted list of E2E files from the same folders or one above, as a global
// set-up does.
func (s *Suite) Scripts(files []string) []string {
	isListed := func(file string) bool { return source.Listed(files, file) }
	return filter(s.listed, func(other string) bool {
		isNear := IsSource(other) && len(source.Below(files, path.Dir(other))) > 0
		return isNear && !isListed(other) && slices.ContainsFunc(s.Imports(other), isListed)
	})
}

// importers turns round the imports that start at E2E files. It enters the application only if a target lies there.
func (s *Suite) importers(targets []string) map[string][]string {
	throughApplication := slices.ContainsFunc(targets, func(target string) bool {
		return s.everyE2EFile()[target] == None && (IsSource(target) || path.Ext(target) == ".json")
	})
	return s.importerIndexes.Get(throughApplication, func() map[string][]string { return s.indexImporters(throughApplication) })
}

func (s *Suite) indexImporters(throughApplication bool) map[string][]string {
	e2eFiles := s.everyE2EFile()
	importers := map[string][]string{}
	for level := slices.Collect(maps.Keys(e2eFiles)); len(level) > 0; {
		var next []string
		for _, file := range filter(level, func(file string) bool { return len(s.Imports(file)) > 0 }) {
			for _, imported := range s.Imports(file) {
				if throughApplication && e2eFiles[imported] == None && importers[imported] == nil {
					next = append(next, imported)
				}
				importers[imported] = append(importers[imported], file)
			}
		}
		level = next
	}
	return importers
}

// served gives the specs that depend on a file without importing it.
func (s *Suite) served(file string) []string {
	if s.configAt(file) == nil && !s.extendsEverySpec(file) {
		return nil
	}
	framework := s.Framework(file)
	if found := s.configAt(file); found != nil {
		framework = found.framework
	}
	folder := path.Dir(s.configFor(file, framework)) // configs in one folder are variants of one suite
	return filter(s.All(), func(other string) bool {
		return s.ownFramework(other) == framework && s.traitsOf(other).mayHoldTests() && path.Dir(s.configFor(other, framework)) == folder
	})
}

// extendsEverySpec reports whether a file gives Cypress specs commands, listeners or hooks.
func (s *Suite) extendsEverySpec(file string) bool {
	if s.ownFramework(file) != Cypress || s.traitsOf(file).isSpec() {
		return false
	}
	return s.traitsOf(file).ExtendsCypress || s.isSupportEntry(file)
}

// SupportFiles gives the files that Cypress loads before each spec of a file's suite.
func (s *Suite) SupportFiles(file string) []string {
	return s.supportFiles.Get(suiteKey{s.areaOf(file), Cypress, s.Config(file)}, func() []string {
		return filter(s.Around(file), s.isSupportEntry)
	})
}

// isSupportEntry reports whether Cypress loads a file before every spec.
func (s *Suite) isSupportEntry(file string) bool {
	return strings.Contains(file, "cypress/support/") && supportEntry().MatchString(file) ||
		slices.ContainsFunc(s.configsAround(file), func(c *config) bool { return slices.Contains(c.SupportFiles, file) })
}
