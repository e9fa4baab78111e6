package report

import (
	"fmt"
	"slices"
	"strings"

	"e2e-review/scanner/finding"
)

// Summary holds a review's totals. Pre-existing findings count only in PreExisting.
type Summary struct {
	Total       int `json:"total"` // P0 + P1 + P2 + Candidates
	P0          int `json:"p0"`    // these three count confirmed findings
	P1          int `json:"p1"`
	P2          int `json:"p2"`
	Candidates  int `json:"candidates"`
	PreExisting int `json:"preExisting"`
	Baselined   int `json:"baselined"`
	TurnedOff   int `json:"turnedOff"`
	Files       int `json:"files"`
	Tests       int `json:"tests"`
	// FalseGreen counts the tests in scope that a confirmed P0 leaves with no proof of their outcome, FalseGreenCandidates
	// those that only a P0 candidate does. The next two count further tests, whose confirmed P0 is left out of the totals.
	FalseGreen            int    `json:"falseGreenTests"`
	FalseGreenCandidates  int    `json:"falseGreenCandidateTests"`
	FalseGreenBaselined   int    `json:"falseGreenBaselinedTests"`
	FalseGreenPreExisting int    `json:"falseGreenPreExistingTests"`
	Incomplete            bool   `json:"incomplete"`
	Note                  string `json:"note,omitempty"` // the false-green tests, in words
}

// Summarize counts a review.
func Summarize(review *finding.Review) Summary {
	s := Summary{
		Baselined: len(review.Baselined), TurnedOff: review.TurnedOff,
		Files: len(review.Files), Tests: review.Tests, Incomplete: review.Incomplete(),
	}
	bySeverity := map[finding.Severity]int{}
	for _, f := range review.Findings {
		switch {
		case confirmed(f):
			bySeverity[f.Severity]++
		case candidate(f):
			s.Candidates++
		default:
			s.PreExisting++
		}
	}
	s.P0, s.P1, s.P2 = bySeverity[finding.P0], bySeverity[finding.P1], bySeverity[finding.P2]
	s.Total = len(review.Findings) - s.PreExisting
	proven := func(findings ...[]finding.Finding) int {
		return falseGreen(review, filter(slices.Concat(findings...), func(f finding.Finding) bool { return f.Verdict == finding.Confirmed }))
	}
	counted := filter(review.Findings, func(f finding.Finding) bool { return counts(f) && f.Severity == finding.P0 })
	s.FalseGreen = proven(counted)
	s.FalseGreenCandidates = falseGreen(review, counted) - s.FalseGreen
	s.FalseGreenBaselined = proven(counted, review.Baselined) - s.FalseGreen
	s.FalseGreenPreExisting = proven(review.Findings, review.Baselined, review.Unlisted) - s.FalseGreen - s.FalseGreenBaselined
	s.Note = s.falseGreenNote()
	return s
}

// falseGreen counts the tests in scope that some findings leave with no working proof of their outcome.
func falseGreen(review *finding.Review, findings []finding.Finding) int {
	tests, inScope := testSet{}, setOf(review.Files)
	for _, f := range findings {
		tests.add(f.FalseGreen(), inScope)
	}
	return len(tests)
}

// Line gives the totals on one line.
func (s Summary) Line() string {
	line := fmt.Sprintf("Summary: %d total hit(s), %d P0", s.Total, s.P0)
	for _, part := range []struct {
		count int
		label string
	}{{s.P1, "P1"}, {s.P2, "P2"}, {s.Candidates, "candidate(s)"}} {
		if part.count > 0 {
			line += fmt.Sprintf(", %d %s", part.count, part.label)
		}
	}
	return line
}

// falseGreenNote says how many tests are false-green. A review finds only some false-green tests, so it never says
// that there are none. It is empty when no test is in scope.
func (s Summary) falseGreenNote() string {
	if s.Tests == 0 {
		return ""
	}
	var leftOut []string
	if s.FalseGreenBaselined > 0 {
		leftOut = append(leftOut, "the baseline leaves out "+plural(s.FalseGreenBaselined, "more false-green test"))
	}
	if s.FalseGreenPreExisting > 0 {
		leftOut = append(leftOut, "the diff leaves out "+plural(s.FalseGreenPreExisting, "more false-green test"))
	}
	text := fmt.Sprintf("Found that %d of %s scanned can pass while their feature is broken", s.FalseGreen, plural(s.Tests, "test"))
	if s.FalseGreen == 0 {
		text = fmt.Sprintf("The findings counted here confirm no false-green test in the %d scanned, which does not show that each can fail", s.Tests)
	}
	if s.FalseGreenCandidates > 0 {
		text += fmt.Sprintf("; %d more may be false-green (candidates)", s.FalseGreenCandidates)
	}
	return strings.Join(append([]string{text}, leftOut...), "; ") + "."
}

// notes gives the sentences that qualify the totals.
func (r *Report) notes(s Summary) []string {
	var uncounted, notes []string
	if s.Note != "" {
		notes = append(notes, s.Note)
	}
	if s.PreExisting > 0 {
		uncounted = append(uncounted, plural(s.PreExisting, "pre-existing finding"))
	}
	if s.Baselined > 0 {
		uncounted = append(uncounted, plural(s.Baselined, "finding")+" in the baseline")
	}
	if s.TurnedOff > 0 {
		count := plural(s.TurnedOff, "finding")
		if len(r.Skipped) > 0 {
			count = "at least " + count
		}
		uncounted = append(uncounted, count+" turned off in the config")
	}
	if len(uncounted) > 0 {
		notes = append(notes, "Not counted: "+strings.Join(uncounted, ", ")+".")
	}
	if s.P0 == 0 && len(r.FailedOn) > 0 { // the totals do not show why
		notes = append(notes, "The run fails on "+strings.Join(r.FailedOn, ", ")+".")
	}
	if s.Incomplete {
		notes = append(notes, "This review is incomplete: see its limitations.")
	}
	return notes
}

// FirstGap names the first thing that leaves the review incomplete.
func (r *Report) FirstGap() (gap string, incomplete bool) {
	if !r.Incomplete() {
		return "", false
	}
	first := r.limitations()[0]
	return strings.TrimPrefix(r.place(first.File, first.Line)+": "+first.Message, ": "), true
}
