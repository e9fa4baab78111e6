package model

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"e2e-review/scanner/source"
)

// Element gives the Locator or Cypress element that a step works on, or nil. For an assertion on a value that was
// read from an element, it is nil: ask the value's Sources.
func (s *Step) Element() *Value {
	switch {
	case s.Kind == Query || s.Kind == Locate:
		return s.Result
	case s.Kind >= Call || s.Kind == Mutation:
		return nil
	case s.Subject.Is(Locator) || s.Subject.Is(Element):
		return s.Subject
	case s.Subject.Is(Page) && (SelectorMethods[s.Name] || s.Name == "waitForSelector") && s.Arg(0) != nil:
		return &Value{Kind: Locator, Op: Invoke, Text: "locator", Operands: []*Value{s.Subject, s.Arg(0)}, Node: s.Node}
	}
	return nil
}

// maxLinks bounds what is looked at of a chain, each of whose links may be a step that asks.
const maxLinks = 32

// Links gives the calls that make up a locator, the last first.
func (v *Value) Links() []*Value {
	links := make([]*Value, 0, 4)
	for v = v.Plain(); v.isLink() && len(links) < maxLinks; v = v.Receiver().Plain() {
		links = append(links, v)
	}
	return links
}

func (v *Value) isLink() bool {
	return (v.Is(Locator) || v.Is(Element)) && (v.Op == Invoke || v.Op == Access)
}

// picksMatches reports whether a link of a locator takes some or all of the matches, and searches for nothing.
func (v *Value) picksMatches() bool {
	return Positions[v.Text] || v.Text == "describe" || v.Text == "[]" || v.Text == "all"
}

// hasTextOption reports whether a link of a locator is narrowed by a name or a text in its options.
func (v *Value) hasTextOption() bool {
	return v.Argument(1).Get("name") != nil || v.Argument(1).Get("hasText") != nil
}

// Selector describes a locator without the calls that only pick among its matches.
func (v *Value) Selector() string {
	for v = v.Plain(); v.Receiver() != nil && v.picksMatches(); {
		v = v.Receiver().Plain()
	}
	return v.Describe()
}

// Selector gives the Selector of the step's Element.
func (s *Step) Selector() string {
	if s.kept().selector == "" {
		s.memo.selector = s.Element().Selector()
	}
	return s.memo.selector
}

// SameElement reports whether two locators are known to be written the same.
func SameElement(a, b *Value) bool {
	if a == nil || b == nil {
		return false
	}
	description := a.Describe()
	return a == b || description == b.Describe() && description != Hole
}

// IsWholePage reports whether a locator, which may be nil, stands for the page's frame, which every page has.
func (v *Value) IsWholePage() bool {
	if v == nil {
		return false
	}
	if v = v.Plain(); v.Receiver() != nil && Positions[v.Text] {
		v = v.Receiver().Plain()
	}
	if v.IsCallOf("or") {
		return v.Receiver().IsWholePage() || v.Argument(0).IsWholePage()
	} else if !v.IsCallOf("locator", "get") || v.Argument(1).Get("hasText") != nil {
		return false
	}
	for selector := range strings.SplitSeq(v.Argument(0).Constant(), ",") {
		if wholePage[strings.TrimSpace(selector)] {
			return true
		}
	}
	return false
}

var wholePage = set("body html :root")

var semanticSelector = source.Regexp(`\[(data-(test|cy|qa|e2e|automation)|role|aria-label)|^(role|data-test\S*)=`)

// IsSemantic reports whether a locator finds its element by role, label or test id.
func (v *Value) IsSemantic() bool {
	return slices.ContainsFunc(v.Links(), func(link *Value) bool {
		if strings.Contains(link.Text, "ByRole") || strings.Contains(link.Text, "ByLabel") || strings.Contains(link.Text, "ByTestId") {
			return true
		}
		selector := link.Argument(0).Pattern()
		return source.HoldsAnyFold(selector, "data-", "role", "aria-") && semanticSelector().MatchString(selector)
	})
}

// IsPageWide reports whether a locator's last call searches the whole page.
func (v *Value) IsPageWide() bool { return v.Receiver().Is(Page) }

var layoutSelector = source.Regexp(`(?i)^(body|html|main|nav|navigation|header|banner|footer|contentinfo|aside|section|div|table|form|h[1-3]|heading|button|a|link|p|span|iframe|canvas|` +
	`([#.]_*|\[class\*=.?)(root|app|next|main|content|container|layout|wrapper)(.?\])?|\[role=.?(main|navigation|banner).?\])$`)

// IsLayout reports whether a locator finds only part of a page's frame, which is there in nearly any state.
func (v *Value) IsLayout() bool {
	links := slices.DeleteFunc(v.Links(), func(link *Value) bool { return Positions[link.Text] })
	if len(links) > 0 && links[0].IsCallOf("or") {
		return links[0].Receiver().IsLayout() || links[0].Argument(0).IsLayout()
	}
	if len(links) != 1 || links[0].hasTextOption() || !links[0].IsCallOf("locator", "get", "getByRole") {
		return false
	}
	return slices.ContainsFunc(strings.Split(links[0].Argument(0).Pattern(), ","), func(selector string) bool {
		return layoutSelector().MatchString(strings.TrimSpace(selector))
	})
}

// soughtBy gives the last text that a selector asks for: in quotes, as an attribute's value, or after text=.
// A selector without one stands for itself.
func soughtBy(selector string) string {
	sought := selector
	if text, found := strings.CutPrefix(selector, "text="); found && text != "" && text[0] != '\n' {
		sought, selector, _ = strings.Cut(text, "\n")
	}
	for i := 0; i < len(selector); i++ {
		rest, length := selector[i+1:], 0
		switch selector[i] {
		case '"', '\'':
			length = strings.IndexAny(rest, `"'`)
		case '=':
			if end := strings.IndexFunc(rest, endsBareValue); end > 0 && rest[end] == ']' {
				length = end
			}
		}
		if length > 0 {
			sought, i = rest[:length], i+length+1
		}
	}
	return sought
}

func endsBareValue(r rune) bool {
	isInName := unicode.IsLetter(r) || unicode.IsDigit(r) || r == '_' || r == '-'
	return r > unicode.MaxASCII || !isInName
}

// Names gives the texts and ids that a locator searches for, the one that decides most first. The same element
// has the same first name however its locator is spelt.
func (v *Value) Names() []string {
	var names []string
	for _, link := range v.Links() {
		if Positions[link.Text] || link.Op != Invoke {
			continue
		}
		for _, argument := range slices.Backward(link.Operands[1:]) {
			if argument.Is(Object) {
				argument = cmp.Or(argument.Get("name"), argument.Get("hasText"))
			}
			if argument == nil || argument.Is(Undefined) {
				continue
			}
			name := argument.Pattern()
			if link.Text != "getByText" && link.Text != "contains" {
				name = soughtBy(name)
			}
			names = append(names, name)
		}
	}
	return names
}

// Typed gives the text that an action enters, or nil.
func (s *Step) Typed() *Value {
	if s.Kind != Action || !typing[s.Name] {
		return nil
	} else if s.Subject.Is(Page) {
		return s.Arg(1)
	}
	return s.Arg(0)
}

// SeeksText reports whether a locator finds its element by what it says.
func (v *Value) SeeksText() bool {
	return slices.ContainsFunc(v.Links(), func(link *Value) bool {
		selector := link.Argument(0).Pattern()
		byMethod := link.Text == "contains" || strings.HasSuffix(link.Text, "ByText")
		bySelector := strings.Contains(selector, "text=") || strings.Contains(selector, "text(")
		return byMethod || bySelector || link.hasTextOption() || link.Argument(0).Get("hasText") != nil
	})
}

// IsAnyOfSort reports whether a locator, which may be nil, goes by standard tags, roles and attributes alone, and
// searches the whole page.
func (v *Value) IsAnyOfSort() bool {
	links := v.Links()
	if len(links) != 1 || links[0].hasTextOption() || !links[0].IsCallOf("locator", "get", "getByRole") || v.IsWholePage() {
		return false
	}
	selector := links[0].Argument(0).Constant()
	return selector != "" && !slices.ContainsFunc(ParseSelector(selector), SelectorPart.isAppsName)
}
