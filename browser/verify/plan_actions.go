package verify

import (
	"slices"

	"e2e-review/scanner/model"
	"e2e-review/scanner/syntax"
)

// locateActions finds the title's action, and an earlier one that may do the same job: a rival, or the typing before Enter.
func (p *planner) locateActions() {
	step := p.titleAction()
	if step != nil && p.onlySignsIn(step) {
		step = p.actionAfter(step)
	}
	if step == nil || !hasSubject(step) {
		return
	}
	first := p.newAction(step)
	if len(first.proofs) == 0 && len(first.echoes) == 0 {
		return
	}
	p.actions = append(p.actions, first)
	actions := p.test.Actions()
	earlier := p.rivalOf(step)
	if index := slices.Index(actions, step); earlier == nil && index > 0 {
		earlier = actions[index-1]
	}
	if earlier == nil || !hasSubject(earlier) || p.onlySignsIn(earlier) {
		return
	}
	if second := p.newAction(earlier); first.hasRival || second.isPromised || earlier.Typed() != nil {
		p.actions = append(p.actions, second)
	}
}

// onlySignsIn reports whether an action signs in on the way to another address, under a title about something else.
// Every test fails without that, whatever it makes of its own feature.
func (p *planner) onlySignsIn(step *model.Step) bool {
	actions := p.test.Actions()
	index := slices.Index(actions, step)
	sendsPassword := index > 0 && actions[index-1].Typed() != nil && actions[index-1].TargetWords().HasAny(passwords)
	goesOn := slices.ContainsFunc(step.Following(), func(later *model.Step) bool { return later.OpensAddress() && later.HasProofAfter() })
	return sendsPassword && goesOn && !p.promise.Words.HasAny(signingIn)
}

// actionAfter gives the last action after a sign-in that may be the title's, or nil.
func (p *planner) actionAfter(signIn *model.Step) *model.Step {
	for _, step := range slices.Backward(p.test.Actions()) {
		if step.Index <= signIn.Index || p.onlySignsIn(step) {
			break
		} else if step.HasProofAfter() {
			return step
		}
	}
	return nil
}

// rivalOf gives the last earlier action that the title could mean just as well, or nil: it does the same to the same
// control, or the title's verb names both.
func (p *planner) rivalOf(step *model.Step) *model.Step {
	verbs := slices.Clone(p.promise.Topics[:min(len(p.promise.Topics), 1)])
	for _, outcome := range p.promise.Outcomes {
		verbs = append(verbs, p.promise.Met(outcome.Promises)...)
	}
	verbs = slices.DeleteFunc(verbs, func(verb string) bool { return !step.OwnWords().Has(verb) })
	for _, other := range slices.Backward(p.test.Actions()) {
		if other.Index < step.Index && (other.Key() == step.Key() || other.Typed() == nil && other.OwnWords().HasAny(verbs)) {
			return other
		}
	}
	return nil
}

// titleAction passes over a helper that is only of the same kind as the title's outcome, as adding an item is under
// "edits an item", for a later one that the title speaks of more.
func (p *planner) titleAction() *model.Step {
	best := p.test.TitleAction()
	if best == nil {
		return nil
	}
	named := func(step *model.Step) int { return len(p.promise.Met(step.OwnWords())) }
	namesOutcome := slices.ContainsFunc(p.promise.Outcomes, func(outcome *model.Outcome) bool {
		return p.promise.Met(best.OwnWords()).HasAny(outcome.Promises)
	})
	if namesOutcome || best.Site() == best {
		return best
	}
	for _, step := range p.test.Actions() {
		if step.Index > best.Index && step.Site() != best.Site() && step.HasProofAfter() && named(step) >= max(named(best), 1) {
			best = step
		}
	}
	return best
}

func (p *planner) newAction(step *model.Step) *action {
	a := &action{site: siteOf(step), isOutcome: slices.Contains(p.test.PromisedActions(), step)}
	a.isPromised, a.hasRival = p.promise.namesChange(step, a.isOutcome), p.rivalOf(step) != nil
	a.isPromised = a.isPromised && (a.isOutcome || !slices.ContainsFunc(step.Following(), p.actsForTitle))
	a.looksElsewhere = slices.ContainsFunc(step.Following(), func(later *model.Step) bool {
		return !later.IsCleanUp() && (later.Kind == model.Request || later.OpensAddress() || later.Kind == model.Opaque && later.MayBeCheck())
	})
	var later []*model.Step
	for _, proof := range p.ranked {
		switch {
		case !proof.After(step) && !proof.Holds(step):
		case echoes(proof, step) && hasSubject(proof):
			a.echoes = append(a.echoes, siteOf(proof))
		default:
			later = append(later, proof)
		}
	}
	for _, proof := range later {
		if p.isIncidental(proof, step, later) {
			a.incidental = append(a.incidental, p.proofOf[proof])
		} else {
			a.proofs = append(a.proofs, p.proofOf[proof])
		}
	}
	isInHelper := func(other *proof) bool { return len(a.callers) > 0 && other.outermost() == a.outermost() }
	if slices.ContainsFunc(a.incidental, isInHelper) && !slices.ContainsFunc(a.proofs, isInHelper) {
		a.helper = []site{{region: a.outermost()}} // it may trip over what a wait that was passed over did not give
	}
	if len(later) > 0 {
		p.locateLaterActions(a, step, later[0])
	}
	return a
}

// actsForTitle reports whether a step is a script that may bring about what the title promises, in place of a gesture.
func (p *planner) actsForTitle(step *model.Step) bool {
	isForEffect := step.Node.Parent().Parent().Is(syntax.ExpressionStatement)
	return step.Kind == model.Script && isForEffect && step.HasProofAfter() && p.promise.IsMetBy(model.StemsOf(step.Node.Text()))
}

// echoes reports whether an assertion finds only what an action has just put into the same control.
func echoes(assertion, action *model.Step) bool {
	isAtOnce := assertion.Index >= action.End && !model.Moves.Any(action.Run.Steps[action.End:assertion.Index])
	if assertion.Kind != model.Assertion || !isAtOnce || !isSameControl(assertion.Observed(), action.Element()) {
		return false
	}
	reads := func(matcher, read string) bool {
		sampled := assertion.SampledRead()
		return assertion.Name == matcher || sampled != nil && sampled.Name == read
	}
	switch action.Name {
	case "check", "uncheck", "setChecked":
		return reads("toBeChecked", "isChecked")
	case "selectOption":
		return reads("toHaveValue", "inputValue") || assertion.Name == "toHaveValues"
	}
	typed, expected := action.Typed(), assertion.Arg(0)
	findsTyped := typed != nil && expected != nil && typed.Describe() == expected.Describe() && !assertion.Negated
	return assertion.Name == "toBeFocused" && typed != nil || reads("toHaveValue", "inputValue") && findsTyped
}

func isSameControl(a, b *model.Value) bool {
	return a != nil && b != nil && a.Describe() == b.Describe()
}

// isIncidental reports whether a proof says nothing of the title, and only prepares for an assertion of the test's own:
// it is a wait, or lies in the helper that acts.
func (p *planner) isIncidental(proof, action *model.Step, later []*model.Step) bool {
	inHelper := func(step *model.Step) bool { return action.Site() != action && step.Site() == action.Site() }
	if p.proofOf[proof].relevance > 0 || !p.proofOf[proof].isObserved || proof.Kind != model.Wait && !inHelper(proof) {
		return false
	}
	return slices.ContainsFunc(later, func(other *model.Step) bool {
		return other.Kind == model.Assertion && other.Index > proof.Index && !inHelper(other) && !p.proofOf[other].isGeneric
	})
}

func (p *planner) locateLaterActions(a *action, step, primary *model.Step) {
	for _, later := range model.Select(step.Following(), model.OfKind(model.Action)) {
		switch {
		case !hasSubject(later):
		case primary.Holds(later), primary.Index > later.Index || primary.After(later):
			a.between = append(a.between, siteOf(later))
		default:
			a.next = []site{siteOf(later)}
			return
		}
	}
}
