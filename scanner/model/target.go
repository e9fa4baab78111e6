package model

import (
	"slices"
	"strings"

	"e2e-review/scanner/source"
)

// What a Target may go by, besides the name of any other attribute.
const (
	ByName   = "" // its text, label, placeholder or title
	ByTestID = "data-testid"
)

// Target is the one thing that decides which element a locator finds, as plain data.
type Target struct {
	By   string
	Text string // with a Hole for each part that is not constant
	Role string // its role or tag, if the locator gives one
}

var testIDAttributes = set("data-testid data-test-id data-test data-cy data-qa data-e2e data-pw data-automation-id data-qa-id")

// IsTestIDAttribute reports whether an attribute exists only for tests to find elements by.
func IsTestIDAttribute(name string) bool { return testIDAttributes[name] }

// Target gives what a locator searches for last. Its Text is empty if that is not known.
func (v *Value) Target() Target {
	links := slices.DeleteFunc(v.Links(), func(link *Value) bool { return Positions[link.Text] || link.Op != Invoke || narrowing[link.Text] })
	if len(links) == 0 {
		return Target{}
	}
	return targetOf(links[0])
}

// Targets gives all that a locator searches for, the last first, with the texts that it is filtered by.
func (v *Value) Targets() []Target {
	var targets []Target
	for _, link := range v.Links() {
		if link.Op == Invoke {
			targets = append(targets, targetOf(link), Target{Text: link.Argument(0).Get("hasText").Literal()}, Target{Text: link.Argument(1).Get("hasText").Literal()})
		}
		if link.Text == "contains" && link.Argument(1).Literal() != "" {
			targets = append(targets, SelectorTarget(link.Argument(0).Pattern()))
		}
	}
	return slices.DeleteFunc(targets, func(target Target) bool { return target.Text == "" })
}

var narrowing = set("filter describe visible all")

func targetOf(link *Value) Target {
	first, second := link.Argument(0), link.Argument(1)
	_, finder, _ := strings.Cut(link.Text, "By")
	switch {
	case finder == "TestId":
		return Target{By: ByTestID, Text: first.Literal()}
	case finder == "Role" && second.Get("name") == nil && first.Constant() == "checkbox":
		return Target{By: "type", Text: "checkbox"}
	case finder == "Role":
		return Target{Text: second.Get("name").Literal(), Role: first.Constant()}
	case link.Text == "contains" && second.Literal() != "":
		return Target{Text: second.Literal(), Role: tagName().FindString(first.Constant())}
	case finder != "" || link.Text == "contains":
		return Target{Text: first.Literal()}
	case link.Text == "locator" || link.Text == "get" || link.Text == "find":
		target := SelectorTarget(first.Pattern())
		if target.Text == "" {
			target.Text = second.Get("hasText").Literal()
		}
		return target
	}
	return Target{}
}

// Literal gives the text of a string, or the first choice of a regular expression that is only words, or else "".
func (v *Value) Literal() string {
	switch v = v.Plain(); {
	case v.Is(String) && v.Pattern() != Hole:
		return v.Pattern()
	case v.Is(Regexp) && v.Known:
		first, _, _ := strings.Cut(v.Text[1:max(strings.LastIndexByte(v.Text, '/'), 1)], "|")
		if text := strings.Trim(first, "^$"); !strings.ContainsAny(text, `\[](){}*+?.`) {
			return text
		}
	}
	return ""
}

var tagName = source.Regexp(`^[a-z]+$`)
