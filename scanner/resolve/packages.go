package resolve

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"e2e-review/scanner/source"
	"e2e-review/scanner/work"
)

const manifestName = "package.json"

// Manifest is a package.json.
type Manifest struct {
	Folder                        string `json:"-"`
	Name                          string
	Source, Module, Main, Types   string
	Exports, Imports, Workspaces  any
	Files, Private                any
	Scripts                       map[string]string
	Dependencies, DevDependencies map[string]string
}

// IsLibrary reports whether a package offers an API to code outside the project.
func (m *Manifest) IsLibrary() bool {
	hasEntryPoint := m.Exports != nil || m.Files != nil || m.Main != "" || m.Module != ""
	return m.Private != true && m.Name != "" && hasEntryPoint
}

// PackageRoot gives the folder of the nearest package.json around a file, or ".".
func (r *Resolver) PackageRoot(file string) string {
	folder := path.Dir(file)
	return r.roots.Get(folder, func() string {
		if folder == path.Dir(folder) || source.Listed(r.listed, folder+"/"+manifestName) {
			return folder
		}
		return r.PackageRoot(folder)
	})
}

// Manifest gives the package.json that lies directly in a folder, or nil.
func (r *Resolver) Manifest(folder string) *Manifest {
	file := path.Join(folder, manifestName)
	if !source.Listed(r.listed, file) {
		return nil
	}
	return r.manifests.Get(file, func() *Manifest {
		manifest := &Manifest{Folder: folder}
		r.readJSON(file, manifest)
		return manifest
	})
}

func (r *Resolver) indexPackages() map[string][]*Manifest {
	files := slices.DeleteFunc(slices.Clone(r.listed), func(file string) bool { return path.Base(file) != manifestName })
	manifests := make([]*Manifest, len(files))
	work.Each(len(files), func(i int) { manifests[i] = r.Manifest(path.Dir(files[i])) })
	byName := map[string][]*Manifest{}
	for _, manifest := range manifests {
		byName[manifest.Name] = append(byName[manifest.Name], manifest)
	}
	return byName
}

func (r *Resolver) byPackageImports(from, specifier string) destination {
	if specifier[0] != '#' {
		return destination{}
	}
	manifest := r.Manifest(r.PackageRoot(from))
	if manifest == nil {
		return destination{Local: true}
	}
	patterns, _ := manifest.Imports.(map[string]any)
	targets := mapped(patterns, specifier)
	if len(targets) > 0 && !slices.ContainsFunc(targets, isRelative) {
		return r.byPackageName(from, targets[0])
	}
	return destination{r.firstTarget(manifest, targets), true}
}

func (r *Resolver) byPackageName(from, specifier string) destination {
	manifest, subpath := r.workspacePackage(from, specifier)
	if manifest == nil {
		return destination{}
	}
	return destination{r.packageFile(manifest, subpath), true}
}

// workspacePackage gives the project's own package that a specifier names, and the rest as "." or "./rest".
func (r *Resolver) workspacePackage(from, specifier string) (*Manifest, string) {
	parts := strings.SplitAfter(specifier, "/")
	length := 1
	if strings.HasPrefix(specifier, "@") {
		length = min(2, len(parts))
	}
	name := strings.TrimSuffix(strings.Join(parts[:length], ""), "/")
	subpath := "." + specifier[len(name):]

	declarer, version := r.dependency(from, name)
	protocol, location, _ := strings.Cut(version, ":")
	if protocol == "file" || protocol == "link" || protocol == "portal" {
		return r.Manifest(path.Join(declarer, location)), subpath
	}
	fromRegistry := version != "" && version != "*" && protocol != "workspace"
	if fromRegistry && !r.inWorkspace(from) {
		return nil, ""
	}
	sameName := r.workspaces()[name]
	for folder := range source.Folders(from) {
		for _, manifest := range sameName {
			// A package can import itself only through its exports; a test folder is often named after its runner.
			isOwn := manifest.Folder == r.PackageRoot(from)
			if source.Within(folder, manifest.Folder) && (!isOwn || manifest.Exports != nil) {
				return manifest, subpath
			}
		}
	}
	return nil, ""
}

// dependency gives the nearest package around a file that depends on name, and the version that it asks for.
func (r *Resolver) dependency(from, name string) (folder, version string) {
	for folder := range source.Folders(from) {
		if manifest := r.Manifest(folder); manifest != nil {
			for _, versions := range []map[string]string{manifest.Dependencies, manifest.DevDependencies} {
				if version, found := versions[name]; found {
					return folder, version
				}
			}
		}
	}
	return "", ""
}

func (r *Resolver) inWorkspace(file string) bool {
	for folder := range source.Folders(file) {
		if manifest := r.Manifest(folder); manifest != nil && manifest.Workspaces != nil {
			return true
		}
		for _, name := range []string{"pnpm-workspace.yaml", "lerna.json", "rush.json"} {
			if source.Listed(r.listed, path.Join(folder, name)) {
				return true
			}
		}
	}
	return false
}

func (r *Resolver) packageFile(manifest *Manifest, subpath string) string {
	patterns, _ := manifest.Exports.(map[string]any)
	if !slices.ContainsFunc(slices.Collect(maps.Keys(patterns)), isRelative) {
		patterns = map[string]any{".": manifest.Exports}
	}
	if file := r.firstTarget(manifest, mapped(patterns, subpath)); file != "" {
		return file
	}
	if subpath == "." {
		return r.mainFile(manifest)
	}
	return r.firstTarget(manifest, []string{subpath, subpath + "/index"})
}

func (r *Resolver) mainFile(manifest *Manifest) string {
	return r.firstTarget(manifest, []string{manifest.Source, manifest.Module, manifest.Main, manifest.Types, "index"})
}

var outputFolders = []string{"dist", "build", "lib", "out", "esm", "es", "cjs", "types"}

// firstTarget gives the first of a package's entry files that exists, or else the source that it is built from.
func (r *Resolver) firstTarget(manifest *Manifest, targets []string) string {
	sources := r.sourceFolder(manifest)
	for _, target := range targets {
		if target == "" {
			continue
		}
		built := path.Clean(strings.TrimSuffix(target, ".d.ts"))
		candidates := []string{built}
		for rest, isOutput := built, true; isOutput; {
			stem := strings.TrimSuffix(rest, path.Ext(rest))
			candidates = append(candidates, path.Join(sources, rest), path.Join(sources, stem), "src/"+stem, stem, rest+"/index")
			var first string
			first, rest, _ = strings.Cut(rest, "/")
			isOutput = rest != "" && slices.Contains(outputFolders, first)
		}
		for _, candidate := range candidates {
			if file := r.probeFile(path.Join(manifest.Folder, candidate)); file != "" {
				return file
			}
		}
	}
	return ""
}

func (r *Resolver) sourceFolder(manifest *Manifest) string {
	return r.sourceFolders.Get(manifest, func() string {
		var config tsconfig
		r.readJSON(path.Join(manifest.Folder, "tsconfig.json"), &config)
		return cmp.Or(config.CompilerOptions.RootDir, "src")
	})
}

// mapped gives the targets of a subpath in an exports or imports map.
func mapped(patterns map[string]any, subpath string) []string {
	value, star, _ := matchPattern(patterns, subpath)
	targets := stringLeaves(value)
	for i, target := range targets {
		targets[i] = strings.ReplaceAll(target, "*", star)
	}
	return targets
}

// conditions are in rising order of preference; any other comes last.
var conditions = []string{"types", "default", "require", "import", "node", "source"}

// stringLeaves flattens a string, a list, or a map of conditions.
func stringLeaves(value any) []string {
	var leaves []string
	switch value := value.(type) {
	case string:
		return []string{value}
	case []any:
		for _, each := range value {
			leaves = append(leaves, stringLeaves(each)...)
		}
	case map[string]any:
		keys := slices.Sorted(maps.Keys(value))
		slices.SortStableFunc(keys, func(a, b string) int { return slices.Index(conditions, b) - slices.Index(conditions, a) })
		for _, key := range keys {
			leaves = append(leaves, stringLeaves(value[key])...)
		}
	}
	return leaves
}
