package app

import (
	"slices"
	"strings"

	"e2e-review/scanner/model"
)

// term is a text to search for, in lower case, and the usages of it that count.
type term struct {
	text  string
	usage usage
}

// usage is a set of ways in which a file holds a text.
type usage uint8

const (
	inWords    usage = 1 << iota // not as part of a longer name
	asWhole                      // as all of a string or of an element's text
	asHead                       // at the start of a string that goes on with a computed part
	asTail                       // after a computed part
	asCompared                   // as a name beside a comparison, or as the argument of includes
	asTested                     // as a name whose truth may decide something
	asFeature                    // not a text but a property of the file, which the index records unasked; see addFeatures
)

// fold turns ASCII letters to lower case, as the index does.
func fold(text string) string {
	return strings.Map(func(r rune) rune {
		if r >= 'A' && r <= 'Z' {
			return r + 'a' - 'A'
		}
		return r
	}, text)
}

const separators = " -_:./"

// termsOf gives the ways in which source may hold a text: whole, or as the fixed start or end of a built string.
func termsOf(text string) []term {
	text = fold(text)
	head, _, isBuilt := strings.Cut(text, model.Hole)
	terms := []term{{head, asWhole}}
	if isBuilt {
		terms = []term{{head, asHead}, {strings.TrimRight(head, separators), asWhole}}
	}
	for i := range len(text) {
		if strings.IndexByte(separators, text[i]) >= 0 {
			terms = append(terms, term{text[:i+1], asHead}, term{text[i:], asTail})
		}
	}
	return slices.DeleteFunc(terms, func(t term) bool { return len(t.text) < shortestTerm || strings.Contains(t.text, model.Hole) })
}

// asWords gives a term for any mention of each text that is long enough to search for.
func asWords(texts ...string) (terms []term) {
	for _, text := range texts {
		if len(text) >= shortestTerm {
			terms = append(terms, term{fold(text), inWords})
		}
	}
	return terms
}
