package app

import (
	"slices"
	"strconv"
	"strings"

	"e2e-review/scanner/resolve"
	"e2e-review/scanner/syntax"
)

func (r *reader) property(owner value, name string) value {
	var found value
	switch n := owner.node; {
	case isClass(n) && slices.Equal(owner.path, []string{"props"}):
		found = r.passedProp(n, name)
	case len(owner.path) > 0:
	case n.Is(syntax.Object):
		found = r.objectMember(owner, name)
	case n.Is(syntax.Array):
		if position, err := strconv.Atoi(name); err == nil {
			found = r.eval(n.Child(position), owner.frame)
		}
	case n.Is(syntax.Program):
		found = r.export(n.Path(), name)
	case n.Is(syntax.Enum):
		found = r.eval(n.Field(syntax.FieldBody).Property(name).Field(syntax.FieldValue), nil)
	case isClass(n):
		found = r.classMember(owner, name)
	case n.Is(syntax.This): // in the methods of a Vue component or a store
		found = value{node: memberNamed(n.Tree().Root(), name), frame: owner.frame}
	case n.Is(syntax.Parameter) || n.Role() == syntax.FieldParameter:
		found = r.passedProp(n.Enclosing(syntax.Node.IsFunction), name)
	}
	if found.node.Exists() {
		return found
	}
	return owner.withProperty(name)
}

func (r *reader) objectMember(object value, name string) (found value) {
	for member := range object.node.Children() {
		switch {
		case member.Is(syntax.Spread):
			if spread := r.eval(member.First(), object.frame); spread.is(syntax.Object) {
				if inner := r.objectMember(spread, name); inner.node.Exists() {
					found = inner
				}
			}
		case member.Name() != name:
		case member.Is(syntax.Pair):
			found = r.eval(member.Field(syntax.FieldValue), object.frame)
		default:
			found = r.eval(member, object.frame)
		}
	}
	return found
}

func (r *reader) classMember(class value, name string) value {
	body := class.node.Field(syntax.FieldBody)
	member := body.Property(name)
	for parameter := range body.Property("constructor").Field(syntax.FieldParameters).Children() {
		if parameter.Field(syntax.FieldPattern).Text() == name { // an injected service
			return r.lookUp(parameter.Field(syntax.FieldType).First(), nil)
		}
	}
	if member.Is(syntax.ClassField) {
		return r.eval(member.Field(syntax.FieldValue), class.frame)
	}
	return value{node: member, frame: class.frame}
}

// memberNamed gives the function that is a method or a property of that name, anywhere in a script.
func memberNamed(root syntax.Node, name string) syntax.Node {
	member := root.Find(func(n syntax.Node) bool {
		isFunction := n.Is(syntax.Method) || isProperty(n) && n.Field(syntax.FieldValue).IsFunction()
		return isFunction && n.Name() == name
	})
	if member.Is(syntax.Method) {
		return member
	}
	return member.Field(syntax.FieldValue)
}

func isProperty(n syntax.Node) bool { return n.Is(syntax.Pair) || n.Is(syntax.ClassField) }

// nameOf gives the name that a function or class is declared under, also through wrappers such as memo.
func nameOf(function syntax.Node) string {
	n := function
	for n.Name() == "" || n.Is(syntax.Call) {
		n = n.Parent()
		if isWrapper := n.Is(syntax.Call) || n.Is(syntax.Arguments); !isWrapper && !n.Is(syntax.Declarator) && !isProperty(n) {
			return ""
		}
	}
	return n.Name()
}

// maxUsers is the number of files past which a component is too general for one of them to be meant.
const maxUsers = 2

// uses gives the JSX elements whose tag is a name, or starts with it.
func (r *reader) uses(name string) []syntax.Node {
	files := r.views.search(maxUsers, term{name, asFeature})
	if len(files) > maxUsers {
		return nil
	}
	var uses []syntax.Node
	for _, file := range files {
		uses = append(uses, r.open(file).root().FindAll(func(n syntax.Node) bool {
			return isJSX(n) && strings.HasPrefix(tagOf(n)+".", name+".")
		})...)
	}
	return uses
}

// passed gives the value of an attribute on which all the elements that have it agree.
func (r *reader) passed(uses []syntax.Node, name string) value {
	var given syntax.Node
	for _, use := range uses {
		switch attribute := attributeOf(use, name); {
		case !attribute.Exists():
		case given.Exists() && (attribute.Tree() != given.Tree() || attribute.Text() != given.Text()):
			return value{}
		default:
			given = attribute
		}
	}
	return r.eval(given, nil)
}

func (r *reader) passedProp(component syntax.Node, name string) value {
	if tag := nameOf(component); r.intoProps && tag != "" && isUpper(tag[0]) {
		return r.passed(r.uses(tag), name)
	}
	return value{}
}

var (
	wrappers = set("useCallback memo forwardRef observer freeze useEvent useEventCallback useMemoizedFn inject debounce throttle " +
		"useDebouncedCallback handleSubmit cache defineNuxtRouteMiddleware defineMiddleware")
	memoHooks      = set("useMemo computed createMemo")
	storeFactories = set("create createStore defineStore")
)

// result gives what a call returns.
func (r *reader) result(call syntax.Node, f *frame) value {
	unresolved, first := value{node: call, frame: f}, call.Argument(0)
	switch name := call.Name(); {
	case wrappers[name] && first.Exists() && (name != "handleSubmit" || !declaration(call.Callee()).Parent().IsFunction()):
		return r.eval(first, f)
	case name == "bind":
		return r.eval(call.Receiver(), f)
	case memoHooks[name]:
		return r.returned(r.eval(first, f), nil, unresolved)
	case name == "useContext" || name == "use":
		if provided := r.passed(r.uses(first.Text()), "value"); r.intoProps && provided.node.Exists() {
			return provided
		}
		return unresolved
	case name == "require" || call.Callee().Is(syntax.ImportKeyword):
		if module := r.module(call.Path(), first.StringValue()); module.node.Exists() {
			if _, isWhole := r.open(module.node.Path()).module().Exports[resolve.Whole]; isWhole {
				return r.export(module.node.Path(), "default")
			}
			return module
		}
		return unresolved
	}
	callee := r.eval(call.Callee(), f)
	if storeFactories[callee.producer()] && (len(callee.path) == 0 || callee.name() == "getState") {
		if state := r.storeOf(callee); state.node.Exists() && first.IsFunction() {
			return r.returned(value{node: first, frame: f}, []value{state}, unresolved)
		} else if state.node.Exists() {
			return state
		}
	}
	if !callee.isFunction() {
		return unresolved
	}
	return r.returned(callee, r.arguments(call, f), unresolved)
}

// storeOf gives the state and actions of a Zustand or Pinia store.
func (r *reader) storeOf(store value) value {
	arguments := store.node.Field(syntax.FieldArguments)
	if options := store.node.Argument(1); options.Is(syntax.Object) {
		return r.objectMember(value{node: options}, "actions")
	}
	return r.returned(value{node: arguments.Find(syntax.Node.IsFunction), frame: store.frame}, []value{{node: store.node, path: []string{"setState"}}}, value{})
}

// arguments leaves the results of calls unresolved, since following them costs more than they tell.
func (r *reader) arguments(call syntax.Node, f *frame) []value {
	intoProps := r.intoProps
	defer func() { r.intoProps = intoProps }()
	var args []value
	for argument := range call.Field(syntax.FieldArguments).Children() {
		r.intoProps = intoProps && strings.HasPrefix(argument.Name(), "on")
		if argument.Is(syntax.Call) && !wrappers[argument.Name()] {
			args = append(args, value{node: argument, frame: f})
		} else {
			args = append(args, r.eval(argument, f))
		}
	}
	return args
}

func (v value) called(args []value) *frame { return &frame{v.node, args, v.frame} }

// returns gives the expressions that a function may return.
func returns(function syntax.Node) []syntax.Node {
	body := function.Field(syntax.FieldBody)
	if !body.Is(syntax.Block) {
		return []syntax.Node{body}
	}
	var all []syntax.Node
	body.Walk(func(n syntax.Node) bool {
		if n.Is(syntax.Return) {
			all = append(all, n.First())
		}
		return !n.IsFunction()
	})
	return all
}

// returned gives the one value that a function returns, or else otherwise.
func (r *reader) returned(function value, args []value, otherwise value) value {
	if all := returns(function.node); function.isFunction() && len(all) == 1 {
		if result := r.eval(all[0], function.called(args)); result.node.Exists() {
			return result
		}
	}
	return otherwise
}
