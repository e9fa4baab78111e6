package app

import (
	"encoding/json"
	"math"
	"slices"
	"strings"

	"e2e-review/scanner/model"
	"e2e-review/scanner/source"
)

// Seed is one field of an item that a test's stub gives to the app.
type Seed struct {
	Endpoint string // the fixed part of the stubbed path
	Item     Item
	Field    string
	Shown    []string // the fields whose text the test looks for
	TestIDs  []string // of the elements that it looks for
	Touched  []string // the stems of the words of its actions
}

// Item is the constant fields of an object, as JSON. A test asks about many fields of one item, and a text is far
// cheaper than a map to compare and to cache with each question.
type Item string

// ItemOf encodes some fields.
func ItemOf(fields map[string]Constant) Item {
	encoded, _ := json.Marshal(fields) // it is plain data
	return Item(encoded)
}

func (i Item) fields() (fields map[string]Constant) {
	_ = json.Unmarshal([]byte(i), &fields) // ItemOf has made it
	return fields
}

// Guard is a condition that keeps a seeded item off the screen.
type Guard struct {
	At   Place // the zero Place if there is none
	Code string
	Sure bool // its file itself names the endpoint or the element, and no state affects it
}

// SearchTerms gives the texts that GuardOf will search for.
func (s Seed) SearchTerms() []string { return append([]string{s.Field, s.Endpoint}, s.TestIDs...) }

// maxCandidates is how many files that mention a field are worth tracing to the endpoint.
const maxCandidates = 30

// GuardOf gives the guard that leaves an item out because of one field, in a component that shows that endpoint's
// data or the elements that the test looks for.
func (a *App) GuardOf(seed Seed) Guard {
	canBeLinked := seed.Endpoint != "" || len(seed.TestIDs) > 0
	if !canBeLinked || len(seed.Field) < shortestTerm {
		return Guard{}
	}
	use, fields := asCompared, a.items.Get(seed.Item, seed.Item.fields)
	if value := fields[seed.Field]; value.Kind == model.Bool || value.truth() == model.No || IsTimestamp(seed.Field) {
		use |= asTested
	}
	// Many seeds share this question, and for most it is the last.
	candidates := a.ask([]any{"guarding files", seed.Field, use, seed.Endpoint, seed.TestIDs}, func(a *App) answer {
		return answer{Candidates: a.candidatesFor(seed, term{fold(seed.Field), use})}
	}).Candidates
	if len(candidates) == 0 {
		return Guard{}
	}
	return a.ask([]any{"guard", seed}, func(a *App) answer { return answer{Guard: a.guardAmong(candidates, seed, fields)} }).Guard
}

// candidate is a file that tests a seed's field, and that may show its data.
type candidate struct {
	File     string
	IsLinked bool // it names the endpoint or the element itself
}

func (a *App) candidatesFor(seed Seed, field term) (candidates []candidate) {
	files := a.views.search(math.MaxInt, field)
	linked := a.views.search(math.MaxInt, asWords(append([]string{seed.Endpoint}, seed.TestIDs...)...)...)
	isLinked := func(file string) bool { return source.Listed(linked, file) }
	if len(files) > maxCandidates {
		files = slices.DeleteFunc(files, func(file string) bool { return len(linked) > maxCandidates || !isLinked(file) })
	}
	for _, file := range files {
		if isLinked(file) || slices.ContainsFunc(a.summaryOf(file).imports(), isLinked) || a.isNear(reach{file, seed.Endpoint, maxHops}) {
			candidates = append(candidates, candidate{file, isLinked(file)})
		}
	}
	return candidates
}

func (a *App) guardAmong(candidates []candidate, seed Seed, fields map[string]Constant) (found Guard) {
	for _, each := range candidates {
		guard, isShown := a.newSeedCheck(seed, fields).guardIn(each.File)
		if isShown {
			return Guard{}
		} else if guard.At.Exists() && !found.Sure {
			found = guard
			found.Sure = guard.Sure && each.IsLinked
		}
	}
	return found
}

// IsTimestamp reports whether a field is named as the time of an event is, such as deletedAt.
func IsTimestamp(field string) bool {
	return strings.HasSuffix(field, "edAt") || strings.HasSuffix(field, "ed_at")
}
