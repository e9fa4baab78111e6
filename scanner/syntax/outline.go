package syntax

import (
	"strings"
	"unicode/utf8"

	"e2e-review/scanner/source"
)

// outline is code without what cannot change the shape of its tree. Every name is a, every string is empty, and each
// run of spaces and comments is at most one character. Most statements of a suite then equal one that was parsed before.
type outline struct {
	lexer
	keywords map[string]bool
	mayBeJSX bool

	plain    []byte
	origins  []origin // of each byte of plain
	marks    []mark
	comments []source.Span

	brackets []bracket // those that are open
}

// origin is the part of the code that a byte of an outline stands for.
type origin struct{ start, end uint32 }

// mark is a pair of brackets or tags that may hold a list, such as one of statements or arguments, or else a cut in such a list.
type mark struct {
	open, closed int  // in plain; closed is 0 for a cut
	after        int  // the first mark that is not inside it
	isPlain      bool // the brackets have turned out to hold no list
	atComma      bool // the cut is one between items that commas separate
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

// read makes the outline of some code. It fails on much that is broken.
func (o *outline) read(code string, g *grammar) bool {
	*o = outline{
		lexer: lexer{text: code}, keywords: g.keywords, mayBeJSX: g != typeScriptGrammar(),
		plain: source.Emptied(o.plain, len(code)/2), origins: source.Emptied(o.origins, len(code)/2),
		marks: o.marks[:0], brackets: append(o.brackets[:0], bracket{mark: wholeFile}),
	}
	return o.readCode("") && len(o.brackets) == 1
}

// readCode goes on from a token to the end of the text, or else past the innermost open bracket.
func (o *outline) readCode(previous string) bool {
	var earlier string // like previous, a token as the outline has it
	for depth, end := len(o.brackets), o.at; len(o.brackets) >= depth; {
		kind, span := o.next()
		token := o.text[span.Start:span.End]
		if token == "" {
			return depth == 1
		} else if kind == CommentToken {
			if o.comments = append(o.comments, span); token[1] == '*' && !strings.HasSuffix(token[2:], "*/") {
				return false
			}
			continue
		}
		gap := o.text[end:span.Start]
		isRegexFlags := gap == "" && len(previous) > 1 && previous[0] == '/'
		if kind == WordToken && !isRegexFlags {
			token = placeholder(token, gap == "" && endsInMemberDot(earlier, previous), o.keywords)
		}
		space := spaceOf(gap)
		if space != 0 && !isSpaceNeedless(previous, token) {
			o.putByte(space, end, span.Start)
		}
		if o.startsItem(previous, space, token) {
			o.cut(previous == ",")
		}
		if !o.add(kind, token, span, previous) {
			return false
		} else if o.at > span.End { // it has read a JSX element, which ends an operand
			token = ")"
		}
		earlier, previous, end = previous, token, o.at
	}
	return true
}

func (o *outline) cut(atComma bool) {
	o.marks = append(o.marks, mark{open: len(o.plain), after: len(o.marks) + 1, atComma: atComma})
	o.innermost().awaitsBody = o.innermost().awaitsBody && atComma
}

func (o *outline) openList() {
	o.brackets, o.marks = append(o.brackets, bracket{mark: len(o.marks)}), append(o.marks, mark{open: len(o.plain)})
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

// spaceOf gives the character that stands for some spaces and comments, or 0.
func spaceOf(gap string) byte {
	if gap == "" {
		return 0
	} else if gap != " " && (strings.Contains(gap, "\n") || strings.ContainsAny(gap, "\r\u2028\u2029")) {
		return '\n'
	}
	return ' '
}

// isSpaceNeedless reports whether two tokens are read the same without the space or line end between them.
func isSpaceNeedless(previous, token string) bool {
	switch previous {
	case "(", "[", "{", ",":
		return true
	}
	switch token {
	case ")", "]", "}", ",":
		return true
	}
	return token == "." && (previous == "a" || previous == ")")
}

// startsItem reports whether a token surely starts a new item of a list. It is safe to miss one.
func (o *outline) startsItem(previous string, space byte, token string) bool {
	around := o.innermost()
	switch {
	case previous != ";" && previous != "," && space != '\n':
		return false
	case previous == "", around.mark == notMarked, token == "}", token == "]", token == ")":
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
		o.put(token, span.Start, span.End)
	case StringToken:
		return o.addQuoted(token, span, "''")
	case RegexToken:
		isClosed := !strings.Contains(token, "\n") && literalEnd(token+" ", 0) == len(token)
		return isClosed && o.addQuoted(token, span, anyRegex)
	case TemplateToken:
		return o.addTemplate(token, span)
	default:
		return o.addPunctuation(token[0], span.Start, previous)
	}
	return true
}

// put adds the text that stands for a part of the code. Its last byte takes what is left of that.
func (o *outline) put(text string, start, end int) {
	for i := range len(text) - 1 {
		o.putByte(text[i], start+i, start+i+1)
	}
	if last := len(text) - 1; last >= 0 {
		o.putByte(text[last], start+last, end)
	}
}

func (o *outline) putByte(char byte, start, end int) {
	o.plain, o.origins = append(o.plain, char), append(o.origins, origin{uint32(start), uint32(end)})
}

func (o *outline) addQuoted(token string, span source.Span, plain string) bool {
	if len(token) < 2 || token[len(token)-1] != token[0] {
		return false
	}
	if plain != anyRegex && strings.IndexByte(token, '\\') >= 0 { // the grammar must check the escapes
		plain = token
	}
	o.put(plain, span.Start, span.End)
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
	o.put(token[:1], span.Start, span.Start+1)
	o.put(inside, span.Start+1, span.Start+closer)
	o.put(token[closer:], span.Start+closer, span.End)
	return true
}

func (o *outline) addPunctuation(char byte, at int, previous string) bool {
	if (char == ')' || char == ']' || char == '}') && !o.close() {
		return false
	}
	o.putByte(char, at, at+1)
	switch char {
	case '(', '[', '{':
		if mayOpenList(previous, char, o.text[o.at:]) {
			o.openList()
		} else {
			o.brackets = append(o.brackets, bracket{mark: notMarked})
		}
	case '@':
		o.innermost().awaitsBody = true
	case '<':
		if o.mayBeJSX && awaitsOperand(previous) {
			return o.readElement()
		}
		o.innermost().inAngles = true
	case '/': // JSX that was taken for code
		return previous != "<" && !strings.HasPrefix(o.text[o.at:], ">")
	case '\\':
		return false
	}
	return true
}

// mayOpenList reports whether the items in the brackets after a token should be parsed one by one. confirmHoles checks
// the guess.
func mayOpenList(previous string, opener byte, rest string) bool {
	switch opener {
	case '(':
		return previous == "a" && !strings.HasPrefix(rest, ")")
	case '{':
		return previous != "" // JSON would pass for a block
	case '[':
		return len(previous) == 1 && strings.ContainsAny(previous, "=(:,[") && startsLines(rest)
	}
	return false
}

// startsLines reports whether a line ends here. An array of several lines seldom recurs, but its items do.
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
		o.marks[closed.mark].closed, o.marks[closed.mark].after = len(o.plain), len(o.marks)
	}
	return true
}
