package suite

import (
	"sync"

	"e2e-review/scanner/source"
	"e2e-review/scanner/syntax"
)

// tokens is the text of each of a file's tokens, without its comments.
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

func isWord(token string) bool { return token != "" && syntax.IsWordByte(token[0]) }

var tokenBuffers = sync.Pool{New: func() any { return new(tokens) }}

// withTokens hands each comment of a text to onComment, and then its tokens to use, which may not keep them.
func withTokens(text string, onComment func(string), use func(tokens)) {
	buffer, _ := tokenBuffers.Get().(*tokens)
	defer tokenBuffers.Put(buffer)
	const usualLength = 4 // of a token, with the space after it
	cut := source.Emptied(*buffer, len(text)/usualLength)
	for kind, span := range syntax.Tokens(text) {
		if kind == syntax.CommentToken {
			onComment(text[span.Start:span.End])
		} else {
			cut = append(cut, text[span.Start:span.End])
		}
	}
	*buffer = cut
	use(cut)
}
