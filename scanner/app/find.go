package app

import (
	"bytes"
	"slices"
	"strings"

	"e2e-review/scanner/model"
)

// maxLookalikes is the number of files past which a locator does not tell which of them is meant.
const maxLookalikes = 3

// find gives the elements that fit a target best. It gives none if too many files could hold it.
func (a *App) find(target model.Target) []*element {
	terms := termsOf(target.Text)
	if len(terms) == 0 {
		return nil
	}
	// First the whole text, then the parts that it may be built from, and then any mention.
	attempts := [][]term{terms[:1], terms[1:], {{terms[0].text, inWords}}}
	if target.By == model.ByName && strings.Contains(target.Text, model.Hole) {
		attempts = attempts[:1] // a name that the test makes up is its data, and not the app's text
	}
	for _, attempt := range attempts {
		files := a.views.search(maxLookalikes, attempt...)
		if len(files) > maxLookalikes {
			return nil
		}
		files = slices.DeleteFunc(files, func(file string) bool { return !a.mayRender(file, target, attempt) })
		if found := a.bestMatches(files, target); len(found) > 0 {
			return found
		}
	}
	return nil
}

// mayRender is false for a file that has a test id's text only on lines that set no test id. It saves a parse.
func (a *App) mayRender(file string, target model.Target, terms []term) (may bool) {
	if target.By != model.ByTestID {
		return true
	}
	a.peek(file, func(saved []byte) {
		for line := range bytes.Lines(bytes.ToLower(saved)) {
			has := func(text string) bool { return bytes.Contains(line, []byte(text)) }
			may = may || (has("data") || has("testid")) && slices.ContainsFunc(terms, func(t term) bool { return has(t.text) })
		}
	})
	return may
}

// bestMatches gives the elements of some files that match a target best.
func (a *App) bestMatches(files []string, target model.Target) []*element {
	var found []*element
	best := wordMatch
	for _, file := range files {
		for _, e := range a.open(file).elements() {
			if level := e.matchLevel(target); level < best || target.Role == "button" && !e.isInControl() {
				continue
			} else if level > best {
				best, found = level, nil
			}
			found = append(found, e)
		}
	}
	return found
}

// maxBubbling is how many elements up from a text its control is looked for.
const maxBubbling = 3

func (e *element) isInControl() bool {
	for i := 0; e != nil && i < maxBubbling; i, e = i+1, e.parent {
		isButton := strings.Contains(fold(e.tag), "button") || e.has("role", "button")
		isListening := len(e.listeners) > 0 && e.tag != "form"
		if isButton || isListening || e.tag == "input" {
			return true
		}
	}
	return false
}
