package finish

import (
	"cmp"
	"slices"

	"e2e-review/scanner/finding"
	"e2e-review/scanner/source"
)

// Place is what drafts must share to be merged.
type Place struct {
	file   string
	anchor source.Span
}

// Place gives the draft's file and anchor.
func (d *Draft) Place() Place { return Place{d.File, d.Anchor} }

// merge keeps the gravest draft of each place, and lists the others in its Also.
func merge(drafts []*Draft) (merged []*Draft) {
	var anchored []*Draft
	for _, draft := range drafts {
		if draft.Anchor == (source.Span{}) {
			merged = append(merged, draft)
		} else {
			anchored = append(anchored, draft)
		}
	}
	slices.SortStableFunc(anchored, func(a, b *Draft) int {
		// Of equals, one that a test reaches has the better evidence.
		return cmp.Or(finding.Graver(&a.Finding, &b.Finding), cmp.Compare(min(len(b.Tests), 1), min(len(a.Tests), 1)))
	})
	gravest := map[Place]*Draft{}
	for _, draft := range anchored {
		if first := gravest[draft.Place()]; first != nil {
			first.absorb(draft)
			continue
		}
		draft.Also, draft.Evidence = slices.Clone(draft.Also), slices.Clone(draft.Evidence) // a cached result may share them
		gravest[draft.Place()], merged = draft, append(merged, draft)
	}
	for _, draft := range gravest {
		draft.removeRepeats()
	}
	return merged
}

func (d *Draft) absorb(other *Draft) {
	d.Proposal = d.Proposal.With(other.Proposal)
	d.Also = append(append(d.Also, other.ID), other.Also...)
	if finding.Graver(&d.Finding, &other.Finding) == 0 {
		d.Tests, d.StillProven = append(d.Tests, other.Tests...), append(d.StillProven, other.StillProven...)
	}
}

func (d *Draft) removeRepeats() {
	d.Also = slices.DeleteFunc(source.SortedSet(d.Also), func(id string) bool { return id == d.ID })
	d.Tests, d.StillProven = sortedTests(d.Tests), sortedTests(d.StillProven)
}

func sortedTests(tests []finding.TestRef) []finding.TestRef {
	slices.SortFunc(tests, func(a, b finding.TestRef) int {
		return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line), cmp.Compare(a.Title, b.Title))
	})
	return slices.Compact(tests)
}
