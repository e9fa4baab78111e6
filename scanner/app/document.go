package app

import (
	"bytes"
	"path"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"e2e-review/scanner/resolve"
	"e2e-review/scanner/source"
	"e2e-review/scanner/syntax"
)

// document is a file of the app. It is parsed when its script or its elements are first needed.
type document struct {
	module   func() *resolve.Module // its script; empty if that cannot be parsed
	elements func() []*element
	guards   func() []syntax.Node // the nodes that mayGuard
}

var unreadable = &document{
	func() *resolve.Module { return &resolve.Module{} }, func() []*element { return nil }, func() []syntax.Node { return nil },
}

// maxParsed is the size in bytes past which a file is taken to be generated.
const maxParsed = 300 << 10

func (a *App) open(file string) *document {
	d := a.documents.Get(file, func() *document {
		a.noteRead(file)
		opened, err := a.project.Files.Open(file)
		if err != nil || len(opened.Text) > maxParsed || source.IsScript(file) && source.IsMinified(opened.Text) {
			return unreadable
		}
		return a.newDocument(file, opened.Text)
	})
	if d != unreadable {
		a.consult(file)
	}
	return d
}

func (a *App) newDocument(file, script string) *document {
	var page markup
	if isTemplate(file) {
		page = readMarkup(file, script, 0)
		script = page.script(script)
	}
	d := &document{}
	d.module = sync.OnceValue(func() *resolve.Module {
		if !isTemplate(file) {
			if module, err := a.project.Module(file); err == nil {
				return module
			}
		} else if tree, err := syntax.Parse(&source.File{Path: file, Text: script}); err == nil {
			return resolve.NewModule(tree)
		}
		return &resolve.Module{}
	})
	d.elements = sync.OnceValue(func() []*element {
		if !mayCreateElements(script) {
			return page.elements
		}
		return append(page.elements, scriptElements(d.root())...)
	})
	d.guards = sync.OnceValue(func() []syntax.Node { return d.root().FindAll(mayGuard) })
	return d
}

func (d *document) root() syntax.Node {
	if d.module().Tree == nil {
		return syntax.Node{}
	}
	return d.module().Tree.Root()
}

// peek shows a file's text to look, without keeping it. A file that cannot be read is passed over.
func peek(files *source.Files, file string, look func(text []byte)) {
	_ = files.Peek(file, func(saved []byte) { look(decoded(saved)) })
}

func (a *App) peek(file string, look func(text []byte)) {
	a.noteRead(file)
	peek(a.project.Files, file, look)
}

// decoded copies only the few files that may start with a byte-order mark, or end their lines in CR alone.
func decoded(saved []byte) []byte {
	if len(saved) == 0 || saved[0] < utf8.RuneSelf && bytes.IndexByte(saved[:len(saved)-1], '\n') >= 0 {
		return saved
	}
	text, _ := source.Decode(saved)
	if source.EndsLinesWithCR(text) {
		return bytes.ReplaceAll([]byte(text), []byte("\r"), []byte("\n"))
	}
	return []byte(text)
}

// mentions reports whether a file holds any of some texts, without keeping or parsing it.
func (a *App) mentions(file string, texts ...string) (found bool) {
	a.peek(file, func(saved []byte) {
		found = slices.ContainsFunc(texts, func(text string) bool { return bytes.Contains(saved, []byte(text)) })
	})
	return found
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
