package app

import (
	"bytes"
	"strings"

	"e2e-review/scanner/source"
)

// outline is what a file's raw text shows of its links to others.
type outline struct {
	imports    []string
	components []string // that it may export
	addresses  []string // its lines that have a path in a string
}

var (
	importLine = source.Regexp(`from ['"]([^'"]+)`)
	exportLine = source.Regexp(`^export (?:default )?(?:function |const )?([A-Z]\w+)`)
)

func (a *App) outlineOf(file string) outline {
	return a.outlines.Get(file, func() (found outline) {
		a.peek(file, func(saved []byte) {
			for line := range bytes.Lines(saved[:min(len(saved), maxParsed)]) {
				if match := importLine().FindSubmatch(line); match != nil {
					if imported := a.imported(file, string(match[1])); imported != "" {
						found.imports = append(found.imports, imported)
					}
				} else if quote := bytes.IndexAny(line, "'\"`"); quote >= 0 && bytes.IndexByte(line[quote:], '/') > 0 && !bytes.Contains(line, []byte("href")) &&
					!bytes.Contains(line, []byte("className")) {
					found.addresses = append(found.addresses, string(line))
				} else if bytes.HasPrefix(line, []byte("export ")) {
					if match := exportLine().FindSubmatch(line); match != nil {
						found.components = append(found.components, string(match[1]))
					}
				}
			}
		})
		if strings.HasSuffix(file, ".vue") || strings.HasSuffix(file, ".svelte") {
			found.components = []string{stemOf(file)}
		}
		return found
	})
}
