package app

import (
	"bytes"
	"maps"
	"slices"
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
	for _, x := range []*index{a.views, a.others} {
		x.mutex.Lock()
		x.expected = append(x.expected, texts...)
		x.mutex.Unlock()
	}
}

// filesWith gives the files that hold a needle in one of the ways that it asks for, sorted.
func (x *index) filesWith(sought needle) []string {
	x.mutex.Lock()
	defer x.mutex.Unlock()
	if _, known := x.Found[sought.text]; !known {
		x.search(sought.text)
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
func (x *index) search(added ...string) {
	var covered []bool
	if x.Notes == nil {
		covered = x.recall()
	}
	slices.Sort(x.expected)
	for _, text := range slices.Compact(x.expected) {
		for _, each := range needlesOf(text) {
			added = append(added, each.text)
		}
	}
	added = slices.DeleteFunc(added, func(text string) bool { _, known := x.Found[text]; return known })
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
			if saved = decoded(saved); isUnseen {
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

// peek lends a file's text to look. A file that cannot be read shows nothing.
func (a *App) peek(file string, look func(text []byte)) {
	a.noteRead(file)
	_ = a.project.Files.Peek(file, func(saved []byte) { look(decoded(saved)) })
}

// decoded copies only the few files that may start with a byte-order mark, or end their lines in CR alone.
func decoded(saved []byte) []byte {
	if len(saved) == 0 || saved[0] < utf8.RuneSelf && bytes.IndexByte(saved[:len(saved)-1], '\n') >= 0 {
		return saved
	}
	text, _ := source.Decode(saved)
	if source.EndsLinesWithCR(text) {
		return bytes.ReplaceAll([]byte(text), []byte("\r"), []byte("\n"))
	}
	return []byte(text)
}
