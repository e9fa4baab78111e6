package config

import (
	"errors"
	"fmt"
	"strings"

	"e2e-review/scanner/finding"
	"e2e-review/scanner/suggest"
)

// Catalogue is every rule that a user can name.
type Catalogue []finding.Rule

// Expand gives the IDs that a word selects: an ID with or without '#', a number for all its letters, or a name.
func (c Catalogue) Expand(word string) ([]string, error) {
	key := keyOf(word)
	var ids []string
	for _, rule := range c {
		if key == keyOf(rule.ID) || key == rule.Name || key == numberOf(rule.ID) && !rule.Standalone {
			ids = append(ids, rule.ID)
		}
	}
	if len(ids) > 0 {
		return ids, nil
	}
	if meant := c.closest(word); meant != "" {
		return nil, fmt.Errorf("unknown pattern %q; did you mean %q?", word, meant)
	}
	return nil, fmt.Errorf("unknown pattern %q; `e2e-review explain` lists them all", word)
}

// closest gives the number or name that a mistyped word may stand for, or "".
func (c Catalogue) closest(word string) string {
	var names []string
	for _, rule := range c {
		if numberOf(rule.ID) == numberOf(word) {
			return "#" + numberOf(word)
		}
		names = append(names, rule.Name)
	}
	return suggest.Closest(keyOf(word), names)
}

func words(list string) []string { return strings.Fields(strings.ReplaceAll(list, ",", " ")) }

// ExpandAll gives the IDs that lists of words select. Commas or spaces separate the words.
func (c Catalogue) ExpandAll(lists []string) ([]string, error) {
	var all []string
	for _, word := range words(strings.Join(lists, " ")) {
		ids, err := c.Expand(word)
		if err != nil {
			return nil, err
		}
		all = append(all, ids...)
	}
	if len(all) == 0 && len(lists) > 0 {
		return nil, errors.New("no pattern is named; write IDs such as 4f,9")
	}
	return all, nil
}

// Rule gives the rule with an ID, written with or without '#' and in any letter case.
func (c Catalogue) Rule(id string) (finding.Rule, bool) {
	for _, rule := range c {
		if keyOf(rule.ID) == keyOf(id) {
			return rule, true
		}
	}
	return finding.Rule{}, false
}

// CheckOptional returns an error if one of some rules cannot be turned off.
func (c Catalogue) CheckOptional(ids []string) error {
	for _, id := range ids {
		if rule, _ := c.Rule(id); rule.Mandatory {
			return fmt.Errorf("%s cannot be turned off: %s", id, strings.ToLower(rule.Title))
		}
	}
	return nil
}

func keyOf(word string) string {
	return strings.ToLower(strings.TrimPrefix(strings.TrimSpace(word), "#"))
}

// numberOf gives an ID without its letter.
func numberOf(id string) string {
	key := keyOf(id)
	if number := strings.TrimRight(key, "abcdefghijklmnopqrstuvwxyz"); number != "" {
		return number
	}
	return key
}
