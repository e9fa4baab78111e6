// Package manual holds each pattern's explanation and examples.
//
// A page is one txtar archive, named after its ID. The archive's comment is Markdown in "## " sections. Its files are
// whole projects: bad/ and its mended twin good/ for a pattern, before/ and after/ for a weakening.
package manual

import (
	"embed"
	"strings"

	"golang.org/x/tools/txtar"
)

//go:embed *.txtar
var archives embed.FS

// Page explains one pattern or weakening.
type Page struct {
	Sections      []Section
	Bad, Good     []File // a project with the pattern, and the same project mended
	Before, After []File // a project on either side of a weakening
}

// Section is a heading and the Markdown under it.
type Section struct {
	Heading, Text string
}

// Slug gives the form of an ID that names files: "4f" for "#4F".
func Slug(id string) string {
	return strings.ToLower(strings.TrimPrefix(id, "#"))
}

// Lookup gives the page for an ID, written with or without '#' and in any letter case.
func Lookup(id string) (Page, bool) {
	data, err := archives.ReadFile(Slug(id) + ".txtar")
	if err != nil {
		return Page{}, false
	}
	archive := txtar.Parse(data)
	return Page{
		Sections: sections(string(archive.Comment)),
		Bad:      Project(archive, "bad/"),
		Good:     Project(archive, "good/"),
		Before:   Project(archive, "before/"),
		After:    Project(archive, "after/"),
	}, true
}

func sections(comment string) []Section {
	var all []Section
	for _, part := range strings.Split("\n"+comment, "\n## ")[1:] {
		heading, text, _ := strings.Cut(part, "\n")
		all = append(all, Section{Heading: heading, Text: strings.TrimSpace(text)})
	}
	return all
}
