package app

import (
	"bytes"
	"slices"
	"strings"

	"e2e-review/scanner/model"
	"e2e-review/scanner/source"
)

// needle is a text to search for, and the ways of holding it that count.
type needle struct {
	text string
	fit  fit
}

// fold gives the form of a text that the index knows it by.
func fold(text string) string {
	return strings.Map(func(r rune) rune {
		if r >= 'A' && r <= 'Z' {
			return r + 'a' - 'A'
		}
		return r
	}, text)
}

const separators = " -_:./"

// needlesOf gives the ways in which source may hold a text: whole, or as the fixed start or end of a built string.
func needlesOf(text string) []needle {
	text = fold(text)
	head, _, isBuilt := strings.Cut(text, model.Hole)
	needles := []needle{{head, asWhole}}
	if isBuilt {
		needles = []needle{{head, asHead}, {strings.TrimRight(head, separators), asWhole}}
	}
	for i := range len(text) {
		if strings.IndexByte(separators, text[i]) >= 0 {
			needles = append(needles, needle{text[:i+1], asHead}, needle{text[i:], asTail})
		}
	}
	return slices.DeleteFunc(needles, func(n needle) bool { return len(n.text) < shortestNeedle || strings.Contains(n.text, model.Hole) })
}

// filesFitting gives the files that hold any of the needles, sorted.
func (x *index) filesFitting(needles []needle) []string {
	var files []string
	for _, each := range needles {
		files = append(files, x.filesWith(each)...)
	}
	slices.Sort(files)
	return slices.Compact(files)
}

// Presence is what the app's source shows of a test id or a text.
type Presence uint8

// The presences.
const (
	Unknowable Presence = iota // the app has no source here, no test ids, or ids that could be anything
	Rendered                   // it is in the source, whole or in parts
	Missing
)

// HasText reports whether the source holds a text, an id or a class.
func (a *App) HasText(text string) bool {
	return ask(a, &a.truths, "text "+text, func(a *App) bool { return a.holds([]needle{{fold(text), asWords}}) })
}

func (a *App) holds(needles []needle) bool {
	for _, x := range []*index{a.views, a.others} {
		if files := x.filesFitting(needles); len(files) > 0 {
			a.consult(files[0])
			return true
		}
	}
	return false
}

// TestID tells whether the app can render a test id.
func (a *App) TestID(id string) Presence {
	return ask(a, &a.presences, id, func(a *App) Presence { return a.testID(id) })
}

func (a *App) testID(id string) Presence {
	needles := needlesOf(id)
	switch {
	case len(id) < shortestNeedle:
		return Unknowable
	case a.holds(needles), a.HasText(id) && !strings.ContainsAny(id, separators) && !isPlainWord(id):
		return Rendered
	case strings.HasSuffix(id, "Icon") || strings.Contains(id, "__"): // as icon sets and widget libraries name theirs
		return Unknowable
	}
	withIDs := slices.Concat(a.views.noted(setsTestIDs), a.others.noted(setsTestIDs))
	if len(withIDs) == 0 || len(a.views.noted(computesTestIDs)) > 0 {
		return Unknowable
	}
	a.consult(withIDs[0])
	return Missing
}

func isPlainWord(id string) bool { return id == fold(id) }

// The notes on test ids.
const (
	setsTestIDs     = "sets test ids"
	computesTestIDs = "computes test ids" // with no fixed part to know them by
)

func testIDNotes(text []byte) []string {
	var notes []string
	for rest, found := text, true; found; {
		_, rest, found = bytes.Cut(rest, []byte("data-"))
		name, value, _ := bytes.Cut(rest[:min(len(rest), 100)], []byte("="))
		if !found || !model.IsTestIDAttribute("data-"+string(bytes.TrimSuffix(name, []byte("]")))) {
			continue
		}
		isBound := bytes.HasSuffix(name, []byte("]")) || bytes.HasSuffix(text[:len(text)-len(rest)], []byte(":data-"))
		if value, _, _ = bytes.Cut(value, []byte("\n")); isComputed(string(value), isBound) {
			return []string{setsTestIDs, computesTestIDs}
		}
		notes = []string{setsTestIDs}
	}
	return notes
}

// isComputed reports whether an attribute's value is made by a function, as a slug is, or wholly from other values.
func isComputed(value string, isBound bool) bool {
	if !isBound && !strings.HasPrefix(value, "{") || value == "" {
		return false
	}
	code, _, _ := strings.Cut(value[1:], " ")
	return strings.Contains(code, "(") && !strings.HasPrefix(code, "`") || strings.HasPrefix(code, "`${") && strings.Contains(code, "}`")
}

// NamesRemoteAPI reports whether a small app has an absolute address where an API's would stand. A large one always
// has some, and following all its handlers to find out which would cost too much.
func (a *App) NamesRemoteAPI() bool {
	return ask(a, &a.truths, "remote API", func(a *App) bool {
		return a.IsSmall() && slices.ContainsFunc(a.files().views, func(file string) (found bool) {
			a.peek(file, func(text []byte) { found = hasRemoteAPI(text) })
			return found
		})
	})
}

var apiContext = source.Regexp(`(?i)(fetch|post|put|patch|delete|base_?url|api\w*|endpoint|backend\w*|uri)\b[^;]*$`)

func hasRemoteAPI(text []byte) bool {
	for found := true; found; {
		var before []byte
		before, text, found = bytes.Cut(text, []byte("https://"))
		if line := before[bytes.LastIndexByte(before, '\n')+1:]; found && apiContext().Match(line[max(len(line)-80, 0):]) {
			return true
		}
	}
	return false
}
