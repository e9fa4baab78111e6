// Package source holds files, positions in them, and the snapshot that every read goes through.
package source

import (
	"sort"
	"strings"
	"sync"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// File is the decoded text of one file.
type File struct {
	Path string // relative to the snapshot's root, with forward slashes
	Text string

	indexLines  sync.Once
	lineStarts  []int
	indexRunes  sync.Once
	checkpoints []checkpoint
}

// Span is a range of byte offsets in a file's text.
type Span struct{ Start, End int }

// Contains reports whether inner lies within s.
func (s Span) Contains(inner Span) bool { return s.Start <= inner.Start && inner.End <= s.End }

// Decode turns saved bytes into text, honouring a byte-order mark.
func Decode(saved []byte) (string, error) {
	if len(saved) == 0 || saved[0] < utf8.RuneSelf { // no mark starts so
		return string(saved), nil
	}
	text, _, err := transform.String(unicode.BOMOverride(transform.Nop), string(saved))
	return text, err
}

// EndsLinesWithCR reports whether a text has no other line end than a lone CR. A File has LF in its place.
func EndsLinesWithCR(text string) bool {
	body := strings.TrimRight(text, "\r\n") // a tool may have added a final LF
	return !strings.Contains(body, "\n") && strings.Contains(body, "\r")
}

func (f *File) lines() []int {
	f.indexLines.Do(func() {
		start := 0
		f.lineStarts = make([]int, 0, strings.Count(f.Text, "\n")+1)
		for line := range strings.SplitAfterSeq(f.Text, "\n") {
			f.lineStarts = append(f.lineStarts, start)
			start += len(line)
		}
	})
	return f.lineStarts
}

// Line gives the line of an offset, starting at 1.
func (f *File) Line(offset int) int { return sort.SearchInts(f.lines(), offset+1) }

// Position gives the line and column of an offset. Both start at 1; columns count code points.
func (f *File) Position(offset int) (line, column int) {
	line = f.Line(offset)
	start := f.lines()[line-1]
	if offset-start > LongLine {
		return line, f.runesBefore(offset) - f.runesBefore(start) + 1
	}
	return line, utf8.RuneCountInString(f.Text[start:offset]) + 1
}

// LongLine is the size in bytes past which a line is not shown, and is not read from its start for each column.
const LongLine = 2000

// checkpoint is a place where a code point starts, with how many come before it.
type checkpoint struct{ offset, runes int }

func (f *File) runesBefore(offset int) int {
	f.indexRunes.Do(func() {
		const spacing = 256
		runes := 0
		for at := range f.Text {
			if runes%spacing == 0 {
				f.checkpoints = append(f.checkpoints, checkpoint{at, runes})
			}
			runes++
		}
	})
	near := f.checkpoints[sort.Search(len(f.checkpoints), func(i int) bool { return f.checkpoints[i].offset > offset })-1]
	return near.runes + utf8.RuneCountInString(f.Text[near.offset:offset])
}

// LineSpan gives the span of a line without its line end.
func (f *File) LineSpan(line int) Span {
	starts := f.lines()
	start, end := starts[line-1], len(f.Text)
	if line < len(starts) {
		end = starts[line] - len("\n")
	}
	return Span{start, start + len(strings.TrimSuffix(f.Text[start:end], "\r"))}
}

// Shown gives the text of a line for a report, or "" if it is too long. A part might show half a credential.
func (f *File) Shown(line int) string {
	if text := f.Slice(f.LineSpan(line)); len(text) <= LongLine {
		return text
	}
	return ""
}

// Slice gives the text of a span.
func (f *File) Slice(s Span) string { return f.Text[s.Start:s.End] }
