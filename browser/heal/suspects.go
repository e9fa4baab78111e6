package heal

import (
	"cmp"
	"slices"

	"e2e-review/browser/capture"
	"e2e-review/browser/steps"
	"e2e-review/browser/verify"
	"e2e-review/scanner/finding"
	"e2e-review/scanner/model"
)

// A suspect is a green test that nothing proves false-green. It is edited only if verify passes its repair.

// uncheckedEnd gives what a test does after its last check, if that is no clean-up: an action that its title names or
// that it sleeps after, or else the sleep itself.
func (c *code) uncheckedEnd() *model.Step {
	isUnchecked := func(s *model.Step) bool { return !s.IsCleanUp() && !s.HasProofAfter() }
	actions := filter(c.test.Actions(), isUnchecked)
	sleeps := filter(model.Select(c.test.Body.Steps, model.OfKind(model.Sleep)), isUnchecked)
	if len(actions) == 0 {
		return cmp.Or(sleeps...)
	}
	last := actions[len(actions)-1]
	isNamed := slices.Contains(c.test.PromisedActions(), last) || c.test.Promise().IsMetBy(last.OwnWords())
	if isNamed || len(sleeps) > 0 && !last.IsClosing() {
		return last
	}
	return nil
}

// mayBeFalseGreen reports whether a test that verify has not failed is worth a repair: it has an unchecked end or asks
// for nothing in particular, or it is unproven, and a check is loose or may do nothing or it passes without its action or its
// write although its title promises a change.
func (c *code) mayBeFalseGreen(v finding.Verification) bool {
	if v.Status != finding.Blocked && (c.uncheckedEnd() != nil || c.asksForNothing(v.Status == finding.Passed)) {
		return true
	}
	missesFault := slices.ContainsFunc(v.Checks, func(check finding.Check) bool {
		return (check.ID == "V3" || check.ID == "V4") && check.Outcome != finding.Noticed && len(check.Runs) > 0 && check.Runs[0].Result == "passed"
	})
	isInDoubt := func(f finding.Finding) bool { return c.isIdleCheck(f) || f.ID == "#1" || f.ID == "#2" }
	return v.Status == finding.Unproven && (len(c.looseLooks()) > 0 || slices.ContainsFunc(c.findings(), isInDoubt) || missesFault && c.promisesChange())
}

// asksForNothing reports whether no check of a test's outcome names a text or a value. One that has noticed a fault may
// mean no more than that, unless it reads what an element shows, or its title promises a change that it does not look at.
func (c *code) asksForNothing(hasNoticed bool) bool {
	title, action := c.test.Promise(), c.test.TitleAction()
	checks := filter(workingChecks(c.test), func(check *model.Step) bool { return action == nil || check.After(action) })
	isParticular := func(check *model.Step) bool {
		isCondition := hasNoticed && check.Name == "toBeTruthy" && !check.IsVague()
		return len(check.SoughtTexts()) > 0 || isCondition || !isLoose(check) && (!check.IsAbsence() || check.Arg(0) != nil)
	}
	if title.IsSmoke() || !c.opensPage() || slices.ContainsFunc(checks, isParticular) {
		return false
	}
	readsContent := slices.ContainsFunc(c.looseLooks(), func(look *model.Step) bool { return kindsOfLook[look.Name] != steps.Count || listsTexts(look) })
	changesData := len(c.test.PromisedActions()) > 0 && !title.Promises("close") && !capture.IsBadNews(c.test.Title)
	isOnTopic := slices.ContainsFunc(checks, func(check *model.Step) bool { return title.IsMetBy(check.Words()) })
	return readsContent || !isOnTopic && (changesData || !hasNoticed)
}

func (c *code) opensPage() bool { return c.test.HasStep(model.OfKind(model.Navigation)) }

// promisesChange reports whether the title needs its action to do something, as "keeps the added item" does too.
func (c *code) promisesChange() bool {
	return verify.PromisesChange(c.test) || c.test.Promise().Steady && len(c.test.PromisedActions()) > 0 && !capture.IsBadNews(c.test.Title)
}

// clearOfSuspicion leaves a suspect as it was, if no repair has shown it to be false-green.
func (s *subject) clearOfSuspicion() {
	if s.isSuspect && (s.Health == finding.Unhealed || s.Health == finding.Regression) {
		if s.edits = nil; s.verification.Status != finding.Passed {
			s.note("`verify` could not show that the test notices a fault, and no repair of it held. " + s.Reason)
		}
		s.conclude(finding.Healthy, "")
	}
}
