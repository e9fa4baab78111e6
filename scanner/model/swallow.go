package model

import "slices"

// CaughtBy yields the handlers that a failure of the step would reach, nearest first, each with the step that it
// guards: a Try, or the owner of a promise.
func (s *Step) CaughtBy(yield func(guarded, handler *Step) bool) {
	if s.Queued || s.Soft { // neither throws where it is written
		return
	}
	synchronous := true
	for each := s; each != nil; {
		if each.Handler != nil && (each.Kind != Try || synchronous) && !yield(each, each.Handler) {
			return
		}
		next := each.Parent
		switch {
		case each.Fate == Awaited && each.AwaitedIn != nil && !each.Holds(each.AwaitedIn) && each.AwaitedIn.isKept():
			next, synchronous = each.AwaitedIn, true
		case each.Fate != Sync:
			synchronous = false // a try does not catch a promise that is only returned from it
		case each.Kind == Callback && each.Queued:
			return // a command's callback runs after the try around it has ended
		}
		each = next
	}
}

// isKept reports whether a block is still part of its run, and was not dropped for being empty.
func (s *Step) isKept() bool { return s.Index < len(s.Run.Steps) && s.Run.Steps[s.Index] == s }

// SwallowedBy gives the handler that keeps the step's failure from the runner, or nil.
func (s *Step) SwallowedBy() *Step {
	for guarded, handler := range s.CaughtBy {
		if handler.passesOn() {
			continue
		}
		if handler.provesAlternative() || handler.isJudgedLater() || isRetried(guarded) {
			return nil
		}
		return handler
	}
	return nil
}

// isJudgedLater reports whether something may fail on what a handler has made of a failure. An assertion under a
// condition on that very result does not.
func (s *Step) isJudgedLater() bool {
	if use := s.Subject.Use; use&(Asserted|Tested|Escaped) != Asserted|Tested {
		return use&(Asserted|Escaped) != 0
	}
	restsOnIt := func(step *Step) bool { return step.Subject.HasSource(func(v *Value) bool { return v == s.Subject }) }
	later := s.Following()
	return len(later) > reach || slices.ContainsFunc(later, func(step *Step) bool {
		return step.Is(Throw, Skip) || step.Kind == Assertion && restsOnIt(step) && !step.HasCondition(restsOnIt)
	})
}

// IsProbe reports whether the test decides something by whether the code under a handler failed.
func (s *Step) IsProbe() bool { return s.Subject.Use&Tested != 0 }

var (
	throws = NewFilter(OfKind(Throw))
	leaves = NewFilter(OfKind(Return, Jump))
	// lastResorts may end a function whose earlier attempts have failed.
	lastResorts  = NewFilter(func(s *Step) bool { return s.Kind == Throw || s.Kind == Assertion && s.SkippedBy != nil })
	alternatives = NewFilter(func(s *Step) bool {
		if s.Kind == Skip || s.Soft {
			return true
		}
		return s.Kind != Opaque && s.Intent() == Proves && (s.Kind != Assertion || s.Outcome() != Yes)
	})
)

func (s *Step) passesOn() bool { return throws.Any(s.Inner()) }

func (s *Step) provesAlternative() bool { return alternatives.Any(s.Inner()) }

// isRetried reports whether a try is one round of a loop, or one of several ways, whose function throws in the end.
func isRetried(guarded *Step) bool {
	frame := guarded.Frame()
	if !leaves.Any(guarded.Inner()) && !inLoopOf(guarded, frame) {
		return false
	}
	return isAlsoUnguarded(guarded) || slices.ContainsFunc(lastResorts.In(guarded.Run.Steps[guarded.End:max(frame.End, guarded.End)]), func(later *Step) bool {
		return later.Kind == Throw || guarded.Holds(later.SkippedBy) && later.Outcome() != Yes &&
			slices.ContainsFunc(guarded.Inner(), func(s *Step) bool { return s.Kind == Assertion && s.Key() == later.Key() || s.Kind == Wait })
	})
}

// isAlsoUnguarded reports whether a loop calls outside a try the helper that it calls inside, as a last attempt.
func isAlsoUnguarded(try *Step) bool {
	tried, frame := helperCalls.First(try.Inner()), try.Frame()
	return tried != nil && inLoopOf(try, frame) && slices.ContainsFunc(helperCalls.In(frame.Inner()), func(call *Step) bool {
		return call.Target == tried.Target && call.Frame() == frame && call.Enclosing(Try) == try.Enclosing(Try)
	})
}

var helperCalls = NewFilter(OfKind(Call))

func inLoopOf(s, frame *Step) bool {
	loop := s.Enclosing(Loop)
	return loop != nil && frame.Holds(loop)
}
