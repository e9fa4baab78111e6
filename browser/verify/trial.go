package verify

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/aymanbagabas/go-udiff"

	"e2e-review/browser/playwright"
	"e2e-review/scanner/finding"
	"e2e-review/scanner/source"
)

// trial is the verification of one test.
type trial struct {
	finding.Verification
	verifier *verifier
	plan     *Plan
	test     playwright.Test
	runs     int
}

// run is one execution of the test.
type run struct {
	*playwright.Result
	fault string // its description
}

func (t *trial) runChecks(ctx context.Context) error {
	first, err := t.run(ctx, firstRun(t.plan, t.wants("V4")))
	if first != nil {
		t.FirstRun = new(first.reported())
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

func (t *trial) wants(check string) bool { return slices.Contains(t.verifier.Checks, check) }

// setVerdict gives the verdict. A fault that went unnoticed stays proven, whatever stopped the later checks.
func (t *trial) setVerdict(stopped error) {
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

// run executes the test under a fault. A run that was cut short has both a result and an error.
func (t *trial) run(ctx context.Context, f fault) (*run, error) {
	t.runs++
	options := playwright.RunOptions{
		Overlay: map[string]string{}, Repeat: f.repeat, Plugin: f,
		Label:   fmt.Sprintf("%s: %s", t.Title, strings.ReplaceAll(f.name, "-", " ")),
		Folder:  filepath.Join(fmt.Sprintf("%d-%s", len(t.verifier.tests)+1, slug(t.Title)), fmt.Sprintf("%d-%s", t.runs, f.name)),
		Heading: "Fault: " + f.description + "\n", Files: map[string]string{},
	}
	for _, file := range f.files() {
		options.Overlay[file.Path] = f.patched(file)
		options.Files["fault.patch"] += udiff.Unified("a/"+file.Path, "b/"+file.Path, file.Text, f.patched(file))
	}
	result, err := t.verifier.session.Run(ctx, t.test, options)
	if result == nil {
		return nil, err
	}
	for _, note := range result.Notes {
		t.note(note)
	}
	return &run{result, t.verifier.session.Clean(f.description)}, err
}

var notInSlug = source.Regexp(`[^a-z0-9]+`)

func slug(title string) string {
	const longest = 50
	words := notInSlug().ReplaceAllString(strings.ToLower(title), "-")
	return strings.Trim(words[:min(len(words), longest)], "-")
}

// reported gives the run as the review shows it.
func (r *run) reported() finding.Run {
	shown := finding.Run{Fault: r.fault, Result: r.Status, Seconds: r.Duration.Round(100 * time.Millisecond).Seconds(), Evidence: r.Evidence}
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
	case r.Expected == "skipped":
		return errors.New("the test is skipped to begin with")
	}
	return fmt.Errorf("the test did not run: %s", r.FirstError())
}

// where gives " at file:line" for a failure that has a place.
func (r *run) where() string {
	if r.FailedAt.File == "" {
		return ""
	}
	return fmt.Sprintf(" at `%s:%d`", filepath.Base(r.FailedAt.File), r.FailedAt.Line)
}

func capitalize(text string) string { return strings.ToUpper(text[:1]) + text[1:] }
