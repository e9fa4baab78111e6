package secret

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"e2e-review/scanner/finding"
	"e2e-review/scanner/source"
)

// spellingsFor gives the spellings of the values that are hidden from a place, the longest first.
func spellingsFor(from finding.Hidden, values []finding.Secret) (spellings []string) {
	for _, value := range values {
		if value.Hidden&from != 0 {
			spellings = append(spellings, spellingsOf(value.Text)...)
		}
	}
	slices.SortFunc(spellings, func(a, b string) int { return cmp.Or(len(b)-len(a), cmp.Compare(a, b)) })
	return slices.Compact(spellings)
}

// coverer gives a function that replaces each character with a star, in some secrets and in text with one of some shapes.
func coverer(spellings []string, shapes []shape) func(string) string {
	var pairs []string
	ordinary := map[string]bool{}
	for _, secret := range spellings {
		if isOrdinary(secret) {
			ordinary[secret] = true
		} else {
			pairs = append(pairs, secret, starred(secret))
		}
	}
	known := strings.NewReplacer(pairs...)
	return func(text string) string {
		text = coverShapes(known.Replace(text), shapes)
		if len(ordinary) > 0 {
			text = coverLiterals(text, ordinary)
		}
		return text
	}
}

var (
	specialKey = source.Regexp(`\{[A-Za-z+]+\}`)
	inMessage  = strings.NewReplacer("`", "'", " .", ".")
)

// spellingsOf gives the ways in which a secret may stand in a report: a message puts code on one line, a finding shows
// one line of many, and Cypress types `{enter}` along with it.
func spellingsOf(secret string) []string {
	oneLine := inMessage.Replace(strings.Join(strings.Fields(secret), " "))
	spellings := []string{secret, oneLine, specialKey().ReplaceAllString(secret, "")}
	for line := range strings.Lines(secret) {
		if line = strings.TrimSpace(line); !isOrdinary(line) {
			spellings = append(spellings, line)
		}
	}
	return slices.DeleteFunc(spellings, func(spelling string) bool { return spelling == "" })
}

const longestWord = 9

// isOrdinary reports whether a secret, such as "admin" or "1234", may stand in other text by chance. Masking it there
// would spoil the text and give the value away, so it is masked only as a whole literal.
func isOrdinary(secret string) bool {
	return len(secret) < 6 || len(secret) <= longestWord && !strings.ContainsFunc(secret, func(r rune) bool { return !unicode.IsLetter(r) })
}

// finder matches what stands before a literal that names an element.
var finder = source.Regexp(`(?:(?:By[A-Z]\w*|\.(?:locator|get|find|contains))\(|\[[\w-]+[*^$]?=|\bname: )$`)

// coverLiterals hides the whole literals that are among some ordinary words, unless they name an element.
func coverLiterals(text string, words map[string]bool) string {
	const context = 40
	var spans [][2]int
	for i := range len(text) {
		if quote := text[i]; quote == '\'' || quote == '"' || quote == '`' {
			inside, _, closed := strings.Cut(text[i+1:min(len(text), i+longestWord+2)], text[i:i+1])
			if closed && words[inside] && !finder().MatchString(text[max(0, i-context):i]) {
				spans = append(spans, [2]int{i + 1, i + 1 + len(inside)})
			}
		}
	}
	return hide(text, spans)
}

// hide takes spans in the order of their starts.
func hide(text string, spans [][2]int) string {
	if len(spans) == 0 {
		return text
	}
	var masked strings.Builder
	at := 0
	for _, span := range spans {
		if start := max(at, span[0]); start < span[1] {
			masked.WriteString(text[at:start] + starred(text[start:span[1]]))
			at = span[1]
		}
	}
	return masked.String() + text[at:]
}

// starred keeps line ends, which a repair's lines are counted by.
func starred(secret string) string {
	lines := strings.Split(secret, "\n")
	for i, line := range lines {
		lines[i] = strings.Repeat("*", utf8.RuneCountInString(line))
	}
	return strings.Join(lines, "\n")
}
