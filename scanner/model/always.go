package model

import (
	"regexp"
	"slices"
	"strings"

	"e2e-review/scanner/source"
)

// AlwaysHolds reports whether a substring or a pattern is found in v whatever the app does.
func (v *Value) AlwaysHolds(part *Value) bool {
	if part.MatchesAnything() {
		return true
	}
	samples := v.addressSamples()
	isOpenEnded := !strings.Contains(part.Text, "$")
	return len(samples) > 0 && isOpenEnded && !slices.ContainsFunc(samples, func(address string) bool { return !finds(part, address) })
}

// addressSamples gives, for the page's address or its path, two that share only what all of them have.
func (v *Value) addressSamples() []string {
	switch {
	case v.IsURL(), v.Is(Page):
		return []string{"http://a/", "https://9.9:1/_?-#~"}
	case v.isPath():
		return []string{"/", "/_"}
	}
	return nil
}

func finds(part *Value, text string) bool {
	if part.Is(Regexp) {
		return part.Known && matchesPattern(part.Text, text)
	}
	return part.Constant() != "" && strings.Contains(text, part.Constant())
}

// MatchesAnything reports whether v, as a substring or a pattern, is found in every text.
func (v *Value) MatchesAnything() bool {
	if !v.Is(Regexp) || !v.Known {
		return v.isEmptyString()
	}
	mayBeEmpty := strings.ContainsAny(v.Text, "*?|")
	return mayBeEmpty && (wholeText().MatchString(v.Text) || !anchor().MatchString(v.Text) && matchesPattern(v.Text, ""))
}

var (
	anchor    = source.Regexp(`[$^]|\\[bB]`)
	wholeText = source.Regexp(`^/\^(\(?(\.|\[\\s\\S\]|\\[dswDSW])\*\??\)?|\.\*\$)/[a-z]*$`)
)

// matchesPattern reports whether a regular expression literal finds a text. One that Go cannot compile finds none.
func matchesPattern(literal, text string) bool {
	end := strings.LastIndexByte(literal, '/')
	if end < 1 || literal[0] != '/' {
		return false
	}
	pattern := literal[1:end]
	if strings.Contains(literal[end:], "i") {
		pattern = "(?i)" + pattern
	}
	found, err := regexp.MatchString(pattern, text)
	return err == nil && found
}

// alwaysFits reports whether v, by its type alone, meets an expected value that asks only for a type or for no members.
func (v *Value) alwaysFits(expected *Value) bool {
	switch {
	case expected.IsCallOf("any"):
		return v.isOfType(expected.Argument(0))
	case expected.IsCallOf("anything"):
		return v.isNeverNull()
	case expected.IsCallOf("arrayContaining"):
		return v.Is(Array) && v.isObject() && expected.Argument(0).IsEmptyList()
	}
	return false
}

// isOfType reports whether v always has the type that a name or a global constructor stands for.
func (v *Value) isOfType(wanted *Value) bool {
	name := wanted.Constant()
	if wanted.Is(Builtin) {
		name = wanted.Text
	}
	if v.Is(Array) {
		return v.isObject() && strings.EqualFold(name, "array")
	}
	return name != "" && strings.EqualFold(name, v.fixedType())
}

// isJQueryObject reports whether v is what a jQuery search gives, which is an object even when it finds nothing.
func (v *Value) isJQueryObject() bool {
	return v.Is(Element) && v.Op == Invoke && !v.Nullable && v.Step == nil
}

// IsMethod reports whether v, which may be nil, is a method of one of Playwright's objects, named and not called.
func (v *Value) IsMethod() bool {
	if v == nil || v.Op != Access {
		return false
	}
	owner := v.Receiver()
	isPlaywrights := owner.Is(Page) || owner.Is(Locator) || owner.Is(Response) && owner.madeBy(Request) && owner.Step.Subject.Is(Client)
	if !isPlaywrights || owner.Nullable {
		return false
	}
	_, known := PlaywrightMethod(owner.Kind, "", v.Text)
	return known
}

// IsActiveElement reports whether v is `document.activeElement` or its tag. That is the body when nothing has the focus.
func (v *Value) IsActiveElement() bool {
	if v.IsCallOf("toLowerCase", "toUpperCase") {
		v = v.Receiver()
	}
	if v.IsOp(Access, "tagName", "nodeName") {
		v = v.Receiver()
	}
	return v.IsOp(Access, "activeElement") && v.Receiver().Is(Window)
}

// IsComputedStyle reports whether v is a standard property of a computed style, which has a value whatever the style sheets say.
func (v *Value) IsComputedStyle() bool {
	return v.Op == Access && v.Text != "[]" && v.Receiver().Plain().IsCallOf("getComputedStyle")
}
