package verify

import (
	"fmt"
	"slices"
	"time"

	"e2e-review/scanner/finding"
)

// runFirst runs the test without a fault, and learns which of its steps ran, and for how long.
func (t *trial) runFirst() error {
	first, err := t.execute(t.noFault("first-run"))
	if err != nil {
		return err
	}
	t.FirstRun = new(first.reported())
	if err := first.notGreen(); err != nil {
		return err
	}
	t.first, t.durations = first, map[int]time.Duration{}
	t.hasWritten = t.hasWritten || first.Has("write")
	t.sharesPage[t.test.Spec] = t.sharesPage[t.test.Spec] || first.Has("shares-page")
	ended := first.observed("step-ended")
	for _, step := range ended {
		t.durations[step.Site] = max(t.durations[step.Site], time.Duration(step.Milliseconds)*time.Millisecond)
	}
	t.reviewProofs(first.observed("step-began"), slices.DeleteFunc(ended, func(step observation) bool { return !step.Held }))
	return nil
}

// reviewProofs is V1. It keeps the proofs that really held, and reports those that the title rests on and that did not.
func (t *trial) reviewProofs(began, held []observation) {
	isAmong := func(steps []observation, s site) bool {
		at := t.code.targets(s)[0]
		return slices.ContainsFunc(steps, func(step observation) bool { return step.isAt(at) })
	}
	if t.plan.cannotFail != nil {
		t.record(*t.plan.cannotFail)
		return
	}
	proofs := t.plan.proofs
	// A helper may make the same gesture on either way of a branch, and only one of them has run.
	if t.actions = slices.DeleteFunc(slices.Clone(t.plan.actions), func(a *action) bool { return !isAmong(began, a.site) }); !t.plan.isSameGesture(t.actions) {
		t.actions = t.plan.actions
	}
	if actions := t.actions; len(actions) > 0 && (actions[0].isPromised || isAmong(began, actions[0].site)) {
		t.action, proofs = actions[0], actions[0].proofs
	}
	var idle []*proof
	for _, p := range proofs {
		if !p.isVacuous && (!p.isObserved || isAmong(held, p.site)) {
			t.proofs = append(t.proofs, p)
		} else {
			idle = append(idle, p)
		}
	}
	if len(idle) == 0 || slices.ContainsFunc(t.proofs, func(p *proof) bool { return !p.isGeneric && p.relevance >= idle[0].relevance }) {
		return
	}
	check := t.explainIdle(idle[0], isAmong(began, idle[0].site))
	hasIncidental := t.action != nil && len(t.action.incidental) > 0
	if check.Pattern == "" || hasIncidental || slices.ContainsFunc(t.proofs, func(p *proof) bool { return !p.isGeneric }) {
		check.Outcome, check.Pattern, t.isDoubted = finding.Inconclusive, "", true
	}
	t.record(check)
}

// explainIdle says why a proof did nothing in a run that passed. It has a pattern if the scan suspected as much.
func (t *trial) explainIdle(p *proof, hasBegun bool) finding.Check {
	check := finding.Check{ID: "V1", Outcome: finding.Unnoticed, At: p.location(), Runs: []finding.Run{*t.FirstRun}}
	switch {
	case p.isVacuous:
		check.Message, check.Pattern = fmt.Sprintf("%s holds whatever the app does.", t.quote(p.region)), t.plan.reported("#4f", "#4a")
	case hasBegun:
		check.Message = fmt.Sprintf("Without any fault, %s failed or was not waited for, and the test passed.", t.quote(p.region))
		check.Pattern = t.plan.reported("#3", "#15")
	default:
		check.Message = fmt.Sprintf("Without any fault, the test passed and never reached %s.", t.quote(p.region))
		if check.Pattern = t.plan.reported("#5a", "#3"); check.Pattern == "" && t.plan.promise.PromisesSight() {
			check.Pattern = t.plan.reported("#5c") // "every image has a caption" does hold of no images
		}
		if t.plan.promise.mayLeaveAsItIs() {
			check.Pattern = "" // the condition may be the very thing that should not happen
		}
	}
	return check
}
