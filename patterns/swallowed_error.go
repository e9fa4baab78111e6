package patterns

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"e2e-review/patterns/hits"
	"e2e-review/patterns/repair"
	"e2e-review/scanner"
	"e2e-review/scanner/finding"
	"e2e-review/scanner/model"
)

var swallowedError = &scanner.Pattern{
	Rule: finding.Rule{
		ID: "#3", Name: "swallowed-error", Severity: finding.P0,
		Title:  "Failure swallowed before it reaches the runner",
		Fix:    "Remove the catch, or rethrow; if another outcome is acceptable too, assert that one in the handler.",
		Checks: []string{"V2"},
	},
	Repair:   repair.Swallowed,
	Explains: true,
	Spares:   true,
	On:       []model.StepKind{model.Assertion, model.Wait, model.Action, model.Throw, model.Listen},
	Step: func(pass *scanner.Pass, step *model.Step) {
		// A helper's callers decide whether it is clean-up, so only they report it.
		if step.IsCleanUp() || step.In(model.InBrowser) || step.Run.Kind == model.Standalone && len(pass.Unit.Tests) == 0 {
			return
		}
		if step.Kind == model.Listen {
			checkFailListener(pass, step)
		} else if step.Check == model.Passes {
			checkPassCallback(pass, step)
		} else if handler := step.SwallowedBy(); handler != nil {
			checkSwallowed(pass, step, handler)
		} else if step.Kind == model.Assertion {
			checkFallback(pass, step)
		}
	},
}

// checkFallback reports a test's own assertion whose failure is answered by a check that says less about the title.
func checkFallback(pass *scanner.Pass, step *model.Step) {
	test := step.Run.Test()
	for guarded, handler := range step.CaughtBy {
		if test == nil || !test.Node.Contains(handler.Node) || assertions.First(step.Run.Steps[guarded.Index:]) != step {
			return
		}
		fallback := assertions.In(handler.Inner())
		if handler.HoldsAny(model.Throw, model.Skip, model.Action, model.Navigation) || every(fallback, isAboutError(handler)) {
			return
		}
		tried := assertions.In(step.Run.Steps[guarded.Index:guarded.End])
		passedBefore := func(check *model.Step) bool { return len(assertionsByKey.Under(check.Key(), guarded.Preceding())) > 0 }
		losesTopic := !checks.Any(handler.Following()) && test.Promise().LosesTopic(model.WordsOf(tried), model.WordsOf(fallback))
		if losesTopic || every(fallback, passedBefore) {
			pass.Report(scanner.Hit{
				Step: step, Around: handler.Subject.Node, Notes: hits.Notes(fallback, "checked instead"),
				Message:  fmt.Sprintf("If this fails, the `%s` %s checks something else, and the test passes on that.", handler.Name, hits.Where(handler.Node, step.Node)),
				Question: "Does the handler's check show the outcome in the title too?", Fix: fixForHandler(step, handler),
			})
		}
		return
	}
}

func isAboutError(handler *model.Step) func(*model.Step) bool {
	return func(check *model.Step) bool {
		return check.Subject.HasSource(func(v *model.Value) bool { return v == handler.Subject })
	}
}

func checkSwallowed(pass *scanner.Pass, step, handler *model.Step) {
	if handler.IsProbe() || step.Element().IsWholePage() && step.Kind != model.Assertion {
		return
	}
	hit := scanner.Hit{
		Step: step, Around: handler.Subject.Node, Notes: []scanner.Note{{At: handler.Node, Text: "the failure ends here"}},
		Message: fmt.Sprintf("If `%s` fails, the `%s` %s takes the failure, and the test goes on as if it had passed.", hits.Snippet(step.Node), handler.Name, hits.Where(handler.Node, step.Node)),
		Fix:     fixForHandler(step, handler),
	}
	if slices.ContainsFunc(handler.Inner(), model.OfKind(model.Opaque)) {
		hit.Question = "Does the code that the handler calls rethrow the error?"
	}
	if step.Kind == model.Assertion {
		checkSwallowedAssertion(pass, hit, handler)
	} else if mayBeLastProof(step, handler) {
		hit.Question = cmp.Or(hit.Question, "No later check covers it. Is this step optional?")
		if step.Kind == model.Wait && step.HasCondition(isAppBranch) {
			hit.Also = []string{"#5a"}
		}
		pass.Report(hit)
	}
}

func checkSwallowedAssertion(pass *scanner.Pass, hit scanner.Hit, handler *model.Step) {
	step, recovers := hit.Step, handler.HoldsAny(model.Action, model.Navigation)
	isOptional := isOptionalStep(step, handler) || closesOptional(step)
	if isOptional || leadsToLaterAssertion(step, handler) || step.IsVacuous() || recovers && handler.HasProofAfter() {
		return
	}
	if recovers {
		hit.Question = cmp.Or(hit.Question, "Does the handler's fallback make up for the failed check?")
	}
	if hit = hits.Graded(hit); hit.Severity == "" && (onlyWaitsForStart(step, handler) || onlyWaitsForExit(step, handler)) {
		hit = hits.CoveredBy(hit, model.Cover{Reason: model.Preparation})
	}
	if hit.Severity == finding.P2 {
		hit.Question = "Is this check meant to be optional?"
	} else if isBlocking := hit.Severity == "" && hit.Question == ""; isBlocking && (isHelpersWait(step, handler) || waitsOutLoading(step)) {
		hit.Question = "Is this only a wait for the page to settle, which the callers' own checks cover?"
		if proof := step.ProofNext(); waitsOutLoading(step) || proof != nil && step.Frame().Holds(proof) { // the helper checks its work after all
			hit.Severity = finding.P2
		}
	} else if proof := cmp.Or(step.ProofNext(), step.Run.Test().ProofWithout(step)); proof != nil && proof.After(handler) {
		hit = hits.Doubted(hit, proof, "Is this check optional?")
	}
	pass.Report(hit)
}

// isHelpersWait reports whether a swallowed assertion is a helper's, and its caller goes on to check something.
func isHelpersWait(step, handler *model.Step) bool {
	return !step.Run.Function.Contains(step.Node) && (handler.HasProofAfter() || assertions.Any(handler.Site().Following()))
}

// waitsOutLoading reports whether a helper that does not act has seen the page, and then waits for something to go.
func waitsOutLoading(step *model.Step) bool {
	helper := step.Enclosing(model.Call)
	if helper == nil || !step.IsAbsence() || step.Run.Function.Contains(step.Node) {
		return false
	}
	earlier := step.Run.Steps[helper.Index:step.Index]
	return !model.Gestures.Any(earlier) && provingAssertions.Any(earlier)
}

// leadsToLaterAssertion reports whether a helper's assertion is on the way to a gesture and a further assertion that the
// same handler swallows. One handler is one fault, reported at the last of them.
func leadsToLaterAssertion(step, handler *model.Step) bool {
	guarded := handler.Subject.Step
	if step.Frame() == handler.Frame() || !guarded.Holds(step) {
		return false
	}
	gesture := model.Gestures.First(step.Run.Steps[step.Index:guarded.End])
	return gesture != nil && slices.ContainsFunc(assertions.In(step.Run.Steps[gesture.Index:guarded.End]), func(later *model.Step) bool {
		return later.SwallowedBy() == handler && !later.IsVacuous()
	})
}

// onlyWaitsForStart reports whether a look at an element comes before all that its test does and checks.
func onlyWaitsForStart(step, handler *model.Step) bool {
	test := step.Run.Test()
	if test == nil || !step.IsMerePresence() || model.Gestures.Any(step.Preceding()) {
		return false
	}
	first := model.Gestures.First(handler.Following())
	return first != nil && first.HasProofAfter() && !test.Promise().LosesTopic(step.Words(), test.ProofWords())
}

// onlyWaitsForExit reports whether a test waits for something to go that its title does not name, on the way to other checks.
func onlyWaitsForExit(step, handler *model.Step) bool {
	test, later := step.Run.Test(), assertions.In(handler.Following())
	if test == nil || !step.IsAbsence() || len(later) == 0 || handler.Subject.Step.Is(model.Try) {
		return false
	}
	return !test.Promise().IsMetBy(model.StemsOf(strings.Join(step.Element().Names(), " "))) && !slices.Contains(test.PromisedActions(), step.LastMove())
}

// mayBeLastProof reports whether a swallowed wait or action is one that nothing later makes up for.
func mayBeLastProof(step, handler *model.Step) bool {
	test := step.Run.Test()
	if test == nil || step.HasProofAfter() || holdsAssertion(handler) || step.In(model.InEvent) {
		return false
	}
	if step.Kind == model.Throw {
		return test.Node.Contains(step.Node)
	} else if step.Kind != model.Action { // a wait for a state that a gesture follows only gets the test ready
		isOwn := test.Node.Contains(step.Node) || model.Gestures.Any(step.Run.Steps[step.Site().Index:step.Index])
		return waitsForEvent(step) || isOwn && !model.Moves.Any(handler.Following())
	}
	isOptional := step.HasCondition(isAppBranch) || !test.Node.Contains(handler.Node)
	if isOptional && !slices.Contains(test.PromisedActions(), step) {
		return false
	}
	return !handler.HoldsAny(model.Action) && (len(test.Proofs()) == 0 || slices.Contains(test.PromisedActions(), step))
}

func fixForHandler(step, handler *model.Step) string {
	where := hits.Where(handler.Node, step.Node)
	switch {
	case strings.Contains(handler.Name, "finally"):
		return "Remove the `return` from the `finally` block " + where + "."
	case handler.Name == "race" || handler.Name == "any":
		return "Take the sleep out of the race " + where + ", and give the step a `timeout`."
	case strings.Contains(handler.Name, "allSettled"):
		return "Use `Promise.all` " + where + ", or assert that every result is fulfilled."
	case handler.Subject.Step.Is(model.Try):
		return "Move this step out of the `try`, or end the `catch` " + where + " with `throw`."
	}
	return "Remove the `.catch(...)` " + where + "; if the step needs longer, give it a `timeout`."
}

// holdsAssertion reports whether a handler also swallows an assertion, which is then the one to report.
func holdsAssertion(handler *model.Step) bool {
	return assertions.Any(handler.Subject.Step.Inner())
}

var assertions = model.NewFilter(model.OfKind(model.Assertion))

// isOptionalStep reports whether a look at an element only goes with an action that the title is not about, such as
// closing a banner, before the test's real checks.
func isOptionalStep(step, handler *model.Step) bool {
	if step.Check != model.IsVisible || !handler.HasProofAfter() {
		return false
	}
	last := model.Gestures.Last(handler.Subject.Step.Inner())
	if last == nil || last.Index < step.Index && !step.Negated {
		return false
	}
	test := step.Run.Test()
	return test == nil || !slices.ContainsFunc(test.PromisedActions(), handler.Subject.Step.Holds)
}

// closesOptional reports whether a helper waits for something to go that it has first had to look for.
func closesOptional(step *model.Step) bool {
	arm := step.Enclosing(model.Arm)
	if arm == nil || !step.IsAbsence() || step.Run.Test() != nil && step.Run.Function.Contains(step.Node) {
		return false
	}
	seen := model.SeenBy(arm.Subject)
	return seen != nil && model.SameElement(seen.Element(), step.Element())
}

func checkFailListener(pass *scanner.Pass, listener *model.Step) {
	if !listener.Queued || listener.Arg(0).Constant() != "fail" || listener.HoldsAny(model.Throw, model.Assertion, model.Opaque, model.Skip) {
		return
	}
	pass.Report(scanner.Hit{
		Step: listener, At: listener.Node.Callee(), SwallowsAll: true,
		Message: "This `fail` listener never throws, so Cypress passes the test at its first failure.",
		Fix:     "End the listener with `throw error`, or remove it.",
	})
}

func checkPassCallback(pass *scanner.Pass, step *model.Step) {
	if step.Subject.Is(model.Bool) && !slices.ContainsFunc(step.Inner(), (*model.Step).IsProof) {
		pass.Report(hits.Graded(scanner.Hit{
			Step: step, Message: "`toPass` retries only on a throw. This callback returns a boolean, so it passes on `false` too.",
			Fix: "Use `expect.poll(callback).toBe(true)`, or assert inside the callback.",
		}))
	} else if handler := step.SwallowedBy(); handler != nil && !slices.ContainsFunc(step.Inner(), model.OfKind(model.Assertion)) {
		checkSwallowed(pass, step, handler)
	}
}
