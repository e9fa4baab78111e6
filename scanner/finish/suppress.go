package finish

import (
	"slices"

	"e2e-review/scanner/finding"
)

// Comment is a comment that suppresses a finding.
type Comment struct {
	At     finding.Location // zero if the draft only takes over the reason of another finding
	Reason string           // empty for an eslint-disable comment, which counts only for P1 and P2
}

// suppress applies the draft's comment, and reports whether that hides it. A P0 is only made a candidate.
func (d *Draft) suppress() (hidden bool) {
	if d.Comment == nil || d.Severity == finding.P0 && d.Comment.Reason == "" {
		d.Comment = nil
		return false
	}
	d.Justification = d.Comment.Reason
	if d.Severity != finding.P0 {
		return true
	}
	d.Verdict, d.Question = finding.Candidate, "Does the reason in the JUSTIFIED comment hold?"
	return false
}

// unused says that the comment covers no finding.
func (c Comment) unused() finding.Limitation {
	message := "this JUSTIFIED comment hides no finding, and can be removed"
	if c.Reason == "" {
		message = "this JUSTIFIED comment gives no reason, so it suppresses nothing"
	}
	return finding.Limitation{File: c.At.File, Line: c.At.Line, Message: message}
}

// withUnusedComments adds a limitation for each comment that no draft uses. It also takes back what an earlier batch
// said of a comment that is used now.
func withUnusedComments(limitations []finding.Limitation, comments []Comment, drafts []*Draft) []finding.Limitation {
	for _, comment := range comments {
		limitations = append(limitations, comment.unused())
	}
	used := map[finding.Limitation]bool{}
	for _, draft := range drafts {
		if draft.Comment != nil {
			used[draft.Comment.unused()] = true
		}
	}
	return slices.DeleteFunc(limitations, func(l finding.Limitation) bool { return used[l] })
}
