package model

import "slices"

// FollowsSuccessOf reports whether an Arm is taken only when an earlier try of the very same check has passed.
func (s *Step) FollowsSuccessOf(check *Step) bool {
	if s.Subject == nil {
		return false
	}
	return slices.ContainsFunc(s.Subject.Conjuncts(), func(known *Value) bool {
		if known = known.Plain(); known.Op != Either || known.Guard == nil || known.Guard.Op != Attempt ||
			len(known.Operands) != 2 || !known.Operands[0].IsTrue() || !known.Operands[1].IsFalse() {
			return false
		}
		return slices.ContainsFunc(s.Preceding(), func(tried *Step) bool {
			return tried.Kind == check.Kind && tried.Key() == check.Key()
		})
	})
}
