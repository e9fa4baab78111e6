package syntax

import (
	"regexp"
	"sort"
	"strings"
	"sync"
	"unicode/utf8"

	"e2e-review/scanner/source"
)

// rewrite overwrites the first group of a pattern. These match the text, as the tree is broken where they apply, so
// each must be harmless inside a string or a comment.
type rewrite struct {
	pattern *regexp.Regexp
	with    string // padded with spaces
}

var rewrites = sync.OnceValue(func() []rewrite {
	const name = `[A-Za-z_$][\w$]*`
	return []rewrite{
		{regexp.MustCompile(`\bexport\s+(type)\s*\*`), ""},
		// Variance: <in T>, <out T>
		{regexp.MustCompile(`(?m)(?:[<,]|^)\s*(?:const\s+)?(in\s+out|in|out)\s+` + name + `\s*(?:[>=,]|extends\b)`), ""},
		{regexp.MustCompile(`\bfor\s*(?:await\s*)?\(\s*((?:await\s+)?using)\s+` + name + `\s+of\b`), "const"},
		{regexp.MustCompile(`(?m)^[ \t]*((?:await\s+)?using)[ \t]+` + name + `\s*[:=]`), "const"},
		// A line that starts like the operators in and instanceof is taken to continue the one before.
		{regexp.MustCompile(`(?m)^[ \t]*(i)n(?:stanceof)?(?:[_$\d]|\??[ \t]*:|\??[(<])`), "_"},
		// Words that are keywords only in some places, used as names
		{regexp.MustCompile(`\b(u)sing\s*[^\w\s$]`), "_"},
		{regexp.MustCompile(`\b([aso])(?:s|atisfies|bstract|ccessor|verride)\s*[=.,)?:;]`), "_"},
		{regexp.MustCompile(`\babstract\s+(override)\s`), ""},
		// A generic function type as the first type argument: Box<<T>(value: T) => T>
		{regexp.MustCompile(`\w<(<[\w\s,=.|&]+>)\(`), ""},
		{regexp.MustCompile(`\?(\.)\d`), "0"},
		// Tagged templates allow any escape, and the grammar's template types allow none.
		{regexp.MustCompile("(\\\\[\\w\\\\`])"), "_"},
	}
})

// misparsesWithErrors mends valid code on which the grammar reports an error.
func misparsesWithErrors(d draft) (edits []edit) {
	if len(d.errors) == 0 {
		return nil
	}
	for _, each := range rewrites() {
		for _, match := range each.pattern.FindAllStringSubmatchIndex(d.text, -1) {
			edits = append(edits, fill(source.Span{Start: match[2], End: match[3]}, " "), edit{match[2], each.with})
		}
	}
	for _, find := range []func(draft) []edit{strayBytes, importTypes, typedTags, genericSignatures, ampersands} {
		edits = append(edits, find(d)...)
	}
	return edits
}

// strayBytes replaces what is not UTF-8, such as Latin-1 letters, and NUL.
func strayBytes(d draft) (edits []edit) {
	const latin1Space = 0xA0
	for offset, char := range d.text {
		switch {
		case char == 0 || d.text[offset] == latin1Space:
			edits = append(edits, edit{offset, " "})
		case char == utf8.RuneError && !strings.HasPrefix(d.text[offset:], string(utf8.RuneError)):
			edits = append(edits, edit{offset, "_"})
		}
	}
	return edits
}

// regions are sorted spans that do not overlap.
type regions []source.Span

// aroundErrors gives the lines of the errors, with one more on each side.
func (d draft) aroundErrors() (near regions) {
	covered := 0
	for _, region := range d.errors {
		span := region.Span()
		if span.End < covered {
			continue
		}
		span.Start = max(span.Start, covered)
		for range 2 {
			span.Start = covered + max(strings.LastIndexByte(d.text[covered:span.Start], '\n'), 0)
			_, rest, _ := strings.Cut(d.text[span.End:], "\n")
			span.End = len(d.text) - len(rest)
		}
		near, covered = append(near, span), span.End
	}
	return near
}

func (r regions) touch(span source.Span) bool {
	after := sort.Search(len(r), func(i int) bool { return r[i].End >= span.Start })
	return after < len(r) && r[after].Start <= span.End
}

var importType = source.Regexp(`(typeof\s+)?(\bimport\(\s*(?:'[^'\n]*'|"[^"\n]*")\s*\))(?:\.(\w+))?`)

// importTypes turns import() types into plain names.
func importTypes(d draft) (edits []edit) {
	near := d.aroundErrors()
	for _, match := range importType().FindAllStringSubmatchIndex(d.text, -1) {
		call := source.Span{Start: match[4], End: match[5]}
		isType := match[2] >= 0 || match[6] >= 0 && !isPromiseMethod(d.text[match[6]:match[7]])
		if isType && near.touch(call) {
			edits = append(edits, fill(call, "_"))
		}
	}
	return edits
}

var tightAngle = source.Regexp(`[\w$)]<`)

// typedTags blanks the type arguments in tag<T>`text`.
func typedTags(d draft) (edits []edit) {
	near := d.aroundErrors()
	for _, match := range tightAngle().FindAllStringIndex(d.text, -1) {
		arguments := source.Span{Start: match[1] - 1, End: typeArgumentsEnd(d.text, match[1]-1)}
		if strings.HasPrefix(d.text[arguments.End:], "`") && near.touch(arguments) {
			edits = append(edits, blank(arguments)...)
		}
	}
	return edits
}

func endsOperand(text string) bool {
	return text != "" && !strings.ContainsAny(text[len(text)-1:], " \t\r\n{([,;:=?&|<+-*/!") && !strings.HasSuffix(text, "=>")
}

var signatureStart = source.Regexp(`(?m)^[ \t]*([ \t])<(?:\s*$|[^\n/]*>\((?:[^\n]*:|\s*$))`)

// genericSignatures ends the member before a call signature that starts a line with <T>. The grammar would join the two.
func genericSignatures(d draft) (edits []edit) {
	comments := d.Comments
	for _, match := range signatureStart().FindAllStringSubmatchIndex(d.text, -1) {
		before := strings.TrimSpace(d.text[:match[0]])
		previous := sort.Search(len(comments), func(i int) bool { return comments[i].Start >= match[0] }) - 1
		for ; previous >= 0 && comments[previous].End >= len(before); previous-- {
			before = strings.TrimSpace(d.text[:comments[previous].Start])
		}
		if endsOperand(before) {
			edits = append(edits, edit{match[2], ";"})
		}
	}
	return edits
}

var ampersand = source.Regexp(`&+`)

// ampersands replaces & with | near errors, as the grammar rejects a bare & in JSX. A | is valid in text and in code.
func ampersands(d draft) (edits []edit) {
	near := d.aroundErrors()
	for _, match := range ampersand().FindAllStringIndex(d.text, -1) {
		span := source.Span{Start: match[0], End: match[1]}
		if near.touch(span) && !d.isOperator(span) {
			edits = append(edits, fill(span, "|"))
		}
	}
	return edits
}

// isOperator reports whether ampersands are code: one that was parsed as an operator, or several outside JSX text.
func (d draft) isOperator(span source.Span) bool {
	last := sort.Search(len(d.records), func(i int) bool { return int(d.records[i].start) > span.Start }) - 1
	around := Node{d.Tree, uint32(max(last, 0))}
	for around.Exists() && !around.Span().Contains(span) {
		around = around.Parent()
	}
	if span.End-span.Start == 1 {
		return around.Is(Binary) || around.Is(IntersectionType)
	}
	const reach = 200
	before, after := d.text[max(span.Start-reach, 0):span.Start], d.text[span.End:min(span.End+reach, len(d.text))]
	inText := strings.HasPrefix(after[max(strings.IndexAny(after, "<>{}"), 0):], "</") &&
		strings.LastIndexByte(before, '{') < strings.LastIndexAny(before, ">}")
	return !around.Is(String) && !inText
}
