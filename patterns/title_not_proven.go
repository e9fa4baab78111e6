package patterns

import (
	"fmt"
	"slices"
	"strings"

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
	hit := scanner.Hit{Test: step, Message: "This `Then` step checks nothing, so its scenarios pass whatever the page shows."}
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
	if len(proofs) == 0 {
		return hitWithoutProof(test)
	}
	if outcome := slices.Concat(test.OutcomeProofs(), afterEach); len(outcome) > 0 {
		proofs = outcome
	} else if !test.Promise().PromisesOnlyLoading() && !slices.ContainsFunc(proofs, showsAnything) && len(test.Actions()) > 0 {
		return &scanner.Hit{
			Test: test, Message: "Only the test's preparation is checked, and nothing after it.", Notes: hits.Notes(proofs, "preparation"),
			Question: "Does one of these calls check the outcome in the title?",
		}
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

func hitWithoutProof(test *model.Test) *scanner.Hit {
	title, actions := test.Promise(), test.Actions()
	isEmpty := len(test.Body.Steps) == 1
	if title.PromisesOnlyLoading() && !isEmpty || isEmpty && test.Skipped {
		return nil
	}
	hit := scanner.Hit{Test: test, Message: "Nothing in this test or its helpers checks an outcome, so it passes whatever the page shows."}
	setUp := slices.Concat(setUpProofs.InAll(test.Before), setUpProofs.InAll(test.After))
	switch {
	case len(actions) == 0 && len(title.Met(model.WordsOf(setUp))) > len(title.Topics)/2:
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

// titleGaps each say which part of a title the proofs do not address, or give "".
var titleGaps = []func(*model.Test, []*model.Step) string{
	wrongSortOfProof, alwaysTrueAlternative, extraStatus, nothingAfterReload, uncheckedPart, uncheckedObject,
	unassertedRead,
}

func wrongSortOfProof(test *model.Test, proofs []*model.Step) string {
	title := test.Promise()
	for _, outcome := range title.Outcomes {
		if outcome.ProvedBy == nil || title.Steady || slices.ContainsFunc(proofs, outcome.ProvedBy) {
			continue
		}
		reachesDestination := slices.ContainsFunc(title.After(outcome.Promises), model.WordsOf(proofs).Has) ||
			slices.ContainsFunc(proofs, func(proof *model.Step) bool { return !test.IsGeneric(proof) })
		if outcome.Name != "redirect" || !reachesDestination {
			return fmt.Sprintf("The title promises %s, but no check looks at %s.", withArticle(outcome.Name), outcome.Needs)
		}
	}
	return ""
}

// alwaysTrueAlternative finds, in `errorShown || pageLoaded`, the operand that holds on any page.
func alwaysTrueAlternative(test *model.Test, proofs []*model.Step) string {
	last := proofs[len(proofs)-1]
	if last.Kind != model.Assertion || last.Negated || last.Predicate() == nil || test.Promise().PromisesOnlyLoading() {
		return ""
	}
	terms := last.Predicate().Terms("||")
	for _, term := range terms {
		read := term.Tested().Sample()
		if len(terms) == 1 || term.Op == model.Unary || read == nil || read.Element() == nil {
			continue
		}
		if isUnrelatedToTitle(test, read) && !namesObject(test, read) {
			return fmt.Sprintf("The check also accepts `%s`, which holds whether or not the outcome in the title does.", hits.Snippet(read.Node))
		}
	}
	return ""
}

var failureWords = model.StemsOf("error fail failure invalid")

// isUnrelatedToTitle reports whether seeing an element says nothing of the title: it is always there, or it shows a failure
// Where the title promises none.
func isUnrelatedToTitle(test *model.Test, read *model.Step) bool {
	title := test.Promise()
	allowsFailure := title.Words.HasAny(failureWords) || title.Steady || title.Promises("error")
	return test.IsAlwaysThere(read.Element()) || !allowsFailure && model.StemsOf(read.Key()).HasAny(failureWords)
}

func namesObject(test *model.Test, read *model.Step) bool {
	return slices.ContainsFunc(test.Promise().Object(), model.StemsOf(read.Key()).Has)
}

// unassertedRead finds a test that reads what its title names, only to log it.
func unassertedRead(test *model.Test, proofs []*model.Step) string {
	title := test.Promise()
	for _, read := range model.Select(test.Body.Steps, model.OfKind(model.Read)) {
		isUnused := read.Result.Use == 0 && read.Element() != nil && test.Node.Contains(read.Node)
		if isUnused && !read.In(model.InHandler) && namesObject(test, read) && !isUsedByLaterStep(read) {
			exact := model.Select(proofs, func(proof *model.Step) bool { return !proof.IsVague() && proof.Kind == model.Assertion })
			if title.IsMetBy(model.WordsOf(exact)) {
				return ""
			}
			return fmt.Sprintf("`%s` reads what the title is about, and nothing asserts it.", hits.Snippet(read.Node))
		}
	}
	return ""
}

func isUsedByLaterStep(read *model.Step) bool {
	return slices.ContainsFunc(read.Following(), func(later *model.Step) bool {
		return later.Kind <= model.Request && slices.Contains(slices.Concat(later.Subject.Sources(), later.Arg(0).Sources()), read.Result)
	})
}

var statusInTitle = source.Regexp(`\b[2-5]\d\d\b`)

func extraStatus(test *model.Test, proofs []*model.Step) string {
	named := statusInTitle().FindAllString(test.Title, -1)
	if len(named) != 1 {
		return ""
	}
	for _, proof := range proofs {
		list, _ := proof.AcceptedList()
		if len(list) > 1 && !proof.Negated && slices.ContainsFunc(list, func(status *model.Value) bool { return status.Pattern() == named[0] }) {
			return fmt.Sprintf("The title promises status %s, but the check accepts others too.", named[0])
		}
	}
	return ""
}

var (
	reloading = model.StemsOf("reload refresh")
	history   = source.Regexp(`(?i)browser('s)? (back|history)|back ?(/|and) ?forward`)
)

// nothingAfterReload finds a test that does not do the reload in its title, or looks at nothing particular after it.
func nothingAfterReload(test *model.Test, proofs []*model.Step) string {
	title := test.Promise()
	if source.HoldsAnyFold(test.Title, "back", "history") && history().MatchString(test.Title) {
		steps := model.Select(test.Body.Steps, model.OfKind(model.Navigation, model.Script, model.Opaque))
		if !model.WordsOf(steps).HasAny(model.StemsOf("back forward go history")) {
			return "The title is about the browser's history, which the test never uses."
		}
	} else if !title.Words.HasAny(reloading) {
		return ""
	}
	steps := model.Select(test.Body.Steps, model.OfKind(model.Navigation))
	lasting := slices.IndexFunc(title.Outcomes, func(outcome *model.Outcome) bool { return outcome.AfterReload })
	if lasting < 0 || len(steps) == 0 {
		return ""
	}
	after := model.Select(proofs, func(proof *model.Step) bool { return proof.After(steps[len(steps)-1]) })
	if slices.ContainsFunc(after, func(proof *model.Step) bool {
		return !proof.IsVague() || proof.Observed() != nil && !test.IsGeneric(proof) && showsOwnData(test, proof)
	}) {
		return ""
	}
	return "After the page is loaded again, the checks show only that parts of it are there, not that anything was kept."
}

// showsOwnData reports whether a proof looks for a particular text or for something that the title names.
func showsOwnData(test *model.Test, proof *model.Step) bool {
	key := proof.Observed().Describe()
	return test.Promise().IsMetBy(model.StemsOf(key)) || proof.Observed().SeeksText() || strings.Contains(key, model.Hole)
}

// uncheckedPart finds "X and Y" with only X checked.
func uncheckedPart(test *model.Test, proofs []*model.Step) string {
	title := test.Promise()
	if !title.PromisesSight() || len(proofs) >= len(title.Parts) {
		return ""
	}
	words := model.WordsOf(test.Body.Steps[1:])
	for _, part := range title.Parts {
		if len(part) > 0 && !slices.ContainsFunc(part, words.Has) {
			return "The title names several things, and one of them is never checked."
		}
	}
	return ""
}

// uncheckedObject finds a test that shows only that things are there, none of them the one that its title promises.
func uncheckedObject(test *model.Test, proofs []*model.Step) string {
	title := test.Promise()
	object := title.Object()
	switch {
	case len(object) == 0, title.PromisesOnlyLoading(), title.Steady:
		return ""
	case slices.ContainsFunc(title.Outcomes, func(outcome *model.Outcome) bool { return outcome.ProvedBy != nil }):
		return "" // wrongSortOfProof judges it
	case len(test.PromisedActions()) > 0, len(title.Outcomes) > 0 && len(test.Actions()) > 1:
		return ""
	case slices.ContainsFunc(proofs, func(proof *model.Step) bool { return !proof.IsVague() }), slices.ContainsFunc(object, model.WordsOf(proofs).Has):
		return ""
	}
	// Several particular things, or one that an action brings up, may be the title's object in other words.
	particular := model.Select(proofs, func(proof *model.Step) bool { return !test.IsGeneric(proof) })
	paraphrases := func(proof *model.Step) bool {
		return proof.Observed().SeeksText() && !title.IsMetBy(model.StemsOf(strings.Join(proof.Observed().Names(), " ")))
	}
	if len(particular) > 2 || slices.ContainsFunc(particular, paraphrases) || len(particular) > 0 && slices.ContainsFunc(object, model.WordsOf(model.Select(test.Body.Steps, model.OfKind(model.Action, model.Navigation, model.Intercept))).Has) {
		return ""
	}
	return "The checks show only that parts of the page are there, and none of them is what the title promises."
}

func withArticle(noun string) string {
	if strings.ContainsAny(noun[:1], "aeiou") {
		return "an " + noun
	}
	return "a " + noun
}
