package syntax

import (
	"slices"
	"strings"

	"e2e-review/scanner/source"
)

// edit overwrites bytes in the copy of a file that is parsed. Lengths never change, so nodes keep their places in the
// original, and Node.Text still gives that.
type edit struct {
	start int
	text  string
}

func fill(span source.Span, char string) edit {
	return edit{span.Start, strings.Repeat(char, span.End-span.Start)}
}

func blank(spans ...source.Span) []edit {
	edits := make([]edit, len(spans))
	for i, span := range spans {
		edits[i] = fill(span, " ")
	}
	return edits
}

// maxRounds bounds the repeated parses: mending one misparse may reveal another.
const maxRounds = 6

// mend rewrites valid code that the grammar gets wrong into code that it gets right, and cuts out what is broken.
func (p *parser) mend(d draft) draft {
	for _, find := range []func(draft) []edit{importTypes, ampersands} { // the usual causes, and far quicker to find than the others
		if len(d.errors) == 0 {
			break
		} else if mended, _ := p.apply(d, find(d)); len(mended.errors) == 0 {
			d = mended
		}
	}
	if len(d.errors) > 0 {
		d = p.contain(p.repeat(p.cutOutConflicts(d), misparsesWithErrors))
	}
	// These are found in the tree, not the text, so they come after the errors are dealt with.
	if mended := p.repeat(d, misparsesWithoutErrors); len(mended.errors) <= len(d.errors) {
		return mended
	}
	return d
}

func (p *parser) repeat(d draft, find func(draft) []edit) draft {
	for round, changed := 0, true; changed && round < maxRounds; round++ {
		d, changed = p.apply(d, find(d))
	}
	return d
}

// apply gives d itself if the edits change nothing, or if the budget is spent.
func (p *parser) apply(d draft, edits []edit) (draft, bool) {
	if len(edits) == 0 {
		return d, false
	}
	text := []byte(d.text)
	for _, each := range edits {
		copy(text[each.start:], each.text)
	}
	if string(text) == d.text {
		return d, false
	}
	next, ok := p.parse(string(text))
	if !ok {
		return d, false
	}
	next.blanked = d.blanked
	return next, true
}

// cutOut blanks regions that the finished tree will name as errors.
func (p *parser) cutOut(d draft, blanked []source.Span) draft {
	next, changed := p.apply(d, blank(blanked...))
	if changed {
		next.blanked = slices.Concat(d.blanked, blanked)
	}
	return next
}

// finish gives the tree with an Error node in the place of each blanked region.
func (d draft) finish() *Tree {
	d.Comments = splitCommentRuns(d.File.Text, d.Comments)
	if len(d.blanked) == 0 {
		d.broken = d.errors
		return d.Tree
	}
	blanked := mergeSpans(d.blanked)
	records := make([]record, 0, len(d.records)+len(blanked))
	addErrorsBefore := func(offset, parent uint32) {
		for ; len(blanked) > 0 && uint32(blanked[0].Start) < offset; blanked = blanked[1:] {
			start, end := uint32(blanked[0].Start), uint32(blanked[0].End)
			records = append(records, record{start: start, end: end, parent: parent, after: uint32(len(records)) + 1, kind: Error})
		}
	}
	var add func(n Node, parent uint32)
	add = func(n Node, parent uint32) {
		index := uint32(len(records))
		records = append(records, *n.record())
		for child := range n.Children() {
			addErrorsBefore(child.record().start, index)
			add(child, index)
		}
		addErrorsBefore(n.record().end, index)
		records[index].parent, records[index].after = parent, uint32(len(records))
	}
	d.records[0].start, d.records[0].end = 0, uint32(len(d.text))
	add(d.Root(), 0)
	d.records = records
	d.broken = d.outermost(Error)
	return d.Tree
}

func mergeSpans(spans []source.Span) (merged []source.Span) {
	slices.SortFunc(spans, func(a, b source.Span) int { return a.Start - b.Start })
	for _, span := range spans {
		if last := len(merged) - 1; last >= 0 && span.Start <= merged[last].End {
			merged[last].End = max(merged[last].End, span.End)
		} else {
			merged = append(merged, span)
		}
	}
	return merged
}
