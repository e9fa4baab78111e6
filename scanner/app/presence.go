package app

import (
	"bytes"
	"slices"
	"strings"

	"e2e-review/scanner/source"
)

// HasText reports whether the source holds a text, an id or a class.
func (a *App) HasText(text string) bool {
	return a.ask([]any{"text", text}, func(a *App) answer { return answer{Yes: a.holds(asWords(text)...)} }).Yes
}

// HasTestID reports whether the source holds a test id, whole or in parts.
func (a *App) HasTestID(id string) bool {
	return a.ask([]any{"test id", id}, func(a *App) answer { return answer{Yes: a.holds(testIDTerms(id)...)} }).Yes
}

// LacksTestID reports whether the app surely cannot render a test id. That is not known of an app that has no source
// here, no test ids, or ids that could be anything.
func (a *App) LacksTestID(id string) bool {
	isFromLibrary := strings.HasSuffix(id, "Icon") || strings.Contains(id, "__") // as icon sets and widgets name theirs
	if len(id) < shortestTerm || isFromLibrary {
		return false
	}
	return a.ask([]any{"missing test id", id}, func(a *App) answer {
		mayBeInViews := len(a.views.search(0, append(testIDTerms(id), computesTestIDs)...)) > 0
		return answer{Yes: !mayBeInViews && !a.HasTestID(id) && a.holds(setsTestIDs)}
	}).Yes
}

func testIDTerms(id string) []term {
	if isCamelCase := id != fold(id) && !strings.ContainsAny(id, separators); isCamelCase {
		return append(termsOf(id), asWords(id)...)
	}
	return termsOf(id)
}

func (a *App) holds(terms ...term) bool {
	for _, x := range []*index{a.views, a.others} {
		if files := x.search(0, terms...); len(files) > 0 {
			a.consult(files[0])
			return true
		}
	}
	return false
}

// NamesRemoteAPI reports whether a small app has an absolute address where an API's would stand. A large one always
// has some, and following all its handlers to find out which would cost too much.
func (a *App) NamesRemoteAPI() bool {
	return a.IsSmall() && a.ask([]any{"remote API"}, func(a *App) answer {
		return answer{Yes: slices.ContainsFunc(a.files().views, func(file string) (found bool) {
			a.peek(file, func(text []byte) { found = hasRemoteAPI(text) })
			return found
		})}
	}).Yes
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

// HasLabel reports whether the source holds a text as all of a string or of an element, or as a part of a built one.
func (a *App) HasLabel(text string) bool {
	return a.ask([]any{"label", text}, func(a *App) answer { return answer{Yes: a.holds(termsOf(text)...)} }).Yes
}
