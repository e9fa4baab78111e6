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
	Checks       []string      // of CheckIDs
	Repeat       int           // how often V5 runs a test
	Budget       time.Duration // zero for one that grows with the number of tests
	IgnoreWrites []string      // V4 passes over a write whose name holds one of these
	Shard        finding.Shard // zero for all tests
}

// Result is what a call of Run showed.
type Result struct {
	Tests    []finding.Verification
	LeftOut  int    // how many tests were not tried, since they are skipped, only set up others, or are not Playwright's
	Evidence string // the folder that holds every run's evidence; empty when nothing ran
}

const (
	baseBudget    = 10 * time.Minute
	budgetPerTest = time.Minute
	// A screenshot costs as much as a short test, so in a larger choice only a run that may be a finding gets one.
	mostPictured = 5
)

type verifier struct {
	Options
	session *playwright.Session
	trials  []*trial
	code    *instrumentation
	overlay map[string]string

	picturesAll bool
	hasWritten  bool            // a page has sent a write, whose data may still be in the app
	sharesPage  map[string]bool // by spec, whether its tests go on with the same page
}

// Run verifies each test. Whatever keeps one from being verified, cancellation included, makes it blocked.
func Run(ctx context.Context, plans []*Plan, options Options) (Result, error) {
	v := &verifier{Options: options, sharesPage: map[string]bool{}}
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	budget := cmp.Or(options.Budget, baseBudget)
	timer := time.AfterFunc(budget, func() { cancel(errors.New("the time budget ran out: raise it with `--timeout`")) })
	defer timer.Stop()

	v.makeTrials(ctx, plans)
	groups := v.groups(ctx)
	if options.Budget == 0 {
		timer.Reset(baseBudget + time.Duration(len(slices.Concat(groups...)))*budgetPerTest)
	}
	v.code, v.picturesAll = instrument(plans), len(v.trials) <= mostPictured
	v.overlay = v.code.overlay()
	for _, group := range groups {
		v.runAll(ctx, group)
	}
	var result Result
	for _, t := range v.trials {
		if t.isLeftOut {
			result.LeftOut++
		} else {
			result.Tests = append(result.Tests, t.Verification)
		}
	}
	if v.session == nil {
		return result, nil
	}
	result.Evidence = v.session.Evidence
	return result, v.session.Close()
}

// makeTrials makes one for each test that a plan's declaration makes. A loop makes several.
func (v *verifier) makeTrials(ctx context.Context, plans []*Plan) {
	configs := map[string]string{}
	for _, plan := range plans {
		if plan.Refusal == "" {
			configs[plan.Spec] = plan.Config
		}
	}
	var listings map[string]playwright.Listing
	var notOpened error
	if len(configs) > 0 {
		if v.session, notOpened = playwright.Open(ctx, "verify", v.Options.Options, plugin); notOpened == nil {
			listings = v.session.List(ctx, configs)
		}
	}
	for _, plan := range plans {
		listing := listings[plan.Spec]
		switch problem := cmp.Or(notOpened, listing.Err); {
		case plan.Refusal != "":
			v.block(plan, errors.New(plan.Refusal), !plan.IsNamed)
		case problem != nil:
			v.block(plan, problem, false)
		case slices.ContainsFunc(listing.Tests, plan.Declares):
			v.addTrials(plan, listing.Tests)
		case v.Project != "":
			v.block(plan, fmt.Errorf("the test is not in the project `%s`", v.Project), !plan.IsNamed)
		default:
			v.block(plan, errors.New("the config leaves this test out of every project, or Playwright knows it by another place"),
				!plan.IsNamed && len(listing.Tests) == 0)
		}
	}
}

// block adds a test that cannot run. Playwright gives it to no shard, so the first reports it.
func (v *verifier) block(plan *Plan, problem error, isLeftOut bool) {
	if v.Shard.Index <= 1 {
		verdict := finding.Verification{TestRef: plan.Test, Status: finding.Blocked, Reason: reason(problem)}
		v.trials = append(v.trials, &trial{Verification: verdict, isLeftOut: isLeftOut})
	}
}

func (v *verifier) addTrials(plan *Plan, tests []playwright.Test) {
	for _, test := range tests {
		isTaken := func(t *trial) bool { return t.test.ID == test.ID && t.test.RunsWith(test) }
		switch {
		case !plan.Declares(test) || slices.ContainsFunc(v.trials, isTaken):
		case test.IsSetup:
			v.block(plan, errors.New("the test sets up or cleans up for others, which a fault in it would break"), !plan.IsNamed)
		case v.session.Admits(test) != nil:
			v.block(plan, v.session.Admits(test), false)
		default:
			t := &trial{verifier: v, plan: plan, test: test}
			t.TestRef, t.Project, t.Playwright = plan.Test, test.Project, test.Version
			t.Title = v.session.Clean(test.Title())
			t.folder = fmt.Sprintf("%d-%s", len(v.trials)+1, slug(t.Title))
			v.trials = append(v.trials, t)
		}
	}
}

// groups gives the trials that are to run, by their config. It drops those of other shards.
func (v *verifier) groups(ctx context.Context) (groups [][]*trial) {
	for _, t := range v.trials {
		if t.Status != "" {
			continue
		}
		index := slices.IndexFunc(groups, func(group []*trial) bool { return group[0].test.RunsWith(t.test) })
		if index < 0 {
			index, groups = len(groups), append(groups, nil)
		}
		groups[index] = append(groups[index], t)
	}
	if v.Shard.Total > 1 {
		for i, group := range groups {
			groups[i] = v.keepShard(ctx, group)
		}
	}
	return slices.DeleteFunc(groups, func(group []*trial) bool { return len(group) == 0 })
}

func (v *verifier) keepShard(ctx context.Context, group []*trial) (kept []*trial) {
	var tests []playwright.Test
	for _, t := range group {
		tests = append(tests, t.test)
	}
	ids, err := v.session.Shard(ctx, tests, v.Shard.Index, v.Shard.Total)
	for _, t := range group {
		switch {
		case err != nil:
			t.Status, t.Reason = finding.Blocked, reason(err)
		case slices.Contains(ids, t.test.ID):
			kept = append(kept, t)
		default:
			v.trials = slices.DeleteFunc(v.trials, func(other *trial) bool { return other == t })
		}
	}
	return kept
}
