package weakening

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"e2e-review/scanner/attribute"
	"e2e-review/scanner/model"
	"e2e-review/scanner/syntax"
)

func runs(test *attribute.Test) bool { return test != nil && !test.Skipped && !test.MustFail }

// obstacles gives the steps that may keep a test from running or from counting: skips, and conditions over its declaration.
func obstacles(test *attribute.Test) []*model.Step {
	found := conditionsOf(test.Declaration, anyOrigin)
	marks := []*model.Step{test.Declaration}
	for group := range test.Groups() {
		marks = append(append(marks, group.Declaration), group.Settings...)
	}
	for step := range test.Steps() {
		if step.Kind == model.Skip && !step.IsCleanUp() {
			marks = append(marks, step)
		}
	}
	return append(found, slices.DeleteFunc(marks, func(step *model.Step) bool { return !isObstacle(step) })...)
}

func isObstacle(step *model.Step) bool {
	switch {
	case step == nil:
		return false
	case step.Kind == model.Skip:
		return step.Name != "step.skip" && step.InFlow() && (step.Subject == nil || step.Subject.Truthy() != model.No)
	}
	return step.Arg(1).Get("browser") != nil || slices.ContainsFunc(strings.Split(step.Name, "."), func(word string) bool {
		return word == "skip" || word == "fixme" || word == "fail"
	})
}

const skippedSometimes = "A test that ran is now skipped under a condition."

// disabled reports a test that ran and now does not, or not everywhere.
func (r *reviewer) disabled(pair *attribute.Pair) {
	before, after := obstacles(pair.Before), obstacles(pair.After)
	if isAlsoDeclared(pair.After, true) && !isAlsoDeclared(pair.Before, true) && runs(pair.After) {
		r.report(pair, weakness{rule: testDisabled, at: titleOf(pair.After.Node), message: skippedSometimes})
		return
	}
	always := !runs(pair.After)
	if !always && countTerms(after) <= countTerms(before) {
		return
	}
	after = slices.DeleteFunc(after, func(step *model.Step) bool {
		return slices.ContainsFunc(before, func(old *model.Step) bool { return nameOf(old) == nameOf(step) })
	})
	weak := weakness{rule: testDisabled, at: pair.After.Node, message: "A test that ran is now skipped."}
	if len(after) > 0 {
		cause := after[max(slices.IndexFunc(after, func(step *model.Step) bool { return len(r.WritingCode(titleOf(step.Node))) > 0 }), 0)]
		weak.at, weak.step = cause.Node, cause
	} else if !always {
		return
	}
	switch {
	case pair.After.MustFail || weak.step != nil && weak.step.Name == "fail":
		weak.message = "A test that had to pass is now expected to fail."
	case !always || isAlsoDeclared(pair.After, false):
		weak.message = skippedSometimes
	}
	weak.at = titleOf(weak.at)
	weak.hunks = r.Writing(weak.at.Path(), firstLine(weak.at))
	if len(weak.hunks) == 0 && weak.step != nil {
		weak.hunks = r.writingAny(sourceNodes(weak.step)[1:])
	}
	switch {
	case pair.Guessed && len(weak.hunks) == 0:
		return
	case pair.Guessed && weak.at != titleOf(pair.After.Node):
		weak.question = testRewritten
	case wasOutOfFocus(pair.Before):
		weak.question = "An `.only` in its spec kept it from running already. Is it meant to stay off?"
	case !pair.Before.HasStep((*model.Step).IsProof), !always && provedNoOutcome(pair.Before):
		weak.question = "The test checked nothing. Is anything lost with it?"
	case weak.step != nil:
		weak.question = r.doubtAboutSkip(pair, weak.step)
	}
	r.report(pair, weak)
}

// wasOutOfFocus reports whether some tests of a spec are focused, and a given one is not.
func wasOutOfFocus(test *attribute.Test) bool {
	return !test.IsFocused() && slices.ContainsFunc(test.Unit.Tests, (*model.Test).IsFocused)
}

// provedNoOutcome reports whether a test only waits, or nothing that can fail follows the action that it is about.
func provedNoOutcome(test *attribute.Test) bool {
	if test.Body == nil {
		return false
	} else if !slices.ContainsFunc(test.Proofs(), func(proof *model.Step) bool { return !proof.IsMerePresence() || proof.Kind != model.Wait }) {
		return true
	}
	action := test.TitleAction()
	return action != nil && !action.HasProofAfter()
}

// countTerms counts the reasons for which some obstacles apply, since `a || b` skips as much as two skips do.
func countTerms(obstacles []*model.Step) (terms int) {
	for _, step := range obstacles {
		if terms++; step.Kind == model.Skip && step.Subject != nil {
			terms += len(step.Subject.Terms("||")) - 1
		}
	}
	return terms
}

// isAlsoDeclared reports whether a test's declaration is followed on some way on which it is skipped, or is not.
func isAlsoDeclared(test *attribute.Test, skipped bool) bool {
	return slices.ContainsFunc(test.Unit.Tests, func(other *model.Test) bool {
		return other.Node == test.Node && other.Title == test.Title && other.Group == test.Group && other.Skipped == skipped
	})
}

func nameOf(obstacle *model.Step) string { return obstacle.Name + obstacle.Subject.Describe() }

// titleOf gives the callee of a call that holds a test or a suite, and any other code as it is.
func titleOf(node syntax.Node) syntax.Node {
	if node.Is(syntax.Call) && node.Find(syntax.Node.IsFunction).Exists() {
		return node.Callee()
	}
	return cmp.Or(node.Field(syntax.FieldCondition), node)
}

// fewerCases reports a parameterised test whose table has lost rows.
func (r *reviewer) fewerCases(pair *attribute.Pair) {
	if lost, was, is := lostItems(pair.Before.Declaration, pair.After.Declaration); len(lost) > 0 && !r.app.touched && len(r.WritingCode(is.Node)) > 0 {
		r.report(pair, weakness{
			rule: testDisabled, at: is.Node, before: code(was.Node), after: code(is.Node),
			message: fmt.Sprintf("A test runs for %d fewer of this list's cases.", len(lost)), question: coveredElsewhere,
		})
	}
}
