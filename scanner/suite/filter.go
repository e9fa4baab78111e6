package suite

import (
	"regexp"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"e2e-review/scanner/source"
)

// Filter is one of the globs or regular expressions with which a runner's config picks files or titles.
type Filter struct {
	Glob   string
	Regexp string // as JavaScript writes it, with its slashes and flags
}

var (
	extendedGlob = source.Regexp(`([@?+])\(([^()]*)\)`)
	expressions  source.Memo[string, *regexp.Regexp]
)

// Matches matches as Playwright does: a glob may start in any folder, and ignores letter case. A path must start with
// a slash. The answer is not known for a filter that Go cannot express, such as a look-ahead.
func (f Filter) Matches(text string) (matches, known bool) {
	if f.Regexp != "" {
		expression := expressions.Get(f.Regexp, f.compile)
		return expression != nil && expression.MatchString(text), expression != nil
	}
	glob := f.Glob
	if strings.Contains(glob, "(") {
		glob = extendedGlob().ReplaceAllStringFunc(glob, asBraces)
	}
	if glob == "" || strings.ContainsAny(glob, "(!") || strings.HasPrefix(glob, "../") {
		return false, false
	}
	glob = "/**/" + strings.TrimPrefix(strings.TrimPrefix(glob, "./"), "/")
	return doublestar.MatchUnvalidated(strings.ToLower(glob), strings.ToLower(text)), true
}

// compile gives nil for an expression that Go cannot express.
func (f Filter) compile() *regexp.Regexp {
	end := strings.LastIndexByte(f.Regexp, '/')
	expression := f.Regexp[1:end]
	if strings.Contains(f.Regexp[end:], "i") {
		expression = "(?i)" + expression
	}
	compiled, _ := regexp.Compile(expression)
	return compiled
}

// asBraces turns @(a|b) into {a,b}, and ?(a|b) into {a,b,}.
func asBraces(group string) string {
	options := strings.ReplaceAll(group[2:len(group)-1], "|", ",")
	if group[0] == '?' {
		options += ","
	}
	return "{" + options + "}"
}
