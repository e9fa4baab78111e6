package finding

import (
	"strings"
	"unicode"
)

// Sentence words an error as a reason in a report.
func Sentence(err error) string {
	text := []rune(strings.TrimSuffix(err.Error(), ".") + ".")
	text[0] = unicode.ToUpper(text[0])
	return string(text)
}
