package model

import (
	"slices"
	"strings"

	"e2e-review/scanner/syntax"
)

// IsNarrowing reports whether an earlier assertion, throw or skip has already required what a branch's condition asks.
func (s *Step) IsNarrowing() bool {
	isImplied := func(known *Value) bool { return follows(s.Subject, known) }
	if s.asksForSureItem() || s.asksForDownloadedFile() || s.followsSkip() || slices.ContainsFunc(s.knownToHold(), isImplied) {
		return true
	}
	return !slices.ContainsFunc(s.Asked(), func(value *Value) bool {
		return value.FromApp() && !s.isRequiredBefore(value)
	})
}

// Asked gives the values that a branch's condition is about.
func (s *Step) Asked() []*Value {
	var asked []*Value
	for _, term := range termsOf(s.Subject, s.Node.Field(syntax.FieldCondition)) {
		for _, each := range term.Terms("||") {
			asked = append(asked, each.Tested())
		}
	}
	return asked
}

// termsOf gives the values that must all hold for a condition to.
func termsOf(condition *Value, written syntax.Node) []*Value {
	if condition.Op == Either && written.Unwrap().Operator() == "&&" && condition.Guard != nil {
		last := condition.Operands[len(condition.Operands)-1] // `a && b` of objects is a choice
		return append(termsOf(condition.Guard, written.Unwrap().Field(syntax.FieldLeft)), last)
	}
	return condition.Conjuncts()
}

// isRequiredBefore reports whether the test would have failed or been skipped before a branch, were a value missing.
func (s *Step) isRequiredBefore(value *Value) bool {
	asksIfThere := s.asksForAny(value) || value.isSighting()
	if value.isSelectingAttribute() || asksIfThere && (value.isCountOfRequired() || s.followsSightOf(value)) {
		return true
	}
	return slices.ContainsFunc(s.Preceding(), func(earlier *Step) bool { return requires(earlier, value, s) })
}

// asksForAny reports whether a branch asks of a count only whether it is zero.
func (s *Step) asksForAny(count *Value) bool {
	return count.IsCount() && !s.Subject.HasSource(func(v *Value) bool {
		if !v.isComparison() || v.Operands[0] != count {
			return false
		}
		bound := v.Operands[1]
		return !bound.IsNumber(0) && !(bound.IsNumber(1) && (v.Text == "<" || v.Text == ">="))
	})
}

// isCountOfRequired reports whether v is the length of what a Cypress query gave, which fails on finding nothing.
func (v *Value) isCountOfRequired() bool {
	query := v.Receiver().Plain()
	if !query.Is(Element) || !query.madeBy(Query) || query.Step.Negated {
		return false
	}
	return !query.Step.Next.Is(Assertion) && query.Step.Next != nil && query.Step.Next.Name != "should"
}

// followsSightOf reports whether the test or its set-up has seen the element of a read, and has done nothing since.
func (s *Step) followsSightOf(result *Value) bool {
	read, test := result.Sample(), s.Run.Test()
	return read != nil && test != nil && test.PageBefore(read).hasProven(read)
}

// asksForDownloadedFile reports whether a branch asks only for the path of a download, which is given or else throws.
func (s *Step) asksForDownloadedFile() bool {
	file := s.Subject.Plain().WithoutNot().Plain()
	return file.IsOp(Invoke, "path") && file.Receiver().Is(Response)
}

// followsSkip reports whether a branch only leaves its test on what a helper gave, which skips that test when it fails.
func (s *Step) followsSkip() bool {
	call := helperCalls.Last(s.Preceding())
	if call == nil || !leaves.Any(s.Inner()) || workingProofs.Any(s.Inner()) {
		return false
	}
	call = call.Site()
	skips := slices.ContainsFunc(call.Inner(), func(inner *Step) bool { return inner.Kind == Skip && inner.EndsTest() })
	return skips && slices.ContainsFunc(s.Asked(), func(asked *Value) bool {
		return asked.HasSource(func(v *Value) bool { return call.Target.Contains(v.Node) })
	})
}

// isSelectingAttribute reports whether v is read from an element that was found by that very attribute, and so has it.
func (v *Value) isSelectingAttribute() bool {
	read := v.Sample()
	if read == nil || read.Name != "getAttribute" || read.Handler != nil || read.Arg(0).Constant() == "" {
		return false
	}
	return read.Element().Target().By == read.Arg(0).Constant() || strings.Contains(read.Element().Selector(), "["+read.Arg(0).Constant())
}

// asksForSureItem reports whether a branch asks only that an item exists, of a list that is known to have some.
func (s *Step) asksForSureItem() bool {
	var list *Value
	switch item := s.Subject.Plain(); {
	case item.Op == Either && item.Guard.Is(Array):
		list = item.Guard
	case item.Text == "[]" && item.Receiver() != nil:
		list = item.Receiver()
	default:
		return false
	}
	hasItems := func(v *Value) bool {
		if v == nil || v.Op != Binary || v.Operands[0].Text != "length" || v.Operands[0].Receiver() != list {
			return false
		}
		return Compare(&Value{Kind: Number, Known: true}, v.Text, v.Operands[1]) == No // it fails for a length of 0
	}
	return slices.ContainsFunc(s.Preceding(), func(earlier *Step) bool {
		if earlier.Kind == Arm {
			return earlier.Holds(s) && earlier.Subject != nil && slices.ContainsFunc(earlier.Subject.Conjuncts(), hasItems)
		}
		return earlier.Kind == Assertion && !earlier.Negated && earlier.IsOnWayTo(s) && hasItems(earlier.Predicate())
	})
}

func requires(earlier *Step, value *Value, branch *Step) bool {
	if earlier.Subject == nil || !earlier.InFlow() || earlier.Holds(branch) {
		return false
	}
	switch earlier.Kind {
	case Assertion:
		if list, _ := earlier.AcceptedList(); list != nil || earlier.Strength() != Proves {
			return false
		}
		if earlier.Check == IsTruthy && !earlier.Negated && earlier.SubjectNode().Unwrap().Operator() == "&&" {
			return slices.ContainsFunc(termsOf(earlier.Subject, earlier.SubjectNode()), func(term *Value) bool { return Same(term.Tested(), value) })
		}
		if read := value.Sample(); read != nil && earlier.ShowsElement() && earlier.Subject.Selector() == read.Element().Selector() {
			isImplied := read.Name == "count" || earlier.Check == IsVisible && (SightReads[read.Name] || read.Name == "boundingBox")
			return isImplied && !slices.ContainsFunc(branch.Run.Steps[earlier.Index:branch.Index], OfKind(Action, Navigation))
		}
	case Branch:
		if !slices.ContainsFunc(earlier.Inner(), (*Step).EndsTest) {
			return false
		}
	case Skip:
	default:
		return false
	}
	return Same(earlier.Subject.Tested(), value) || Same(earlier.Subject.Tested().Receiver(), value)
}
