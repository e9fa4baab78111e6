package app

import (
	"maps"
	"slices"
	"sync"

	"e2e-review/scanner/source"
	"e2e-review/scanner/work"
)

// index searches a list of files for all expected terms at once, and keeps none of their text. It reads the files in
// order, and only as far as the searches so far have needed.
type index struct {
	files *source.Files
	paths func() []string

	mutex    sync.Mutex
	expected []string        // texts whose terms are not yet among the sought
	sought   map[string]bool // the texts of the matcher's terms
	matcher  *matcher
	done     int                     // how many of the paths have been read
	found    map[string][]occurrence // by the text of a term
}

type occurrence struct {
	file  string
	usage usage
}

// Expect announces texts that later questions will be about, so that one pass over the app serves them all.
func (a *App) Expect(texts ...string) {
	for _, x := range []*index{a.views, a.others} {
		x.mutex.Lock()
		x.expected = append(x.expected, texts...)
		x.mutex.Unlock()
	}
}

// search gives the files that hold any of some terms, sorted. It stops once it has more than limit.
func (x *index) search(limit int, terms ...term) []string {
	if len(terms) == 0 {
		return nil
	}
	x.mutex.Lock()
	defer x.mutex.Unlock()
	if x.matcher == nil || slices.ContainsFunc(terms, func(t term) bool { return t.usage != asFeature && !x.sought[t.text] }) {
		x.restart(slices.Clone(terms))
	}
	for {
		var files []string
		for _, each := range terms {
			for _, found := range x.found[each.text] {
				if found.usage&each.usage != 0 {
					files = append(files, found.file)
				}
			}
		}
		slices.Sort(files)
		if files = slices.Compact(files); len(files) > limit || x.done == len(x.paths()) {
			return files
		}
		x.readBatch()
	}
}

// restart goes back to the first file, with some more terms and all that are expected.
func (x *index) restart(added []term) {
	slices.Sort(x.expected)
	for _, text := range slices.Compact(x.expected) {
		added = append(append(added, termsOf(text)...), asWords(text)...)
	}
	for _, each := range added {
		if each.usage != asFeature {
			x.sought[each.text] = true
		}
	}
	x.matcher, x.found, x.expected, x.done = newMatcher(maps.Keys(x.sought)), map[string][]occurrence{}, nil, 0
}

func (x *index) readBatch() {
	const size = 128 // enough to keep the cores busy
	batch := x.paths()[x.done:min(x.done+size, len(x.paths()))]
	usages := make([]map[string]usage, len(batch))
	work.Each(len(batch), func(i int) {
		peek(x.files, batch[i], func(text []byte) {
			usages[i] = x.matcher.match(text)
			addFeatures(usages[i], text)
		})
	})
	for i, file := range batch {
		for text, how := range usages[i] {
			x.found[text] = append(x.found[text], occurrence{file, how})
		}
	}
	x.done += len(batch)
}
