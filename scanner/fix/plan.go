// Package fix turns planned changes into repairs, applies repairs to text, and saves the result.
package fix

import (
	"cmp"
	"slices"
	"strings"

	"e2e-review/scanner/finding"
	"e2e-review/scanner/source"
	"e2e-review/scanner/syntax"
)

// Plan is a repair being put together, in one file.
type Plan struct {
	Title string
	Safe  bool

	tree    *syntax.Tree
	changes []finding.Change
	dropped []source.Span
}

// NewPlan starts a safe plan in the file of a node.
func NewPlan(in syntax.Node, title string) *Plan {
	return &Plan{Title: title, Safe: true, tree: in.Tree()}
}

// SafeOnlyIf makes the plan a mere suggestion unless a condition holds.
func (p *Plan) SafeOnlyIf(condition bool) { p.Safe = p.Safe && condition }

// Replace puts text in the place of a range of offsets.
func (p *Plan) Replace(start, end int, text string) {
	p.changes = append(p.changes, finding.Change{Start: start, End: end, Text: text})
}

// ReplaceNode puts text in the place of a node.
func (p *Plan) ReplaceNode(n syntax.Node, text string) { p.Replace(n.Span().Start, n.Span().End, text) }

// DropCommentsIn lets the plan lose the comments of code that it takes away, such as a catch block's excuse.
func (p *Plan) DropCommentsIn(n syntax.Node) {
	p.dropped = append(p.dropped, p.tree.CommentsIn(n.Span())...)
}

// Insert adds text at an offset.
func (p *Plan) Insert(at int, text string) { p.Replace(at, at, text) }

// Remove takes a statement away, with its lines if nothing else stands on them.
func (p *Plan) Remove(statement syntax.Node) {
	text, span := p.tree.File.Text, statement.Span()
	start := len(strings.TrimRight(text[:span.Start], " \t"))
	end := len(text) - len(strings.TrimLeft(text[span.End:], " \t"))
	lineEnd := LineEnd(text[end:])
	if !strings.HasSuffix(text[:start], "\n") || !strings.HasPrefix(text[end:], lineEnd) {
		p.Replace(span.Start, end, "")
		return
	}
	// A blank line below goes too, unless it separates two statements.
	above := strings.TrimSpace(p.tree.File.Slice(p.tree.File.LineSpan(statement.Line() - 1)))
	if end += len(lineEnd); strings.HasPrefix(text[end:], lineEnd) && (above == "" || strings.HasPrefix(above, "//") || strings.HasSuffix(above, "{")) {
		end += len(lineEnd)
	}
	p.Replace(start, end, "")
}

// Indent gives the white space that starts a node's first line.
func Indent(n syntax.Node) string {
	file := n.Tree().File
	line := file.Slice(file.LineSpan(n.Line()))
	return line[:len(line)-len(strings.TrimLeft(line, " \t"))]
}

// NextLine gives what separates a statement from one that is put beside it.
func NextLine(statement syntax.Node) string {
	return LineEnd(statement.Tree().File.Text) + Indent(statement)
}

// LineEnd gives the first line end of a text, or "\n".
func LineEnd(text string) string {
	if line, _, found := strings.Cut(text, "\n"); found && strings.HasSuffix(line, "\r") {
		return "\r\n"
	}
	return "\n"
}

// Draft is a finished plan, as plain data.
type Draft struct {
	File, Title string
	Changes     []finding.Change // sorted
}

// Draft gives nil if the plan would lose a comment or the file has a syntax error.
func (p *Plan) Draft() *Draft {
	if p.losesComment() || len(p.tree.Errors()) > 0 {
		return nil
	}
	return &Draft{File: p.tree.File.Path, Title: p.Title, Changes: sorted(p.changes)}
}

// Apply gives the text of the draft's file with its changes made.
func (d *Draft) Apply(text string) string {
	return splice(text, source.Span{End: len(text)}, d.Changes)
}

// Same reports whether two drafts make the same changes.
func (d *Draft) Same(other *Draft) bool { return slices.Equal(d.Changes, other.Changes) }

// Repair gives the draft as a pattern's repair of its file, or nil if it lies in a very long line.
func (d *Draft) Repair(id string, file *source.File) *finding.Repair {
	changes := d.Changes
	repair := &finding.Repair{ID: id, Title: d.Title, Text: file.Text, Changes: changes}
	for _, change := range changes {
		at := finding.Location{File: file.Path}
		at.Line, at.Column = file.Position(change.Start)
		at.EndLine, at.EndColumn = file.Position(change.End)
		repair.Edits = append(repair.Edits, finding.Edit{Location: at, NewText: change.Text})
	}
	repair.FirstLine = repair.Edits[0].Line
	lines := source.Span{Start: file.LineSpan(repair.FirstLine).Start, End: file.LineSpan(repair.Edits[len(changes)-1].EndLine).End}
	if max(lines.End-changes[len(changes)-1].End, changes[0].Start-lines.Start) > source.LongLine {
		return nil
	}
	repair.Before, repair.After = file.Slice(lines), splice(file.Text, lines, changes)
	return repair
}

func (p *Plan) losesComment() bool {
	for _, change := range p.changes {
		for _, comment := range p.tree.CommentsIn(source.Span{Start: change.Start, End: change.End}) {
			text := p.tree.File.Slice(comment)
			isKept := slices.ContainsFunc(p.changes, func(other finding.Change) bool { return strings.Contains(other.Text, text) })
			if !isKept && !slices.Contains(p.dropped, comment) {
				return true
			}
		}
	}
	return false
}

func sorted(changes []finding.Change) []finding.Change {
	return slices.SortedStableFunc(slices.Values(changes), func(a, b finding.Change) int {
		return cmp.Or(cmp.Compare(a.Start, b.Start), cmp.Compare(a.End, b.End))
	})
}

// splice gives a part of a text with sorted changes made to it.
func splice(text string, part source.Span, changes []finding.Change) string {
	var out strings.Builder
	at := part.Start
	for _, change := range changes {
		out.WriteString(text[at:change.Start])
		out.WriteString(change.Text)
		at = change.End
	}
	return out.String() + text[at:max(at, part.End)]
}
