package lsp

import (
	"sort"
	"strings"
	"unicode/utf16"

	"e2e-review/scanner/finding"
	"e2e-review/scanner/source"
)

const byteOrderMark = "\ufeff"

// editorText is a file as the editor counts it. Unlike the scanner, the protocol ends a line at any CR, and takes a
// byte-order mark that the editor has sent for a character.
type editorText struct {
	*source.File
	lineStarts []int
	hasMark    bool
	loneCR     bool // the File has LF in its place
}

// editorTextOf takes the text that the editor has sent for a file, or "" for a closed one.
func editorTextOf(file *source.File, sent string) *editorText {
	t := &editorText{File: file, lineStarts: []int{0}, hasMark: strings.HasPrefix(sent, byteOrderMark), loneCR: source.EndsLinesWithCR(sent)}
	for i := range len(file.Text) {
		if file.Text[i] == '\n' || file.Text[i] == '\r' && !strings.HasPrefix(file.Text[i:], "\r\n") {
			t.lineStarts = append(t.lineStarts, i+1)
		}
	}
	return t
}

func (t *editorText) positionAt(offset int) position {
	line := sort.SearchInts(t.lineStarts, offset+1) - 1
	before := t.Text[t.lineStarts[line]:offset]
	if line == 0 && t.hasMark {
		before = byteOrderMark + before
	}
	return position{line, len(utf16.Encode([]rune(before)))}
}

// offsetOf converts the scanner's line and column.
func (t *editorText) offsetOf(line, column int) int {
	whole := t.LineSpan(line)
	for offset := range t.Slice(whole) {
		if column--; column <= 0 {
			return whole.Start + offset
		}
	}
	return whole.End
}

func (t *editorText) spanAt(start, end int) span { return span{t.positionAt(start), t.positionAt(end)} }

func (t *editorText) spanOf(at finding.Location) span {
	return t.spanAt(t.offsetOf(at.Line, at.Column), t.offsetOf(at.EndLine, at.EndColumn))
}

// codeOn gives a line without its indentation.
func (t *editorText) codeOn(line int) span {
	whole := t.LineSpan(line)
	return t.spanAt(whole.Start+len(t.indentOf(line)), whole.End)
}

func (t *editorText) indentOf(line int) string {
	text := t.Slice(t.LineSpan(line))
	return text[:len(text)-len(strings.TrimLeft(text, " \t"))]
}

func (t *editorText) edit(change finding.Change) textEdit {
	if t.loneCR {
		change.Text = strings.ReplaceAll(change.Text, "\n", "\r")
	}
	return textEdit{t.spanAt(change.Start, change.End), change.Text}
}
