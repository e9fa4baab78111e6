package verify

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"e2e-review/browser/playwright"
	"e2e-review/scanner/finding"
)

var checks = []struct {
	id  string
	run func(t *trial, ctx context.Context, first *run) error
}{
	{"V2", (*trial).negateAssertion}, {"V3", (*trial).omitAction}, {"V4", (*trial).breakWrites}, {"V5", (*trial).repeat},
}

// CheckIDs gives what Options.Checks may hold.
func CheckIDs() (ids []string) {
	for _, check := range checks {
		ids = append(ids, check.id)
	}
	return ids
}

func (t *trial) notApplicable(id, why string) error {
	t.Checks = append(t.Checks, finding.Check{ID: id, Outcome: finding.NotApplicable, Message: why})
	return nil
}

// judge says what a run shows. Only a triggered fault counts, and only a failure with a frame that predicted accepts.
func judge(r *run, predicted func(playwright.Frame) bool) (finding.Outcome, string) {
	fault := capitalize(r.fault)
	switch {
	case r.Failed() && !r.Has("triggered"):
		return finding.Inconclusive, fmt.Sprintf("The test failed%s before the fault was triggered. It may be flaky, "+
			"or trip over what an earlier run left in the app.", r.where())
	case r.Status == "not run" || r.Status == "interrupted" || r.Status == "skipped" && r.Expected != "skipped":
		return finding.Inconclusive, fmt.Sprintf("The test did not run: %s.", r.FirstError())
	case !r.Has("triggered"):
		return finding.Inconclusive, fmt.Sprintf("The fault (%s) was never triggered.", r.fault)
	case r.Status == "skipped":
		return finding.Unnoticed, fault + ", and the test skips itself instead of failing."
	case !r.Failed() || r.Expected == "failed":
		return finding.Unnoticed, fault + ", and the test still passes."
	case slices.ContainsFunc(r.Stack(), predicted):
		return finding.Noticed, fmt.Sprintf("%s, and the test fails%s.", fault, r.where())
	}
	return finding.Inconclusive, fmt.Sprintf("%s, and the test fails%s, which is not where it was predicted to: %s.",
		fault, r.where(), r.FirstError())
}

// record adds a check. One that went unnoticed confirms a pattern: the likeliest that the scan saw too, or the last.
func (t *trial) record(check finding.Check, at Range, likely ...string) {
	check.At = at.location()
	if check.Outcome == finding.Unnoticed {
		check.Pattern = t.plan.cause(likely...)
		if slices.ContainsFunc(check.Runs, func(r finding.Run) bool { return r.Result == "skipped" }) {
			check.Pattern = "#5d"
		}
	}
	t.Checks = append(t.Checks, check)
}

func (t *trial) negateAssertion(ctx context.Context, _ *run) error {
	assertion := t.plan.Assertion
	switch {
	case t.plan.CannotFail != nil:
		return t.notApplicable("V2", "Negating an assertion shows nothing until the test has one that can fail.")
	case assertion == nil:
		return t.notApplicable("V2", "No assertion of this test is in the project's own source.")
	}
	r, err := t.run(ctx, negation(assertion))
	if err != nil {
		return err
	}
	check := finding.Check{ID: "V2", Runs: []finding.Run{r.reported()}}
	check.Outcome, check.Message = judge(r, func(f playwright.Frame) bool {
		return filepath.Base(f.File) == "negation.cjs" || assertion.holds(f) || holdsAny(t.plan.Handlers, f)
	})
	likely := []string{"#15", "#3"}
	switch conditional := t.plan.cause("#5a", "#5c", ""); {
	case r.Status != "passed":
	case r.Has("held"):
		check.Outcome, check.Message = finding.Inconclusive, "The assertion held, and then so did its negation."
	case r.Has("reached") && !r.Has("triggered"):
		check.Outcome, check.Message = finding.Unnoticed, "The primary assertion failed or was not waited for, and the test still passes."
	case !r.Has("reached") && conditional != "":
		check.Outcome, check.Message = finding.Unnoticed, "The test passes without ever reaching its primary assertion."
		likely = []string{conditional}
	}
	t.record(check, assertion.Range, likely...)
	return nil
}

func (t *trial) omitAction(ctx context.Context, _ *run) error {
	if t.plan.Action == nil {
		return t.notApplicable("V3", "The test has no action that its title is about.")
	}
	r, err := t.run(ctx, omission(t.plan))
	if err != nil {
		return err
	}
	check := finding.Check{ID: "V3", Runs: []finding.Run{r.reported()}}
	check.Outcome, check.Message = judge(r, t.isProof)
	if check.Outcome == finding.Unnoticed && t.plan.ExpectsNoChange {
		check.Outcome = finding.NotApplicable
		check.Message += " That is to be expected, since the title promises that nothing changes."
	}
	t.record(check, t.plan.Action.outermost(), t.confirmedOr("#5a", "#5c", "#4i", "#4j", "#23", "#2")...)
	return nil
}

func (t *trial) breakWrites(ctx context.Context, first *run) error {
	writes := writesIn(first.Events, t.verifier.IgnoreWrites)
	if len(writes) == 0 {
		return t.notApplicable("V4", "The page sent no write for the title's action.")
	}
	for _, w := range writes {
		check := finding.Check{ID: "V4", Outcome: finding.Unnoticed}
		var messages []string
		for _, f := range writeFaults(t.plan, w, answerTo(first.Events, w)) {
			r, err := t.run(ctx, f)
			if err != nil {
				return err
			}
			outcome, message := judge(r, t.isProof)
			check.Runs, messages = append(check.Runs, r.reported()), append(messages, message)
			if outcome != finding.Unnoticed {
				check.Outcome = outcome
			}
			if outcome == finding.Noticed {
				messages = []string{message}
				break
			}
		}
		check.Message = strings.Join(messages, " ")
		t.record(check, t.plan.Action.outermost(), t.confirmedOr("#22")...)
	}
	return nil
}

// confirmedOr gives the pattern that an earlier check has confirmed, since one defect is one finding, or else likely.
func (t *trial) confirmedOr(likely ...string) []string {
	for _, check := range t.Checks {
		if check.Pattern != "" {
			return []string{check.Pattern}
		}
	}
	return likely
}

func (t *trial) repeat(ctx context.Context, _ *run) error {
	times := t.verifier.Repeat
	r, err := t.run(ctx, fault{name: "V5", description: "none", repeat: times})
	if err != nil {
		return err
	}
	passes := 0
	for _, e := range r.Events {
		if e.Ends(t.test) && e.Status == "passed" {
			passes++
		}
	}
	check := finding.Check{ID: "V5", Outcome: finding.Stable, Runs: []finding.Run{r.reported()},
		Message: fmt.Sprintf("Run alone, the test passed %d of %d times.", passes, times)}
	if r.Failed() {
		check.Outcome = finding.Unstable
		check.Message += fmt.Sprintf(" It failed%s: %s.", r.where(), r.FirstError())
	} else if passes < times {
		check.Outcome = finding.Inconclusive
	}
	t.Checks = append(t.Checks, check)
	return nil
}

func (t *trial) isProof(f playwright.Frame) bool { return holdsAny(t.plan.Proofs, f) }

func holdsAny(ranges []Range, f playwright.Frame) bool {
	return slices.ContainsFunc(ranges, func(r Range) bool { return r.holds(f) })
}
