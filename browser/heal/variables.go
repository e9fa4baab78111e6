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

var (
	markInCode = source.Regexp(variableMark + `([\w$]+):`)
	quotedText = source.Regexp(`'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"`)
)

func markOf(name string) string { return variableMark + name + ":" }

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

// markVariables puts marks where the observed pages show the value of a variable. A short one may match by chance.
func (r *run) markVariables(names []string) {
	const shortest = 4
	var pairs []string
	for _, name := range slices.SortedFunc(slices.Values(names), func(a, b string) int { return len(r.variables[b]) - len(r.variables[a]) }) {
		if len(r.variables[name]) >= shortest {
			pairs = append(pairs, r.variables[name], markOf(name))
		}
	}
	marker, elements := strings.NewReplacer(pairs...), slices.Concat(r.before.Elements, r.after.Elements)
	for _, s := range r.steps {
		if s.page != nil {
			elements = append(elements, s.page.Elements...)
		}
	}
	for _, e := range elements {
		e.Text, e.Name, e.Value = marker.Replace(e.Text), marker.Replace(e.Name), marker.Replace(e.Value)
	}
}

func usesVariable(e capture.Effect) bool {
	return strings.Contains(steps.Printer{Quote: '\''}.Check(e.After), variableMark)
}

// withVariables makes a variable of a text that is just its mark, and a template of one that holds more.
func withVariables(code string) string {
	return quotedText().ReplaceAllStringFunc(code, func(quoted string) string {
		text := quoted[1 : len(quoted)-1]
		mark := markInCode().FindStringSubmatch(text)
		if mark == nil {
			return quoted
		} else if mark[0] == text {
			return mark[1]
		}
		return "`" + markInCode().ReplaceAllString(strings.NewReplacer("`", "\\`", "${", "\\${").Replace(text), "$${$1}") + "`"
	})
}
