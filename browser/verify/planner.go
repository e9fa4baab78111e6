package verify

import (
	"slices"
	"strings"

	"e2e-review/scanner"
	"e2e-review/scanner/finding"
	"e2e-review/scanner/model"
	"e2e-review/scanner/suite"
	"e2e-review/scanner/syntax"
)

// NewPlan works out from the analysis of a test, and the findings of its scan, where the faults go.
func NewPlan(session *scanner.Session, spec string, test *model.Test, findings []finding.Finding) *Plan {
	plan := &Plan{Test: scanner.RefOf(test), Spec: spec, Config: session.Suite.Config(spec), Declaration: rangeOf(test.Declaration.Node)}
	switch {
	case session.Suite.Framework(spec) == suite.Cypress:
		plan.Refusal = "this is a Cypress test. Only Playwright is supported so far"
	case test.Skipped:
		plan.Refusal = "the test is skipped to begin with"
	case test.Body == nil:
		plan.Refusal = "the test's body could not be read, so there is no place for a fault"
	default:
		plan.locate(test, slices.DeleteFunc(slices.Clone(findings), func(f finding.Finding) bool { return !affects(f, plan.Test) }))
	}
	return plan
}

func affects(f finding.Finding, test finding.TestRef) bool {
	return slices.ContainsFunc(f.Tests, finding.Verification{TestRef: test}.DeclaredAt)
}

func (p *Plan) locate(test *model.Test, findings []finding.Finding) {
	for _, f := range findings {
		p.Patterns = append(p.Patterns, f.ID)
	}
	for step := range test.Steps() {
		if meansToProve(step) || step.Check == model.Passes {
			p.Proofs = append(p.Proofs, rangeOf(step.Node))
		}
	}
	action := test.TitleAction()
	primary := primaryProof(test, action)
	p.CannotFail, p.ExpectsNoChange = p.whyCannotFail(test, primary, findings), test.Promise().Steady
	if primary != nil {
		// Inside toPass, a failure only brings another attempt.
		for block := range primary.Ancestors() {
			if block.Kind == model.Assertion {
				primary = block
			}
		}
		p.Assertion = new(siteOf(primary, expectOf(primary)))
		for step := primary; step != nil; step = step.Parent {
			if step.Handler != nil {
				p.Handlers = append(p.Handlers, rangeOf(step.Handler.Node))
			}
		}
	}
	if action != nil && action.Node.Receiver().Exists() {
		p.Action = new(siteOf(action, action.Node.Receiver()))
		p.locateLaterActions(test, action, primary)
	}
}

func meansToProve(step *model.Step) bool {
	return step.Intent() >= model.MayProve || step.Intent() == model.Trivial
}

// primaryProof gives the primary assertion or, where only a wait follows the action, that wait.
func primaryProof(test *model.Test, action *model.Step) *model.Step {
	primary := test.PrimaryAssertion()
	follows := func(step *model.Step) bool { return action == nil || step.After(action) }
	if primary != nil && follows(primary) {
		return primary
	}
	for _, step := range slices.Backward(test.Body.Steps) {
		if step.Kind == model.Wait && meansToProve(step) && !step.IsCleanUp() && follows(step) {
			return step
		}
	}
	return primary
}

func (p *Plan) whyCannotFail(test *model.Test, primary *model.Step, findings []finding.Finding) *finding.Check {
	check := &finding.Check{ID: "V1", Outcome: finding.Unnoticed}
	if primary != nil && primary.Kind == model.Assertion && primary.Outcome() == model.Yes {
		check.Message, check.Pattern = "The primary assertion holds whatever the app does.", p.cause("#4f", "#4a")
		check.At = rangeOf(primary.Node).location()
		return check
	}
	unproven := slices.ContainsFunc(findings, func(f finding.Finding) bool { return f.ID == "#1" && f.Verdict == finding.Confirmed })
	if !unproven && slices.ContainsFunc(test.Body.Steps, meansToProve) {
		return nil
	}
	check.Message, check.Pattern = "The test has no assertion of an outcome.", p.cause("#8a", "#8b", "#8c", "#3", "#5d", "#2", "#1")
	check.At = rangeOf(test.Node.Callee()).location()
	return check
}

func (p *Plan) locateLaterActions(test *model.Test, action, primary *model.Step) {
	after := slices.Clone(action.Following())
	for _, run := range test.After {
		after = append(after, run.Steps...)
	}
	for _, step := range model.Select(after, model.OfKind(model.Action)) {
		if !step.Node.Receiver().Exists() {
			continue
		}
		site := siteOf(step, step.Node.Receiver())
		if step.Run != test.Body || primary != nil && !primary.After(step) && !primary.Holds(step) {
			site.Callers = slices.DeleteFunc(site.Callers, func(caller Range) bool { return slices.Contains(p.Action.Callers, caller) })
			p.Next = &site
			return
		}
		if !slices.ContainsFunc(p.Between, func(known Site) bool { return known.Range == site.Range }) {
			p.Between = append(p.Between, site)
		}
	}
}

// expectOf gives the `expect` that a Playwright matcher's chain starts from, if the chain is written in one piece.
func expectOf(assertion *model.Step) syntax.Node {
	call := assertion.Node.Receiver()
	for call.Is(syntax.Member) {
		call = call.Receiver()
	}
	expect := call.Callee()
	for expect.Is(syntax.Member) && (expect.Name() == "soft" || expect.Name() == "poll") {
		expect = expect.Receiver()
	}
	isMatcher := assertion.Kind == model.Assertion && strings.HasPrefix(assertion.Name, "to") && call.Is(syntax.Call)
	if !isMatcher || !strings.Contains(strings.ToLower(expect.Text()), "expect") {
		return syntax.Node{}
	}
	return expect
}

func siteOf(step *model.Step, subject syntax.Node) Site {
	site := Site{Range: rangeOf(step.Node), Subject: subject.Span()}
	for block := range step.Ancestors() {
		if block.Kind == model.Call && block.Parent != nil && block.Node.Is(syntax.Call) && !slices.Contains(site.Callers, rangeOf(block.Node)) {
			site.Callers = slices.Insert(site.Callers, 0, rangeOf(block.Node))
		}
	}
	return site
}

func rangeOf(node syntax.Node) Range { return Range{node.Tree().File, node.Span()} }
