// Package verify runs a project's own Playwright against faults, to see whether a test can fail.
package verify

import (
	"cmp"
	"context"
	"embed"
	"errors"
	"fmt"
	"slices"
	"time"

	"e2e-review/browser/playwright"
	"e2e-review/scanner/finding"
)

//go:embed runtime/*.cjs
var plugin embed.FS

// Options says how tests are verified.
type Options struct {
	playwright.Options
	Checks       []string // of V2, V3, V4 and V5
	Repeat       int      // how often V5 runs a test
	Budget       time.Duration
	IgnoreWrites []string // V4 passes over a write whose name holds one of these
}

// Result is what a call of Run showed.
type Result struct {
	Tests    []finding.Verification
	Evidence string // the folder that holds every run's evidence; empty when nothing ran
}

type verifier struct {
	Options
	session *playwright.Session
	tests   []finding.Verification
}

// Run verifies each test. Whatever keeps one from being verified, cancellation included, makes it blocked.
func Run(ctx context.Context, plans []*Plan, options Options) (Result, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, options.Budget,
		fmt.Errorf("the time budget of %s ran out: raise it with `--timeout`", options.Budget))
	defer cancel()
	v := &verifier{Options: options}
	var notOpened error
	if slices.ContainsFunc(plans, func(plan *Plan) bool { return plan.Refusal == "" }) {
		v.session, notOpened = playwright.Open(ctx, "verify", options.Options, plugin)
	}
	for _, plan := range plans {
		problem := cmp.Or(context.Cause(ctx), notOpened)
		if plan.Refusal != "" {
			problem = errors.New(plan.Refusal)
		}
		if problem == nil {
			problem = v.verify(ctx, plan)
		}
		if problem != nil {
			v.tests = append(v.tests, finding.Verification{TestRef: plan.Test, Status: finding.Blocked, Reason: reason(problem)})
		}
	}
	if v.session == nil {
		return Result{Tests: v.tests}, nil
	}
	return Result{v.tests, v.session.Evidence}, v.session.Close()
}

// verify tries each test that the plan's declaration makes. A loop makes several.
func (v *verifier) verify(ctx context.Context, plan *Plan) error {
	tests, err := v.session.Tests(ctx, plan.Spec, plan.Config)
	if err != nil {
		return err
	}
	if !slices.ContainsFunc(tests, plan.declares) {
		if v.Project != "" {
			return fmt.Errorf("the test is not in the project `%s`", v.Project)
		}
		return errors.New("the config leaves this test out of every project, or Playwright knows it by another place")
	}
	for _, test := range tests {
		if plan.declares(test) {
			t := &trial{verifier: v, plan: plan, test: test}
			t.TestRef, t.Project, t.Playwright = plan.Test, test.Project, test.Version
			t.Title = v.session.Clean(test.Title())
			t.setVerdict(t.runChecks(ctx))
			v.tests = append(v.tests, t.Verification)
		}
	}
	return nil
}

// reason gives an error as a sentence.
func reason(err error) string {
	if errors.Is(err, context.Canceled) {
		return "The run was interrupted."
	}
	return capitalize(err.Error()) + "."
}
