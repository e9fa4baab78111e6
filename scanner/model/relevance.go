package model

import (
	"slices"

	"e2e-review/scanner/source"
	"e2e-review/scanner/syntax"
)

// MayBeCheck reports whether a call that could not be followed may be meant as a check: it is given something of the
// app's, or is called for its effect alone. One that only makes test data is not.
func (s *Step) MayBeCheck() bool {
	return s.Queued || s.Result == nil || isWholeStatement(s.Node) ||
		s.Result.HasSource(func(v *Value) bool { return v.FromApp() || v.Kind >= Page })
}

// OnlyReports reports whether a call that could not be followed is known to judge nothing: it writes a file with
// Node's own module, or lists violations with axe.
func (s *Step) OnlyReports() bool {
	for link := s.Result; link != nil && link.Op == Invoke; link = link.Receiver() {
		if link.Text == "AxeBuilder" {
			return true
		}
	}
	return s.WritesFile()
}

// WritesFile reports whether a step is a call of Node's that only changes files.
func (s *Step) WritesFile() bool { return s.Kind == Opaque && !s.Queued && fileWriters[s.Name] }

var fileWriters = set("writeFile writeFileSync appendFile appendFileSync mkdir mkdirSync")

// OutcomeProofs gives the test's proofs without those that only get it to its starting point.
func (t *Test) OutcomeProofs() []*Step {
	if t.outcomes == nil {
		t.outcomes = slices.Clip(Select(t.Proofs(), func(proof *Step) bool { return !t.isPreparation(proof) }))
	}
	return t.outcomes
}

// HasOutcomeProof reports whether one of the OutcomeProofs matches, which is far quicker than to list them.
func (t *Test) HasOutcomeProof(matches func(*Step) bool) bool {
	for _, proof := range slices.Backward(t.Proofs()) {
		if matches(proof) && !t.isPreparation(proof) {
			return true
		}
	}
	return false
}

var navigations = NewFilter(OfKind(Navigation))

func (t *Test) isPreparation(proof *Step) bool {
	if proof.Kind == Opaque {
		return !proof.MayBeCheck() || navigations.Any(proof.Following()) && len(t.Promise().Met(proof.Words())) == 0
	}
	for helper := range proof.Ancestors() {
		if helper.callsSignIn() && !t.Promise().Words.HasAny(signInHelperWords) &&
			slices.ContainsFunc(helper.Following(), OfKind(Navigation, Action, Request, Read, Script)) {
			return true
		}
	}
	return false
}

func (s *Step) callsSignIn() bool {
	return s.Kind == Call && source.HoldsAnyFold(s.Name, "log", "sign", "auth") && s.nameWords().HasAny(signInHelperWords)
}

func (s *Step) nameWords() Words {
	if s.kept().named == nil {
		s.memo.named = joinParticles(StemsOf(s.Name))
	}
	return s.memo.named
}

// IsGeneric reports whether a proof shows only something that is there as soon as the page has loaded.
func (t *Test) IsGeneric(proof *Step) bool {
	return proof.IsMerePresence() && t.IsAlwaysThere(proof.Observed())
}

// FindsAnyContent reports whether an assertion requires only that the whole page's text, HTML or title is not empty.
func (s *Step) FindsAnyContent() bool {
	if s.Kind != Assertion || s.Negated || s.Subject == nil {
		return false
	}
	content := s.Subject.tidied()
	if isLowerBound := s.Check == Above || s.Check == AtLeast; isLowerBound && content.IsOp(Access, "length") && s.Arg(0) != nil {
		content = content.Receiver().tidied()
	} else if s.Check != IsTruthy {
		return false
	}
	read := content.Sample()
	if read == nil {
		return false
	}
	return read.Name == "content" || read.Name == "title" || accessors[read.Name] == "text" && read.Element().IsWholePage()
}

// IsAlwaysThere reports whether an element is one that the file's tests see as soon as a page has loaded.
func (t *Test) IsAlwaysThere(element *Value) bool {
	return element.IsLayout() || t.Unit.timesSeenAtLoad(element) > 1
}

// timesSeenAtLoad counts the tests that see an element after a navigation and before any action.
func (u *Unit) timesSeenAtLoad(element *Value) int {
	if u.atLoad == nil {
		u.atLoad = map[string]int{}
		for _, run := range u.Runs {
			seen, loaded := map[string]bool{}, false
			for _, s := range run.Steps {
				if s.Kind == Navigation || s.Kind == Action {
					loaded = s.Kind == Navigation && s.Name != "reload"
				} else if loaded && s.Intent() == Proves && s.IsMerePresence() && !seen[s.Observed().identity()] {
					seen[s.Observed().identity()] = true
					u.atLoad[s.Observed().identity()] += len(run.Tests)
				}
			}
		}
	}
	return u.atLoad[element.identity()]
}

func (v *Value) identity() string {
	if names := v.Names(); len(names) > 0 {
		return names[0]
	}
	return v.Describe()
}

// Earlier yields the steps that run before one in a test, latest first, back through its hooks and fixtures.
func (t *Test) Earlier(step *Step) func(yield func(*Step) bool) {
	return func(yield func(*Step) bool) {
		steps := step.Preceding()
		for i := len(t.Before); i >= 0; i-- {
			for at := len(steps) - 1; at >= 0; at-- {
				s := steps[at]
				if s.InFlow() && !s.IsCleanUp() && !yield(s) {
					return
				}
				if s.Kind == Arm && s.Holds(step) { // the arms before it are not on the way
					at = s.Parent.Index + 1
				}
			}
			if i > 0 {
				steps = t.Before[i-1].Steps
			}
		}
	}
}

func isWholeStatement(call syntax.Node) bool {
	outer := call.Parent()
	for outer.Is(syntax.Await) || outer.Is(syntax.Parenthesized) {
		outer = outer.Parent()
	}
	return outer.Is(syntax.ExpressionStatement) || outer.Is(syntax.Return) || outer.Is(syntax.Arrow)
}
