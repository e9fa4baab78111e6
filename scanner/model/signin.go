package model

import (
	"slices"
	"strings"
	"unicode"

	"e2e-review/scanner/source"
)

// Fragments is a list of lower-case texts, in which a hyphen also stands for a space or an underscore.
type Fragments []string

// In reports whether a text holds one of the fragments, in any letter case.
func (f Fragments) In(text string) bool {
	text = strings.Map(func(r rune) rune {
		if r == ' ' || r == '_' {
			return '-'
		}
		return unicode.ToLower(r)
	}, text)
	return slices.ContainsFunc(f, func(fragment string) bool { return strings.Contains(text, fragment) })
}

// The spellings that every list below is built from.
const (
	signIn        = "login signin "
	signInApart   = signIn + "log-in sign-in "
	signInPattern = `(log|sign)[-_]?`
	signUp        = "signup sign-up "
	signOut       = "logout signout sign-out "
	sessionParts  = "auth session token cookie jwt "
)

// The words for signing in and for the session that it gives.
var (
	SignInWords  = StemsOf(signIn)
	SessionWords = StemsOf(sessionParts + "login")
	// SignInText is in the name of a helper that signs in, and in the address of its page.
	SignInText Fragments = strings.Fields(signInApart + "logon authenticat")
	// IdentityText is in a step that may give the visitor an identity.
	IdentityText Fragments = strings.Fields(signInApart + signUp + sessionParts + "passw credential regist /me' /me* /user /profile /account whoami")
	// SigningText is in a title or an address that is about signing in, up or out.
	SigningText Fragments = strings.Fields(signInApart + signUp + signOut + "auth")

	signInHelperWords = StemsOf(signIn + "logon authenticate")
	identityWords     = set(sessionParts + "user sessions authenticated authed authorized identity loggedin signedin userid uid sid")
	policyWords       = set("requires require required needs need skip no not disable bypass guest public mock fake test csrf")

	credentialUse  = source.Regexp(`(?i)(log|sign)[-_ ]?(in|on\b)|authenticat|/(auth|sessions?|token)\b|httpCredentials|authorization|api[-_]?key`)
	loginAddress   = source.Regexp(`(?i)^(\S*/)?(` + signInPattern + `(in|on)|auth)(\.html)?/?([?#].*|…)?$`)
	loginFile      = source.Regexp(`(?i)/` + signInPattern + `in([-_.]?(page|form|view|component))?(/(\+?page|index))?\.(\wsx|vue|svelte|html|js)$`)
	loginComponent = source.Regexp(`^(Log[iI]n|Sign[iI]n)(Page|Form|Screen|View)?$|^RedirectToSignIn$`)
)

// UsesCredentials reports whether a name or some code speaks of signing in, or of sending credentials.
func UsesCredentials(text string) bool {
	return source.HoldsAnyFold(text, "log", "sign", "auth", "session", "token", "credentials", "key") && credentialUse().MatchString(text)
}

// IsLoginAddress reports whether an address, or a route's name, is that of a login page.
func IsLoginAddress(address string) bool { return loginAddress().MatchString(address) }

// IsLoginFile reports whether a path is that of a login page's source.
func IsLoginFile(path string) bool { return loginFile().MatchString(path) }

// IsLoginComponent reports whether a JSX tag shows a login page.
func IsLoginComponent(tag string) bool { return loginComponent().MatchString(tag) }

// NamesIdentity reports whether a name stands for the visitor's identity, as currentUser does and requiresAuth does not.
func NamesIdentity(name string) bool {
	words := Split(name)
	if len(words) == 0 || slices.ContainsFunc(words, func(word string) bool { return policyWords[word] }) {
		return false
	}
	return identityWords[words[len(words)-1]] || identityWords[strings.Join(words[max(len(words)-2, 0):], "")]
}
