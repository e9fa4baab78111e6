package verify

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"e2e-review/scanner/finding"
	"e2e-review/scanner/source"
)

// trial is the verification of one test.
type trial struct {
	finding.Verification
	runner *playwright
	plan   *Plan
	test   testCase
	runs   int
}

// run is one execution of the test.
type run struct {
	finding.Run
	output
	end event // of the test's first attempt; empty when it did not run
}

func (t *trial) conduct(ctx context.Context) error {
	if !t.test.Admitted && !t.runner.AllowRemote {
		return remoteTarget(t.test.Host)
	}
	first, err := t.run(ctx, firstRun(t.plan, t.wants("V4")))
	if first != nil {
		t.FirstRun = &first.Run
	}
	if err != nil {
		return err
	}
	if err := first.notGreen(); err != nil {
		return err
	}
	if t.plan.CannotFail != nil {
		t.Checks = append(t.Checks, *t.plan.CannotFail)
	}
	for _, check := range checks {
		if t.wants(check.id) {
			if err := check.run(t, ctx, first); err != nil {
				return err
			}
		}
	}
	return nil
}

func (t *trial) wants(check string) bool { return slices.Contains(t.runner.Checks, check) }

// conclude gives the verdict. A fault that went unnoticed stays proven, whatever stopped the later checks.
func (t *trial) conclude(stopped error) {
	some := func(outcomes ...finding.Outcome) bool {
		return slices.ContainsFunc(t.Checks, func(check finding.Check) bool { return slices.Contains(outcomes, check.Outcome) })
	}
	t.Status = finding.Blocked
	switch {
	case some(finding.Unnoticed, finding.Unstable):
		t.Status = finding.Failed
		if stopped != nil {
			t.note(reason(stopped))
		}
	case stopped != nil:
		t.Reason = reason(stopped)
	case some(finding.Inconclusive):
		t.Reason = "A check was inconclusive, so the test is neither shown sound nor shown false-green."
	case some(finding.Noticed, finding.Stable):
		t.Status = finding.Passed
	default:
		t.Reason = "None of the chosen checks applies to this test."
	}
}

func (t *trial) note(sentence string) {
	if !slices.Contains(t.Notes, sentence) {
		t.Notes = append(t.Notes, sentence)
	}
}

// run executes the test under a fault and keeps the evidence, also of a run that was cut short.
func (t *trial) run(ctx context.Context, f fault) (*run, error) {
	if err := context.Cause(ctx); err != nil {
		return nil, err
	}
	s := t.runner.session
	if s.Evidence == "" {
		var err error
		if s.Evidence, err = newEvidenceFolder(s.work.original); err != nil {
			return nil, fmt.Errorf("there is no place for the evidence: %w", err)
		}
	}
	s.Progress(fmt.Sprintf("%s: %s", t.Title, strings.ReplaceAll(f.name, "-", " ")))
	started := time.Now()
	out, err := t.runner.test(ctx, t.test, f)
	t.runs++
	r := &run{output: out, Run: finding.Run{
		Fault: s.clean(f.words), Seconds: time.Since(started).Round(100 * time.Millisecond).Seconds(),
		Evidence: filepath.Join(s.Evidence, fmt.Sprintf("%d-%s", len(s.Tests)+1, slug(t.Title)), fmt.Sprintf("%d-%s", t.runs, f.name)),
	}}
	r.settle(t.test, f.repeat > 0)
	t.noteSurroundings(r.events)
	return r, cmp.Or(err, s.keep(r, f))
}

// settle finds how the test ended: the first time or, of repetitions, the first time that it did not pass.
func (r *run) settle(test testCase, repeated bool) {
	for index, e := range r.events {
		if !e.ends(test) {
			continue
		}
		r.end = e
		if !repeated {
			r.events = r.events[:index+1]
		}
		if !repeated || e.Status != "passed" {
			break
		}
	}
	r.Result = cmp.Or(r.end.Status, "not run")
	for _, f := range r.frames() {
		if filepath.IsLocal(f.File) && !source.InDependencies(f.File) {
			r.FailedAt = finding.Location{File: f.File, Line: f.Line, Column: 1, EndLine: f.Line, EndColumn: 1}
			return
		}
	}
}

// frames gives the stack of the first error that has one. A test's time-out has none, but what it cut short has.
func (r *run) frames() []frame {
	for _, each := range r.end.Errors {
		if len(each.Frames) > 0 {
			return each.Frames
		}
	}
	return nil
}

// complaint gives the gist of the test's own first error, or else of whatever else went wrong.
func (r *run) complaint() string {
	if len(r.end.Errors) > 0 {
		return gist(r.end.Errors[0].Message)
	}
	return r.output.complaint()
}

func (r *run) red() bool { return r.Result == "failed" || r.Result == "timedOut" }

func (t *trial) noteSurroundings(all events) {
	for _, e := range all.of("stopped") {
		t.note(fmt.Sprintf("Writes to `%s` were stopped. If the test needs them, pass `--allow-host %[1]s`.", t.runner.clean(e.Host)))
	}
	if all.has("spare-chromium") {
		t.note(fmt.Sprintf("The project's browser is not installed, so `%s` ran the test.", spareChromium()))
	}
}

// notGreen says why the first run is no ground to build on.
func (r *run) notGreen() error {
	complaint := r.complaint()
	switch refused := r.of("refused"); {
	case len(refused) > 0:
		return remoteTarget(refused[0].Host)
	case r.end.Expected == "failed":
		return errors.New("the test is marked as expected to fail")
	case r.Result == "passed":
		return nil
	case strings.Contains(strings.ToLower(complaint), "executable doesn't exist"), strings.Contains(complaint, "is not found at"):
		return errors.New("the browser is not installed: run `npx playwright install`, or name a Chromium with `--chromium`")
	case r.red():
		return fmt.Errorf("the test is red to begin with%s: %s", r.where(), r.complaint())
	case r.end.Expected == "skipped":
		return errors.New("the test is skipped to begin with")
	}
	return fmt.Errorf("the test did not run: %s", complaint)
}

// where gives " at file:line" for a failure that has a place.
func (r *run) where() string {
	if r.FailedAt.File == "" {
		return ""
	}
	return fmt.Sprintf(" at `%s:%d`", filepath.Base(r.FailedAt.File), r.FailedAt.Line)
}

func remoteTarget(host string) error {
	return fmt.Errorf("the target `%s` is not on this machine, and the test's writes would reach it for real: "+
		"pass `--allow-remote` if that is safe", host)
}

func capitalize(text string) string { return strings.ToUpper(text[:1]) + text[1:] }
