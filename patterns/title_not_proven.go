package patterns

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"e2e-review/scanner"
	"e2e-review/scanner/finding"
	"e2e-review/scanner/model"
)

var titleNotProven = &scanner.Pattern{
	Rule: finding.Rule{
		ID: "#1", Name: "title-not-proven", Severity: finding.P0,
		Title:  "Title promises an outcome that nothing checks",
		Fix:    "Assert the outcome that the title names, or retitle the test to say what it checks.",
		Checks: []string{"V1"},
	},
	Yields: true,
	Test:   checkTitle,
}

func checkTitle(pass *scanner.Pass, test *model.Test) {
	if test.MustFail || isSetupProject(test) || missingThenOf(test) != nil {
		return
	}
	proofs := slices.Concat(test.Proofs(), standingProofs(test))
	if len(proofs) == 0 {
		reportProofFree(pass, test)
	} else if test.Promise().English && !slices.ContainsFunc(proofs, showsAnything) {
		if gap := unprovenPart(test, proofs); gap != "" {
			pass.Report(scanner.Hit{
				Test: test, Message: gap, Notes: notesOn(proofs, "checks something else"),
				Question: "Would one of these checks fail if the outcome in the title broke?",
			})
		}
	}
}

// standingProofs gives the proofs that hooks and automatic fixtures run after every test.
func standingProofs(test *model.Test) []*model.Step {
	var proofs []*model.Step
	for step := range test.Steps() {
		if step.Run != test.Body && step.IsCleanUp() && step.Kind == model.Assertion && step.IsProof() {
			proofs = append(proofs, step)
		}
	}
	return proofs
}

// showsAnything reports whether a proof may show any outcome at all, whatever its words.
func showsAnything(proof *model.Step) bool {
	return proof.Check == model.LooksSame || proof.Check == model.MatchesAria || proof.Kind == model.Opaque && seesApp(proof)
}

func reportProofFree(pass *scanner.Pass, test *model.Test) {
	title, actions := test.Promise(), test.Actions()
	isEmpty := len(test.Body.Steps) == 1
	if title.PromisesOnlyLoading() && !isEmpty || isEmpty && test.Skipped {
		return
	}
	hit := scanner.Hit{Test: test, Message: "Nothing in this test or its helpers checks an outcome, so it passes whatever the page shows."}
	setUp := slices.DeleteFunc(slices.Collect(test.Steps()), func(s *model.Step) bool { return s.Run == test.Body || s.IsCleanUp() || !s.IsProof() })
	switch {
	case len(title.Met(model.WordsOf(setUp))) > len(title.Topics)/2 && len(actions) == 0 && len(setUp) > 0:
		hit.Question = "Only its hooks and fixtures check anything. Do they show what this title promises?"
	case isEmpty:
		hit.Message = "The test does nothing, and passes."
	case len(actions) > 0:
		hit.Message = "The test acts but checks nothing, so it passes as long as the elements that it acts on exist."
		if !title.PromisesSight() || len(title.Met(model.WordsOf(actions))) == len(title.Topics) {
			hit.Question = "Is being able to perform these actions all that the title promises?"
		}
	case slices.ContainsFunc(test.Body.Steps, func(s *model.Step) bool { return s.Strength() == model.Presence }):
		hit.Question = "Is the presence of the elements that it reads all that the title promises?"
	case slices.ContainsFunc(test.Body.Steps, func(s *model.Step) bool { return s.Strength() == model.Trivial }):
		hit.Message = "The only check holds on any page, an error page included."
	}
	pass.Report(hit)
}

// unprovenPart says which part of the title no proof addresses, or gives "".
func unprovenPart(test *model.Test, proofs []*model.Step) string {
	title := test.Promise()
	words := model.WordsOf(proofs)
	for _, outcome := range title.Outcomes {
		if outcome.ProvedBy == nil || title.Steady || slices.ContainsFunc(proofs, outcome.ProvedBy) {
			continue
		}
		if outcome.Name != "redirect" || !words.HasAny(title.After(outcome.Promises)) {
			return fmt.Sprintf("The title promises %s, but no check looks at %s.", article(outcome.Name), outcome.Needs)
		}
	}
	if excuse := excusingAlternative(title, proofs); excuse != nil {
		return fmt.Sprintf("The check accepts `%s` in place of the outcome in the title.", snippet(excuse.Node))
	}
	if title.PromisesOnlyLoading() {
		return ""
	}
	return unmetTopics(test, proofs)
}

// excusingAlternative finds, in `errorShown || pageLoaded`, the operand that has nothing to do with the title.
func excusingAlternative(title *model.Title, proofs []*model.Step) *model.Value {
	last := proofs[len(proofs)-1]
	if last.Kind != model.Assertion || last.Negated || last.Predicate() == nil {
		return nil
	}
	terms := last.Predicate().Terms("||")
	for _, term := range terms {
		if read := term.Sample(); len(terms) > 1 && read != nil && read.Element().IsLayout() && len(title.Met(model.StemsOf(read.Key()))) == 0 {
			return term
		}
	}
	return nil
}

func unmetTopics(test *model.Test, proofs []*model.Step) string {
	title := test.Promise()
	words := model.WordsOf(proofs)
	if len(title.Topics) == 0 || slices.ContainsFunc(proofs, func(s *model.Step) bool { return s.Kind == model.Opaque && seesApp(s) }) {
		return ""
	}
	if len(title.Met(words)) == 0 && !slices.ContainsFunc(proofs, isSpecific) {
		return "The checks show only that parts of the page are there, and none of them is about what the title names."
	}
	if title.PromisesSight() && len(title.Parts) > 1 && len(proofs) < len(title.Parts) {
		for _, part := range title.Parts {
			if len(part) > 0 && !slices.ContainsFunc(part, model.WordsOf(test.Body.Steps[1:]).Has) {
				return "The title names several things, and one of them is never checked."
			}
		}
	}
	return ""
}

// isSpecific reports whether a proof could tell one state of a page from another.
func isSpecific(proof *model.Step) bool {
	return proof.Kind != model.Opaque && (!proof.IsMerePresence() || !proof.Element().IsLayout())
}

func article(noun string) string {
	if strings.ContainsAny(noun[:1], "aeiou") {
		return "an " + noun
	}
	return "a " + noun
}

// isSetupProject reports whether a test exists to prepare others.
func isSetupProject(test *model.Test) bool {
	words := model.StemsOf(path.Base(test.Node.Path()) + " " + test.Declaration.Node.Callee().Text())
	return words.HasAny(setUpWords) || slices.ContainsFunc(test.Body.Steps, func(s *model.Step) bool { return s.Name == "storageState" })
}

var setUpWords = model.StemsOf("setup teardown seed")
