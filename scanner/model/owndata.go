package model

import "slices"

// checksOwnAnswer reports whether the test, and not the app, has supplied what an assertion finds.
func (s *Step) checksOwnAnswer() bool {
	return s.ChecksOwnData() || s.ReadsBack() != nil || s.RereadsElement() != nil || s.ChecksOwnWrite() != nil
}

// ChecksOwnData reports whether an unconditional assertion in a test computes only with literals of its own file.
func (s *Step) ChecksOwnData() bool {
	if s.Subject == nil || s.Fate != Sync || slices.Contains([]Check{LooksSame, Throws, OtherCheck}, s.Check) {
		return false
	}
	if s.Run.Kind != Body || !s.Run.Function.Contains(s.Node) || s.In(InHandler) {
		return false
	}
	for _, operand := range append([]*Value{s.Subject}, s.Args...) {
		if operand.Origin != 0 {
			return false
		}
		if sources := operand.Sources(); len(sources) == maxSources || slices.ContainsFunc(sources, s.isForeign) {
			return false
		}
	}
	return !s.IsConditional()
}

func (s *Step) isForeign(v *Value) bool {
	comesFromElsewhere := v.Node.Tree() != s.Node.Tree() || v.Origin != 0 || v.IsCallOf("fixture") || v.Op == Literal && v.Kind == Unknown
	mayChange := v.Op == Either || v.Members != nil && (v.Members.Open || v.Members.Class != nil)
	return comesFromElsewhere || mayChange || v.Kind > Object
}

// ReadsBack gives the step that has just stored what an assertion reads from the browser's storage, or nil.
func (s *Step) ReadsBack() *Step {
	if s.Negated != (s.Check == IsNull) {
		return nil
	}
	return s.storageWrite("setItem")
}

// echoesOwnInput reports whether a check, finished or not, is about what the test has just typed, stored or removed.
func (s *Step) echoesOwnInput() bool {
	if s.ReadsBack() != nil || s.ChecksOwnWrite() != nil || s.storageWrite("removeItem") != nil {
		return true
	}
	move := s.LastMove()
	if s.Kind != Discard || move == nil || move.Typed() == nil {
		return false
	}
	return s.checkedValue().HasSource(func(v *Value) bool { return SameText(v.Plain(), move.Typed().Plain()) })
}

// storageWrite gives the call of a storage method that has just changed the item which a step checks, or nil.
func (s *Step) storageWrite(method string) *Step {
	read := s.checkedValue()
	for read != nil && read.Text != "getItem" {
		switch {
		case read.Step != nil && read.Step.Kind == Script:
			read = read.Guard
		case read.Text == "JSON.parse":
			read = read.Argument(0)
		default:
			return nil
		}
	}
	if read == nil {
		return nil
	}
	for _, earlier := range slices.Backward(s.Preceding()) {
		if earlier.Name == method && SameText(earlier.Arg(0), read.Argument(0)) && earlier.Subject.Text == read.Receiver().Text {
			if !earlier.IsConditional() && earlier.Enclosing(Try) == nil && !earlier.Arg(1).FromApp() && !isDeferred(earlier) {
				return earlier
			}
			return nil
		} else if OfKind(Action, Navigation, Wait, Sleep, Opaque, Assertion)(earlier) {
			break
		}
	}
	return nil
}

// isDeferred reports whether a step runs on a later page load or event, and not where it is written.
func isDeferred(s *Step) bool {
	script := s.Enclosing(Script)
	return s.In(InEvent) || script != nil && script.Name == "addInitScript"
}
