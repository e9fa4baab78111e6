package model

import (
	"slices"
	"strings"

	"e2e-review/scanner/source"
)

// SelectorPartKind says what a part of a selector is.
type SelectorPartKind uint8

// The kinds of part, each with the fields that it sets.
const (
	TagPart        SelectorPartKind = iota // Value
	IDPart                                 // #Value
	ClassPart                              // .Value
	AttributePart                          // [Name Operator Value], or [Name] alone
	TextPart                               // :Name(Value), such as :has-text("Save")
	TextEnginePart                         // text=Value, with its quotes or slashes
	PseudoPart                             // :Name, and as Value any argument in its parentheses
	CommaPart
	CombinatorPart
)

// SelectorPart is one token of a CSS selector, as Playwright and jQuery extend it.
type SelectorPart struct {
	Kind                  SelectorPartKind
	Name, Operator, Value string
}

var selectorPart = source.Regexp(`(?s):(has-text|text|text-is|contains)\(\s*["']?(.*?)["']?\s*\)|` + // 1, 2
	`^text\s*=\s*(.+)|` + // 3
	`\[@?([\w-]+)\s*(?:([*^$~|]?=)\s*(?:"([^"]*)"|'([^']*)'|["']?(.*?)["']?)(?: i)?)?\]|` + // 4, 5, and 6 to 8
	`:([\w-]+)(\([^)]*\))?|([.#]?)([\pL\d_…-]+)|(,)|\s*[>+~\s]\s*`) // 9, 10; 11, 12; 13

var kindByPrefix = map[string]SelectorPartKind{"": TagPart, "#": IDPart, ".": ClassPart}

// parsedSelectors saves parsing a Page Object's selector again for each test that uses it.
var parsedSelectors source.Memo[string, []SelectorPart]

// ParseSelector gives the parts of a selector in order, which must not be changed. It passes over what it does not know.
func ParseSelector(selector string) []SelectorPart {
	return parsedSelectors.Get(selector, func() []SelectorPart { return parseSelector(selector) })
}

func parseSelector(selector string) (parts []SelectorPart) {
	for _, group := range selectorPart().FindAllStringSubmatch(strings.TrimSpace(selector), -1) {
		part := SelectorPart{Kind: CombinatorPart}
		switch {
		case group[1] != "":
			part = SelectorPart{Kind: TextPart, Name: group[1], Value: group[2]}
		case group[3] != "":
			part = SelectorPart{Kind: TextEnginePart, Value: group[3]}
		case group[4] != "":
			part = SelectorPart{AttributePart, group[4], group[5], group[6] + group[7] + group[8]}
		case group[9] != "":
			part = SelectorPart{Kind: PseudoPart, Name: group[9], Value: group[10]}
		case group[12] != "":
			part = SelectorPart{Kind: kindByPrefix[group[11]], Value: group[12]}
		case group[13] != "":
			part.Kind = CommaPart
		}
		parts = append(parts, part)
	}
	return parts
}

// SelectorTarget gives the most telling part of the last element in a CSS selector.
func SelectorTarget(selector string) (best Target) {
	if text, ok := strings.CutPrefix(selector, "text="); ok && !strings.HasPrefix(text, "/") {
		return Target{Text: strings.Trim(text, `"'`)}
	} else if strings.HasPrefix(selector, "/") || strings.HasPrefix(selector, "xpath=") || ok {
		return Target{}
	}
	for parts := ParseSelector(selector); len(parts) > 0; {
		part := parts[0]
		parts = parts[1:]
		switch found := part.target(); {
		case part.Kind == CommaPart, part.Kind == PseudoPart && strings.Contains(part.Value, ","):
			return Target{}
		case part.Kind == PseudoPart && part.Name != "not":
			parts = slices.Concat(ParseSelector(part.Value), parts)
		case part.Kind == CombinatorPart, part.Kind == TextPart && found.Text == "":
			best = Target{}
		case found.Text == "":
		case best.Text == "", best.By == "class", best.By == "type", found.By == ByTestID:
			best = found
		}
	}
	return best
}

// isAppsName reports whether a part is a name that the app has chosen: a class, an id, a text, a custom tag or a data attribute.
func (part SelectorPart) isAppsName() bool {
	switch part.Kind {
	case TagPart:
		return strings.Contains(part.Value, "-")
	case AttributePart:
		return part.Name == "class" || strings.HasPrefix(part.Name, "data-")
	}
	return part.Kind < PseudoPart
}

// target gives what a part finds an element by, or the zero Target.
func (part SelectorPart) target() Target {
	switch {
	case part.Kind == IDPart:
		return Target{By: "id", Text: part.Value}
	case part.Kind == ClassPart:
		return Target{By: "class", Text: part.Value}
	case part.Kind == TextPart && !strings.ContainsAny(part.Value, `"'()`): // with those, it may have been cut short
		return Target{Text: part.Value}
	case part.Kind != AttributePart:
		return Target{}
	}
	found := Target{By: part.Name, Text: part.Value}
	if IsTestIDAttribute(found.By) {
		found.By = ByTestID
	} else if found.By == "aria-label" || found.By == "title" || found.By == "placeholder" {
		found.By = ByName
	}
	if part.Operator == "*=" || part.Operator == "^=" {
		found.Text += Hole
	}
	return found
}
