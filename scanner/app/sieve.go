package app

import (
	"bytes"
	"math"
	"slices"
	"strings"
	"unicode/utf8"
)

// sieve finds many lower-case needles at once, in any letter case, by their first three bytes.
type sieve struct {
	starts [1 << 15]uint16 // for each key, its place in groups; 0 for none
	groups []group
}

type group struct {
	needles []string
	fourths uint32 // a bit for the key of each byte that may come next
}

const shortestNeedle = 3

func keyOf(a, b, c byte) uint { return uint(a&31)<<10 | uint(b&31)<<5 | uint(c&31) }

// next gives the first place from an offset on at which the three bytes of a needle's start may end. Nearly all of a
// search's time goes here, so it does nothing else.
//
//go:noinline
func (s *sieve) next(text []byte, from int) int {
	if from >= len(text) {
		return from
	}
	key := keyOf(0, text[from-2], text[from-1])
	for i, char := range text[from:] {
		if key = key<<5 | uint(char&31); s.starts[key&(1<<15-1)] != 0 {
			return from + i
		}
	}
	return len(text)
}

func newSieve(needles []string) *sieve {
	s := &sieve{groups: []group{{}}}
	for _, text := range slices.Compact(slices.Sorted(slices.Values(needles))) {
		if len(text) >= shortestNeedle {
			key := keyOf(text[0], text[1], text[2])
			if s.starts[key] == 0 {
				s.starts[key], s.groups = uint16(len(s.groups)), append(s.groups, group{})
			}
			g := &s.groups[s.starts[key]]
			if g.needles = append(g.needles, text); len(text) == shortestNeedle {
				g.fourths = math.MaxUint32
			} else {
				g.fourths |= 1 << (text[shortestNeedle] & 31)
			}
		}
	}
	return s
}

func (s *sieve) sift(text []byte) map[string]fit {
	var found map[string]fit
	for i := s.next(text, 2); i < len(text); i = s.next(text, i+1) {
		g := &s.groups[s.starts[keyOf(text[i-2], text[i-1], text[i])]]
		if i+1 < len(text) && g.fourths>>(text[i+1]&31)&1 == 0 || i > 2 && isWordByte(text[i-3]) && isWordByte(text[i-2]) {
			continue
		}
		for _, sought := range g.needles {
			if !hasFoldedPrefix(text[i-2:], sought) {
				continue
			}
			if how := fitBetween(text[:i-2], sought, text[i-2+len(sought):]); how != 0 {
				if found == nil {
					found = map[string]fit{}
				}
				found[sought] |= how
			}
		}
	}
	return found
}

func hasFoldedPrefix(text []byte, prefix string) bool {
	if len(text) < len(prefix) {
		return false
	}
	for i := range len(prefix) {
		if text[i]|0x20 != prefix[i]|0x20 {
			return false
		}
	}
	return true
}

func isWordByte(char byte) bool {
	return char|0x20-'a' < 26 || char-'0' < 10 || char == '_'
}

// fitBetween tells how a needle stands between the text before it and the text after it.
func fitBetween(before []byte, sought string, after []byte) (how fit) {
	if len(after) > 0 && isWordByte(after[0]) && isWordByte(sought[len(sought)-1]) {
		return 0
	}
	const near = 120
	before, after = before[max(len(before)-near, 0):], after[:min(len(after), near)]
	left, right := bytes.TrimRight(before, " \t\r\n"), bytes.TrimLeft(after, " \t\r\n")
	opens := len(left) > 0 && strings.IndexByte("\"'`>}", left[len(left)-1]) >= 0 || bytes.HasSuffix(before, []byte("="))
	closes := len(right) > 0 && strings.IndexByte("\"'`<>{(", right[0]) >= 0
	if how = asWords; opens && closes {
		how |= asWhole
	}
	if rest := bytes.TrimLeft(after, "\"'` "); opens && len(rest) > 0 && strings.IndexByte("${+<#", rest[0]) >= 0 {
		how |= asHead
	}
	if rest := bytes.TrimRight(before, "\"'` "); len(rest) > 0 && strings.IndexByte("}+", rest[len(rest)-1]) >= 0 {
		how |= asTail
	}
	if !opens {
		how |= fitInCondition(before, right)
	}
	return how
}

func fitInCondition(before, after []byte) (how fit) {
	starts := func(signs ...string) bool {
		return slices.ContainsFunc(signs, func(sign string) bool { return bytes.HasPrefix(after, []byte(sign)) })
	}
	chain := bytes.TrimRightFunc(before, func(r rune) bool { return r == '.' || r == '?' || r < utf8.RuneSelf && isWordByte(byte(r)) })
	if starts("==", "!=", "> ", ">=", "< ", "<=") || bytes.HasSuffix(chain, []byte("includes(")) || bytes.HasSuffix(chain, []byte("== ")) {
		how = asCompared
	}
	if starts("&&", "||", "? ") || bytes.HasSuffix(chain, []byte("!")) ||
		starts(")", ";") && slices.ContainsFunc([]string{"=> ", "if (", "&& ", "|| ", "return "}, func(sign string) bool { return bytes.HasSuffix(chain, []byte(sign)) }) {
		how |= asTested
	}
	return how
}

// notesOn gives the components that a text uses as tags, and what it shows of test ids.
func notesOn(text []byte) []string {
	notes := testIDNotes(text)
	for rest, found := text, true; found; {
		if _, rest, found = bytes.Cut(rest, []byte("<")); len(rest) == 0 || rest[0]-'A' >= 26 {
			continue
		}
		end := 0
		for end < len(rest) && isWordByte(rest[end]) {
			end++
		}
		if !slices.Contains(notes, string(rest[:end])) {
			notes = append(notes, string(rest[:end]))
		}
	}
	return notes
}
