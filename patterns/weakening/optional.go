package weakening

import (
	"cmp"
	"fmt"
	"slices"

	"e2e-review/scanner/attribute"
	"e2e-review/scanner/finding"
	"e2e-review/scanner/git"
	"e2e-review/scanner/model"
	"e2e-review/scanner/syntax"
)

// conditionsOf gives the branches, decided by some origins, that let a test pass without running a step.
func conditionsOf(step *model.Step, origins model.Origin) []*model.Step {
	return slices.DeleteFunc(step.Conditions(), func(branch *model.Step) bool {
		return branch.Subject == nil || branch.Subject.Origin&origins == 0 || !slices.ContainsFunc(otherArms(branch, step), func(arm *model.Step) bool {
			return !slices.ContainsFunc(arm.Inner(), (*model.Step).EndsTest)
		})
	})
}

// otherArms gives the ways of a branch on which a step does not run.
func otherArms(branch, step *model.Step) []*model.Step {
	return slices.DeleteFunc(slices.Collect(branch.Children()), func(arm *model.Step) bool {
		if branch.Holds(step) {
			return arm.Holds(step)
		}
		return !slices.ContainsFunc(arm.Inner(), model.OfKind(model.Return, model.Jump))
	})
}

const anyOrigin = model.App | model.Environment

// newCondition gives the branch that the diff put over a check, or nil.
func (r *reviewer) newCondition(old *tracedStep) *model.Step {
	conditions := conditionsOf(old.twin.Step, anyOrigin)
	if len(conditions) <= len(old.Conditions()) {
		return nil
	}
	for _, branch := range conditions {
		if branch.Subject.FromApp() && branch.IsNarrowing() {
			continue
		}
		sameCode := func(known *model.Step) bool { return known.Subject.Describe() == branch.Subject.Describe() }
		isWritten := len(r.Writing(branch.Node.Path(), firstLine(branch.Node))) > 0 && (!branch.Holds(old.twin.Step) || !hasCopy(old.Run, branch))
		if isWritten && !slices.ContainsFunc(old.Conditions(), sameCode) {
			return branch
		}
	}
	return nil
}

// hasCopy reports whether a run of the base has a branch that is written the same, with all that it holds.
func hasCopy(run *model.Run, branch *model.Step) bool {
	code := branch.Node.Normalized()
	return slices.ContainsFunc(run.Steps, func(old *model.Step) bool { return old.Kind == model.Branch && old.Node.Normalized() == code })
}

func firstLine(node syntax.Node) git.Lines { return attribute.OneLine(node.Line()) }

// madeOptional reports a check that is still written, but whose failure need no longer fail the test.
func (r *reviewer) madeOptional(t *trace, old *tracedStep) bool {
	current := old.twin
	handler, branch := current.SwallowedBy(), r.newCondition(old)
	if handler == nil && branch == nil {
		return false
	}
	weak := weakness{rule: proofRemoved, before: code(old.Node), step: current.Step}
	if handler != nil {
		weak.at, weak.hunks, weak.group = current.Node, r.WritingCode(handler.Node), fmt.Sprint(handler.Node.Path(), handler.Node.Span())
		weak.message, weak.after, branch = "The failure of this check is now swallowed.", code(handler.Node), nil
	} else {
		weak.at, weak.hunks = branch.Node, r.Writing(branch.Node.Path(), firstLine(branch.Node))
		weak.message, weak.after = "A check that always ran now runs only under this condition.", code(titleOf(branch.Node).Unwrap())
	}
	severity, reason := t.severityWithout(old, branch)
	weak.severity, weak.message = severity, weak.message+reason
	isMinorWait, isOtherCheck := !old.isExplicit() && weak.severity != finding.P0, old.edited && !areAlike(old, current)
	if len(weak.hunks) == 0 || isMinorWait || isOtherCheck || t.without(current).isCovered(old) {
		return true
	}
	weak.question = r.doubtAboutGuard(t, old, handler, branch)
	weak.keepsVerdict = weak.question == otherWayProves && branch != nil
	r.report(t.Pair, weak)
	return true
}

const otherWayProves = "Does the other way prove the same outcome?"

func (r *reviewer) doubtAboutGuard(t *trace, old *tracedStep, handler, branch *model.Step) string {
	proves := func(arm *model.Step) bool { return slices.ContainsFunc(arm.Inner(), (*model.Step).IsProof) }
	switch {
	case handler != nil && handler.IsProbe(), handler == nil && slices.ContainsFunc(otherArms(branch, old.twin.Step), proves):
		return otherWayProves
	case t.Guessed:
		return testRewritten
	case slices.ContainsFunc(t.newNear(old), func(m *tracedStep) bool { return m.twin == nil && m.IsProof() }):
		return "Do the checks that the diff adds beside it show the same outcome?"
	case !old.isExplicit(), old.Run.Kind != model.Body:
		return onlyAWait
	}
	return ""
}

// unreached reports a check whose code is still there, but which the test no longer gets to.
func (r *reviewer) unreached(t *trace, old *tracedStep) {
	if !old.isExplicit() || len(t.newNear(old)) > 0 || len(conditionsOf(old.Step, anyOrigin)) > 0 {
		return
	}
	severity, reason := t.severityWithout(old, nil)
	weak := weakness{rule: proofRemoved, before: code(old.Node), severity: severity, oldStep: old.Step}
	weak.message = "After this edit, the test no longer gets to a check that it made." + reason
	// The cause is the nearest edit above the check, in its own function or in one that leads to it.
	for step := old.Step; step.Parent != nil && len(weak.hunks) == 0; step = step.Frame() {
		function := cmp.Or(step.Node.Enclosing(syntax.Node.IsFunction), step.Node)
		weak.hunks = r.Removing(step.Node.Path(), git.Lines{Start: function.Line(), End: attribute.LinesOf(step.Node).End})
	}
	action := actionBefore(t.before, old, old.Step)
	isDead := t.After.Body != nil && slices.ContainsFunc(t.After.Body.Steps, func(s *model.Step) bool {
		return s.In(model.Dead) && s.Node.Exists() && s.Kind == old.Kind && s.Node.Normalized() == old.Node.Normalized()
	})
	takesAnotherWay := action != nil && action.twin == nil || r.app.touched
	if len(weak.hunks) == 0 || !isDead && takesAnotherWay {
		return
	}
	if !isDead || t.Guessed {
		weak.question = "Is the check meant to be left out here?"
	}
	hunk := weak.hunks[len(weak.hunks)-1]
	weak.hunks, weak.file, weak.line, weak.group = []attribute.Hunk{hunk}, hunk.File.Path(), min(hunk.New.Start, hunk.New.End-1), fmt.Sprint(hunk)
	r.report(t.Pair, weak)
}

// lostItems gives the items that a loop over a literal list around a step has lost, with the list as it is now.
func lostItems(before, after *model.Step) (lost []string, old, current *model.Value) {
	was, is := before.Enclosing(model.Loop), after.Enclosing(model.Loop)
	if was == nil || is == nil {
		return nil, nil, nil
	}
	if len(itemsOf(is.Subject)) == 0 || is.Subject.Plain().Members.Open || len(itemsOf(is.Subject)) >= len(itemsOf(was.Subject)) {
		return nil, nil, nil
	}
	if s := compareParts(describeAll(itemsOf(was.Subject)), describeAll(itemsOf(is.Subject)), ""); s.direction == broadened && is.Subject.Node.Exists() && was.Subject.Node.Exists() {
		return s.lost, was.Subject, is.Subject
	}
	return nil, nil, nil
}

// shortenedLoop reports a check that now runs for fewer of a list's items.
func (r *reviewer) shortenedLoop(t *trace, old *tracedStep) bool {
	lost, was, is := lostItems(old.Step, old.twin.Step)
	if len(lost) == 0 || !old.isExplicit() {
		return false
	}
	if !r.app.drops(lost) && !t.stillAsksFor(lost) && len(r.WritingCode(is.Node)) > 0 {
		r.report(t.Pair, weakness{
			rule: proofRemoved, severity: finding.P1, at: is.Node, before: code(was.Node), after: code(is.Node), step: old.twin.Step,
			message:  fmt.Sprintf("A check runs for %d fewer of this list's items.", len(lost)),
			question: "Are those items gone from the app?",
		})
	}
	return true
}
