package syntax

import (
	"strconv"
	"strings"
)

// Unwrap looks through parentheses, casts and non-null marks.
func (n Node) Unwrap() Node {
	for {
		switch n.Kind() {
		case Parenthesized, Cast, NonNull:
			n = n.First()
		case PrefixCast:
			n = n.Child(1)
		default:
			return n
		}
	}
}

// IsFunction reports whether n is any form of function.
func (n Node) IsFunction() bool {
	kind := n.Kind()
	return kind == Arrow || kind == FunctionExpression || kind == FunctionDeclaration || kind == Method
}

// IsStatement reports whether n stands directly in a list of statements, or is a statement that needs none.
func (n Node) IsStatement() bool {
	switch n.Kind() {
	case ExpressionStatement, Return, Throw:
		return true
	}
	parent := n.Parent().Kind()
	return parent == Block || parent == Program || parent == Case && n.Role() == FieldBody
}

// Statement gives the innermost statement that is or holds n.
func (n Node) Statement() Node {
	if n.IsStatement() {
		return n
	}
	return n.Enclosing(Node.IsStatement)
}

// Callee gives what a call or new expression calls.
func (n Node) Callee() Node {
	if n.Is(New) {
		return n.Field(FieldConstructor).Unwrap()
	}
	return n.Field(FieldFunction).Unwrap()
}

// Argument gives a call's argument at a position, counted from 0.
func (n Node) Argument(position int) Node { return n.Field(FieldArguments).Child(position) }

// Place gives the position of an item in an array literal or pattern, counting the holes before it.
func (n Node) Place() int {
	place, at := 0, n.Parent().Span().Start
	for each := range n.Parent().Children() {
		place += strings.Count(n.tree.File.Text[at:each.Span().Start], ",")
		if at = each.Span().End; each == n {
			break
		}
	}
	return place
}

// Receiver gives the object of a member access, or of a method call.
func (n Node) Receiver() Node {
	if n.Is(Call) {
		n = n.Callee()
	}
	return n.Field(FieldObject).Unwrap()
}

// NameNode gives the node that names n: the property of an access, the callee's name of a call, the key of a pair,
// the name of a declaration.
func (n Node) NameNode() Node {
	switch n.Kind() {
	case Identifier, PropertyName, Shorthand, TypeName, String, Number:
		return n
	case Call, New:
		return n.Callee().NameNode()
	case Member:
		return n.Field(FieldProperty)
	case Subscript:
		if index := n.Field(FieldIndex); index.Is(String) {
			return index
		}
		return Node{}
	case Pair, PairPattern:
		return n.Field(FieldKey)
	case JSXAttribute:
		return n.First()
	}
	return n.Field(FieldName)
}

// Name gives the text of NameNode, without quotes.
func (n Node) Name() string {
	name := n.NameNode()
	if name.Is(String) {
		return name.StringValue()
	}
	return name.Text()
}

// Property gives the pair, shorthand or method of an object literal that has the name.
func (n Node) Property(name string) Node {
	for child := range n.Children() {
		if child.Name() == name {
			return child
		}
	}
	return Node{}
}

// StringValue gives the contents of a string literal, or of a template without substitutions.
func (n Node) StringValue() string {
	text := n.Text()
	if len(text) < 2 {
		return ""
	}
	return Unescape(text[1 : len(text)-1])
}

// Unescape resolves the backslash escapes in the inside of a string literal. Like JavaScript, it reads CRLF as LF.
func Unescape(text string) string {
	if strings.IndexByte(text, '\r') >= 0 {
		text = strings.ReplaceAll(text, "\r\n", "\n")
	}
	if strings.IndexByte(text, '\\') < 0 {
		return text
	}
	var value strings.Builder
	for text != "" {
		char, _, rest, err := strconv.UnquoteChar(text, 0)
		if err != nil { // JavaScript lets any other character escape to itself
			text = text[1:]
			continue
		}
		value.WriteRune(char)
		text = rest
	}
	return value.String()
}

// Normalized gives the code of n without what a formatter may change: layout, comments, quotes, parentheses, types.
func (n Node) Normalized() string {
	var code strings.Builder
	n.Walk(func(each Node) bool {
		switch each.Kind() {
		case TypeAnnotation, TypeArguments:
			return false
		case Parenthesized, Parameters, Parameter, NonNull, ExpressionStatement, Block:
			return true
		case String:
			code.WriteString(each.StringValue())
		case Template:
			if !each.ChildOfKind(Substitution).Exists() {
				code.WriteString(each.StringValue() + " ")
				return false
			}
		case JSXText:
			code.WriteString(strings.Join(strings.Fields(each.Text()), " "))
		case Binary, Unary, Update, CompoundAssignment:
			code.WriteString(each.Operator())
		case Await:
			code.WriteString("await")
		case Call, Arguments, Object, Array, Arrow:
			code.WriteString(kindNames[each.Kind()][:3])
		default:
			if each.First().Exists() {
				return true
			}
			code.WriteString(strings.ReplaceAll(each.Text(), "\r\n", "\n"))
		}
		code.WriteByte(' ')
		return true
	})
	return code.String()
}
