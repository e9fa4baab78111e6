package model

import (
	"cmp"
	"slices"

	"e2e-review/scanner/syntax"
)

// Reason says why a check that does not work costs its test no proof.
type Reason uint8

// The reasons.
const (
	Uncovered   Reason = iota // there is none
	NeverRuns                 // it is dead code, or its tests are skipped
	NoCaller                  // no test of the unit leads to it
	Neighbour                 // a step on the same subject fails in its place
	OtherWay                  // it repeats a condition, and the branch has a check that works
	NotAboutApp               // it is about the test's own data, and the outcome is proven otherwise
	Preparation               // it only gets the test ready
	CleanUp
)

// Cover is what makes up for a check that does not work.
type Cover struct {
	Reason Reason
	By     *Step // the step that fails instead; may be nil
}

// reach is how many steps on each side of a check count as its neighbours, which keeps a long test linear.
const reach = 120

// Cover says what makes up for a check that cannot fail, is swallowed or is dropped.
func (s *Step) Cover() Cover {
	switch {
	case s.neverRuns():
		return Cover{Reason: NeverRuns}
	case s.IsCleanUp():
		return Cover{Reason: CleanUp}
	}
	if by := s.coveringNeighbour(s); by != nil {
		return Cover{Neighbour, by}
	} else if by := s.checkBesideRepeat(); by != nil {
		return Cover{OtherWay, by}
	}
	switch s.Run.Kind {
	case Setup, Fixture:
		return Cover{Reason: Preparation}
	case Standalone, TopLevel:
		return Cover{Reason: NoCaller}
	case Teardown:
		return Cover{Reason: CleanUp}
	}
	if by := s.proofAfterPreparation(); by != nil {
		return Cover{Preparation, by}
	} else if by := s.proofBesideOwnData(); by != nil {
		return Cover{NotAboutApp, by}
	}
	return Cover{}
}

// CoverOf says what makes up for the checks that a branch or a loop may skip.
func (s *Step) CoverOf(skipped []*Step) Cover {
	if s.neverRuns() {
		return Cover{Reason: NeverRuns}
	}
	var cover Cover
	for _, check := range skipped {
		if cover = (Cover{Neighbour, check.coveringNeighbour(s)}); cover.By == nil {
			return Cover{}
		}
	}
	return cover
}

func (s *Step) neverRuns() bool {
	return s.In(Dead) || len(s.Run.Tests) > 0 && !slices.ContainsFunc(s.Run.Tests, (*Test).runsAtAll)
}

func (t *Test) runsAtAll() bool { return !t.Skipped }

// coveringNeighbour gives a step nearby that fails when what s is about goes wrong, or nil. It must run whenever
// the way to place is taken.
func (s *Step) coveringNeighbour(place *Step) *Step {
	if source := s.awaitedSource(); source != nil {
		return source
	}
	wanted, value, asksLittle := s.aspects(), s.checkedValue(), s.asksOnlyForExistence()
	for i := range wanted {
		if asksLittle && wanted[i].element != nil && wanted[i].property != attribute {
			wanted[i].property = presence
		}
	}
	failsInstead := func(other *Step) bool {
		switch {
		case other.Kind == Branch:
			return other.rejects(value)
		case other.Strength() < Presence, other.Kind == Read && !s.mayRelyOn(other), !asksLittle && !other.isAsStrictAs(s):
			return false
		}
		needsValue := asksLittle && (other.needs(value.withoutLength()) || other.dereferences(s))
		return needsValue || slices.ContainsFunc(wanted, other.isAbout) || other.checks(value)
	}
	for _, other := range s.neighbours() {
		isInTime := place == s || other.Index >= place.End // only what follows a branch shows the result of each way
		if isInTime && failsInstead(other) && other.runsWhenever(place) {
			return other
		}
	}
	return nil
}

// mayRelyOn reports whether a read, which fails only on a missing element, is enough for a check that a real one follows.
// A box is null for an element that is there but hidden.
func (s *Step) mayRelyOn(read *Step) bool {
	return read.Name != "boundingBox" && s.firstSureProof(s.Following()) != nil
}

// isAsStrictAs reports whether a step may ask for as much as a check that was to compare values.
func (s *Step) isAsStrictAs(broken *Step) bool {
	if broken.Check != Equals || broken.Subject.Is(Bool) {
		return true
	}
	return s.Check == Equals || s.Element() != nil && !broken.Subject.Is(Array)
}

// neighbours gives the steps that see the page as s does, and those that later need one of its elements.
func (s *Step) neighbours() []*Step {
	var found []*Step
	hasMoved := false
	for _, later := range s.Following()[:min(reach, len(s.Following()))] {
		if later.Kind == Navigation && later.InFlow() {
			break
		}
		if !hasMoved || later.Is(Action, Read) {
			found = append(found, later)
		}
		hasMoved = hasMoved || Moves.matches(later)
	}
	written := s.ChecksOwnWrite()
	for _, earlier := range slices.Backward(s.Preceding()[max(0, s.Index-reach):]) {
		mayChangePage := Moves.matches(earlier) || earlier.Is(Sleep, Command) && !earlier.Queued
		if earlier.Kind == Action && s.asksOnlyForExistence() {
			found = append(found, earlier)
		}
		if mayChangePage || earlier == written {
			break
		}
		if !earlier.Holds(s) {
			found = append(found, earlier)
		}
	}
	return found
}

// runsWhenever reports whether a step runs on every way that another does, as far as the app has a say.
func (s *Step) runsWhenever(other *Step) bool {
	for block := range s.Ancestors() {
		mayNotRun := block.Is(Arm, Handler) || block.Kind == Loop && !block.Queued && block.Subject.FromApp()
		if mayNotRun && !block.Holds(other) {
			return false
		}
	}
	return !s.HasCondition(func(branch *Step) bool { return branch.Subject.FromApp() && !other.DependsOn(branch) })
}

// awaitedSource gives the awaited wait whose promise or page an assertion checks, or nil.
func (s *Step) awaitedSource() *Step {
	if s.Kind != Assertion || !s.Subject.Is(Promise) && !s.Subject.Is(Page) {
		return nil
	}
	source := s.Subject.Plain().Step
	isAwaitedWait := source.Is(Wait) && source.Fate == Awaited
	if isAwaitedWait && s.Check != HasURL && source.Strength() == Proves {
		return source
	}
	return nil
}

// checks reports whether a step is a working assertion of a value.
func (s *Step) checks(value *Value) bool {
	isPlainData := value.FromApp() && !value.Is(Page) && !value.isElement()
	if !isPlainData || s.Kind != Assertion || s.Strength() != Proves {
		return false
	}
	isOfSameResponse := func(v *Value) bool { return v == value.Receiver() }
	return Same(s.checkedValue(), value) || value.isParsedBody() && s.Subject.HasSource(isOfSameResponse)
}

// needs reports whether a step asserts on a value or uses a part of it, and so fails if there is no such value.
func (s *Step) needs(value *Value) bool {
	if !value.FromApp() || value.Is(Page) || !s.Is(Assertion, Action) {
		return false
	}
	isUse := func(v *Value) bool { return Same(v.Receiver().Plain(), value) || s.Kind == Assertion && Same(v, value) }
	return s.Subject.HasSource(isUse) || slices.ContainsFunc(s.Args, func(arg *Value) bool { return arg.HasSource(isUse) })
}

// dereferences reports whether a later statement takes a member of what a check was to find defined, and so throws without it.
func (s *Step) dereferences(check *Step) bool {
	written := check.Node.Find(func(n syntax.Node) bool { return n.Is(syntax.Call) && n.Name() == "expect" }).Argument(0).Unwrap()
	if !written.Exists() || check.checkedValue().isObject() || s.Index < check.Index {
		return false
	}
	statement := s.Site().Node.Statement()
	return statement.Parent() == written.Statement().Parent() && statement.Find(func(n syntax.Node) bool {
		return n.Is(syntax.Member) && n.Receiver().Unwrap().Text() == written.Text() && !n.ChildOfKind(syntax.OptionalChain).Exists()
	}).Exists()
}

// withoutLength gives the list whose length v is, or else v, which may be nil.
func (v *Value) withoutLength() *Value {
	if v.IsOp(Access, "length") && !v.Receiver().isElement() {
		return v.Receiver().Plain()
	}
	return v
}

// rejects reports whether a branch throws on what it finds in a value.
func (s *Step) rejects(value *Value) bool {
	return value.FromApp() && throws.Any(s.Inner()) && s.Subject.HasSource(func(v *Value) bool { return v == value })
}

// repeatedBranch gives the branch whose condition an assertion only repeats, or nil.
func (s *Step) repeatedBranch() *Step {
	if s.Kind != Assertion || s.SubjectNode().Unwrap().Is(syntax.Binary) { // `shown || condition` asks for something more
		return nil
	} else if branch := s.RepeatedCondition(); branch != nil || s.GivenConditions() == Maybe {
		return branch
	}
	return s.Enclosing(Branch)
}

// ChecksBesideRepeat gives the working checks in the branch whose condition an assertion only repeats.
func (s *Step) ChecksBesideRepeat() []*Step {
	branch := s.repeatedBranch()
	if branch == nil {
		return nil
	}
	// An early return leaves the rest of the function as the other way.
	end := branch.End
	if leaves.Any(branch.Inner()) {
		end = max(end, branch.Frame().End)
	}
	return workingProofs.In(s.Run.Steps[branch.Index:end])
}

// checkBesideRepeat gives one of the ChecksBesideRepeat that is on the same way or about the same element, or else the
// step that ends the test on the other way. It may be nil.
func (s *Step) checkBesideRepeat() *Step {
	for _, check := range s.ChecksBesideRepeat() {
		isOnSameElement := func(own aspect) bool { return check.isAbout(aspect{own.element, presence}) }
		if check.runsWhenever(s) || slices.ContainsFunc(s.aspects(), isOnSameElement) {
			return check
		}
	}
	if branch := s.repeatedBranch(); branch != nil {
		return First(branch.Inner(), func(other *Step) bool {
			return other.Parent.Parent == branch && !other.Parent.Holds(s) && other.EndsTest()
		})
	}
	return nil
}

var workingProofs = NewFilter(func(s *Step) bool { return s.Kind < Call && s.Strength() == Proves })

// proofAfterPreparation gives the proof that follows a helper which holds s and only gets the test ready, or nil.
func (s *Step) proofAfterPreparation() *Step {
	helper := s.Site()
	if helper == s || s.isInCheckingHelper() {
		return nil
	}
	comesFirst := !Gestures.Any(helper.Preceding()) && Moves.Any(helper.Following())
	if !comesFirst && !Moves.Any(helper.Inner()) {
		return nil
	}
	return s.firstSureProof(helper.Following())
}

// Gestures finds the actions of a user.
var Gestures = NewFilter(OfKind(Action))

func (s *Step) isInCheckingHelper() bool {
	for helper := range s.Ancestors() {
		if helper.Kind == Call && helper.nameWords().HasAny(CheckVerbs) {
			return true
		}
	}
	return false
}

// firstSureProof gives the first of some adjacent steps that is a working proof and runs whenever s does, or nil.
func (s *Step) firstSureProof(steps []*Step) *Step {
	proofs := workingProofs.In(steps)
	for _, proof := range proofs[:min(reach, len(proofs))] {
		if !s.Holds(proof) && !proof.IsCleanUp() && proof.runsWhenever(s) {
			return proof
		}
	}
	return nil
}

// ProofNext gives a working check of some content that follows a step before the next gesture, or nil.
func (s *Step) ProofNext() *Step {
	steps := s.Following()
	if next := Moves.First(steps); next != nil {
		steps = steps[:next.Index-s.End]
	}
	if proof := s.firstSureProof(steps); proof != nil && !proof.IsMerePresence() {
		return proof
	}
	return nil
}

// proofBesideOwnData gives the proof of the outcome, if s checks only what the test itself has supplied, or nil.
func (s *Step) proofBesideOwnData() *Step {
	if s.echoesOwnInput() { // it arranges the state for an action, or cleans up
		if next := Moves.First(s.Following()); next != nil {
			return s.firstSureProof(next.Following())
		} else if s.Kind == Discard {
			return s.Run.Test().OtherProof(s)
		}
		return s.firstSureProof(s.Following())
	}
	if !s.Is(Assertion, Discard) || s.SwallowedBy() != nil {
		return nil
	}
	test, value := s.Run.Test(), s.Subject
	if value.Is(Expectation) {
		value = value.Elem
	}
	isFiller := value.Is(Page) || value != nil && value.Known && s.Node.Contains(value.Node)
	if isFiller && s.endsUncheckedLook(test) {
		return nil
	}
	if by := s.proofInPlaceOf(); isFiller && by != nil {
		return by
	}
	if isFiller && len(test.PromisedActions()) == 0 { // with no one action in the title, the result of any will do
		if first := Gestures.First(s.Preceding()); first != nil {
			return cmp.Or(test.ProofWithout(s), s.firstSureProof(first.Following()))
		}
	}
	if isFiller || s.Kind == Assertion && s.checksOwnInput() {
		return test.ProofWithout(s)
	}
	return nil
}

// proofInPlaceOf gives a working assertion that a filler only trails, or that runs on the other way of its branch. It
// may be nil. Whether a condition can skip that assertion is a question of its own.
func (s *Step) proofInPlaceOf() *Step {
	since := s.Preceding()
	if arm := s.Enclosing(Arm); arm != nil && !Moves.Any(arm.Inner()) {
		since = s.Run.Steps[:arm.Parent.End]
	}
	if move := Moves.Last(since); move != nil {
		since = since[move.Index:]
	}
	return First(workingProofs.In(since), func(proof *Step) bool { return proof.Kind == Assertion && !proof.Observed().IsLayout() })
}

// endsUncheckedLook reports whether, since its last proof, the test has read something of the title's that none checks.
func (s *Step) endsUncheckedLook(test *Test) bool {
	since := s.Preceding()
	if proof := workingProofs.Last(since); proof != nil {
		since = since[min(proof.End, len(since)):]
	}
	return !s.HasProofAfter() && test.Promise().LosesTopic(WordsOf(Select(since, OfKind(Read, Script))), test.ProofWords())
}

// checksOwnInput reports whether an assertion is about data that the test holds. A flag, or what a helper gives after
// it has used the page, was meant to tell something of the app.
func (s *Step) checksOwnInput() bool {
	if s.Subject == nil || s.Subject.FromApp() || s.Subject.Is(Bool) {
		return false
	}
	return (s.Subject == s.Arg(0) || s.ChecksOwnData()) && !s.ChecksHelperResult()
}

// ChecksHelperResult reports whether an assertion is about what a helper gave after it had used the page.
func (s *Step) ChecksHelperResult() bool {
	return slices.ContainsFunc(s.Preceding(), func(call *Step) bool { return call.Kind == Call && call.gives(s.Subject) })
}

// ProofWithout gives a working proof of the test's outcome that does not rest on a broken step, or nil. The broken
// step may be in a hook.
func (t *Test) ProofWithout(broken *Step) *Step {
	kept := t.proofsWithout(broken)
	if len(kept) == 0 || broken.Run == t.Body && t.Promise().LosesTopic(broken.Words(), WordsOf(kept)) {
		return nil
	}
	return t.lastSpecific(kept)
}

// OtherProof is ProofWithout, whatever the title says of the broken step, unless that ends a look which nothing checks.
func (t *Test) OtherProof(broken *Step) *Step {
	if t == nil || broken.endsUncheckedLook(t) {
		return nil
	}
	return t.lastSpecific(t.proofsWithout(broken))
}

// lastSpecific takes the last, since a test gets ready first and proves its outcome at the end.
func (t *Test) lastSpecific(proofs []*Step) *Step {
	for _, proof := range slices.Backward(proofs) {
		if !t.IsGeneric(proof) {
			return proof
		}
	}
	return nil
}

func (t *Test) proofsWithout(broken *Step) []*Step {
	if t == nil || t.Body == nil {
		return nil
	}
	steps := t.Body.Steps
	if action := t.outcomeAction(); action != nil {
		steps = action.Following()
	}
	candidates := workingProofs.In(steps)
	return Select(candidates[max(0, len(candidates)-reach):], func(proof *Step) bool {
		return !broken.Holds(proof) && !proof.IsCleanUp() && proof.runsWhenever(broken) && !t.isPreparation(proof)
	})
}

func (t *Test) outcomeAction() *Step {
	type key struct{}
	return Once(t.Body, key{}, func(*Run) *Step { return t.TitleAction() })
}

// ProofAfterPrecondition gives the proof of the outcome, if a check comes before the action that leads to it and says
// nothing of the title that the proof does not. Otherwise it gives nil.
func (s *Step) ProofAfterPrecondition() *Step {
	test := s.Run.Test()
	if test == nil {
		return nil
	} else if action := test.outcomeAction(); action == nil || !action.After(s) || !action.runsWhenever(s) {
		return nil
	}
	return test.ProofWithout(s)
}
