package app

import (
	"crypto/sha256"
	"maps"
	"slices"
	"strings"

	"e2e-review/scanner/model"
	"e2e-review/scanner/source"
)

// Seed is one field of an item that a test's stub gives to the app.
type Seed struct {
	Endpoint string // the fixed part of the stubbed path
	Item     map[string]Constant
	Field    string
	Shown    []string // the fields whose text the test looks for
	TestIDs  []string // of the elements that it looks for
	Touched  []string // the stems of the words of its actions
}

// Guard is a condition that keeps a seeded item off the screen.
type Guard struct {
	At   Place // the zero Place if there is none
	Code string
	Sure bool // its file itself names the endpoint or the element, and no state has a say in it
}

// Needles gives the texts that GuardOf will search for.
func (s Seed) Needles() []string { return append([]string{s.Field, s.Endpoint}, s.TestIDs...) }

// maxSuspects is how many files that mention a field are worth tracing to the endpoint.
const maxSuspects = 30

// GuardOf gives the guard that leaves an item out because of one field, in a component that shows that endpoint's
// data or the elements that the test looks for.
func (a *App) GuardOf(seed Seed) Guard {
	return ask(a, &a.guards, seed.digest(), func(a *App) Guard { return a.guardOf(seed) })
}

func (s Seed) digest() string {
	parts := slices.Concat([]string{s.Endpoint, s.Field}, s.Shown, []string{"\x01"}, s.TestIDs, []string{"\x01"}, s.Touched, []string{"\x01"})
	for _, field := range slices.Sorted(maps.Keys(s.Item)) {
		parts = append(parts, field, string(rune(s.Item[field].Kind)), s.Item[field].Text)
	}
	sum := sha256.Sum256([]byte(strings.Join(parts, "\x00")))
	return string(sum[:16])
}

func (a *App) guardOf(seed Seed) Guard {
	marks := slices.DeleteFunc(append([]string{seed.Endpoint}, seed.TestIDs...), func(mark string) bool { return len(mark) < shortestNeedle })
	use := asCompared
	if value := seed.Item[seed.Field]; value.Kind == model.Bool || value.truth() == model.No || IsStamp(seed.Field) {
		use |= asTested
	}
	suspects := a.views.filesWith(needle{fold(seed.Field), use})
	var needles []needle
	for _, mark := range marks {
		needles = append(needles, needle{fold(mark), asWords})
	}
	marked := a.views.filesFitting(needles)
	if len(suspects) > maxSuspects {
		suspects = slices.DeleteFunc(suspects, func(file string) bool { return len(marked) > maxSuspects || !source.Listed(marked, file) })
	}
	var found Guard
	for _, file := range suspects {
		isMarked := source.Listed(marked, file)
		if !isMarked && (seed.Endpoint == "" || !a.isNear(link{file, seed.Endpoint, maxHops})) && !slices.ContainsFunc(a.outlineOf(file).imports, func(child string) bool { return source.Listed(marked, child) }) {
			continue
		}
		guard, isShown := a.newShelf(seed).guardIn(file)
		if isShown {
			return Guard{}
		} else if guard.At.Exists() && !found.Sure {
			found = guard
			found.Sure = guard.Sure && isMarked
		}
	}
	return found
}

// IsStamp reports whether a field is named as the time of an event is, such as deletedAt.
func IsStamp(field string) bool {
	return strings.HasSuffix(field, "edAt") || strings.HasSuffix(field, "ed_at")
}

// link asks whether a file comes within some steps of one that names an endpoint.
type link struct {
	file, endpoint string
	hops           int
}

const maxHops = 2

// isNear follows imports, from a file and from the components that use it.
func (a *App) isNear(from link) bool {
	if a.imports(link{from.file, from.endpoint, maxHops}) {
		return true
	}
	var users []string
	for _, name := range a.outlineOf(from.file).components {
		users = append(users, a.views.noted(name)...)
	}
	return from.hops > 0 && len(users) <= maxUsers &&
		slices.ContainsFunc(users, func(user string) bool { return a.isNear(link{user, from.endpoint, from.hops - 1}) })
}

func (a *App) imports(from link) bool {
	const most = 12 // a file with more is a hub that leads everywhere
	return a.links.Get(from, func() bool {
		if from.hops == 0 {
			return a.names(from.file, from.endpoint)
		}
		imported := a.outlineOf(from.file).imports
		return a.imports(link{from.file, from.endpoint, 0}) || len(imported) <= most &&
			slices.ContainsFunc(imported, func(next string) bool { return a.imports(link{next, from.endpoint, from.hops - 1}) })
	})
}

// names reports whether a file has an endpoint in a string, other than as the path of an import.
func (a *App) names(file, endpoint string) bool {
	return slices.ContainsFunc(a.outlineOf(file).addresses, func(address string) bool { return strings.Contains(address, endpoint) })
}
