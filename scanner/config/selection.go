package config

import (
	"slices"
	"strings"

	"e2e-review/scanner/finding"
)

// Selection is the patterns and the levels that a user asks for. A finding needs to match only one of them, and the
// zero value selects everything.
type Selection struct {
	IDs    []string
	Levels []finding.Severity
}

// ParseSelection reads lists of levels and patterns, in any letter case.
func (c Catalogue) ParseSelection(lists []string) (selection Selection, err error) {
	var patterns []string
	for _, word := range words(strings.Join(lists, " ")) {
		if level := finding.Severity(strings.ToUpper(word)); slices.Contains(finding.Severities, level) {
			selection.Levels = append(selection.Levels, level)
		} else {
			patterns = append(patterns, word)
		}
	}
	if len(selection.Levels) == 0 {
		patterns = lists // an empty list is a mistake
	}
	selection.IDs, err = c.ExpandAll(patterns)
	return selection, err
}

// MayHold reports whether some finding of a pattern could be selected. Any pattern may report at another level than its own.
func (s Selection) MayHold(id string) bool {
	return len(s.IDs) == 0 || len(s.Levels) > 0 || slices.Contains(s.IDs, id)
}

// Holds reports whether a pattern's finding of some severity is selected.
func (s Selection) Holds(id string, severity finding.Severity) bool {
	return len(s.IDs)+len(s.Levels) == 0 || slices.Contains(s.IDs, id) || slices.Contains(s.Levels, severity)
}

// Words lists the levels, then the IDs.
func (s Selection) Words() (list []string) {
	for _, level := range s.Levels {
		list = append(list, string(level))
	}
	return append(list, s.IDs...)
}
