package syntax

import (
	"iter"
	"strings"
	"unicode"
	"unicode/utf8"

	"e2e-review/scanner/source"
)

// TokenKind is the sort of a token.
type TokenKind uint8

// The kinds of token.
const (
	PunctuationToken TokenKind = iota // a single character
	WordToken
	StringToken
	RegexToken    // without its flags
	TemplateToken // from a backtick or the end of a substitution, to a backtick or the start of one
	CommentToken
)

// Tokens cuts code into words, quoted texts and single punctuation characters, which is some thirty times faster than parsing.
// It knows no JSX, where a stray quote or slash costs the rest of its line.
func Tokens(text string) iter.Seq2[TokenKind, source.Span] {
	return func(yield func(TokenKind, source.Span) bool) {
		l := lexer{text: text}
		for kind, span := l.next(); span.Start < len(text) && yield(kind, span); {
			kind, span = l.next()
		}
	}
}

type lexer struct {
	text       string
	at         int
	previous   source.Span
	inTemplate []bool // for each open brace, whether it began a substitution
}

// next gives an empty span at the end of the text.
func (l *lexer) next() (kind TokenKind, span source.Span) {
	start := spacesEnd(l.text, l.at)
	if l.at = start; start < len(l.text) {
		kind, l.at = l.tokenAt(start)
	}
	if span = (source.Span{Start: start, End: l.at}); kind != CommentToken {
		l.previous = span
	}
	return kind, span
}

func spacesEnd(text string, at int) int {
	for ; at < len(text); at++ {
		if char := text[at]; char == "\u2028"[0] && (strings.HasPrefix(text[at:], "\u2028") || strings.HasPrefix(text[at:], "\u2029")) {
			at += len("\u2028") - 1
		} else if char != ' ' && (char < '\t' || char > '\r') {
			break
		}
	}
	return at
}

func (l *lexer) tokenAt(start int) (kind TokenKind, end int) {
	text, end := l.text, start+1
	switch char := text[start]; {
	case wordBytes[char]:
		for end < len(text) && wordBytes[text[end]] {
			end++
		}
		return WordToken, end
	case char == '\'' || char == '"':
		return StringToken, literalEnd(text, start)
	case char == '/':
		if past := commentEnd(text, start); past > start {
			return CommentToken, past
		} else if awaitsOperand(text[l.previous.Start:l.previous.End]) {
			return RegexToken, literalEnd(text, start)
		}
	case char == '{':
		l.inTemplate = append(l.inTemplate, false)
	case char == '`', char == '}' && l.closeBrace():
		if end = templateEnd(text, end); text[end-1] == '{' {
			l.inTemplate = append(l.inTemplate, true)
		}
		return TemplateToken, end
	case start == 0 && strings.HasPrefix(text, "#!"):
		return CommentToken, lineEnd(text, start)
	}
	return PunctuationToken, end
}

// closeBrace reports whether a template goes on after it.
func (l *lexer) closeBrace() (resumes bool) {
	if last := len(l.inTemplate) - 1; last >= 0 {
		resumes, l.inTemplate = l.inTemplate[last], l.inTemplate[:last]
	}
	return resumes
}

var wordBytes = func() (table [256]bool) {
	for char := range table {
		table[char] = char >= utf8.RuneSelf || unicode.In(rune(char), unicode.Letter, unicode.Digit) || char == '_' || char == '$'
	}
	return table
}()

// IsWordByte reports whether a byte can be part of a name or a number.
func IsWordByte(char byte) bool { return wordBytes[char] }

// commentEnd gives start itself where no comment begins.
func commentEnd(text string, start int) int {
	switch {
	case strings.HasPrefix(text[start:], "//"):
		return lineEnd(text, start)
	case strings.HasPrefix(text[start:], "/*"):
		_, rest, _ := strings.Cut(text[start+2:], "*/")
		return len(text) - len(rest)
	}
	return start
}

func lineEnd(text string, start int) int {
	line := text[start:]
	for _, end := range []string{"\n", "\r", "\u2028", "\u2029"} {
		line, _, _ = strings.Cut(line, end)
	}
	return start + len(line)
}

// awaitsOperand reports whether a slash after this token starts a regular expression, and a < starts JSX.
func awaitsOperand(previous string) bool {
	switch previous {
	case "", "return", "typeof", "case", "await", "yield", "else", "in", "of":
		return true
	}
	return len(previous) == 1 && strings.ContainsAny(previous, "(,=:[!&|?{;>+")
}

// literalEnd finds the end of a string or regular expression, or else of its line.
func literalEnd(text string, start int) int {
	closer, inClass := text[start], false
	for i := start + 1; i < len(text); i++ {
		switch char := text[i]; {
		case char == '\\':
			if i++; strings.HasPrefix(text[i:], "\r\n") {
				i++
			}
		case char == '\n', char == closer && !inClass:
			return i + 1
		case char == '[' || char == ']':
			inClass = char == '[' && closer == '/'
		}
	}
	return len(text)
}

// templateEnd finds the end of a template's text: its backtick, or the opening of a substitution.
func templateEnd(text string, from int) int {
	for i := from; i < len(text); i++ {
		switch {
		case text[i] == '\\':
			i++
		case text[i] == '`':
			return i + 1
		case text[i] == '$' && strings.HasPrefix(text[i:], "${"):
			return i + 2
		}
	}
	return len(text)
}
