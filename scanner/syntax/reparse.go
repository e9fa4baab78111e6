package syntax

import (
	"slices"
	"strings"

	"e2e-review/scanner/source"
)

// Reparse gives the tree of an edited file by parsing only the statements that differ from an earlier tree's. It is
// for following keystrokes: an edit that reaches beyond its statements, as an opened comment does, stays within them
// until the file is parsed whole.
func Reparse(old *Tree, file *source.File) (*Tree, error) {
	list, first, past, region := old.statementsAround(changedPart(old.File.Text, file.Text))
	growth := len(file.Text) - len(old.File.Text)
	part, err := Parse(&source.File{Path: file.Path, Text: file.Text[region.Start : region.End+growth]})
	if err != nil {
		return nil, err
	}
	added := uint32(len(part.records)-1) - (past - first) // if negative it wraps around, and adding it still works
	tree := &Tree{File: file, records: slices.Concat(old.records[:first], part.records[1:], old.records[past:])}
	for n := list; n.Exists(); n = n.Parent() {
		tree.records[n.index].end += uint32(growth)
		tree.records[n.index].after += added
	}
	tree.records[0].start, tree.records[0].end = 0, uint32(len(file.Text))
	for i := first; i < uint32(len(tree.records)); i++ {
		r := &tree.records[i]
		switch {
		case i >= past+added && r.parent < past:
			r.move(growth, added, r.parent)
		case i >= past+added:
			r.move(growth, added, r.parent+added)
		case r.parent == 0:
			r.move(region.Start, first-1, list.index)
		default:
			r.move(region.Start, first-1, r.parent+first-1)
		}
	}
	tree.Comments = slices.Concat(old.commentsBefore(region.Start), moved(part.Comments, region.Start),
		moved(old.Comments[len(old.commentsBefore(region.End)):], growth))
	tree.broken = tree.outermost(Error)
	return tree, nil
}

func (r *record) move(bytes int, records, parent uint32) {
	r.start, r.end, r.after, r.parent = r.start+uint32(bytes), r.end+uint32(bytes), r.after+records, parent
}

func moved(spans []source.Span, bytes int) []source.Span {
	all := make([]source.Span, len(spans))
	for i, span := range spans {
		all[i] = source.Span{Start: span.Start + bytes, End: span.End + bytes}
	}
	return all
}

// changedPart gives what lies between the start and the end that an old text shares with a new one.
func changedPart(old, edited string) source.Span {
	part := source.Span{End: len(old)}
	for part.Start < min(len(old), len(edited)) && old[part.Start] == edited[part.Start] {
		part.Start++
	}
	for end := len(edited); min(part.End, end) > part.Start && old[part.End-1] == edited[end-1]; end-- {
		part.End--
	}
	return part
}

// statementsAround gives the innermost list of statements that holds a change, and the records and the text of
// those that must be parsed again.
func (t *Tree) statementsAround(change source.Span) (list Node, first, past uint32, region source.Span) {
	list, region = t.Root(), source.Span{End: len(t.File.Text)}
	t.Root().Walk(func(n Node) bool {
		inside := source.Span{Start: n.Span().Start + 1, End: n.Span().End - 1}
		if n.Is(Block) && inside.Contains(change) && strings.HasSuffix(n.Text(), "}") {
			list, region = n, inside
		}
		return n.Is(Program) || inside.Contains(change)
	})
	first, past = list.index+1, list.record().after
	// One valid statement is taken on each side, since the change may continue it or run into it.
	var previous Node
	for statement := range list.Children() {
		switch {
		case statement.Is(Error):
			continue
		case previous.Exists() && previous.Span().Start > change.End:
			return list, first, previous.record().after, source.Span{Start: region.Start, End: previous.Span().End}
		case previous.Exists() && statement.Span().End < change.Start:
			first, region.Start = previous.record().after, previous.Span().End
		}
		previous = statement
	}
	return list, first, past, region
}
