package attribute

import (
	"fmt"
	"slices"

	"e2e-review/scanner/finding"
	"e2e-review/scanner/model"
	"e2e-review/scanner/suite"
	"e2e-review/scanner/syntax"
)

// isOlder reports whether the base has a defect although its review does not show it, or shows it as a lesser one.
func (c *Comparison) isOlder(f, twin *finding.Finding) bool {
	switch {
	case f.Mandatory:
		return false
	case twin == nil && c.wasUnreviewed(f):
		return true
	case f.Severity != finding.P0, twin != nil && twin.Justification != "":
		return false
	case twin == nil && (f.Test == "" || len(c.Writing(f.File, OneLine(f.Line))) > 0):
		return false
	}
	return len(f.Tests) > 0 && !slices.ContainsFunc(f.Tests, func(test finding.TestRef) bool { return c.losesProof(test, twin == nil) })
}

// wasUnreviewed reports whether a finding's code stands at the base, in a file that was no E2E file there.
func (c *Comparison) wasUnreviewed(f *finding.Finding) bool {
	old := c.byNew[f.File].Old
	if !suite.IsSource(old) || c.Base.Suite.Framework(old) != suite.None {
		return false
	} else if !c.writes(f) {
		return true
	}
	module, err := c.Base.Module(old)
	if err != nil {
		return false
	}
	lines := c.Writing(f.File, OneLine(f.Line))
	return module.Tree.Root().Find(func(n syntax.Node) bool {
		isRewritten := slices.ContainsFunc(lines, func(h Hunk) bool { return holds(h.Old, n.Line()) })
		return isRewritten && !f.MissingProof && n.Normalized() == f.Code
	}).Exists()
}

// losesProof reports whether a test of the head is new, or lacks a proof that it had. Proofs under a condition count
// only on request.
func (c *Comparison) losesProof(ref finding.TestRef, conditional bool) bool {
	test := c.Head.testAt(ref.File, ref.Line)
	if test == nil || test.match.before == nil {
		return true
	}
	before := c.Base.load(test.match.before)
	if before.Skipped {
		return false
	}
	kept := proofsOf(c.Head.load(test), conditional)
	for key, actions := range proofsOf(before, conditional) {
		if left, found := kept[key]; !found || left < actions {
			return true
		}
	}
	return false
}

// proofsOf gives, for each proof of a test, how many actions are sure to come before it. Proofs are told apart only by
// matcher and order, since what an edit does to one is for the weakenings to judge.
func proofsOf(test *Test, conditional bool) map[string]int {
	proofs, named, actions := map[string]int{}, map[string]int{}, 0
	for step := range test.Steps() {
		switch isSure := len(step.Conditions()) == 0; {
		case step.Kind == model.Action && isSure:
			actions++
		case step.Kind == model.Listen: // its conditions decide which errors fail the test
			proofs[step.Node.Normalized()] = actions
		case step.Strength() == model.Proves && (isSure || conditional) && !waitsForStart(step):
			named[step.Name]++
			proofs[fmt.Sprint(step.Name, named[step.Name])] = actions
		}
	}
	return proofs
}

// waitsForStart reports whether a proof is a helper's, and comes before all that its test does itself.
func waitsForStart(proof *model.Step) bool {
	site := proof.Site()
	return site != proof && !model.Gestures.Any(site.Preceding()) && (proof.Kind == model.Wait || model.Gestures.Any(site.Following()))
}
