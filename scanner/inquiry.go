package scanner

import (
	"cmp"
	"fmt"
	"slices"

	"e2e-review/scanner/app"
	"e2e-review/scanner/finding"
	"e2e-review/scanner/work"
)

// Inquiry is what a hit needs to know of the application, or to say of the rest of the suite. It is plain data, and is answered once the whole scope is
// analysed, so that the app is searched once for all hits, and a file's own result does not depend on the app.
type Inquiry interface {
	// SearchTerms gives the texts that Answer will look for in the app.
	SearchTerms() []string
	Answer(*Session) Answer
}

// Answer completes a hit. One without a Message withdraws it.
type Answer struct {
	Message  string
	Question string // makes the hit a candidate
	Evidence []finding.Evidence
	Lacks    string // why the hit is withdrawn, if that is for want of context; the review counts these
}

// App gives the application that the suites test.
func (s *Session) App() *app.App {
	type key struct{}
	return Shared(s, key{}, func() *app.App { return app.New(s.Project) })
}

// Cite gives the evidence for a place in the app, or none for the zero Place.
func (s *Session) Cite(at app.Place, note string) []finding.Evidence {
	if !at.Exists() {
		return nil
	}
	file, err := s.Files.Open(at.File)
	if err != nil {
		return nil
	}
	return []finding.Evidence{{Location: Locate(file, at.Span), Note: note}}
}

// settle puts the reports' questions to the suite and the app, and leaves out the reports that are withdrawn.
func (s *Session) settle(review *finding.Review, reports []*report) []*report {
	excused := map[*report]bool{}
	var faults []finding.Limitation
	work.Together(func() { s.inquire(review, reports) }, func() {
		for _, r := range reports {
			if r.Unless != nil {
				excused[r] = true // as it stays if the excuse cannot be looked into
				work.Guard(&faults, r.File, r.ID, func() { excused[r] = r.Unless.Holds(s) })
			}
		}
	})
	review.Limitations = append(review.Limitations, faults...)
	return slices.DeleteFunc(reports, func(r *report) bool { return excused[r] || r.Inquiry != nil && r.Message == "" })
}

// inquire completes the reports that ask about the app.
func (s *Session) inquire(review *finding.Review, reports []*report) {
	asking := slices.DeleteFunc(slices.Clone(reports), func(r *report) bool { return r.Inquiry == nil })
	for _, r := range asking {
		work.Guard(&review.Limitations, r.File, r.ID, func() {
			needles := r.Inquiry.SearchTerms()
			s.App().Expect(needles...)
			s.credentials.addShaped(needles)
		})
	}
	answers, faults := make([]Answer, len(asking)), make([][]finding.Limitation, len(asking))
	work.EachWaiting(len(asking), func(i int) {
		r := asking[i]
		work.Guard(&faults[i], r.File, r.ID, func() { answers[i] = r.Inquiry.Answer(s) })
	})
	type gap struct{ id, reason string }
	gaps := map[gap]map[finding.Location]bool{}
	for i, r := range asking {
		answer := answers[i]
		r.Message, r.Question = answer.Message, cmp.Or(r.Question, answer.Question)
		if r.Evidence = slices.Concat(r.Evidence, answer.Evidence); r.Question != "" {
			r.Verdict = finding.Candidate
		}
		if key := (gap{r.ID, answer.Lacks}); answer.Lacks != "" {
			if gaps[key] == nil {
				gaps[key] = map[finding.Location]bool{}
			}
			gaps[key][r.Location] = true
		}
		review.Limitations = append(review.Limitations, faults[i]...)
	}
	for key, places := range gaps {
		count := fmt.Sprintf("%d places", len(places))
		if len(places) == 1 {
			count = "one place"
		}
		message := fmt.Sprintf("%s lacked context in %s: %s", key.id, count, key.reason)
		review.Limitations = append(review.Limitations, finding.Limitation{Message: message})
	}
	review.Context = append(review.Context, s.App().Consulted()...)
}
