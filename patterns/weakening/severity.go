package weakening

import (
	"slices"
	"strings"

	"e2e-review/scanner/finding"
	"e2e-review/scanner/model"
)

// The reasons for a P0, which end its message.
const (
	noProofLeft = " Nothing else in the test proves the outcome that its title names."
	wasPrimary  = " It was the test's primary assertion."
	titleNamed  = " The title names what it no longer checks."
)

// wordsAsked gives the stems of what a check looks for.
func wordsAsked(m *tracedStep) model.Words {
	return model.StemsOf(strings.Join(m.requirement().texts(), " "))
}

// proofsLeft gives the proofs of the head's body from one of its steps on, short of those that a branch may leave out.
func (t *trace) proofsLeft(from *tracedStep, branch *model.Step) (proofs []*model.Step) {
	for _, m := range t.after {
		isLater := from == nil || m.order > from.order || m.Run == from.Run && m.After(from.Step)
		mayBeSkipped := branch != nil && m.DependsOn(branch)
		if isLater && m.Run.Kind == model.Body && m.IsProof() && !mayBeSkipped {
			proofs = append(proofs, m.Step)
		}
	}
	return proofs
}

// isPrimary reports whether a check was the one that is meant to show the outcome in the title, as the base had it.
func (t *trace) isPrimary(old *tracedStep) bool {
	if old.Run.Kind != model.Body || !old.isExplicit() {
		return false
	}
	action := t.Before.TitleAction()
	if action != nil && !old.After(action) && action.HasProofAfter() {
		return false
	}
	var checks []*model.Step
	for _, m := range t.before {
		isOwnCheck := m.Run == old.Run && m.isExplicit() && !m.IsCleanUp()
		if isOwnCheck && m.IsProof() && !t.guardsActingHelper(m) {
			checks = append(checks, m.Step)
		}
	}
	return t.Before.PrimaryAmong(checks) == old.Step
}

// guardsActingHelper reports whether a check only guards the way of a helper whose work the title is not about.
func (t *trace) guardsActingHelper(m *tracedStep) bool {
	site := m.Site()
	return isActingHelper(site) && !slices.ContainsFunc(t.Before.PromisedActions(), site.Holds) && len(t.Before.Promise().Met(model.StemsOf(site.Name))) == 0
}

// severityOf gives P0 for a weakening of the primary assertion, and else P1.
func (t *trace) severityOf(old *tracedStep) finding.Severity {
	if t.isPrimary(old) {
		return finding.P0
	}
	return finding.P1
}

// severityWithout says what it costs a test to lose a check, altogether or under a branch, and why if that is a P0.
func (t *trace) severityWithout(old *tracedStep, branch *model.Step) (severity finding.Severity, reason string) {
	switch {
	case t.losesOutcome(old, branch):
		return finding.P0, noProofLeft
	case t.isPrimary(old):
		return finding.P0, wasPrimary
	}
	return finding.P1, ""
}

// losesOutcome reports whether, without a check, no proof is left of what the title at the base promises.
func (t *trace) losesOutcome(old *tracedStep, branch *model.Step) bool {
	title := t.Before.Promise()
	switch {
	case old.Run.Kind != model.Body, !old.InFlow(), old.IsCleanUp():
		return false
	case branch != nil && !branch.Subject.FromApp(), title.PromisesOnlyLoading() && len(title.Outcomes) == 0:
		return false
	case len(t.proofsLeft(nil, branch)) == 0:
		return true
	}
	var action *tracedStep
	if step := t.Before.TitleAction(); step != nil {
		if !old.After(step) {
			return false
		}
		action = t.before[slices.IndexFunc(t.before, func(m *tracedStep) bool { return m.Step == step })].twin
		if action == nil {
			return false
		}
	}
	left, named := t.proofsLeft(action, branch), title.Met(wordsAsked(old))
	switch {
	case len(left) == 0 && (len(t.Before.PromisedActions()) > 0 || len(named) > 0):
		return true
	case len(named) == 0 || !old.isExplicit():
		return false
	}
	// Other proofs remain. They do not count if the title has a part that only the lost check was about.
	met := title.Met(model.WordsOf(t.proofsLeft(nil, branch)))
	isVague := func(s *model.Step) bool { return s.IsMerePresence() || s.Check == model.HasURL || s.Kind == model.Wait }
	for _, part := range title.Parts {
		if part.HasAny(named) && !part.HasAny(met) && (len(met) > 0 || !slices.ContainsFunc(left, func(s *model.Step) bool { return !isVague(s) })) {
			return true
		}
	}
	return false
}

var numberWords = map[string]string{"1": "one", "2": "two", "3": "three", "4": "four", "5": "five", "6": "six", "7": "seven", "8": "eight", "9": "nine", "10": "ten"}

// titleNamesLoss reports whether the title at the base names what a broadened check, and the rest of the test, no longer asks.
func (t *trace) titleNamesLoss(old *tracedStep, s difference) bool {
	title := t.Before.Promise()
	if old.Run.Kind != model.Body || old.IsCleanUp() || old.twin.Soft && !old.edited {
		return false
	}
	var kept model.Words
	others := t.without(old.twin).proofsLeft(nil, nil)
	for _, proof := range others {
		kept = append(kept, model.StemsOf(proof.Key())...)
	}
	if s.lostSight {
		named := title.Met(wordsAsked(old))
		return title.PromisesSight() && len(named) > 0 && !named.HasAny(title.Met(kept))
	}
	current := old.twin.requirement()
	if current.shape != oneOf { // a list names the old value without requiring it
		kept = append(kept, wordsAsked(old.twin)...)
	}
	if current.shape == between {
		kept = slices.DeleteFunc(kept, func(word string) bool { return slices.Contains(current.expectedTexts(), word) })
	}
	lost := slices.DeleteFunc(model.StemsOf(strings.Join(s.lost, " ")), kept.Has)
	isCounted := func(word string) bool {
		return slices.Contains(s.lost, word) && (slices.Contains(title.Words, word) || numberWords[word] != "" && slices.Contains(title.Words, model.Stem(numberWords[word])))
	}
	return title.Topics.HasAny(lost) || old.requirement().expected.Is(model.Number) && old.requirement().shape == exactly && slices.ContainsFunc(lost, isCounted)
}
