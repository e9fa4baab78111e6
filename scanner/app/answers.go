package app

import (
	"crypto/sha256"
	"encoding/json"
	"maps"
	"slices"

	"e2e-review/scanner/reuse"
)

// answer is the result of a question, as plain data that a later scan can reuse. A question sets only one of the
// fields before Consulted.
type answer struct {
	Effect     Effect
	Access     Access
	Guard      Guard
	Runner     Runner
	Yes        bool
	Count      int
	Candidates []candidate

	Consulted []string
}

// ask computes the answer to a question once. It hands compute an App of its own, to learn which files it consults.
// Only a question's hash is kept, since a test may look for a credential.
func (a *App) ask(question []any, compute func(*App) answer) answer {
	encoded, _ := json.Marshal(question) // it is plain data
	hash := sha256.Sum256(encoded)
	found := a.answers.Get(string(hash[:16]), func() answer {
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

// Memos gives what the app keeps, by what it rests on.
func (a *App) Memos() []reuse.Group {
	return []reuse.Group{
		{Basis: reuse.OwnFile, Memos: []reuse.Shareable{&a.read}},
		{Basis: reuse.SomeFiles, RestsOn: isSearched, Memos: []reuse.Shareable{reuse.Field(&a.files), reuse.Field(&a.views), reuse.Field(&a.others)}},
		{Basis: reuse.Derived, RestsOn: a.mayHaveRead, Memos: []reuse.Shareable{&a.answers, &a.documents, &a.routers, &a.summaries, &a.reaches}},
	}
}

func isSearched(file string) bool { return takeInventory([]string{file}).size() > 0 }

func (a *App) mayHaveRead(file string) bool {
	return isSearched(file) || a.read.MayHaveHad(file) && !a.project.StandsAlone(file)
}

func (a *App) noteRead(file string) { a.read.Get(file, func() bool { return true }) }
