package reuse

import (
	"slices"
	"strings"

	"e2e-review/scanner/cache"
	"e2e-review/scanner/source"
	"e2e-review/scanner/work"
)

// Index is the memos of earlier scans, with the state of each file that those looked at. It spares a scan from reading
// the files that have not changed.
type Index struct {
	saved   savedIndex
	changed []source.Seen // they are no longer among saved.Files
}

type savedIndex struct {
	Listing string            // the snapshot's list, joined
	Files   []source.Seen     // sorted
	Memos   map[[2]int][]byte // by their group's place and their own
}

// fewChanges is how many changed files are worth checking one by one, and not worth writing the index again for.
const fewChanges = 20

// LoadIndex finds out which files have changed. It does not need the snapshot's list, so it can run while git makes that.
func LoadIndex(store *cache.Store, key string, snapshot source.Snapshot) *Index {
	x := &Index{saved: cache.Get[savedIndex](store, key)}
	files := x.saved.Files
	isSame := make([]bool, len(files))
	work.Each(len(files), func(i int) { isSame[i] = files[i].IsSameIn(snapshot) })
	x.saved.Files = files[:0]
	for i, file := range files {
		if isSame[i] {
			x.saved.Files = append(x.saved.Files, file)
		} else {
			x.changed = append(x.changed, file)
		}
	}
	return x
}

// Edited gives the files that have changed since the index was written, if they are few.
func (x *Index) Edited() []string {
	if len(x.changed) > fewChanges {
		return nil
	}
	return x.changedPaths()
}

func (x *Index) changedPaths() (paths []string) {
	for _, file := range x.changed {
		paths = append(paths, file.Path)
	}
	return paths
}

// Restore gives a new project's memos the answers that still hold. It must come before any use of the files.
func (x *Index) Restore(files *source.Files, listed []string, groups []Group) {
	files.Watch()
	listing := strings.Join(listed, "\x00")
	change, isSameList := Change{Before: listed, After: listed, Files: x.changedPaths()}, listing == x.saved.Listing
	if !isSameList {
		change.Before, x.saved.Listing = strings.Split(x.saved.Listing, "\x00"), listing
	}
	if x.saved.Memos == nil || change.movesPackages() {
		x.saved.Files, x.changed = nil, nil
		return
	}
	// Git goes on listing a deleted file until the change is staged.
	cameOrWent := func(file source.Seen) bool {
		return file.Problem != "" || files.Peek(file.Path, func([]byte) {}) != nil
	}
	layoutHolds := isSameList && len(x.changed) <= fewChanges && !slices.ContainsFunc(x.changed, cameOrWent)
	change.inherit(groups, layoutHolds, func(group, place int, except []string) {
		if memo, ok := groups[group].Memos[place].(saveable); ok {
			memo.restore(x.saved.Memos[[2]int{group, place}], except)
		}
	})
}

// Save writes the index after a scan, unless the next scan would gain little by that.
func (x *Index) Save(store *cache.Store, key string, files *source.Files, groups []Group) {
	memos := map[[2]int]saveable{}
	hasNew, ok := x.addSeen(files)
	for i, group := range groups {
		for place, each := range group.Memos {
			if memo, ok := each.(saveable); ok {
				memos[[2]int{i, place}], hasNew = memo, hasNew || memo.hasGrown()
			}
		}
	}
	if !ok || !hasNew && len(x.changed) <= fewChanges {
		return
	}
	slices.SortFunc(x.saved.Files, byPath)
	x.saved.Files, x.saved.Memos = slices.Compact(x.saved.Files), map[[2]int][]byte{}
	for place, memo := range memos {
		x.saved.Memos[place] = memo.save()
	}
	store.Put(key, x.saved)
}

// addSeen adds the files that a scan has looked at, and reports whether any is new. It fails if one has changed since
// the index was loaded, for then the scan may have mixed its old text with its new.
func (x *Index) addSeen(files *source.Files) (hasNew, ok bool) {
	seen := files.Seen()
	for _, file := range seen {
		_, wasChanged := slices.BinarySearchFunc(x.changed, file, byPath)
		i, isKnown := slices.BinarySearchFunc(x.saved.Files, file, byPath)
		if isKnown && x.saved.Files[i] != file {
			return false, false
		}
		hasNew = hasNew || !isKnown && !wasChanged
	}
	x.saved.Files = append(x.saved.Files, seen...)
	return hasNew, true
}

func byPath(a, b source.Seen) int { return strings.Compare(a.Path, b.Path) }
