// Package finish turns draft findings into those of a review: it merges, suppresses, masks, fingerprints and sorts them.
// Whatever finds defects hands them to Add, so that none can skip a step.
package finish

import (
	"cmp"
	"slices"

	"e2e-review/scanner/finding"
	"e2e-review/scanner/secret"
	"e2e-review/scanner/source"
	"e2e-review/scanner/work"
)

// Draft is a finding as its author gives it, with no fingerprint and nothing masked.
type Draft struct {
	finding.Finding
	// Anchor is the code that it is about. Drafts with one file and anchor become one finding, and a draft without an
	// anchor stays by itself.
	Anchor   source.Span
	Comment  *Comment // the comment that suppresses it; may be nil
	Proposal Proposal
}

// Batch is some drafts, and what is needed to finish them. Every field is optional.
type Batch struct {
	Drafts   []*Draft
	Secrets  []finding.Secret // values to mask, besides those that the review has already
	Comments []Comment        // JUSTIFIED comments, each to be pointed out unless a draft uses it
	Files    *source.Files    // needed if a draft proposes a repair
	// LongestNote bounds the notes of evidence, which must end in quoted code. They are cut after masking, so that no
	// credential is cut in two.
	LongestNote int
	// Systemic gives the issues of the whole suite, from the findings that are not suppressed.
	Systemic func([]finding.Finding) []finding.Systemic
}

// Add finishes a batch, and sorts it into a review. It uses up the drafts.
func Add(review *finding.Review, batch Batch) {
	added := &finding.Review{Secrets: secret.Sorted(slices.Concat(review.Secrets, batch.Secrets))}
	drafts := merge(batch.Drafts)
	slices.SortStableFunc(drafts, func(a, b *Draft) int { return finding.Compare(&a.Finding, &b.Finding) })
	added.Findings = slices.Grow(added.Findings, len(drafts))
	for _, draft := range drafts {
		if hidden := draft.suppress(); !hidden {
			work.Guard(&added.Limitations, draft.File, "the repair of "+draft.ID, func() { draft.addRepair(batch.Files) })
			added.Findings = append(added.Findings, draft.Finding)
		}
		if draft.Comment != nil && draft.Comment.At.File != "" {
			added.Waived = append(added.Waived, finding.Waived{Finding: draft.Finding, Comment: draft.Comment.At})
		}
	}
	if batch.Systemic != nil {
		work.Guard(&added.Limitations, "", "the search for systemic issues", func() { added.Systemic = batch.Systemic(added.Findings) })
	}
	added.Suites = review.Suites
	added.Limitations = withUnusedComments(slices.Concat(review.Limitations, added.Limitations), batch.Comments, drafts)
	added.Limitations = sortedLimitations(added.Limitations)
	mask(added)
	shortenNotes(added.Findings, batch.LongestNote)
	fingerprint(added.Findings, review.Findings)

	review.Secrets, review.Limitations = added.Secrets, added.Limitations
	review.Waived, review.Systemic = slices.Concat(review.Waived, added.Waived), slices.Concat(review.Systemic, added.Systemic)
	review.Findings = Join(review.Findings, added.Findings)
}

// Join gives one list in the order of places. The second list must be in that order if the first is empty.
func Join(first, second []finding.Finding) []finding.Finding {
	if len(first) == 0 {
		return second
	}
	all := slices.Concat(first, second)
	slices.SortStableFunc(all, func(a, b finding.Finding) int { return finding.Compare(&a, &b) })
	return all
}

func sortedLimitations(limitations []finding.Limitation) []finding.Limitation {
	slices.SortFunc(limitations, func(a, b finding.Limitation) int {
		return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line), cmp.Compare(a.Message, b.Message))
	})
	return slices.Compact(limitations)
}

func shortenNotes(findings []finding.Finding, longest int) {
	if longest == 0 {
		return
	}
	for _, f := range findings {
		for i, evidence := range f.Evidence {
			if runes := []rune(evidence.Note); len(runes) > longest {
				f.Evidence[i].Note = string(runes[:longest]) + "…`"
			}
		}
	}
}

// fingerprint numbers the copies of a defect in their order, after those among the earlier findings.
func fingerprint(findings, earlier []finding.Finding) {
	copies := make(map[string]int, len(findings))
	for _, f := range earlier {
		copies[f.Identity(f.File)]++
	}
	for i := range findings {
		f := &findings[i]
		identity := f.Identity(f.File)
		copies[identity]++
		f.Fingerprint = finding.Fingerprint(identity, copies[identity])
	}
}
