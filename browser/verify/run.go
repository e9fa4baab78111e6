package verify

import (
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"time"

	"e2e-review/browser/playwright"
	"e2e-review/scanner/finding"
)

// run is one execution of a test.
type run struct {
	*playwright.Result
	fault fault
}

// observation is the data of an event from runtime/. The event's kind says which fields are set.
type observation struct {
	target            // step-began, step-ended, passed-over
	Held         bool // step-ended
	Milliseconds int

	Page  string         // before, after: a digest of the open pages
	Words map[string]int // the same, in a run that lingers: how often each of their words occurs, by its digest

	Name     string // write, answered, read
	ByAction bool
	Type     string // Playwright's resource type
	Host     string
	Answer   *answer
}

// answer is the typedef of the same name in runtime/trial.cjs.
type answer struct {
	Status int    `json:"status"`
	Type   string `json:"type"`
	Body   string `json:"body"`
}

func (r *run) observed(kind string) (all []observation) {
	for _, e := range r.Of(kind) {
		var o observation
		if json.Unmarshal(e.Data, &o) == nil {
			all = append(all, o)
		}
	}
	return all
}

// isAt reports whether a step is that of a target.
func (o observation) isAt(t target) bool {
	return o.Site == t.Site && !slices.ContainsFunc(t.Callers, func(caller int) bool { return !slices.Contains(o.Callers, caller) })
}

// reported gives the run as the review shows it.
func (r *run) reported() finding.Run {
	shown := finding.Run{Fault: r.fault.description, Result: r.Status, Seconds: r.Duration.Round(100 * time.Millisecond).Seconds(), Evidence: r.Evidence}
	if at := r.FailedAt; at.File != "" {
		shown.FailedAt = finding.Location{File: at.File, Line: at.Line, Column: 1, EndLine: at.Line, EndColumn: 1}
	}
	return shown
}

// notGreen says why the run without a fault cannot be compared with.
func (r *run) notGreen() error {
	switch err := r.SetupError(); {
	case err != nil:
		return err
	case r.Expected == "failed":
		return errors.New("the test is marked as expected to fail")
	case r.Status == "passed":
		return nil
	case r.Failed():
		return fmt.Errorf("the test is red to begin with%s: %s", r.where(), r.FirstError())
	case r.Ran():
		return errSkipped
	}
	return fmt.Errorf("the test did not run: %s", r.FirstError())
}

var errSkipped = errors.New("the test is skipped to begin with")

// notComparable says why a run under a fault shows nothing, if the fault is not the reason.
func (r *run) notComparable() error {
	switch {
	case !r.Ran():
		return fmt.Errorf("the test did not run again: %s", r.FirstError())
	case r.Failed() && !r.Has("triggered"):
		return fmt.Errorf("on a later run, the test failed%s before any fault was triggered: %s. "+
			"It may be flaky, or trip over what an earlier run left in the app", r.where(), r.FirstError())
	}
	return nil
}

// judge says what a run shows. Only a triggered fault counts, and only a failure at one of the proofs.
func (r *run) judge(proofs []*proof) (finding.Outcome, string) {
	fault := capitalize(r.fault.description)
	switch {
	case !r.Has("triggered"):
		return finding.Inconclusive, fmt.Sprintf("The fault (%s) was never triggered.", r.fault.description)
	case r.Status == "skipped":
		return finding.Unnoticed, fault + ", and the test skips itself instead of failing."
	case !r.Failed():
		return finding.Unnoticed, fault + ", and the test still passes."
	case slices.ContainsFunc(proofs, r.failsAt):
		return finding.Noticed, fmt.Sprintf("%s, and the test fails%s.", fault, r.where())
	}
	return finding.Inconclusive, fmt.Sprintf("%s, and the test fails%s, which is no check of its outcome: %s.", fault, r.where(), r.FirstError())
}

func (r *run) failsAt(p *proof) bool {
	return slices.ContainsFunc(p.failsAt, func(at region) bool { return slices.ContainsFunc(r.Stack(), at.holds) })
}

// where gives " at file:line" for a failure that has a place.
func (r *run) where() string {
	if r.FailedAt.File == "" {
		return ""
	}
	return fmt.Sprintf(" at `%s:%d`", filepath.Base(r.FailedAt.File), r.FailedAt.Line)
}
