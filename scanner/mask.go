package scanner

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"e2e-review/scanner/finding"
)

// namedSecret finds a literal that is given a credential's name, whether or not any test uses it.
var namedSecret = regexp.MustCompile("(?i)((?:passw(?:or)?d|pwd|passphrase|secret|token|api_?key)['\"]?\\s*(?::|=|\\|\\||\\?\\?)\\s*['\"`]|\\bBearer )([^'\"`\\s$][^'\"`]*)")

// Mask replaces credential values in all of a review's text. Lengths are kept, so that columns still fit.
func Mask(review *finding.Review, secrets []string) {
	mask := masker(secrets)
	maskFinding := func(f *finding.Finding) {
		for _, text := range []*string{&f.Source, &f.Message, &f.Question, &f.Justification, &f.Test} {
			*text = mask(*text)
		}
		if f.ID == "#14" {
			f.Code = "" // a fingerprint of the value could be guessed
		}
		for i := range f.Evidence {
			f.Evidence[i].Note = mask(f.Evidence[i].Note)
		}
		for i := range f.Tests {
			f.Tests[i].Title = mask(f.Tests[i].Title)
		}
	}
	for i := range review.Findings {
		maskFinding(&review.Findings[i])
	}
	for i := range review.Waived {
		maskFinding(&review.Waived[i].Finding)
	}
	for i := range review.Suites {
		review.Suites[i] = mask(review.Suites[i])
	}
}

func stars(secret string) string { return strings.Repeat("*", utf8.RuneCountInString(secret)) }

func masker(secrets []string) func(string) string {
	secrets = sortedSet(secrets)
	slices.SortStableFunc(secrets, func(a, b string) int { return cmp.Compare(len(b), len(a)) })
	var pairs []string
	for _, secret := range secrets {
		if isOrdinary(secret) {
			for _, quote := range []string{"'", `"`, "`"} {
				pairs = append(pairs, quote+secret+quote, quote+stars(secret)+quote)
			}
		} else {
			pairs = append(pairs, secret, stars(secret))
		}
	}
	known := strings.NewReplacer(pairs...)
	return func(text string) string {
		if text = known.Replace(text); !mayNameSecret(text) {
			return text
		}
		return namedSecret.ReplaceAllStringFunc(text, func(match string) string {
			parts := namedSecret.FindStringSubmatch(match)
			return parts[1] + stars(parts[2])
		})
	}
}

// isOrdinary reports whether a secret, such as "admin" or "1234", may stand in other text by chance. Masking it there
// would spoil the text and give the value away, so it is masked only as a whole literal.
func isOrdinary(secret string) bool {
	const longestWord = 9
	return len(secret) < 6 || len(secret) <= longestWord && !strings.ContainsFunc(secret, func(r rune) bool { return !unicode.IsLetter(r) })
}

// mayNameSecret spares most text the slow regular expression.
func mayNameSecret(text string) bool {
	lower := strings.ToLower(text)
	return slices.ContainsFunc([]string{"pass", "pwd", "secret", "token", "key", "bearer"}, func(word string) bool {
		return strings.Contains(lower, word)
	})
}
