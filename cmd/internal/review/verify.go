package review

import (
	"context"
	"fmt"
	"slices"

	"e2e-review/browser/verify"
	"e2e-review/report"
	"e2e-review/scanner"
	"e2e-review/scanner/finding"
	"e2e-review/scanner/model"
	"e2e-review/scanner/secret"
	"e2e-review/scanner/source"
)

// VerifyRequest says which tests to run against faults.
type VerifyRequest struct {
	verify.Options
	Dir     string   // where paths start; "" for the working directory
	Targets []Target // none is the working directory
	Diff    string   // only the tests that these revisions add or alter; "" for all
	Config  string   // a Playwright config to use instead of the one found

	WithSources bool // also fill in the report's Sources
}

// Target is a spec or a folder, and perhaps a line in the spec.
type Target struct {
	Path string
	Line int
}

// chosenTest is a test to verify.
type chosenTest struct {
	*model.Test
	spec    string
	isNamed bool // by its spec, and not only by a folder
}

// Verify runs the project's own code. The result has the verdicts in Runtime, and the findings on the same tests.
func (s *Service) Verify(ctx context.Context, request VerifyRequest) (*Result, error) {
	state, err := s.loadTargets(request)
	if err != nil {
		return nil, err
	}
	if request.Diff == "" {
		return state.verify(ctx, request, nil)
	}
	changed, err := state.changedBy(ctx, request.Diff)
	if err != nil {
		return nil, err
	}
	return state.verify(ctx, request, changed)
}

func (s *Service) loadTargets(request VerifyRequest) (*State, error) {
	var paths []string
	for _, target := range request.Targets {
		paths = append(paths, target.Path)
	}
	project, err := s.Open(Request{Dir: request.Dir, Paths: paths, WithSources: request.WithSources})
	if err != nil {
		return nil, err
	}
	return project.Load(project.WorkingTree)
}

// analyze gives every finding, since any may name the cause of an unnoticed fault, and the session that has the tests.
func (s *State) analyze(ctx context.Context) (*scanner.Session, *finding.Review, error) {
	s.skips = nil
	session, err := scanner.Open(s.ScanRequest())
	if err != nil {
		return nil, nil, err
	}
	review, err := session.Review(ctx)
	return session, review, err
}

// playwrightConfig gives the path from the root of the config that a flag names, or "" for none.
func (s *State) playwrightConfig(name string) (string, error) {
	if name == "" {
		return "", nil
	}
	config, inside := s.Relative(name)
	if _, err := s.Snapshot.Read(config); err != nil || !inside {
		return "", fmt.Errorf("--playwright-config needs a file in the project, and %q is none", name)
	}
	return config, nil
}

// verify runs the tests that a request names, or those of them that have changed.
func (s *State) verify(ctx context.Context, request VerifyRequest, changed *changedTests) (*Result, error) {
	session, review, err := s.analyze(ctx)
	if err != nil {
		return nil, err
	}
	config, err := s.playwrightConfig(request.Config)
	if err != nil {
		return nil, err
	}
	chosen, err := s.chooseTests(session, review.Files, request)
	if err == nil && changed != nil {
		review.Diff = changed.diff
		chosen, err = s.keepChanged(session, chosen, changed)
	}
	if err != nil {
		return nil, err
	}
	request.Root, request.Mask = s.Root, secret.Masker(review.Secrets)
	var plans []*verify.Plan
	for _, test := range chosen {
		plan := verify.NewPlan(session, test.spec, test.Test, review.Findings)
		if request.Config != "" {
			plan.Config = config
		}
		plan.IsNamed = plan.IsNamed || test.isNamed || changed != nil
		plan.Test.Title = request.Mask(plan.Test.Title)
		plans = append(plans, plan)
	}
	ran, err := verify.Run(ctx, plans, request.Options)
	if err != nil {
		return nil, err
	}
	verify.AddFindings(review, session.Files, s.service.Rules(), ran.Tests)
	result := s.Judge(review)
	result.Runtime = &report.Runtime{Verdict: finding.Overall(ran.Tests), Evidence: ran.Evidence, Shard: request.Shard, LeftOut: ran.LeftOut, Tests: ran.Tests}
	return result, s.addSources(ctx, &result.Report)
}

// chooseTests gives the tests that the targets name, each declaration once.
func (s *State) chooseTests(session *scanner.Session, files []string, request VerifyRequest) ([]chosenTest, error) {
	targets := request.Targets
	if len(targets) == 0 {
		targets = []Target{{Path: "."}}
	}
	var chosen []chosenTest
	for _, target := range targets {
		path, _ := s.Relative(target.Path)
		named := 0
		for _, spec := range files {
			if spec != path && (target.Line > 0 || !source.Within(path, spec) || s.Config.Excludes(spec)) {
				continue
			}
			unit, err := session.Analyze(spec)
			if err != nil {
				return nil, err
			}
			tests := unit.Tests
			if target.Line > 0 {
				tests = verify.TestsAt(unit, target.Line)
			}
			for _, test := range tests {
				named++
				if !slices.ContainsFunc(chosen, func(known chosenTest) bool { return known.spec == spec && known.Node == test.Node }) {
					chosen = append(chosen, chosenTest{Test: test, spec: spec, isNamed: spec == path})
				}
			}
		}
		if named == 0 && target.Line > 0 {
			return nil, fmt.Errorf("%q has no Playwright or Cypress test at line %d", target.Path, target.Line)
		} else if named == 0 {
			return nil, fmt.Errorf("%q holds no Playwright or Cypress test", target.Path)
		}
	}
	return chosen, nil
}
