// Package app answers questions about the application's source: which element a locator finds, what its handler
// does, which data a component leaves out, and which routes need a sign-in. Questions and answers are plain data.
//
// Nothing is read until a question needs it. Raw text is searched first, and only the files that matter are parsed.
// The source is never run, and where it leaves a question open, the answer is the zero value.
package app

import (
	"strings"
	"sync"

	"e2e-review/scanner/flow"
	"e2e-review/scanner/reuse"
	"e2e-review/scanner/source"
	"e2e-review/scanner/syntax"
)

// App is the application of one snapshot. It is safe for concurrent use.
type App struct {
	*shared
	consulted source.Memo[string, bool]
}

// shared is what all questions have in common.
type shared struct {
	project *flow.Project
	files   func() inventory
	views   *index // of the files that can hold markup
	others  *index

	answers reuse.Memo[string, answer]
	read    reuse.Memo[string, bool] // the files that were read for them, other than in a search

	documents source.Memo[string, *document]
	routers   source.Memo[string, []string]
	summaries source.Memo[string, summary]
	reaches   source.Memo[reach, bool]
	items     source.Memo[Item, map[string]Constant]
}

// Place is a range in one of the app's files.
type Place struct {
	File string
	Span source.Span
}

// Exists reports whether p is not the zero Place.
func (p Place) Exists() bool { return p.File != "" }

func placeOf(n syntax.Node) Place { return Place{n.Path(), n.Span()} }

// New reads nothing.
func New(project *flow.Project) *App {
	files := sync.OnceValue(func() inventory { return takeInventory(project.Listed) })
	return &App{shared: &shared{
		project: project, files: files,
		views:  &index{files: project.Files, sought: map[string]bool{}, paths: func() []string { return files().views }},
		others: &index{files: project.Files, sought: map[string]bool{}, paths: func() []string { return files().others }},
	}}
}

// Exists reports whether the snapshot holds any source of an application.
func (a *App) Exists() bool { return a.size() > 0 }

// IsSmall reports whether the app is small enough to search even where a finding is unlikely.
func (a *App) IsSmall() bool {
	const most = 100
	return a.size() <= most
}

func (a *App) size() int {
	return a.ask([]any{"size"}, func(a *App) answer { return answer{Count: a.files().size()} }).Count
}

func set(names string) map[string]bool {
	members := map[string]bool{}
	for name := range strings.FieldsSeq(names) {
		members[name] = true
	}
	return members
}
