package model

import (
	"slices"
	"strings"
)

// Strength is how much a step shows about the app.
type Strength uint8

// The strengths, weakest first.
const (
	NoProof    Strength = iota
	Trivial             // a look at body or html, or a repeat of the enclosing condition
	Presence            // an action or a read, which fails only if its element is missing
	MayProve            // code that could not be read
	Proves              // it fails when the app misbehaves
	NeverGreen          // it throws or skips, so the way through it does not pass
)

// Intent gives what a step would show if its failure reached the runner and its predicate could be false.
func (s *Step) Intent() Strength {
	if !s.InFlow() {
		return NoProof
	}
	switch s.Kind {
	case Assertion, Wait, Query:
		return s.checkIntent()
	case Request:
		// Cypress fails on an error status unless it is told not to, and Playwright only if it is told to.
		if s.Queued && !s.Arg(0).Get("failOnStatusCode").IsFalse() || s.Arg(1).Get("failOnStatusCode").IsTrue() {
			return Proves
		}
	case Action:
		return Presence
	case Read:
		acceptsNoMatch := SightReads[s.Name] || s.Result.IsCount() || s.Result.Is(Array)
		if !s.Queued && s.Subject.Is(Locator) && !acceptsNoMatch {
			return Presence
		}
	case Command:
		if s.Name == "its" && s.Subject.FromApp() {
			return s.propertyIntent()
		}
	case Opaque:
		if !s.OnlyReports() {
			return MayProve
		}
	case Script:
		if slices.ContainsFunc(s.Inner(), func(inner *Step) bool { return inner.Kind == Throw }) {
			return Proves
		} else if s.Subject.Is(Locator) && s.Name != "evaluateAll" {
			return Presence
		}
	case Throw:
		return Proves
	}
	return NoProof
}

// propertyIntent judges Cypress's its, which fails if the property is missing.
func (s *Step) propertyIntent() Strength {
	switch {
	case s.Next != nil && s.Next.Kind == Assertion:
		return NoProof // the assertion takes the place of that check
	case s.Next != nil && (s.Next.Name == "its" || s.Next.Name == "invoke"):
		return Presence // it is only on the way to something else
	}
	return Proves
}

func (s *Step) checkIntent() Strength {
	switch {
	case s.Kind == Query && s.Negated, s.Kind == Assertion && s.Check == Passes:
		return NoProof // the assertion on it, or the steps in it, count instead
	case s.Kind == Wait && s.waitsForNothing(), s.Kind == Assertion && s.Subject.Computed().IsOp(Access, "readyState"):
		return Trivial
	case s.Element().IsWholePage() && (s.Kind != Assertion || slices.Contains([]Check{IsVisible, Exists, IsEmpty}, s.Check)):
		return Trivial
	case s.Kind == Query && s.Next.Is(Assertion) && s.Next.acceptsAnyText():
		return Proves
	case s.Kind == Query && s.Next != nil && s.Next.Kind != Command && !passive[s.Next.Name]:
		return Presence // what is chained to it says more
	}
	return Proves
}

// Strength gives what a step really shows.
func (s *Step) Strength() Strength {
	strength := s.Intent()
	switch {
	case strength == NoProof, s.SwallowedBy() != nil, s.Polled && s.Fate == Floating:
		return NoProof
	case s.Kind == Assertion && s.Outcome() == Yes, s.WaitsForPromise():
		return NoProof
	case s.Kind == Assertion && s.RepeatedCondition() != nil:
		return Trivial
	}
	return strength
}

// IsProof reports whether a step fails when the app misbehaves, or may do so for all that the source shows.
func (s *Step) IsProof() bool { return s.Strength() >= MayProve }

// IsAbsence reports whether an assertion holds when its element does not exist at all.
func (s *Step) IsAbsence() bool {
	switch s.Check {
	case Exists:
		return s.Negated
	case IsVisible:
		return s.Negated && s.Subject.Is(Locator) // Cypress's fails on a missing element
	case HasLength:
		return !s.Negated && s.Arg(0).IsNumber(0)
	case HasText, ContainsText:
		list := s.Arg(0)
		return list.Is(Array) && s.Negated || list.IsEmptyList() && s.Check == HasText
	}
	return false
}

// RulesOut reports whether an assertion only says that something is not so.
func (s *Step) RulesOut() bool {
	countsNone := s.Check == Equals && s.Arg(0).IsNumber(0) && s.Subject.isNeverNegative()
	deniesLack := s.Check == IsEmpty || s.Check == IsNull || s.Arg(0).isEmptyString()
	return s.Negated && !deniesLack || s.IsAbsence() || s.Arg(0).IsFalse() || countsNone
}

// IsMerePresence reports whether a proof shows only that an element is there.
func (s *Step) IsMerePresence() bool {
	switch {
	case s.Kind != Assertion:
		return (s.Kind == Query || s.Kind == Wait) && s.Element() != nil && !s.awaitsAbsence()
	case s.Negated && s.Check == HasLength && s.Element() != nil:
		return s.Arg(0).IsNumber(0)
	case s.Negated || s.Observed() == nil:
		return false
	case s.Element() != nil:
		return s.Check == IsVisible || s.Check == Exists
	case s.Queued:
		return s.Check == Above && s.Arg(0).IsNumber(0) || s.Check == AtLeast && s.Arg(0).IsNumber(1)
	}
	read := s.Subject.Tested().Sample()
	if read.Name == "count" {
		return s.Check == Above || s.asksTruthy()
	}
	return read.Name == "isVisible" && s.asksTruthy()
}

// Observed gives the element that a step works on, or whose sampled state it asserts, or nil.
func (s *Step) Observed() *Value {
	if element := s.Element(); element != nil || s.Kind != Assertion || s.Subject == nil {
		return element
	}
	if read := s.Subject.Tested().Sample(); read != nil {
		return read.Element()
	} else if counted := s.Subject.Receiver(); s.Queued && counted.Is(Element) && s.Subject.isCountOf(counted) {
		return counted
	}
	return nil
}

// IsVague reports whether a proof says only that something is there, and nothing of what it holds.
func (s *Step) IsVague() bool {
	if s.IsMerePresence() {
		return true
	}
	asksTruthy := s.Kind == Assertion && !s.Negated && s.asksTruthy()
	return asksTruthy && s.Subject.FromApp() && !s.Subject.HasSource((*Value).tellsOfContent)
}

// tellsOfContent reports whether a value says more about the app than that some element is there.
func (v *Value) tellsOfContent() bool {
	switch {
	case v.Kind == Response, v.madeBy(Script):
		return true
	case v.Op == Attempt:
		return v.Step != nil && slices.ContainsFunc(v.Step.Inner(), OfKind(Assertion))
	case v.Op == Invoke:
		return v.Kind == Bool && !SightReads[v.Text]
	}
	return v.isComparison() && !v.Operands[0].IsCount()
}

func (s *Step) awaitsAbsence() bool {
	state, _ := s.Option("state")
	return s.Negated || state != nil && (state.Value.Constant() == "hidden" || state.Value.Constant() == "detached")
}

// ShowsElement reports whether a step fails unless its element exists.
func (s *Step) ShowsElement() bool {
	if s.Element() == nil || s.Intent() < Presence {
		return false
	}
	return !s.IsAbsence() && (s.Kind == Assertion || !s.awaitsAbsence())
}

// Key is the same for two steps that do or check the same thing.
func (s *Step) Key() string {
	memo := s.kept()
	if memo.key == "" {
		memo.key = (&Value{Op: Invoke, Text: s.Name, Operands: append([]*Value{s.Subject}, s.Args...)}).Describe()
		if s.Kind == Assertion && s.Negated {
			memo.key = "not " + memo.key
		}
	}
	return memo.key
}

// AlwaysSkips reports whether a Skip step takes effect on every run.
func (s *Step) AlwaysSkips() bool {
	if s.Name == "step.skip" || !s.InFlow() || s.In(InHandler|InForeign) {
		return false
	}
	return (s.Subject == nil || s.Subject.Truthy() == Yes) && !s.IsConditional()
}

// Sample gives the Playwright read that v is the result of, perhaps with a fallback for when it fails, or nil.
func (v *Value) Sample() *Step {
	if v = v.Plain(); v.Op == Either && v.Guard != nil && v.Guard.Op == Attempt {
		v = v.Operands[0]
	}
	if v.Step == nil || v.Step.Kind != Read || v.Step.Queued || v.Step.Result != v {
		return nil
	}
	return v.Step
}

// Select gives the steps that match.
func Select(steps []*Step, matches func(*Step) bool) []*Step {
	var found []*Step
	for _, s := range steps {
		if matches(s) {
			found = append(found, s)
		}
	}
	return found
}

// First gives the first step that matches, or nil.
func First(steps []*Step, matches func(*Step) bool) *Step {
	if i := slices.IndexFunc(steps, matches); i >= 0 {
		return steps[i]
	}
	return nil
}

// OfKind matches the steps of the test's own flow that have one of the kinds.
func OfKind(kinds ...StepKind) func(*Step) bool {
	return func(s *Step) bool { return slices.Contains(kinds, s.Kind) && s.InFlow() }
}

// ProofsAfter gives the proofs that take effect after a step, in its run.
func (s *Step) ProofsAfter() []*Step {
	return Select(s.Run.plainProofs(), func(proof *Step) bool { return proof.After(s) })
}

// HasProofAfter reports whether there are any ProofsAfter.
func (s *Step) HasProofAfter() bool {
	proofs := s.Run.plainProofs()
	return len(proofs) > 0 && (proofs[len(proofs)-1].After(s) || slices.ContainsFunc(proofs, func(proof *Step) bool { return proof.After(s) }))
}

func (r *Run) plainProofs() []*Step {
	type key struct{}
	return Once(r, key{}, func(*Run) []*Step { return Select(r.Steps, func(s *Step) bool { return s.Kind < Call && s.IsProof() }) })
}

// IsCleanUp reports whether a step lies in an after hook, a fixture's teardown or a finally block.
func (s *Step) IsCleanUp() bool { return s.In(InTeardown) }

// IsOnWayTo reports whether s runs on some way that leads to a later step, and not in another arm of its branches.
func (s *Step) IsOnWayTo(later *Step) bool {
	for arm := range s.Ancestors() {
		if arm.Kind == Arm && !arm.Holds(later) && arm.Parent.Holds(later) {
			return false
		}
	}
	return s.InFlow()
}

// ChecksAddressOf reports whether an assertion only finds, in the URL, the path that a navigation asked for.
func (s *Step) ChecksAddressOf(navigation *Step) bool {
	expected := s.Arg(0).Constant()
	checksURL := s.Kind == Assertion && s.Subject != nil && (s.Check == HasURL || s.Subject.IsURL())
	return checksURL && expected != "" && strings.Contains(navigation.Arg(0).Pattern(), expected)
}
