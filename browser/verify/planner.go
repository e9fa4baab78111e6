package verify

import (
	"cmp"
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
	plan := &Plan{Test: scanner.RefOf(test), Spec: spec, Config: session.Suite.Config(spec), declaration: regionOf(test.Declaration.Node)}
	switch {
	case session.Suite.Framework(spec) == suite.Cypress:
		plan.Refusal = "this is a Cypress test. Only Playwright is supported so far"
	case test.Skipped:
		plan.Refusal = "the test is skipped to begin with"
	case test.Body == nil:
		plan.Refusal, plan.IsNamed = "the test's body could not be read, so there is no place for a fault", true
	default:
		p := planner{Plan: plan, test: test, proofOf: map[*model.Step]*proof{}}
		p.locate(slices.DeleteFunc(slices.Clone(findings), func(f finding.Finding) bool { return !affects(f, plan.Test) }))
	}
	return plan
}

func affects(f finding.Finding, test finding.TestRef) bool {
	return slices.ContainsFunc(f.Tests, finding.Verification{TestRef: test}.DeclaredAt)
}

// planner fills in a plan.
type planner struct {
	*Plan
	test    *model.Test
	ranked  []*model.Step // the steps of the plan's proofs, in their order
	proofOf map[*model.Step]*proof
}

func (p *planner) locate(findings []finding.Finding) {
	for _, f := range findings {
		p.patterns = append(p.patterns, f.ID)
	}
	p.promise = promise{p.test.Promise()}
	if function := p.test.Body.Root().Target; function.Has(syntax.Async) && function.Field(syntax.FieldBody).Is(syntax.Block) {
		p.body = regionOf(function.Field(syntax.FieldBody))
	}
	for step := range p.test.Steps() {
		if mayWait(step) {
			p.waits = append(p.waits, regionOf(step.Node))
		}
	}
	p.locateProofs()
	p.locateActions()
	p.cannotFail = p.whyCannotFail(findings)
}

// mayWait reports whether the test waits for a step, and the step for the page. In a retry, the outer step counts.
func mayWait(step *model.Step) bool {
	isAwaited := step.Fate == model.Awaited || step.Fate == model.Returned
	return step.Is(model.Action, model.Assertion, model.Wait, model.Read, model.Script, model.Settle) && step.InFlow() && isAwaited &&
		retryAround(step) == step && canWrap(step.Node)
}

// retryAround gives the outermost toPass or poll that holds a step, where a failure only brings another attempt, or else the step.
func retryAround(step *model.Step) *model.Step {
	for block := range step.Ancestors() {
		if block.Kind == model.Assertion {
			step = block
		}
	}
	return step
}

func meansToProve(step *model.Step) bool {
	return step.Intent() >= model.MayProve || step.Intent() == model.Trivial
}

func (p *planner) locateProofs() {
	for _, step := range slices.Backward(p.test.Body.Steps) {
		if !meansToProve(step) || step.IsCleanUp() || step.Kind == model.Opaque && !step.MayBeCheck() {
			continue
		}
		outer := retryAround(step)
		if p.proofOf[outer] == nil {
			p.proofOf[outer], p.ranked = newProof(outer), append(p.ranked, outer)
		}
		p.proofOf[outer].include(step, p.promise)
	}
	rank := func(step *model.Step) int {
		proof := p.proofOf[step]
		if proof.isGeneric || step.Kind != model.Assertion {
			return proof.relevance - len(p.promise.Topics) - 1
		}
		return proof.relevance
	}
	slices.SortStableFunc(p.ranked, func(a, b *model.Step) int { return rank(b) - rank(a) })
	for _, step := range p.ranked {
		p.proofs = append(p.proofs, p.proofOf[step])
	}
}

func (p *planner) whyCannotFail(findings []finding.Finding) *finding.Check {
	confirmed := func(ids ...string) string {
		for _, id := range ids {
			if slices.ContainsFunc(findings, func(f finding.Finding) bool { return f.ID == id && f.Verdict == finding.Confirmed }) {
				return id
			}
		}
		return ""
	}
	check := &finding.Check{ID: "V1", Outcome: finding.Unnoticed}
	canFail := slices.ContainsFunc(p.proofs, func(each *proof) bool { return !each.isVacuous })
	if !canFail && len(p.proofs) > 0 {
		check.Message, check.Pattern = "Every assertion of the test holds whatever the app does.", cmp.Or(p.reported("#4f"), "#4a")
		check.At = p.proofs[0].location()
		return check
	}
	cause := confirmed("#8a", "#8b", "#8c", "#3", "#5d", "#2", "#1")
	if cause == "" || canFail && confirmed("#1") == "" {
		return nil
	}
	check.Message, check.Pattern = "The test has no assertion of an outcome.", cause
	check.At = regionOf(p.test.Node.Callee()).location()
	return check
}

// canWrap reports whether an expression means the same as the argument of a call.
func canWrap(node syntax.Node) bool {
	isInOptionalChain := node.Parent().Is(syntax.Member) && strings.Contains(node.Text(), "?.")
	return (node.Is(syntax.Call) || node.Is(syntax.Member)) && node.Callee().Text() != "super" && !isInOptionalChain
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
	isMatcher := strings.HasPrefix(assertion.Name, "to") && call.Is(syntax.Call)
	if !isMatcher || !strings.Contains(strings.ToLower(expect.Text()), "expect") {
		return syntax.Node{}
	}
	return expect
}

func siteOf(step *model.Step) site {
	s := site{region: regionOf(step.Node)}
	if step.Kind == model.Assertion {
		s.subject, s.canNegate = expectOf(step).Span(), expectOf(step).Exists()
	} else if step.Node.Is(syntax.Call) {
		s.subject = step.Node.Receiver().Span()
	}
	for block := range step.Ancestors() {
		isCall := block.Kind == model.Call && block.Parent != nil && block.Node.Is(syntax.Call) && canWrap(block.Node)
		if isCall && !slices.Contains(s.callers, regionOf(block.Node)) {
			s.callers = slices.Insert(s.callers, 0, regionOf(block.Node))
		}
	}
	return s
}

// hasSubject reports whether a fault can take charge of a step.
func hasSubject(step *model.Step) bool {
	s := siteOf(step)
	return canWrap(step.Node) && s.subject.End > s.subject.Start
}

func regionOf(node syntax.Node) region { return region{node.Tree().File, node.Span()} }
