package scanner

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"e2e-review/scanner/finding"
	"e2e-review/scanner/source"
)

// namedSecret finds a literal that is given a credential's name, whether or not any test uses it.
var namedSecret = regexp.MustCompile("(?i)((?:passw(?:or)?d|pwd|passphrase|secret|token|api_?key)['\"]?\\s*(?::|=|\\|\\||\\?\\?)\\s*['\"`]|\\bBearer )([^'\"`\\s$][^'\"`]*)")

// Mask replaces credential values in all of a review's text. Lengths are kept, so that columns still fit.
func Mask(review *finding.Review, secrets []string) {
	mask := Masker(secrets)
	review.Secrets = sortedSet(slices.Concat(review.Secrets, secrets))
	maskFinding := func(f *finding.Finding) {
		for _, text := range []*string{&f.Source, &f.Message, &f.Question, &f.Justification, &f.Test} {
			*text = mask(*text)
		}
		if f.Repair != nil {
			f.Repair = maskRepair(*f.Repair, mask)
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

// maskRepair drops edits that may hold a credential, because a tool would write their stars into the file.
func maskRepair(repair finding.Repair, mask func(string) string) *finding.Repair {
	repair.Before, repair.After = mask(repair.Before), mask(repair.After)
	if slices.ContainsFunc(repair.Edits, func(edit finding.Edit) bool { return !strings.Contains(repair.After, edit.NewText) }) {
		repair.Edits = nil
	}
	return &repair
}

func stars(secret string) string { return strings.Repeat("*", utf8.RuneCountInString(secret)) }

// Masker gives the function that hides some secrets, and whatever is named like one.
func Masker(secrets []string) func(string) string {
	secrets = sortedSet(slices.Clone(secrets))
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
		if text = known.Replace(text); !source.HoldsAnyFold(text, "pass", "pwd", "secret", "token", "key", "bearer") {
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
