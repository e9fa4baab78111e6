package report

import (
	"encoding/json"
	"slices"
	"strings"

	"e2e-review/scanner/source"
)

var (
	// The text and GitHub formats are recognized by both their start and their end, since a page of notes may quote a report.
	linesStart = source.Regexp(`\A(\[P[012]\??\] |\[(passed|failed|blocked|unproven)\] |::(error|warning|notice) |Diff: |Summary: |Verified |` +
		`Suite: |(No E2E file is in scope\.|` + noDiff + `|Pre-existing \(advisory\)|Systemic issues|Limitations)\n)`)
	linesEnd = source.Regexp(`(?m)^(Summary: \d+ total hit\(s\), \d+ P0|Verified \d+ tests?: \d+ passed).*\n(.+\n){0,8}\z`)

	healingReport = source.Regexp(`\A(\[(healthy|healed|regression|unhealed|blocked)\] (?s:.*)|(?s:\n.*)?)\nTried \d+ tests?: .*\n\z|\A` + healingHeading + `\n\nTried \d+ `)

	gitlabDescription = source.Regexp(`\A(\[P[012]( candidate)?\] (#|W)\d|Not reviewed: )`)
)

// IsReport reports whether a file's content is a report of any format, from this release or an earlier one.
// An empty JSON list could be anybody's, and counts only if the next report could be one too.
func IsReport(content []byte, next Format) bool {
	text := strings.ReplaceAll(string(content), "\r\n", "\n")
	if text == "[]\n" {
		return next.Name == "gitlab"
	}
	if strings.HasPrefix(text, pageStart) {
		return true
	}
	return isLines(text) || healingReport().MatchString(text) || strings.HasPrefix(text, scopeHeading+"\n"+field("Mode", "")) || isJSON(content) || isGitLab(content)
}

func isLines(text string) bool { return linesStart().MatchString(text) && linesEnd().MatchString(text) }

// isJSON knows the JSON format and SARIF.
func isJSON(content []byte) bool {
	var document struct {
		Schema  int
		Summary struct{ FalseGreenTests *int }
		Healing struct{ LeftOut *int }
		Runs    []struct {
			Tool struct{ Driver struct{ Name string } }
		}
	}
	if json.Unmarshal(content, &document) != nil {
		return false
	}
	if len(document.Runs) == 1 {
		return document.Runs[0].Tool.Driver.Name == "e2e-review"
	}
	return document.Schema > 0 && (document.Summary.FalseGreenTests != nil || document.Healing.LeftOut != nil)
}

func isGitLab(content []byte) bool {
	type issue struct{ Description, Fingerprint string }
	var issues []issue
	return json.Unmarshal(content, &issues) == nil && len(issues) > 0 && !slices.ContainsFunc(issues, func(each issue) bool {
		return each.Fingerprint == "" || !gitlabDescription().MatchString(each.Description)
	})
}
