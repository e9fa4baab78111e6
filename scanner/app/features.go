package app

import (
	"bytes"
	"strings"

	"e2e-review/scanner/model"
)

// The features that concern test ids. Like tags, they start with a capital, so no term in lower case collides with them.
var (
	setsTestIDs     = term{"Sets test ids", asFeature}
	computesTestIDs = term{"Computes test ids", asFeature} // with no fixed part to know them by
)

// addFeatures adds the components that a text uses as tags, and whether it sets and computes test ids.
func addFeatures(usages map[string]usage, text []byte) {
	for rest := text; len(rest) > 0; {
		at := bytes.IndexByte(rest, '<')
		if at < 0 {
			break
		} else if rest = rest[at+1:]; len(rest) > 0 && isUpper(rest[0]) {
			end := 1
			for end < len(rest) && isWordByte(rest[end]) {
				end++
			}
			usages[string(rest[:end])] = asFeature
		}
	}
	for rest, found := text, true; found; {
		_, rest, found = bytes.Cut(rest, []byte("data-"))
		name, value, _ := bytes.Cut(rest[:min(len(rest), 100)], []byte("="))
		if !found || !model.IsTestIDAttribute("data-"+string(bytes.TrimSuffix(name, []byte("]")))) {
			continue
		}
		usages[setsTestIDs.text] = asFeature
		isBound := bytes.HasSuffix(name, []byte("]")) || bytes.HasSuffix(text[:len(text)-len(rest)], []byte(":data-"))
		if value, _, _ = bytes.Cut(value, []byte("\n")); isComputed(string(value), isBound) {
			usages[computesTestIDs.text] = asFeature
		}
	}
}

func isUpper(char byte) bool { return char-'A' < 26 }

// isComputed reports whether an attribute's value is made by a function, as a slug is, or wholly from other values.
func isComputed(value string, isBound bool) bool {
	if !isBound && !strings.HasPrefix(value, "{") || value == "" {
		return false
	}
	code, _, _ := strings.Cut(value[1:], " ")
	return strings.Contains(code, "(") && !strings.HasPrefix(code, "`") || strings.HasPrefix(code, "`${") && strings.Contains(code, "}`")
}
