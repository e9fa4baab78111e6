package secret

import (
	"regexp"
	"slices"
	"strings"

	"e2e-review/scanner/source"
)

// shape is a way in which text shows that it holds a credential, whether or not any test uses it.
type shape struct {
	mayBeIn func(lower string) bool // a quick filter, so that most lines skip the slow regular expression
	finds   func() *regexp.Regexp   // a match starts on the text's first line, and its last matched group is the value
	// isHarmless, if set, reports whether a value that comes after some text is harmless.
	isHarmless func(before, value string) bool
}

const (
	// secretName is the end of a credential's name, in any of the usual cases.
	secretName = `(?:(?i:passw(?:or)?d|passphrase|passcode|pwd|secret|token|authorization|cookie|credentials?|jwt|` +
		`(?:api|secret|access|private|license|service|role|anon|auth)[-_]?key)|(?:\b|_)(?i:pass|pw)|[a-z](?:Pass|Pw))\d*`
	storedName = `['"][\w.:-]*(?i:passw|secret|token|session|auth|jwt|key)[\w.:-]*['"]`
	literal    = `(?:'((?:\\.|[^'\\\n])*)|"((?:\\.|[^"\\\n])*)|` + "`((?:\\\\.|[^`\\\\])*))"
	assigned   = `['"]?\]?(?:\??: *string *=|:|\s*(?:={1,3}|!==?|\|\||\?\?))\s*`
)

var nameParts = []string{"pass", "pw", "secret", "token", "key", "auth", "cookie", "credential", "jwt", "session"}

// fingerprintShapes are part of the baseline's format. A new shape belongs in reportShapes.
var fingerprintShapes = []shape{
	{assignsToSecret, inFirstLine(secretName + assigned + literal), isAboutSecret},
	{holdsAny("setitem(", "setcookie(", "setheader(", ".set(", "value:"), inFirstLine(`(?:(?:setItem|setCookie|[sS]etHeader|\.set)\(` + storedName + `,|name: *` + storedName + `, *value:)\s*` + literal), isAboutSecret},
	{assignsToSecret, inFirstLine(`[?&;'"` + "`" + ` ][\w-]*(?:` + secretName + `|(?i:session(?:_?id)?))=([^\s&;'"` + "`" + `$={…)\]][^\s&;'"` + "`" + `]*)`), nil},
	{holdsAny("@"), inFirstLine(`://[^\s:/@'"]*:([^\s/'"$][^\s/'"]*)@`), nil},
	{holdsAny("bearer ", "basic "), inFirstLine(`\b(?:Bearer|Basic) ([\w.~+/=*-]+)`), isPlainWord},
	{
		holdsAny("ghp_", "gho_", "ghs_", "_pat_", "glpat-", "sk-", "k_live_", "k_test_", "xox", "akia", "aiza", "eyj", "npm_"),
		inFirstLine(`\b((?:gh[pos]_|github_pat_|glpat-|sk-|[sr]k_(?:live|test)_|xox[abps]-|AIza|npm_)[\w*-]{20,}|AKIA[A-Z0-9]{16}|eyJ[\w-]{8,}\.[\w.-]{8,})`),
		isSlug,
	},
}

// urlPart is the rest of a URL's path or parameter, up to a template's next substitution.
const urlPart = `([^\s&'"` + "`" + `$…)\]]+)`

var reportShapes = slices.Concat(fingerprintShapes, []shape{
	{holdsAny("key=", "sig=", "signature="), inFirstLine(`[?&](?i:[\w-]*key|sig|[\w-]*signature)=` + urlPart), nil},
	{holdsAny("@"), inFirstLine(`://([\w.~%+=*-]+)(?::\**)?@`), isPlainWord},
	{holdsAny("hook"), inFirstLine(`://[\w.:/-]*?(?i:hook)[\w.:-]*/` + urlPart), isPlainPath},
	{holdsAny("/bot"), inFirstLine(`/bot(\d+:[\w-]{20,})`), nil},
	{assignsTo(mayNamePassword), inFirstLine(`[\pL\d]` + assigned + literal), isNoPassword},
})

func inFirstLine(pattern string) func() *regexp.Regexp {
	return source.Regexp(`^[^\n]*?(?:` + pattern + `)`)
}

func holdsAny(parts ...string) func(string) bool {
	return func(text string) bool {
		return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(text, part) })
	}
}

var assignsToSecret = assignsTo(holdsAny(nameParts...))

// assignsTo gives the test of whether a name of some kind stands before a sign that may give it a value, or before the
// end of its line.
func assignsTo(isSecret func(name string) bool) func(string) bool {
	return func(line string) bool {
		for {
			sign := strings.IndexAny(line, ":=|?\n")
			if sign < 0 {
				return false
			}
			if isSecret(lastName(line[:sign])) {
				return true
			}
			line = line[sign+1:]
		}
	}
}

func lastName(code string) string {
	code = strings.TrimRight(code, "!'\"] \t\r\f")
	return code[strings.LastIndexAny(code, " .,({")+1:]
}

func coverShapes(text string, shapes []shape) string {
	lower := strings.ToLower(text)
	for _, each := range shapes {
		if each.mayBeIn(lower) {
			text = hide(text, each.valuesIn(text))
		}
	}
	return text
}

func (s shape) valuesIn(text string) (spans [][2]int) {
	at, lineEnd := 0, 0
	for line := range strings.Lines(text) {
		at, lineEnd = max(at, lineEnd), lineEnd+len(line)
		for mayHold := s.mayBeIn(strings.ToLower(line)); mayHold && at < lineEnd; {
			match := s.finds().FindStringSubmatchIndex(text[at:])
			if match == nil {
				break
			}
			for match[len(match)-1] < 0 {
				match = match[:len(match)-2]
			}
			start, end := at+match[len(match)-2], at+match[len(match)-1]
			if at += match[1]; s.isHarmless == nil || !s.isHarmless(text[:start], text[start:end]) {
				spans = append(spans, [2]int{start, end})
			}
		}
	}
	return spans
}

var (
	// label is a selector, a route or a sentence: no digit, and a shape that a password seldom has.
	label = source.Regexp(`^(?:[#.\[/]\D*|\D*[ \[]\D*)$`)
	// computed is a template with no literal part to speak of.
	computed = source.Regexp(`^(?:Bearer |Basic )?(?:\$\{[^}'"]*\}|…)?$`)
)

// isAboutSecret reports whether a literal only mentions a credential, as a label or a selector does.
func isAboutSecret(before, value string) bool {
	line := before[strings.LastIndexByte(before, '\n')+1:]
	closesText := strings.Count(line, line[len(line)-1:])%2 == 0 && strings.IndexAny(value+" ", " )],;.") == 0 // as in getByText('Password:')
	return closesText || computed().MatchString(value) || label().MatchString(value) && source.HoldsAnyFold(value, nameParts...)
}

var (
	plainWord = source.Regexp(`^[A-Z]?[a-z]{1,14}\.?$`)
	slug      = source.Regexp(`^(?:[a-z]{1,14}[-_])+[a-z]{1,14}$`)
)

// isSlug exempts a class or test id such as "sk-loading-spinner-circle".
func isSlug(_, value string) bool { return slug().MatchString(value) }

// isPlainWord exempts "Bearer token is missing" and "Basic settings".
func isPlainWord(_, value string) bool { return plainWord().MatchString(value) }

// isNoPassword exempts a literal unless the name that it is given means a password.
func isNoPassword(before, value string) bool {
	name := lastName(strings.TrimRight(before, "'\"`:=|?! \t\r\n"))
	return !NamesPassword(name) || isAboutSecret(before, value) || label().MatchString(value) && NamesPassword(value)
}

var randomSegment = source.Regexp(`[A-Za-z\d]{20}|[A-Za-z]\d+[A-Za-z]|\d[A-Za-z]+\d`)

// isPlainPath exempts the address of a page about webhooks.
func isPlainPath(_, path string) bool { return !randomSegment().MatchString(path) }
