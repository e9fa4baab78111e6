package report

import (
	"cmp"
	"fmt"
	"io"
	"net/url"
	"slices"
	"strings"

	"e2e-review/scanner/finding"
)

// object is a JSON object in another tool's format. Its keys are written in sorted order.
type object = map[string]any

const (
	sarifSchema      = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
	sarifResultLimit = 25000 // GitHub refuses a run with more
)

var (
	sarifLevels = map[level]string{levelError: "error", levelWarning: "warning", levelNote: "note", levelAdvisory: "note"}
	sarifStates = map[finding.Attribution]string{finding.Introduced: "new", finding.Worsened: "updated", finding.PreExisting: "unchanged"}
	// In a SARIF message, braces mark placeholders and [text](target) is a link.
	escapeSARIF = strings.NewReplacer("{", "{{", "}", "}}", "](", `] (`)
)

// SARIF writes a SARIF 2.1.0 log.
func SARIF(w io.Writer, r *Report) error {
	findings, limitations := append(r.gapFindings(), r.ranked(anyFinding)...), r.limitations()
	if extra := len(findings) - sarifResultLimit; extra > 0 {
		findings = findings[:sarifResultLimit]
		limitations = append(limitations, finding.Limitation{Message: fmt.Sprintf("The %d least urgent findings are left out.", extra)})
	}
	rules := slices.Clone(r.Rules)
	results := each(findings, func(f finding.Finding) object {
		index := slices.IndexFunc(rules, func(rule finding.Rule) bool { return rule.ID == f.ID })
		if index < 0 {
			index, rules = len(rules), append(rules, r.rule(f))
		}
		return sarifResult(f, index)
	})
	return writeJSON(w, object{"$schema": sarifSchema, "version": "2.1.0", "runs": []object{{
		"tool":       object{"driver": object{"name": "e2e-review", "version": r.Version, "rules": each(rules, r.sarifRule)}},
		"columnKind": "unicodeCodePoints",
		"results":    results,
		"invocations": []object{{
			"executionSuccessful":        !r.Incomplete(),
			"toolExecutionNotifications": append(each(limitations, sarifLimitation), each(r.Systemic, sarifSystemic)...),
		}},
		"properties": object{"summary": Summarize(r.Review)},
	}}})
}

// gapFindings gives what was not reviewed as findings, since viewers show a log without results as clean.
func (r *Report) gapFindings() []finding.Finding {
	return each(filter(r.Limitations, func(l finding.Limitation) bool { return l.Incomplete }), func(l finding.Limitation) finding.Finding {
		return finding.Finding{
			ID: notReviewed, Name: notReviewed, Severity: finding.P0, Verdict: finding.Confirmed, Fingerprint: gapFingerprint(l),
			Location: finding.Location{File: cmp.Or(l.File, "."), Line: max(l.Line, 1)},
			Message:  "Not reviewed: " + l.Message, Fix: "Remove the cause, and review again.",
		}
	})
}

func (r *Report) sarifRule(rule finding.Rule) object {
	description := rule.Title + ". " + rule.Fix
	help := object{"text": description}
	if r.Help != nil {
		help["markdown"] = cmp.Or(r.Help(rule.ID), description)
	}
	return object{
		"id": rule.ID, "name": rule.Name, "help": help,
		"shortDescription":     object{"text": rule.Title},
		"fullDescription":      object{"text": description},
		"defaultConfiguration": object{"level": sarifLevels[levelOf(finding.Finding{Severity: rule.Severity, Verdict: finding.Confirmed})]},
		"properties":           object{"tags": []string{"e2e", string(rule.Severity)}},
	}
}

func sarifResult(f finding.Finding, ruleIndex int) object {
	result := object{
		"ruleId": f.ID, "ruleIndex": ruleIndex, "level": sarifLevels[levelOf(f)],
		"message":   sarifMessage(strings.Join(plainLines(f), "\n")),
		"locations": []object{sarifLocation(f.Location)},
		// GitHub's upload works out primaryLocationLineHash itself, and warns of any other value under that key.
		"partialFingerprints": object{"e2eReview/v1": f.Fingerprint},
		"properties":          object{"severity": f.Severity, "verdict": f.Verdict, "also": append([]string{}, f.Also...)},
	}
	if state := sarifStates[f.Attribution]; state != "" {
		result["baselineState"] = state
	}
	if related := sarifRelated(f); len(related) > 0 {
		result["relatedLocations"] = related
	}
	if f.Repair != nil && len(f.Repair.Edits) > 0 {
		replacements := each(f.Repair.Edits, func(edit finding.Edit) object {
			return object{"deletedRegion": sarifRegion(edit.Location), "insertedContent": object{"text": edit.NewText}}
		})
		result["fixes"] = []object{{
			"description":     sarifMessage(sentence(f.Fix)),
			"artifactChanges": []object{{"artifactLocation": sarifArtifact(f.File), "replacements": replacements}},
			"properties":      object{"safe": f.Repair.Safe},
		}}
	}
	return result
}

// sarifRelated gives a finding's evidence, then the tests that it affects.
func sarifRelated(f finding.Finding) []object {
	const limit = 100
	places := slices.Clone(f.Evidence)
	for _, test := range otherTests(f) {
		places = append(places, finding.Evidence{Location: finding.Location{File: test.File, Line: test.Line}, Note: "Affected test: " + test.Title})
	}
	var related []object
	for i, place := range places[:min(len(places), limit)] {
		location := sarifLocation(place.Location)
		location["id"], location["message"] = i+1, sarifMessage(sentence(place.Note))
		related = append(related, location)
	}
	return related
}

func sarifLimitation(l finding.Limitation) object {
	notification := object{"level": "warning", "message": sarifMessage(sentence(l.Message))}
	if l.Incomplete {
		notification["level"] = "error"
	}
	if l.File != "" {
		notification["locations"] = []object{sarifLocation(finding.Location{File: l.File, Line: l.Line})}
	}
	return notification
}

func sarifSystemic(issue finding.Systemic) object {
	return object{"level": "note", "message": sarifMessage(sentence(issue.Title + ": " + issue.Message))}
}

func sarifMessage(text string) object { return object{"text": escapeSARIF.Replace(text)} }

func sarifArtifact(file string) object {
	return object{"uri": (&url.URL{Path: file}).String(), "uriBaseId": "%SRCROOT%"}
}

func sarifLocation(at finding.Location) object {
	physical := object{"artifactLocation": sarifArtifact(at.File)}
	if at.Line > 0 {
		physical["region"] = sarifRegion(at)
	}
	return object{"physicalLocation": physical}
}

func sarifRegion(at finding.Location) object {
	region := object{}
	for key, value := range map[string]int{"startLine": at.Line, "startColumn": at.Column, "endLine": at.EndLine, "endColumn": at.EndColumn} {
		if value > 0 {
			region[key] = value
		}
	}
	return region
}
