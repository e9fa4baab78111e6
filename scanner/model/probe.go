package model

import "slices"

// FollowsSuccessOf reports whether an Arm is taken only when an earlier try of the very same check has passed.
func (s *Step) FollowsSuccessOf(check *Step) bool {
	if s.Subject == nil {
		return false
	}
	return slices.ContainsFunc(s.Subject.Conjuncts(), func(known *Value) bool {
		if !known.Plain().isSuccessFlag() {
			return false
		}
		return slices.ContainsFunc(s.Preceding(), func(tried *Step) bool {
			return tried.Kind == check.Kind && tried.Key() == check.Key()
		})
	})
}

// isSuccessFlag reports whether v is true when some code has passed, and false when it has failed.
func (v *Value) isSuccessFlag() bool {
	if v.Op != Either || v.Guard == nil || v.Guard.Op != Attempt {
		return false
	}
	return len(v.Operands) == 2 && v.Operands[0].IsTrue() && v.Operands[1].IsFalse()
}
