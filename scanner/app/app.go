// Package app answers questions about the application's source: which element a locator finds, what its handler
// does, which data a component leaves out, and which routes need a sign-in. Questions and answers are plain data.
//
// Nothing is read until a question needs it. Raw text is searched first, and only the files that matter are parsed.
// The source is never run, and an answer that it does not settle is no answer.
package app

import (
	"path"
	"slices"
	"strings"
	"sync"

	"e2e-review/scanner/cache"
	"e2e-review/scanner/flow"
	"e2e-review/scanner/resolve"
	"e2e-review/scanner/source"
	"e2e-review/scanner/syntax"
)

// App is the application of one snapshot. It is safe for concurrent use.
type App struct {
	*knowledge
	consulted
}

// knowledge is what all questions share.
type knowledge struct {
	answers
	project *flow.Project
	files   func() inventory
	views   *index // of the files that can hold markup
	others  *index

	documents source.Memo[string, *document]
	routers   source.Memo[string, []string]
	links     source.Memo[link, bool]
	outlines  source.Memo[string, outline]
}

// Place is a range in one of the app's files.
type Place struct {
	File string
	Span source.Span
}

// Exists reports whether p is not the zero Place.
func (p Place) Exists() bool { return p.File != "" }

func placeOf(n syntax.Node) Place { return Place{n.Path(), n.Span()} }

// New reads nothing. With a store, its searches start from what earlier scans have saved.
func New(project *flow.Project, store *cache.Store) *App {
	a := &App{knowledge: &knowledge{project: project}}
	a.files = sync.OnceValue(func() inventory {
		listed, _ := project.Files.List() // the project could not have been opened without it
		return takeInventory(listed)
	})
	a.views = &index{files: project.Files, store: store, name: "views"}
	a.others = &index{files: project.Files, store: store, name: "others"}
	a.views.paths = func() []string { return a.files().views }
	a.others.paths = func() []string { return a.files().others }
	return a
}

// Borrow shares the searches of another snapshot's app, unless one of its files is among those that differ. It shares
// the answers too, if only specs differ that nothing can import, and both snapshots have one layout.
func (a *App) Borrow(other *App, changed []string) {
	if differing := takeInventory(changed); len(differing.views)+len(differing.others) > 0 {
		return
	}
	a.views, a.others = other.views, other.others
	if a.project.Suite == other.project.Suite && !slices.ContainsFunc(changed, func(file string) bool { return !a.project.StandsAlone(file) }) {
		a.knowledge = other.knowledge
	}
}

// Exists reports whether the snapshot holds any source of an application.
func (a *App) Exists() bool { return a.size() > 0 }

// IsSmall reports whether the app is cheap enough to search on a mere chance.
func (a *App) IsSmall() bool {
	const most = 100
	return a.size() <= most
}

func (a *App) size() int {
	return a.sizes.Get(true, func() int { return len(a.files().views) + len(a.files().others) })
}

// document is a parsed file of the app.
type document struct {
	module   *resolve.Module // its script; never nil, but empty if the file cannot be read
	elements func() []*element
	isRead   bool
}

// maxParsed is the size in bytes past which a file is taken to be generated.
const maxParsed = 300 << 10

func (a *App) open(file string) *document {
	d := a.documents.Get(file, func() *document {
		a.noteRead(file)
		d := &document{module: &resolve.Module{}, elements: func() []*element { return nil }}
		opened, err := a.project.Files.Open(file)
		if err != nil || len(opened.Text) > maxParsed {
			return d
		}
		d.isRead = true
		if isTemplate(file) {
			page := readMarkup(file, opened.Text, 0)
			if tree, err := syntax.Parse(&source.File{Path: file, Text: page.script(opened.Text)}); err == nil {
				d.module = resolve.NewModule(tree)
			}
			d.elements = sync.OnceValue(func() []*element { return append(page.elements, scriptElements(d.root())...) })
		} else if module, err := a.project.Module(file); err == nil {
			d.module, d.elements = module, sync.OnceValue(func() []*element { return scriptElements(d.root()) })
		}
		return d
	})
	if d.isRead {
		a.consult(file)
	}
	return d
}

func (d *document) root() syntax.Node {
	if d.module.Tree == nil {
		return syntax.Node{}
	}
	return d.module.Tree.Root()
}

// imported gives the file that a specifier means, or "".
func (a *App) imported(from, specifier string) string {
	resolver := a.project.Resolver
	file, _ := resolver.Resolve(from, specifier)
	if alias, rest, _ := strings.Cut(specifier, "/"); file == "" {
		// A bundler's own config, which is not read, nearly always gives these aliases their usual meaning.
		for _, folder := range usualAliases[alias] {
			if file, ok := resolver.Resolve(path.Join(resolver.PackageRoot(from), "package.json"), folder+rest); ok {
				return file
			}
		}
	}
	return file
}

var usualAliases = map[string][]string{"@": {"./src/", "./"}, "~": {"./src/", "./app/", "./"}, "$lib": {"./src/lib/"}}

func set(names string) map[string]bool {
	members := map[string]bool{}
	for name := range strings.FieldsSeq(names) {
		members[name] = true
	}
	return members
}
