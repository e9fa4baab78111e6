package fix

import (
	"errors"
	"slices"

	"e2e-review/scanner/finding"
	"e2e-review/scanner/source"
	"e2e-review/scanner/syntax"
)

// ErrBroken says that a file's repairs were given up because it would no longer parse.
var ErrBroken = errors.New("it would no longer parse, which is a fault in e2e-review")

// Apply makes the repairs of some findings, all from one review of one file. It gives the new text and the findings
// that it mended: of two repairs that overlap, the later is left for the next review.
func Apply(findings []finding.Finding) (text string, mended []finding.Finding, err error) {
	var changes []finding.Change
	for _, f := range findings {
		// Repairs may share a change, such as an import.
		fresh := slices.DeleteFunc(slices.Clone(f.Repair.Changes), func(c finding.Change) bool { return slices.Contains(changes, c) })
		if !slices.ContainsFunc(fresh, func(c finding.Change) bool { return slices.ContainsFunc(changes, c.Collides) }) {
			changes, mended = append(changes, fresh...), append(mended, f)
		}
	}
	before := findings[0].Repair.Text
	text = splice(before, source.Span{End: len(before)}, sorted(changes))
	if tree, err := syntax.Parse(&source.File{Path: findings[0].File, Text: text}); err != nil || len(tree.Errors()) > 0 {
		return "", nil, ErrBroken
	}
	return text, mended, nil
}
