package syntax

import (
	"strings"

	"e2e-review/scanner/source"
)

// longRun is the number of line comments in a row from which they are parsed as one.
const longRun = 20

// joinCommentRuns puts long runs of line comments on one line. Where a semicolon is missing, the grammar looks past
// all the comments that are left at each of them, which takes seconds for a few thousand lines.
func joinCommentRuns(text string) string {
	var joined []byte
	offset, run, lastEnd := 0, 0, 0
	for line := range strings.Lines(text) {
		code := strings.TrimSpace(line)
		if strings.HasPrefix(code, "//") {
			if run++; run > longRun {
				if joined == nil {
					joined = []byte(text)
				}
				copy(joined[lastEnd:], strings.Repeat(" ", offset-lastEnd))
			}
			lastEnd = offset + len(strings.TrimRight(line, "\r\n"))
		} else if code != "" {
			run = 0
		}
		offset += len(line)
	}
	if joined == nil {
		return text
	}
	return string(joined)
}

// splitCommentRuns gives each joined comment its own span again.
func splitCommentRuns(text string, comments []source.Span) []source.Span {
	split := make([]source.Span, 0, len(comments))
	for _, comment := range comments {
		if !strings.HasPrefix(text[comment.Start:], "//") {
			split = append(split, comment)
			continue
		}
		offset := comment.Start
		for line := range strings.Lines(text[comment.Start:comment.End]) {
			if start := strings.Index(line, "//"); start >= 0 {
				split = append(split, source.Span{Start: offset + start, End: offset + len(strings.TrimRight(line, "\r\n"))})
			}
			offset += len(line)
		}
	}
	return split
}
