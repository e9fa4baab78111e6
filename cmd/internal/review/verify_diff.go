package review

import (
	"context"
	"fmt"
	"slices"

	"e2e-review/scanner"
	"e2e-review/scanner/finding"
	"e2e-review/scanner/git"
	"e2e-review/verify"
)

// keepChanged keeps the tests that a change adds or alters, also through their hooks, fixtures and helpers.
func (s *State) keepChanged(ctx context.Context, present *scanner.Session, tests []chosenTest, revisions string) ([]chosenTest, *finding.Diff, error) {
	change, err := git.Diff(ctx, s.WorkingTree, revisions)
	if err != nil {
		return nil, nil, err
	}
	defer change.Close()
	request := s.ScanRequest()
	request.Snapshot = change.Base
	base, err := scanner.Open(request)
	if err != nil {
		return nil, nil, err
	}
	request.Snapshot = change.Head
	head, err := scanner.Open(request)
	if err != nil {
		return nil, nil, err
	}
	diff := &finding.Diff{Range: change.Range}
	fresh := map[string][]string{} // digests, by spec
	for _, spec := range head.Suite.InScope(s.Scope) {
		oldPath := spec
		if index := slices.IndexFunc(change.Files, func(file git.FileChange) bool { return file.New == spec }); index >= 0 {
			oldPath, diff.Changed = change.Files[index].Old, append(diff.Changed, spec)
		}
		fresh[spec] = without(digests(head, spec), digests(base, oldPath))
		if len(fresh[spec]) > 0 && len(without(fresh[spec], digests(present, spec))) > 0 {
			return nil, nil, fmt.Errorf("only the working tree can be run, and it lacks a test of %q as the change leaves it; "+
				"check that revision out, or name the base alone", s.shown(spec))
		}
	}
	return slices.DeleteFunc(tests, func(test chosenTest) bool { return !slices.Contains(fresh[test.spec], verify.Digest(test.Test)) }), diff, nil
}

// digests gives one for each test of a spec. A spec that is not in the snapshot has none.
func digests(session *scanner.Session, spec string) (all []string) {
	if unit, err := session.Analyze(spec); err == nil {
		for _, test := range unit.Tests {
			all = append(all, verify.Digest(test))
		}
	}
	return all
}

func without(all, unwanted []string) []string {
	return slices.DeleteFunc(slices.Clone(all), func(each string) bool { return slices.Contains(unwanted, each) })
}
