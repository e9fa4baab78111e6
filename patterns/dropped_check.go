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
	"e2e-review/scanner/syntax"
)

var danglingLocator = &scanner.Pattern{
	Rule: finding.Rule{
		ID: "#8a", Name: "dangling-locator", Severity: finding.P0,
		Title:  "Locator built and never used",
		Fix:    "Assert it, as in `await expect(locator).toBeVisible()`, or remove the statement.",
		Checks: []string{"V2"},
		ESLint: []string{"playwright/no-unused-locators"},
	},
	Repair:   repair.Dropped,
	Explains: true,
	Spares:   true,
	On:       []model.StepKind{model.Discard},
	Step: func(pass *scanner.Pass, step *model.Step) {
		if step.Subject.Is(model.Locator) && !hasEffect(step) {
			pass.Report(droppedCheck(step, step.Subject, "A Locator by itself looks nothing up, even when awaited"))
		}
	},
}

var discardedRead = &scanner.Pattern{
	Rule: finding.Rule{
		ID: "#8b", Name: "discarded-read", Severity: finding.P0,
		Title:  "Result of a read dropped",
		Fix:    "Assert the state with a retrying matcher, as in `await expect(locator).toBeVisible()`, or remove the statement.",
		Checks: []string{"V2"},
	},
	Repair:   repair.Dropped,
	Explains: true,
	Spares:   true,
	On:       []model.StepKind{model.Discard},
	Step: func(pass *scanner.Pass, step *model.Step) {
		if read := step.Subject.Sample(); read != nil && read.Element() != nil && !hasEffect(step) && !isActedOnNext(step, read.Element()) {
			pass.Report(droppedCheck(step, read.Element(), fmt.Sprintf("The result of `%s()` is never used", read.Name)))
		} else if read == nil && step.Subject.Is(model.Bool) && !hasEffect(step) {
			pass.Report(droppedCheck(step, step.Subject, "The result of this comparison is never used"))
		}
	},
}

var unfinishedAssertion = &scanner.Pattern{
	Rule: finding.Rule{
		ID: "#8c", Name: "unfinished-assertion", Severity: finding.P0,
		Title:  "Assertion without a called matcher",
		Fix:    "Call a matcher, as in `await expect(locator).toBeVisible()`.",
		Checks: []string{"V2"},
	},
	Repair:   repair.Uncalled,
	Explains: true,
	Spares:   true,
	On:       []model.StepKind{model.Discard, model.Assertion},
	Step: func(pass *scanner.Pass, step *model.Step) {
		if step.Kind == model.Assertion {
			checkIgnoredValue(pass, step)
		} else if step.Subject.Is(model.Expectation) {
			checkMissingMatcher(pass, step)
		}
	},
}

func checkMissingMatcher(pass *scanner.Pass, step *model.Step) {
	hit := scanner.Hit{Step: step, Message: "`expect(...)` has no matcher, so it checks nothing."}
	if step.Name != "" {
		hit.Message = fmt.Sprintf("The matcher `%s` is named but never called, so it checks nothing.", step.Name)
		hit.Fix = fmt.Sprintf("Call it: `%s(...)`.", step.Name)
	} else if step.Subject.Elem.Is(model.Bool) {
		hit.Fix = "Say which answer is right, with `.toBe(true)` or in Chai `.to.equal(true)`."
	}
	if slices.ContainsFunc(stepsOf(step), func(s *model.Step) bool { return s.Queued && s.Intent() >= model.Presence || s.Kind == model.Assertion }) {
		hit.Severity, hit.Message = finding.P2, "`expect(...)` has no matcher, and adds nothing to the check inside it."
		hit.Fix = "Remove the `expect(...)` around the check."
	} else {
		hit = hits.Graded(hit)
	}
	pass.Report(hit)
}

// checkIgnoredValue reports a text given to a Cypress check that takes none, as in `should('exist', 'text')`.
func checkIgnoredValue(pass *scanner.Pass, step *model.Step) {
	takesNoValue := step.Queued && (step.Check == model.Exists || step.Check == model.IsVisible)
	if !takesNoValue || step.Negated || !step.Arg(0).Is(model.String) {
		return
	}
	text := step.Arg(0).Pattern()
	hit := hits.AtCall(step, fmt.Sprintf("`%s` takes no expected value, so `%s` is ignored and any content passes.", step.Name, hits.Snippet(step.Node.Argument(1))))
	hit.Fix = "Give it a check of its own, as in `.and('contain', ...)`."
	if text != model.Hole && strings.Contains(step.Element().Describe(), text) {
		hit.Severity, hit.Fix = finding.P2, "Remove the argument: the query already asks for this text."
	} else if strings.Contains(text, " ") {
		hit.Question = "Is this text meant to be on the page, or only a note for the reader?"
	}
	pass.Report(hit)
}

// stepsOf gives the steps that computing a dropped value took.
func stepsOf(discard *model.Step) []*model.Step {
	first := discard.Index
	for _, earlier := range slices.Backward(discard.Preceding()) {
		if earlier.Parent == discard.Parent && discard.Node.Contains(earlier.Node) {
			first = earlier.Index
		} else if earlier.Parent == discard.Parent || earlier == discard.Parent {
			break
		}
	}
	return discard.Run.Steps[first:discard.Index]
}

// hasEffect reports whether the dropped value came from a helper that was called for what else it does.
func hasEffect(discard *model.Step) bool {
	return slices.ContainsFunc(stepsOf(discard), func(s *model.Step) bool {
		return s.Kind <= model.Wait || s.Is(model.Script, model.Sleep) || s.Kind == model.Opaque && s.MayBeCheck()
	})
}

func isActedOnNext(discard *model.Step, element *model.Value) bool {
	next := movesAndAssertions.First(discard.Following())
	return next.Is(model.Action) && model.SameElement(next.Element(), element) && discard.Frame().Holds(next)
}

var (
	movesAndAssertions = model.NewFilter(model.OfKind(model.Action, model.Assertion, model.Navigation))
	checks             = model.NewFilter(isCheck)
)

// droppedCheck is a P0 when the statement stands in for a proof, and else a leftover.
func droppedCheck(step *model.Step, element *model.Value, fact string) scanner.Hit {
	hit := scanner.Hit{Step: step, Message: fact + ", so this statement does nothing.", Fix: fixForDropped(step)}
	test := step.Run.Test()
	isSpareVariable := step.Node.Is(syntax.Variables) && model.Moves.Any(step.Following())
	if test == nil || !step.InFlow() || isSpareVariable || !replacesProof(test, step, element) {
		hit.Severity = finding.P2
		return hit
	}
	if cover := step.Cover(); cover.Reason != model.Uncovered {
		return hits.CoveredBy(hit, cover)
	}
	hit.Message = fact + ". It stands where a check should be, and the test passes whatever the page shows."
	if slices.ContainsFunc(step.Following(), model.OfKind(model.Action)) && !isLastOfHelper(step) {
		hit.Question = "Does the action that follows fail when this is missing?"
	} else if step.Node.Is(syntax.Variables) && len(test.Proofs()) > 0 {
		hit.Question = "Was this value meant to be asserted?"
	}
	return hits.Doubted(hit, proofJustBefore(test, step), "Is this a part of the outcome?")
}

// replacesProof reports whether the statement is the only look at the result of the action before it.
func replacesProof(test *model.Test, step *model.Step, element *model.Value) bool {
	later := step.Following()
	if next := model.Moves.First(later); next != nil {
		if later = later[:next.Index-step.End]; checks.Any(step.Run.Steps[next.Index:]) {
			return isLastOfHelper(step) && !checks.Any(later) && !step.Frame().HoldsAny(model.Action, model.Navigation, model.Assertion, model.Wait)
		}
	}
	if checks.Any(later) {
		sought := cmp.Or(strings.Join(element.Names(), " "), element.Describe())
		return test.Promise().LosesTopic(model.StemsOf(sought), test.ProofWords())
	}
	links, proof := element.Links(), proofJustBefore(test, step)
	isInSamePart := proof != nil && len(links) > 1 && slices.Contains(proof.Observed().Links(), links[1])
	return !isInSamePart
}

// proofJustBefore gives the proof of the outcome that a step only trails, if it shows more than presence, or nil.
func proofJustBefore(test *model.Test, step *model.Step) *model.Step {
	proof := test.ProofWithout(step)
	if proof == nil || proof.IsMerePresence() || proof.After(step) || model.Moves.Any(between(proof, step)) {
		return nil
	}
	return proof
}

// fixForDropped names the assertion that a dropped read stands for. It gives "" where the pattern's advice is the best.
func fixForDropped(step *model.Step) string {
	read := step.Subject.Sample()
	switch {
	case step.Subject.Is(model.Locator):
		return ""
	case read == nil:
		return "Assert the comparison with `expect`, or remove it."
	case repair.StateMatcher(read.Name) == "":
		return "Assert what `" + read.Name + "()` gives, or remove the statement."
	}
	return "Write `await expect(" + hits.Snippet(read.Node.Receiver()) + ")." + repair.StateMatcher(read.Name) + "`, or remove the statement."
}

// isLastOfHelper reports whether a helper ends with the statement.
func isLastOfHelper(step *model.Step) bool {
	return step.Frame().Kind == model.Call && step.Frame().End == step.End
}

// isCheck reports whether a step is a proof, and not just a call that makes test data.
func isCheck(step *model.Step) bool {
	return step.IsProof() && (step.Kind != model.Opaque || step.MayBeCheck())
}
