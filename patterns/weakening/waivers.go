package weakening

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"e2e-review/scanner"
	"e2e-review/scanner/attribute"
	"e2e-review/scanner/finding"
	"e2e-review/scanner/finish"
	"e2e-review/scanner/git"
	"e2e-review/scanner/source"
	"e2e-review/scanner/syntax"
)

// draftOf gives a weakening with the JUSTIFIED comment that the diff wrote for it, or else with advice on writing one.
func (r *reviewer) draftOf(weak *report) *finish.Draft {
	draft := &finish.Draft{Finding: weak.Finding}
	places, where := r.placesToJustify(weak)
	switch at, reason := r.justification(places); {
	case reason != "":
		draft.Comment = &finish.Comment{At: at, Reason: reason}
	case weak.Justification != "": // of a finding that it has absorbed
		draft.Comment = &finish.Comment{Reason: weak.Justification}
	case weak.Verdict == finding.Confirmed:
		draft.Fix += " If the change is meant, say why in a `// JUSTIFIED: <reason>` comment above " + where + "; reviewers see it first."
	}
	return draft
}

// placesToJustify gives the lines at which a comment counts for a weakening, also in words. That is its anchor, unless
// its file is deleted or cannot hold a comment.
func (r *reviewer) placesToJustify(weak *report) (places []finding.Location, inWords string) {
	if path.Ext(weak.File) != ".json" && textOf(r.Head.Files, weak.File) != "" {
		return []finding.Location{weak.Location}, "this line"
	}
	for _, test := range weak.Tests {
		places = append(places, finding.Location{File: test.File, Line: test.Line})
	}
	return places, "a test that it affects"
}

// justification finds a new comment at one of some lines, which may be the place of code that was removed.
func (r *reviewer) justification(places []finding.Location) (at finding.Location, reason string) {
	for _, place := range places {
		module, err := r.Head.Module(place.File)
		if err != nil || !strings.Contains(module.Tree.File.Text, "JUSTIFIED") {
			continue
		}
		tree := module.Tree
		for _, comment := range commentsAt(tree, place.Line) {
			at, reason = scanner.Locate(tree.File, comment), scanner.JustifiedReason(tree.File.Slice(comment))
			if reason != "" && len(r.Writing(at.File, linesOf(at))) > 0 {
				return at, reason
			}
		}
	}
	return at, ""
}

func linesOf(at finding.Location) git.Lines { return git.Lines{Start: at.Line, End: at.EndLine + 1} }

// commentsAt gives the comments on a line and above it. Code that is commented out starts where its comment does.
func commentsAt(tree *syntax.Tree, line int) []source.Span {
	span := tree.File.LineSpan(line)
	if before := tree.CommentsIn(source.Span{End: span.Start}); len(before) > 0 && before[len(before)-1].End > span.Start {
		span.Start = before[len(before)-1].Start
	}
	return slices.Concat(tree.CommentsAbove(tree.File.Line(span.Start)), tree.CommentsIn(span))
}

// newComments gives each suppression comment that the diff adds, and that hides a finding.
func (r *reviewer) newComments(review *finding.Review) (waivers []Waiver) {
	each := func(list []finding.Waived) (all []*finding.Waived) {
		for i := range list {
			all = append(all, &list[i])
		}
		return all
	}
	p := attribute.Pairing[*finding.Waived]{Before: each(r.Base.Review.Waived), After: each(review.Waived), Matched: func(_, _ *finding.Waived) {}}
	p.ByKey(func(w *finding.Waived) string { return w.ID + w.Justification + w.Code })
	p.ByKey(func(w *finding.Waived) string { return w.ID + w.Code })
	p.ByKey(func(w *finding.Waived) string { return w.ID + w.Justification })
	for _, w := range p.After {
		if len(r.Writing(w.Comment.File, linesOf(w.Comment))) > 0 {
			waivers = append(waivers, Waiver{File: w.Comment.File, Line: w.Comment.Line, Means: "comment", Hidden: w.Finding})
		}
	}
	return waivers
}

// Waiver is something that a change adds, and a finding that would be reported without it.
type Waiver struct {
	File   string
	Line   int    // if not given, the first changed line that holds Word, or else the first of all
	Word   string // may be empty
	Means  string // what it is, such as "baseline entry"
	Hidden finding.Finding
}

// AddWaivers reports the comments or settings by which a change hides findings.
func AddWaivers(c *attribute.Comparison, review *finding.Review, waivers []Waiver) {
	byPlace := map[finding.Location][]Waiver{}
	var places []finding.Location
	for _, w := range waivers {
		at, _ := c.Line(w.File, cmp.Or(w.Line, changedLineWith(c, w.File, w.Word)))
		if byPlace[at] == nil {
			places = append(places, at)
		}
		byPlace[at] = append(byPlace[at], w)
	}
	var drafts []*finish.Draft
	for _, at := range places {
		drafts = append(drafts, &finish.Draft{Finding: waiverFinding(c, at, byPlace[at])})
	}
	addDrafts(c, review, drafts)
}

func changedLineWith(c *attribute.Comparison, file, word string) int {
	hunks := c.Writing(file, attribute.AllLines)
	lines := source.SplitLines(textOf(c.Head.Files, file))
	for _, hunk := range hunks {
		for line := hunk.New.Start; line < hunk.New.End; line++ {
			if strings.Contains(lines[line-1], word) {
				return line
			}
		}
	}
	if len(hunks) == 0 {
		return 1
	}
	return hunks[0].New.Start
}

func waiverFinding(c *attribute.Comparison, at finding.Location, waivers []Waiver) finding.Finding {
	first := waivers[0]
	f := finding.Finding{
		Severity: waiverAdded.Severity, Verdict: finding.Confirmed,
		Location: at, Attribution: finding.Worsened, Code: first.Hidden.ID, Justification: first.Hidden.Justification,
		Message: fmt.Sprintf("The diff adds this %s, which waives a %s %s.", first.Means, first.Hidden.Severity, first.Hidden.ID),
	}
	f.SetRule(*waiverAdded)
	if len(waivers) > 1 {
		f.Message = fmt.Sprintf("The diff adds this %s, which waives %d findings.", first.Means, len(waivers))
	}
	if _, f.Source = c.Line(at.File, at.Line); first.Hidden.File == at.File {
		f.Test = first.Hidden.Test
	}
	for _, w := range waivers[:min(len(waivers), maxShown)] {
		note := finding.NoteWaived + fmt.Sprintf("%s %s %s", w.Hidden.Severity, w.Hidden.ID, w.Hidden.Name)
		f.Evidence = append(f.Evidence, finding.Evidence{Location: w.Hidden.Location, Note: note})
	}
	for _, hunk := range c.Writing(at.File, git.Lines{Start: at.Line - 1, End: at.Line + 1}) {
		f.Evidence = append(f.Evidence, c.Cite(hunk))
	}
	return f
}
