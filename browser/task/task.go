// Package task does a task in a real browser, and makes of it a test that is proven able to fail. Every step, the
// user's or a model's, runs as the code that package steps prints for it, which is also the code of the generated test.
package task

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"e2e-review/browser/steps"
	"e2e-review/scanner/source"
	"e2e-review/scanner/suggest"
)

// Task is what docs/task.schema.json describes. Its parts are done in the order of its fields.
type Task struct {
	Schema   string             `json:"$schema"`
	Name     string             `json:"name"`
	Fixtures []string           `json:"fixtures"`
	URL      string             `json:"url"`
	Steps    []Step             `json:"steps"`
	Goal     string             `json:"goal"`
	Checks   []Check            `json:"checks"`
	Extract  map[string]Extract `json:"extract"`
	Cleanup  []Step             `json:"cleanup"`

	StepTimeout float64 `json:"stepTimeout"` // in seconds
}

// Step is an action, or a check between two.
type Step struct {
	steps.Step
	Expect *Check `json:"expect"`
}

// Element is found by a CSS selector or by a locator.
type Element struct {
	Selector string         `json:"selector"`
	Locator  *steps.Locator `json:"locator"`
}

// Check is one of package steps, or that a request was sent and did not fail.
type Check struct {
	Kind steps.Kind `json:"kind"`
	Element
	Attribute string `json:"attribute"`
	Value     *Value `json:"value"`
}

// Value is a text, which may be written as a number.
type Value string

// Extract reads an attribute, or else a field's value or an element's text.
type Extract struct {
	Element
	Attribute string `json:"attribute"`
}

const requestKind steps.Kind = "request"

var (
	kindsWithoutValue = []steps.Kind{steps.Visible, steps.Hidden, steps.Checked, steps.Unchecked}
	kindsWithValue    = []steps.Kind{steps.Text, steps.Value, steps.Count, steps.Attribute, steps.Class, steps.URL, requestKind}

	identifier    = source.Regexp(`^[A-Za-z_]\w*$`)
	methodAndPath = source.Regexp(`^[A-Z]+ /\S*$`)
)

// UnmarshalJSON reads a string or a number.
func (v *Value) UnmarshalJSON(text []byte) error {
	if _, err := strconv.ParseFloat(string(text), 64); err == nil {
		*v = Value(text)
		return nil
	}
	return json.Unmarshal(text, (*string)(v))
}

// Validate says what is wrong with the task as a whole. Parse has looked at its parts.
func (t Task) Validate() error {
	opensPage := t.URL != "" || len(t.Fixtures) > 0 || len(t.Steps) > 0 && t.Steps[0].Goto != ""
	switch {
	case t.title() == "":
		return errors.New("a task needs a name or a goal")
	case !opensPage:
		return errors.New("a task needs a url, or fixtures that open a page")
	case t.StepTimeout < 0:
		return errors.New("stepTimeout needs a number of seconds above zero")
	}
	for i, name := range t.Fixtures {
		if !identifier().MatchString(name) || name == "page" || slices.Contains(t.Fixtures[:i], name) {
			return fmt.Errorf("%q is not the name of a further fixture", name)
		}
	}
	return validateAddress(t.URL)
}

func validateAddress(address string) error {
	if parsed, err := url.Parse(address); err != nil || !slices.Contains([]string{"", "http", "https"}, parsed.Scheme) {
		return fmt.Errorf("%q is neither a path nor an address with http or https", address)
	}
	return nil
}

// Validate says what is wrong with a step, if anything.
func (s Step) Validate() error {
	switch {
	case s.Expect == nil:
		return cmp.Or(s.Step.Validate(), validateAddress(s.Goto))
	case s.Step != steps.Step{}:
		return errors.New("expect is a step of its own")
	}
	return nil
}

// Validate says what is wrong with the way to an element, if anything.
func (e Element) Validate() error {
	if (e.Selector == "") == (e.Locator == nil) {
		return errors.New("exactly one of selector and locator is needed here")
	}
	return nil
}

// Validate says what is wrong with a check, if anything.
func (c Check) Validate() error {
	takesValue, isOfPage := slices.Contains(kindsWithValue, c.Kind), c.Kind == steps.URL || c.Kind == requestKind
	_, notCount := strconv.ParseUint(c.value(), 10, 31)
	switch {
	case !takesValue && !slices.Contains(kindsWithoutValue, c.Kind):
		var kinds []string
		for _, kind := range slices.Concat(kindsWithoutValue, kindsWithValue) {
			kinds = append(kinds, string(kind))
		}
		return suggest.Unknown("kind", string(c.Kind), kinds)
	case takesValue && c.Value == nil, c.value() == "" && (isOfPage || c.Kind == steps.Class):
		return fmt.Errorf("a %s check needs a value", c.Kind)
	case !takesValue && c.Value != nil:
		return fmt.Errorf("a %s check takes no value", c.Kind)
	case (c.Kind == steps.Attribute) != (c.Attribute != ""):
		return errors.New("an attribute check names its attribute, and no other check does")
	case c.Kind == steps.Count && notCount != nil:
		return fmt.Errorf("a count is a whole number, not %q", c.value())
	case c.Kind == requestKind && !methodAndPath().MatchString(c.value()):
		return fmt.Errorf(`a request is written as "POST /api/tasks", not %q`, c.value())
	case isOfPage && c.Element != Element{}:
		return fmt.Errorf("a %s check takes no selector or locator", c.Kind)
	case isOfPage:
		return nil
	}
	return c.Element.Validate()
}

func (t Task) title() string { return strings.TrimSpace(cmp.Or(t.Name, t.Goal)) }

func (t Task) hasChecks() bool {
	return len(t.Checks) > 0 || slices.ContainsFunc(t.Steps, func(s Step) bool { return s.Expect != nil })
}

func secretVariables(tasks ...Task) (names []string) {
	for _, t := range tasks {
		for _, step := range slices.Concat(t.Steps, t.Cleanup) {
			if step.ValueFromEnv != "" {
				names = append(names, step.ValueFromEnv)
			}
		}
	}
	return names
}

func (e Element) locator() *steps.Locator {
	if e.Selector != "" {
		return &steps.Locator{CSS: e.Selector}
	}
	return e.Locator
}

func (c Check) value() string {
	if c.Value == nil {
		return ""
	}
	return string(*c.Value)
}

func (c Check) onPage() steps.Check {
	return steps.Check{Kind: c.Kind, Locator: c.locator(), Attribute: c.Attribute, Value: c.value()}
}

func (c Check) request() steps.Request {
	method, path, _ := strings.Cut(c.value(), " ")
	return steps.Request{Method: method, Path: path}
}

func (c Check) wantsAbsence() bool {
	return c.Kind == steps.Hidden || c.Kind == steps.Count && strings.Trim(c.value(), "0") == ""
}
