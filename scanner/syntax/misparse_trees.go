package syntax

import (
	"strings"

	"e2e-review/scanner/source"
)

// misparsesWithoutErrors mends valid code to which the grammar gives a wrong tree without an error.
func misparsesWithoutErrors(d draft) (edits []edit) {
	for index := range d.records {
		n := Node{d.Tree, uint32(index)}
		switch n.Kind() {
		case NonNull:
			if isOperation(n.First()) {
				edits = append(edits, plainChain(n)...)
			}
		case Call:
			if isOperation(n.First()) && n.Field(FieldTypeArguments).Exists() {
				edits = append(edits, plainChain(n)...)
			} else if n.First().Is(ImportKeyword) && isImportTypeAsValue(n) {
				edits = append(edits, fill(n.Span(), "_"))
			}
		case TypeArguments: // of a template tag
			if strings.HasPrefix(d.text[n.Span().End:], "`") && !n.Parent().Is(GenericType) {
				edits = append(edits, blank(n.Span())...)
			}
		case Cast: // `a || b as T === c` is read as `((a || b) as T) === c`
			if n.First().Is(Binary) && n.Parent().Is(Binary) && n.Role() == FieldLeft {
				edits = append(edits, blank(source.Span{Start: n.First().Span().End, End: n.Span().End})...)
			}
		case Binary:
			if n.Operator() == "<" && isTypeScript(d.File.Path) {
				edits = append(edits, typeArgumentsAsComparison(d, n)...)
			}
		case Assignment:
			edits = append(edits, usingAsConst(d, n)...)
		}
	}
	return edits
}

// isOperation reports whether n binds too loosely to be called or marked non-null without parentheses.
func isOperation(n Node) bool {
	switch n.Kind() {
	case Await, Unary, Update, Binary, Ternary, Assignment, CompoundAssignment, Arrow, PrefixCast:
		return true
	}
	return false
}

// plainChain blanks the type arguments and non-null marks of a chain from n on. They make the grammar read
// `await f<T>(x)` as `(await f)<T>(x)`, and `a && b!.c()` as `(a && b)!.c()`.
func plainChain(n Node) (edits []edit) {
	for ; ; n = n.Parent() {
		if n.Is(NonNull) {
			edits = append(edits, edit{n.Span().End - 1, " "})
		} else if arguments := n.Field(FieldTypeArguments); arguments.Exists() {
			edits = append(edits, blank(arguments.Span())...)
		}
		switch parent := n.Parent(); parent.Kind() {
		case Call, Member, Subscript, NonNull:
			if parent.First() == n {
				continue
			}
		}
		return edits
	}
}

// typeArgumentsAsComparison blanks the type arguments of a call or a template tag that were read as `f < T > (x)`.
func typeArgumentsAsComparison(d draft, comparison Node) []edit {
	start := comparison.First().Span().End
	end := typeArgumentsEnd(d.text, start)
	isCalled := strings.HasPrefix(d.text[end:], "(") || strings.HasPrefix(d.text[end:], "`")
	// With an import() type among them, mending that is enough, and keeps the rest.
	if end == start || !isCalled || strings.Contains(d.text[start:end], "import(") {
		return nil
	}
	return blank(source.Span{Start: start, End: end})
}

// typeArgumentsEnd gives the end of the type arguments at start, or start itself if what stands there is no such list.
func typeArgumentsEnd(text string, start int) int {
	const longest, deepest = 4000, 12
	angles, brackets := 0, 0
	for i := start; i < min(len(text)-1, start+longest) && text[start] == '<' && angles <= deepest; i++ {
		switch char, pair := text[i], text[i:i+2]; {
		case pair == "=>":
			i++
		case char == '`', pair == "&&", pair == "||", pair == "${", pair == "</",
			brackets == 0 && strings.IndexByte(";=+*/%!)]}", char) >= 0:
			return start
		case strings.IndexByte("([{", char) >= 0:
			brackets++
		case strings.IndexByte(")]}", char) >= 0:
			brackets--
		case char == '<':
			angles++
		case char == '>':
			if angles--; angles == 0 && brackets == 0 {
				return i + 1
			}
		}
	}
	return start
}

// isImportTypeAsValue reports whether an import() type was taken for an expression, which turns the type arguments
// around it into comparisons. As a plain name it leaves them, and their other members, intact.
func isImportTypeAsValue(call Node) bool {
	parent := call.Parent()
	isType := parent.Is(Member) && !isPromiseMethod(parent.Name()) || parent.Is(Unary) && parent.Operator() == "typeof"
	return isType && !call.Enclosing(func(n Node) bool {
		return n.Is(TypeAnnotation) || n.Is(TypeArguments) || n.Is(TypeAlias) || n.Is(TypeParameters)
	}).Exists()
}

func isPromiseMethod(name string) bool { return name == "then" || name == "catch" || name == "finally" }

// usingAsConst makes a declaration of `await using x = y`, which the grammar takes for an assignment.
func usingAsConst(d draft, assignment Node) []edit {
	keywords := source.Span{Start: assignment.Span().Start, End: assignment.First().Span().Start}
	if keywords.End <= keywords.Start || !strings.HasPrefix(d.text[keywords.Start:], "using") {
		return nil
	}
	if assignment.Parent().Is(Await) {
		keywords.Start = assignment.Parent().Span().Start
	}
	return append(blank(keywords), edit{keywords.Start, "const"})
}
