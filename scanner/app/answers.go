package app

import (
	"fmt"
	"maps"
	"slices"

	"e2e-review/scanner/cache"
)

// answer is the result of a question, as plain data that a later scan can reuse. A question sets only one of the
// fields before Consulted.
type answer struct {
	Effect Effect
	Access Access
	Guard  Guard
	Runner Runner
	Yes    bool
	Count  int

	Consulted []string
}

// ask computes the answer to a question once. It hands compute an App of its own, to learn which files it consults.
func (a *App) ask(question []any, compute func(*App) answer) answer {
	found := a.answers.Get(fmt.Sprintf("%q", question), func() answer {
		inner := &App{shared: a.shared}
		result := compute(inner)
		result.Consulted = inner.Consulted()
		return result
	})
	for _, file := range found.Consulted {
		a.consult(file)
	}
	return found
}

// Consulted gives the files that the answers so far were taken from, sorted. It may not run beside a question.
func (a *App) Consulted() []string { return slices.Sorted(maps.Keys(maps.Collect(a.consulted.All))) }

func (a *App) consult(file string) { a.consulted.Get(file, func() bool { return true }) }

// Memos gives the answers. They hold while the project's layout stays the same, and no file changes that they rest on.
func (a *App) Memos() []cache.Keeper { return []cache.Keeper{&a.answers, &a.read} }

// RestsOn reports whether the answers of an earlier scan may depend on a file's text.
func (a *App) RestsOn(file string) bool {
	_, wasRead := a.read.Earlier(file)
	return wasRead || takeInventory([]string{file}).size() > 0
}

func (a *App) noteRead(file string) { a.read.Get(file, func() bool { return true }) }

// Borrow shares the searches of another snapshot's app, unless one of its files is among those that differ. It shares
// the answers too, if only specs differ that nothing can import, and both snapshots have one layout.
func (a *App) Borrow(other *App, changed []string) {
	if takeInventory(changed).size() > 0 {
		return
	}
	a.views, a.others = other.views, other.others
	if a.project.Suite == other.project.Suite && !slices.ContainsFunc(changed, func(file string) bool { return !a.project.StandsAlone(file) }) {
		a.shared = other.shared
	}
}
