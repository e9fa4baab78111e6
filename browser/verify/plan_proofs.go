package verify

import (
	"slices"

	"e2e-review/scanner/model"
)

func newProof(step *model.Step) *proof {
	p := &proof{
		site: siteOf(step), failsAt: []region{regionOf(step.Node)}, isVacuous: true, isGeneric: true,
		isObserved:  step.Is(model.Assertion, model.Wait) && canWrap(step.Node),
		isOfEach:    step.Enclosing(model.Loop) != nil,
		isAvoidable: step.IsConditional() || step.Enclosing(model.Loop) != nil || step.SwallowedBy() != nil || step.Fate == model.Floating,
	}
	for block := step; block != nil; block = block.Parent {
		if block.Handler != nil {
			p.failsAt = append(p.failsAt, regionOf(block.Handler.Node))
		}
	}
	return p
}

// include adds what a step checks to the proof. That is the step itself, or one of those that it retries.
func (p *proof) include(step *model.Step, title promise) {
	relevance := len(title.Met(step.Words()))
	showsFrame := step.IsMerePresence() && step.Observed().IsLayout() && relevance == 0
	p.relevance = max(p.relevance, relevance)
	p.isVacuous = p.isVacuous && step.Kind == model.Assertion && step.Outcome() == model.Yes
	p.isGeneric = p.isGeneric && (step.Intent() == model.Trivial || step.FindsAnyContent() || showsFrame)

	reads := readsBehind(slices.Concat([]*model.Value{step.Subject}, step.Args)...)
	for _, read := range reads {
		p.failsAt = append(p.failsAt, regionOf(read.Node))
	}
	if !requiresContent(step) {
		return
	}
	for _, each := range slices.Concat(readsBehind(conditionsOf(step)...), reads, []*model.Step{step}) {
		if findsContent(each) && hasSubject(each) {
			p.content = append(p.content, siteOf(each))
		}
	}
}

// readsBehind gives the steps that have read some values from the page.
func readsBehind(values ...*model.Value) (reads []*model.Step) {
	for _, value := range values {
		for _, part := range value.Sources() {
			if part.Step.Is(model.Read) && part.Step.InFlow() && !slices.Contains(reads, part.Step) {
				reads = append(reads, part.Step)
			}
		}
	}
	return reads
}

// conditionsOf gives the conditions and the collections that decide whether a step runs.
func conditionsOf(step *model.Step) (values []*model.Value) {
	for _, branch := range step.Conditions() {
		values = append(values, branch.Subject)
	}
	for block := range step.Ancestors() {
		if block.Kind == model.Loop {
			values = append(values, block.Subject)
		}
	}
	return values
}

// requiresContent reports whether a proof asks for something to be there, and not for less or for nothing.
func requiresContent(step *model.Step) bool {
	if step.Kind != model.Assertion {
		return step.IsMerePresence()
	}
	expected := step.Arg(0)
	asksForNothing := expected.IsNumber(0) || expected.IsFalse() || expected.IsEmptyList()
	switch {
	case step.IsAbsence():
		return false
	case step.Element() != nil:
		return true
	case step.Check == model.Equals, step.Check == model.HasLength:
		return asksForNothing == step.Negated
	case step.Check == model.Below, step.Check == model.AtMost, step.Check == model.IsNull:
		return step.Negated
	}
	return !step.Negated
}

// findsContent reports whether a step looks at an element, or at the text or the looks of a page.
func findsContent(step *model.Step) bool {
	if step.Element() != nil {
		return true
	}
	looksAtPage := slices.Contains([]model.Check{model.HasTitle, model.LooksSame, model.MatchesAria}, step.Check)
	return step.Subject.Is(model.Page) && (looksAtPage || step.Name == "title" || step.Name == "content")
}
