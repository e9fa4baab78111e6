package app

import (
	"bytes"
	"slices"
	"strings"
	"sync"

	"e2e-review/scanner/source"
)

// summary is what a file's raw text shows of its links to other files and to the server.
type summary struct {
	imports    func() []string // resolved when first needed
	components []string        // that it may export
	addresses  []string        // its lines that have a path in a string
}

var (
	importLine = source.Regexp(`from ['"]([^'"]+)`)
	exportLine = source.Regexp(`^export (?:default )?(?:function |const )?([A-Z]\w+)`)
)

func (a *App) summaryOf(file string) summary {
	return a.summaries.Get(file, func() (found summary) {
		var specifiers []string
		a.peek(file, func(text []byte) {
			for line := range bytes.Lines(text[:min(len(text), maxParsed)]) {
				if match := importLine().FindSubmatch(line); match != nil {
					specifiers = append(specifiers, string(match[1]))
				} else if hasAddress(line) {
					found.addresses = append(found.addresses, string(line))
				} else if match := exportLine().FindSubmatch(line); match != nil {
					found.components = append(found.components, string(match[1]))
				}
			}
		})
		if strings.HasSuffix(file, ".vue") || strings.HasSuffix(file, ".svelte") {
			found.components = []string{stemOf(file)}
		}
		found.imports = sync.OnceValue(func() (files []string) {
			for _, specifier := range specifiers {
				if imported := a.imported(file, specifier); imported != "" {
					files = append(files, imported)
				}
			}
			return files
		})
		return found
	})
}

func hasAddress(line []byte) bool {
	quote := bytes.IndexAny(line, "'\"`")
	hasPath := quote >= 0 && bytes.IndexByte(line[quote:], '/') > 0
	return hasPath && !bytes.Contains(line, []byte("href")) && !bytes.Contains(line, []byte("className"))
}

// reach asks whether a file is within some hops of one that names an endpoint.
type reach struct {
	file, endpoint string
	hops           int
}

const maxHops = 2

// isNear follows imports, from a file and from the components that use it.
func (a *App) isNear(from reach) bool {
	if from.endpoint == "" {
		return false
	} else if a.importsEndpoint(reach{from.file, from.endpoint, maxHops}) {
		return true
	}
	var users []string
	for _, name := range a.summaryOf(from.file).components {
		users = append(users, a.views.search(maxUsers, term{name, asFeature})...)
	}
	return from.hops > 0 && len(users) <= maxUsers &&
		slices.ContainsFunc(users, func(user string) bool { return a.isNear(reach{user, from.endpoint, from.hops - 1}) })
}

func (a *App) importsEndpoint(from reach) bool {
	const most = 12 // a file with more imports would lead everywhere
	return a.reaches.Get(from, func() bool {
		file := a.summaryOf(from.file)
		if slices.ContainsFunc(file.addresses, func(address string) bool { return strings.Contains(address, from.endpoint) }) {
			return true
		}
		return from.hops > 0 && len(file.imports()) <= most &&
			slices.ContainsFunc(file.imports(), func(next string) bool { return a.importsEndpoint(reach{next, from.endpoint, from.hops - 1}) })
	})
}
