package review

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"e2e-review/browser/heal"
	"e2e-review/browser/verify"
	"e2e-review/patterns/repair"
	"e2e-review/report"
	"e2e-review/scanner"
	"e2e-review/scanner/finding"
	"e2e-review/scanner/fix"
	"e2e-review/scanner/model"
	"e2e-review/scanner/secret"
)

// HealRequest says which tests to heal.
type HealRequest struct {
	VerifyRequest
	heal.Choices
}

// Healing is what healing makes of a project. Nothing is written until Save.
type Healing struct {
	report.Report
	ShowsSecret bool // so the patch is masked, and does not apply

	files map[string]*fix.File
}

// Heal runs the project's own code.
func (s *Service) Heal(ctx context.Context, request HealRequest) (*Healing, error) {
	state, err := s.loadTargets(request.VerifyRequest)
	if err != nil {
		return nil, err
	}
	session, review, err := state.analyze(ctx)
	if err != nil {
		return nil, err
	}
	options := heal.Options{Options: request.Options, Choices: request.Choices}
	options.Root, options.Mask = state.Root, secret.Masker(review.Secrets)
	options.Checks = verify.DefaultChecks()
	if options.Config, err = state.playwrightConfig(request.Config); err != nil {
		return nil, err
	}
	targets, err := state.healTargets(session, review.Files, request.VerifyRequest)
	if err != nil {
		return nil, err
	}
	whole, err := s.Open(Request{Dir: state.Root, NoBaseline: true}) // a helper's callers may lie anywhere
	if err != nil {
		return nil, err
	}
	whole.ignoresConfigs = true
	healed, err := heal.Run(ctx, healedProject{whole}, targets, options)
	if err != nil {
		return nil, err
	}
	h := &Healing{Report: state.Judge(review).Report}
	h.Healing = &report.Healing{Tests: healed.Tests, LeftOut: healed.LeftOut, Evidence: healed.Evidence}
	for _, gap := range review.Limitations {
		if gap.Incomplete {
			unread := finding.TestRef{File: gap.File, Line: gap.Line, Title: "(not read)"}
			h.Healing.Tests = append(h.Healing.Tests, finding.Healing{
				TestRef: unread, Health: finding.Untried, Reason: gap.Message, Attempts: []finding.Attempt{}, Suggestions: []finding.Suggestion{},
			})
		}
	}
	if err := state.addSources(ctx, &h.Report); err != nil {
		return nil, err
	}
	if h.files, err = openEdited(session, state.Root, healed.Edits); err != nil {
		return nil, err
	}
	patch, err := (&Fixes{Before: &Result{Report: h.Report}, Files: h.files}).Patch()
	h.Healing.Patch = options.Mask(patch)
	h.ShowsSecret = h.Healing.Patch != patch
	return h, err
}

func (s *State) healTargets(session *scanner.Session, files []string, request VerifyRequest) (targets []heal.Target, err error) {
	chosen, err := s.chooseTests(session, files, request)
	if err != nil {
		return nil, err
	}
	for _, test := range chosen {
		unit, err := session.Analyze(test.spec)
		if err != nil {
			return nil, err
		}
		index := slices.IndexFunc(unit.Tests, func(each *model.Test) bool { return each.Node == test.Node })
		targets = append(targets, heal.Target{Spec: test.spec, Index: index, IsNamed: test.isNamed})
	}
	return targets, nil
}

// openEdited fails if a file has changed while the tests ran.
func openEdited(session *scanner.Session, root string, edits heal.Edits) (map[string]*fix.File, error) {
	files := map[string]*fix.File{}
	for path, text := range edits {
		reviewed, err := session.Files.Open(path)
		if err != nil {
			return nil, err
		}
		saved, err := os.ReadFile(filepath.Join(root, path))
		if err == nil {
			files[path], err = fix.Open(path, saved, reviewed.Text)
		}
		if err == nil {
			err = files[path].SetText(text)
		}
		if err != nil {
			return nil, fmt.Errorf("cannot repair %s: %w", path, err)
		}
	}
	return files, nil
}

// Save writes the repairs.
func (h *Healing) Save() error {
	var failures []error
	for _, path := range slices.Sorted(maps.Keys(h.files)) {
		if err := h.files[path].Save(h.Root); err != nil {
			failures = append(failures, fmt.Errorf("cannot repair %s: %w", h.Path(path), err))
		} else {
			h.Healing.Written = append(h.Healing.Written, path)
		}
	}
	return errors.Join(failures...)
}

// healedProject gives package heal the analysis and the static gate.
type healedProject struct{ *Project }

func (p healedProject) Open(ctx context.Context, edits heal.Edits, specs []string) (*heal.Source, error) {
	state, err := p.within(specs).Load(Edits(edits.Bytes()).over(p.WorkingTree))
	if err != nil {
		return nil, err
	}
	session, review, err := state.analyze(ctx)
	if err != nil {
		return nil, err
	}
	return &heal.Source{Session: session, Findings: review.Findings}, nil
}

func (healedProject) Expose(check *model.Step) *fix.Plan { return repair.Expose(check) }

func (p healedProject) Review(ctx context.Context, edits heal.Edits) (heal.Review, error) {
	evaluation, err := p.Evaluate(ctx, edits.Bytes(), nil)
	if err != nil {
		return heal.Review{}, err
	}
	gap, _ := evaluation.FirstGap()
	altered := slices.Sorted(maps.Keys(changedTestsOf(evaluation.comparison).digests))
	return heal.Review{Added: evaluation.Counted(), Mended: evaluation.Mended, Gap: gap, Specs: altered}, nil
}
