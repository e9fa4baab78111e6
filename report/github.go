package report

import (
	"fmt"
	"io"
	"strings"

	"e2e-review/scanner/finding"
)

var (
	escapeData     = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A")
	escapeProperty = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A", ":", "%3A", ",", "%2C")
	githubLevels   = map[level]string{levelError: "error", levelWarning: "warning", levelNote: "notice", levelAdvisory: "notice"}
)

// GitHub writes workflow commands, which GitHub Actions shows as annotations. It shows only ten of each level,
// so the most urgent come first, and pre-existing findings only with All.
func GitHub(w io.Writer, r *Report) error {
	var lines, last []string
	for _, l := range r.limitations() {
		at := finding.Location{File: l.File, Line: l.Line}
		if l.Incomplete {
			lines = append(lines, annotation(levelError, at, "e2e-review: not reviewed", sentence(l.Message)))
		} else {
			last = append(last, annotation(levelNote, at, "e2e-review: limitation", sentence(l.Message)))
		}
	}
	for _, f := range r.ranked(func(f finding.Finding) bool { return r.All || counts(f) }) {
		lines = append(lines, annotation(levelOf(f), f.Location, "["+grade(f)+"] "+r.label(f), strings.Join(plainLines(f), "\n")))
	}
	for _, issue := range r.Systemic {
		lines = append(lines, annotation(levelNote, finding.Location{}, issue.Title, sentence(issue.Message)))
	}
	if r.emptyDiff() {
		last = append(last, noDiff)
	}
	summary := Summarize(r.Review)
	return writeLines(w, append(append(append(lines, last...), summary.Line()), r.notes(summary)...))
}

func annotation(loudness level, at finding.Location, title, message string) string {
	var properties string
	if at.File != "" {
		properties += "file=" + escapeProperty.Replace(escapeHidden(at.File)) + ","
	}
	if at.Line > 0 {
		properties += fmt.Sprintf("line=%d,endLine=%d,", at.Line, max(at.Line, at.EndLine))
	}
	if at.Column > 0 && at.Line == at.EndLine { // columns are refused on a range of lines
		properties += fmt.Sprintf("col=%d,endColumn=%d,", at.Column, at.EndColumn)
	}
	return fmt.Sprintf("::%s %stitle=%s::%s", githubLevels[loudness], properties, escapeProperty.Replace(Plain(title)), escapeData.Replace(message))
}
