// Package source holds files, positions in them, and the snapshot that every read goes through.
package source

import (
	"slices"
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

	indexLines sync.Once
	lineStarts []int
}

// Span is a range of byte offsets in a file's text.
type Span struct{ Start, End int }

// Contains reports whether inner lies within s.
func (s Span) Contains(inner Span) bool { return s.Start <= inner.Start && inner.End <= s.End }

// Decode turns saved bytes into text, honouring a byte-order mark.
func Decode(saved []byte) (string, error) {
	text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), saved)
	return string(text), err
}

func (f *File) lines() []int {
	f.indexLines.Do(func() {
		start := 0
		for line := range strings.SplitAfterSeq(f.Text, "\n") {
			f.lineStarts = append(f.lineStarts, start)
			start += len(line)
		}
	})
	return f.lineStarts
}

// Position gives the line and column of an offset. Both start at 1; columns count code points.
func (f *File) Position(offset int) (line, column int) {
	starts := f.lines()
	line = sort.SearchInts(starts, offset+1)
	return line, utf8.RuneCountInString(f.Text[starts[line-1]:offset]) + 1
}

// LineSpan gives the span of a line without its line end.
func (f *File) LineSpan(line int) Span {
	start := f.lines()[line-1]
	text, _, _ := strings.Cut(f.Text[start:], "\n")
	return Span{start, start + len(strings.TrimSuffix(text, "\r"))}
}

// Slice gives the text of a span.
func (f *File) Slice(s Span) string { return f.Text[s.Start:s.End] }

// HoldsAnyFold reports whether a text holds one of some lower-case words, in any letter case. Asked first, it spares
// most text a regular expression, which is many times slower.
func HoldsAnyFold(text string, words ...string) bool {
	lower := strings.ToLower(text)
	return slices.ContainsFunc(words, func(word string) bool { return strings.Contains(lower, word) })
}

// SplitLines gives a text's lines without their ends.
func SplitLines(text string) []string {
	var lines []string
	for line := range strings.Lines(text) {
		lines = append(lines, strings.TrimRight(line, "\r\n"))
	}
	return lines
}
