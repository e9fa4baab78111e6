package report

import (
	"fmt"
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
	// FalseGreen counts the tests in scope that a confirmed P0 affects, FalseGreenCandidates those that only a
	// P0 candidate does.
	FalseGreen           int  `json:"falseGreenTests"`
	FalseGreenCandidates int  `json:"falseGreenCandidateTests"`
	Incomplete           bool `json:"incomplete"`
}

// Summarize counts a review.
func Summarize(review *finding.Review) Summary {
	s := Summary{
		Baselined: review.Baselined, TurnedOff: review.TurnedOff,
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
	s.FalseGreen = falseGreen(review, confirmed)
	s.FalseGreenCandidates = falseGreen(review, counts) - s.FalseGreen
	return s
}

// falseGreen counts the tests in scope that are affected by a P0 which keep accepts.
func falseGreen(review *finding.Review, keep func(finding.Finding) bool) int {
	inScope := map[string]bool{}
	for _, file := range review.Files {
		inScope[file] = true
	}
	tests := map[finding.TestRef]bool{}
	for _, f := range review.Findings {
		for _, test := range f.Tests {
			if f.Severity == finding.P0 && keep(f) && inScope[test.File] {
				tests[test] = true
			}
		}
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

// falseGreenSentence gives the figure that a lead wants. It is empty when no test is in scope.
func (r *Report) falseGreenSentence(s Summary) string {
	if s.Tests == 0 {
		return ""
	}
	text := fmt.Sprintf("%d of %s scanned can pass while their feature is broken", s.FalseGreen, plural(s.Tests, "test"))
	if s.PreExisting+s.Baselined+s.TurnedOff+len(r.Exclusions) > 0 { // or "0 of 40" would read as a clean bill
		text += ", going by the findings counted here"
	}
	if s.FalseGreenCandidates > 0 {
		text += fmt.Sprintf("; %d more may (candidates)", s.FalseGreenCandidates)
	}
	return text + "."
}

// notes gives the sentences that qualify the totals.
func (s Summary) notes() []string {
	var uncounted, notes []string
	if s.PreExisting > 0 {
		uncounted = append(uncounted, plural(s.PreExisting, "pre-existing finding"))
	}
	if s.Baselined > 0 {
		uncounted = append(uncounted, plural(s.Baselined, "finding")+" in the baseline")
	}
	if s.TurnedOff > 0 {
		uncounted = append(uncounted, plural(s.TurnedOff, "finding")+" turned off in the config")
	}
	if len(uncounted) > 0 {
		notes = append(notes, "Not counted: "+strings.Join(uncounted, ", ")+".")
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
