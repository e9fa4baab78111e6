package syntax

import (
	"strings"
	"unicode/utf8"

	"e2e-review/scanner/source"
)

// outline is code without what cannot change the shape of its tree. Every name is a, every string is empty, and each
// run of spaces and comments is one character. Most statements of a suite then equal one that was parsed before.
type outline struct {
	text     []byte
	origins  []uint32 // where in the code each byte of text starts, and then where the last one ends
	marks    []mark
	comments []source.Span

	brackets []bracket // those that are open
}

// mark is a pair of brackets that may hold a list of statements, members, properties or items, or else a cut in such a list.
type mark struct {
	open, closed int  // in text; closed is 0 for a cut
	after        int  // the first mark that is not inside it
	isPlain      bool // the brackets have turned out to hold no list
	atComma      bool // the cut is one between properties or items
}

type bracket struct {
	mark int // or notMarked
	// awaitsBody means that the statement at hand has a head such as `if (a)`, after which a line may end.
	awaitsBody bool
	inAngles   bool // a comma may lie between type arguments
}

const (
	notMarked = -1
	wholeFile = -2
)

// anyRegex is an error wherever the grammar expects no regular expression.
const anyRegex = `/\./`

// read makes the outline of some code. It fails on JSX and on much that is broken.
func (o *outline) read(code string, keywords map[string]bool) bool {
	*o = outline{text: o.text[:0], origins: o.origins[:0], marks: o.marks[:0], brackets: append(o.brackets[:0], bracket{mark: wholeFile})}
	var previous, earlier string // tokens, as the outline has them
	end := 0
	for kind, span := range Tokens(code) {
		token := code[span.Start:span.End]
		if kind == CommentToken {
			if o.comments = append(o.comments, span); token[1] == '*' && !strings.HasSuffix(token[2:], "*/") {
				return false
			}
			continue
		}
		gap := code[end:span.Start]
		isRegexFlags := gap == "" && len(previous) > 1 && previous[0] == '/'
		if kind == WordToken && !isRegexFlags {
			token = placeholder(token, gap == "" && endsInMemberDot(earlier, previous), keywords)
		}
		if space := o.addGap(gap, end); o.startsItem(previous, space, token) {
			o.marks = append(o.marks, mark{open: len(o.text), after: len(o.marks) + 1, atComma: previous == ","})
			o.innermost().awaitsBody = o.innermost().awaitsBody && previous == ","
		}
		if mayOpenList(previous, token, code[span.End:]) {
			o.put(token, span.Start)
			o.brackets, o.marks = append(o.brackets, bracket{mark: len(o.marks)}), append(o.marks, mark{open: len(o.text)})
		} else if !o.add(kind, token, span, previous) {
			return false
		}
		earlier, previous, end = previous, token, span.End
	}
	o.origins = append(o.origins, uint32(end))
	return len(o.brackets) == 1
}

// endsInMemberDot reports whether a property follows two tokens, unlike in ...a, new.target and import.meta.
func endsInMemberDot(earlier, previous string) bool {
	return previous == "." && earlier != "." && earlier != "new" && earlier != "import"
}

// placeholder gives what the outline has in place of a word.
func placeholder(word string, isProperty bool, keywords map[string]bool) string {
	switch {
	case word[0] >= '1' && word[0] <= '9' && strings.Trim(word, "0123456789") == "":
		return "1"
	case word[0] >= '0' && word[0] <= '9', !isProperty && keywords[word]:
		return word
	}
	for i := range len(word) {
		if word[i] >= utf8.RuneSelf { // it may be Unicode space or punctuation
			return word
		}
	}
	return "a"
}

// addGap gives the character that it adds for some spaces and comments, or 0.
func (o *outline) addGap(gap string, start int) byte {
	if gap == "" {
		return 0
	}
	space := byte(' ')
	if gap != " " && (strings.Contains(gap, "\n") || strings.ContainsAny(gap, "\r\u2028\u2029")) {
		space = '\n'
	}
	o.text, o.origins = append(o.text, space), append(o.origins, uint32(start))
	return space
}

// startsItem reports whether a token surely starts a new item of a list. It is safe to miss one.
func (o *outline) startsItem(previous string, space byte, token string) bool {
	around := o.innermost()
	switch {
	case previous != ";" && space != '\n':
		return false
	case previous == "", around.mark == notMarked, token == "}", token == "]":
		return false
	case previous == ",":
		return !around.inAngles
	}
	switch token {
	case "else", "while", "catch", "finally", "in", "instanceof", "as", "satisfies", "extends", "implements", "is", "from", "with", "assert":
		return false
	}
	endsOperand := previous == "a" || previous == "1" || strings.IndexByte(")]'\"`", previous[len(previous)-1]) >= 0
	mayEndStatement := previous == "}" || endsOperand && !around.awaitsBody
	return previous == ";" || mayEndStatement && token[0] >= 'a' && token[0] <= 'z'
}

func (o *outline) add(kind TokenKind, token string, span source.Span, previous string) bool {
	switch kind {
	case WordToken:
		if token == "if" || token == "for" || token == "while" || token == "with" {
			o.innermost().awaitsBody = true
		}
		o.put(token, span.Start)
	case StringToken:
		return o.addQuoted(token, span, "''")
	case RegexToken:
		isClosed := !strings.Contains(token, "\n") && literalEnd(token+" ", 0) == len(token)
		return isClosed && o.addQuoted(token, span, anyRegex)
	case TemplateToken:
		return o.addTemplate(token, span)
	default:
		o.put(token, span.Start)
		return o.trackPunctuation(token[0], previous)
	}
	return true
}

// put adds text, and maps its bytes to those of the code from start on.
func (o *outline) put(text string, start int) {
	for i := range len(text) {
		o.text, o.origins = append(o.text, text[i]), append(o.origins, uint32(start+i))
	}
}

func (o *outline) addQuoted(token string, span source.Span, plain string) bool {
	if len(token) < 2 || token[len(token)-1] != token[0] {
		return false
	}
	if plain != anyRegex && strings.IndexByte(token, '\\') >= 0 { // the grammar must check the escapes
		plain = token
	}
	o.put(plain, span.Start)
	return true
}

func (o *outline) addTemplate(token string, span source.Span) bool {
	if token[0] == '}' && !o.close() {
		return false
	}
	inside, opens := strings.CutSuffix(token[1:], "${")
	if opens {
		o.brackets = append(o.brackets, bracket{mark: notMarked})
	} else if inside, opens = strings.CutSuffix(inside, "`"); !opens {
		return false
	}
	closer := 1 + len(inside)
	if inside != "" && strings.IndexByte(inside, '\\') < 0 { // each escape is a node
		inside = "a"
	}
	o.put(token[:1], span.Start)
	o.put(inside, span.Start+1)
	o.put(token[closer:], span.Start+closer)
	return true
}

func (o *outline) trackPunctuation(char byte, previous string) bool {
	switch char {
	case '(', '[', '{':
		o.brackets = append(o.brackets, bracket{mark: notMarked})
	case ')', ']', '}':
		return o.close()
	case '@':
		o.innermost().awaitsBody = true
	case '<':
		o.innermost().inAngles = true
	case '/':
		return previous != "<"
	case '\\':
		return false
	}
	return true
}

// mayOpenList reports whether the items in the brackets that a token opens should be parsed one by one.
func mayOpenList(previous, token, rest string) bool {
	switch token {
	case "{":
		return mayStartBlock(previous) || startsLines(rest)
	case "[":
		return len(previous) == 1 && strings.ContainsAny(previous, "=(:,[") && startsLines(rest)
	}
	return false
}

// mayStartBlock guesses whether the braces after a token hold statements or members. confirmHoles checks the guess.
func mayStartBlock(previous string) bool {
	switch previous {
	case "(", "[", ",", "=", ":", "?", "<", "|", "&", ".", "import", "export", "type", "const", "let", "var", "return", "as":
		return false
	}
	return true
}

// startsLines reports whether a line ends here. An object of several lines seldom recurs, but its properties do.
func startsLines(rest string) bool {
	return strings.HasPrefix(rest, "\n") || strings.HasPrefix(rest, "\r")
}

func (o *outline) innermost() *bracket { return &o.brackets[len(o.brackets)-1] }

func (o *outline) close() bool {
	closed := *o.innermost()
	if closed.mark == wholeFile {
		return false
	}
	if o.brackets = o.brackets[:len(o.brackets)-1]; closed.mark != notMarked {
		o.marks[closed.mark].closed, o.marks[closed.mark].after = len(o.text)-1, len(o.marks)
	}
	return true
}
