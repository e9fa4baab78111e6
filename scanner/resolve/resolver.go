// Package resolve turns names into declarations, and import specifiers into files.
package resolve

import (
	"errors"
	"io/fs"
	"path"
	"slices"
	"strings"
	"sync"

	"e2e-review/scanner/reuse"
	"e2e-review/scanner/source"
)

// Resolver turns import specifiers into files of a snapshot. It never looks in node_modules, and is safe for
// concurrent use.
type Resolver struct {
	// TSConfigFor gives the tsconfig that a test runner is told to use for a file, or "". It may be nil.
	TSConfigFor func(file string) string

	files         *source.Files
	listed        []string
	resolved      reuse.Memo[importSite, destination]
	aliasSets     source.Memo[string, []*aliases]
	manifests     source.Memo[string, *Manifest]
	sourceFolders source.Memo[*Manifest, string]
	roots         source.Memo[string, string]
	workspaces    func() map[string][]*Manifest
}

type importSite struct{ Folder, Specifier string }

// destination is where an import leads. It may be local, that is meant to be in the project, and yet have no file.
type destination struct {
	File  string
	Local bool
}

// NewResolver answers from the snapshot's list of files.
func NewResolver(files *source.Files, listed []string) *Resolver {
	r := &Resolver{files: files, listed: listed}
	r.workspaces = sync.OnceValue(r.indexPackages)
	return r
}

// FileMemo gives the manifests, each of which rests on its own file.
func (r *Resolver) FileMemo() reuse.Shareable { return &r.manifests }

// LayoutMemos gives what rests on the list of files, on which of those exist, and on the files that hold settings.
func (r *Resolver) LayoutMemos() []reuse.Shareable {
	return []reuse.Shareable{&r.resolved, &r.aliasSets, &r.sourceFolders, &r.roots, reuse.Field(&r.workspaces)}
}

// Resolve gives the project file that a specifier means in the file from.
func (r *Resolver) Resolve(from, specifier string) (path string, ok bool) {
	file := r.destination(from, specifier).File
	return file, file != ""
}

// IsLocal reports whether a specifier is meant to be a project file, as opposed to an outside package.
func (r *Resolver) IsLocal(from, specifier string) bool { return r.destination(from, specifier).Local }

func (r *Resolver) destination(from, specifier string) destination {
	return r.resolved.Get(importSite{source.FolderOf(from), specifier}, func() destination {
		specifier, _, _ := strings.Cut(specifier, "?") // a bundler's query
		switch {
		case specifier == "" || strings.HasPrefix(specifier, "node:") || source.InDependencies(specifier):
			return destination{}
		case isRelative(specifier):
			return destination{r.probeRelative(path.Dir(from), specifier), true}
		}
		local := hasAliasPrefix(specifier)
		for _, lookUp := range []func(from, specifier string) destination{r.byAlias, r.byPackageImports, r.byPackageName} {
			found := lookUp(from, specifier)
			if found.File != "" {
				return destination{found.File, true}
			}
			local = local || found.Local
		}
		return destination{Local: local}
	})
}

// IsPackageName reports whether a specifier could name a published package.
func IsPackageName(specifier string) bool {
	return specifier != "" && !isRelative(specifier) && !hasAliasPrefix(specifier)
}

func isRelative(specifier string) bool {
	first, _, _ := strings.Cut(specifier, "/")
	return first == "." || first == ".."
}

// hasAliasPrefix reports whether no published package could have this name.
func hasAliasPrefix(specifier string) bool {
	return strings.HasPrefix(specifier, "@/") || specifier[0] == '~' || specifier[0] == '/'
}

var (
	// probedExtensions are in Playwright's order. Cypress's bundler also takes JavaScript before TypeScript.
	probedExtensions = []string{".js", ".ts", ".jsx", ".tsx", ".cjs", ".mjs", ".cts", ".mts", ".json", ".d.ts"}
	// compiledFrom lists the sources that TypeScript lets one import by the name of their output.
	compiledFrom = map[string][]string{
		".js": {".jsx", ".ts", ".tsx", ".d.ts"}, ".jsx": {".tsx"}, ".mjs": {".mts"}, ".cjs": {".cts"},
	}
)

func (r *Resolver) probeRelative(folder, specifier string) string {
	target := path.Join(folder, specifier)
	if last := path.Base(specifier); last == "." || last == ".." || strings.HasSuffix(specifier, "/") {
		return r.probeFolder(target)
	}
	return r.probe(target)
}

// probe gives the file that a path stands for, with or without extension, or as a folder.
func (r *Resolver) probe(target string) string {
	file, index := r.probeFile(target), r.probeFolder(target)
	return r.firstOnDisk([]string{file, index})
}

func (r *Resolver) probeFolder(folder string) string {
	if len(source.Below(r.listed, folder)) == 0 {
		return ""
	}
	if manifest := r.Manifest(folder); manifest != nil {
		return r.mainFile(manifest)
	}
	return r.probeFile(path.Join(folder, "index"))
}

func (r *Resolver) probeFile(target string) string {
	var found []string
	try := func(stem string, extensions ...string) {
		for _, extension := range extensions {
			if source.Listed(r.listed, stem+extension) {
				found = append(found, stem+extension)
			}
		}
	}
	extension := path.Ext(target)
	try(target, "")
	try(strings.TrimSuffix(target, extension), compiledFrom[extension]...)
	try(target, probedExtensions...)
	return r.firstOnDisk(found)
}

// firstOnDisk gives the first candidate that exists. Git goes on listing a renamed file until the change is staged.
func (r *Resolver) firstOnDisk(candidates []string) string {
	candidates = slices.DeleteFunc(candidates, func(file string) bool { return file == "" })
	for i, file := range candidates {
		if i == len(candidates)-1 {
			return file
		}
		if _, err := r.files.Open(file); !errors.Is(err, fs.ErrNotExist) {
			return file
		}
	}
	return ""
}

// matchPattern picks the key that fits a specifier as TypeScript and Node do: an exact one, else the one with the
// longest text before its star. It gives the key's value and what the star stood for.
func matchPattern[V any](patterns map[string]V, specifier string) (value V, star string, ok bool) {
	if exact, found := patterns[specifier]; found {
		return exact, "", true
	}
	best := ""
	for pattern, candidate := range patterns {
		prefix, suffix, starred := strings.Cut(pattern, "*")
		rest, starts := strings.CutPrefix(specifier, prefix)
		middle, ends := strings.CutSuffix(rest, suffix)
		longest := strings.Index(best, "*")
		isBetter := len(prefix) > longest || len(prefix) == longest && len(pattern) > len(best)
		if starred && starts && ends && isBetter {
			best, value, star = pattern, candidate, middle
		}
	}
	return value, star, best != ""
}
