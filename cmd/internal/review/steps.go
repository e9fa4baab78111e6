package review

import (
	"context"

	"e2e-review/scanner"
	"e2e-review/scanner/secret"
	"e2e-review/scanner/steps"
	"e2e-review/scanner/work"
)

// Steps lists the steps of the tests that some targets name. Their paths start at a folder, and so do the result's.
func (s *Service) Steps(ctx context.Context, dir string, targets []Target) (tests []steps.Test, err error) {
	defer work.Recover(&err)
	request := Request{Dir: dir}
	for _, target := range targets {
		request.Paths = append(request.Paths, target.Path)
	}
	project, err := s.Open(request)
	if err != nil {
		return nil, err
	}
	state, err := project.configure(project.WorkingTree)
	if err != nil {
		return nil, err
	}
	session, err := scanner.Open(state.ScanRequest())
	if err != nil {
		return nil, err
	}
	review, err := session.Review(ctx) // it finds the credentials
	if err != nil {
		return nil, err
	}
	chosen, err := state.chooseTests(session, review.Files, VerifyRequest{Targets: targets})
	if err != nil {
		return nil, err
	}
	mask := secret.NewMask(review.Secrets)
	for _, test := range chosen {
		listed := steps.Of(test.Test, mask)
		listed.File = project.shown(listed.File)
		for _, part := range [][]steps.Step{listed.Setup, listed.Body, listed.Teardown} {
			for i := range part {
				part[i].File = project.shown(part[i].File)
			}
		}
		tests = append(tests, listed)
	}
	return tests, nil
}
