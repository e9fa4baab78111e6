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
	expected []string // texts whose terms the matcher does not have yet
	matcher  *matcher
	done     int                     // how many of the paths have been read
	found    map[string][]occurrence // by term, also for one that has none
	features map[string][]string     // the files that have each; see featuresOf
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

// search gives the files that hold any of some terms or features, sorted. It stops once it has more than limit.
func (x *index) search(limit int, terms []term, features ...string) []string {
	if len(terms)+len(features) == 0 {
		return nil
	}
	x.mutex.Lock()
	defer x.mutex.Unlock()
	isNew := func(t term) bool { _, known := x.found[t.text]; return !known }
	if x.matcher == nil || slices.ContainsFunc(terms, isNew) {
		x.restart(terms)
	}
	for {
		if files := x.filesSoFar(terms, features); len(files) > limit || x.done == len(x.paths()) {
			return files
		}
		x.readBatch()
	}
}

func (x *index) filesSoFar(terms []term, features []string) (files []string) {
	for _, each := range terms {
		for _, found := range x.found[each.text] {
			if found.usage&each.usage != 0 {
				files = append(files, found.file)
			}
		}
	}
	for _, feature := range features {
		files = append(files, x.features[feature]...)
	}
	slices.Sort(files)
	return slices.Compact(files)
}

// restart goes back to the first file, with some more terms and all that are expected.
func (x *index) restart(added []term) {
	found := map[string][]occurrence{}
	for text := range x.found {
		found[text] = nil
	}
	added = slices.Clone(added)
	slices.Sort(x.expected)
	for _, text := range slices.Compact(x.expected) {
		added = append(added, slices.Concat(termsOf(text), asWords(text))...)
	}
	for _, each := range added {
		found[each.text] = nil
	}
	x.matcher, x.found, x.features = newMatcher(maps.Keys(found)), found, map[string][]string{}
	x.expected, x.done = nil, 0
}

func (x *index) readBatch() {
	const size = 128 // enough to keep the cores busy
	batch := x.paths()[x.done:min(x.done+size, len(x.paths()))]
	usages, features := make([]map[string]usage, len(batch)), make([][]string, len(batch))
	work.Each(len(batch), func(i int) {
		peek(x.files, batch[i], func(text []byte) { usages[i], features[i] = x.matcher.match(text), featuresOf(text) })
	})
	for i, file := range batch {
		for text, how := range usages[i] {
			x.found[text] = append(x.found[text], occurrence{file, how})
		}
		for _, feature := range features[i] {
			x.features[feature] = append(x.features[feature], file)
		}
	}
	x.done += len(batch)
}
