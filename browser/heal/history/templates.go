package history

import (
	"slices"
	"strings"

	"e2e-review/scanner/source"
)

// Rewording is a template whose own words have changed, while the values in it and the rest of its line have not.
type Rewording struct {
	File     string
	Line     int      // where its hunk starts
	From, To []string // the texts before, between and after its values
}

var (
	templateInLine = source.Regexp("`[^`<>]*`|\"[^\"`<>]*\"")
	substitution   = source.Regexp(`\$\{[^{}]*\}|\{\{[^{}]*\}\}`)
)

// Rewordings gives the templates that the changes have reworded.
func (c Changes) Rewordings() (all []Rewording) {
	for _, h := range c {
		for before := range strings.Lines(h.removed) {
			for _, at := range templateInLine().FindAllStringIndex(before, -1) {
				if old := before[at[0]+1 : at[1]-1]; substitution().MatchString(old) {
					all = append(all, h.rewordingsOf(old, before[:at[0]+1], before[at[1]-1:])...)
				}
			}
		}
	}
	return all
}

func (h *Hunk) rewordingsOf(old, lineStart, lineEnd string) (all []Rewording) {
	for after := range strings.Lines(h.added) {
		now, startsAlike := strings.CutPrefix(after, lineStart)
		now, endsAlike := strings.CutSuffix(now, lineEnd)
		hasSameValues := slices.Equal(substitution().FindAllString(old, -1), substitution().FindAllString(now, -1))
		if startsAlike && endsAlike && hasSameValues && now != old {
			all = append(all, Rewording{h.file, h.after[0].line, substitution().Split(old, -1), substitution().Split(now, -1)})
		}
	}
	return all
}
