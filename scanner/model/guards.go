package model

import "slices"

// SeenBy gives the read that has found an element whenever a condition holds, or nil. The condition may be nil.
func SeenBy(condition *Value) *Step {
	if condition == nil {
		return nil
	}
	for _, known := range condition.Conjuncts() {
		if known.isSighting() {
			return known.Sample()
		}
	}
	return nil
}

// FindsWorkDone reports whether a condition at a step has seen what the rest of the test would make. A broken feature
// leaves that absent, so the test goes on and fails.
func (s *Step) FindsWorkDone(condition *Value) bool {
	seen := SeenBy(condition)
	if seen == nil || len(seen.Element().Links()) == 0 {
		return false
	}
	sought := seen.Element().Links()[0].Argument(0)
	later := s.Following()[:min(reach, len(s.Following()))]
	return slices.ContainsFunc(later, func(each *Step) bool {
		if typed := each.Typed(); typed != nil && sought != nil {
			return SameText(typed, sought) || typed.Node.Exists() && typed.Node.Text() == sought.Node.Text()
		}
		isAfterWork := func() bool { return Gestures.Any(s.Run.Steps[s.End:each.Index]) }
		return each.Strength() == Proves && each.ShowsElement() && SameElement(each.Element(), seen.Element()) && isAfterWork()
	})
}

// RulesOutPartOf reports whether an assertion only denies something inside what a condition asks for. Where that is
// missing, the denial holds too.
func (s *Step) RulesOutPartOf(condition *Value) bool {
	if !s.RulesOut() {
		return false
	}
	whole := condition.Tested()
	if read := whole.Sample(); read != nil {
		return s.Observed().liesIn(read.Element()) && !SameElement(s.Observed(), read.Element())
	}
	return s.Subject.Receiver() != nil && Same(s.Subject.Receiver(), whole)
}
