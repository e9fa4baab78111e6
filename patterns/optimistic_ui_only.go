package patterns

import (
	"fmt"
	"slices"

	"e2e-review/patterns/gestures"
	"e2e-review/scanner"
	"e2e-review/scanner/app"
	"e2e-review/scanner/finding"
	"e2e-review/scanner/model"
)

var optimisticUIOnly = &scanner.Pattern{
	Rule: finding.Rule{
		ID: "#22", Name: "optimistic-ui-only", Severity: finding.P1,
		Title:  "Only the optimistic update is checked",
		Fix:    "Wait for the write's response and check it, or reload before asserting.",
		Checks: []string{"V4"},
	},
	WholeTests: true,
	Asks:       []any{optimisticWrite{}},
	Test:       checkOptimisticProof,
}

func checkOptimisticProof(pass *scanner.Pass, test *model.Test) {
	actions := model.Select(test.Body.Steps, func(s *model.Step) bool { return s.Kind == model.Action && s.InFlow() && !s.IsCleanUp() })
	if len(actions) == 0 {
		return
	}
	// A later action may lead to a view that shows what the server has.
	action := actions[len(actions)-1]
	gesture, ok := gestures.Of(action)
	if title := test.Promise().Words; !ok || title.HasAny(pendingStateWords) || gestures.OnlyBrowses(title) {
		return
	}
	if navigations.FirstOf(test) == nil || looksBeyondScreen(test, action) {
		return
	}
	proofs := model.Select(action.ProofsAfter(), func(s *model.Step) bool { return !s.Element().IsLayout() })
	if len(proofs) == 0 {
		return
	}
	question := optimisticWrite{Gesture: gesture, Stubs: test.Stubs()}
	question.TitleNamesChange = test.Promise().Words.HasAny(changeWords) && !test.Promise().PromisesSight()
	question.NamesChange = slices.Concat(test.Promise().Words, model.StemsOf(gesture.Target.Text)).HasAny(changeWords)
	for _, proof := range proofs {
		question.Sought = append(question.Sought, proof.SoughtTexts()...)
		question.Words = append(question.Words, model.StemsOf(proof.Key())...)
	}
	for _, each := range actions {
		question.Given = append(question.Given, each.Key())
	}
	pass.Report(scanner.Hit{Step: action, At: action.Site().Node, Ask: question})
}

// pendingStateWords mark a title that promises what is shown while the request is under way, or once it has failed.
var pendingStateWords = model.StemsOf("optimistic optimistically immediately instantly rollback revert offline spinner")

var changeWords = slices.Concat(gestures.WritingWords, model.StemsOf("toggle check uncheck enable disable edit change move reorder pin favorite favourite "+
	"bookmark subscribe unsubscribe unlike unstar unfollow upvote react rate read dismiss resolve accept approve assign comment reply increase decrease quantity"))

// checksAside finds the stubs and listeners that assert, and the assertions of a clean-up outside the test's body.
var checksAside = model.NewFilter(func(s *model.Step) bool {
	if s.Kind == model.Intercept || s.Kind == model.Listen {
		return s.HoldsAny(model.Assertion)
	}
	return s.Run.Kind != model.Body && s.IsCleanUp() && s.Kind == model.Assertion
})

// looksBeyondScreen reports whether a test may learn, after an action, what became of its request.
func looksBeyondScreen(test *model.Test, action *model.Step) bool {
	return checksAside.FirstOf(test) != nil || slices.ContainsFunc(action.Run.Steps, func(s *model.Step) bool {
		if !s.InFlow() {
			return false
		}
		switch s.Kind {
		case model.Navigation, model.Request:
			return s.After(action)
		case model.Opaque:
			return s.After(action) && s.MayBeCheck()
		case model.Wait, model.Assertion:
			return s.After(action) && s.Element() == nil && s.Check != model.Passes && !isReadFromScreen(s.Subject)
		}
		return false
	})
}

func isReadFromScreen(v *model.Value) bool {
	return v.HasSource(func(part *model.Value) bool { return part.Is(model.Locator) || part.Is(model.Element) })
}

// optimisticWrite asks whether an action's handler shows, before its write is answered, what the test then checks.
type optimisticWrite struct {
	Gesture app.Gesture
	Stubs   []model.Stub
	Sought  []string    // the texts that the proofs look for
	Words   model.Words // the stems in the code of the proofs
	Given   []string    // the test's actions, with what they type
	// NamesChange means that the title or the control speaks of changing data, which makes a large app worth a search.
	NamesChange bool
	// TitleNamesChange means that the title promises the change itself, and not that something is shown.
	TitleNamesChange bool
}

func (q optimisticWrite) SearchTerms() []string { return []string{q.Gesture.Target.Text} }

func (q optimisticWrite) Answer(session *scanner.Session) scanner.Answer {
	if !q.NamesChange && !session.App().IsSmall() {
		return scanner.Answer{}
	}
	effect := session.App().EffectOf(q.Gesture)
	if !effect.Element.Exists() {
		return gestures.Unlinked(session)
	}
	// An early change counts only if the proofs name it, when it shows a fixed text or other changes follow the answer.
	early := slices.DeleteFunc(slices.Clone(effect.Early), func(change app.Change) bool {
		return (change.Text != "" || len(effect.Late) > 0 && change.State != app.Cache) && !q.isChecked(change)
	})
	if len(early) == 0 || q.needsAnswer(effect) {
		return scanner.Answer{}
	}
	answer := scanner.Answer{
		Message: fmt.Sprintf("The handler updates the screen without waiting for %s, and the test checks only the screen. It passes when nothing is saved.", gestures.DescribeWrite(effect.Write)),
		Evidence: slices.Concat(session.Cite(effect.Element, "the element"), session.Cite(early[0].At, "changes the screen without the answer"),
			session.Cite(effect.Write.At, "sends the write")),
	}
	switch {
	case !effect.Unique:
		answer.Question = "Several elements fit this locator. Is this the one that the test acts on?"
	case len(effect.Late) > 0:
		answer.Question = "The handler changes more once the answer has come. Does the test see any of that?"
	case !q.TitleNamesChange:
		answer.Question = "Is the title about what is saved, or only about what is shown?"
	}
	return answer
}

// needsAnswer reports whether the test may be looking at something that only the write's answer brings.
func (q optimisticWrite) needsAnswer(effect app.Effect) bool {
	for _, stub := range q.Stubs {
		if stub.MayCatch(effect.Write.Method, effect.Write.URL) && (stub.Fails || slices.ContainsFunc(q.Sought, func(text string) bool {
			return len(text) > 3 && model.SharesText(stub.Texts, text) && !model.SharesText(q.Given, text)
		})) {
			return true
		}
	}
	return slices.ContainsFunc(effect.Late, func(change app.Change) bool { return change.State == app.Address || q.isChecked(change) })
}

func (q optimisticWrite) isChecked(change app.Change) bool {
	if change.Text != "" && model.SharesText(q.Sought, change.Text) {
		return true
	}
	return slices.ContainsFunc(model.StemsOf(change.State), func(stem string) bool { return len(stem) > 3 && q.Words.Has(stem) })
}
