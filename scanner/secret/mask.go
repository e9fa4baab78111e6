// Package secret finds credentials in text, and hides them.
package secret

import (
	"cmp"
	"slices"
	"strings"

	"e2e-review/scanner/finding"
	"e2e-review/scanner/source"
)

// Sorted gives some values in order, each once.
func Sorted(values []finding.Secret) []finding.Secret {
	slices.SortFunc(values, func(a, b finding.Secret) int {
		return cmp.Or(cmp.Compare(a.Text, b.Text), cmp.Compare(a.Hidden, b.Hidden))
	})
	return slices.Compact(values)
}

// stars stands for a credential of any length.
const stars = "********"

// Mask hides some values, and whatever is named or shaped like a credential.
type Mask struct{ cover func(string) string }

// NewMask gives the mask for reports.
func NewMask(values []finding.Secret) Mask {
	return Mask{coverer(spellingsFor(finding.FromReports, values), reportShapes)}
}

// Remembering gives a mask that works out each text once, for texts that recur many times.
func (m Mask) Remembering() Mask {
	var covered source.Memo[string, string]
	return Mask{func(text string) string { return covered.Get(text, func() string { return m.cover(text) }) }}
}

// Masker gives the Text of a new mask.
func Masker(values []finding.Secret) func(string) string { return NewMask(values).Text }

// ForFingerprints gives the function that takes credentials out of a title before it is hashed.
func ForFingerprints(values []finding.Secret) func(string) string {
	return Mask{coverer(spellingsFor(finding.FromFingerprints, values), fingerprintShapes)}.Remembering().cover
}

// Text gives a text with stars in the place of each credential.
func (m Mask) Text(text string) string {
	covered := m.cover(text)
	if covered == text {
		return text
	}
	var masked strings.Builder
	letters, at := []rune(covered), 0
	for _, run := range hiddenRuns([]rune(text), letters) {
		masked.WriteString(string(letters[at:run[0]]) + stars)
		at = run[1]
	}
	return masked.String() + string(letters[at:])
}

// Shifts gives how far Text moves the start and the end of a range of columns. A range that holds part of a
// credential grows to hold all its stars.
func (m Mask) Shifts(line string, start, end int) (startShift, endShift int) {
	for _, run := range hiddenRuns([]rune(line), []rune(m.cover(line))) {
		first, after := run[0]+1, run[1]+1
		growth := len(stars) - (after - first)
		if start >= after {
			startShift += growth
		} else if start > first {
			startShift += first - start
		}
		if end > first {
			endShift += growth + max(0, after-end)
		}
	}
	return startShift, endShift
}

// hiddenRuns gives the runs of stars in a covered text that were not all there before.
func hiddenRuns(text, covered []rune) (runs [][2]int) {
	for end := 0; end < len(covered); end++ {
		start, hides := end, false
		for ; end < len(covered) && covered[end] == '*'; end++ {
			hides = hides || end >= len(text) || text[end] != '*'
		}
		if hides {
			runs = append(runs, [2]int{start, end})
		}
	}
	return runs
}

// Distinctive gives the spellings of those values that would not stand in other data by chance.
func Distinctive(values []finding.Secret) []string {
	return slices.DeleteFunc(spellingsFor(finding.FromReports, values), isOrdinary)
}
