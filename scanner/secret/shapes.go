package secret

import (
	"regexp"
	"slices"
	"strings"

	"e2e-review/scanner/source"
)

// shape is a way in which text shows that it holds a credential, whether or not any test uses it.
type shape struct {
	mayBeIn func(lower string) bool // spares most text the slow regular expression
	finds   func() *regexp.Regexp   // its last group that matched is the value
	// spares, if set, reports whether a value that comes after some text is harmless.
	spares func(before, value string) bool
}

const (
	// secretName is the end of a credential's name, in any of the usual cases.
	secretName = `(?:(?i:passw(?:or)?d|passphrase|passcode|pwd|secret|token|authorization|cookie|credentials?|jwt|` +
		`(?:api|secret|access|private|license|service|role|anon|auth)[-_]?key)|(?:\b|_)(?i:pass|pw)|[a-z](?:Pass|Pw))\d*`
	storedName = `['"][\w.:-]*(?i:passw|secret|token|session|auth|jwt|key)[\w.:-]*['"]`
	literal    = `(?:'((?:\\.|[^'\\\n])*)|"((?:\\.|[^"\\\n])*)|` + "`((?:\\\\.|[^`\\\\])*))"
	assigned   = `['"]?\]?(?:\??: *string *=|:|\s*(?:={1,3}|!==?|\|\||\?\?))\s*`
)

var nameClues = []string{"pass", "pw", "secret", "token", "key", "auth", "cookie", "credential", "jwt", "session"}

var shapes = []shape{
	{assignsToSecret, source.Regexp(secretName + assigned + literal), isAboutSecret},
	{holdsAny("setitem(", "setcookie(", "setheader(", ".set(", "value:"), source.Regexp(`(?:(?:setItem|setCookie|[sS]etHeader|\.set)\(` + storedName + `,|name: *` + storedName + `, *value:)\s*` + literal), isAboutSecret},
	{assignsToSecret, source.Regexp(`[?&;'"` + "`" + ` ][\w-]*(?:` + secretName + `|(?i:session(?:_?id)?))=([^\s&;'"` + "`" + `$={…)\]][^\s&;'"` + "`" + `]*)`), nil},
	{holdsAny("@"), source.Regexp(`://[^\s:/@'"]*:([^\s/'"$][^\s/'"]*)@`), nil},
	{holdsAny("bearer ", "basic "), source.Regexp(`\b(?:Bearer|Basic) ([\w.~+/=*-]+)`), isPlainWord},
	{
		holdsAny("ghp_", "gho_", "ghs_", "_pat_", "glpat-", "sk-", "k_live_", "k_test_", "xox", "akia", "aiza", "eyj", "npm_"),
		source.Regexp(`\b((?:gh[pos]_|github_pat_|glpat-|sk-|[sr]k_(?:live|test)_|xox[abps]-|AIza|npm_)[\w*-]{20,}|AKIA[A-Z0-9]{16}|eyJ[\w-]{8,}\.[\w.-]{8,})`),
		isSlug,
	},
}

func holdsAny(clues ...string) func(string) bool {
	return func(text string) bool {
		return slices.ContainsFunc(clues, func(clue string) bool { return strings.Contains(text, clue) })
	}
}

var holdsNameClue = holdsAny(nameClues...)

// assignsToSecret reports whether a name with one of the clues stands before a sign that may give it a value.
func assignsToSecret(lower string) bool {
	for {
		sign := strings.IndexAny(lower, ":=|?")
		if sign < 0 {
			return false
		}
		before := strings.TrimRight(lower[:sign], "!'\"] \t\r\n\f")
		if holdsNameClue(before[strings.LastIndexAny(before, " .,({")+1:]) {
			return true
		}
		lower = lower[sign+1:]
	}
}

func maskShapes(text string) string {
	lower := strings.ToLower(text)
	for _, each := range shapes {
		if !each.mayBeIn(lower) {
			continue
		}
		var spans [][2]int
		for _, match := range each.finds().FindAllStringSubmatchIndex(text, -1) {
			for match[len(match)-1] < 0 {
				match = match[:len(match)-2]
			}
			start, end := match[len(match)-2], match[len(match)-1]
			if each.spares == nil || !each.spares(text[:start], text[start:end]) {
				spans = append(spans, [2]int{start, end})
			}
		}
		text = hide(text, spans)
	}
	return text
}

var (
	// label is a selector, a route or a sentence: no digit, and a shape that a password seldom has.
	label = source.Regexp(`^(?:[#.\[/]\D*|\D*[ \[]\D*)$`)
	// computed is a template with no literal part to speak of.
	computed = source.Regexp(`^(?:Bearer |Basic )?(?:\$\{[^}'"]*\}|…)?$`)
)

// isAboutSecret tells a text that speaks of a credential from its value.
func isAboutSecret(before, value string) bool {
	line := before[strings.LastIndexByte(before, '\n')+1:]
	closesText := strings.Count(line, line[len(line)-1:])%2 == 0 && strings.IndexAny(value+" ", " )],;.") == 0 // as in getByText('Password:')
	return closesText || computed().MatchString(value) || label().MatchString(value) && source.HoldsAnyFold(value, nameClues...)
}

var (
	plainWord = source.Regexp(`^[A-Z]?[a-z]{1,14}\.?$`)
	slug      = source.Regexp(`^(?:[a-z]{1,14}[-_])+[a-z]{1,14}$`)
)

// isSlug spares a class or test id such as "sk-loading-spinner-circle".
func isSlug(_, value string) bool { return slug().MatchString(value) }

// isPlainWord spares "Bearer token is missing" and "Basic settings".
func isPlainWord(_, value string) bool { return plainWord().MatchString(value) }
