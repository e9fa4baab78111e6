package app

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"e2e-review/scanner/model"
	"e2e-review/scanner/source"
	"e2e-review/scanner/syntax"
)

// isMiddleware reports whether Next.js, SvelteKit or Nuxt runs a file before every request.
func (a *App) isMiddleware(file string) bool {
	if stem := stemOf(file); stem != "middleware" && stem != "proxy" && stem != "hooks.server" {
		return strings.HasSuffix(stem, ".global")
	}
	root := a.project.Resolver.PackageRoot(file)
	return path.Dir(file) == root || path.Dir(file) == path.Join(root, "src")
}

func (v *visitor) runMiddleware(files []string, route Place) {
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
		isNextAuth := guard.producer() == "withAuth" && !strings.Contains(guard.node.Text(), "authorized") ||
			guard.node.Is(syntax.ExportSpecifier) && strings.Contains(guard.node.Statement().Text(), "next-auth/middleware")
		if isNextAuth && matcher.node.Exists() {
			v.redirect = matcher.node
		}
		v.isRedirectedBy(guard)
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
