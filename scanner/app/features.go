package app

import (
	"bytes"
	"slices"
	"strings"

	"e2e-review/scanner/model"
)

// The features of a file that concern test ids.
const (
	setsTestIDs     = "sets test ids"
	computesTestIDs = "computes test ids" // with no fixed part to know them by
)

// featuresOf gives what the index records of every file: its features of test ids, and the components that it uses as tags.
func featuresOf(text []byte) []string {
	features := testIDFeatures(text)
	for rest, found := text, true; found; {
		if _, rest, found = bytes.Cut(rest, []byte("<")); len(rest) == 0 || !isUpper(rest[0]) {
			continue
		}
		end := 0
		for end < len(rest) && isWordByte(rest[end]) {
			end++
		}
		if !slices.Contains(features, string(rest[:end])) {
			features = append(features, string(rest[:end]))
		}
	}
	return features
}

func isUpper(char byte) bool { return char-'A' < 26 }

func testIDFeatures(text []byte) []string {
	var features []string
	for rest, found := text, true; found; {
		_, rest, found = bytes.Cut(rest, []byte("data-"))
		name, value, _ := bytes.Cut(rest[:min(len(rest), 100)], []byte("="))
		if !found || !model.IsTestIDAttribute("data-"+string(bytes.TrimSuffix(name, []byte("]")))) {
			continue
		}
		isBound := bytes.HasSuffix(name, []byte("]")) || bytes.HasSuffix(text[:len(text)-len(rest)], []byte(":data-"))
		if value, _, _ = bytes.Cut(value, []byte("\n")); isComputed(string(value), isBound) {
			return []string{setsTestIDs, computesTestIDs}
		}
		features = []string{setsTestIDs}
	}
	return features
}

// isComputed reports whether an attribute's value is made by a function, as a slug is, or wholly from other values.
func isComputed(value string, isBound bool) bool {
	if !isBound && !strings.HasPrefix(value, "{") || value == "" {
		return false
	}
	code, _, _ := strings.Cut(value[1:], " ")
	return strings.Contains(code, "(") && !strings.HasPrefix(code, "`") || strings.HasPrefix(code, "`${") && strings.Contains(code, "}`")
}
