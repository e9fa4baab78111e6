package model

import "slices"

// WeakestWays gives, for each Arm of a run, the best that the weakest way from the arm's start to the run's end
// shows. Where the app decides a branch the weaker arm counts, and otherwise the stronger.
func WeakestWays(run *Run, grade func(*Step) Strength) map[*Step]Strength {
	ways := ways{grade: grade, arms: map[*Step]Strength{}}
	ways.block(run.Root(), exits{})
	return ways.arms
}

type ways struct {
	grade func(*Step) Strength
	arms  map[*Step]Strength
}

// exits is what follows the end of a block, a return from its function and a jump out of its loop.
type exits struct{ end, returned, jumped Strength }

func (w ways) block(block *Step, after exits) Strength {
	for _, child := range slices.Backward(slices.Collect(block.Children())) {
		after.end = w.step(child, after)
	}
	return after.end
}

func (w ways) step(s *Step, after exits) Strength {
	switch {
	case !s.InFlow() || s.Kind == Handler:
		return after.end
	case s.Kind == Return:
		return after.returned
	case s.Kind == Jump:
		return after.jumped
	case s.EndsTest():
		return NeverGreen
	case s.Kind == Branch:
		return w.branch(s, after)
	case s.Kind == Call || s.Kind == Callback:
		after.returned = after.end
	case s.Kind == Loop:
		after.jumped = after.end
	}
	return max(w.grade(s), w.block(s, after))
}

func (w ways) branch(branch *Step, after exits) Strength {
	weakest, strongest := NeverGreen, NoProof
	for arm := range branch.Children() {
		strength := w.block(arm, after)
		w.arms[arm] = strength
		weakest, strongest = min(weakest, strength), max(strongest, strength)
	}
	switch {
	case strongest == NeverGreen && slices.ContainsFunc(branch.Inner(), OfKind(Throw, Assertion)):
		return max(weakest, Proves) // the branch itself is a proof
	case branch.Subject.FromApp() || strongest == NeverGreen:
		return weakest
	}
	return strongest
}

// EndsTest reports whether a step, once reached, keeps its test from passing.
func (s *Step) EndsTest() bool {
	switch s.Kind {
	case Throw:
		return s.SwallowedBy() == nil
	case Skip:
		return s.Name != "step.skip" && (s.Subject == nil || s.Subject.Truthy() == Yes)
	case Assertion:
		return s.Outcome() == No
	}
	return false
}
