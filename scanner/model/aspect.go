package model

import (
	"slices"
	"strings"
)

// The properties that a check can be about, besides those of accessors.
const (
	presence  property = "presence"
	absence   property = "absence"
	attribute property = "attribute"
	state     property = "state"
	address   property = "address"
)

// aspect is one thing that a step is about: a property of an element, or the page's address.
type aspect struct {
	element  *Value
	property property
}

var (
	readProperties = map[string]property{
		"isVisible": presence, "boundingBox": presence, "isHidden": absence, "length": "count", "all": "count",
		"getAttribute": attribute, "attr": attribute, "hasClass": attribute, "css": attribute,
		"isChecked": state, "isEnabled": state, "isDisabled": state, "isEditable": state,
	}
	matchedProperties = map[Check]property{
		IsVisible: presence, Exists: presence, IsTruthy: presence, IsDefined: presence, IsNull: presence, AtLeast: "count",
		HasAttribute: attribute, HasState: state, Equals: "text", Contains: "text", Matches: "text", IsEmpty: "text",
	}
)

func (v *Value) isElement() bool { return v.Is(Locator) || v.Is(Element) }

// checkedValue gives the value that a step checks, or was meant to.
func (s *Step) checkedValue() *Value {
	value := s.Subject.Plain()
	for value.Is(Expectation) || value.Is(Chain) || value.Is(Promise) {
		value = value.Elem.Plain()
	}
	return value
}

// aspects gives what a step is about, directly or through the reads that its subject is made from.
func (s *Step) aspects() []aspect {
	value := s.checkedValue()
	switch {
	case s.Check == HasURL || s.Name == "waitForURL":
		return []aspect{{property: address}}
	case s.Element() != nil:
		return []aspect{{s.Element(), s.elementProperty()}}
	case value.isElement():
		return []aspect{{value, presence}}
	}
	var found []aspect
	for _, part := range value.Sources() {
		if part.IsURL() {
			found = append(found, aspect{property: address})
		} else if element := part.Receiver().Plain(); element.isElement() && !part.isElement() {
			found = append(found, aspect{element, propertyRead(part.Text)})
		}
	}
	if s.Check == HasLength || value != nil && value.Tested().IsCount() {
		for i := range found {
			found[i].property = "count"
		}
	}
	return found
}

func (s *Step) elementProperty() property {
	switch {
	case s.Kind != Assertion && s.awaitsAbsence(), s.IsAbsence(), s.Check == IsVisible && s.Negated:
		return absence
	case s.Kind != Assertion:
		return presence
	case checkedProperties[s.Check] != "":
		return checkedProperties[s.Check]
	case s.Check == Equals && s.Arg(0).IsNullish():
		return presence
	case matchedProperties[s.Check] != "":
		return matchedProperties[s.Check]
	}
	return property(s.Name)
}

func propertyRead(name string) property {
	if known := accessors[name] + readProperties[name]; known != "" {
		return known
	}
	return property(name)
}

// asksOnlyForExistence reports whether an assertion names no particular value that its subject should have.
func (s *Step) asksOnlyForExistence() bool {
	if s.Kind == Discard { // a matcher that is never called
		return PlaywrightMatchers[s.Name].Check == IsDefined
	}
	switch s.Check {
	case IsDefined, IsNull, Exists, HasType:
		return true
	case Equals:
		return s.Subject.IsOp(Unary, "typeof")
	case AtLeast, Above:
		return s.Outcome() == Yes
	case IsTruthy:
		return s.Subject != nil && s.Subject.isObject()
	}
	return s.acceptsAnyText()
}

func (s *Step) acceptsAnyText() bool {
	isPartial := s.Check == Contains || s.Check == ContainsText || s.Arg(0).Is(Regexp)
	return isPartial && s.Arg(0) != nil && s.Arg(0).MatchesAnything()
}

// isAbout reports whether a step that can fail does so when an aspect is not as the test expects.
func (s *Step) isAbout(wanted aspect) bool {
	if wanted.property == presence && s.needsElement() && (s.Element().liesIn(wanted.element) || s.Element().hasTargetOf(wanted.element)) {
		return true
	}
	if s.Strength() != Proves {
		return false
	}
	return slices.ContainsFunc(s.aspects(), func(own aspect) bool {
		if wanted.property != presence && own.property != wanted.property {
			return false
		}
		return own.property == address && wanted.property == address || own.element.liesIn(wanted.element)
	})
}

// needsElement is ShowsElement, less a Cypress query whose own check gives way to one of its length.
func (s *Step) needsElement() bool {
	allowsNone := s.Kind == Query && s.Next.Is(Assertion) && s.Next.Subject.isCountOf(s.Result)
	return s.ShowsElement() && !allowsNone
}

// isCountOf reports whether v, which may be nil, is the number of an element's matches.
func (v *Value) isCountOf(element *Value) bool {
	return v.IsOp(Access, "length") && v.Receiver() == element
}

// hasTargetOf reports whether two locators, which may be nil, go by the same whole name or id.
func (v *Value) hasTargetOf(other *Value) bool {
	target := v.Target()
	isNamed := target.By == ByName || target.By == ByTestID || target.By == "id"
	return isNamed && target.Text != "" && !strings.Contains(target.Text, Hole) && target == other.Target()
}

// liesIn reports whether a locator is another, picks among its matches or searches inside it. Either may be nil.
func (v *Value) liesIn(outer *Value) bool {
	if v == nil || outer == nil {
		return false
	}
	description := strings.TrimSuffix(outer.Describe(), ".first()")
	if !strings.HasPrefix(v.Describe(), description) {
		return false
	}
	// Locators that are not fully known are the same only if they are written the same.
	return !strings.Contains(description, Hole) || v == outer || slices.ContainsFunc(v.Links(), func(link *Value) bool {
		return link.Node.Exists() && link.Node.Text() == outer.Plain().Node.Text()
	})
}

// ReadsText reports whether a step reads what a Locator's element says.
func (s *Step) ReadsText() bool { return s.Subject.Is(Locator) && accessors[s.Name] == "text" }
