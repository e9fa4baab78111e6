package model

import (
	"slices"
	"strings"

	"e2e-review/scanner/syntax"
)

// property names what is read from an element or written to it, such as its text.
type property string

var (
	// accessors are the reads, DOM properties and jQuery methods that stand for a property.
	accessors = map[string]property{
		"textContent": "text", "innerText": "text", "innerHTML": "text", "text": "text", "html": "text",
		"allTextContents": "text", "allInnerTexts": "text",
		"inputValue": "value", "value": "value", "val": "value", "count": "count",
	}
	checkedProperties = map[Check]property{HasText: "text", ContainsText: "text", HasValue: "value", HasLength: "count"}
)

// tidied looks through what only trims a text, or stands in for one that is missing.
func (v *Value) tidied() *Value {
	for v = v.Plain(); v.IsCallOf("trim") || v.isFallback(); {
		v = v.Operands[0].Plain()
	}
	return v
}

// reading is one look at a property of an element.
type reading struct {
	element  *Value
	property property
	step     *Step
}

// readingOf gives the look that a value is the result of. Its element is nil if there is none.
func readingOf(v *Value) reading {
	if v = v.tidied(); v == nil || v.Op != Invoke || accessors[v.Text] == "" {
		return reading{}
	}
	if read := v.Sample(); read != nil {
		return reading{read.Element(), accessors[v.Text], read}
	} else if element := v.Receiver(); element.Is(Element) && element.Step != nil && v.Argument(0) == nil {
		return reading{element, accessors[v.Text], element.Step}
	}
	return reading{}
}

// checked gives the property of an element that an assertion compares with an expected value.
func (s *Step) checked() reading {
	switch {
	case s.Kind != Assertion, s.Negated, s.Polled, s.In(InRetry), s.Arg(0) == nil:
		return reading{}
	case s.Element() != nil && s.Check == Contains:
		return reading{s.Element(), "text", s}
	case s.Element() != nil && checkedProperties[s.Check] != "":
		return reading{s.Element(), checkedProperties[s.Check], s}
	case s.Previous != nil && s.Previous.Name == "invoke" && len(s.Previous.Args) == 2 && checkedProperties[s.Check] != "":
		return reading{s.Previous.Subject, checkedProperties[s.Check], s} // a jQuery setter gives its element back
	case s.Check == Equals || s.Check == Contains:
		return readingOf(s.Subject)
	}
	return reading{}
}

// RereadsElement gives the step that has just read an assertion's expected value from the element that it checks, or nil.
func (s *Step) RereadsElement() *Step {
	expected := readingOf(s.Arg(0))
	if expected.element == nil {
		return nil
	}
	actual := s.checked()
	if actual.property != expected.property || !isSameElement(actual.element, expected.element) {
		return nil
	}
	if isUndisturbed(expected.step, actual.step) || isUndisturbed(actual.step, expected.step) {
		return expected.step
	}
	return nil
}

// ChecksOwnWrite gives the step that has just written an assertion's expected value into its element, or nil.
func (s *Step) ChecksOwnWrite() *Step {
	expected := s.Arg(0).Constant()
	if expected == "" {
		return nil
	}
	actual := s.checked()
	if actual.element == nil {
		return s.checksOwnAssignment()
	}
	for _, earlier := range slices.Backward(actual.step.Preceding()) {
		if !disturbs(earlier) {
			continue
		}
		if earlier.writes(actual, expected) && !earlier.IsConditional() && isUndisturbed(earlier, actual.step) {
			return earlier
		}
		break
	}
	return nil
}

// checksOwnAssignment gives the statement just before an assertion, if that sets the very property which it compares.
// An element's property is left alone, since a component's own setter may stand behind it.
func (s *Step) checksOwnAssignment() *Step {
	last := s.Run.Steps[s.Index-1]
	if last.Kind != Assign || !last.Subject.Is(Window) || last.Parent != s.Parent || s.Check != Equals || s.Negated {
		return nil
	} else if s.Subject.IsOp(Access, last.Name) && Same(s.Subject.Receiver(), last.Subject) && Same(s.Arg(0), last.Arg(0)) {
		return last
	}
	return nil
}

// writes reports whether a step puts a text into a property of an element, without telling the app.
func (s *Step) writes(to reading, text string) bool {
	if s.Kind == Command && s.Name == "invoke" {
		return accessors[s.Arg(0).Constant()] == to.property && strings.Contains(s.Arg(1).Constant(), text) && isSameElement(s.Subject, to.element)
	}
	if s.Kind != Script || s.Name == "addInitScript" || !s.runsOn(to.element) {
		return false
	}
	script := s.Node.Field(syntax.FieldArguments)
	isPassed := slices.ContainsFunc(s.Args, func(arg *Value) bool { return strings.Contains(arg.Constant(), text) })
	return !strings.Contains(script.Text(), "dispatchEvent") && script.Find(func(n syntax.Node) bool {
		if !n.Is(syntax.Assignment) || accessors[n.Field(syntax.FieldLeft).Name()] != to.property {
			return false
		}
		value := n.Field(syntax.FieldRight).Unwrap()
		isLiteral := value.Is(syntax.String) || value.Is(syntax.Template)
		return value.Is(syntax.Identifier) && isPassed || isLiteral && strings.Contains(value.StringValue(), text)
	}).Exists()
}

// runsOn reports whether a script is handed an element, or looks it up by its name and looks up no other.
func (s *Step) runsOn(element *Value) bool {
	if s.Element() != nil {
		return isSameElement(s.Element(), element)
	}
	queries := slices.DeleteFunc(append([]*Step{s}, s.Inner()...), func(step *Step) bool { return step.Kind != DOMQuery && step.Name != "$eval" })
	if len(queries) != 1 || len(element.Links()) != 1 || len(element.Names()) == 0 || s.Subject.Plain() != element.Links()[0].Receiver().Plain() {
		return false
	}
	sought := strings.TrimPrefix(soughtBy(queries[0].Arg(0).Constant()), "#")
	return sought != "" && sought == strings.TrimPrefix(element.Names()[0], "#")
}

// isSameElement is SameElement for locators that are fully known and start from one page.
func isSameElement(a, b *Value) bool {
	root := func(v *Value) *Value {
		for _, link := range v.Links() {
			v = link.Receiver()
		}
		return v.Plain()
	}
	if a != nil && a == b {
		return true
	}
	return SameElement(a, b) && !strings.Contains(a.Describe(), Hole) && (a.Is(Element) || root(a) == root(b))
}

// isUndisturbed reports whether one step follows another with nothing between that gives the page a chance to change.
func isUndisturbed(first, second *Step) bool {
	if first.Run != second.Run || first.End > second.Index || first.Enclosing(Loop) != second.Enclosing(Loop) {
		return false
	}
	return !slices.ContainsFunc(first.Run.Steps[first.End:second.Index], disturbs)
}

// disturbs reports whether a step acts or takes time.
func disturbs(s *Step) bool {
	switch s.Kind {
	case Action, Navigation, Wait, Request, Sleep, Settle, Script, Opaque:
		return s.InFlow()
	case Assertion:
		return s.Fate != Sync || s.Queued
	case Command:
		isRead := s.Name == "its" || s.Name == "invoke" && len(s.Args) == 1 && accessors[s.Arg(0).Constant()] != ""
		return !isRead && !slices.Contains([]string{"then", "as", "wrap", "log"}, s.Name)
	}
	return false
}
