package model

import "slices"

// Proofs gives the proofs in the test's own body, helpers included.
func (t *Test) Proofs() []*Step {
	if t.proofs == nil {
		t.proofs = slices.Clip(append([]*Step{}, Select(t.Body.Steps, (*Step).IsProof)...))
	}
	return t.proofs
}

// ProofWords gives the words of the test's Proofs.
func (t *Test) ProofWords() Words {
	if t.words == nil {
		t.words = WordsOf(t.Proofs())
	}
	return t.words
}

// Actions gives the user's gestures in the test's own body, short of clean-up.
func (t *Test) Actions() []*Step {
	return Select(t.Body.Steps, func(s *Step) bool {
		return s.Kind == Action && s.InFlow() && !s.In(InTeardown|InHandler) && !passive[s.Name]
	})
}

// passive actions change nothing in the app.
var passive = set("focus hover blur scrollIntoView scrollIntoViewIfNeeded scrollTo selectText realHover wheel")

// TargetWords gives the stems of what an action is done to, without those of the elements around it.
func (s *Step) TargetWords() Words {
	if words := s.kept().target; words != nil {
		return words
	}
	text := s.Node.Receiver().Name() + " " + s.Name
	for _, link := range s.Element().Links() {
		text += " " + link.Argument(0).Describe() + " " + link.Argument(1).Describe()
		if !Positions[link.Text] && link.Text != "filter" && !layoutTag[link.Argument(0).Constant()] {
			break // the rest only says where it is
		}
	}
	if s.Name == "press" {
		text += " " + s.Arg(len(s.Args)-1).Pattern()
	}
	s.memo.target = slices.Clip(StemsOf(text))
	return s.memo.target
}

// OwnWords gives the stems of an action's target, and of the helpers whose whole purpose it completes.
func (s *Step) OwnWords() Words {
	words := s.TargetWords()
	for helper := range s.Ancestors() {
		if helper.Kind == Call {
			inner := helper.Inner()
			if slices.ContainsFunc(s.Run.Steps[s.End:helper.End], OfKind(Action)) ||
				slices.ContainsFunc(s.Run.Steps[inner[max(0, slices.IndexFunc(inner, OfKind(Action)))].Index:s.Index], OfKind(Assertion)) {
				break
			}
			words = append(words, StemsOf(helper.Name)...)
		}
	}
	return words
}

var (
	layoutTag = set("button input a span svg i div")
	undoing   = StemsOf("clear reset don discard cancel close escape")
)

// IsClosing reports whether an action cancels, closes or resets something.
func (s *Step) IsClosing() bool { return s.OwnWords().HasAny(undoing) }

// PromisedActions gives the actions that bring about an outcome in the test's title.
func (t *Test) PromisedActions() []*Step {
	title := t.Promise()
	if t.promised != nil || len(title.Outcomes) == 0 {
		return t.promised
	}
	t.promised = append([]*Step{}, Select(t.Actions(), func(action *Step) bool {
		return slices.ContainsFunc(title.Outcomes, action.bringsAbout)
	})...)
	return t.promised
}

func (s *Step) bringsAbout(outcome *Outcome) bool {
	words := s.OwnWords()
	if !words.HasAny(outcome.Controls) || typing[s.Name] && outcome.Name != "search" {
		return false
	}
	undoes := func(word string) bool {
		return slices.Contains(undoing, word) && !slices.Contains(outcome.Controls, word)
	}
	return outcome.IsUndoing || !slices.ContainsFunc(words, undoes)
}

// PromisesApart reports whether a title of the form "X and Y" promises an outcome of a later action that an earlier one
// does not bring about.
func (t *Test) PromisesApart(earlier, later *Step) bool {
	title := t.Promise()
	return len(title.Parts) > 1 && slices.ContainsFunc(title.Outcomes, func(outcome *Outcome) bool {
		return title.Parts[len(title.Parts)-1].HasAny(outcome.Promises) && later.bringsAbout(outcome) && !earlier.bringsAbout(outcome)
	})
}

var typing = set("fill type pressSequentially clear insertText")

// TitleAction gives the action that the test's title is about, or else its last action that a proof follows, or nil.
func (t *Test) TitleAction() *Step {
	if promised := t.PromisedActions(); len(promised) > 0 {
		return promised[len(promised)-1]
	}
	actions := t.Actions()
	for _, action := range slices.Backward(actions) {
		if slices.ContainsFunc(action.Following(), func(s *Step) bool { return s.Intent() == Proves }) {
			return action
		}
	}
	if len(actions) == 0 {
		return nil
	}
	return actions[len(actions)-1]
}

// PrimaryAssertion gives the assertion that is meant to show the outcome in the test's title, whether or not it can
// fail: of those after the title's action, the last that shares the most words with the title. It may be nil.
func (t *Test) PrimaryAssertion() *Step {
	return t.PrimaryAmong(Select(t.Body.Steps, func(s *Step) bool { return s.Kind == Assertion && s.Intent() != NoProof && !s.IsCleanUp() }))
}

// PrimaryAmong is PrimaryAssertion for a given choice of the body's checks.
func (t *Test) PrimaryAmong(checks []*Step) *Step {
	action := t.TitleAction()
	var primary *Step
	best := -1
	for _, s := range checks {
		score := len(t.Promise().Met(s.Words()))
		if action != nil && s.After(action) {
			score += len(t.Promise().Topics) + 1
		}
		if score >= best {
			primary, best = s, score
		}
	}
	return primary
}
