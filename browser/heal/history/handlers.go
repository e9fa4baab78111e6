package history

import (
	"slices"
	"strings"

	"e2e-review/scanner/source"
)

// wiring matches where a line of a script or of markup gives an element a handler, and captures that to the line's end.
var wiring = source.Regexp(`(?:addEventListener\(|\.on\(|\.on[a-z]+ *=)(.*)|(?:\bon[A-Za-z]+|@click[\w.]*)=("[^"]*"|\{.*\})`)

// GivesNewHandler reports whether the changes wire an element with one of some names to code that was not there before.
func (c Changes) GivesNewHandler(names []string) bool {
	tight := func(code string) string { return strings.Join(strings.Fields(code), "") }
	for _, h := range c {
		for line := range strings.Lines(h.added) {
			match := wiring().FindStringSubmatch(line)
			if match == nil || !slices.ContainsFunc(names, func(name string) bool { return HoldsWord(line, name) }) {
				continue
			}
			if !slices.ContainsFunc(c, func(other *Hunk) bool { return strings.Contains(tight(other.removed), tight(match[1]+match[2])) }) {
				return true
			}
		}
	}
	return false
}
