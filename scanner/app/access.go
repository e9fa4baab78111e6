package app

import (
	"path"
	"slices"
	"strings"

	"e2e-review/scanner/model"
	"e2e-review/scanner/source"
	"e2e-review/scanner/syntax"
)

// Access is what the app does when a signed-out visitor opens an address.
type Access struct {
	Route    Place // the route's entry in a table, or its page; the zero Place if none was found
	Redirect Place // what sends the visitor to a login page; the zero Place if nothing was seen to
}

// AccessTo tells whether a path is protected in the app that a test file belongs to.
func (a *App) AccessTo(testFile, address string) Access {
	root := a.project.Resolver.PackageRoot(testFile)
	return a.ask([]any{"access", root, address}, func(a *App) answer {
		v, files := a.newVisitor(address), a.routingFiles(root)
		route := v.openPage(files)
		if !route.Exists() {
			route = v.openRoute(files)
		}
		v.runMiddleware(files, route)
		return answer{Access: Access{route, placeOf(v.redirect)}}
	}).Access
}

// LoginPageShows reports whether the source of a login page has an element that a target finds.
func (a *App) LoginPageShows(testFile string, target model.Target) bool {
	root := a.project.Resolver.PackageRoot(testFile)
	return a.ask([]any{"login page", root, target}, func(a *App) answer { return answer{Yes: a.loginPageShows(root, target)} }).Yes
}

func (a *App) loginPageShows(root string, target model.Target) bool {
	const most = 6
	pages := slices.DeleteFunc(slices.Clone(a.routingFiles(root)), func(file string) bool { return !model.IsLoginFile(file) })
	return len(pages) <= most && slices.ContainsFunc(a.bestMatches(pages, target), func(e *element) bool {
		isConditional := e.node.Enclosing(func(n syntax.Node) bool { return n.Is(syntax.JSXExpression) }).Exists()
		return !isConditional && (target.Role != "heading" || len(e.tag) == 2 && e.tag[0] == 'h')
	})
}

var (
	routerStems = set(". src app main index server root routes router routing")
	pageFolders = []string{"/app/", "/pages/", "/routes/", "/public/"}
)

// routingFiles gives the files that may decide where an address leads: those of a package if it holds views, or
// else those of the whole project.
func (a *App) routingFiles(root string) []string {
	return a.routers.Get(root, func() []string {
		all := a.files()
		if len(source.Below(all.views, root)) == 0 {
			root = "."
		}
		return slices.DeleteFunc(slices.Concat(source.Below(all.views, root), source.Below(all.others, root)), func(file string) bool {
			isPage := slices.ContainsFunc(pageFolders, func(folder string) bool { return strings.Contains("/"+file, folder) })
			if isPage || path.Ext(file) == ".html" {
				return false
			}
			return !isRouter(file) && !a.isMiddleware(file) && !source.HoldsAnyFold(file, "login", "sign")
		})
	})
}

func stemOf(file string) string {
	return strings.TrimSuffix(path.Base(file), path.Ext(file))
}

func isRouter(file string) bool {
	stem := fold(stemOf(file))
	if stem == "index" {
		stem = path.Base(path.Dir(file))
	}
	return stem != "route" && (routerStems[stem] || strings.Contains(stem, "rout"))
}

func segments(address string) []string {
	return strings.FieldsFunc(address, func(r rune) bool { return r == '/' })
}

// leadsTo reports whether a route's segments fit an address's, and how many of them are parameters.
func leadsTo(route, address []string) (fits bool, parameters int) {
	for i, segment := range route {
		switch {
		case strings.HasPrefix(segment, "*") || strings.Contains(segment, "[..."):
			return i > 0, parameters + len(address)
		case i >= len(address):
			return false, 0
		case strings.IndexByte(":[$", segment[0]) >= 0:
			parameters++
		case segment != address[i]:
			return false, 0
		}
	}
	return len(route) == len(address), parameters
}
