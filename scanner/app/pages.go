package app

import (
	"path"
	"slices"
	"strings"

	"e2e-review/scanner/source"
)

// openPage finds the address among routes that are files, and runs the page with its layouts.
func (v *visitor) openPage(files []string) Place {
	var pages []string
	fewest, address := len(v.address), segments(strings.TrimSuffix(v.address, ".html"))
	for _, file := range files {
		route, isPage := v.routeOf(file)
		if fits, parameters := leadsTo(route, address); isPage && fits && parameters <= fewest {
			if parameters < fewest {
				pages, fewest = nil, parameters
			}
			pages = append(pages, file)
		}
	}
	if len(pages) != 1 {
		return Place{}
	}
	page := pages[0]
	if path.Ext(page) == ".html" {
		for _, script := range v.scriptsOf(page) {
			v.runStatement(v.open(script).root(), nil)
		}
		if !v.redirect.Exists() { // a server or a router may yet guard it
			return Place{}
		}
	}
	for _, file := range files {
		folder, stem := path.Dir(file), strings.TrimSuffix(stemOf(file), ".server")
		isLayout := (stem == "layout" || stem == "+layout" || stem == "_layout") && source.Within(folder, page)
		isOwn := file == page || stem == "+page" && folder == path.Dir(page)
		if (isLayout || isOwn) && v.mentions(file, signsOfGuard...) {
			for _, name := range []string{"default", "getServerSideProps", "load", "loader"} {
				v.isRedirectedBy(v.export(file, name))
			}
		}
	}
	return Place{File: page}
}

// signsOfGuard lack their first letters, which may be in either case.
var signsOfGuard = []string{"uth", "ogin", "ignin", "ign-in", "ession", "rotect", "equire", "uard", "rivate"}

// routeOf gives the route that a file is the page of, in Next.js, SvelteKit, Remix or a folder of HTML.
func (a *App) routeOf(file string) (route []string, isPage bool) {
	stem, extension := stemOf(file), path.Ext(file)
	below := func(folder string) bool {
		_, rest, found := strings.Cut("/"+strings.TrimSuffix(file, extension), folder)
		route = segments(rest)
		return found
	}
	switch {
	case extension == ".html":
		route, isPage = []string{stem}, !strings.Contains(stem, ".")
	case stem == "page" && below("/app/"), stem == "+page" && extension == ".svelte" && below("/routes/"):
		route, isPage = route[:len(route)-1], true
	case below("/app/routes/"):
		route, isPage = strings.FieldsFunc(strings.Join(route, "."), func(r rune) bool { return r == '.' || r == '+' }), strings.HasSuffix(extension, "sx")
	case below("/pages/"):
		manifest := a.project.Resolver.Manifest(a.project.Resolver.PackageRoot(file))
		isPage = manifest != nil && manifest.Dependencies["next"] != "" || a.isNextPage(file)
	}
	isNameless := func(segment string) bool {
		return segment[0] == '(' || segment[0] == '_' || segment == "index" || segment == "route"
	}
	return slices.DeleteFunc(route, isNameless), isPage && stem != "_layout" && stem != "_app" && stem != "_document"
}

// isNextPage tells a page of Next.js, in a project with no manifest, from a component in a folder of that name.
func (a *App) isNextPage(file string) bool {
	return a.project.Resolver.Manifest(a.project.Resolver.PackageRoot(file)) == nil && a.mentions(file, "next/", "getServerSideProps")
}
