package app

import (
	"path"
	"slices"
	"strings"

	"e2e-review/scanner/model"
	"e2e-review/scanner/resolve"
	"e2e-review/scanner/source"
	"e2e-review/scanner/syntax"
)

// The events that each kind of gesture fires, under their names in the DOM and in component libraries.
var (
	clickEvents  = set("click press change checkedchange toggle select confirm valuechange")
	gestureFires = map[Motion]map[string]bool{
		Click: clickEvents, Enter: set("keydown keyup keypress pressenter"), Choose: set("change valuechange"), Submit: set("submit"),
	}
	submitEvents = set("submit finish")
)

// handlers gives the functions that a gesture on an element runs, and the form that it submits, if any.
func (r *reader) handlers(e *element, motion Motion) (found []handler, form *element) {
	if e.tag == "label" {
		e = r.labelled(e)
	}
	submits := motion == Enter || motion == Submit
	for i, each := 0, e; each != nil && i < maxBubbling; i, each = i+1, each.parent {
		if found := r.listening(each, gestureFires[motion]); len(found) > 0 {
			return found, nil
		}
		submits = submits || each.has("type", "submit") || each.tag == "button" && len(each.attributes["type"]) == 0
	}
	if form = e.closest("form"); !submits || form == nil {
		return nil, nil
	}
	return r.listening(form, submitEvents), form
}

// posted gives the write of a form that the browser submits by itself, or the zero Write.
func (e *element) posted() Write {
	if e == nil || !e.has("method", "post") && !e.has("method", "POST") {
		return Write{}
	}
	url := slices.Concat(e.attributes["action"], []string{model.Hole})[0]
	if IsRead(url) || url == model.Hole && model.IsLoginFile("/"+e.at.File) {
		return Write{}
	}
	return Write{e.at, "POST", url}
}

// labelled gives the control that a label names.
func (r *reader) labelled(label *element) *element {
	for _, e := range r.open(label.at.File).elements() {
		isNamed := len(e.attributes["id"]) > 0 && label.has("for", e.attributes["id"][0])
		isControl := e.tag == "input" || e.tag == "select" || len(e.listeners) > 0
		if isNamed || e.parent == label && isControl {
			return e
		}
	}
	return label
}

// handler is a function that an event runs.
type handler struct {
	value
	reactive bool // an assignment to its component's data changes the screen
}

func (r *reader) listening(e *element, events map[string]bool) []handler {
	var found []handler
	for _, each := range e.listeners {
		if events[each.event] && each.expression.Exists() {
			found = append(found, handler{value: r.eval(each.expression, nil)})
		} else if events[each.event] {
			found = append(found, r.namedHandler(e, each.code)...)
		}
	}
	if len(found) > 0 || isJSX(e.node) {
		return found
	}
	for _, script := range r.scriptsOf(e.at.File) {
		r.open(script).root().Walk(func(n syntax.Node) bool {
			if subject, event, function := subscription(n); events[event] && r.isListenerOf(e, subject, n) {
				found = append(found, handler{value: r.eval(function, nil)})
			}
			return true
		})
	}
	return found
}

var calledName = source.Regexp(`([\w$.]+)\(|^\s*([\w$.]+)\s*$`)

// namedHandler gives the function that a template's event attribute calls.
func (r *reader) namedHandler(e *element, code string) []handler {
	called := calledName().FindStringSubmatch(code)
	if called == nil {
		return nil
	}
	names := strings.Split(called[1]+called[2], ".")
	for _, script := range r.scriptsOf(e.at.File) {
		d := r.open(script)
		found := r.follow(script, resolve.Link{Name: names[0]})
		if class := d.root().Find(isClass); !found.node.Exists() && class.Exists() {
			found = r.property(value{node: class}, names[0])
		} else if !found.node.Exists() {
			found = value{node: memberNamed(d.root(), names[0])}
		}
		for _, name := range names[1:] {
			found = r.property(found, name)
		}
		if found.isFunction() {
			isPlain := !isTemplate(script) || strings.HasPrefix(path.Ext(script), ".htm")
			return []handler{{found, !isPlain || found.node.Enclosing(isClass).Exists()}}
		}
	}
	return nil
}

// scriptsOf gives the files whose code may handle the events of a file's elements: its own, its component's, and those that
// its page loads.
func (r *reader) scriptsOf(file string) []string {
	all := r.files()
	scripts := []string{file}
	if component := strings.TrimSuffix(file, ".html") + ".ts"; source.Listed(all.views, component) || source.Listed(all.others, component) {
		scripts = append(scripts, component)
	}
	for _, tag := range r.open(file).elements() {
		if tag.tag == "script" && len(tag.attributes["src"]) > 0 {
			scripts = append(scripts, r.served(file, tag.attributes["src"][0]))
		}
	}
	return scripts
}

// served gives the file that a page loads from an address: the nearest one whose path ends in it.
func (a *App) served(page, address string) string {
	address, _, _ = strings.Cut(address, "?")
	for folder := range source.Folders(page) {
		if file, ok := a.project.Resolver.Resolve(path.Join(folder, "index.html"), "./"+address); ok {
			return file
		}
	}
	namesakes := slices.DeleteFunc(slices.Clone(a.files().views), func(file string) bool { return path.Base(file) != path.Base(address) })
	if len(namesakes) != 1 {
		return ""
	}
	return namesakes[0]
}

// subscription reads addEventListener, an assignment to onclick, and jQuery's on and click.
func subscription(n syntax.Node) (subject syntax.Node, event string, function syntax.Node) {
	if n.Is(syntax.Assignment) {
		target := n.Field(syntax.FieldLeft)
		if event, ok := strings.CutPrefix(target.Name(), "on"); ok {
			return target.Receiver(), event, n.Field(syntax.FieldRight)
		}
	} else if n.Is(syntax.Call) {
		if name := n.Name(); name == "on" && n.Argument(1).Is(syntax.String) {
			return n.Receiver(), n.Argument(0).StringValue(), n.Argument(2)
		} else if name == "addEventListener" || name == "on" {
			return n.Receiver(), n.Argument(0).StringValue(), n.Argument(1)
		} else if n.Argument(0).IsFunction() {
			return n.Receiver(), name, n.Argument(0)
		}
	}
	return subject, "", function
}

var selecting = set("querySelector querySelectorAll $ jQuery find closest matches on")

// isListenerOf reports whether a subscription is on an element, or is on one around it and picks it by a selector.
func (r *reader) isListenerOf(e *element, subject, subscribing syntax.Node) bool {
	selects := func(call syntax.Node) bool {
		selector := call.Argument(0).StringValue()
		switch name := call.Name(); {
		case !call.Is(syntax.Call):
			return false
		case name == "getElementById":
			selector = "#" + selector
		case name == "contains":
			selector = "." + selector
		case name == "on":
			selector = call.Argument(1).StringValue()
		case !selecting[name]:
			return false
		}
		target := model.SelectorTarget(selector)
		return selector == e.tag || target.Text != "" && e.matchLevel(target) >= templateMatch
	}
	bound := declaration(subject)
	if bound.Exists() && bound.Parent() == e.node {
		return true
	}
	source := r.eval(subject, nil).node
	if loop := bound.Enclosing(func(n syntax.Node) bool { return n.Is(syntax.ForEach) || n.Is(syntax.Call) }); loop.Is(syntax.ForEach) && bound.Parent() == loop {
		source = r.eval(loop.Field(syntax.FieldRight), nil).node
	} else if loop.Name() == "forEach" && !bound.Parent().Is(syntax.Declarator) {
		source = r.eval(loop.Receiver(), nil).node
	}
	return selects(source) || subscribing.Find(func(n syntax.Node) bool {
		return delegating[n.Name()] && selects(n) && (n == subscribing || strings.Contains(n.Receiver().Text(), "target"))
	}).Exists()
}

var delegating = set("closest matches contains on")
