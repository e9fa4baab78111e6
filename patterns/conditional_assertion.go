package patterns

import (
	"cmp"
	"slices"

	"e2e-review/scanner"
	"e2e-review/scanner/finding"
	"e2e-review/scanner/model"
)

var conditionalAssertion = &scanner.Pattern{
	Rule: finding.Rule{
		ID: "#5a", Name: "conditional-assertion", Severity: finding.P0,
		Title:  "Assertion skipped when the app misbehaves",
		Fix:    "Set up the state that the test needs, and assert without the condition.",
		Checks: []string{"V2"},
	},
	Explains: true,
	Test:     checkConditions,
}

// checkConditions reports the first condition of a test that lets it pass without its promised proof.
func checkConditions(pass *scanner.Pass, test *model.Test) {
	branches := model.Select(test.Body.Steps, func(s *model.Step) bool {
		return s.Kind == model.Branch && s.Subject.FromApp() && s.InFlow() && !s.In(model.InHandler|model.InTeardown|model.InForeign)
	})
	if len(branches) == 0 || test.MustFail {
		return
	}
	ways := model.WeakestWays(test.Body, func(s *model.Step) model.Strength {
		if strength := s.Strength(); strength != model.Proves && (strength != model.MayProve || s.MayBeCheck()) || strength == model.Proves && !repeatsEarlier(test, s) {
			return strength
		}
		return model.Trivial
	})
	var best *scanner.Hit
	for _, branch := range branches {
		if best != nil && (best.Step.Holds(branch) || best.Question == "" && !isSetUp(test, best.Step)) {
			continue
		}
		if hit := judgeBranch(pass, test, branch, ways); hit != nil && (best == nil || hit.Question == "" || isSetUp(test, best.Step)) {
			best = hit
		}
	}
	if best != nil {
		pass.Report(*best)
	}
}

// isSetUp reports whether a branch prepares for the title's action, which comes after it and does not depend on it.
func isSetUp(test *model.Test, branch *model.Step) bool {
	promised := test.PromisedActions()
	return len(promised) > 0 && anyInner(branch, model.Action) && !anyInner(branch, model.Return) && promised[len(promised)-1].Index >= branch.End
}

// repeatsEarlier reports whether a check under a condition was already made, with nothing done since.
func repeatsEarlier(test *model.Test, step *model.Step) bool {
	if step.Enclosing(model.Arm) == nil {
		return false
	}
	for earlier := range test.Earlier(step) {
		switch {
		case earlier.Kind == step.Kind && earlier.Key() == step.Key():
			return true
		case earlier.Kind == model.Navigation:
			return step.ChecksAddressOf(earlier)
		case earlier.Kind == model.Action:
			return false
		}
	}
	return false
}

func judgeBranch(pass *scanner.Pass, test *model.Test, branch *model.Step, ways map[*model.Step]model.Strength) *scanner.Hit {
	arms := slices.Collect(branch.Children())
	slices.SortStableFunc(arms, func(a, b *model.Step) int {
		return cmp.Or(cmp.Compare(ways[a], ways[b]), cmp.Compare(len(a.Inner()), len(b.Inner())))
	})
	// An arm that is weak only through a condition of its own is judged there.
	arms = slices.DeleteFunc(arms, func(arm *model.Step) bool {
		return slices.ContainsFunc(arm.Inner(), func(s *model.Step) bool {
			return s.Kind == model.Branch && s.Subject.FromApp() && ways[arm] < model.MayProve && anyInner(s, model.Assertion)
		})
	})
	for _, arm := range arms {
		if ways[arm] == ways[arms[0]] && ways[arm] != model.NeverGreen {
			if hit := judgeArm(pass, test, arm, ways); hit != nil {
				return hit
			}
		}
	}
	return nil
}

// judgeArm says what the test loses when it takes one way of a branch, or gives nil.
func judgeArm(pass *scanner.Pass, test *model.Test, weak *model.Step, ways map[*model.Step]model.Strength) *scanner.Hit {
	branch := weak.Parent
	if ways[weak] >= model.MayProve && !test.Body.Function.Contains(branch.Node) && !test.Body.Function.Contains(branch.Subject.Node) {
		return nil
	}
	if !pass.MaySearch(branch) {
		return nil
	}
	skipped := slices.DeleteFunc(skippedBy(test, branch, weak), weak.FollowsSuccessOf)
	if len(skipped) == 0 || branch.IsNarrowing() || isPolling(branch) || filtersItems(branch) {
		return nil
	}
	kept := model.Select(test.OutcomeProofs(), func(s *model.Step) bool {
		_, isSkipped := slices.BinarySearchFunc(skipped, s, func(a, b *model.Step) int { return a.Index - b.Index })
		return !isSkipped && (!branch.Holds(s) || weak.Holds(s)) &&
			(weak.Holds(s) && !repeatsEarlier(test, s) || !s.HasCondition(func(b *model.Step) bool { return b.Subject.FromApp() }) || s.Index > branch.Index && ways[weak] >= model.MayProve)
	})
	title := test.Promise()
	met := title.Met(model.WordsOf(kept))
	losesTopic := slices.ContainsFunc(title.Met(model.WordsOf(skipped)), func(topic string) bool { return !slices.Contains(met, topic) })
	hit := conditionHit(test, weak, skipped)
	inTest := test.Body.Function.Contains(hit.At)
	sighting := sightingOn(weak)
	switch {
	case sighting != nil && !anyInner(weak, model.Return) && !slices.ContainsFunc(weak.Inner(), model.OfKind(model.Action)):
		// `if (!shown) expect(alternative)` is an either-or check.
		if len(title.Met(model.StemsOf(sighting.Key()))) > 0 || ways[weak] >= model.MayProve {
			return nil
		}
	case ways[weak] >= model.MayProve:
		if !inTest || !hasWeakerFallback(test, weak, skipped, kept, losesTopic) {
			return nil
		}
	case len(kept) == 0 || len(met) == 0 && losesTopic && inTest && !slices.ContainsFunc(kept, showsAnything):
		hit.Question = doubtOfCondition(test, weak, skipped)
		return hit
	case !losesTopic && (!inTest || slices.ContainsFunc(kept, showsAnything) && !slices.ContainsFunc(test.PromisedActions(), branch.Holds) || len(met) > 0 && !actsForTitle(test, branch) && slices.ContainsFunc(kept, func(s *model.Step) bool { return !test.IsGeneric(s) && s.Check != model.Exists })):
		return nil
	}
	hit.Question = "Do the checks that remain on that path show the outcome in the title?"
	return hit
}

// sightingOn gives the read that has seen an element on the way through an arm, or nil.
func sightingOn(arm *model.Step) *model.Step {
	if arm.Subject == nil {
		return nil
	}
	for _, known := range arm.Subject.Conjuncts() {
		if read := known.Sample(); read != nil && read.Name == "isVisible" {
			return read
		}
	}
	return nil
}

// skippedBy gives the proofs, as they are meant, that do not run when a branch takes one arm.
func skippedBy(test *model.Test, branch, taken *model.Step) []*model.Step {
	leaves := slices.ContainsFunc(taken.Inner(), model.OfKind(model.Return, model.Jump))
	skipped := model.Select(test.Body.Steps[branch.Index:], func(s *model.Step) bool {
		return s.Intent() == model.Proves && !taken.Holds(s) && !s.IsCleanUp() && s.Kind != model.Throw && !s.EndsTest() &&
			(branch.Holds(s) || leaves && s.DependsOn(branch))
	})
	// Waits alone only accompany what the branch does, unless the test has nothing else.
	if !slices.ContainsFunc(skipped, model.OfKind(model.Assertion)) && slices.ContainsFunc(test.Body.Steps, model.OfKind(model.Assertion)) {
		return nil
	}
	return skipped
}

// hasWeakerFallback reports whether the checks left on the weak way say less about the title than those it skips.
func hasWeakerFallback(test *model.Test, weak *model.Step, skipped, kept []*model.Step, losesTopic bool) bool {
	remaining := model.Select(kept, func(s *model.Step) bool { return s.Index > weak.Index })
	inArm := !slices.ContainsFunc(remaining, func(s *model.Step) bool { return !weak.Holds(s) })
	isSpecific := func(s *model.Step) bool { return !test.IsGeneric(s) }
	switch {
	case (inArm || losesTopic) && slices.ContainsFunc(weak.Inner(), func(s *model.Step) bool { return s.Kind == model.Assertion && s.Strength() == model.Trivial }):
		return true // an arm that settles for the page's body is a way out, whatever else it looks at
	case slices.ContainsFunc(remaining, func(s *model.Step) bool { return !s.IsVague() }):
		return false
	case !slices.ContainsFunc(remaining, isSpecific):
		return slices.ContainsFunc(skipped, isSpecific) || losesTopic
	}
	return losesTopic && inArm && anyInner(weak.Parent, model.Action)
}

// actsForTitle reports whether the branch holds the last action of the test, whose effect no earlier check can show.
func actsForTitle(test *model.Test, branch *model.Step) bool {
	action := test.TitleAction()
	return action != nil && action.DependsOn(branch)
}
