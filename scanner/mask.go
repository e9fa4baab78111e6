package scanner

import (
	"slices"
	"strings"

	"e2e-review/scanner/finding"
	"e2e-review/scanner/secret"
	"e2e-review/scanner/source"
	"e2e-review/scanner/work"
)

// Mask replaces credential values in all of a review's text.
func Mask(review *finding.Review, secrets []string) {
	review.Secrets = sortedSet(slices.Concat(review.Secrets, secrets))
	var masked source.Memo[string, string] // titles, notes and messages recur many times
	masker := secret.Masker(review.Secrets)
	mask := func(text string) string { return masked.Get(text, func() string { return masker(text) }) }
	work.Each(len(review.Findings), func(i int) { maskFinding(&review.Findings[i], mask) })
	for i := range review.Waived {
		maskFinding(&review.Waived[i].Finding, mask)
	}
	for i := range review.Suites {
		review.Suites[i] = mask(review.Suites[i])
	}
	for i := range review.Limitations {
		review.Limitations[i].Message = mask(review.Limitations[i].Message)
	}
	for i := range review.Systemic {
		review.Systemic[i].Message = mask(review.Systemic[i].Message)
	}
}

func maskFinding(f *finding.Finding, mask func(string) string) {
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

// maskRepair drops edits that may hold a credential, because a tool would write their stars into the file.
func maskRepair(repair finding.Repair, mask func(string) string) *finding.Repair {
	repair.Title, repair.Before, repair.After = mask(repair.Title), mask(repair.Before), mask(repair.After)
	if slices.ContainsFunc(repair.Edits, func(edit finding.Edit) bool { return !strings.Contains(repair.After, edit.NewText) }) {
		repair.Edits = nil
	}
	return &repair
}
