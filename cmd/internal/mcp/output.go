package mcp

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"e2e-review/cmd/internal/review"
	"e2e-review/report"
	"e2e-review/scanner/finding"
)

// Bounds on a result, which must fit an agent's context.
const (
	defaultLimit   = 20
	maxLimit       = 100
	maxListed      = 5 // affected tests and evidence, for each finding
	maxLimitations = 10
	maxText        = 400
	maxRepair      = 1000
)

type paging struct {
	Limit  int `json:"limit,omitempty" jsonschema:"how many findings to give: 20 by default, 100 at most"`
	Offset int `json:"offset,omitempty" jsonschema:"how many to skip, from the nextOffset of an earlier result"`
}

type output struct {
	Verdict     string         `json:"verdict" jsonschema:"incomplete: part was not reviewed; fail: the project's gate would fail; findings: findings remain that do not fail it; clean: none was found, which does not show that each test can fail"`
	Summary     report.Summary `json:"summary"`
	Findings    []item         `json:"findings" jsonschema:"the most urgent first; without those that a change leaves as they were"`
	NextOffset  int            `json:"nextOffset,omitempty" jsonschema:"set when there are more findings"`
	Limitations []string       `json:"limitations,omitempty" jsonschema:"what the review could not see"`
}

type item struct {
	ID            string   `json:"id"`
	Name          string   `json:"name"`
	Severity      string   `json:"severity" jsonschema:"P0: green while the feature is broken; P1: flaky or misleading; P2: upkeep"`
	Verdict       string   `json:"verdict" jsonschema:"confirmed or candidate"`
	Also          []string `json:"also,omitempty"`
	Attribution   string   `json:"attribution,omitempty"`
	File          string   `json:"file"`
	Line          int      `json:"line"`
	Column        int      `json:"column"`
	Test          string   `json:"test,omitempty"`
	Source        string   `json:"source"`
	Message       string   `json:"message"`
	Question      string   `json:"question,omitempty" jsonschema:"what you must settle to confirm or dismiss a candidate"`
	Justification string   `json:"justification,omitempty"`
	Fix           string   `json:"fix"`
	Repair        *repair  `json:"repair,omitempty"`
	Evidence      []string `json:"evidence,omitempty"`
	Affects       []string `json:"affects,omitempty" jsonschema:"the tests that run this helper"`
}

type repair struct {
	Safe   bool   `json:"safe" jsonschema:"false for a suggestion, which you must check"`
	Line   int    `json:"line"`
	Before string `json:"before" jsonschema:"whole lines; credentials in them are masked with stars"`
	After  string `json:"after"`
}

func (p paging) size() int { return min(cmp.Or(max(p.Limit, 0), defaultLimit), maxLimit) }

func (p paging) page(result *review.Result) output {
	all := result.Counted()
	first := min(max(p.Offset, 0), len(all))
	end := min(first+p.size(), len(all))
	out := output{Verdict: verdictOf(result, len(all)), Summary: report.Summarize(result.Review), Findings: []item{}}
	for _, f := range all[first:end] {
		out.Findings = append(out.Findings, itemOf(result, f))
	}
	if end < len(all) {
		out.NextOffset = end
	}
	limitations := slices.Clone(result.Limitations)
	slices.SortStableFunc(limitations, func(a, b finding.Limitation) int { return cmp.Compare(rank(a), rank(b)) })
	shown := maxLimitations
	if shown < len(limitations) && limitations[shown].Incomplete {
		shown = maxLimit
	}
	out.Limitations = list(result, limitations, shown, func(l finding.Limitation) (string, int, string) { return l.File, l.Line, l.Message })
	return out
}

func rank(l finding.Limitation) int {
	if l.Incomplete {
		return 0
	}
	return 1
}

func verdictOf(result *review.Result, findings int) string {
	switch {
	case result.Incomplete():
		return "incomplete"
	case result.Failed:
		return "fail"
	case findings > 0:
		return "findings"
	}
	return "clean"
}

func itemOf(result *review.Result, f finding.Finding) item {
	out := item{
		ID: f.ID, Name: f.Name, Severity: string(f.Severity), Verdict: string(f.Verdict), Also: f.Also, Attribution: string(f.Attribution),
		File: result.Path(f.File), Line: f.Line, Column: f.Column, Test: short(f.Test), Source: short(strings.TrimSpace(f.Source)),
		Message: short(f.Message), Question: short(f.Question), Justification: short(f.Justification), Fix: f.Fix,
		Evidence: list(result, f.Evidence, maxListed, func(e finding.Evidence) (string, int, string) { return e.File, e.Line, e.Note }),
	}
	if f.Test == "" {
		out.Affects = list(result, f.Tests, maxListed, func(t finding.TestRef) (string, int, string) { return t.File, t.Line, t.Title })
	}
	if r := f.Repair; r != nil && len(r.Before)+len(r.After) <= maxRepair {
		out.Repair = &repair{Safe: r.Safe, Line: r.FirstLine, Before: r.Before, After: r.After}
	}
	return out
}

func short(text string) string { return report.Clip(text, maxText) }

// list gives the first of some things as "file:line: text", and counts the rest.
func list[T any](result *review.Result, all []T, limit int, describe func(T) (file string, line int, text string)) []string {
	var lines []string
	for _, each := range all[:min(len(all), limit)] {
		file, line, text := describe(each)
		if file != "" {
			text = fmt.Sprintf("%s:%d: %s", result.Path(file), max(line, 1), text)
		}
		lines = append(lines, short(text))
	}
	if len(all) > limit {
		lines = append(lines, fmt.Sprintf("and %d more", len(all)-limit))
	}
	return lines
}
