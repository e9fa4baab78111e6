package patterns

import (
	"slices"

	"e2e-review/scanner"
	"e2e-review/scanner/finding"
	"e2e-review/scanner/model"
	"e2e-review/scanner/source"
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
	if pass.Unit.DefinesSteps {
		checkStep(pass, test)
	} else if hit := titleNotProvenIn(test); hit != nil && !promisesNoCheck(test) && missingThenOf(test) == nil {
		pass.Report(*hit)
	}
}

// checkStep reports a Then step that checks nothing. Any keyword matches any step, so one that acts may be meant to
// leave the check to the next.
func checkStep(pass *scanner.Pass, step *model.Test) {
	onlyLooks := !slices.ContainsFunc(step.Body.Steps, func(s *model.Step) bool {
		return s.InFlow() && slices.Contains(stepsThatAct, s.Kind)
	})
	if onlyLooks && len(step.Proofs()) == 0 && !step.Skipped {
		hit := scanner.Hit{Test: step, Message: "This `Then` step checks nothing, so its scenarios pass whatever the page shows."}
		if slices.ContainsFunc(step.Body.Steps, model.OfKind(model.Read, model.Query, model.Command, model.Script)) {
			hit.Question = "Does it only gather something that a later step checks?"
		}
		pass.Report(hit)
	}
}

var stepsThatAct = []model.StepKind{
	model.Action, model.Navigation, model.Request, model.Sleep, model.Settle, model.Intercept, model.Listen, model.Mutation, model.Skip,
}

func titleNotProvenIn(test *model.Test) *scanner.Hit {
	if test.HasOutcomeProof(showsAnything) {
		return nil
	}
	standing := standingProofs(test)
	proofs := slices.Concat(test.Proofs(), standing)
	if len(proofs) == 0 {
		return proofFree(test)
	}
	if outcome := slices.Concat(test.OutcomeProofs(), standing); len(outcome) > 0 {
		proofs = outcome
	} else if !test.Promise().PromisesOnlyLoading() && !slices.ContainsFunc(proofs, showsAnything) && len(test.Actions()) > 0 {
		return &scanner.Hit{
			Test: test, Message: "Only the test's preparation is checked, and nothing after it.", Notes: notesOn(proofs, "preparation"),
			Question: "Does one of these calls check the outcome in the title?",
		}
	}
	if !test.Promise().English || test.Skipped || slices.ContainsFunc(proofs, showsAnything) {
		return nil
	}
	for _, find := range titleGaps {
		if gap := find(test, proofs); gap != "" {
			return &scanner.Hit{
				Test: test, Message: gap, Notes: notesOn(proofs, "checks something else"),
				Question: "Would one of these checks fail if the outcome in the title broke?",
			}
		}
	}
	return nil
}

// standingProofs gives the proofs that hooks and automatic fixtures run after every test.
func standingProofs(test *model.Test) []*model.Step {
	var proofs []*model.Step
	for _, run := range slices.Concat(test.Before, test.After) {
		proofs = append(proofs, cleanUpChecks.In(run.Steps)...)
	}
	return proofs
}

var cleanUpChecks = model.NewFilter(func(s *model.Step) bool {
	return s.IsCleanUp() && (s.Kind == model.Assertion || s.Kind == model.Opaque && hasCheckingWord(s)) && s.IsProof()
})

func hasCheckingWord(s *model.Step) bool { return s.Words().HasAny(checkingWords) }

// showsAnything reports whether a proof may show any outcome at all, whatever its words.
func showsAnything(proof *model.Step) bool {
	return proof.Check == model.LooksSame || proof.Check == model.MatchesAria || proof.Kind == model.Opaque && proof.MayBeCheck()
}

func proofFree(test *model.Test) *scanner.Hit {
	title, actions := test.Promise(), test.Actions()
	isEmpty := len(test.Body.Steps) == 1
	if title.PromisesOnlyLoading() && !isEmpty || isEmpty && test.Skipped {
		return nil
	}
	hit := scanner.Hit{Test: test, Message: "Nothing in this test or its helpers checks an outcome, so it passes whatever the page shows."}
	setUp := slices.DeleteFunc(slices.Collect(test.Steps()), func(s *model.Step) bool { return s.Run == test.Body || s.IsCleanUp() || !s.IsProof() })
	switch {
	case len(title.Met(model.WordsOf(setUp))) > len(title.Topics)/2 && len(actions) == 0 && len(setUp) > 0:
		hit.Question = "Only its hooks and fixtures check anything. Do they show what this title promises?"
	case slices.ContainsFunc(test.Body.Steps, func(s *model.Step) bool { return s.Kind == model.Assertion && s.In(model.InEvent) }):
		hit.Message = "The only assertions are in a listener or a route handler, so the test passes when that is never called."
		hit.Question = "Does something else fail the test when the event does not come?"
	case isEmpty:
		hit.Message = "The test does nothing, and passes."
	case !title.PromisesSight() && len(title.Outcomes) == 0 && !title.Words.HasAny(checkingWords) && slices.ContainsFunc(test.Body.Steps, func(s *model.Step) bool { return s.Name == "screenshot" }):
		hit.Question = "Is this test there only to take screenshots?"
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
	return &hit
}

var (
	checkingWords = model.StemsOf("assert expect verify check snapshot screenshot visual axe")
	pictureWords  = model.StemsOf("screenshot snapshot")
)

// promisesNoCheck reports whether a test is there to fail, to prepare others, or to take a picture that is compared
// elsewhere.
func promisesNoCheck(test *model.Test) bool {
	return test.MustFail || isSetupProject(test) || test.Promise().Words.HasAny(pictureWords) && len(test.Body.Steps) > 1
}

var setUpName = source.Regexp(`(?i)(^|[./_-])(setup|teardown)\.[cm]?[jt]sx?$|(^|/)seed\.spec\.|^(setup|teardown)$`)

func isSetUpName(name string) bool {
	return source.HoldsAnyFold(name, "setup", "teardown", "seed") && setUpName().MatchString(name)
}

// isSetupProject reports whether a test exists to prepare others, by Playwright's conventions for naming those.
func isSetupProject(test *model.Test) bool {
	return isSetUpName(test.Node.Path()) || isSetUpName(test.Declaration.Node.Callee().Text()) ||
		slices.ContainsFunc(test.Body.Steps, func(s *model.Step) bool { return s.Name == "storageState" })
}
