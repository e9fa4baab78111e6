// Package suggest finds what a user meant to type.
package suggest

import (
	"fmt"
	"strings"

	"github.com/agnivade/levenshtein"
)

// Closest gives the option that word most likely stands for, or "" when none is near.
func Closest(word string, options []string) string {
	word = strings.ToLower(word)
	best, least := "", min(max(2, len(word)/3), len(word)/2)+1
	for _, option := range options {
		lower := strings.ToLower(option)
		distance := levenshtein.ComputeDistance(word, lower)
		if min(len(word), len(lower)) >= 3 && (strings.HasPrefix(lower, word) || strings.HasPrefix(word, lower)) {
			distance = min(distance, 1)
		}
		if distance < least {
			best, least = option, distance
		}
	}
	return best
}

// Unknown gives the error for a word that is not among the options: it names the nearest, or else all of them.
func Unknown(kind, word string, options []string) error {
	if meant := Closest(word, options); meant != "" {
		return fmt.Errorf("unknown %s %q; did you mean %q?", kind, word, meant)
	}
	return fmt.Errorf("unknown %s %q; use one of %s", kind, word, strings.Join(options, ", "))
}
