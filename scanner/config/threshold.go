package config

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"e2e-review/scanner/finding"
	"e2e-review/scanner/suggest"
)

// Threshold says which findings fail a run: levels and IDs, with commas between them. The zero value is the default.
type Threshold string

// DefaultThreshold fails on a confirmed P0, and on a test that a change disables.
const DefaultThreshold Threshold = "p0,W3"

// Levels lists the words of a threshold that are no IDs.
var Levels = []string{"p0", "p0-candidate", "p1", "p2", "none"}

// ParseThreshold reads a list of levels and patterns, in any letter case.
func (c Catalogue) ParseThreshold(list string) (Threshold, error) {
	var terms []string
	for _, word := range words(list) {
		more, err := c.thresholdTerms(word)
		if err != nil {
			return "", err
		}
		terms = append(terms, more...)
	}
	switch {
	case len(terms) == 0:
		return "", fmt.Errorf("no level or pattern is named; write a list such as %s", DefaultThreshold)
	case len(terms) > 1 && slices.Contains(terms, "none"):
		return "", errors.New(`"none" fails on nothing, so it cannot go with another level or pattern`)
	}
	return Threshold(strings.Join(terms, ",")), nil
}

func (c Catalogue) thresholdTerms(word string) ([]string, error) {
	level := strings.ToLower(word)
	if slices.Contains(Levels, level) {
		return []string{level}, nil
	}
	if ids, err := c.Expand(word); err == nil {
		return ids, nil
	}
	if meant := cmp.Or(suggest.Closest(level, Levels), c.closest(word)); meant != "" {
		return nil, fmt.Errorf("unknown level or pattern %q; did you mean %q?", word, meant)
	}
	return nil, fmt.Errorf("unknown level or pattern %q; use one of %s, or an ID such as W3", word, strings.Join(Levels, ", "))
}

// Fails reports whether a finding fails the run.
func (t Threshold) Fails(f finding.Finding) bool {
	for term := range strings.SplitSeq(string(cmp.Or(t, DefaultThreshold)), ",") {
		if f.Attribution != finding.PreExisting && reaches(f, term) {
			return true
		}
	}
	return false
}

func reaches(f finding.Finding, term string) bool {
	confirmed := f.Verdict == finding.Confirmed
	switch term {
	case "p0":
		return confirmed && f.Severity == finding.P0
	case "p0-candidate":
		return f.Severity == finding.P0
	case "p1", "p2":
		if !confirmed { // a justified candidate passes, or its author would have no way to get past the gate
			return f.Severity == finding.P0 && f.Justification == ""
		}
		return term == "p2" || f.Severity != finding.P2
	}
	return confirmed && (f.ID == term || slices.Contains(f.Also, term))
}
