package heal

import (
	"slices"
	"strings"

	"e2e-review/browser/capture"
	"e2e-review/browser/steps"
	"e2e-review/scanner/source"
	"e2e-review/scanner/syntax"
)

// A test's own data, such as a title with the time in it, differs between runs. On a captured page it is replaced by a
// mark with the name of its variable, and in a printed check the mark becomes that variable.
const variableMark = "e2eReviewVariable:"

var quotedMark = source.Regexp(`['"]` + variableMark + `([\w$]+)['"]`)

// variablesBefore gives the names that a statement's block has declared before it.
func variablesBefore(statement syntax.Node) (names []string) {
	for earlier := range statement.Parent().Children() {
		if earlier == statement {
			break
		}
		for declarator := range earlier.Children() {
			if name := declarator.Field(syntax.FieldName); declarator.Is(syntax.Declarator) && name.Is(syntax.Identifier) {
				names = append(names, name.Text())
			}
		}
	}
	return names
}

// markVariables puts marks where the observed pages show just the value of a variable. A short one may match by chance.
func (r *run) markVariables(names []string) {
	const shortest = 4
	for _, name := range names {
		value := r.variables[name]
		for _, e := range slices.Concat(r.before.Elements, r.after.Elements) {
			if len(value) >= shortest && e.Text == value {
				e.Text = variableMark + name
			}
			if len(value) >= shortest && e.Name == value {
				e.Name = variableMark + name
			}
		}
	}
}

func usesVariable(e capture.Effect) bool {
	return strings.Contains(steps.Printer{Quote: '\''}.Check(e.After), variableMark)
}

func withVariables(code string) string { return quotedMark().ReplaceAllString(code, "$1") }
