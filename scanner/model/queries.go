package model

import (
	"slices"
	"strings"
)

// Is reports whether a step exists and has one of the kinds.
func (s *Step) Is(kinds ...StepKind) bool { return s != nil && slices.Contains(kinds, s.Kind) }

// IsOp reports whether a value exists and is made by one of some operators or methods.
func (v *Value) IsOp(op Op, names ...string) bool {
	return v != nil && v.Op == op && slices.Contains(names, v.Text)
}

// IsMetBy reports whether some words speak of any of the title's topics.
func (t *Title) IsMetBy(words Words) bool { return slices.ContainsFunc(t.Topics, words.Has) }

// LosesTopic reports whether one of the title's topics is among the lost words and not among the kept.
func (t *Title) LosesTopic(lost, kept Words) bool {
	return slices.ContainsFunc(t.Topics, func(topic string) bool { return lost.Has(topic) && !kept.Has(topic) })
}

// CheckVerbs are in the names of helpers that are there to check something.
var CheckVerbs = StemsOf("assert expect verify check")

// HoldsAny reports whether a block holds a step of one of the kinds.
func (s *Step) HoldsAny(kinds ...StepKind) bool {
	return slices.ContainsFunc(s.Inner(), func(inner *Step) bool { return inner.Is(kinds...) })
}

// Moves finds the steps that change what the page shows.
var Moves = NewFilter(OfKind(Action, Navigation))

// HasStep reports whether a test, its hooks or its fixtures have a step that matches.
func (t *Test) HasStep(matches func(*Step) bool) bool {
	return t.FirstStep(matches) != nil
}

// FirstStep gives the first of the test's Steps that matches, or nil.
func (t *Test) FirstStep(matches func(*Step) bool) *Step {
	for step := range t.Steps() {
		if matches(step) {
			return step
		}
	}
	return nil
}

// OpensAddress reports whether a step is a goto or a visit.
func (s *Step) OpensAddress() bool {
	return s.Kind == Navigation && (s.Name == "goto" || s.Name == "visit")
}

// Address gives the URL that a navigation asks for.
func (s *Step) Address() string {
	if url := s.Arg(0).Get("url"); url != nil {
		return url.Pattern()
	}
	return s.Arg(0).Pattern()
}

// SoughtTexts gives the texts that a proof looks for, in its locator and its expected values.
func (s *Step) SoughtTexts() []string {
	var texts []string
	for _, target := range s.Element().Targets() {
		if target.By == ByName {
			texts = append(texts, target.Text)
		}
	}
	for _, arg := range s.Args {
		if s.Kind != Assertion {
			break
		} else if arg.Is(Array) && arg.Members != nil {
			for _, item := range arg.Members.Items {
				texts = append(texts, item.Literal())
			}
		}
		texts = append(texts, arg.Literal())
	}
	return slices.DeleteFunc(texts, func(text string) bool { return text == "" })
}

// SharesText reports whether a text is one of some others, or a good part of one, or holds one.
func SharesText(others []string, text string) bool {
	const shortest = 4
	text = strings.ToLower(text)
	return slices.ContainsFunc(others, func(other string) bool {
		other = strings.ToLower(other)
		return other == text || min(len(other), len(text)) >= shortest && (strings.Contains(other, text) || strings.Contains(text, other))
	})
}

// SampledRead gives the read whose result an assertion checks without retrying, or nil.
func (s *Step) SampledRead() *Step {
	if s.Polled || s.In(InRetry) || s.Subject == nil {
		return nil
	}
	subject := s.Subject.Plain()
	for subject.IsOp(Unary, "!") || subject.IsOp(Invoke, "trim") {
		subject = subject.Operands[0].Plain()
	}
	return subject.Sample()
}

// InAll gives the matching steps of some runs, such as a test's hooks.
func (f Filter) InAll(runs []*Run) (found []*Step) {
	for _, run := range runs {
		if f.Any(run.Steps) {
			found = append(found, f.In(run.Steps)...)
		}
	}
	return found
}
