package finish

import (
	"slices"
	"strings"

	"e2e-review/scanner/finding"
	"e2e-review/scanner/secret"
	"e2e-review/scanner/work"
)

// MaskMore masks a finished review again, after text was added to it or more credentials became known.
func MaskMore(review *finding.Review, secrets []finding.Secret) {
	review.Secrets = secret.Sorted(slices.Concat(review.Secrets, secrets))
	mask(review)
}

// mask replaces the review's secrets, and whatever is shaped like a credential, in all of its text.
func mask(review *finding.Review) {
	masker := secret.NewMask(review.Secrets).Remembering()
	mask, forFingerprint := masker.Text, secret.ForFingerprints(review.Secrets)
	maskFinding := func(f *finding.Finding) {
		if title := forFingerprint(f.Test); f.FingerprintTitle == "" && title != mask(f.Test) {
			f.FingerprintTitle = title
		}
		if mask(f.Source) != f.Source {
			start, end := masker.Shifts(f.Source, f.Column+f.ColumnShift, f.EndColumn+f.EndColumnShift)
			f.ColumnShift, f.EndColumnShift = f.ColumnShift+start, f.EndColumnShift+end
		}
		maskTexts(f, mask)
	}
	work.Each(len(review.Findings), func(i int) { maskFinding(&review.Findings[i]) })
	for i := range review.Waived {
		maskFinding(&review.Waived[i].Finding)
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

func maskTexts(f *finding.Finding, mask func(string) string) {
	for _, text := range []*string{&f.Source, &f.Message, &f.Fix, &f.Question, &f.Justification, &f.Test} {
		*text = mask(*text)
	}
	if f.Repair != nil {
		f.Repair = maskRepair(*f.Repair, mask)
	}
	if f.Credential {
		f.Code = "" // a fingerprint of the value could be guessed
	}
	for i := range f.Evidence {
		f.Evidence[i].Note = mask(f.Evidence[i].Note)
	}
	for _, tests := range [][]finding.TestRef{f.Tests, f.StillProven} {
		for i := range tests {
			tests[i].Title = mask(tests[i].Title)
		}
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
