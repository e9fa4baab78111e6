package model

import (
	"slices"
	"strings"
)

// Truth is the answer to a question that the source may not settle.
type Truth int8

// The answers.
const (
	No    Truth = -1
	Maybe Truth = 0
	Yes   Truth = 1
)

// TruthOf turns a settled answer into a Truth.
func TruthOf(yes bool) Truth {
	if yes {
		return Yes
	}
	return No
}

// maxLogicDepth bounds reasoning over derived values, whose operands may be shared many times over.
const maxLogicDepth = 8

// Truthy says whether v is truthy whatever the app does.
func (v *Value) Truthy() Truth { return v.truthy(maxLogicDepth) }

func (v *Value) truthy(depth int) Truth {
	switch {
	case v == nil || depth == 0:
		return Maybe
	case v.IsNullish():
		return No
	case v.Known && v.Kind != Regexp:
		return TruthOf(v.Text != "" || v.Number != 0)
	case v.Op == Either:
		return agreed(v, func(each *Value) Truth { return each.truthy(depth - 1) })
	case v.Op == Unary && v.Text == "!":
		return -v.Operands[0].truthy(depth - 1)
	case v.Op == Binary:
		return v.binaryTruth(depth - 1)
	case v.IsActiveElement(), v.IsComputedStyle(), v.bounds(boundsDepth).low > 0:
		return Yes
	case v.Nullable:
		return Maybe
	case v.Kind > String && v.Kind != Builtin && v.Kind != Element, v.IsURL(), v.isJQueryObject(), v.IsMethod():
		return Yes
	case v.Op == Invoke && v.Text == "includes" && v.Receiver().Is(String) && v.Receiver().AlwaysHolds(v.Argument(0)):
		return Yes
	case v.Op == Invoke && v.Text == "Array.isArray" && v.Argument(0).Is(Array) && v.Argument(0).isObject():
		return Yes
	}
	return Maybe
}

// agreed gives the answer that all alternatives share. A value that may since have changed settles nothing.
func agreed(v *Value, ask func(*Value) Truth) Truth {
	if len(v.Operands) < 2 {
		return Maybe
	}
	first := ask(v.Operands[0])
	if first == Maybe || slices.ContainsFunc(v.Operands[1:], func(each *Value) bool { return ask(each) != first }) {
		return Maybe
	}
	return first
}

func (v *Value) binaryTruth(depth int) Truth {
	left, right := v.Operands[0], v.Operands[1]
	switch v.Text {
	case "||":
		if terms := v.Terms("||"); slices.ContainsFunc(terms, func(a *Value) bool {
			return slices.ContainsFunc(terms, func(b *Value) bool { return Opposite(a, b) })
		}) {
			return Yes
		}
		return max(left.truthy(depth), right.truthy(depth))
	case "&&":
		return min(left.truthy(depth), right.truthy(depth))
	}
	return compare(left, v.Text, right, depth)
}

// maxTerms bounds the operands that Terms lists.
const maxTerms = 16

// Terms gives the operands of a run of one logical operator, or v alone.
func (v *Value) Terms(operator string) []*Value {
	terms := []*Value{v}
	for i := 0; i < len(terms) && len(terms) < maxTerms; {
		if term := terms[i]; term.Op == Binary && term.Text == operator {
			terms = slices.Replace(terms, i, i+1, term.Operands...)
		} else {
			i++
		}
	}
	return terms
}

var (
	negatedOperator = map[string]string{"===": "!==", "!==": "===", "==": "!=", "!=": "==", "<": ">=", ">=": "<", ">": "<=", "<=": ">"}
)

// IsComparison reports whether the operator compares two values.
func IsComparison(operator string) bool { return negatedOperator[operator] != "" }

// Compare says whether a comparison holds whatever the app does.
func Compare(left *Value, operator string, right *Value) Truth {
	return compare(left, operator, right, maxLogicDepth)
}

func compare(left *Value, operator string, right *Value, depth int) Truth {
	switch operator {
	case "!==", "!=", "<", "<=":
		return -compare(left, negatedOperator[operator], right, depth)
	case "===", "==":
		return equal(left, right, operator == "==", depth)
	case ">", ">=":
		return above(left, right, operator == ">=")
	}
	return Maybe
}

func equal(left, right *Value, loosely bool, depth int) Truth {
	switch {
	case left.IsNullish() && right.IsNullish():
		return TruthOf(loosely || left.Kind == right.Kind)
	case right.IsNullish() && left.neverEquals(right, loosely):
		return No
	case left.Known && right.Known && left.Kind == right.Kind && left.Kind != Regexp:
		return TruthOf(left.Text == right.Text && left.Number == right.Number)
	case left.Known && !right.Known:
		return equal(right, left, loosely, depth)
	case above(left, right, false) == Yes, (left.IsURL() || left.IsComputedStyle()) && right.isEmptyString():
		return No
	case right.Is(Bool) && right.Known && left.Is(Bool) && !left.Nullable:
		return left.truthy(depth) * TruthOf(right.IsTrue())
	case left.Op == Unary && left.Text == "typeof" && right.Known:
		if name := left.Operands[0].fixedType(); name != "" {
			return TruthOf(name == right.Text)
		}
	}
	return Maybe
}

// neverEquals reports whether v's type rules out null or undefined. A read that finds nothing gives null, never undefined.
func (v *Value) neverEquals(nullish *Value, loosely bool) bool {
	rulesOutNull := !v.Nullable && v.Kind != Element
	return v.isObject() || v.HasFixedType() && (rulesOutNull || nullish.Is(Undefined) && !loosely && v.madeBy(Read))
}

// IsCount reports whether v is a number of things, and so never negative.
func (v *Value) IsCount() bool {
	if !v.Is(Number) || v.Nullable {
		return false
	}
	return v.Op == Access && v.Text == "length" || v.IsCallOf("count") || v.IsOp(Either, Counter)
}

// Counter is the Text of a variable's value that may since have changed, but that starts at zero and only grows.
const Counter = "counter"

// IsURL reports whether v is the page's own address.
func (v *Value) IsURL() bool {
	return v.Is(String) && v.IsCallOf("url") && (v.Receiver().Is(Page) || v.Step != nil && v.Step.Queued)
}

func (v *Value) isEmptyString() bool { return v.Is(String) && v.Known && v.Text == "" }

// HasFixedType reports whether the language or the framework, not a type annotation, fixes what kind v is.
func (v *Value) HasFixedType() bool {
	switch {
	case v.Op == Either:
		return agreed(v, func(each *Value) Truth { return TruthOf(each.Op != Either && each.HasFixedType()) }) == Yes
	case v.madeBy(Script):
		return v.Kind != Unknown
	case v.Kind == Unknown, v.Kind == Undefined:
		return false
	case v.Known, v.madeBy(Read), v.Op == Unary, v.IsCount() && v.Receiver().isObject():
		return true
	case v.Op == Invoke && v.Kind == Bool && DataMethods[v.Text] == Bool:
		return !strings.Contains(v.Node.Callee().Text(), "?.")
	case v.Op == Invoke:
		return v.IsPrimitive() && (v.Receiver().Is(Response) || v.Receiver().Is(Element))
	}
	return v.Op == Binary && v.Kind == Bool
}

func (v *Value) fixedType() string {
	switch {
	case v.Nullable:
	case v.Kind == Function || v.Kind == Class:
		return "function"
	case v.Kind == Undefined:
		return "undefined"
	case v.isObject() || v.Kind == Regexp:
		return "object"
	case v.HasFixedType() || v.Op == Concat:
		return typeNames[v.Kind]
	}
	return ""
}

var typeNames = map[Kind]string{Bool: "boolean", Number: "number", String: "string"}

// Same reports whether two values are the same expression over the same reads.
func Same(a, b *Value) bool {
	left := maxSources
	return same(a, b, &left)
}

// same gives up once no comparisons are left.
func same(a, b *Value, left *int) bool {
	switch *left--; {
	case a == b:
		return true
	case a == nil || b == nil || *left < 0:
		return false
	case a.Kind != b.Kind || a.Op != b.Op || a.Text != b.Text:
		return false
	case a.Known || b.Known:
		return a.Known == b.Known && a.Number == b.Number
	case a.Op == Literal || a.Op == Either || a.Op == Attempt: // their operands do not decide them
		return false
	case a.Step != b.Step || a.Op == Invoke && a.Origin&Outside != 0: // another read or call may give something else
		return false
	}
	return slices.EqualFunc(a.Operands, b.Operands, func(x, y *Value) bool { return same(x, y, left) })
}

// Opposite reports whether one of two values is truthy whenever the other is not.
func Opposite(a, b *Value) bool { return denies(a, b) || denies(b, a) }

func denies(a, b *Value) bool {
	if a.Op == Unary && a.Text == "!" {
		return Same(a.Operands[0], b)
	}
	if !a.isComparison() || b.Op != Binary || !Same(a.Operands[0], b.Operands[0]) {
		return false
	}
	if a.asksForSome() && b.Operands[1].IsNumber(0) {
		return strings.HasPrefix(b.Text, "==") || b.Text == "<="
	}
	return Same(a.Operands[1], b.Operands[1]) && negatedOperator[a.Text] == b.Text
}

// asksForSome reports whether a comparison holds exactly when a count is not zero.
func (v *Value) asksForSome() bool {
	bound := v.Operands[1]
	return v.Operands[0].IsCount() && (v.Text == ">" && bound.IsNumber(0) || v.Text == ">=" && bound.IsNumber(1))
}

// Tested gives the value that a condition is about, without negations and comparisons with constants.
func (v *Value) Tested() *Value {
	for v = v.Plain(); ; v = v.Operands[0].Plain() {
		isTest := v.Op == Unary && !v.Known || v.isComparison() && !v.Operands[1].FromApp()
		if !isTest {
			return v
		}
	}
}

// WithoutNot gives the value that any number of `!` stand before.
func (v *Value) WithoutNot() *Value {
	for v.IsOp(Unary, "!") {
		v = v.Operands[0]
	}
	return v
}

// SameText reports whether two values, which may be nil, are the same text.
func SameText(a, b *Value) bool {
	return a != nil && (a == b || a.Constant() != "" && a.Constant() == b.Constant())
}
