package suite

import (
	"path"
	"slices"
	"strings"

	"e2e-review/scanner/source"
)

// place is what the path of a folder suggests about the files in it.
type place struct {
	root        string // of its package
	top         string // the first folder below that root, or "."
	testFolder  bool   // some folder below the root is named as test folders are
	application bool   // it is in a folder like src, and not in a test folder that comes before that
}

func (s *Suite) placeOf(file string) place {
	return s.places.Get(source.FolderOf(file), func() place {
		found := place{root: s.resolver.PackageRoot(file)}
		inPackage := relative(found.root, file)
		found.top = topFolder(inPackage)
		for name := range strings.SplitSeq(path.Dir(inPackage), "/") {
			found.application = found.application || !found.testFolder && slices.Contains(applicationFolders, name)
			found.testFolder = found.testFolder || hasWord(name, testFolderWords)
		}
		return found
	})
}

// isTestPackage reports whether a package holds nothing but tests: it is named so, or it has nothing
// to start, build or import.
func (s *Suite) isTestPackage(root string) bool {
	return s.testPackages.Get(root, func() bool {
		if root != "." && hasWord(root, testFolderWords) {
			return true
		}
		manifest := s.resolver.Manifest(root)
		if isApplication := slices.Contains(applicationFolders, path.Base(root)); isApplication || manifest == nil {
			return !isApplication
		}
		for script := range manifest.Scripts {
			if hasWord(strings.ReplaceAll(script, ":", "-"), []string{"start", "dev", "serve", "build"}) {
				return false
			}
		}
		_, hasEntry := s.resolver.Resolve(path.Join(root, "package.json"), "./")
		return !hasEntry && manifest.Exports == nil && manifest.Workspaces == nil
	})
}

// isApplication reports whether a file lies where only an application's source is expected.
func (s *Suite) isApplication(file string) bool {
	at := s.placeOf(file)
	return at.application && !at.testFolder && !s.isTestPackage(at.root)
}

// mayBeRun reports whether a runner may take a file for a spec. Among the application's source, that needs a suffix in
// its name or a config that says so.
func (s *Suite) mayBeRun(file string) bool {
	if !IsSource(file) {
		return false
	}
	return !s.isApplication(file) || strings.Count(path.Base(file), ".") > 1 || isSpecName(file) || s.inTestPlace(file, false)
}

// onTestSide reports whether a plain module that an E2E file imports is the suite's own, not the application's.
func (s *Suite) onTestSide(module, importer string) bool {
	at, from := s.placeOf(module), s.placeOf(importer)
	switch {
	case at.root != from.root:
		return false
	case at.testFolder:
		return true
	case hasJSX(module) || hasJSX(importer): // a component, or what its test mounts it with
		return false
	case at.application:
		// Some suites keep their own Page Objects and helpers in src.
		keepsSuite := from.application && !from.testFolder && !s.traitsOf(importer).isSpec()
		return at.root != "." && hasWord(at.root, testFolderWords) || keepsSuite && s.isTestPackage(at.root)
	}
	if at.top == "." {
		return !s.isApplicationRootFile(module, importer)
	}
	return at.top == from.top && !from.testFolder || s.isTestPackage(at.root) || s.inSpecFolder(module)
}

// isApplicationRootFile recognises the package's entry, and the bundler's config that a runner's config takes over.
func (s *Suite) isApplicationRootFile(module, importer string) bool {
	entry, _ := s.resolver.Resolve(module, "./")
	stem, _, _ := strings.Cut(path.Base(module), ".")
	isEntry := module == entry && !s.isTestPackage(path.Dir(module)) || slices.Contains(applicationFolders, stem)
	return isEntry || strings.Contains(path.Base(module), ".config.") && s.configAt(importer) != nil
}

// inSpecFolder reports whether a config sets a folder around the file aside for its tests.
func (s *Suite) inSpecFolder(file string) bool {
	for _, config := range s.configsAround(file) {
		if folder := config.folderOf(file); folder != "" && !source.Within(folder, s.placeOf(file).root) && !s.isApplication(file) {
			return true
		}
	}
	return false
}

// inTestPlace reports, without reading it, whether a file lies where a package's E2E files are expected. Specs
// among the application's files count where a runner would load them, or when everywhere is set.
func (s *Suite) inTestPlace(file string, everywhere bool) bool {
	at := s.placeOf(file)
	switch {
	case at.testFolder && (everywhere || !at.application), isE2EName(file), at.top == "." && isConfigName(file):
		return true
	case !at.application && s.isTestPackage(at.root), s.inSpecFolder(file), s.isSelected(file):
		return true
	case !at.testFolder && !isSpecName(file):
		return false
	}
	configs := s.configsAround(file)
	return everywhere || len(configs) == 0 || slices.ContainsFunc(configs, func(c *config) bool { return c.folderOf(file) != "" })
}
