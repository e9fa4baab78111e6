package resolve

import (
	"encoding/json"
	"path"
	"reflect"
	"slices"
	"strings"

	"github.com/tailscale/hujson"

	"e2e-review/scanner/source"
)

type tsconfig struct {
	Extends         any // one specifier or several
	References      []struct{ Path string }
	CompilerOptions struct {
		BaseURL *string
		RootDir string
		Paths   map[string][]string
	}
}

// aliases is what a tsconfig and those that it extends say about specifiers that are not relative.
type aliases struct {
	folder      string // of the config that was asked for, which ${configDir} means
	baseURL     string // "" when unset
	paths       map[string][]string
	pathsFolder string // of the config that declares paths
}

// aliasSetsFor gives the config that the runner names, then the nearest. Outer ones follow, because the bundlers of test
// runners often use those.
func (r *Resolver) aliasSetsFor(from string) (sets []*aliases) {
	if r.TSConfigFor != nil {
		if named := r.configFile(r.TSConfigFor(from)); named != "" {
			sets = slices.Clone(r.aliasSets.Get(named, func() []*aliases { return r.loadAliasSets(named) }))
		}
	}
	for folder := range source.Folders(from) {
		sets = append(sets, r.aliasSets.Get(folder, func() []*aliases {
			return r.loadAliasSets(path.Join(folder, "tsconfig.json"), path.Join(folder, "jsconfig.json"), path.Join(folder, "tsconfig.base.json"))
		})...)
	}
	return sets
}

func (r *Resolver) byAlias(from, specifier string) destination {
	var result destination
	for _, set := range r.aliasSetsFor(from) {
		targets, star, _ := matchPattern(set.paths, specifier)
		for _, target := range targets {
			if file := r.probe(set.locate(set.pathsBase(), strings.Replace(target, "*", star, 1))); file != "" {
				return destination{file, true}
			}
			// The pattern "*" fits outside packages too.
			result.Local = result.Local || star != specifier && !source.InDependencies(target)
		}
		if set.baseURL != "" {
			if file := r.probe(path.Join(set.baseURL, specifier)); file != "" && !isToolSettings(file, specifier) {
				return destination{file, true}
			}
		}
	}
	return result
}

// isToolSettings reports whether a file only shares its name with a package, as cypress.json does with cypress.
func isToolSettings(file, specifier string) bool { return path.Base(file) == specifier+".json" }

func (a *aliases) pathsBase() string {
	if a.baseURL != "" {
		return a.baseURL
	}
	return a.pathsFolder
}

func (a *aliases) locate(base, target string) string {
	if rest, found := strings.CutPrefix(target, "${configDir}"); found {
		return path.Join(a.folder, rest)
	}
	return path.Join(base, target)
}

// loadAliasSets reads some configs, and the projects that they refer to.
func (r *Resolver) loadAliasSets(queue ...string) []*aliases {
	var sets []*aliases
	for i := 0; i < len(queue); i++ {
		set := &aliases{folder: path.Dir(queue[i])}
		for _, reference := range r.inherit(set, queue[i], map[string]bool{}).References {
			// A project in another package has aliases of its own, which do not hold here.
			file := r.configFile(path.Join(set.folder, reference.Path))
			if file != "" && !slices.Contains(queue, file) && r.PackageRoot(file) == r.PackageRoot(queue[i]) {
				queue = append(queue, file)
			}
		}
		if set.baseURL != "" || set.paths != nil {
			sets = append(sets, set)
		}
	}
	return sets
}

// inherit fills what set still lacks from a config, then from those that it extends, last first.
func (r *Resolver) inherit(set *aliases, file string, seen map[string]bool) tsconfig {
	var config tsconfig
	if seen[file] {
		return config
	}
	seen[file] = true
	r.readJSON(file, &config)
	options := config.CompilerOptions
	if set.baseURL == "" && options.BaseURL != nil {
		set.baseURL = set.locate(path.Dir(file), *options.BaseURL)
	}
	if set.paths == nil && options.Paths != nil {
		set.paths, set.pathsFolder = options.Paths, path.Dir(file)
	}
	for _, specifier := range slices.Backward(stringLeaves(config.Extends)) {
		r.inherit(set, r.extendedConfig(file, specifier), seen)
	}
	return config
}

func (r *Resolver) extendedConfig(from, specifier string) string {
	if isRelative(specifier) {
		return r.configFile(path.Join(path.Dir(from), specifier))
	}
	manifest, subpath := r.workspacePackage(from, specifier)
	if manifest == nil {
		return ""
	}
	if file := r.configFile(path.Join(manifest.Folder, subpath)); file != "" {
		return file
	}
	return r.packageFile(manifest, subpath)
}

func (r *Resolver) configFile(target string) string {
	if target == "" {
		return ""
	}
	for _, file := range []string{target, target + ".json", path.Join(target, "tsconfig.json")} {
		if source.Listed(r.listed, file) {
			return file
		}
	}
	return ""
}

// SameSettings reports whether a JSON file says the same about imports in another snapshot as in this one.
func (r *Resolver) SameSettings(other *Resolver, file string) bool {
	if name := path.Base(file); name != manifestName && !strings.Contains(name, "config") {
		return true
	}
	var here, there struct {
		tsconfig
		Name, Source, Module, Main, Exports, Imports any
	}
	r.readJSON(file, &here)
	other.readJSON(file, &there)
	return reflect.DeepEqual(here, there)
}

// readJSON fills in what it can. Imports that needed a broken file stay unresolved, and are reported as that.
func (r *Resolver) readJSON(name string, into any) {
	if !source.Listed(r.listed, name) {
		return
	}
	file, err := r.files.Open(name)
	if err != nil || json.Unmarshal([]byte(file.Text), into) == nil {
		return
	}
	if standard, err := hujson.Standardize([]byte(file.Text + "\n")); err == nil {
		_ = json.Unmarshal(standard, into) // a field of the wrong type costs only itself
	}
}
