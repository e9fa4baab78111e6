package heal

import (
	"regexp"
	"slices"
	"strings"

	"e2e-review/browser/capture"
	"e2e-review/browser/heal/history"
	"e2e-review/browser/steps"
	"e2e-review/scanner/source"
	"e2e-review/scanner/syntax"
)

// term is one thing that a link asks of an element: an id, a class, an attribute's value or some wording.
type term struct {
	pattern
	isWording bool
	isPart    bool   // the element's own may be longer
	property  string // "name", "label", "text", "role", "class", "tag", or else an attribute
	prefix    string // what stands before it in a selector
}

var (
	selectorPart = source.Regexp(`\[@?([\w-]+)\s*([*^$~|]?)=\s*(?:"([^"]*)"|'([^']*)'|([^\]\s]+))[^\]]*\]` +
		`|:?(?:has-text|text-is|text)\((?:"([^"]*)"|'([^']*)')\)|\btext(?:\(\))?\s*=\s*(?:"([^"]*)"|'([^']*)'|([^>]+))` +
		`|([#.])([A-Za-z_][\w-]*)|"[^"]*"|'[^']*'|\[[^\]]*\]|:+[\w-]+|[\w-]+=|([a-z][a-z0-9-]*)`)
	identifyingAttribute = source.Regexp(`^(id|class|name|for|href|role|data-(test|cy|qa|e2e|automation).*)$`)
	nameInCode           = source.Regexp(`[\pL\d_-]+`)
)

func termsOf(l link, testIDAttribute string) (terms []term) {
	wording := func(text pattern, property string) {
		if text.Text != "" {
			terms = append(terms, term{pattern: text, isWording: true, isPart: !l.Exact, property: property})
		}
	}
	switch l.Method {
	case "getByTestId":
		terms = append(terms, term{pattern: l.First, property: testIDAttribute})
	case "getByRole":
		if wording(l.Name, "name"); l.Name.Text == "" {
			terms = append(terms, term{pattern: l.First, property: "role"})
		}
	case "getByLabel", "getByText", "getByPlaceholder", "getByTitle", "getByAltText":
		wording(l.First, strings.ToLower(strings.Replace(strings.TrimPrefix(l.Method, "getBy"), "AltText", "alt", 1)))
	case "locator":
		terms = selectorTerms(l.First.Text)
	}
	wording(l.HasText, "text")
	return terms
}

func selectorTerms(selector string) (terms []term) {
	for _, match := range selectorPart().FindAllStringSubmatch(selector, -1) {
		value, text := strings.Join(match[3:6], ""), strings.TrimSpace(strings.Join(match[6:11], ""))
		before := func(part string) string { return match[0][:strings.LastIndex(match[0], part)] }
		switch {
		case value != "":
			isWording := !identifyingAttribute().MatchString(match[1])
			terms = append(terms, term{pattern{Text: value}, isWording, match[2] != "", match[1], before(value)})
		case text != "":
			terms = append(terms, term{pattern{Text: text}, true, true, "text", before(text)})
		case match[11] != "":
			terms = append(terms, term{pattern: pattern{Text: match[12]}, property: map[string]string{"#": "id", ".": "class"}[match[11]], prefix: match[11]})
		case match[13] != "":
			terms = append(terms, term{pattern: pattern{Text: match[13]}, property: "tag"})
		}
	}
	return terms
}

func isNoTag(t term) bool { return t.property != "tag" }

// valuesIn gives what an element has where the term looks.
func (t term) valuesIn(e *capture.Element) []string {
	switch t.property {
	case "name":
		if t.isWording {
			return []string{e.Name}
		}
	case "label":
		return []string{e.Label}
	case "text":
		return []string{e.Text}
	case "role":
		return []string{e.Role}
	case "tag":
		return []string{e.Tag}
	case "class":
		return append(e.Classes(), e.Attributes["class"])
	}
	return []string{e.Attributes[t.property]}
}

func (t term) accepts(text string) bool {
	if !t.IsRegexp {
		return text == t.Text || t.isPart && containsFold(text, t.Text)
	}
	flags := ""
	if strings.Contains(t.Flags, "i") {
		flags = "(?i)"
	}
	expression, err := regexp.Compile(flags + t.Text)
	return err == nil && expression.MatchString(text)
}

func (t term) isMetBy(e *capture.Element) bool { return slices.ContainsFunc(t.valuesIn(e), t.accepts) }

// fixedPart gives a text of the source without the marks that start a substitution.
func fixedPart(text string) string { return strings.TrimSpace(strings.TrimRight(text, "$#(")) }

// comesFrom reports whether a text of the app's source holds the term, or is the fixed part of it.
func (t term) comesFrom(text string) bool {
	return t.accepts(fixedPart(text)) || t.partFrom(text) != "" || !t.isWording && history.HoldsWord(text, t.Text)
}

// partFrom gives the part of the term that a text of the source stands for, where the app fills in the rest, or "".
func (t term) partFrom(text string) string {
	const shortest = 3
	part := fixedPart(text)
	if len(part) < shortest || strings.EqualFold(part, t.Text) {
		return ""
	} else if !t.isWording && strings.HasPrefix(t.Text, part) && strings.ContainsAny(part[len(part)-1:], "-_/") {
		return part
	}
	if !t.isWording && strings.HasSuffix(t.Text, part) && strings.ContainsAny(part[:1], "-_") {
		return part
	}
	for _, spelling := range []string{part, strings.ToLower(part)} {
		if t.isWording && history.HoldsWord(t.Text, spelling) {
			return spelling
		}
	}
	return ""
}

// swap is the replacement of a term, or of the fixed part of it.
type swap struct {
	term
	from, to string
}

// swapsFor gives what the term may have become, if the app renamed a text that it comes from.
func (t term) swapsFor(fate history.Fate) (swaps []swap) {
	from, to := fixedPart(fate.From), fixedPart(fate.To)
	switch {
	case !fate.IsRename() || to == "":
		return nil
	case t.partFrom(fate.From) != "":
		return []swap{{t, t.partFrom(fate.From), to}}
	case t.isWording || from == t.Text && !strings.Contains(to, " ") || t.IsRegexp:
		return []swap{{t, t.Text, to}}
	}
	before, after := nameInCode().FindAllString(from, -1), nameInCode().FindAllString(to, -1)
	for i, name := range after {
		isInPlace := len(before) == len(after) && before[i] == t.Text && name != t.Text
		if isNew := len(before) != len(after) && !slices.Contains(before, name) && !slices.Contains(after, t.Text); isInPlace || isNew {
			swaps = append(swaps, swap{t, t.Text, name})
		}
	}
	return swaps
}

// result gives the term after the swap.
func (s swap) result() term {
	t := s.term
	switch {
	case s.IsRegexp && s.from == s.Text:
		t.pattern, t.isPart = pattern{Text: s.to}, true
	case s.IsRegexp:
		t.Text = strings.Replace(s.Text, s.from, steps.EscapePattern(s.to), 1)
	default:
		t.Text = strings.Replace(s.Text, s.from, s.to, 1)
	}
	return t
}

// rewritten gives the code of a literal with some swaps made, which is its own if it holds none of their terms.
func rewritten(literal syntax.Node, swaps []swap) string {
	code := literal.Text()
	for _, s := range swaps {
		if literal.Is(syntax.Regex) {
			code = s.inRegexp(code)
		} else if !s.IsRegexp {
			code = s.inText(code)
		}
	}
	return code
}

func (s swap) inRegexp(code string) string {
	end := strings.LastIndexByte(code, '/')
	if !s.IsRegexp || code[1:end] != s.Text {
		return code
	}
	body := strings.Replace(s.Text, s.from, steps.EscapePattern(s.to), 1)
	if strings.HasPrefix(s.from, "^") && strings.HasSuffix(s.from, "$") {
		body = "^" + body + "$"
	} else if strings.HasPrefix(s.from, "^") && !s.isWording {
		body = "^" + body
	}
	return "/" + body + code[end:]
}

func (s swap) inText(code string) string {
	quote, inner := code[:1], code[1:len(code)-1]
	from, to := steps.Escape(s.from, code[0]), steps.Escape(s.to, code[0])
	if inner == from {
		return quote + to + quote
	} else if s.prefix != "" && strings.ContainsAny(s.to, `"'\`) {
		return code // it would need the escapes of a selector too
	}
	if s.property == "tag" {
		return quote + selectorPart().ReplaceAllStringFunc(inner, func(part string) string {
			if part == from {
				return to
			}
			return part
		}) + quote
	}
	prefix := ""
	if strings.HasPrefix(s.Text, s.from) {
		prefix = s.prefix
	}
	for _, written := range []string{prefix, steps.Escape(prefix, code[0])} {
		at := history.IndexWord(inner, written+from)
		if s.from != s.Text && !s.isWording { // a name's fixed part runs on into the rest
			at = strings.Index(inner, written+from)
		}
		if at >= 0 {
			return quote + inner[:at] + written + to + inner[at+len(written+from):] + quote
		}
	}
	return code
}

// swapIn gives the edits that make some swaps in some literals, or nil.
func (c *code) swapIn(literals []syntax.Node, swaps ...swap) Edits {
	revision := c.revise()
	for _, literal := range literals {
		if code := rewritten(literal, swaps); code != literal.Text() {
			revision.at(literal).ReplaceNode(literal, code)
		}
	}
	return revision.finish()
}

func containsFold(text, part string) bool {
	return strings.Contains(strings.ToLower(text), strings.ToLower(part))
}
