package review

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"e2e-review/browser/verify"
	"e2e-review/scanner"
	"e2e-review/scanner/attribute"
	"e2e-review/scanner/finding"
	"e2e-review/scanner/git"
	"e2e-review/scanner/model"
)

// keepChanged keeps the tests that a change adds or alters, also through their hooks, fixtures and helpers.
func (s *State) keepChanged(ctx context.Context, present *scanner.Session, tests []chosenTest, revisions string) ([]chosenTest, *finding.Diff, error) {
	change, err := git.Diff(ctx, s.WorkingTree, revisions)
	if err != nil {
		return nil, nil, err
	}
	defer change.Close()
	comparison, err := attribute.Compare(ctx, attribute.Request{Request: s.ScanRequest(), Change: change})
	if err != nil {
		return nil, nil, err
	}
	fresh := map[string][]string{} // digests, by spec
	for _, pair := range comparison.Pairs {
		if pair.After == nil || !comparison.InScope(pair.After.Spec) {
			continue
		}
		if digest := verify.Digest(pair.After.Test); pair.Before == nil || verify.Digest(pair.Before.Test) != digest {
			fresh[pair.After.Spec] = append(fresh[pair.After.Spec], digest)
		}
	}
	for _, spec := range slices.Sorted(maps.Keys(fresh)) {
		if !holdsTests(present, spec, fresh[spec]) {
			return nil, nil, fmt.Errorf("only the working tree can be run, and %q is not as the change leaves it; "+
				"check that revision out, or name the base alone", s.shown(spec))
		}
	}
	return slices.DeleteFunc(tests, func(test chosenTest) bool {
		return !slices.Contains(fresh[test.spec], verify.Digest(test.Test))
	}), comparison.Review().Diff, nil
}

func holdsTests(session *scanner.Session, spec string, digests []string) bool {
	unit, err := session.Analyze(spec)
	return err == nil && !slices.ContainsFunc(digests, func(digest string) bool {
		return !slices.ContainsFunc(unit.Tests, func(test *model.Test) bool { return verify.Digest(test) == digest })
	})
}
