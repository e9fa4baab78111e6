package scanner

import (
	"cmp"
	"fmt"
	"slices"

	"e2e-review/scanner/app"
	"e2e-review/scanner/finding"
	"e2e-review/scanner/finish"
	"e2e-review/scanner/source"
	"e2e-review/scanner/work"
)

// Condition is a yes-or-no question about the whole suite. Like a Query, it is plain data and is answered late.
type Condition interface{ Holds(*Session) bool }

// Query is what a hit needs to know of the application or of the rest of the suite. It is plain data, and is answered
// once the whole scope is analysed. So the app is searched once for all hits, and a file's cached result does not
// depend on the app.
type Query interface {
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

func (r *report) asks() bool { return r.Query != nil || r.Unless != nil }

// skipUnwanted drops the reports that would cost a question and then not be shown, and records their IDs. They stay in
// a file where one of them could change the review: by merging with a wanted report, or by using a comment. Dropping
// only some would renumber the fingerprints of the others.
func skipUnwanted(review *finding.Review, reports []*report, unwanted func(id, file string) bool) []*report {
	skippable := map[*report]bool{}
	for _, r := range reports {
		if r.asks() && len(r.Also) == 0 && unwanted(r.ID, r.File) {
			skippable[r] = true
		}
	}
	if len(skippable) == 0 {
		return reports
	}
	taken, neededFiles := map[finish.Place]bool{}, map[string]bool{}
	for _, r := range reports {
		taken[r.Place()] = taken[r.Place()] || !skippable[r]
	}
	for r := range skippable {
		if taken[r.Place()] || r.Comment != nil {
			neededFiles[r.File] = true
		}
	}
	reports = slices.DeleteFunc(reports, func(r *report) bool {
		if !skippable[r] || neededFiles[r.File] {
			return false
		}
		review.Skipped = append(review.Skipped, r.ID)
		return true
	})
	review.Skipped = source.SortedSet(review.Skipped)
	return reports
}

// resolve answers the reports' conditions and queries, and gives the drafts of those that are not withdrawn.
func resolve(s *Session, review *finding.Review, reports []*report) (drafts []*finish.Draft) {
	withdrawn := map[*report]bool{}
	var faults []finding.Limitation
	work.Together(func() { answerQueries(s, review, reports) }, func() {
		for _, r := range reports {
			if r.Unless != nil {
				withdrawn[r] = true // in case the condition panics
				work.Guard(&faults, r.File, r.ID, func() { withdrawn[r] = r.Unless.Holds(s) })
			}
		}
	})
	review.Limitations = append(review.Limitations, faults...)
	for _, r := range reports {
		if !withdrawn[r] && (r.Query == nil || r.Message != "") {
			drafts = append(drafts, &r.Draft)
		}
	}
	return drafts
}

func answerQueries(s *Session, review *finding.Review, reports []*report) {
	asking := slices.DeleteFunc(slices.Clone(reports), func(r *report) bool { return r.Query == nil })
	for _, r := range asking {
		work.Guard(&review.Limitations, r.File, r.ID, func() {
			terms := r.Query.SearchTerms()
			s.App().Expect(terms...)
			s.credentials.add(nil, terms)
		})
	}
	answers, faults := make([]Answer, len(asking)), make([][]finding.Limitation, len(asking))
	work.EachWaiting(len(asking), func(i int) {
		r := asking[i]
		work.Guard(&faults[i], r.File, r.ID, func() { answers[i] = r.Query.Answer(s) })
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
		review.Limitations = append(review.Limitations, finding.Limitation{Message: message, Detail: true})
	}
	review.Context = append(review.Context, s.App().Consulted()...)
}
