package app

import (
	"regexp"
	"strconv"
	"strings"

	"e2e-review/scanner/model"
	"e2e-review/scanner/syntax"
)

// Constant is a primitive value. The zero Constant is one that is not known.
type Constant struct {
	Kind model.Kind // Null, Bool, Number or String
	Text string
}

// ConstantOf reads a literal.
func ConstantOf(n syntax.Node) Constant {
	switch n = n.Unwrap(); {
	case n.Is(syntax.Null) || n.Text() == "undefined":
		return Constant{Kind: model.Null, Text: "null"}
	case n.Is(syntax.True) || n.Is(syntax.False):
		return Constant{model.Bool, n.Text()}
	case n.Is(syntax.Number):
		return Constant{model.Number, n.Text()}
	case n.Is(syntax.String) || n.Is(syntax.Template) && !n.ChildOfKind(syntax.Substitution).Exists():
		return Constant{model.String, n.StringValue()}
	}
	return Constant{}
}

var falsy = set("null false 0")

func (c Constant) truth() model.Truth {
	if c.Kind == model.Unknown {
		return model.Maybe
	}
	return model.TruthOf(c.Text != "" && (c.Kind == model.String || !falsy[c.Text]))
}

func boolean(truth model.Truth) Constant {
	if truth == model.Maybe {
		return Constant{}
	}
	return Constant{model.Bool, strconv.FormatBool(truth == model.Yes)}
}

// evaluator evaluates conditions, with the values that a question assumes.
type evaluator struct {
	*reader
	// written gives the value of an expression by how it is written, before any name in it is followed.
	written func(syntax.Node) Constant
	// reached gives the value of an expression once its names are resolved.
	reached func(value) Constant
}

func (e *evaluator) holds(n syntax.Node, f *frame) model.Truth { return e.constant(n, f).truth() }

func (e *evaluator) constant(n syntax.Node, f *frame) Constant {
	if given := e.written(n.Unwrap()); given.Kind != model.Unknown {
		return given
	}
	if n = n.Unwrap(); n.Is(syntax.Call) && !memoHooks[n.Name()] {
		return e.call(n, f)
	} else if n.Is(syntax.Subscript) && n.Name() == "" {
		if table, key := e.eval(n.Receiver(), f), e.textOrHole(n.Field(syntax.FieldIndex), f); table.is(syntax.Object) && key != model.Hole {
			return boolean(model.TruthOf(e.objectMember(table, key).node.Exists()))
		}
	}
	return e.valueOf(e.eval(n, f))
}

func (e *evaluator) textOrHole(n syntax.Node, f *frame) string {
	if known := e.constant(n, f); known.Kind != model.Unknown {
		return known.Text
	}
	return model.Hole
}

func (e *evaluator) valueOf(v value) Constant {
	if given := e.reached(v); given.Kind != model.Unknown || len(v.path) > 0 {
		return given
	}
	switch n := v.node; n.Kind() {
	case syntax.Unary:
		if n.Operator() == "!" {
			return boolean(-e.holds(n.First(), v.frame))
		}
	case syntax.Binary:
		return e.binary(n, v.frame)
	case syntax.Call:
		return e.call(n, v.frame)
	case syntax.Template:
		if text := fillTemplate(n, func(part syntax.Node) string { return e.textOrHole(part, v.frame) }); !strings.Contains(text, model.Hole) {
			return Constant{model.String, text}
		}
	}
	return ConstantOf(v.node)
}

func (e *evaluator) binary(n syntax.Node, f *frame) Constant {
	operator := n.Operator()
	left, right := e.constant(n.Field(syntax.FieldLeft), f), e.constant(n.Field(syntax.FieldRight), f)
	switch {
	case operator == "&&":
		return boolean(min(left.truth(), right.truth()))
	case operator == "||":
		return boolean(max(left.truth(), right.truth()))
	case left.Kind == model.Unknown || right.Kind == model.Unknown:
		return Constant{}
	case operator == "??" && left.Kind == model.Null:
		return right
	case operator == "??":
		return left
	case operator == "+" && left.Kind == model.String:
		return Constant{model.String, left.Text + right.Text}
	case strings.HasPrefix(operator, "==") || strings.HasPrefix(operator, "!="):
		return boolean(model.TruthOf((left == right) == (operator[0] == '=')))
	case left.Kind == model.Number && right.Kind == model.Number && model.IsComparison(operator):
		return boolean(model.Compare(left.number(), operator, right.number()))
	}
	return Constant{}
}

func (c Constant) number() *model.Value {
	number, err := strconv.ParseFloat(c.Text, 64)
	return &model.Value{Kind: model.Number, Known: err == nil, Number: number}
}

var textTests = map[string]func(string, string) bool{"startsWith": strings.HasPrefix, "endsWith": strings.HasSuffix, "includes": strings.Contains}

func (e *evaluator) call(n syntax.Node, f *frame) Constant {
	if given := e.written(n); given.Kind != model.Unknown {
		return given
	}
	name, first := n.Name(), n.Argument(0)
	switch callee := e.eval(n.Callee(), f); {
	case name == "Boolean":
		return boolean(e.holds(first, f))
	case callee.isFunction():
		if all := returns(callee.node); len(all) == 1 {
			return e.constant(all[0], callee.called(e.arguments(n, f)))
		}
	case callee.producer() == "createRouteMatcher":
		return boolean(e.matchesAny(e.eval(callee.node.Argument(0), callee.frame), e.reached(value{path: []string{"pathname"}}).Text))
	case n.Receiver().Exists():
		return e.method(e.eval(n.Receiver(), f), n, f)
	}
	return Constant{}
}

func (e *evaluator) method(owner value, call syntax.Node, f *frame) Constant {
	name, first := call.Name(), call.Argument(0)
	if owner.producer() == "Set" {
		owner = e.eval(owner.node.Argument(0), owner.frame)
	}
	switch {
	case owner.is(syntax.Array) && (name == "some" || name == "includes" || name == "has"):
		found, test := model.No, e.eval(first, f)
		for item := range owner.node.Children() {
			each := e.eval(item, owner.frame)
			if all := returns(test.node); test.isFunction() && len(all) == 1 {
				found = max(found, e.holds(all[0], test.called([]value{each})))
			} else if a, b := e.valueOf(each), e.constant(first, f); a.Kind == model.Unknown || b.Kind == model.Unknown {
				found = max(found, model.Maybe)
			} else {
				found = max(found, model.TruthOf(a == b))
			}
		}
		return boolean(found)
	case owner.is(syntax.Regex) && name == "test":
		written, subject := owner.node.Text(), e.constant(first, f)
		if pattern, err := regexp.Compile(written[1:strings.LastIndexByte(written, '/')]); err == nil && subject.Kind == model.String {
			return boolean(model.TruthOf(pattern.MatchString(subject.Text)))
		}
	case textTests[name] != nil:
		if text, part := e.constant(call.Receiver(), f), e.constant(first, f); text.Kind == model.String && part.Kind == model.String {
			return boolean(model.TruthOf(textTests[name](text.Text, part.Text)))
		}
	}
	return Constant{}
}
