// Package verify runs a project's own Playwright against faults, to see whether a test can fail.
package verify

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"time"

	"e2e-review/scanner/finding"
)

// Options says how tests are verified.
type Options struct {
	Root   string   // the folder that the plans' paths start from
	Checks []string // of V2, V3, V4 and V5
	Repeat int      // how often V5 runs a test
	Budget time.Duration

	Project  string // the Playwright project; empty for the first that runs the test in Chromium
	Chromium string // a browser to use instead of the project's

	AllowRemote  bool     // the app under test may be on another machine
	AllowHosts   []string // further hosts that may receive writes
	IgnoreWrites []string // V4 passes over a write whose name holds one of these

	Mask     func(string) string // hides the credentials that are written in the source
	Progress func(step string)
}

// Result is what a call of Run showed.
type Result struct {
	Tests    []finding.Verification
	Evidence string // the folder that holds every run's evidence; empty when nothing ran
}

type session struct {
	Options
	Result
	work     *workspace
	secrets  secrets
	listings map[string]event // by spec
}

// Run verifies each test. Whatever keeps one from being verified, cancellation included, makes it blocked.
func Run(ctx context.Context, plans []*Plan, options Options) (result Result, err error) {
	ctx, cancel := context.WithTimeoutCause(ctx, options.Budget,
		fmt.Errorf("the time budget of %s ran out: raise it with `--timeout`", options.Budget))
	defer cancel()
	s := &session{Options: options, listings: map[string]event{}}
	if s.work, err = newWorkspace(options.Root); err != nil {
		return Result{}, err
	}
	defer func() { err = errors.Join(err, s.work.remove()) }()

	var unprepared error
	if slices.ContainsFunc(plans, func(plan *Plan) bool { return plan.Refusal == "" }) {
		unprepared = s.prepare(ctx)
	}
	for _, plan := range plans {
		problem := cmp.Or(context.Cause(ctx), unprepared)
		if plan.Refusal != "" {
			problem = errors.New(plan.Refusal)
		}
		if problem == nil {
			problem = s.verify(ctx, plan)
		}
		if problem != nil {
			s.Tests = append(s.Tests, finding.Verification{TestRef: plan.Test, Status: finding.Blocked, Reason: reason(problem)})
		}
	}
	return s.Result, nil
}

func (s *session) prepare(ctx context.Context) error {
	s.Progress("Copying the project")
	if err := os.CopyFS(s.work.scratch, scripts); err != nil {
		return err
	}
	if err := s.work.fill(ctx); err != nil {
		return fmt.Errorf("the project could not be copied: %w", err)
	}
	return nil
}

// verify tries each test that the plan's declaration makes. A loop makes several.
func (s *session) verify(ctx context.Context, plan *Plan) error {
	runner, err := s.findPlaywright(plan)
	if err != nil {
		return err
	}
	listing, known := s.listings[plan.Spec]
	if !known {
		s.Progress("Loading " + plan.Spec)
		if listing, err = runner.list(ctx, plan.Spec); err != nil {
			return err
		}
		s.listings[plan.Spec] = listing
	}
	tests := s.choose(plan, listing.Tests)
	if len(tests) == 0 {
		if s.Project != "" {
			return fmt.Errorf("the test is not in the project `%s`", s.Project)
		}
		return errors.New("the config leaves this test out of every project, or Playwright knows it by another place")
	}
	for _, test := range tests {
		t := &trial{runner: runner, plan: plan, test: test}
		t.TestRef, t.Project, t.Playwright = plan.Test, test.Project, listing.Version
		t.Title = s.clean(test.title())
		t.conclude(t.conduct(ctx))
		s.Tests = append(s.Tests, t.Verification)
	}
	return nil
}

// choose gives the tests that a plan stands for, each in one project.
func (s *session) choose(plan *Plan, listed []testCase) []testCase {
	var chosen []testCase
	for _, test := range listed {
		if !plan.declares(test) || s.Project != "" && test.Project != s.Project {
			continue
		}
		switch index := slices.IndexFunc(chosen, test.sameAs); {
		case index < 0:
			chosen = append(chosen, test)
		case chosen[index].Browser != "chromium" && test.Browser == "chromium":
			chosen[index] = test
		}
	}
	return chosen
}

// reason gives an error as a sentence.
func reason(err error) string {
	if errors.Is(err, context.Canceled) {
		return "The run was interrupted."
	}
	return capitalize(err.Error()) + "."
}
