package verify

import (
	"errors"
	"fmt"
	"iter"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"e2e-review/browser/playwright"
	"e2e-review/scanner/finding"
	"e2e-review/scanner/source"
)

// trial is the verification of one test. Its checks read as if each run were its own, but they pause at each fault, so
// that the faults of many trials share one run of Playwright.
type trial struct {
	finding.Verification
	*verifier
	plan   *Plan
	test   playwright.Test
	folder string // for its evidence

	pending *fault // the fault that it waits to see run; nil once it has its verdict
	resume  func() (*fault, bool)
	pause   func(*fault) bool
	result  *playwright.Result
	stopped error // why no further fault will run
	runs    int
	inOrder bool // it relies on the earlier tests of its spec

	first     *run
	durations map[int]time.Duration // by site, the longest in the first run
	actions   []*action             // those of the plan that this test may make
	action    *action               // nil if the test only looks
	proofs    []*proof              // the outcome's checks that held in the first run, the likeliest first
	isDoubted bool                  // something that the title may promise went unchecked
	isLeftOut bool
}

// begin runs the trial up to its first fault.
func (t *trial) begin() {
	t.resume, _ = iter.Pull(func(pause func(*fault) bool) { // every trial is resumed until it ends
		t.pause = pause
		t.setVerdict(t.runChecks())
	})
	t.pending, _ = t.resume()
}

// advance gives the trial the result of its fault, or why there is none, and runs it up to the next.
func (t *trial) advance(result *playwright.Result, stopped error) {
	t.result, t.stopped = result, stopped
	t.pending, _ = t.resume()
}

// execute has the test run once.
func (t *trial) execute(f fault) (*run, error) {
	t.runs++
	if t.first != nil {
		t.setPatience(&f)
	}
	if t.pause(&f); t.stopped != nil {
		return nil, t.stopped
	}
	for _, note := range t.result.Notes {
		t.note(note)
	}
	return &run{t.result, f}, nil
}

// run has the test run under a fault, and adds that to a check. If the test fails before the fault, it may lack what
// the tests before it leave, so it gets one more try after them.
func (t *trial) run(check *finding.Check, f fault) (*run, error) {
	r, err := t.execute(f)
	if err == nil && r.notComparable() != nil && !t.inOrder {
		t.inOrder = true
		r, err = t.execute(f)
	}
	if err != nil {
		return nil, err
	}
	check.Runs = append(check.Runs, r.reported())
	return r, r.notComparable()
}

func (t *trial) newCase() playwright.Case {
	f := *t.pending
	f.KeepsWorker = f.Kind != "none" && !t.isOrdered() && t.test.Serial == ""
	return playwright.Case{
		Test: t.test, Plugin: f, InOrder: t.isOrdered() && f.repeat == 0,
		Screenshot: t.picturesAll || f.isPatient && f.Kind != "none" && f.Kind != "negate",
		Folder:     filepath.Join(t.folder, fmt.Sprintf("%d-%s", t.runs, f.name)), Heading: "Fault: " + f.description + "\n",
	}
}

func (t *trial) isOrdered() bool { return t.inOrder || t.sharesPage[t.test.Spec] }

func (t *trial) wants(check string) bool { return slices.Contains(t.Options.Checks, check) }

// has reports whether a check with one of some IDs has an outcome.
func (t *trial) has(outcome finding.Outcome, ids ...string) bool {
	return slices.ContainsFunc(t.Checks, func(check finding.Check) bool {
		return check.Outcome == outcome && slices.Contains(ids, check.ID)
	})
}

func (t *trial) hasFailed() bool {
	return slices.ContainsFunc(t.Checks, func(check finding.Check) bool { return check.Outcome.Fails() })
}

// hasNoticed reports whether the test has noticed a fault in the app's behaviour.
func (t *trial) hasNoticed() bool { return t.has(finding.Noticed, "V3", "V4", "V6") }

// setVerdict gives the verdict. A fault that went unnoticed stays proven, whatever stopped the later checks.
func (t *trial) setVerdict(stopped error) {
	hasRun := slices.ContainsFunc(t.Checks, func(check finding.Check) bool { return len(check.Runs) > 0 })
	isOnlyRepeated := slices.Equal(t.Options.Checks, []string{"V5"})
	switch {
	case t.hasFailed():
		t.Status = finding.Failed
		if stopped != nil {
			t.note(reason(stopped))
		}
	case stopped != nil:
		t.Status, t.Reason = finding.Blocked, reason(stopped)
		t.isLeftOut = errors.Is(stopped, errSkipped) && !t.plan.IsNamed
	case t.hasNoticed() && !t.isDoubted, isOnlyRepeated:
		t.Status = finding.Passed
	case !hasRun && !t.wants("V2"):
		t.Status, t.Reason = finding.Blocked, "None of the chosen checks applies to this test."
	case t.hasNoticed():
		t.Status, t.Reason = finding.Unproven, "The test noticed a fault, but it may miss what its title promises."
	case t.has(finding.Noticed, "V2"):
		t.Status, t.Reason = finding.Unproven, "The test can fail, but it was not seen to notice a fault in the app."
	default:
		t.Status, t.Reason = finding.Unproven, "No fault showed whether the test can fail."
	}
}

func (t *trial) note(sentence string) {
	if !slices.Contains(t.Notes, sentence) {
		t.Notes = append(t.Notes, sentence)
	}
}

var notInSlug = source.Regexp(`[^a-z0-9]+`)

func slug(title string) string {
	const longest = 50
	words := notInSlug().ReplaceAllString(strings.ToLower(title), "-")
	return strings.Trim(words[:min(len(words), longest)], "-")
}

func capitalize(text string) string { return strings.ToUpper(text[:1]) + text[1:] }
