package review

import (
	"context"

	"e2e-review/llm/judge"
	"e2e-review/scanner"
	"e2e-review/scanner/attribute"
	"e2e-review/scanner/finding"
	"e2e-review/scanner/model"
	"e2e-review/scanner/work"
)

// newJudge prepares the model's part of a review.
func (s *State) newJudge(review *finding.Review, unlisted []finding.Finding, unwanted func(id, file string) bool) *judge.Judge {
	options := *s.request.Model
	options.Project, options.Rules, options.Unwanted = s.Root, s.service.Rules(), unwanted
	if !s.request.NoCache {
		options.Cache = s.service.Answers
	}
	return judge.New(review, unlisted, options)
}

// askAboutAll has the model judge the tests of a full review, if the request names one.
func (s *State) askAboutAll(ctx context.Context, review *finding.Review) error {
	if s.request.Model == nil {
		return nil
	}
	request := s.ScanRequest()
	request.Saved = nil
	session, err := scanner.Open(request)
	if err != nil {
		return err
	}
	j := s.newJudge(review, nil, s.unwanted())
	for _, file := range review.Files {
		if ctx.Err() != nil {
			return ctx.Err()
		}
		work.Guard(&review.Limitations, file, "the listing of steps", func() {
			// The review already names a file that cannot be analysed.
			_ = session.NewReader().AnalyzeBriefly(file, func(unit *model.Unit) {
				for _, test := range unit.Tests {
					j.Add(test, nil)
				}
			})
		})
	}
	return j.Run(ctx)
}

// askAboutChange has the model judge the tests that a change adds or alters, if the request names one.
func (s *State) askAboutChange(ctx context.Context, comparison *attribute.Comparison, review *finding.Review) error {
	if s.request.Model == nil {
		return nil
	}
	unwanted, wasUnwanted := s.unwanted(), s.base.unwanted()
	j := s.newJudge(review, comparison.Head.Review.Findings, func(id, file string) bool { return unwanted(id, file) && wasUnwanted(id, file) })
	for pair := range changedPairs(comparison) {
		var earlier *model.Test
		if pair.Before != nil {
			earlier = pair.Before.Test
		}
		work.Guard(&review.Limitations, pair.After.Spec, "the listing of steps", func() { j.Add(pair.After.Test, earlier) })
	}
	return j.Run(ctx)
}
