package patterns

import (
	"slices"

	"e2e-review/patterns/hits"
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
		Traits: finding.Traits{MissingProof: true},
	},
	Test: checkTitle,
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
	if step.Skipped || slices.ContainsFunc(step.Body.Steps, stepsThatAct) || len(step.Proofs()) > 0 {
		return
	}
	hit := scanner.Hit{Test: step, Message: "This `Then` step checks nothing, so it passes whatever the page shows."}
	if slices.ContainsFunc(step.Body.Steps, model.OfKind(model.Read, model.Query, model.Command, model.Script)) {
		hit.Question = "Does it only gather something that a later step checks?"
	}
	pass.Report(hit)
}

var stepsThatAct = model.OfKind(model.Action, model.Navigation, model.Request, model.Sleep, model.Settle, model.Intercept, model.Listen, model.Mutation, model.Skip)

func titleNotProvenIn(test *model.Test) *scanner.Hit {
	if test.HasOutcomeProof(showsAnything) {
		return nil
	}
	afterEach := proofsAfterEach(test)
	proofs := slices.Concat(test.Proofs(), afterEach)
	if len(test.OutcomeProofs()) == 0 && slices.ContainsFunc(test.Actions(), test.LooksAtOutcome) {
		return nil
	} else if len(proofs) == 0 {
		hit := hitWithoutProof(test)
		if hit == nil || len(test.Actions()) == 0 && !slices.ContainsFunc(test.Body.Steps, isReload) {
			return hit
		}
		return new(hits.UnlessCarriedOn(*hit, test))
	}
	if outcome := slices.Concat(test.OutcomeProofs(), afterEach); len(outcome) > 0 {
		proofs = outcome
	} else if !test.Promise().PromisesOnlyLoading() && !slices.ContainsFunc(proofs, showsAnything) && len(test.Actions()) > 0 {
		return new(hits.UnlessCarriedOn(scanner.Hit{
			Test: test, Message: "Only the test's preparation is checked, and nothing after it.", Notes: hits.Notes(proofs, "preparation"),
			Question: "Does one of these calls check the outcome in the title?",
		}, test))
	}
	if !test.Promise().English || test.Skipped || slices.ContainsFunc(proofs, showsAnything) {
		return nil
	}
	for _, find := range titleGaps {
		if gap := find(test, proofs); gap != "" {
			return &scanner.Hit{
				Test: test, Message: gap, Notes: hits.Notes(proofs, "checks something else"),
				Question: "Would one of these checks fail if the outcome in the title broke?",
			}
		}
	}
	return nil
}

func isReload(s *model.Step) bool { return s.Kind == model.Navigation && s.Name == "reload" }

// proofsAfterEach gives the proofs that hooks and automatic fixtures run after every test.
func proofsAfterEach(test *model.Test) []*model.Step {
	return append(cleanUpChecks.InAll(test.Before), cleanUpChecks.InAll(test.After)...)
}

var cleanUpChecks = model.NewFilter(func(s *model.Step) bool {
	return s.IsCleanUp() && (s.Kind == model.Assertion || hasCheckingName(s)) && s.IsProof()
})

func hasCheckingName(s *model.Step) bool {
	return s.Kind == model.Opaque && s.Words().HasAny(checkingWords)
}

// showsAnything reports whether a proof may show any outcome at all, whatever its words.
func showsAnything(proof *model.Step) bool {
	return proof.Check == model.LooksSame || proof.Check == model.MatchesAria || proof.Kind == model.Opaque && proof.MayBeCheck()
}

var setUpProofs = model.NewFilter(func(s *model.Step) bool { return !s.IsCleanUp() && s.IsProof() })

const onlyOpens = "Does the title promise no more than that the page opens?"

func hitWithoutProof(test *model.Test) *scanner.Hit {
	title, actions := test.Promise(), test.Actions()
	has := func(matches func(*model.Step) bool) bool { return slices.ContainsFunc(test.Body.Steps, matches) }
	isEmpty := every(test.Body.Steps[1:], func(s *model.Step) bool { return s.Kind == model.Skip && s.AlwaysSkips() })
	switch {
	case isEmpty:
		if test.Skipped || onlyCarriesHook(test) {
			return nil
		}
	case title.IsSmoke() && !has(looksForMore), has(model.OfKind(model.Script)) && has(checksHelperFinished):
		return nil
	case len(actions) == 0 && has(isCheckedBySkip):
		return nil // it is not green without the element, and #5d says what it is instead
	}
	hit := scanner.Hit{Test: test, Message: "Nothing in this test or its helpers checks an outcome, so it passes whatever the page shows."}
	setUp := slices.Concat(setUpProofs.InAll(test.Before), setUpProofs.InAll(test.After))
	namesNoCheck := !title.PromisesSight() && len(title.Outcomes) == 0 && !title.Words.HasAny(checkingWords)
	switch {
	case len(actions) == 0 && len(title.Met(model.WordsOf(setUp))) > len(title.Topics)/2:
		hit.Question = "Only its hooks and fixtures check anything. Do they show what this title promises?"
	case has(func(s *model.Step) bool { return s.Kind == model.Assertion && s.In(model.InEvent) }):
		hit.Message = "The only assertions are in a listener or a route handler, so the test passes when that is never called."
		hit.Question = "Does something else fail the test when the event does not come?"
	case isEmpty:
		hit.Message = "The test does nothing, and passes."
		if test.Declaration.IsConditional() {
			hit.Question = "Does it only stand in for tests that cannot run under this condition?"
		}
	case namesNoCheck && has((*model.Step).IsScreenshot):
		if !has(looksForMore) {
			return nil // a tour that takes pictures
		}
		hit.Question = "Is this test there only to take screenshots?"
	case test.HasStep((*model.Step).WritesFile):
		hit.Question = "Is this test there only to write a file?"
	case len(actions) > 0:
		hit.Message = "The test acts but checks nothing, so it passes as long as the elements that it acts on exist."
		last := actions[len(actions)-1]
		mayLook := slices.ContainsFunc(actions[min(1, len(actions)-1):], (*model.Step).ClicksText) || promisesOnlyGesture(test, last) || len(title.Met(model.WordsOf(actions))) == len(title.Topics)
		if mayLook || !title.PromisesSight() {
			hit.Question = "Is being able to perform these actions all that the title promises?"
		}
	case has(func(s *model.Step) bool { return s.Strength() == model.Presence }):
		hit.Question = "Is the presence of the elements that it reads all that the title promises?"
	case title.PromisesOnlyLoading():
		hit.Question = onlyOpens
	case has(func(s *model.Step) bool { return s.Strength() == model.Trivial }):
		hit.Message = "The only check holds on any page, an error page included."
		if !title.English {
			hit.Question = onlyOpens
		}
	}
	return &hit
}

func isCheckedBySkip(s *model.Step) bool { return s.RepeatsCondition() && s.Cover().By.Is(model.Skip) }

// looksForMore reports whether a step asks if some element is there, and accepts that it is not.
func looksForMore(s *model.Step) bool {
	isOwnRead := s.Kind == model.Read && s.InFlow() && s.Site() == s
	return isOwnRead && s.Intent() == model.NoProof && s.Element() != nil
}

// checksHelperFinished reports whether a step asserts the constant that a helper gives once its work has not thrown.
func checksHelperFinished(s *model.Step) bool {
	return s.Kind == model.Assertion && s.Subject.IsTrue() && !s.Run.Function.Contains(s.Subject.Node)
}

// onlyCarriesHook reports whether a test is there so that the runner runs a hook which does some work for it alone.
func onlyCarriesHook(test *model.Test) bool {
	return slices.ContainsFunc(slices.Concat(test.Before, test.After), func(hook *model.Run) bool {
		isOwn := len(hook.Tests) == 1 && hook.Function.Tree() == test.Node.Tree()
		return isOwn && slices.ContainsFunc(hook.Steps, model.OfKind(model.Request, model.Action, model.Opaque))
	})
}

var (
	checkingWords = slices.Concat(model.CheckVerbs, pictureWords, model.StemsOf("visual axe"))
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
