// Package heal repairs tests that are red because they have drifted from their app, and green tests that cannot fail.
// A test that is red because the app is broken stays as it is.
package heal

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"e2e-review/browser/heal/history"
	"e2e-review/browser/playwright"
	"e2e-review/browser/verify"
	"e2e-review/llm"
	"e2e-review/scanner/finding"
)

// Options says how tests are healed. Those of verify hold for every run.
type Options struct {
	verify.Options
	Choices
	Config string // a Playwright config to use instead of each spec's own
}

// Choices are the options that only healing has.
type Choices struct {
	LastFailed bool        // only the tests that failed in Playwright's own last run
	Model      *llm.Client // nil for the rules alone
	Attempts   int         // how often a model is asked about one test
}

// Target is a test's declaration. Its place among the tests of its spec stays the same when lines move.
type Target struct {
	Spec    string
	Index   int
	IsNamed bool // the user asked for this very test or its spec
}

// Result is what a call of Run showed.
type Result struct {
	Tests    []finding.Healing
	Edits    Edits // the repairs of the healed tests
	LeftOut  int   // how many tests were not tried, since they are skipped, only set up others, or are not Playwright's
	Evidence string
}

const (
	baseBudget    = 10 * time.Minute
	budgetPerTest = 3 * time.Minute
	// A test that cannot fail may need its own checks mended, then one more, and each round ends with verify.
	mostRounds = 3
)

type healer struct {
	Options
	project  Project
	saved    *Source // without any edit
	history  *history.Repository
	runner   runner
	subjects []*subject
	setups   []*subject // they become subjects if they are named, or if the others cannot run
	leftOut  int
}

// subject is a test that is being healed. Its Health is empty until that is decided.
type subject struct {
	finding.Healing
	target Target
	test   playwright.Test
	folder string
	turn   *turn // nil outside together

	edits         Edits // its own repairs so far
	wasGreen      bool  // before any of them
	isFalseGreen  bool
	isSuspect     bool // it is only not shown to be sound, and is healthy if nothing proves more
	hasNewChecks  bool // a run has already shown what to assert
	guessesCheck  bool // a repair asks only that something is there, since the source does not say what it shows
	hasRestored   bool // the checks of an earlier version have been tried
	hasLookedBack bool
	former        *run // on the app before its latest change, if it has passed there
	failedMends   []Edits
	modelCalls    int
	actedOn       []string // as in examiner
	// isGuessed means that a repair has no support in the app's history, and rewordsControl that one which has
	// changes the wording by which a control is found.
	isGuessed, rewordsControl bool
	followsCounterpart        bool                 // a repair rests on the former run
	verification              finding.Verification // the latest
}

// Run heals each test. Whatever keeps one from being tried, cancellation included, makes it blocked.
func Run(ctx context.Context, project Project, targets []Target, options Options) (Result, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, cmp.Or(options.Budget, baseBudget+time.Duration(len(targets))*budgetPerTest),
		errors.New("the time budget ran out: raise it with `--timeout`"))
	defer cancel()
	h := &healer{Options: options, project: project, runner: runner{options: options.Options.Options}}
	var err error
	if h.saved, err = project.Open(ctx, nil, specsOf(targets)); err != nil {
		return Result{}, err
	}
	h.history = history.Open(options.Root, h.saved.isTestCode)
	if err := h.findSubjects(ctx, targets); err != nil {
		return Result{}, errors.Join(err, h.runner.close())
	}
	stopped := h.healAll(ctx)
	for _, s := range h.undecided() {
		s.conclude(finding.Untried, sentence(cmp.Or(context.Cause(ctx), stopped)))
	}
	for _, s := range h.subjects {
		s.clearOfSuspicion()
	}
	result := Result{LeftOut: h.leftOut, Evidence: h.runner.evidence}
	result.Edits, _ = h.merge(h.withHealth(finding.Healed))
	for _, s := range h.subjects {
		result.Tests = append(result.Tests, h.reported(s))
	}
	return result, h.runner.close()
}

func (h *healer) healAll(ctx context.Context) error {
	first, runs, err := h.firstRuns(ctx)
	if err != nil {
		return err
	}
	h.together(ctx, first, func(s *subject) error {
		r := runs[slices.Index(first, s)]
		s.wasGreen = r.passed()
		if err := h.treat(ctx, s, r); err != nil || s.Health != "" || !s.isFalseGreen || len(s.edits) > 0 {
			return err
		}
		return h.strengthen(ctx, s) // verify has nothing to try yet
	})
	for round := 1; len(h.undecided()) > 0; round++ {
		if err := cmp.Or(context.Cause(ctx), h.prove(ctx)); err != nil {
			return err
		}
		h.together(ctx, h.undecided(), func(s *subject) error {
			if round == mostRounds {
				h.giveUpOnProof(s)
				return nil
			}
			return h.strengthen(ctx, s)
		})
	}
	return nil
}

func (h *healer) blockOnError(s *subject, err error) {
	if isMeant := errors.Is(err, errSkips) || errors.Is(err, errMustFail); isMeant && !s.target.IsNamed && len(s.Attempts) == 0 {
		h.subjects = filter(h.subjects, func(other *subject) bool { return other != s })
		h.leftOut++
	} else if err != nil {
		s.conclude(finding.Untried, sentence(err))
	}
}

// findSubjects makes one for each test that a target's declaration makes. A loop makes several.
func (h *healer) findSubjects(ctx context.Context, targets []Target) error {
	plans := make([]*verify.Plan, len(targets))
	for i, target := range targets {
		var err error
		if plans[i], err = h.planOf(h.saved, target); err != nil {
			return err
		} else if plans[i].Refusal == "" {
			h.runner.include(target.Spec, plans[i].Config)
		}
	}
	for i, plan := range plans {
		if plan.Refusal != "" {
			h.block(plan, errors.New(plan.Refusal), !plan.IsNamed)
		} else if listed, err := h.runner.testsOf(ctx, plan.Spec); err != nil {
			h.block(plan, err, false)
		} else {
			h.addSubjects(targets[i], plan, listed)
		}
	}
	if h.LastFailed && len(h.subjects)+len(h.setups) == 0 {
		return errors.New("none of these tests failed in Playwright's last run, or it left no `.last-run.json`")
	}
	return nil
}

func (h *healer) addSubjects(target Target, plan *verify.Plan, listed []playwright.Test) {
	if !slices.ContainsFunc(listed, plan.Declares) {
		h.block(plan, errors.New("the test is in no chosen project, or Playwright knows it by another place"), !plan.IsNamed && (len(listed) == 0 || h.Project != ""))
	}
	for _, test := range listed {
		isTaken := func(s *subject) bool { return s.test.ID == test.ID && s.test.Spec == test.Spec }
		known := slices.Concat(h.subjects, h.setups)
		if !plan.Declares(test) || h.LastFailed && !test.FailedLast || slices.ContainsFunc(known, isTaken) {
			continue
		}
		s := &subject{target: target, test: test, folder: fmt.Sprintf("test-%d", len(known)+1)}
		s.TestRef, s.Project = plan.Test, test.Project
		if s.Title = h.runner.clean(test.Title()); test.IsSetup {
			h.setups = append(h.setups, s)
		} else {
			h.subjects = append(h.subjects, s)
		}
	}
}

func (h *healer) block(plan *verify.Plan, problem error, isLeftOut bool) {
	if isLeftOut {
		h.leftOut++
		return
	}
	h.subjects = append(h.subjects, &subject{Healing: finding.Healing{TestRef: plan.Test, Health: finding.Untried, Reason: sentence(problem)}})
}

func (h *healer) planOf(in *Source, target Target) (*verify.Plan, error) {
	test, err := in.test(target)
	if err != nil {
		return nil, err
	}
	plan := verify.NewPlan(in.Session, target.Spec, test, in.Findings)
	plan.IsNamed, plan.Test.Title = plan.IsNamed || target.IsNamed, h.Mask(plan.Test.Title)
	plan.Config = cmp.Or(h.Config, plan.Config)
	return plan, nil
}

func (h *healer) undecided() []*subject { return h.withHealth("") }

func (h *healer) withHealth(health finding.Health) []*subject {
	return filter(h.subjects, func(s *subject) bool { return s.Health == health })
}

func (s *subject) conclude(health finding.Health, reason string) { s.Health, s.Reason = health, reason }

func (s *subject) note(sentences ...string) {
	for _, each := range sentences {
		if !slices.Contains(s.Notes, each) {
			s.Notes = append(s.Notes, each)
		}
	}
}

// reported gives a test's healing with its secrets masked, since pages and sources are quoted in it.
func (h *healer) reported(s *subject) finding.Healing {
	shown, clean := s.Healing, h.runner.clean
	shown.Reason, shown.Verified = clean(s.Reason), s.verification.Status
	shown.Attempts, shown.Suggestions = []finding.Attempt{}, []finding.Suggestion{}
	for _, attempt := range s.Attempts {
		attempt.Change, attempt.Outcome = clean(attempt.Change), clean(attempt.Outcome)
		shown.Attempts = append(shown.Attempts, attempt)
	}
	for _, suggestion := range s.Suggestions {
		shown.Suggestions = append(shown.Suggestions, finding.Suggestion{Message: clean(suggestion.Message), Patch: clean(suggestion.Patch)})
	}
	return shown
}

func specsOf(targets []Target) (specs []string) {
	for _, target := range targets {
		if !slices.Contains(specs, target.Spec) {
			specs = append(specs, target.Spec)
		}
	}
	return specs
}

func sentence(err error) string {
	if errors.Is(err, context.Canceled) {
		return "The run was interrupted."
	}
	return finding.Sentence(err)
}

func filter[T any](items []T, keep func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(items), func(item T) bool { return !keep(item) })
}
