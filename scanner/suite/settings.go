package suite

import (
	"path"
	"slices"
	"strings"

	"e2e-review/scanner/resolve"
	"e2e-review/scanner/source"
	"e2e-review/scanner/syntax"
)

// settings is what a runner's config says about files. Its paths start at the project's root.
//
// It is read from the syntax, because running a config abstractly needs to know the suite first. Every value that a
// setting may have counts, and settings that leave files out do not, so it errs towards reviewing a file.
type settings struct {
	Selections   []selection
	Folders      []string // where it says that its specs and support files are
	SupportFiles []string
	TSConfig     string
	// Computed means that only running the config would tell all that it selects.
	Computed bool
}

// selection is a set of files that a runner runs: those in a folder that match a filter.
type selection struct {
	Folder string
	Filter Filter
	// Broad means that the config does not say where its tests are, so that unit tests may match too.
	Broad bool
}

func (s selection) holds(file string) bool {
	if !source.Within(s.Folder, file) {
		return false
	}
	matches, known := s.Filter.Matches("/" + file)
	return matches || !known && isSpecName(file)
}

// The runners' defaults.
var (
	defaultTestMatch   = Filter{Glob: "**/*.{spec,test}.{,c,m}[jt]s{,x}"}
	defaultSpecPattern = Filter{Glob: "**/*.cy.{js,jsx,ts,tsx}"}
	defaultTestFiles   = Filter{Glob: "**/*.*"}
)

// settingsReader reads one config.
type settingsReader struct {
	settings
	module  *resolve.Module
	folder  string
	written map[string][]syntax.Node // the pairs and assignments that set each name
}

func readSettings(file *source.File, framework Framework) settings {
	isJSON := path.Ext(file.Path) == ".json"
	if isJSON {
		file = &source.File{Path: file.Path, Text: "(" + file.Text + "\n)"}
	}
	tree, err := syntax.Parse(file)
	if err != nil {
		return settings{} // the analysis of the config reports it
	}
	r := &settingsReader{module: resolve.NewModule(tree), folder: path.Dir(file.Path), written: map[string][]syntax.Node{}}
	tree.Root().Walk(func(n syntax.Node) bool {
		if n.Is(syntax.Pair) || n.Is(syntax.Shorthand) {
			r.written[n.Name()] = append(r.written[n.Name()], n)
		} else if name := n.Field(syntax.FieldLeft).Name(); n.Is(syntax.Assignment) {
			r.written[name] = append(r.written[name], n)
		}
		return true
	})
	switch {
	case framework == Playwright:
		r.readPlaywright()
	case isJSON:
		r.readOldCypress()
	default:
		r.readCypress()
	}
	r.Computed = slices.ContainsFunc(selectingSettings, r.isComputed) || tree.Root().Find(bringsInSettings).Exists()
	return r.settings
}

var selectingSettings = []string{"testDir", "testMatch", "specPattern"}

func (r *settingsReader) isComputed(name string) bool {
	return slices.ContainsFunc(r.values(r.written[name]), func(filter Filter) bool {
		_, known := filter.Matches("/")
		return !known
	})
}

// bringsInSettings reports whether code takes a config, or a part that may select specs, from somewhere else.
func bringsInSettings(n syntax.Node) bool {
	switch holder := n.Parent(); {
	case n.Is(syntax.Spread) && holder.Is(syntax.Object):
		return !holder.Parent().Is(syntax.Pair) || holder.Parent().Name() == "e2e" || holder.Parent().Name() == "component"
	case !n.Is(syntax.Call):
		return false
	case n.Callee().Name() == "defineConfig":
		return n.Argument(1).Exists() || n.Argument(0).Is(syntax.Call)
	default:
		return holder.Is(syntax.Export) || holder.Is(syntax.Assignment) && holder.Field(syntax.FieldLeft).Name() == "exports"
	}
}

func (r *settingsReader) readPlaywright() {
	inherited := func(name string) []syntax.Node {
		return slices.DeleteFunc(slices.Clone(r.written[name]), func(setting syntax.Node) bool { return isProject(setting.Parent()) })
	}
	folders, filters := r.paths(inherited("testDir")...), r.filters(inherited("testMatch")...)
	own := slices.Concat(r.written["testDir"], r.written["testMatch"])
	own = slices.DeleteFunc(own, func(setting syntax.Node) bool { return !isProject(setting.Parent()) })
	for _, setting := range own {
		project := setting.Parent()
		r.addProject(orElse(r.paths(project.Property("testDir")), folders), orElse(r.filters(project.Property("testMatch")), filters))
	}
	r.addProject(folders, filters)
	r.Folders = orElse(r.paths(r.written["testDir"]...), []string{r.folder})
	if named := r.paths(r.written["tsconfig"]...); len(named) > 0 {
		r.TSConfig = named[0]
	}
}

// isProject tells an entry of `projects` from the config that it inherits from.
func isProject(object syntax.Node) bool {
	return object.Parent().Is(syntax.Array) || object.Property("name").Exists() && !object.Property("projects").Exists()
}

func (r *settingsReader) addProject(folders []string, filters []Filter) {
	for _, folder := range orElse(folders, []string{r.folder}) {
		for _, filter := range orElse(filters, []Filter{defaultTestMatch}) {
			r.add(selection{Folder: folder, Filter: filter, Broad: folder == r.folder})
		}
	}
}

func (r *settingsReader) readCypress() {
	r.add(selection{Folder: r.folder, Filter: defaultSpecPattern})
	for _, glob := range r.paths(r.written["specPattern"]...) {
		folder := fixedFolder(glob)
		r.add(selection{Folder: folder, Filter: Filter{Glob: glob}, Broad: !isCypressName(glob) && r.isAmongSource(folder)})
		if !isCypressName(glob) || !r.isAmongSource(folder) { // other specs are known by name, so their neighbours need not be read
			r.Folders = append(r.Folders, folder)
		}
	}
	r.readCypressFolders()
}

// readOldCypress reads the cypress.json of versions before 10.
func (r *settingsReader) readOldCypress() {
	filters := orElse(r.filters(r.written["testFiles"]...), []Filter{defaultTestFiles})
	integration := orElse(r.paths(r.written["integrationFolder"]...), []string{path.Join(r.folder, "cypress/integration")})
	r.Folders = slices.Concat(integration, r.paths(r.written["componentFolder"]...))
	for _, folder := range r.Folders {
		for _, filter := range filters {
			r.add(selection{Folder: folder, Filter: filter, Broad: r.isAmongSource(folder)})
		}
	}
	r.readCypressFolders()
}

func (r *settingsReader) readCypressFolders() {
	r.SupportFiles = r.paths(r.written["supportFile"]...)
	for _, file := range r.SupportFiles {
		r.Folders = append(r.Folders, fixedFolder(file))
	}
	r.Folders = append(r.Folders, path.Join(r.folder, "cypress"))
}

// isAmongSource reports whether a folder that the config names may hold the application too.
func (r *settingsReader) isAmongSource(folder string) bool {
	return source.Within(folder, r.folder) || slices.Contains(applicationFolders, topFolder(relative(r.folder, folder)+"/"))
}

func (r *settingsReader) add(selected selection) {
	if !slices.Contains(r.Selections, selected) {
		r.Selections = append(r.Selections, selected)
	}
}

// fixedFolder gives the folder that holds all that a path or a glob names.
func fixedFolder(glob string) string {
	if at := strings.IndexAny(glob, "*?{[("); at >= 0 {
		return path.Dir(glob[:at+1])
	} else if IsSource(glob) {
		return path.Dir(glob)
	}
	return glob
}

func orElse[T any](given, fallback []T) []T {
	if len(given) == 0 {
		return fallback
	}
	return given
}

// paths gives the texts that some settings may have, as paths from the root.
func (r *settingsReader) paths(written ...syntax.Node) (paths []string) {
	for _, filter := range r.filters(written...) {
		if filter.Glob != "" {
			paths = append(paths, path.Join(r.folder, filter.Glob))
		}
	}
	return paths
}

// filters gives the texts and regular expressions that some settings may have, as far as they are written out.
func (r *settingsReader) filters(written ...syntax.Node) []Filter {
	return slices.DeleteFunc(r.values(written), func(filter Filter) bool { return filter == computed })
}

func (r *settingsReader) values(written []syntax.Node) (values []Filter) {
	for _, setting := range written {
		values = append(values, r.valuesOf(setting, maxSettingDepth)...)
	}
	return values
}

// computed stands for a value that the config does not write out.
var computed Filter

// maxSettingDepth ends a cycle of constants.
const maxSettingDepth = 12

func (r *settingsReader) valuesOf(n syntax.Node, depth int) (values []Filter) {
	if depth == 0 {
		return []Filter{computed}
	}
	of := func(part syntax.Node) []Filter { return r.valuesOf(part, depth-1) }
	switch n = n.Unwrap(); n.Kind() {
	case syntax.String:
		return []Filter{{Glob: n.StringValue()}}
	case syntax.Regex:
		return []Filter{{Regexp: n.Text()}}
	case syntax.Template:
		glob := substitution().ReplaceAllString(strings.Trim(n.Text(), "`"), "*")
		return []Filter{{Glob: strings.TrimPrefix(glob, "*/")}} // a leading one is mostly the config's own folder
	case syntax.Identifier, syntax.Shorthand:
		return of(r.module.Declarations[n.Text()].Field(syntax.FieldValue))
	case syntax.Pair:
		return of(n.Field(syntax.FieldValue))
	case syntax.Assignment:
		return of(n.Field(syntax.FieldRight))
	case syntax.Ternary:
		return slices.Concat(of(n.Field(syntax.FieldConsequence)), of(n.Field(syntax.FieldAlternative)))
	case syntax.Array, syntax.Spread, syntax.Binary:
		for part := range n.Children() {
			values = append(values, of(part)...)
		}
	case syntax.Call: // such as path.join or require.resolve
		joined := ""
		for argument := range n.Field(syntax.FieldArguments).Children() {
			parts := of(argument)
			if i := slices.IndexFunc(parts, func(part Filter) bool { return part != computed }); i >= 0 {
				joined = path.Join(joined, parts[i].Glob)
			}
		}
		if name := n.Callee().Name(); name != "join" && name != "resolve" {
			values = []Filter{computed}
		}
		values = append(values, Filter{Glob: joined})
	default:
		values = []Filter{computed}
	}
	return values
}

var substitution = source.Regexp(`\$\{[^}]*\}`)
