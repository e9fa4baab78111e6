package model

// WaitsForApp reports whether a step keeps trying until the app has done something, or may for all that the source shows.
func (s *Step) WaitsForApp() bool {
	if s.Kind == Assertion {
		return s.InFlow() && (s.Queued || s.Fate != Sync)
	}
	return s.InFlow() && s.Is(Wait, Query, Opaque) && !s.Negated
}

var waits = NewFilter((*Step).WaitsForApp)

// LastMove gives the action or navigation that comes last on the way to a step, in its run, or nil.
func (s *Step) LastMove() *Step {
	move := Moves.Last(s.Preceding())
	if move == nil || !move.IsOnWayTo(s) {
		return nil
	}
	return move
}

// FollowsWait reports whether the test has waited for the app since its last move, so that the move's result may be there.
func (s *Step) FollowsWait() bool {
	move := Moves.Last(s.Preceding())
	if move == nil {
		return waits.Any(s.Preceding())
	}
	startedFirst := waits.Last(move.Preceding())
	return waits.Any(s.Run.Steps[move.Index:s.Index]) || startedFirst != nil && startedFirst.After(move)
}

// HasWaitAround reports whether a wait starts just before a step, and is awaited before the test does anything else.
func (s *Step) HasWaitAround() bool {
	wait, next := waits.Last(s.Preceding()), s.NextContact()
	return wait.Is(Wait) && wait.After(s) && (next == nil || wait.AwaitedAt <= next.Index)
}

var contacts = NewFilter(func(s *Step) bool {
	isPicture := s.Kind == Command && s.Name == "screenshot"
	return s.InFlow() && (isPicture || s.Is(Action, Navigation, Assertion, Wait, Query, Request, Read, Script, Opaque))
})

// NextContact gives the first later step of the run that looks at the app or acts on it, or nil. For a Cypress query
// that is the command which it leads to.
func (s *Step) NextContact() *Step {
	next := contacts.First(s.Following())
	for next.Is(Query) && next.Next.Is(Query, Action, Assertion) {
		next = next.Next
	}
	return next
}
