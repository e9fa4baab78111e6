package baseline

import (
	"maps"
	"slices"

	"e2e-review/scanner/finding"
)

// Update is a baseline written again, and how it differs from the old one.
type Update struct {
	Baseline Baseline
	Dropped  []Entry
	Renamed  [][2]string       // files: the old name and the new
	LeftOut  []finding.Finding // new or worse, and so still reported
	TakenIn  []finding.Finding
}

// Shrink drops the entries whose findings are gone, of those that were looked for, and renames those that have moved.
func (b Baseline) Shrink(matches Matches, lookedFor func(Entry) bool) *Update {
	u := &Update{Baseline: b.Unmatched(matches)}
	for _, entry := range u.Baseline.sorted() {
		if lookedFor(entry) {
			delete(u.Baseline, entry.Fingerprint)
			u.Dropped = append(u.Dropped, entry)
		}
	}
	renamed := map[[2]string]bool{}
	for _, match := range matches {
		entry := match.Entry
		if match.Moved() {
			renamed[[2]string{entry.File, match.Finding.File}] = true
		}
		entry.File, entry.Fingerprint = match.Finding.File, match.Finding.Fingerprint
		u.Baseline[entry.Fingerprint] = entry
	}
	u.Renamed = slices.SortedFunc(maps.Keys(renamed), func(x, y [2]string) int { return slices.Compare(x[:], y[:]) })
	return u
}

// Record updates the entries of the findings that the baseline hides. It adds the other findings only with takeInNew.
func (u *Update) Record(findings []finding.Finding, matches Matches, takeInNew bool) {
	for _, f := range findings {
		switch {
		case !Recordable(f):
		case matches.Hides(f):
			if matches[f.Location].Entry.ID == f.ID && len(f.Tests) == len(matches[f.Location].Finding.Tests) { // otherwise the scan saw only a part of it
				u.Baseline.Add(f)
			}
		case takeInNew:
			u.Baseline.Add(f)
			u.TakenIn = append(u.TakenIn, f)
		default:
			u.LeftOut = append(u.LeftOut, f)
		}
	}
}
