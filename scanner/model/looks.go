package model

import (
	"slices"
	"strings"
)

// LooksAtOutcome reports whether an action needs an element that only the success of an earlier one brings. Many suites
// click on a text to check that it is there.
func (t *Test) LooksAtOutcome(action *Step) bool {
	earlier := Gestures.In(action.Preceding())
	element := action.Element()
	if element == nil || len(earlier) == 0 || action.Strength() != Presence {
		return false
	}
	const shortestPhrase = 3 // words; a label is seldom that long
	isPhrase := action.ClicksText() && len(strings.Fields(element.Target().Text)) >= shortestPhrase
	if isPhrase && !Gestures.Any(action.Following()) {
		return true
	}
	texts := action.SoughtTexts()
	return slices.ContainsFunc(earlier[max(0, len(earlier)-reach):], func(typing *Step) bool {
		typed := typing.Typed().Constant()
		return typed != "" && SharesText(texts, typed) && !SameElement(typing.Element(), element)
	})
}

// ClicksText reports whether a step clicks on a text, and says nothing of a control that shows it.
func (s *Step) ClicksText() bool {
	links := s.Element().Links()
	if s.Name != "click" || len(links) == 0 || s.Element().Target().Role != "" {
		return false
	}
	return links[0].IsCallOf("getByText", "contains", "findByText") || strings.HasPrefix(links[0].Argument(0).Pattern(), "text=")
}

// LeadsNowhere reports whether a step reads an element, and no later check, action or unknown code rests on the result.
func (s *Step) LeadsNowhere() bool {
	if s.Element() == nil || s.IsCleanUp() || s.Result.Use&(Asserted|Escaped) != 0 {
		return false
	}
	usesResult := func(operand *Value) bool { return operand.HasSource(func(v *Value) bool { return v == s.Result }) }
	return !slices.ContainsFunc(s.Following()[:min(reach, len(s.Following()))], func(later *Step) bool {
		if s.Result.Use&Tested != 0 || SightReads[s.Name] { // it may only stand for a wait
			return later.IsProof() || Moves.matches(later)
		}
		return later.Kind < Discard && (usesResult(later.Subject) || slices.ContainsFunc(later.Args, usesResult))
	})
}

// IsFirstSight reports whether a step needs an element that its run has not met before.
func (s *Step) IsFirstSight() bool {
	return s.Element() != nil && len(bySelector.Under(s.Selector(), s.Site().Preceding())) == 0
}

var bySelector = IndexBy(func(s *Step, add func(string)) {
	if s.Is(Action, Assertion, Wait) && s.Element() != nil {
		add(s.Selector())
	}
})

// WasMetBefore reports whether a run has looked at or used a step's element by the time of an earlier step.
func (s *Step) WasMetBefore(earlier *Step) bool {
	return s.Element() != nil && slices.ContainsFunc(s.Run.Steps[max(0, earlier.End-reach):earlier.End], func(other *Step) bool {
		return other.Is(Action, Assertion, Wait, Read) && other.Element() != nil && other.Selector() == s.Selector()
	})
}
