package steps

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf16"

	"e2e-review/scanner/syntax"
)

// Printer writes Playwright code in a file's style. It takes only what has been validated.
type Printer struct {
	Quote     byte
	Semicolon bool
	Page      string // the expression that gives the page
	Expect    string
	// Named gives the project's own expression for a locator, by the locator as Playwright prints it.
	Named map[string]string
	// Stamped are texts that are followed, wherever they stand, by the value of the variable Stamp.
	Stamped []string
}

// Stamp is the variable that makes a text differ from one run to the next.
const Stamp = "stamp"

// PrinterFor gives a printer with the quotes and semicolons that most of a file has.
func PrinterFor(tree *syntax.Tree) Printer {
	singleQuotes, semicolons := 0, 0
	vote := func(tally *int, isFor bool) {
		if isFor {
			*tally++
		} else {
			*tally--
		}
	}
	tree.Root().Walk(func(n syntax.Node) bool {
		if n.Is(syntax.String) {
			vote(&singleQuotes, strings.HasPrefix(n.Text(), "'"))
		} else if n.Is(syntax.ExpressionStatement) || n.Is(syntax.Import) {
			vote(&semicolons, strings.HasSuffix(n.Text(), ";"))
		}
		return true
	})
	p := Printer{Quote: '\'', Semicolon: semicolons >= 0, Page: "page", Expect: "expect"}
	if singleQuotes < 0 {
		p.Quote = '"'
	}
	return p
}

// Escape gives a text as it is written between some quotes, which may be backticks.
func Escape(text string, quote byte) string {
	var out strings.Builder
	for _, c := range text {
		switch {
		case c == rune(quote) || c == '\\' || c == '$' && quote == '`':
			out.WriteString(`\` + string(c))
		default:
			out.WriteString(printable(c))
		}
	}
	return out.String()
}

// EscapePattern gives the source of a regular expression that matches a text.
func EscapePattern(text string) string {
	var out strings.Builder
	for _, c := range strings.ReplaceAll(regexp.QuoteMeta(text), "/", `\/`) {
		out.WriteString(printable(c))
	}
	return out.String()
}

// printable spells out what would end a line, or could not be seen in a review.
func printable(c rune) string {
	if unicode.IsPrint(c) {
		return string(c)
	}
	var out strings.Builder
	for _, unit := range utf16.AppendRune(nil, c) {
		fmt.Fprintf(&out, `\u%04x`, unit)
	}
	return out.String()
}

// Text gives a string literal, or a template if it holds a stamped text.
func (p Printer) Text(value string) string {
	if !slices.ContainsFunc(p.Stamped, func(text string) bool { return strings.Contains(value, text) }) {
		return string(p.Quote) + Escape(value, p.Quote) + string(p.Quote)
	}
	var patterns []string
	for _, text := range slices.SortedFunc(slices.Values(p.Stamped), func(a, b string) int { return len(b) - len(a) }) {
		patterns = append(patterns, regexp.QuoteMeta(text))
	}
	var out strings.Builder
	start := 0
	for _, match := range regexp.MustCompile(strings.Join(patterns, "|")).FindAllStringIndex(value, -1) {
		out.WriteString(Escape(value[start:match[1]], '`') + " ${" + Stamp + "}")
		start = match[1]
	}
	return "`" + out.String() + Escape(value[start:], '`') + "`"
}

// Variable gives an environment variable's value as an expression.
func (p Printer) Variable(name string) string {
	return "process.env[" + p.Text(name) + "] ?? " + p.Text("")
}

// Statement ends some code as the file does.
func (p Printer) Statement(code string) string {
	if p.Semicolon {
		return code + ";"
	}
	return code
}

// Calls gives a locator without its receiver, such as `getByRole('list').getByText('Milk')`.
func (p Printer) Calls(l *Locator) string {
	var calls, options []string
	if l.Within != nil {
		calls = append(calls, p.Calls(l.Within))
	}
	if l.Frame != "" {
		calls = append(calls, "frameLocator("+p.Text(l.Frame)+")")
	}
	if l.Name != "" {
		options = append(options, "name: "+p.Text(l.Name))
	}
	if hasWording := l.Name+l.Label+l.Placeholder+l.Text+l.AltText+l.Title != ""; l.Exact && hasWording {
		options = append(options, "exact: true")
	}
	finder := l.finders()[0]
	arguments := p.Text(finder.argument)
	if len(options) > 0 {
		arguments += ", { " + strings.Join(options, ", ") + " }"
	}
	calls = append(calls, finder.method+"("+arguments+")")
	if l.HasText != "" {
		calls = append(calls, "filter({ hasText: "+p.Text(l.HasText)+" })")
	}
	return strings.Join(calls, ".")
}

// Locator gives a locator as an expression.
func (p Printer) Locator(l *Locator) string {
	return cmp.Or(p.Named[Printer{Quote: '\''}.Calls(l)], p.Page+"."+p.Calls(l))
}

// Step gives an action as a statement.
func (p Printer) Step(s Step) string {
	if s.AcceptDialog {
		return p.Statement(p.Page + ".once(" + p.Text("dialog") + ", (dialog) => dialog.accept())")
	} else if s.Goto != "" {
		return p.Statement("await " + p.Page + ".goto(" + p.Text(s.Goto) + ")")
	}
	gesture, value := s.gestures()[0], ""
	switch {
	case s.ValueFromEnv != "":
		value = p.Variable(s.ValueFromEnv)
	case gesture.takesValue:
		value = p.Text(s.Value)
	case s.Position != nil:
		value = fmt.Sprintf("{ position: { x: %g, y: %g } }", s.Position.X, s.Position.Y)
	}
	return p.Statement("await " + p.Locator(gesture.target) + "." + gesture.method + "(" + value + ")")
}

// Check gives a check as a statement.
func (p Printer) Check(c Check) string {
	subject := p.Page
	if c.Locator != nil {
		subject = p.Locator(c.Locator)
	}
	count, _ := strconv.Atoi(c.Value) // only a number reaches the code
	matcher := map[Kind]string{
		Visible: "toBeVisible()", Hidden: "toBeHidden()", Checked: "toBeChecked()", Unchecked: "not.toBeChecked()",
		Text:      "toHaveText(" + p.Text(c.Value) + ")",
		Value:     "toHaveValue(" + p.Text(c.Value) + ")",
		Count:     "toHaveCount(" + strconv.Itoa(count) + ")",
		Attribute: "toHaveAttribute(" + p.Text(c.Attribute) + ", " + p.Text(c.Value) + ")",
		Class:     `toHaveClass(/(^|\s)` + EscapePattern(c.Value) + `(\s|$)/)`,
		URL:       "toHaveURL(" + pathPattern(c.Value) + ")",
	}[c.Kind]
	return p.Statement("await " + p.Expect + "(" + subject + ")." + matcher)
}

func pathPattern(path string) string { return "/" + endsInPath(EscapePattern(path)) + "/" }

// endsInPath gives the pattern for an address that ends in an escaped path. One in its query, as in
// /login?next=/tasks, does not count.
func endsInPath(escaped string) string {
	return `^[^?]*` + strings.ReplaceAll(escaped, `\*`, "[^/?]+") + `(\?|$)`
}

// Response gives the statement that starts waiting for a request's answer, and the one that checks it after the
// action. The variable's name is the caller's own.
func (p Printer) Response(r Request, variable string) (before, after string) {
	matches := fmt.Sprintf("(response) => response.request().method() === %s && %s.test(response.url())", p.Text(r.Method), pathPattern(r.Path))
	return p.Statement("const " + variable + " = " + p.Page + ".waitForResponse(" + matches + ")"),
		p.Statement(p.Expect + "((await " + variable + ").status()).toBeLessThan(400)")
}

// Matches reports whether a request is the one that the code from Response waits for.
func (r Request) Matches(method, address string) bool {
	matches, _ := regexp.MatchString(endsInPath(regexp.QuoteMeta(r.Path)), address) // only a path that is not UTF-8 fails, and it matches nothing
	return matches && method == r.Method
}
