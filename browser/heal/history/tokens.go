package history

import (
	"html"
	"strings"

	"e2e-review/scanner/source"
)

type tokenKind int

const (
	textToken      tokenKind = iota // an attribute's value, the words between two tags, a string, or other code
	tagToken                        // <button
	closingToken                    // </button
	attributeToken                  // class=
	markToken                       // a quote or a bracket
)

// token is a piece of markup, a template or a script. No language is parsed, so that all are read alike.
type token struct {
	kind    tokenKind
	text    string
	line    int
	slot    string // for a text: the attribute that it is the value of, or else the mark before it
	isInTag bool
	isShown bool // the page has it just as it is written
	isCode  bool // it says what an element does or which data it shows
}

var (
	separator     = source.Regexp("</?[A-Za-z][\\w.:-]*|[\\w:@.()\\[\\]-]+=|=>|\\b'\\b|[\"'`<>{}\\n]")
	codeAttribute = source.Regexp(`^(on[A-Z:a-z]+|@.*|v-on:.*|v-model.*|\(.*\)|hx-.*|action|formaction)=$`)
)

func tokenize(code string, line int) []token {
	s := splitter{line: line}
	done := 0
	for _, at := range separator().FindAllStringIndex(code, -1) {
		text := code[at[0]:at[1]]
		if isText(code, at[0], text) {
			continue
		}
		s.addText(code[done:at[0]])
		s.addSeparator(text)
		done = at[1]
	}
	s.addText(code[done:])
	return s.tokens
}

type splitter struct {
	tokens    []token
	line      int
	slot      string
	attribute string // the one whose value is being read
	quote     string // the one that is open
	braces    int    // how many are open since the last tag
	isInTag   bool
}

// isText reports whether what looks like a separator is part of a text: an arrow, or the apostrophe in a word.
func isText(code string, at int, text string) bool {
	isInWord := at > 0 && at+1 < len(code) && isLetter(code[at-1]) && isLetter(code[at+1])
	return text == "=>" || text == "'" && isInWord
}

func isLetter(c byte) bool { return 'a' <= c|0x20 && c|0x20 <= 'z' }

func (s *splitter) addText(text string) {
	if text = strings.Join(strings.Fields(html.UnescapeString(text)), " "); text == "" || text == "/" && s.quote == "" {
		return
	}
	showsData := s.braces > 0 && s.quote == "" && s.attribute == "" && s.slot == "{"
	s.tokens = append(s.tokens, token{
		kind: textToken, text: text, line: s.line, slot: s.slot, isInTag: s.isInTag,
		isShown: s.braces == 0 && (s.quote != "" && s.attribute != "" || s.slot == ">") && !strings.HasSuffix(text, "$"),
		isCode:  codeAttribute().MatchString(s.attribute) || showsData,
	})
}

func (s *splitter) addSeparator(text string) {
	kind := markToken
	switch {
	case text == "\n":
		s.line, s.quote = s.line+1, ""
		return
	case strings.HasPrefix(text, "</"):
		kind, s.isInTag, s.braces, s.attribute, s.quote = closingToken, false, 0, "", ""
	case len(text) > 1 && text[0] == '<':
		kind, s.isInTag, s.braces, s.attribute, s.quote = tagToken, true, 0, "", ""
	case strings.HasSuffix(text, "="):
		if kind = attributeToken; s.quote == "" || s.attribute == "" {
			s.attribute = text
		}
	default:
		s.passMark(text)
	}
	if s.slot = s.attribute; s.slot == "" {
		s.slot = text
	}
	s.tokens = append(s.tokens, token{kind: kind, text: text, line: s.line})
}

// passMark follows quotes and braces, to know where an attribute's value and a tag end.
func (s *splitter) passMark(mark string) {
	switch {
	case mark == "{":
		s.braces++
	case mark == "}":
		if s.braces = max(s.braces-1, 0); s.braces == 0 && s.quote == "" {
			s.attribute = ""
		}
	case mark == ">" && s.braces == 0:
		s.isInTag, s.attribute, s.quote = false, "", ""
	case mark == s.quote:
		if s.quote = ""; s.braces == 0 {
			s.attribute = ""
		}
	case s.quote == "" && strings.ContainsAny(mark, "\"'`"):
		s.quote = mark
	}
}
