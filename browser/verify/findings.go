package verify

import (
	"fmt"
	"path"
	"slices"

	"e2e-review/scanner/config"
	"e2e-review/scanner/finding"
	"e2e-review/scanner/finish"
	"e2e-review/scanner/source"
)

// AddFindings narrows a scan's review to the verified tests, and makes each unnoticed fault a confirmed finding. A fault
// confirms the finding that the scan already has for it, where there is one, and a noticed one may dismiss a candidate.
func AddFindings(review *finding.Review, files *source.Files, rules config.Catalogue, tests []finding.Verification) {
	review.Findings = slices.DeleteFunc(slices.Clone(review.Findings), func(f finding.Finding) bool {
		return !slices.ContainsFunc(tests, func(test finding.Verification) bool { return affects(f, test.TestRef) }) || dismiss(f, tests)
	})
	var known []*finding.Finding
	for i := range review.Findings {
		known = append(known, &review.Findings[i])
	}
	var drafts []*finish.Draft
	for _, test := range tests {
		for _, check := range test.Checks {
			if check.Pattern == "" {
				continue
			}
			index := slices.IndexFunc(known, func(f *finding.Finding) bool { return f.ID == check.Pattern && affects(*f, test.TestRef) })
			if index < 0 {
				draft := newDraft(files, rules, test, check)
				index, known, drafts = len(known), append(known, &draft.Finding), append(drafts, draft)
			}
			confirm(known[index], check)
		}
	}
	finish.Add(review, finish.Batch{Drafts: drafts})
}

// doubtsFailing are the patterns whose candidates ask whether a test's checks run and can turn it red.
var doubtsFailing = []string{"#2", "#3", "#5a", "#5c"}

// dismiss reports whether runs have answered a candidate: in each test that it affects, the checks for the title ran
// and noticed a fault. It notes that on those tests.
func dismiss(f finding.Finding, tests []finding.Verification) bool {
	if f.Verdict != finding.Candidate || f.Justification != "" || !slices.Contains(doubtsFailing, f.ID) {
		return false
	}
	isUntried := func(ref finding.TestRef) bool {
		return !slices.ContainsFunc(tests, func(test finding.Verification) bool { return test.DeclaredAt(ref) })
	}
	isUnsettled := func(test finding.Verification) bool {
		hasNoticed := slices.ContainsFunc(test.Checks, func(check finding.Check) bool { return check.Outcome == finding.Noticed })
		return affects(f, test.TestRef) && (test.Status != finding.Passed || !hasNoticed)
	}
	if slices.ContainsFunc(f.Tests, isUntried) || slices.ContainsFunc(tests, isUnsettled) {
		return false
	}
	for i, test := range tests {
		if affects(f, test.TestRef) {
			tests[i].Notes = append(tests[i].Notes, fmt.Sprintf("That dismisses the candidate %s at `%s:%d`.", f.ID, path.Base(f.File), f.Line))
		}
	}
	return true
}

func confirm(f *finding.Finding, check finding.Check) {
	f.Verdict, f.Question = finding.Confirmed, ""
	evidence := finding.Evidence{Location: check.At, Note: fmt.Sprintf("%s: %s", check.ID, check.Message)}
	if len(check.Runs) > 0 && !slices.Contains(f.Evidence, evidence) {
		f.Evidence = append(slices.Clone(f.Evidence), evidence)
	}
}

var conclusions = map[string]string{
	"V1": "Nothing in this test fails when the outcome in its title breaks.",
	"V2": "When this assertion fails, the test does not.",
	"V3": "What the test checks holds without this action too, so it passes if the action does nothing.",
	"V4": "The test passes whether or not this action's write reaches the server.",
	"V6": "The test passes although the content in its title is gone.",
}

func newDraft(files *source.Files, rules config.Catalogue, test finding.Verification, check finding.Check) *finish.Draft {
	rule, _ := rules.Rule(check.Pattern)
	f := finding.Finding{
		Severity: rule.Severity, Location: check.At, Message: conclusions[check.ID], Code: check.ID,
		Test: test.Title, Tests: []finding.TestRef{test.TestRef},
	}
	f.SetRule(rule)
	if file, err := files.Open(check.At.File); err == nil {
		f.Source = file.Slice(file.LineSpan(check.At.Line))
	}
	return &finish.Draft{Finding: f}
}
