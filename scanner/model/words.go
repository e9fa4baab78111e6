package model

import (
	"slices"
	"strings"
	"unicode"
)

// Words is a list of stems.
type Words []string

// Split gives the lower-case words of a text or of code, where camelCase counts as several.
func Split(text string) []string {
	const usualLength = 6
	words := make([]string, 0, len(text)/usualLength+1)
	start, previous := -1, noWord
	for i, r := range text {
		class := classOf(r)
		if class == previous && class != upper {
			continue // as most characters do
		}
		startsWord := class == upper && (previous != upper || startsCapitalised(text[i+1:])) || (class == digit) != (previous == digit)
		if start >= 0 && (class == noWord || startsWord) {
			words, start = append(words, text[start:i]), -1
		}
		if class != noWord && start < 0 {
			start = i
		}
		previous = class
	}
	if start >= 0 {
		words = append(words, text[start:])
	}
	for i, word := range words {
		words[i] = strings.ToLower(word)
	}
	return words
}

type runeClass uint8

const (
	noWord runeClass = iota
	digit
	upper
	otherLetter
)

func classOf(r rune) runeClass {
	if 'a' <= r && r <= 'z' {
		return otherLetter
	}
	return rarerClassOf(r)
}

func rarerClassOf(r rune) runeClass {
	switch {
	case unicode.IsUpper(r):
		return upper
	case unicode.IsLetter(r):
		return otherLetter
	case unicode.IsDigit(r):
		return digit
	}
	return noWord
}

// startsCapitalised tells the K of APIKey from the I of APIs.
func startsCapitalised(rest string) bool {
	return len(rest) > 1 && unicode.IsLower(rune(rest[0])) && unicode.IsLower(rune(rest[1]))
}

// endings are by their last letter, longest first.
var endings = [256][]string{'s': {"ations", "ions", "ings", "ies", "es", "s"}, 'n': {"ation", "ion"}, 'g': {"ing"}, 'd': {"ied", "ed"}}

// Stem cuts the ending off an English word, so that "deletes", "deleted" and "deletion" meet.
func Stem(word string) string {
	stem := withoutEnding(word)
	if stem != word && (stem == "not" || stem == "don") { // "note" and "done" are no negations
		return stem + "e"
	}
	return stem
}

func withoutEnding(word string) string {
	if word == "" {
		return ""
	}
	for _, ending := range endings[word[len(word)-1]] {
		if rest, ok := strings.CutSuffix(word, ending); ok && len(rest) >= 3 && (ending != "s" || !strings.HasSuffix(rest, "s")) {
			if word = rest; strings.HasPrefix(ending, "ation") {
				word += "at"
			}
			break
		}
	}
	if n := len(word); n > 3 && (word[n-1] == 'e' || word[n-1] == 'y' || word[n-1] == word[n-2]) {
		return word[:n-1]
	}
	return word
}

// StemsOf gives the stems of a text's words.
func StemsOf(text string) Words {
	words := Split(text)
	for i, word := range words {
		words[i] = Stem(word)
	}
	return words
}

// Has reports whether a stem is among the words, or is the start or the end of a longer one, as in "checkbox".
func (w Words) Has(stem string) bool {
	const shortestPart, sharedRoot = 4, 6
	return slices.ContainsFunc(w, func(word string) bool {
		short, long := word, stem
		if len(short) > len(long) {
			short, long = long, short
		}
		return word == stem || len(short) >= shortestPart && (strings.HasPrefix(long, short[:min(len(short), sharedRoot)]) || strings.HasSuffix(long, short))
	})
}

// HasAny reports whether one of the stems is among the words exactly.
func (w Words) HasAny(stems Words) bool {
	return slices.ContainsFunc(stems, func(stem string) bool { return slices.Contains(w, stem) })
}

// Words gives the stems that a step is written in: its code, its selectors and values, and the helpers that lead to it.
func (s *Step) Words() Words {
	if words := s.kept().words; words != nil {
		return words
	}
	text := []string{s.Key()}
	var written []Words
	for each := s; each.Parent != nil; each = each.Parent {
		if each == s || each.Kind == Call {
			written = append(written, each.codeWords())
		} else if each.Kind == Callback && len(each.Args) > 0 { // the title of a test.step
			text = append(text, each.Args[0].Pattern())
		}
	}
	for _, operand := range append([]*Value{s.Subject}, s.Args...) {
		if operand.Is(Locator) || operand.Is(Element) {
			continue
		}
		for _, part := range operand.Sources() {
			if part.Kind == String && part.Known || part.Kind == Regexp || part.Op == Access {
				text = append(text, part.Text)
			} else if part.Step != nil && part.Step.Kind != Try && part.Step.Kind != Handler {
				text = append(text, part.Step.Site().Node.Callee().Text())
			}
		}
	}
	s.memo.words = slices.Concat(append(written, StemsOf(strings.Join(text, " ")))...)
	return s.memo.words
}

// codeWords gives the stems of a step's own code. Those of a helper's call are asked for by every step in it.
func (s *Step) codeWords() Words {
	const maxCode = 400
	if code := s.Node.Text(); s.kept().written == nil {
		s.memo.written = StemsOf(code[:min(len(code), maxCode)])
	}
	return s.memo.written
}

// WordsOf joins the words of some steps.
func WordsOf(steps []*Step) Words {
	var words Words
	for _, s := range steps {
		words = append(words, s.Words()...)
	}
	return words
}
