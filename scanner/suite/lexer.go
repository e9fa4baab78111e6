package suite

import "strings"

// tokens is a file cut into words, quoted texts and single marks. Cutting is some thirty times faster than parsing.
// It knows no JSX, where a stray quote or slash costs the rest of its line.
type tokens []string

// at gives the token at an index, or "" beyond either end.
func (t tokens) at(index int) string {
	if index < 0 || index >= len(t) {
		return ""
	}
	return t[index]
}

// quoted gives the contents of the token at an index, if that is a string or a template without substitutions.
func (t tokens) quoted(index int) (string, bool) {
	token := t.at(index)
	if len(token) < 2 || !isQuote(token[0]) || token[len(token)-1] != token[0] {
		return "", false
	}
	return token[1 : len(token)-1], true
}

func isQuote(char byte) bool { return char == '\'' || char == '"' || char == '`' }

var wordChars = func() (table [256]bool) {
	for char := range table {
		letter := char | 0x20
		table[char] = 'a' <= letter && letter <= 'z' || '0' <= char && char <= '9' || char == '_' || char == '$' || char >= 0x80
	}
	return table
}()

func isWord(token string) bool { return token != "" && wordChars[token[0]] }

// lex appends the tokens of text to a buffer, and hands each comment to onComment.
func lex(text string, cut tokens, onComment func(string)) tokens {
	var inTemplate []bool // for each open brace, whether it began a substitution
	var end int
	for start := 0; start < len(text); start = end {
		char := text[start]
		end = start + 1
		switch {
		case char <= ' ':
			continue
		case char == "\u2028"[0] && (strings.HasPrefix(text[start:], "\u2028") || strings.HasPrefix(text[start:], "\u2029")):
			end = start + len("\u2028")
			continue
		case wordChars[char]:
			for end < len(text) && wordChars[text[end]] {
				end++
			}
		case char == '\'' || char == '"':
			end = literalEnd(text, start)
		case char == '/':
			if end = commentEnd(text, start); end > start {
				onComment(text[start:end])
				continue
			}
			if end = start + 1; startsRegex(cut.at(len(cut) - 1)) {
				end = literalEnd(text, start)
			}
		case char == '{':
			inTemplate = append(inTemplate, false)
		case char == '}' && len(inTemplate) > 0, char == '`':
			if char == '}' {
				last := len(inTemplate) - 1
				resumes := inTemplate[last]
				if inTemplate = inTemplate[:last]; !resumes {
					break
				}
			}
			if end = templateEnd(text, end); text[end-1] == '{' {
				inTemplate = append(inTemplate, true)
			}
		}
		cut = append(cut, text[start:end])
	}
	return cut
}

// commentEnd gives start itself where no comment begins.
func commentEnd(text string, start int) int {
	switch {
	case strings.HasPrefix(text[start:], "//"):
		line, _, _ := strings.Cut(text[start:], "\n")
		for _, lineEnd := range []string{"\r", "\u2028", "\u2029"} {
			line, _, _ = strings.Cut(line, lineEnd)
		}
		return start + len(line)
	case strings.HasPrefix(text[start:], "/*"):
		_, rest, _ := strings.Cut(text[start+2:], "*/")
		return len(text) - len(rest)
	}
	return start
}

// startsRegex reports whether a slash after this token is neither a division nor part of a JSX tag.
func startsRegex(previous string) bool {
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
