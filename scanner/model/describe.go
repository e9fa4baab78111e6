package model

import (
	"slices"
	"strconv"
	"strings"
)

// Hole stands for the part of a description that the source does not give.
const Hole = "…"

// maxDescribeDepth bounds a description of deeply derived values.
const maxDescribeDepth = 12

// maxDescribeLength is the size past which a description takes no more parts.
const maxDescribeLength = 2000

// Describe writes v as code, with constants filled in and names of variables and helpers gone. Two values with the
// same description, and no Hole in it, mean the same thing.
func (v *Value) Describe() string {
	const usualLength = 96
	var text strings.Builder
	text.Grow(usualLength)
	v.describe(&text, maxDescribeDepth)
	return text.String()
}

func (v *Value) describe(text *strings.Builder, depth int) {
	v = v.Plain()
	list := func(open string, values []*Value, separator, end string) {
		text.WriteString(open)
		for i, each := range values {
			if i > 0 {
				text.WriteString(separator)
			}
			isLast := text.Len() > maxDescribeLength
			if each.describe(text, depth-1); isLast {
				break
			}
		}
		text.WriteString(end)
	}
	switch {
	case v == nil || depth == 0 || text.Len() > maxDescribeLength:
		text.WriteString(Hole)
	case v.Kind == String && (v.Known || v.Op == Concat):
		write(text, "'", v.Pattern(), "'")
	case v.Known || v.IsNullish():
		text.WriteString(v.Pattern())
	case v.Kind == Page:
		text.WriteString("page")
	case v.Kind == Chain && v.Elem == nil:
		text.WriteString("cy")
	case v.Kind == Chain || v.Kind == Promise:
		v.Elem.describe(text, depth-1)
	case v.Op == Access:
		v.Operands[0].describe(text, depth-1)
		write(text, ".", v.Text)
	case v.Op == Invoke:
		if v.Operands[0] != nil {
			list("", v.Operands[:1], "", ".")
		}
		text.WriteString(v.Text)
		list("(", slices.DeleteFunc(append(make([]*Value, 0, 4), v.Operands[1:]...), (*Value).isOnlyTiming), ", ", ")")
	case v.Op == Unary:
		list(v.Text+" ", v.Operands, "", "")
	case v.Op == Binary:
		list("(", v.Operands, " "+v.Text+" ", ")")
	case v.Op == Either:
		list("(", v.Operands, " | ", ")")
	case v.Kind == Builtin:
		text.WriteString(v.Text)
	case v.Kind == Array && v.Members != nil:
		list("[", v.Members.Items, ", ", "]")
	case v.isPlainObject():
		separator := "{"
		for _, field := range v.Members.Fields {
			if !isTimingOption(field.Name) && !field.Value.Is(Undefined) {
				write(text, separator, field.Name, ": ")
				field.Value.describe(text, depth-1)
				separator = ", "
			}
		}
		text.WriteString("}")
	default:
		text.WriteString(Hole)
	}
}

func write(text *strings.Builder, parts ...string) {
	for _, part := range parts {
		text.WriteString(part)
	}
}

func isTimingOption(name string) bool { return name == "timeout" || name == "log" }

// isOnlyTiming reports whether an argument changes nothing but how long a call waits.
func (v *Value) isOnlyTiming() bool {
	return v.Is(Undefined) || v.isPlainObject() && !slices.ContainsFunc(v.Members.Fields, func(field Field) bool { return !isTimingOption(field.Name) })
}

// Pattern gives v as text, with a Hole for each part that is not constant.
func (v *Value) Pattern() string { return v.pattern(maxDescribeDepth / 2) }

func (v *Value) pattern(depth int) string {
	switch v = v.Plain(); {
	case v == nil || depth == 0:
		return Hole
	case v.Kind == Undefined:
		return "undefined"
	case v.Kind == Null:
		return "null"
	case v.Op == Concat && !v.Known:
		var text strings.Builder
		for _, part := range v.Operands {
			if text.Len() > maxDescribeLength {
				return text.String() + Hole
			}
			text.WriteString(part.pattern(depth - 1))
		}
		return text.String()
	case !v.Known:
		return Hole
	case v.Kind == Bool:
		return strconv.FormatBool(v.IsTrue())
	case v.Kind == Number:
		return strconv.FormatFloat(v.Number, 'f', -1, 64)
	}
	return v.Text
}

func set(names string) map[string]bool {
	members := map[string]bool{}
	for name := range strings.FieldsSeq(names) {
		members[name] = true
	}
	return members
}
