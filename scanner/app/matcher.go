package app

import (
	"bytes"
	"encoding/binary"
	"iter"
	"slices"
	"strings"
	"unicode/utf8"
)

// matcher finds many lower-case terms at once, in any letter case, by a hash of their first four bytes.
type matcher struct {
	mayStart [1 << 16]bool
	groupOf  [1 << 16]uint16
	groups   [][]string
}

const shortestTerm = 3

func keyOf(text []byte) uint16 { return hashOf(binary.LittleEndian.Uint32(text)) }

func hashOf(fourBytes uint32) uint16 {
	const lowerCase, scatter = 0x20202020, 0x9E3779B1
	return uint16((fourBytes | lowerCase) * scatter >> 16)
}

// next gives the first place from an offset on at which a term may start, or -1. Nearly all of a search's time goes
// here, so it does nothing else.
//
//go:noinline
func (m *matcher) next(text []byte, from int) int {
	rest, may := text[from:], &m.mayStart
	for ; len(rest) >= 8; rest = rest[4:] {
		if eight := binary.LittleEndian.Uint64(rest); may[hashOf(uint32(eight))] || may[hashOf(uint32(eight>>8))] {
			break
		} else if may[hashOf(uint32(eight>>16))] || may[hashOf(uint32(eight>>24))] {
			break
		}
	}
	for ; len(rest) >= 4; rest = rest[1:] {
		if may[keyOf(rest)] {
			return len(text) - len(rest)
		}
	}
	return -1
}

func newMatcher(terms iter.Seq[string]) *matcher {
	m := &matcher{}
	add := func(key uint16, text string) {
		if !m.mayStart[key] {
			m.mayStart[key], m.groupOf[key], m.groups = true, uint16(len(m.groups)), append(m.groups, nil)
		}
		if group := &m.groups[m.groupOf[key]]; !slices.Contains(*group, text) {
			*group = append(*group, text)
		}
	}
	for text := range terms {
		if len(text) > shortestTerm {
			add(keyOf([]byte(text)), text)
		}
		for last := 0; len(text) == shortestTerm && last < 256; last++ {
			add(keyOf(append([]byte(text), byte(last))), text)
		}
	}
	return m
}

// match gives the terms that a text holds. It misses one of three bytes at the very end, where source has none.
func (m *matcher) match(text []byte) map[string]usage {
	found := map[string]usage{}
	for i := m.next(text, 0); i >= 0; i = m.next(text, i+1) {
		if i > 0 && isWordByte(text[i-1]) && isWordByte(text[i]) {
			continue
		}
		for _, sought := range m.groups[m.groupOf[keyOf(text[i:])]] {
			if !hasFoldedPrefix(text[i:], sought) {
				continue
			}
			if how := usageBetween(text[:i], sought, text[i+len(sought):]); how != 0 {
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

// usageBetween tells how a term is used, from the text before and after it.
func usageBetween(before []byte, sought string, after []byte) (how usage) {
	if len(after) > 0 && isWordByte(after[0]) && isWordByte(sought[len(sought)-1]) {
		return 0
	}
	const near = 120
	before, after = before[max(len(before)-near, 0):], after[:min(len(after), near)]
	left, right := bytes.TrimRight(before, " \t\r\n"), bytes.TrimLeft(after, " \t\r\n")
	opens := len(left) > 0 && strings.IndexByte("\"'`>}", left[len(left)-1]) >= 0 || bytes.HasSuffix(before, []byte("="))
	closes := len(right) > 0 && strings.IndexByte("\"'`<>{(", right[0]) >= 0
	if how = inWords; opens && closes {
		how |= asWhole
	}
	if rest := bytes.TrimLeft(after, "\"'` "); opens && len(rest) > 0 && strings.IndexByte("${+<#", rest[0]) >= 0 {
		how |= asHead
	}
	if rest := bytes.TrimRight(before, "\"'` "); len(rest) > 0 && strings.IndexByte("}+", rest[len(rest)-1]) >= 0 {
		how |= asTail
	}
	if !opens {
		how |= usageInCondition(before, right)
	}
	return how
}

func usageInCondition(before, after []byte) (how usage) {
	starts := func(signs ...string) bool {
		return slices.ContainsFunc(signs, func(sign string) bool { return bytes.HasPrefix(after, []byte(sign)) })
	}
	chain := bytes.TrimRightFunc(before, func(r rune) bool { return r == '.' || r == '?' || r < utf8.RuneSelf && isWordByte(byte(r)) })
	follows := func(signs ...string) bool {
		return slices.ContainsFunc(signs, func(sign string) bool { return bytes.HasSuffix(chain, []byte(sign)) })
	}
	if starts("==", "!=", "> ", ">=", "< ", "<=") || follows("includes(", "== ") {
		how = asCompared
	}
	endsCondition := starts(")", ";") && follows("=> ", "if (", "&& ", "|| ", "return ")
	if starts("&&", "||", "? ") || follows("!") || endsCondition {
		how |= asTested
	}
	return how
}
