package config

import (
	"slices"
	"strings"

	"e2e-review/scanner/finding"
	"e2e-review/scanner/suggest"
)

// Threshold says which findings fail a run. The zero value is the default, p0.
type Threshold string

// Thresholds lists the names of the thresholds.
var Thresholds = []string{"p0", "p0-candidate", "p1", "p2", "none"}

// ParseThreshold reads a threshold's name in any letter case.
func ParseThreshold(name string) (Threshold, error) {
	if lower := strings.ToLower(name); slices.Contains(Thresholds, lower) {
		return Threshold(lower), nil
	}
	return "", suggest.Unknown("threshold", name, Thresholds)
}

// Fails reports whether a finding fails the run.
func (t Threshold) Fails(f finding.Finding) bool {
	switch {
	case t == "none" || f.Attribution == finding.PreExisting:
		return false
	case t == "p0-candidate":
		return f.Severity == finding.P0
	case t != "p1" && t != "p2":
		return f.Severity == finding.P0 && f.Verdict == finding.Confirmed
	case f.Verdict == finding.Candidate: // a justified one passes, or nothing that an author writes could settle it
		return f.Severity == finding.P0 && f.Justification == ""
	}
	return t == "p2" || f.Severity != finding.P2
}
