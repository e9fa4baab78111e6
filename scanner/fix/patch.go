package fix

import (
	"fmt"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"e2e-review/scanner/finding"
)

// Patch gives the file's change for `git apply`, under a name. It shortens the context rather than show a secret.
func (f *File) Patch(name string, holdsSecret func(string) bool) (string, error) {
	before, from, to := string(f.Before), quoted("a/"+name), quoted("b/"+name)
	edits := udiff.Lines(before, string(f.After))
	hunks, err := udiff.ToUnified(from, to, before, edits, udiff.DefaultContextLines)
	if holdsSecret(hunks) {
		hunks, err = udiff.ToUnified(from, to, before, edits, 1) // the least that git takes
	}
	return fmt.Sprintf("diff --git %s %s\n%s", from, to, hunks), err
}

// quoted writes a name as git does when it needs quotes.
func quoted(name string) string {
	var escaped strings.Builder
	for _, char := range []byte(name) {
		if char < ' ' || char > '~' || char == '"' || char == '\\' {
			fmt.Fprintf(&escaped, `\%03o`, char)
		} else {
			escaped.WriteByte(char)
		}
	}
	if escaped.String() == name && !strings.Contains(name, " ") {
		return name
	}
	return `"` + escaped.String() + `"`
}

// Surroundings gives the lines that the shortest patch of a repair shows.
func Surroundings(repair *finding.Repair) string {
	var shown strings.Builder
	for _, change := range repair.Changes {
		start, end := change.Start, change.End
		for range 2 {
			start = max(0, strings.LastIndexByte(repair.Text[:start], '\n'))
			line, _, _ := strings.Cut(repair.Text[end:], "\n")
			end = min(len(repair.Text), end+len(line)+1)
		}
		shown.WriteString(repair.Text[start:end])
	}
	return shown.String()
}
