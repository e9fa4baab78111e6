package scanner

import (
	"slices"
	"strings"

	"e2e-review/scanner/cache"
	"e2e-review/scanner/source"
	"e2e-review/scanner/work"
)

// ledger is what earlier scans have learnt of a project besides their results, with the state of each file that they
// looked at. It spares a scan from reading the files that have not changed, and mostly from asking the application.
type ledger struct {
	storedLedger
	changed []source.Seen // they are no longer among Files
}

type storedLedger struct {
	Listing string        // the snapshot's list, joined
	Files   []source.Seen // sorted
	Tiers   [][][]byte
}

// tier is some memos whose answers rest on the same files.
type tier struct {
	memos   []cache.Keeper
	restsOn func(changed string) bool
}

// The answers of fileTier each rest on the file that is their key. All those of later tiers rest on layoutTier's too.
const fileTier, layoutTier = 0, 1

func (s *Session) tiers() []tier {
	return []tier{
		fileTier:   {memos: s.FileMemos()},
		layoutTier: {s.Suite.LayoutMemos(), func(file string) bool { return !s.Suite.IsAsBefore(file) }},
		{s.App().Memos(), s.App().RestsOn},
		{s.ExportMemos(), func(file string) bool { return !s.StandsAlone(file) }},
	}
}

// openLedger finds out which files have changed. It does not need the snapshot's list.
func openLedger(stored storedLedger, snapshot source.Snapshot) *ledger {
	isSame := make([]bool, len(stored.Files))
	work.Each(len(isSame), func(i int) { isSame[i] = stored.Files[i].IsSameIn(snapshot) })
	l := &ledger{storedLedger: stored}
	l.Files = l.Files[:0]
	for i, file := range stored.Files {
		if isSame[i] {
			l.Files = append(l.Files, file)
		} else {
			l.changed = append(l.changed, file)
		}
	}
	return l
}

func (l *ledger) changedPaths() (paths []string) {
	for _, file := range l.changed {
		paths = append(paths, file.Path)
	}
	return paths
}

// fewChanges is how many changed files are worth a look at whether their changes matter, and not worth a new ledger.
const fewChanges = 20

// restore gives a new session the answers that still hold.
func (l *ledger) restore(s *Session) {
	s.Files.Watch()
	tiers, earlier := s.tiers(), l.storedLedger
	listed, _ := s.Files.List() // the project could not have been opened without it
	l.Listing = strings.Join(listed, "\x00")
	// What a file is depends on its package too.
	if earlier.Tiers == nil || l.Listing != earlier.Listing && !slices.Equal(manifestsIn(listed), manifestsIn(earlier.listed())) {
		l.Files, l.changed = nil, nil
		return
	}
	tiers[fileTier].restore(earlier.Tiers[fileTier], l.changedPaths())
	cameOrWent := func(file source.Seen) bool {
		return file.Problem != "" || s.Files.Peek(file.Path, func([]byte) {}) != nil
	}
	if l.Listing != earlier.Listing || len(l.changed) > fewChanges || slices.ContainsFunc(l.changed, cameOrWent) {
		return
	}
	for i := layoutTier; i < len(tiers); i++ {
		if tiers[i].restore(earlier.Tiers[i], nil); slices.ContainsFunc(l.changedPaths(), tiers[i].restsOn) {
			if tiers[i].restore(nil, nil); i == layoutTier {
				return
			}
		}
	}
}

func (t tier) restore(saved [][]byte, outdated []string) {
	for i, memo := range t.memos {
		if saved == nil {
			memo.Restore(nil, nil)
		} else {
			memo.Restore(saved[i], outdated)
		}
	}
}

func (l storedLedger) listed() []string { return strings.Split(l.Listing, "\x00") }

func manifestsIn(listed []string) []string {
	return slices.DeleteFunc(slices.Clone(listed), func(file string) bool { return !strings.HasSuffix(file, "package.json") })
}

func byPath(a, b source.Seen) int { return strings.Compare(a.Path, b.Path) }

// addSeen adds the files that a session has looked at, and reports whether there are any. It fails if one has changed
// since the ledger was opened, for then the session may have mixed its old text with its new.
func (l *ledger) addSeen(files *source.Files) (hasNew, ok bool) {
	seen := files.Seen()
	for _, file := range seen {
		_, wasChanged := slices.BinarySearchFunc(l.changed, file, byPath)
		i, isKnown := slices.BinarySearchFunc(l.Files, file, byPath)
		if isKnown && l.Files[i] != file {
			return false, false
		}
		hasNew = hasNew || !isKnown && !wasChanged
	}
	l.Files = append(l.Files, seen...)
	return hasNew, true
}

// updated gives the ledger after a session, unless the next scan would gain little by that.
func (l *ledger) updated(s *Session) (_ storedLedger, isWorthIt bool) {
	tiers := s.tiers()
	hasNew, ok := l.addSeen(s.Files)
	if !ok || !hasNew && len(l.changed) <= fewChanges && !slices.ContainsFunc(tiers, func(t tier) bool { return slices.ContainsFunc(t.memos, cache.Keeper.HasNews) }) {
		return storedLedger{}, false
	}
	slices.SortFunc(l.Files, byPath)
	l.Files, l.Tiers = slices.Compact(l.Files), make([][][]byte, len(tiers))
	for i, each := range tiers {
		for _, memo := range each.memos {
			l.Tiers[i] = append(l.Tiers[i], memo.Save())
		}
	}
	return l.storedLedger, true
}
