package history

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"e2e-review/scanner/source"
)

// largestTable bounds the work on one hunk. In a larger one, nothing is known to have taken a text's place.
const largestTable = 4_000_000

// align pairs the tokens of a hunk's two sides, in order, so that they are most alike. It gives the partner of each
// token before, or -1.
func align(before, after []token) []int {
	partners := slices.Repeat([]int{-1}, len(before))
	width := len(after) + 1
	if (len(before)+1)*width > largestTable {
		return partners
	}
	wordsBefore, wordsAfter := wordsOf(before), wordsOf(after)
	score := func(i, j int) int32 { return pairScore(before[i], after[j], wordsBefore[i], wordsAfter[j]) }
	best := make([]int32, (len(before)+1)*width) // of the tokens from i and from j on
	for i := len(before) - 1; i >= 0; i-- {
		for j := len(after) - 1; j >= 0; j-- {
			best[i*width+j] = max(best[(i+1)*width+j], best[i*width+j+1], best[(i+1)*width+j+1]+score(i, j))
		}
	}
	for i, j := 0, 0; i < len(before) && j < len(after); {
		switch here := best[i*width+j]; {
		case score(i, j) > 0 && here == best[(i+1)*width+j+1]+score(i, j):
			partners[i] = j
			i, j = i+1, j+1
		case here == best[(i+1)*width+j]:
			i++
		default:
			j++
		}
	}
	return partners
}

func wordsOf(tokens []token) (words [][]string) {
	for _, t := range tokens {
		words = append(words, Words(t.text))
	}
	return words
}

// pairScore makes an unchanged text outweigh the marks around it, so that it never pairs with a changed one.
func pairScore(a, b token, wordsA, wordsB []string) int32 {
	switch {
	case a.kind != b.kind:
		return 0
	case a.text == b.text && a.kind == textToken:
		return 100
	case a.text == b.text:
		return 10
	case a.kind == textToken && a.slot == b.slot:
		return 10 + int32(40*overlap(wordsA, wordsB))
	case a.kind == tagToken || a.kind == closingToken:
		return 4
	}
	return 0
}

var oneWord = source.Regexp(`\p{Lu}?[\p{Ll}\p{Lo}]+|\p{Lu}+|\d+`)

// Words splits a sentence or a name into its words, in lower case.
func Words(text string) []string {
	words := oneWord().FindAllString(text, -1)
	for i := range words {
		words[i] = strings.ToLower(words[i])
	}
	return words
}

// Likeness gives the share of their words that two texts have in common, from 0 to 1.
func Likeness(a, b string) float64 { return overlap(Words(a), Words(b)) }

func overlap(a, b []string) float64 {
	shared := 0
	for _, word := range a {
		if slices.Contains(b, word) {
			shared++
		}
	}
	return min(1, 2*float64(shared)/float64(max(len(a)+len(b), 1)))
}

// HoldsWord reports whether a text holds another that is not just part of a longer name.
func HoldsWord(text, word string) bool { return countWord(text, word) > 0 }

func countWord(text, word string) (count int) {
	for at := IndexWord(text, word); at >= 0; at = IndexWord(text, word) {
		count, text = count+1, text[at+len(word):]
	}
	return count
}

// IndexWord gives the place of the first match that HoldsWord accepts, or -1.
func IndexWord(text, word string) int {
	first, _ := utf8.DecodeRuneInString(word)
	last, _ := utf8.DecodeLastRuneInString(word)
	for done := 0; word != ""; {
		at := strings.Index(text[done:], word)
		if at < 0 {
			break
		}
		at += done
		before, _ := utf8.DecodeLastRuneInString(text[:at])
		after, _ := utf8.DecodeRuneInString(text[at+len(word):])
		if !joins(before, first) && !joins(last, after) {
			return at
		}
		done = at + 1
	}
	return -1
}

// joins reports whether two characters side by side are part of one name.
func joins(a, b rune) bool {
	isInName := func(c rune) bool { return unicode.IsLetter(c) || unicode.IsDigit(c) || c == '-' || c == '_' }
	return isInName(a) && isInName(b)
}
