package verify

import (
	"fmt"
	"slices"

	"e2e-review/scanner"
	"e2e-review/scanner/config"
	"e2e-review/scanner/finding"
)

// Findings gives those findings of a scan that bear on the verified tests, with each unnoticed fault among them as a
// confirmed one. A fault confirms the finding that the scan already has for it, where there is one.
func Findings(session *scanner.Session, rules config.Catalogue, review *finding.Review, tests []finding.Verification) []finding.Finding {
	findings := slices.DeleteFunc(slices.Clone(review.Findings), func(f finding.Finding) bool {
		return !slices.ContainsFunc(tests, func(test finding.Verification) bool { return affects(f, test.TestRef) })
	})
	for _, test := range tests {
		for _, check := range test.Checks {
			if check.Pattern == "" {
				continue
			}
			index := slices.IndexFunc(findings, func(f finding.Finding) bool { return f.ID == check.Pattern && affects(f, test.TestRef) })
			if index < 0 {
				index, findings = len(findings), append(findings, newFinding(session, rules, test, check))
				scanner.Mask(&finding.Review{Findings: findings[index:]}, review.Secrets)
			}
			f := &findings[index]
			f.Verdict, f.Question = finding.Confirmed, ""
			evidence := finding.Evidence{Location: check.At, Note: fmt.Sprintf("%s: %s", check.ID, check.Message)}
			if len(check.Runs) > 0 && !slices.Contains(f.Evidence, evidence) {
				f.Evidence = append(slices.Clone(f.Evidence), evidence)
			}
		}
	}
	slices.SortFunc(findings, func(a, b finding.Finding) int { return finding.Compare(&a, &b) })
	return findings
}

var conclusions = map[string]string{
	"V1": "Nothing in this test fails when the outcome in its title breaks.",
	"V2": "When this assertion fails, the test does not.",
	"V3": "What the test checks holds without this action too, so it passes if the action does nothing.",
	"V4": "The test passes whether or not this action's write reaches the server.",
}

func newFinding(session *scanner.Session, rules config.Catalogue, test finding.Verification, check finding.Check) finding.Finding {
	rule, _ := rules.Rule(check.Pattern)
	made := []finding.Finding{{
		ID: check.Pattern, Name: rule.Name, Severity: rule.Severity, Location: check.At, Fix: rule.Fix,
		Test: test.Title, Tests: []finding.TestRef{test.TestRef}, Message: conclusions[check.ID], Code: check.ID,
	}}
	if file, err := session.Files.Open(check.At.File); err == nil {
		made[0].Source = file.Slice(file.LineSpan(check.At.Line))
	}
	scanner.Fingerprint(made)
	return made[0]
}
