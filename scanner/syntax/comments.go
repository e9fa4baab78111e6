package syntax

import (
	"slices"
	"sort"
	"strings"

	"e2e-review/scanner/source"
)

// commentsBefore gives the comments that start before an offset.
func (t *Tree) commentsBefore(offset int) []source.Span {
	return t.Comments[:sort.Search(len(t.Comments), func(i int) bool { return t.Comments[i].Start >= offset })]
}

// CommentsAbove gives the unbroken run of comments, each on lines of its own, that ends directly above a line.
func (t *Tree) CommentsAbove(line int) []source.Span {
	if line < 2 {
		return nil
	}
	before := t.commentsBefore(t.File.LineSpan(line).Start)
	first := len(before)
	for ; first > 0; first-- {
		comment := before[first-1]
		start, end := t.File.Line(comment.Start), t.File.Line(comment.End)
		if end != line-1 || strings.TrimSpace(t.File.Text[t.File.LineSpan(start).Start:comment.Start]) != "" {
			break
		}
		line = start
	}
	return before[first:]
}

// CommentsWith gives the comments that hold a text. It searches once for each text.
func (t *Tree) CommentsWith(text string) []source.Span {
	return t.commentsWith.Get(text, func() []source.Span {
		return slices.DeleteFunc(slices.Clone(t.Comments), func(comment source.Span) bool {
			return !strings.Contains(t.File.Slice(comment), text)
		})
	})
}

// CommentsIn gives the comments that start within a span.
func (t *Tree) CommentsIn(span source.Span) []source.Span {
	return t.commentsBefore(span.End)[len(t.commentsBefore(span.Start)):]
}
