package app

import (
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"e2e-review/scanner/model"
	"e2e-review/scanner/source"
	"e2e-review/scanner/syntax"
)

// Gate is what the app does when a signed-out visitor opens an address.
type Gate struct {
	Route    Place // the route's entry in a table, or its page; the zero Place if none was found
	Redirect Place // what sends the visitor to a login page; the zero Place if nothing was seen to
}

type visit struct{ Root, Address string }

// GateOf tells whether a path is protected in the app that a test file belongs to.
func (a *App) GateOf(testFile, address string) Gate {
	key := visit{a.project.Resolver.PackageRoot(testFile), address}
	return ask(a, &a.gates, key, func(a *App) Gate {
		v, files := a.newVisitor(address), a.routingFiles(key.Root)
		route := v.openPage(files)
		if !route.Exists() {
			route = v.openRoute(files)
		}
		v.passMiddleware(files, route)
		return Gate{route, placeOf(v.redirect)}
	})
}

// LoginPageShows reports whether the source of a login page has an element that a target finds.
func (a *App) LoginPageShows(testFile string, target model.Target) bool {
	root := a.project.Resolver.PackageRoot(testFile)
	return ask(a, &a.truths, fmt.Sprintf("login %q %q", root, target), func(a *App) bool { return a.loginPageShows(root, target) })
}

func (a *App) loginPageShows(root string, target model.Target) bool {
	const most = 6
	pages := slices.DeleteFunc(slices.Clone(a.routingFiles(root)), func(file string) bool { return !loginFile().MatchString(file) })
	return len(pages) <= most && slices.ContainsFunc(a.closest(pages, target), func(e *element) bool {
		isConditional := e.node.Enclosing(func(n syntax.Node) bool { return n.Is(syntax.JSXExpression) }).Exists()
		return !isConditional && (target.Role != "heading" || len(e.tag) == 2 && e.tag[0] == 'h')
	})
}

var (
	loginFile   = source.Regexp(`(?i)/(log|sign)[-_]?in([-_.]?(page|form|view|component))?(/(\+?page|index))?\.(\wsx|vue|svelte|html|js)$`)
	routerStems = set("app main index server root routes router routing")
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
			lower := strings.ToLower(file)
			return !isPage && !isRouter(file) && !a.isMiddleware(file) && path.Ext(file) != ".html" &&
				!strings.Contains(lower, "login") && !strings.Contains(lower, "sign")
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
	return stem != "route" && (routerStems[stem] || stem == "src" || stem == "." || strings.Contains(stem, "rout"))
}

// isMiddleware reports whether Next.js, SvelteKit or Nuxt runs a file before every request.
func (a *App) isMiddleware(file string) bool {
	if stem := stemOf(file); stem != "middleware" && stem != "proxy" && stem != "hooks.server" {
		return strings.HasSuffix(stem, ".global")
	}
	root := a.project.Resolver.PackageRoot(file)
	return path.Dir(file) == root || path.Dir(file) == path.Join(root, "src")
}

func (v *visitor) passMiddleware(files []string, route Place) {
	files = slices.DeleteFunc(slices.Clone(files), func(file string) bool {
		return !v.isMiddleware(file) || route.Exists() && !source.Within(v.project.Resolver.PackageRoot(file), route.File)
	})
	if len(files) != 1 || v.redirect.Exists() {
		return
	}
	matcher := v.property(v.export(files[0], "config"), "matcher")
	if matcher.node.Exists() && v.matchesAny(matcher, v.address) != model.Yes {
		return
	}
	for _, name := range []string{"middleware", "proxy", "default", "handle"} {
		guard := v.export(files[0], name)
		isNextAuth := guard.maker() == "withAuth" && !strings.Contains(guard.node.Text(), "authorized") ||
			guard.node.Is(syntax.ExportSpecifier) && strings.Contains(guard.node.Statement().Text(), "next-auth/middleware")
		if isNextAuth && matcher.node.Exists() {
			v.redirect = matcher.node
		}
		v.isTurnedAwayBy(guard)
	}
}

var (
	allBut    = source.Regexp(`^/\(\(\?!(.*)\)\.\*\)$`)
	parameter = source.Regexp(`/:\w+[*+?]?`)
)

// matchesAny reports whether an address fits a matcher of Next.js, or one of a list of them.
func (r *reader) matchesAny(matchers value, address string) model.Truth {
	if matchers.is(syntax.Array) {
		found := model.No
		for each := range matchers.node.Children() {
			found = max(found, r.matchesAny(r.eval(each, matchers.frame), address))
		}
		return found
	}
	written := r.text(matchers)
	code, wanted := "^"+parameter().ReplaceAllStringFunc(written, func(part string) string {
		if strings.ContainsAny(part, "*?") {
			return "(/.*)?"
		}
		return "/.+"
	})+"$", true
	if excluded := allBut().FindStringSubmatch(written); excluded != nil {
		code, wanted = "^/("+strings.ReplaceAll(excluded[1], "(?!", "(?:")+")", false
	}
	pattern, err := regexp.Compile(code)
	if err != nil || strings.Contains(written, model.Hole) {
		return model.Maybe
	}
	return model.TruthOf(pattern.MatchString(address) == wanted)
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
