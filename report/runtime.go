package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/fatih/color"

	"e2e-review/scanner/finding"
	"e2e-review/scanner/source"
)

// Runtime is what `verify` really ran. A scan has none.
type Runtime struct {
	Verdict  finding.Status         `json:"verdict"`
	Evidence string                 `json:"evidence,omitempty"` // the folder
	Shard    finding.Shard          `json:"shard,omitzero"`
	Scope    *ShardScope            `json:"scope,omitempty"`   // set only in a shard's document
	LeftOut  int                    `json:"leftOut,omitempty"` // how many tests were not tried, and are not in Tests
	Score    Score                  `json:"score"`             // set only in a document
	Tests    []finding.Verification `json:"tests"`
}

// Score says, of the tests that ran against faults, how many noticed that their feature broke.
type Score struct {
	Tried   int `json:"tried"`
	Noticed int `json:"noticed"`
}

func (r *Runtime) count(status finding.Status) int {
	return len(filter(r.Tests, func(test finding.Verification) bool { return test.Status == status }))
}

func (r *Runtime) score() Score {
	noticed := filter(r.Tests, func(test finding.Verification) bool {
		return test.Status == finding.Passed && slices.ContainsFunc(test.Checks, func(check finding.Check) bool { return check.Outcome == finding.Noticed })
	})
	return Score{Tried: len(noticed) + r.count(finding.Failed) + r.count(finding.Unproven), Noticed: len(noticed)}
}

// Line counts the verdicts.
func (r *Runtime) Line() string {
	line := fmt.Sprintf("Verified %s: %d passed, %d failed, %d blocked",
		plural(len(r.Tests), "test"), r.count(finding.Passed), r.count(finding.Failed), r.count(finding.Blocked))
	if unproven := r.count(finding.Unproven); unproven > 0 {
		line += fmt.Sprintf(", %d unproven", unproven)
	}
	if r.Shard.Total > 0 {
		line += fmt.Sprintf(" (shard %d/%d)", r.Shard.Index, r.Shard.Total)
	}
	return line
}

// totals gives the lines that follow Line.
func (r *Runtime) totals() (lines []string) {
	if score := r.score(); score.Tried > 0 {
		lines = append(lines, fmt.Sprintf("Score: %d%% (%d of %s tried noticed that their feature broke)",
			100*score.Noticed/score.Tried, score.Noticed, plural(score.Tried, "test")))
	}
	if r.LeftOut > 0 {
		lines = append(lines, fmt.Sprintf("Left out: %s (skipped, setup, Cypress, or in no chosen project)", plural(r.LeftOut, "test")))
	}
	return lines
}

// runtimeEvidence gives the header field of that name, or "" when nothing ran.
func (r *Report) runtimeEvidence() string {
	if r.Runtime == nil {
		return ""
	}
	ran := filter(r.Runtime.Tests, func(test finding.Verification) bool { return test.FirstRun != nil })
	if len(ran) == 0 {
		return ""
	}
	further := 0
	for _, test := range ran {
		for _, check := range test.Checks {
			if check.ID != "V1" { // which rests on the first run
				further += len(check.Runs)
			}
		}
	}
	versions := source.SortedSet(each(ran, func(test finding.Verification) string { return test.Playwright }))
	green := filter(ran, func(test finding.Verification) bool { return test.FirstRun.Result == "passed" })
	return fmt.Sprintf("Playwright %s ran %s without a fault, of which %d passed, and then made %s for the checks; the evidence is in %s",
		Prose(strings.Join(versions, " and ")), plural(len(ran), "test"), len(green), plural(further, "run"), Code(r.Runtime.Evidence))
}

// independentVerification gives the header field of that name, with each test's checks below it.
func (r *Report) independentVerification() string {
	if r.Runtime == nil || len(r.Runtime.Tests) == 0 {
		return ""
	}
	tests := each(r.Runtime.Tests, func(test finding.Verification) string {
		lines := []string{fmt.Sprintf("- **%s** %s (%s)", test.Status, Code(Clip(test.Title, titleLimit)), Code(r.place(test.File, test.Line)))}
		for _, remark := range slices.Concat(each(test.Checks, checkSentence), remarks(test)) {
			lines = append(lines, "  - "+Prose(remark))
		}
		return strings.Join(nested(lines), "\n")
	})
	return strings.Join(append([]string{strings.Join(append([]string{r.Runtime.Line()}, r.Runtime.totals()...), ". ")}, tests...), "\n")
}

// verification says what the checks that bear on a finding showed, or "" when none of them ran.
func (r *Report) verification(f finding.Finding) string {
	if r.Runtime == nil {
		return ""
	}
	var sentences []string
	for _, test := range r.Runtime.Tests {
		if !slices.ContainsFunc(f.Tests, test.DeclaredAt) {
			continue
		}
		for _, check := range test.Checks {
			if len(check.Runs) > 0 && (check.Pattern == f.ID || slices.Contains(r.rule(f).Checks, check.ID)) {
				sentences = append(sentences, checkSentence(check))
			}
		}
	}
	return Prose(strings.Join(source.SortedSet(sentences), " "))
}

func checkSentence(check finding.Check) string {
	if len(check.Runs) == 0 {
		return fmt.Sprintf("%s not executed: %s", check.ID, check.Message)
	}
	return fmt.Sprintf("%s executed, %s: %s", check.ID, check.Outcome, check.Message)
}

func remarks(test finding.Verification) []string {
	return filter(append([]string{test.Reason}, test.Notes...), func(remark string) bool { return remark != "" })
}

// runtimeDocument gives the runs with their paths starting at Dir.
func (r *Report) runtimeDocument() *Runtime {
	if r.Runtime == nil {
		return nil
	}
	placed := func(run finding.Run) finding.Run {
		run.FailedAt.File = r.Path(run.FailedAt.File)
		return run
	}
	document := *r.Runtime
	document.Score, document.Scope = r.Runtime.score(), r.shardScope()
	document.Tests = each(document.Tests, func(test finding.Verification) finding.Verification {
		test.File = r.Path(test.File)
		if test.FirstRun != nil {
			test.FirstRun = new(placed(*test.FirstRun))
		}
		test.Checks = each(test.Checks, func(check finding.Check) finding.Check {
			check.At.File, check.Runs = r.Path(check.At.File), each(check.Runs, placed)
			return check
		})
		return test
	})
	return &document
}

var statusColors = map[finding.Status]color.Attribute{
	finding.Passed: color.FgGreen, finding.Failed: color.FgRed, finding.Blocked: color.FgYellow, finding.Unproven: color.FgCyan,
}

// runtime writes each test's verdict and checks, then the findings that they confirm.
func (t *text) runtime() {
	var confirmedIDs []string
	for _, test := range t.Runtime.Tests {
		t.Line(t.Paint(fmt.Sprintf("[%s]", test.Status), color.Bold, statusColors[test.Status]) + " " +
			t.Paint(Plain(t.place(test.File, test.Line)), color.Underline) + "  " + Plain(Clip(test.Title, titleLimit)))
		for _, check := range test.Checks {
			t.Paragraph("  ", fmt.Sprintf("%s %-15s", check.ID, check.Outcome), check.Message)
			confirmedIDs = append(confirmedIDs, check.Pattern)
		}
		for _, remark := range remarks(test) {
			t.Paragraph("  ", "", remark)
		}
		t.Line("")
	}
	for _, group := range byPattern(t.ranked(func(f finding.Finding) bool {
		return t.All || confirmed(f) && slices.ContainsFunc(append([]string{f.ID}, f.Also...), func(id string) bool {
			return slices.Contains(confirmedIDs, id)
		})
	})) {
		t.group(group)
	}
	t.limitationList()
	t.Line(t.Paint(t.Runtime.Line(), color.Bold, statusColors[t.Runtime.Verdict]))
	for _, line := range t.Runtime.totals() {
		t.Line(line)
	}
	if t.Runtime.Evidence != "" {
		t.Line("Evidence: " + Plain(t.Runtime.Evidence))
	}
}
