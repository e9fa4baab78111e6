package app

import (
	"slices"
	"strconv"
	"strings"

	"e2e-review/scanner/model"
	"e2e-review/scanner/resolve"
	"e2e-review/scanner/syntax"
)

// value is what an expression resolves to: a function, a literal, a class or a module, or else the call, parameter
// or outside name that it is taken from.
type value struct {
	node  syntax.Node
	frame *frame
	path  []string // the properties taken from a node that could not be resolved
}

// frame binds the parameters of a function.
type frame struct {
	function syntax.Node
	args     []value
	outer    *frame
}

// reader follows names through the app for one question.
type reader struct {
	*App
	budget    int  // the steps that are left
	intoProps bool // whether a component's prop leads to what its one user passes
}

func (a *App) newReader() *reader {
	const budget = 3000 // ends any cycle
	return &reader{App: a, budget: budget}
}

func (v value) is(kind syntax.Kind) bool { return len(v.path) == 0 && v.node.Is(kind) }

func (v value) isFunction() bool { return len(v.path) == 0 && v.node.IsFunction() }

func (v value) withProperty(property string) value {
	return value{v.node, v.frame, append(slices.Clip(v.path), property)}
}

// name gives the last name in a value that could not be resolved.
func (v value) name() string {
	if len(v.path) > 0 {
		return v.path[len(v.path)-1]
	}
	return v.node.Name()
}

// producer gives the name of the function whose result v is taken from, or "".
func (v value) producer() string {
	call := v.node
	for call.Is(syntax.Call) && call.Callee().Is(syntax.Call) {
		call = call.Callee()
	}
	if call.Is(syntax.Call) || call.Is(syntax.New) {
		return call.Name()
	}
	return ""
}

func (r *reader) eval(n syntax.Node, f *frame) value {
	if r.budget--; r.budget < 0 {
		return value{}
	}
	switch n = n.Unwrap(); n.Kind() {
	case syntax.Identifier, syntax.Shorthand:
		return r.lookUp(n, f)
	case syntax.Member, syntax.Subscript:
		return r.property(r.eval(n.Receiver(), f), n.Name())
	case syntax.Await:
		return r.eval(n.First(), f)
	case syntax.Call:
		return r.result(n, f)
	case syntax.New:
		if class := r.eval(n.Callee(), f); isClass(class.node) {
			return class
		}
	case syntax.This:
		if class := n.Enclosing(isClass); class.Exists() {
			return value{node: class, frame: f}
		}
	}
	return value{node: n, frame: f}
}

func isClass(n syntax.Node) bool {
	return n.Is(syntax.ClassDeclaration) || n.Is(syntax.ClassExpression)
}

// declaration gives the name, in a declaration or a parameter list, that a use of it refers to.
func declaration(use syntax.Node) (bound syntax.Node) {
	name := use.Text()
	take := func(each syntax.Node) {
		if each.Text() == name {
			bound = each
		}
	}
	for scope := use.Parent(); scope.Exists() && !bound.Exists(); scope = scope.Parent() {
		switch {
		case scope.IsFunction() || scope.Is(syntax.Catch):
			resolve.EachBound(scope.Field(syntax.FieldParameters), take)
			resolve.EachBound(scope.Field(syntax.FieldParameter), take)
		case scope.Is(syntax.ForEach):
			resolve.EachBound(scope.Field(syntax.FieldLeft), take)
		case scope.Is(syntax.Block) || scope.Is(syntax.Program):
			for statement := range scope.Children() {
				if statement.Is(syntax.Export) {
					statement = statement.Field(syntax.FieldDeclaration)
				}
				resolve.EachDeclared(statement, func(declared string, by syntax.Node) {
					if declared == name {
						resolve.EachBound(by.Field(syntax.FieldName), take)
						if !bound.Exists() { // a class's name is a type name
							bound = by.NameNode()
						}
					}
				})
			}
		}
	}
	return bound
}

func (r *reader) lookUp(use syntax.Node, f *frame) value {
	if bound := declaration(use); bound.Exists() {
		return r.bound(bound, f)
	}
	if link, ok := r.open(use.Path()).module().Imports[use.Text()]; ok {
		return r.follow(use.Path(), link)
	}
	return value{node: use}
}

// bound gives the value of a name, or of a pattern, where it is declared.
func (r *reader) bound(name syntax.Node, f *frame) value {
	switch holder := name.Parent(); {
	case holder.Is(syntax.PairPattern):
		return r.property(r.bound(holder.Parent(), f), holder.Name())
	case holder.Is(syntax.ObjectPattern) && !name.Is(syntax.RestPattern):
		if name.Is(syntax.DefaultPattern) {
			name = name.Field(syntax.FieldLeft)
		}
		return r.property(r.bound(holder, f), name.Text())
	case holder.Is(syntax.ArrayPattern):
		return r.property(r.bound(holder, f), strconv.Itoa(name.Place()))
	case holder.Is(syntax.DefaultPattern) || holder.Is(syntax.RestPattern) || holder.Is(syntax.ObjectPattern):
		return r.bound(holder, f)
	case holder.Is(syntax.Parameter):
		return argumentFor(holder, holder.Parent().Parent(), f)
	case name.Role() == syntax.FieldParameter:
		return argumentFor(name, holder, f)
	case holder.Is(syntax.Declarator):
		initial := holder.Field(syntax.FieldValue)
		if initial.Exists() && (holder.Parent().Has(syntax.Const) || len(r.open(name.Path()).module().Assignments[name.Text()]) == 0) {
			return r.eval(initial, f)
		}
	case holder.IsFunction() || isClass(holder) || holder.Is(syntax.Enum):
		return value{node: holder, frame: f}
	}
	return value{node: name, frame: f}
}

func argumentFor(parameter, function syntax.Node, f *frame) value {
	position := slices.Index(slices.Collect(function.Field(syntax.FieldParameters).Children()), parameter)
	for ; f != nil; f = f.outer {
		if f.function == function {
			if position = max(position, 0); position < len(f.args) {
				return f.args[position]
			}
			return value{node: parameter.Field(syntax.FieldValue), frame: f}
		}
	}
	return value{node: parameter}
}

// follow gives what an import or an export stands for.
func (r *reader) follow(from string, link resolve.Link) value {
	if r.budget--; r.budget < 0 {
		return value{}
	}
	switch {
	case link.Specifier == "" && link.Name == "":
		return r.eval(link.Node, nil)
	case link.Specifier == "":
		module := r.open(from).module()
		if imported, ok := module.Imports[link.Name]; ok {
			return r.follow(from, imported)
		}
		var found value
		declared := module.Declarations[link.Name]
		if !declared.Is(syntax.Declarator) {
			return value{node: declared}
		}
		resolve.EachBound(declared.Field(syntax.FieldName), func(name syntax.Node) {
			if name.Text() == link.Name {
				found = r.bound(name, nil)
			}
		})
		return found
	}
	if module := r.module(from, link.Specifier); module.node.Exists() && link.Name == resolve.Whole {
		return module
	} else if module.node.Exists() {
		return r.export(module.node.Path(), link.Name)
	}
	return value{node: link.Node}
}

func (r *reader) module(from, specifier string) value {
	if file := r.imported(from, specifier); file != "" {
		return value{node: r.open(file).root()}
	}
	return value{}
}

func (r *reader) export(file, name string) value {
	module := r.open(file).module()
	if link, ok := module.Exports[name]; ok {
		return r.follow(file, link)
	}
	if whole, ok := module.Exports[resolve.Whole]; ok && name == "default" {
		return r.follow(file, whole)
	} else if ok {
		return r.property(r.follow(file, whole), name)
	}
	for _, specifier := range module.Stars {
		if next := r.imported(file, specifier); r.budget > 0 && r.mentions(next, name, "export *") {
			if r.budget--; r.export(next, name).node.Exists() {
				return r.export(next, name)
			}
		}
	}
	return value{}
}

// text gives the string that an expression yields, with a Hole for each part that the source does not give. Of a
// setting with a fallback, it gives the fallback.
func (r *reader) text(v value) string {
	part := func(n syntax.Node) string { return r.text(r.eval(n, v.frame)) }
	switch n := v.node; {
	case len(v.path) > 0:
	case n.Is(syntax.String):
		return n.StringValue()
	case n.Is(syntax.Template):
		return fillTemplate(n, part)
	case n.Is(syntax.Binary) && n.Operator() == "+":
		return part(n.Field(syntax.FieldLeft)) + part(n.Field(syntax.FieldRight))
	case n.Is(syntax.Binary) && (n.Operator() == "||" || n.Operator() == "??"):
		return part(n.Field(syntax.FieldRight))
	case n.Is(syntax.New) && n.Name() == "URL":
		return part(n.Argument(0))
	case n.Is(syntax.Call) && n.Name() == "toString":
		return part(n.Receiver())
	}
	return model.Hole
}

func (r *reader) textOf(n syntax.Node, f *frame) string { return r.text(r.eval(n, f)) }

// option gives the text of a property of an object, or "".
func (r *reader) option(object value, name string) string {
	return strings.TrimSuffix(r.text(r.property(object, name)), model.Hole)
}
