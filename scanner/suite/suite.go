// Package suite knows which files of a project are E2E files, and how they hang together. It reads lazily, and
// parses only where tokens leave a doubt.
//
// A file is an E2E file by itself when it shows a framework, or imports its test, fixtures or Page Objects from one
// that does. Any other module is one when such a file imports it and it is on the test side.
package suite

import (
	"maps"
	"path"
	"slices"
	"sync"

	"e2e-review/scanner/resolve"
	"e2e-review/scanner/reuse"
	"e2e-review/scanner/source"
	"e2e-review/scanner/work"
)

// Suite answers questions about the E2E files of a snapshot. It is safe for concurrent use. Callers must not
// change the slices that it gives.
type Suite struct {
	files    *source.Files
	resolver *resolve.Resolver
	listed   []string

	// Memos says what each of these rests on.
	sniffed         reuse.Memo[string, bool]
	traits          reuse.Memo[string, *traits]
	settings        reuse.Memo[string, settings]
	imports         reuse.Memo[string, []string]
	places          source.Memo[string, place]
	testPackages    source.Memo[string, bool]
	owns            reuse.Memo[string, Framework]
	helpers         reuse.Memo[string, Framework]
	configs         source.Memo[string, *config]
	nearConfigs     source.Memo[string, []*config]
	areas           reuse.Memo[area, map[string]Framework]
	suites          reuse.Memo[suiteKey, []string]
	strays          source.Memo[strayKey, []string]
	supportFiles    source.Memo[suiteKey, []string]
	importerIndexes source.Memo[bool, map[string][]string]
	reached         sync.Map // the Framework that the imports of a file lead to
	configNames     func() map[string][]string
	namedConfigs    func() []*config
}

// area is the part of a package in which E2E files are looked for.
type area struct {
	Root       string
	Everywhere bool // also among the application's files
}

type strayKey struct {
	suiteKey
	folder string
}

type suiteKey struct {
	Area      area
	Framework Framework
	Config    string
}

// New takes the snapshot's list, and reads nothing.
func New(files *source.Files, listed []string, resolver *resolve.Resolver) *Suite {
	s := &Suite{files: files, resolver: resolver, listed: listed}
	s.configNames = sync.OnceValue(s.indexConfigNames)
	s.namedConfigs = sync.OnceValue(s.readNamedConfigs)
	return s
}

// InScope gives the E2E files under the files and folders, sorted. It includes specs that cannot be read.
func (s *Suite) InScope(paths []string) []string {
	return filter(s.listedIn(paths), func(file string) bool { return s.Framework(file) != None })
}

func (s *Suite) listedIn(paths []string) (files []string) {
	for _, name := range paths {
		if name = path.Clean(name); source.Listed(s.listed, name) {
			files = append(files, name)
		}
		files = append(files, source.Below(s.listed, name)...)
	}
	return source.SortedSet(files)
}

// Framework gives None for a file that is not an E2E file.
func (s *Suite) Framework(file string) Framework {
	if framework := s.ownFramework(file); framework != None || !IsSource(file) {
		return framework
	}
	return s.helpers.Get(file, func() Framework { return s.importersFramework(file) })
}

// importersFramework is the framework of a file that is an E2E file only because one imports it.
func (s *Suite) importersFramework(file string) Framework {
	if framework := s.members(s.areaOf(file))[file]; framework != None {
		return framework
	}
	if s.isPlainApplication(file) || s.traitsOf(file).isSpec() {
		return None
	}
	return s.everyE2EFile()[file] // a spec in an unusual place may import it
}

func (s *Suite) areaOf(file string) area {
	at := s.placeOf(file)
	return area{Root: at.root, Everywhere: at.application && (at.testFolder || s.ownFramework(file) != None)}
}

// members gives the E2E files that are found in an area, with those that they import.
func (s *Suite) members(searched area) map[string]Framework {
	return s.areas.Get(searched, func() map[string]Framework {
		return s.withImports(filter(source.Below(s.listed, searched.Root), func(file string) bool {
			return IsSource(file) && s.placeOf(file).root == searched.Root && s.isSeed(file, searched.Everywhere)
		}))
	})
}

// All gives every E2E file of the project, sorted. Unlike Around, it looks into every file that a runner may run.
func (s *Suite) All() []string { return slices.Sorted(maps.Keys(s.everyE2EFile())) }

func (s *Suite) everyE2EFile() map[string]Framework {
	return s.areas.Get(area{}, func() map[string]Framework {
		return s.withImports(filter(s.listed, func(file string) bool { return s.mayBeRun(file) && s.ownFramework(file) != None }))
	})
}

func (s *Suite) isSeed(file string, everywhere bool) bool {
	return IsSource(file) && s.inTestPlace(file, everywhere) && s.ownFramework(file) != None
}

// withImports adds to some E2E files all those that they import, directly or not.
func (s *Suite) withImports(seeds []string) map[string]Framework {
	found := make(map[string]Framework, len(seeds))
	for _, seed := range seeds {
		found[seed] = s.ownFramework(seed)
	}
	for queue := slices.Clone(seeds); len(queue) > 0; queue = queue[1:] {
		for _, imported := range s.Imports(queue[0]) {
			if _, known := found[imported]; known {
				continue
			}
			framework := s.ownFramework(imported)
			if framework == None && s.isHelper(imported, queue[0]) {
				framework = found[queue[0]]
			}
			if framework != None {
				found[imported] = framework
				queue = append(queue, imported)
			}
		}
	}
	return found
}

// Around gives every E2E file of the suite that a file belongs to, sorted: those of its framework and its config.
func (s *Suite) Around(file string) []string {
	key := suiteKey{s.areaOf(file), s.Framework(file), s.Config(file)}
	if key.Framework == None {
		return nil
	}
	around := s.suites.Get(key, func() []string { return s.suiteFiles(key) })
	if source.Listed(around, file) {
		return around
	}
	// It lies where nothing suggested a suite, so its neighbours are the best guess.
	around = s.strays.Get(strayKey{key, path.Dir(file)}, func() []string {
		neighbours := filter(source.Below(s.listed, path.Dir(file)), func(other string) bool {
			return path.Dir(other) == path.Dir(file) && s.ownFramework(other) == key.Framework
		})
		return source.SortedSet(slices.AppendSeq(slices.Clone(around), maps.Keys(s.withImports(neighbours))))
	})
	if source.Listed(around, file) {
		return around
	}
	return source.SortedSet(append(slices.Clone(around), file))
}

func (s *Suite) suiteFiles(key suiteKey) []string {
	areas := []area{key.Area}
	if found := s.configAt(key.Config); found != nil {
		areas = append(areas, area{Root: s.placeOf(found.file).root})
		for _, folder := range found.Folders {
			areas = append(areas, area{Root: s.resolver.PackageRoot(folder + "/spec")})
		}
	}
	var seeds []string
	for _, each := range areas {
		for file, framework := range s.members(each) {
			// Configs in one folder are variants of one suite.
			if s.ownFramework(file) == key.Framework && path.Dir(s.configFor(file, framework)) == path.Dir(key.Config) {
				seeds = append(seeds, file)
			}
		}
	}
	return slices.Sorted(maps.Keys(s.withImports(source.SortedSet(seeds))))
}

// Imports gives the project files that a file imports, in source order.
func (s *Suite) Imports(file string) []string {
	return s.imports.Get(file, func() (imported []string) {
		seen := map[string]bool{}
		for _, specifier := range s.traitsOf(file).Imports {
			if isPlaywrightTest(specifier) || isPlaywrightLibrary(specifier) || specifier == "cypress" {
				continue
			}
			if target, ok := s.resolver.Resolve(file, specifier); ok && !seen[target] {
				seen[target] = true
				imported = append(imported, target)
			}
		}
		return imported
	})
}

// filter keeps the order of files, and tests them on all cores.
func filter(files []string, keep func(string) bool) []string {
	kept := make([]string, len(files))
	work.Each(len(files), func(i int) {
		if keep(files[i]) {
			kept[i] = files[i]
		}
	})
	return slices.DeleteFunc(kept, func(file string) bool { return file == "" })
}
