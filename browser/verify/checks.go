package verify

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"e2e-review/scanner/finding"
)

// checks are in the order in which they run. Each skips its runs where the earlier ones have settled the verdict.
var checks = []struct {
	id  string
	run func(t *trial) error
}{
	{"V3", (*trial).omitAction}, {"V4", (*trial).breakWrites}, {"V6", (*trial).takeContent}, {"V2", (*trial).negate}, {"V5", (*trial).repeat},
}

// CheckIDs gives what Options.Checks may hold.
func CheckIDs() []string { return []string{"V2", "V3", "V4", "V5", "V6"} }

// DefaultChecks gives all but repetition.
func DefaultChecks() []string { return []string{"V2", "V3", "V4", "V6"} }

func (t *trial) runChecks() error {
	if err := t.runFirst(); err != nil {
		return err
	}
	for _, check := range checks {
		if t.wants(check.id) && (!t.hasFailed() || check.id == "V5") {
			if err := check.run(t); err != nil {
				return err
			}
		}
	}
	return nil
}

func (t *trial) record(check finding.Check) {
	t.Checks = append(t.Checks, check)
}

func (t *trial) notApplicable(id, why string) error {
	t.record(finding.Check{ID: id, Outcome: finding.NotApplicable, Message: why})
	return nil
}

// try runs a fault, and gives the check its outcome.
func (t *trial) try(check *finding.Check, f fault, proofs []*proof) (*run, error) {
	r, err := t.run(check, f)
	if err == nil {
		check.Outcome, check.Message = r.judge(proofs)
	}
	return r, err
}

// conclude records a check. If its fault went unnoticed and doubt finds no excuse, the fault runs again at full patience.
// Unnoticed once more, it confirms a pattern: the likeliest that the scan saw too, or else the last.
func (t *trial) conclude(check finding.Check, r *run, proofs []*proof, doubt func(*run) string, likely ...string) error {
	if check.Outcome == finding.Unnoticed && doubt(r) == "" && !r.fault.isPatient {
		again := r.fault
		again.name, again.isPatient = again.name+"-again", true
		var err error
		if r, err = t.try(&check, again, proofs); err != nil {
			return err
		}
	}
	switch {
	case check.Outcome != finding.Unnoticed:
	case doubt(r) != "":
		check.Outcome, check.Message = finding.Inconclusive, check.Message+" "+doubt(r)
	case r.Status == "skipped":
		check.Pattern = "#5d"
	default:
		check.Pattern = cmp.Or(t.plan.reported(likely...), likely[len(likely)-1])
	}
	t.record(check)
	return nil
}

// omitAction is V3.
func (t *trial) omitAction() error {
	switch {
	case t.action == nil:
		return nil
	case len(t.proofs) == 0 && len(t.action.echoes) > 0:
		return t.notApplicable("V3", fmt.Sprintf("The test only reads back what %s has entered.", t.quote(t.action.region)))
	case len(t.proofs) == 0:
		return nil
	}
	for _, a := range t.actions {
		if hadEffect, err := t.omit(a); err != nil || t.hasNoticed() || hadEffect && !a.hasRival {
			return err
		}
	}
	return nil
}

func (t *trial) omit(a *action) (hadEffect bool, err error) {
	check := finding.Check{ID: "V3", At: a.outermost().location()}
	r, err := t.try(&check, t.omission(a), a.proofs)
	if err != nil {
		return false, err
	}
	control := t.first
	if check.Outcome == finding.Unnoticed && t.doubtOmission(a, r) == "" && r.Status != "skipped" {
		// A test that does not wait for the effect may have ended before it showed.
		lingering := t.noFault("no-fault")
		lingering.Linger = linger.Milliseconds()
		if control, err = t.execute(lingering); err != nil {
			return false, err
		}
		check.Runs = append(check.Runs, control.reported())
	}
	hadEffect = true
	doubt := func(latest *run) string {
		if hadEffect = differsFromBoth(control, r, latest); hadEffect {
			return t.doubtOmission(a, latest)
		}
		return cmp.Or(t.doubtOmission(a, latest), "The page ends up the same either way, so the action may have nothing to do here.")
	}
	err = t.conclude(check, r, a.proofs, doubt, "#5a", "#5c", "#3", "#15", "#4a", "#4f", "#4i", "#4j", "#23", "#2")
	return hadEffect, err
}

const leftoverDoubt = "That may be due to data that an earlier run left in the app."

// doubtOmission says why a test may be sound although it passes without an action, or "".
func (t *trial) doubtOmission(a *action, r *run) string {
	passedOver := r.observed("passed-over")
	missedWait := slices.ContainsFunc(t.code.targets(sitesOf(a.incidental)...), func(wait target) bool {
		return slices.ContainsFunc(passedOver, func(step observation) bool { return step.Site == wait.Site })
	})
	switch {
	case t.plan.promise.mayLeaveAsItIs():
		return "That may be as it should, since the title promises no change."
	case missedWait, len(passedOver) > 0 && !a.isOutcome:
		return "A step on the way would have failed, but no check of the outcome does."
	case !a.isPromised:
		return "The title may not be about that action."
	case a.hasRival:
		return "The title may mean an earlier action of the same kind."
	case t.hasWritten && r.Status != "skipped" && (a.looksElsewhere || r.page("after") != t.first.page("before")):
		return leftoverDoubt
	}
	return ""
}

// breakWrites is V4.
func (t *trial) breakWrites() error {
	if t.action == nil || len(t.proofs) == 0 {
		return nil
	}
	writes := t.first.writes(t.plan.promise, t.IgnoreWrites)
	var names []string
	for _, w := range writes {
		names = append(names, w.name)
	}
	isPromised := t.action.isPromised && t.plan.promise.needsServer(names)
	if len(writes) == 0 || t.hasNoticed() && !isPromised {
		return nil
	}
	check, proofs := finding.Check{ID: "V4", At: t.action.outermost().location()}, slices.Concat(t.action.proofs, t.action.incidental)
	doubt := func(r *run) string {
		if !isPromised {
			return "The title may not be about that request."
		} else if t.action.looksElsewhere || t.has(finding.Inconclusive, "V3") || r.page("before") != t.first.page("before") {
			return leftoverDoubt
		}
		return ""
	}
	faults := t.writeFaults(t.action, writes)
	r, err := t.tryEach(&check, faults, proofs)
	if err == nil && check.Outcome == finding.Unnoticed && doubt(r) == "" {
		for i := range faults {
			faults[i].name, faults[i].isPatient = faults[i].name+"-again", true
		}
		r, err = t.tryEach(&check, faults, proofs)
	}
	if err != nil {
		return err
	}
	t.isDoubted = t.isDoubted || isPromised && check.Outcome == finding.Unnoticed
	return t.conclude(check, r, proofs, doubt, "#22")
}

// tryEach runs faults until one is noticed. The check is unnoticed only if they all are.
func (t *trial) tryEach(check *finding.Check, faults []fault, proofs []*proof) (last *run, err error) {
	outcome, message := finding.Unnoticed, ""
	for _, f := range faults {
		if last, err = t.try(check, f, proofs); err != nil || check.Outcome == finding.Noticed {
			return last, err
		}
		if message += " " + check.Message; check.Outcome != finding.Unnoticed {
			outcome = check.Outcome
		}
	}
	check.Outcome, check.Message = outcome, message[1:]
	return last, nil
}

// takeContent is V6.
func (t *trial) takeContent() error {
	if t.hasNoticed() || len(t.proofs) == 0 {
		return nil
	}
	title, primary := t.plan.promise, t.proofs[0]
	isOnlyShown := title.describesPage() && len(title.Outcomes) == 0 && primary.relevance > 0
	switch {
	case t.action != nil && (t.action.isPromised || !isOnlyShown):
		return nil
	case !title.isAboutLooking():
		return t.notApplicable("V6", "The title promises more than that something is shown, and the test has no action for it.")
	case primary.isGeneric:
		return t.notApplicable("V6", fmt.Sprintf("%s shows only that there is a page.", t.quote(primary.region)))
	}
	if reads := t.first.reads(title); len(reads) > 0 {
		if isSettled, err := t.takeData(reads); err != nil || isSettled {
			return err
		}
	}
	if len(primary.content) == 0 {
		return t.notApplicable("V6", fmt.Sprintf("%s requires no content that could be taken away.", t.quote(primary.region)))
	}
	check := finding.Check{ID: "V6", At: primary.outermost().location()}
	r, err := t.try(&check, t.removal(primary), t.proofs)
	if err != nil {
		return err
	}
	return t.conclude(check, r, t.proofs, t.doubtRemoval, "#5a", "#5c", "#3", "#15", "#4a", "#1")
}

// takeData settles V6 if the test notices. It need not, for it may be about another part of the page.
func (t *trial) takeData(reads map[string]*answer) (isSettled bool, err error) {
	check := finding.Check{ID: "V6", At: t.proofs[0].outermost().location()}
	r, err := t.try(&check, t.emptyData(reads), t.proofs)
	if err != nil {
		return false, err
	}
	if check.Outcome == finding.Unnoticed {
		check.Outcome, check.Message = finding.Inconclusive, check.Message+" The title may not be about that data."
		isNamed := slices.ContainsFunc(slices.Collect(maps.Keys(reads)), t.plan.promise.isMainlyAbout)
		t.isDoubted = t.isDoubted || isNamed && !looksSame(r, t.first)
	}
	t.record(check)
	return check.Outcome == finding.Noticed, nil
}

// doubtRemoval says why a test may be sound although it passes without the content of its primary proof, or "".
func (t *trial) doubtRemoval(r *run) string {
	title, primary := t.plan.promise, t.proofs[0]
	isSuspected := t.plan.reported("#5a", "#5c", "#3") != ""
	switch {
	case r.Has("came-back"):
		return "The app put it back, though."
	case slices.ContainsFunc(t.proofs[1:], func(p *proof) bool { return !p.isGeneric && !p.isAvoidable }):
		return "Another of its checks may be the one for its title."
	case primary.isOfEach && !title.PromisesSight():
		return "What the title says of each item also holds of none."
	case title.mayLeaveAsItIs(), !title.describesPage(), primary.relevance == 0 && !isSuspected:
		return "The title may not promise that it is there."
	}
	return ""
}

// negate is V2. A test that has noticed a fault in the app can fail, so there is no need to ask.
func (t *trial) negate() error {
	proofs := t.proofs
	if len(proofs) == 0 && t.action != nil {
		proofs = t.plan.proofs // its echoes, and what it checks before it acts
	}
	switch {
	case t.hasNoticed():
		return nil
	case len(sitesOf(proofs)) == 0:
		return t.notApplicable("V2", "No assertion in the project's own source ran.")
	}
	check := finding.Check{ID: "V2", At: proofs[0].location()}
	r, err := t.try(&check, t.negation(proofs), proofs)
	if err != nil {
		return err
	}
	doubt := func(r *run) string {
		switch {
		case r.Has("negation-held"):
			return "But a check held, and then so did its negation."
		case len(sitesOf(proofs)) < len(proofs), t.action != nil && len(t.action.incidental) > 0:
			return "But it has other checks, which were not negated."
		}
		return ""
	}
	return t.conclude(check, r, proofs, doubt, "#15", "#3")
}

// repeat is V5.
func (t *trial) repeat() error {
	r, err := t.execute(fault{name: "V5", description: "none", Kind: "none", isPatient: true, repeat: t.Repeat})
	if err != nil {
		return err
	}
	passes := 0
	for _, e := range r.Of("ended") {
		if e.Status == "passed" {
			passes++
		}
	}
	check := finding.Check{ID: "V5", Outcome: finding.Stable, Runs: []finding.Run{r.reported()},
		Message: fmt.Sprintf("Run alone, the test passed %d of %d times.", passes, t.Repeat)}
	if r.Failed() {
		check.Outcome = finding.Unstable
		check.Message += fmt.Sprintf(" It failed%s: %s.", r.where(), r.FirstError())
	} else if passes < t.Repeat {
		return fmt.Errorf("the test ran only %d of %d times: %s", passes, t.Repeat, r.FirstError())
	}
	t.record(check)
	return nil
}
