package lsp

import (
	"cmp"
	"net/url"
	"path/filepath"
	"strings"
	"unicode/utf16"

	"e2e-review/scanner/finding"
	"e2e-review/scanner/source"
)

// The part of the Language Server Protocol that this server uses.

// params holds the parameters of any message that the server takes.
type params struct {
	TextDocument struct {
		URI     string
		Version int
		Text    string
	}
	ContentChanges []struct{ Text string }
	Position       position
	Range          span
	Context        struct{ Only []string }
	Capabilities   struct {
		Workspace struct {
			DidChangeWatchedFiles struct{ DynamicRegistration bool }
		}
	}
}

type object = map[string]any

// position counts from 0, and in UTF-16 code units.
type position struct {
	Line      int `json:"line"`
	Character int `json:"character"`
}

func (p position) compare(other position) int {
	return cmp.Or(cmp.Compare(p.Line, other.Line), cmp.Compare(p.Character, other.Character))
}

type span struct {
	Start position `json:"start"`
	End   position `json:"end"`
}

func (s span) touches(other span) bool {
	return s.Start.compare(other.End) <= 0 && other.Start.compare(s.End) <= 0
}

type severity int

const (
	severityError severity = iota + 1
	severityWarning
	severityInformation
	severityHint
)

type diagnostic struct {
	Range    span      `json:"range"`
	Severity severity  `json:"severity"`
	Code     string    `json:"code,omitempty"`
	Source   string    `json:"source"`
	Message  string    `json:"message"`
	Related  []related `json:"relatedInformation,omitempty"`
}

type related struct {
	Location location `json:"location"`
	Message  string   `json:"message"`
}

type location struct {
	URI   string `json:"uri"`
	Range span   `json:"range"`
}

type textEdit struct {
	Range   span   `json:"range"`
	NewText string `json:"newText"`
}

type codeAction struct {
	Title       string       `json:"title"`
	Kind        string       `json:"kind"`
	Diagnostics []diagnostic `json:"diagnostics"`
	IsPreferred bool         `json:"isPreferred,omitempty"`
	Edit        struct {
		Changes map[string][]textEdit `json:"changes"`
	} `json:"edit"`
}

// positionOf converts a line and a column, which count code points from 1.
func positionOf(file *source.File, line, column int) position {
	characters := []rune(file.Slice(file.LineSpan(line)))
	return position{line - 1, len(utf16.Encode(characters[:min(column-1, len(characters))]))}
}

func positionAt(file *source.File, offset int) position {
	line, column := file.Position(offset)
	return positionOf(file, line, column)
}

func spanOf(file *source.File, at finding.Location) span {
	return span{positionOf(file, at.Line, at.Column), positionOf(file, at.EndLine, at.EndColumn)}
}

// codeOn gives a line without its indentation.
func codeOn(file *source.File, line int) span {
	whole := file.LineSpan(line)
	return span{positionAt(file, whole.Start+len(indentOf(file, line))), positionAt(file, whole.End)}
}

func indentOf(file *source.File, line int) string {
	text := file.Slice(file.LineSpan(line))
	return text[:len(text)-len(strings.TrimLeft(text, " \t"))]
}

var drive = source.Regexp(`^/[A-Za-z]:`)

// pathOf gives the file that a URI names, if it names one.
func pathOf(uri string) (path string, ok bool) {
	parsed, err := url.Parse(uri)
	if err != nil || parsed.Scheme != "file" {
		return "", false
	}
	if path = parsed.Path; drive().MatchString(path) {
		path = path[1:]
	} else if parsed.Host != "" && parsed.Host != "localhost" {
		path = "//" + parsed.Host + path
	}
	return filepath.FromSlash(path), true
}

func uriOf(path string) string {
	return (&url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/")}).String()
}
