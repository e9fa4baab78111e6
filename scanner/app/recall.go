package app

import (
	"fmt"
	"slices"

	"e2e-review/scanner/cache"
	"e2e-review/scanner/source"
	"e2e-review/scanner/work"
)

// survey is what searches have found in some files. It is plain data, so that a later scan need read only the files
// that have changed, unless it brings a new needle.
type survey struct {
	Paths  []string
	Stamps []source.Stamp // one for each path, or none without a cache
	Found  map[string][]mention
	Notes  map[string][]mention
}

// mention is a file's place in Paths, and in its lowest byte the fit.
type mention uint32

func mentionOf(file int, how fit) mention { return mention(file)<<8 | mention(how) }
func (m mention) file() int               { return int(m >> 8) }
func (m mention) fit() fit                { return fit(m) }

// maxRecalled is how many needles may gather over many scans before they are all forgotten.
const maxRecalled = 30_000

// Save stores what the searches have added.
func (a *App) Save() {
	a.views.save()
	a.others.save()
}

func (x *index) save() {
	x.mutex.Lock()
	defer x.mutex.Unlock()
	if x.store != nil && x.hasNews {
		x.store.Put(x.key(), x.survey)
		x.hasNews = false
	}
}

func isStamp(stamp source.Stamp) bool { return stamp != source.Stamp{} }

// key keeps the working tree's survey apart from that of the index or a commit, whose stamps never agree with it.
func (x *index) key() string {
	return fmt.Sprint(x.name, " ", x.files.Root(), slices.ContainsFunc(x.Stamps, func(s source.Stamp) bool { return s.Blob != "" }))
}

// recall starts the survey from an earlier one, and tells for each file whether that has covered it.
func (x *index) recall() (covered []bool) {
	x.survey = survey{Paths: x.paths(), Found: map[string][]mention{}, Notes: map[string][]mention{}}
	covered = make([]bool, len(x.Paths))
	if x.store == nil {
		return covered
	}
	x.Stamps = make([]source.Stamp, len(x.Paths))
	work.Each(len(x.Paths), func(i int) { x.Stamps[i] = x.files.Stamp(x.Paths[i]) })
	if !slices.ContainsFunc(x.Stamps, isStamp) {
		x.store = nil
		return covered
	}
	earlier := cache.Get[survey](x.store, x.key())
	if len(earlier.Found) > maxRecalled {
		return covered
	}
	moved := make([]int, len(earlier.Paths)) // each file's place now, or -1
	for i, file := range earlier.Paths {
		moved[i] = -1
		if place, found := slices.BinarySearch(x.Paths, file); found && x.Stamps[place].Matches(earlier.Stamps[i]) {
			moved[i], covered[place] = place, true
		}
	}
	carry(earlier.Found, x.Found, moved)
	carry(earlier.Notes, x.Notes, moved)
	return covered
}

func carry(from, to map[string][]mention, moved []int) {
	for text, mentions := range from {
		kept := mentions[:0]
		for _, each := range mentions {
			if place := moved[each.file()]; place >= 0 {
				kept = append(kept, mentionOf(place, each.fit()))
			}
		}
		to[text] = kept
	}
}
