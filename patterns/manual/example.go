package manual

import (
	"strings"

	"golang.org/x/tools/txtar"

	"e2e-review/scanner/finding"
	"e2e-review/scanner/source"
)

// File is one file of an example project.
type File struct {
	Path  string // relative to the project's root
	Text  string // without its marks
	Marks []Mark
}

// Mark says that a finding is anchored on a line. It is written at the line's end, as "// want #4f #15", and each ID
// may pin a verdict, a severity or both, as in "#5a:candidate" or "#8a:P0:confirmed".
type Mark struct {
	Line     int
	ID       string
	Severity finding.Severity // empty when any will do
	Verdict  finding.Verdict  // empty when either will do
}

var markComment = source.Regexp(` *// want((?: (?:#|W)\w+(?::(?:P[012]|confirmed|candidate))*)+)$`)

// Project gives the archive's files whose names start with prefix, with that prefix and their marks taken off.
func Project(archive *txtar.Archive, prefix string) []File {
	var files []File
	for _, file := range archive.Files {
		if path, ok := strings.CutPrefix(file.Name, prefix); ok {
			files = append(files, parseFile(path, string(file.Data)))
		}
	}
	return files
}

func parseFile(path, text string) File {
	var marks []Mark
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		match := markComment().FindStringSubmatch(line)
		if match == nil {
			continue
		}
		lines[i] = strings.TrimSuffix(line, match[0])
		for word := range strings.FieldsSeq(match[1]) {
			marks = append(marks, parseMark(i+1, word))
		}
	}
	return File{Path: path, Text: strings.Join(lines, "\n"), Marks: marks}
}

func parseMark(line int, word string) Mark {
	parts := strings.Split(word, ":")
	mark := Mark{Line: line, ID: parts[0]}
	for _, pin := range parts[1:] {
		if strings.HasPrefix(pin, "P") {
			mark.Severity = finding.Severity(pin)
		} else {
			mark.Verdict = finding.Verdict(pin)
		}
	}
	return mark
}
