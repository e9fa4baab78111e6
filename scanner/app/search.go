package app

import (
	"bytes"
	"maps"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"e2e-review/scanner/cache"
	"e2e-review/scanner/source"
	"e2e-review/scanner/work"
)

// fit is the set of ways in which a file holds a needle.
type fit uint8

const (
	asWords    fit = 1 << iota // not as part of a longer name
	asWhole                    // as all of a string or of an element's text
	asHead                     // at the start of a string that goes on with a computed part
	asTail                     // after a computed part
	asCompared                 // as a name beside a comparison, or as the argument of includes
	asTested                   // as a name whose truth may decide something
)

// index searches some files for all the needles that are expected in one pass, and keeps none of their text.
type index struct {
	files *source.Files
	paths func() []string

	store *cache.Store // may be nil
	name  string

	mutex    sync.Mutex
	expected []string
	survey
	hasNews bool
}

// Expect announces texts that later questions will be about, so that one pass over the app serves them all.
func (a *App) Expect(texts ...string) {
	for _, text := range texts {
		needles := needlesOf(text)
		a.views.expect(needles)
		a.others.expect(needles)
	}
}

func (x *index) expect(needles []needle) {
	x.mutex.Lock()
	defer x.mutex.Unlock()
	for _, each := range needles {
		x.expected = append(x.expected, each.text)
	}
}

// filesWith gives the files that hold a needle in one of the ways that it asks for, sorted.
func (x *index) filesWith(sought needle) []string {
	x.mutex.Lock()
	defer x.mutex.Unlock()
	if _, known := x.Found[sought.text]; !known {
		x.expected = append(x.expected, sought.text)
		x.search()
	}
	return x.filesOf(x.Found[sought.text], sought.fit)
}

// noted gives the files that use a component as a tag, or that show one of the other notes.
func (x *index) noted(note string) []string {
	x.mutex.Lock()
	defer x.mutex.Unlock()
	if x.Notes == nil {
		x.search()
	}
	return x.filesOf(x.Notes[note], asWords)
}

func (x *index) filesOf(mentions []mention, how fit) (files []string) {
	slices.Sort(mentions)
	for _, each := range mentions {
		if each.fit()&how != 0 {
			files = append(files, x.Paths[each.file()])
		}
	}
	return files
}

// search looks for the new needles in every file, and for all needles and notes in those that it has not yet seen.
func (x *index) search() {
	var covered []bool
	if x.Notes == nil {
		covered = x.recall()
	}
	added := slices.DeleteFunc(x.expected, func(text string) bool { _, known := x.Found[text]; return known })
	for _, text := range added {
		x.Found[text] = nil
	}
	x.expected = nil
	fresh, all := newSieve(added), sync.OnceValue(func() *sieve { return newSieve(slices.Collect(maps.Keys(x.Found))) })
	x.hasNews = x.hasNews || len(added) > 0 || slices.Contains(covered, false)
	fits, notes := make([]map[string]fit, len(x.Paths)), make([][]string, len(x.Paths))
	work.Each(len(x.Paths), func(i int) {
		isUnseen := covered != nil && !covered[i]
		if !isUnseen && len(added) == 0 {
			return
		}
		err := x.files.Peek(x.Paths[i], func(saved []byte) {
			if bytes.IndexByte(saved[:min(len(saved), 8)], 0) >= 0 {
				text, _ := source.Decode(saved)
				saved = []byte(text)
			}
			if isUnseen {
				fits[i], notes[i] = all().sift(saved), notesOn(saved)
			} else {
				fits[i] = fresh.sift(saved)
			}
		})
		if err != nil && x.Stamps != nil { // it shows nothing now, but may next time
			x.Stamps[i] = source.Stamp{}
		}
	})
	for i := range x.Paths {
		for text, how := range fits[i] {
			x.Found[text] = append(x.Found[text], mentionOf(i, how))
		}
		for _, note := range notes[i] {
			x.Notes[note] = append(x.Notes[note], mentionOf(i, asWords))
		}
	}
}

// sieve finds many lower-case needles at once, in any letter case, by their first three bytes.
type sieve struct {
	starts [1 << 15]uint16 // for each key, its place in groups; 0 for none
	groups [][]string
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
	s := &sieve{groups: [][]string{nil}}
	for _, text := range slices.Compact(slices.Sorted(slices.Values(needles))) {
		if len(text) >= shortestNeedle {
			key := keyOf(text[0], text[1], text[2])
			if s.starts[key] == 0 {
				s.starts[key], s.groups = uint16(len(s.groups)), append(s.groups, nil)
			}
			s.groups[s.starts[key]] = append(s.groups[s.starts[key]], text)
		}
	}
	return s
}

func (s *sieve) sift(text []byte) map[string]fit {
	var found map[string]fit
	for i := s.next(text, 2); i < len(text); i = s.next(text, i+1) {
		if i > 2 && isWordByte(text[i-3]) && isWordByte(text[i-2]) {
			continue
		}
		for _, sought := range s.groups[s.starts[keyOf(text[i-2], text[i-1], text[i])]] {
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
	if hasRemoteAPI(text) {
		notes = append(notes, namesRemoteAPI)
	}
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
