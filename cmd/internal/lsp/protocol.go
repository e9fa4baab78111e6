package lsp

import (
	"cmp"
	"net/url"
	"path/filepath"
	"strings"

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

// uriOf puts the server of a UNC path in the place of the host.
func uriOf(path string) string {
	uri := url.URL{Scheme: "file", Path: filepath.ToSlash(path)}
	if share, isUNC := strings.CutPrefix(uri.Path, "//"); isUNC {
		uri.Host, uri.Path, _ = strings.Cut(share, "/")
	}
	uri.Path = "/" + strings.TrimPrefix(uri.Path, "/")
	return uri.String()
}
