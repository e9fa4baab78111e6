package source

import (
	"regexp"
	"slices"
	"strings"
	"sync"
)

// Regexp compiles a pattern when it is first used. A run needs few of them, and all would slow every start.
func Regexp(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}

// HoldsAnyFold reports whether a text holds one of some lower-case words, in any letter case. It is a cheap filter
// before a regular expression, which is many times slower.
func HoldsAnyFold(text string, words ...string) bool {
	lower := strings.ToLower(text)
	return slices.ContainsFunc(words, func(word string) bool { return strings.Contains(lower, word) })
}

// Emptied gives a buffer for reuse, or a new one if that lacks a capacity. Unlike append and slices.Grow, it touches
// no memory that is never used.
func Emptied[T any](buffer []T, capacity int) []T {
	if cap(buffer) < capacity {
		return make([]T, 0, 2*capacity)
	}
	return buffer[:0]
}

// SplitLines gives a text's lines without their ends.
func SplitLines(text string) []string {
	var lines []string
	for line := range strings.Lines(text) {
		lines = append(lines, strings.TrimRight(line, "\r\n"))
	}
	return lines
}

// IsMinified reports whether text is a bundle: long lines, with hardly a space in them.
func IsMinified(text string) bool {
	const leastSize, lineLength, wordLength = 2000, 300, 15
	return len(text) > leastSize && strings.Count(text, "\n") < len(text)/lineLength &&
		strings.Count(text, " ") < len(text)/wordLength && strings.Count(text, "(") > len(text)/lineLength
}
