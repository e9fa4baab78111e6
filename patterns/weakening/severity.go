package weakening

import (
	"slices"
	"strings"

	"e2e-review/scanner/finding"
	"e2e-review/scanner/model"
)

func lossFor(severity finding.Severity) string {
	if severity == finding.P0 {
		return " Nothing else in the test proves the outcome that its title names."
	}
	return ""
}

// wordsAsked gives the stems of what a check looks for.
func wordsAsked(m *move) model.Words { return model.StemsOf(strings.Join(m.demand().texts(), " ")) }

// proofsLeft gives the proofs of the head's body from one of its moves on, short of those that a branch may leave out.
func (t *trace) proofsLeft(from *move, branch *model.Step) (proofs []*model.Step) {
	for _, m := range t.after {
		isLater := from == nil || m.order > from.order || m.Run == from.Run && m.After(from.Step)
		if isLater && m.Run.Kind == model.Body && m.IsProof() && (branch == nil || !slices.Contains(m.Conditions(), branch)) {
			proofs = append(proofs, m.Step)
		}
	}
	return proofs
}

// severityWithout says what a test is left with when it loses a check, altogether or under a branch. It is P0 when no
// proof is left of what the title, as the base had it, promises.
func (t *trace) severityWithout(old *move, branch *model.Step) finding.Severity {
	title := t.Before.Promise()
	if old.Run.Kind != model.Body || !old.InFlow() || old.IsCleanUp() || branch != nil && !branch.Subject.FromApp() ||
		title.PromisesOnlyLoading() && len(title.Outcomes) == 0 {
		return finding.P1
	}
	if len(t.proofsLeft(nil, branch)) == 0 {
		return finding.P0
	}
	var action *move
	if step := t.Before.TitleAction(); step != nil {
		if !old.After(step) {
			return finding.P1
		}
		action = t.before[slices.IndexFunc(t.before, func(m *move) bool { return m.Step == step })].twin
		if action == nil {
			return finding.P1
		}
	}
	left, named := t.proofsLeft(action, branch), title.Met(wordsAsked(old))
	switch {
	case len(left) == 0 && (len(t.Before.PromisedActions()) > 0 || len(named) > 0):
		return finding.P0
	case len(named) == 0 || !old.isStated():
		return finding.P1
	}
	// Other proofs remain. They do not count if the title has a part that only the lost check was about.
	met := title.Met(model.WordsOf(t.proofsLeft(nil, branch)))
	isVague := func(s *model.Step) bool { return s.IsMerePresence() || s.Check == model.HasURL || s.Kind == model.Wait }
	for _, part := range title.Parts {
		if part.HasAny(named) && !part.HasAny(met) && (len(met) > 0 || !slices.ContainsFunc(left, func(s *model.Step) bool { return !isVague(s) })) {
			return finding.P0
		}
	}
	return finding.P1
}

var numberWords = map[string]string{"1": "one", "2": "two", "3": "three", "4": "four", "5": "five", "6": "six", "7": "seven", "8": "eight", "9": "nine", "10": "ten"}

// titleNamesLoss reports whether the title at the base names what a broadened check, and the rest of the test, no longer asks.
func (t *trace) titleNamesLoss(old *move, s shift) bool {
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
	current := old.twin.demand()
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
	return title.Topics.HasAny(lost) || old.demand().expected.Is(model.Number) && old.demand().shape == exactly && slices.ContainsFunc(lost, isCounted)
}
