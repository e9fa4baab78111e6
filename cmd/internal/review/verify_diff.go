package review

import (
	"context"
	"fmt"
	"iter"
	"maps"
	"slices"

	"e2e-review/browser/verify"
	"e2e-review/scanner"
	"e2e-review/scanner/attribute"
	"e2e-review/scanner/finding"
	"e2e-review/scanner/git"
	"e2e-review/scanner/model"
)

// changedTests are those that a change adds or alters, also through their hooks, fixtures and helpers.
type changedTests struct {
	digests map[string][]string // by spec
	diff    *finding.Diff
}

func changedTestsOf(comparison *attribute.Comparison) *changedTests {
	changed := &changedTests{digests: map[string][]string{}, diff: comparison.Review().Diff}
	for pair := range changedPairs(comparison) {
		changed.digests[pair.After.Spec] = append(changed.digests[pair.After.Spec], verify.Digest(pair.After.Test))
	}
	return changed
}

// changedPairs yields the tests in scope that a change adds or alters.
func changedPairs(comparison *attribute.Comparison) iter.Seq[*attribute.Pair] {
	return func(yield func(*attribute.Pair) bool) {
		for pairs := range comparison.ChangedPairs {
			for _, pair := range pairs {
				if pair.After == nil || !comparison.InScope(pair.After.Spec) {
					continue
				}
				isChanged := pair.Before == nil || verify.Digest(pair.Before.Test) != verify.Digest(pair.After.Test)
				if isChanged && !yield(pair) {
					return
				}
			}
		}
	}
}

func (s *State) changedBy(ctx context.Context, revisions string) (*changedTests, error) {
	change, err := git.Diff(ctx, s.WorkingTree, revisions)
	if err != nil {
		return nil, err
	}
	defer change.Close()
	comparison, err := attribute.Compare(ctx, attribute.Request{Request: s.ScanRequest(), Change: change})
	if err != nil {
		return nil, err
	}
	return changedTestsOf(comparison), nil
}

// verifyEdits runs the tests that some edits add or alter, and gives nil if there are none. The state has the edits.
func (s *State) verifyEdits(ctx context.Context, comparison *attribute.Comparison, edits Edits, options verify.Options) (*Result, error) {
	changed := changedTestsOf(comparison)
	specs := slices.DeleteFunc(slices.Sorted(maps.Keys(changed.digests)), s.Config.Excludes)
	if len(specs) == 0 {
		return nil, nil
	}
	options.Edits = edits
	narrowed := &State{Project: s.within(specs), Snapshot: s.Snapshot, Config: s.Config, Baseline: s.Baseline}
	return narrowed.verify(ctx, VerifyRequest{Options: options, Targets: []Target{{Path: s.Root}}}, changed)
}

func (s *State) keepChanged(present *scanner.Session, tests []chosenTest, changed *changedTests) ([]chosenTest, error) {
	for _, spec := range slices.Sorted(maps.Keys(changed.digests)) {
		if !holdsTests(present, spec, changed.digests[spec]) {
			return nil, fmt.Errorf("only the working tree can be run, and %q is not as the change leaves it; "+
				"check that revision out, or name the base alone", s.shown(spec))
		}
	}
	return slices.DeleteFunc(tests, func(test chosenTest) bool {
		return !slices.Contains(changed.digests[test.spec], verify.Digest(test.Test))
	}), nil
}

func holdsTests(session *scanner.Session, spec string, digests []string) bool {
	unit, err := session.Analyze(spec)
	return err == nil && !slices.ContainsFunc(digests, func(digest string) bool {
		return !slices.ContainsFunc(unit.Tests, func(test *model.Test) bool { return verify.Digest(test) == digest })
	})
}
