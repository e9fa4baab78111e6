package app

import (
	"slices"
	"strings"

	"e2e-review/scanner/model"
	"e2e-review/scanner/syntax"
)

// openRoute finds the address in route tables and servers, and runs the guards on the way to it.
func (v *visitor) openRoute(files []string) (route Place) {
	address, word := segments(v.address), "/"
	if len(address) > 0 {
		word = strings.TrimSuffix(address[0], ".html")
	}
	routers := slices.DeleteFunc(slices.Clone(files), func(file string) bool { return !isRouter(file) })
	var redirect syntax.Node
	for _, file := range routers {
		if !v.mentions(file, word) || !v.mentions(file, "path:", "path=", "express", "createServer") {
			continue
		}
		root := v.open(file).root()
		entries := v.entriesFor(root, address)
		for _, entry := range entries {
			v.route, v.redirect = entry, syntax.Node{}
			if route = placeOf(opening(entry[0])); !v.runEntry(routers) {
				return route // where there are several, one that is open is enough
			}
			redirect = v.redirect
		}
		if len(entries) == 0 && !redirect.Exists() {
			route, redirect = v.runServer(root), v.redirect
		}
	}
	v.redirect = redirect
	return route
}

// setting gives a property of an object literal, or an attribute of a JSX element.
func setting(entry syntax.Node, name string) syntax.Node {
	if isJSX(entry) {
		return attributeOf(entry, name)
	} else if member := entry.Property(name); !member.Is(syntax.Pair) {
		return member
	}
	return entry.Property(name).Field(syntax.FieldValue).Unwrap()
}

var entrySettings = []string{"element", "component", "Component", "children", "loadComponent", "loadChildren", "lazy", "render"}

func isEntry(n syntax.Node) bool {
	return isJSX(n) && strings.HasSuffix(tagOf(n), "Route") ||
		n.Is(syntax.Object) && slices.ContainsFunc(entrySettings, func(name string) bool { return setting(n, name).Exists() })
}

// entriesFor gives the innermost entries of a table that fit an address best, each with the entries and elements around it.
func (v *visitor) entriesFor(root syntax.Node, address []string) (found [][]syntax.Node) {
	fewest := len(v.address)
	root.Walk(func(n syntax.Node) bool {
		if !isEntry(n) || !setting(n, "path").Exists() {
			return true
		}
		var chain []syntax.Node
		for each := n; each.Exists(); each = each.Parent() {
			if isEntry(each) || isJSX(each) {
				chain = append(chain, each)
			}
		}
		fits, parameters := leadsTo(v.pathOf(chain), address)
		if !fits || parameters > fewest {
			return true
		}
		found = slices.DeleteFunc(found, func(outer []syntax.Node) bool { return parameters < fewest || outer[0].Contains(n) })
		found, fewest = append(found, chain), parameters
		return true
	})
	return found
}

func (v *visitor) pathOf(chain []syntax.Node) (route []string) {
	if setting(chain[0], "loadChildren").Exists() {
		route = []string{"*"}
	}
	for _, entry := range chain {
		if written := setting(entry, "path"); written.Exists() && isEntry(entry) {
			own := v.textOf(written, nil)
			if route = append(segments(own), route...); strings.HasPrefix(own, "/") {
				break
			}
		}
	}
	return route
}

var guardSettings = []string{"canActivate", "canActivateChild", "canMatch", "beforeEnter", "beforeLoad", "loader", "render", "component", "Component"}

// runEntry runs the guards of a route, and reports whether they turn the visitor away.
func (v *visitor) runEntry(routers []string) bool {
	for _, entry := range slices.Backward(v.route) {
		if isJSX(entry) {
			v.renderTag(entry, nil)
		}
		if element := setting(entry, "element"); isJSX(element) && model.IsLoginComponent(tagOf(element)) {
			return false
		} else if v.leave(element, nil); isJSX(element) {
			v.isRedirectedBy(v.eval(opening(element).Field(syntax.FieldName), nil))
		}
		for _, name := range guardSettings {
			guards := v.eval(setting(entry, name), nil)
			if !guards.is(syntax.Array) {
				v.isRedirectedBy(guards)
				continue
			}
			for guard := range guards.node.Children() {
				v.isRedirectedBy(v.eval(guard, guards.frame))
			}
		}
	}
	for _, file := range routers {
		if !isJSX(v.route[0]) && v.mentions(file, ".beforeEach(") {
			v.open(file).root().Walk(func(n syntax.Node) bool {
				return !n.Is(syntax.Call) || n.Name() != "beforeEach" || !v.isRedirectedBy(v.eval(n.Argument(0), nil))
			})
		}
	}
	return v.redirect.Exists()
}

var expressMethods = set("use get all")

func (r *reader) isExpressRoute(call syntax.Node) bool {
	return expressMethods[call.Name()] && r.eval(call.Receiver(), nil).producer() == "express"
}

// runServer runs the handlers of an Express app, or of a bare HTTP server, in their order. It gives the route that
// answers the request, if there is one.
func (v *visitor) runServer(root syntax.Node) Place {
	return placeOf(root.Find(func(n syntax.Node) bool {
		name := n.Name()
		if !n.Is(syntax.Call) || name != "createServer" && !v.isExpressRoute(n) {
			return false
		}
		route := segments(v.textOf(n.Argument(0), nil))
		address := segments(v.address)
		if !n.Argument(0).Is(syntax.String) {
			route = nil
		}
		if name == "use" || name == "createServer" {
			address = address[:min(len(route), len(address))]
		}
		if fits, _ := leadsTo(route, address); !fits {
			return false
		}
		for argument := range n.Field(syntax.FieldArguments).Children() {
			if v.isRedirectedBy(v.eval(argument, nil)) || argument.Name() == "static" && strings.Contains(v.address, ".") {
				return true
			}
		}
		return name == "get"
	}).Callee())
}
