package app

import (
	"bytes"
	"encoding/binary"
	"slices"
	"strings"
	"unicode/utf8"
)

// sieve finds many lower-case needles at once, in any letter case, by a hash of their first four bytes.
type sieve struct {
	mayStart [1 << 16]bool
	groups   map[uint16][]string
}

const shortestNeedle = 3

func keyOf(text []byte) uint16 {
	const lowerCase, scatter = 0x20202020, 0x9E3779B1
	return uint16((binary.LittleEndian.Uint32(text) | lowerCase) * scatter >> 16)
}

// next gives the first place from an offset on at which a needle may start, or -1. Nearly all of a search's time goes
// here, so it does nothing else.
//
//go:noinline
func (s *sieve) next(text []byte, from int) int {
	for i := from; i+4 <= len(text); i++ {
		if s.mayStart[keyOf(text[i:i+4])] {
			return i
		}
	}
	return -1
}

func newSieve(needles []string) *sieve {
	s := &sieve{groups: map[uint16][]string{}}
	add := func(key uint16, text string) {
		if s.mayStart[key] = true; !slices.Contains(s.groups[key], text) {
			s.groups[key] = append(s.groups[key], text)
		}
	}
	for _, text := range needles {
		if len(text) > shortestNeedle {
			add(keyOf([]byte(text)), text)
		}
		for last := 0; len(text) == shortestNeedle && last < 256; last++ {
			add(keyOf(append([]byte(text), byte(last))), text)
		}
	}
	return s
}

// sift passes over a needle of three bytes that ends the text, where no source would show it.
func (s *sieve) sift(text []byte) map[string]fit {
	var found map[string]fit
	for i := s.next(text, 0); i >= 0; i = s.next(text, i+1) {
		if i > 0 && isWordByte(text[i-1]) && isWordByte(text[i]) {
			continue
		}
		for _, sought := range s.groups[keyOf(text[i:])] {
			if !hasFoldedPrefix(text[i:], sought) {
				continue
			}
			if how := fitBetween(text[:i], sought, text[i+len(sought):]); how != 0 {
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
