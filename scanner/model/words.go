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
	var words []string
	start, previous := -1, ' '
	end := func(at int) {
		if start >= 0 {
			words = append(words, strings.ToLower(text[start:at]))
		}
		start = -1
	}
	for i, r := range text {
		isWord := unicode.IsLetter(r) || unicode.IsDigit(r)
		startsWord := unicode.IsUpper(r) && (!unicode.IsUpper(previous) || startsCapitalised(text[i+1:])) || unicode.IsDigit(r) != unicode.IsDigit(previous)
		if !isWord || startsWord {
			end(i)
		}
		if isWord && start < 0 {
			start = i
		}
		previous = r
	}
	end(len(text))
	return words
}

// startsCapitalised tells the K of APIKey from the I of APIs.
func startsCapitalised(rest string) bool {
	return len(rest) > 1 && unicode.IsLower(rune(rest[0])) && unicode.IsLower(rune(rest[1]))
}

// Stem cuts the ending off an English word, so that "deletes", "deleted" and "deletion" meet.
func Stem(word string) string {
	for _, ending := range []string{"ations", "ation", "ions", "ion", "ings", "ing", "ies", "ied", "es", "ed", "s"} {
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
	if s.words != nil {
		return s.words
	}
	const maxCode = 400
	text := []string{s.Key()}
	for each := s; each.Parent != nil; each = each.Parent {
		if code := each.Node.Text(); each == s || each.Kind == Call {
			text = append(text, code[:min(len(code), maxCode)])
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
	s.words = StemsOf(strings.Join(text, " "))
	slices.Sort(s.words)
	s.words = slices.Compact(s.words)
	return s.words
}

// WordsOf joins the words of some steps.
func WordsOf(steps []*Step) Words {
	var words Words
	for _, s := range steps {
		words = append(words, s.Words()...)
	}
	slices.Sort(words)
	return slices.Compact(words)
}
