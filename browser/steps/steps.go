// Package steps is the closed vocabulary in which rules and models say what a test does, and its printer. Whatever is
// said in it becomes Playwright code with every string escaped, so nothing that a model writes is run as code.
package steps

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
)

// Locator finds elements in one way: by Role, Label, Placeholder, Text, AltText, Title, TestID or CSS.
type Locator struct {
	Role        string `json:"role,omitempty"`
	Name        string `json:"name,omitempty"` // with Role
	Label       string `json:"label,omitempty"`
	Placeholder string `json:"placeholder,omitempty"`
	Text        string `json:"text,omitempty"`
	AltText     string `json:"altText,omitempty"`
	Title       string `json:"title,omitempty"`
	TestID      string `json:"testId,omitempty"`
	CSS         string `json:"css,omitempty"`

	Exact   bool     `json:"exact,omitempty"`   // the wording is the whole of it, in the same case
	HasText string   `json:"hasText,omitempty"` // keeps the matches that hold this text
	Within  *Locator `json:"within,omitempty"`
	Frame   string   `json:"frame,omitempty"` // the CSS selector of an iframe, inside Within if there is that too
}

// Step is one action. Exactly one of the fields before Value is set.
type Step struct {
	Goto         string   `json:"goto,omitempty"`
	Click        *Locator `json:"click,omitempty"`
	Hover        *Locator `json:"hover,omitempty"`
	Check        *Locator `json:"check,omitempty"`
	Uncheck      *Locator `json:"uncheck,omitempty"`
	Fill         *Locator `json:"fill,omitempty"`
	Select       *Locator `json:"select,omitempty"`
	Press        *Locator `json:"press,omitempty"`
	AcceptDialog bool     `json:"acceptDialog,omitempty"` // the browser's own, which the next step opens

	Value        string `json:"value,omitempty"`        // the text to fill in, the option or the key
	ValueFromEnv string `json:"valueFromEnv,omitempty"` // the variable that holds it instead
	Position     *Point `json:"position,omitempty"`     // where to click or hover, from the element's top left corner
}

// Point is in CSS pixels.
type Point struct {
	X float64 `json:"x"`
	Y float64 `json:"y"`
}

// Kind is what a check asks.
type Kind string

// The kinds of check.
const (
	Visible   Kind = "visible"
	Hidden    Kind = "hidden"
	Checked   Kind = "checked"
	Unchecked Kind = "unchecked"
	Text      Kind = "text"
	Value     Kind = "value"
	Count     Kind = "count"
	Attribute Kind = "attribute"
	Class     Kind = "class" // the element has the class in Value, among others
	URL       Kind = "url"   // the address has the path in Value, in which * stands for one segment
)

// Check is a retrying assertion.
type Check struct {
	Kind      Kind     `json:"kind"`
	Locator   *Locator `json:"locator,omitempty"` // none for URL
	Attribute string   `json:"attribute,omitempty"`
	Value     string   `json:"value,omitempty"`
}

// Request is one that the page sends. In its path, * stands for one segment.
type Request struct {
	Method string `json:"method"`
	Path   string `json:"path"`
}

// Decode reads one JSON value, and refuses any word that the vocabulary lacks.
func Decode(text []byte, into any) error {
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.DisallowUnknownFields()
	return decoder.Decode(into)
}

// finder is a way of finding elements: Playwright's method, and its first argument.
type finder struct{ method, argument string }

func (l *Locator) finders() []finder {
	all := []finder{
		{"getByRole", l.Role}, {"getByLabel", l.Label}, {"getByPlaceholder", l.Placeholder}, {"getByText", l.Text},
		{"getByAltText", l.AltText}, {"getByTitle", l.Title}, {"getByTestId", l.TestID}, {"locator", l.CSS},
	}
	return slices.DeleteFunc(all, func(f finder) bool { return f.argument == "" })
}

// Validate says what is wrong with a locator, if anything.
func (l *Locator) Validate() error {
	switch {
	case len(l.finders()) != 1:
		return errors.New("a locator needs exactly one of role, label, placeholder, text, altText, title, testId and css")
	case l.Name != "" && l.Role == "":
		return errors.New("a locator's name goes only with a role")
	case l.Within != nil:
		return l.Within.Validate()
	}
	return nil
}

// gesture is an action on an element.
type gesture struct {
	method     string
	target     *Locator
	takesValue bool
}

func (s Step) gestures() []gesture {
	all := []gesture{
		{"click", s.Click, false}, {"hover", s.Hover, false}, {"check", s.Check, false}, {"uncheck", s.Uncheck, false},
		{"fill", s.Fill, true}, {"selectOption", s.Select, true}, {"press", s.Press, true},
	}
	return slices.DeleteFunc(all, func(g gesture) bool { return g.target == nil })
}

// Target gives the element that a step acts on, or nil.
func (s Step) Target() *Locator {
	if all := s.gestures(); len(all) > 0 {
		return all[0].target
	}
	return nil
}

// Validate says what is wrong with a step, if anything.
func (s Step) Validate() error {
	gestures := s.gestures()
	actions := len(gestures)
	for _, isSet := range []bool{s.Goto != "", s.AcceptDialog} {
		if isSet {
			actions++
		}
	}
	takesValue := len(gestures) > 0 && gestures[0].takesValue
	switch {
	case actions != 1:
		return errors.New("a step needs exactly one of goto, click, hover, check, uncheck, fill, select, press and acceptDialog")
	case s.Value != "" && s.ValueFromEnv != "":
		return errors.New("a step takes value or valueFromEnv, not both")
	case !takesValue && s.Value+s.ValueFromEnv != "":
		return errors.New("only fill, select and press take a value")
	case s.Position != nil && s.Click == nil && s.Hover == nil:
		return errors.New("only click and hover take a position")
	case strings.ContainsFunc(s.ValueFromEnv, isOutsideNames):
		return fmt.Errorf("%q is not the name of a variable", s.ValueFromEnv)
	case len(gestures) > 0:
		return gestures[0].target.Validate()
	}
	return nil
}

func isOutsideNames(c rune) bool {
	return !strings.ContainsRune("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_", c)
}
