package baseline

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"maps"
	"path"
	"slices"

	"e2e-review/scanner/finding"
)

// Match is a finding and the entry that stands for it.
type Match struct {
	Entry   Entry
	Finding *finding.Finding
}

// Moved reports whether the finding has left the file that the entry names.
func (m Match) Moved() bool { return m.Entry.File != m.Finding.File }

// Matches holds matches by the places of their findings.
type Matches map[finding.Location]Match

// Hides reports whether a finding is recorded, and has not grown worse since.
func (m Matches) Hides(f finding.Finding) bool {
	match, recorded := m[f.Location]
	return recorded && Recordable(f) && match.Entry.covers(f)
}

// copies are findings of one file with the same identity. Only their order tells them apart.
type copies []*finding.Finding

// Match gives each entry to at most one finding. Entries follow a file that is gone to its new name; with a nil
// isGone, they stay where they are.
func (b Baseline) Match(findings []finding.Finding, isGone func(file string) bool) Matches {
	matches := Matches{}
	if len(b) == 0 {
		return matches
	}
	free, recorded := maps.Clone(b), b.byFile()
	unknown := map[string][]copies{}
	for file, groups := range groupCopies(findings) {
		if recorded[file] == nil {
			unknown[file] = groups
		} else {
			free.assign(file, groups, matches)
			delete(recorded, file)
		}
	}
	if isGone == nil {
		return matches
	}
	for _, r := range b.renames(recorded, unknown) {
		if recorded[r.from] != nil && isGone(r.from) {
			free.assign(r.from, unknown[r.to], matches)
		}
		delete(recorded, r.from) // a file has one new name, and any other is a copy
	}
	return matches
}

// Unmatched gives the entries that stand for no finding.
func (b Baseline) Unmatched(matches Matches) Baseline {
	rest := Baseline{}
	maps.Copy(rest, b)
	for _, match := range matches {
		delete(rest, match.Entry.Fingerprint)
	}
	return rest
}

// Files gives the files that have entries.
func (b Baseline) Files() []string { return slices.Sorted(maps.Keys(b.byFile())) }

func (b Baseline) byFile() map[string][]Entry {
	files := map[string][]Entry{}
	for _, entry := range b {
		files[entry.File] = append(files[entry.File], entry)
	}
	return files
}

func groupCopies(findings []finding.Finding) map[string][]copies {
	files, index := map[string][]copies{}, map[string]int{}
	for i := range findings {
		f := &findings[i]
		if !Recordable(*f) {
			continue
		}
		identity := f.Identity(f.File)
		if _, known := index[identity]; !known {
			index[identity], files[f.File] = len(files[f.File]), append(files[f.File], nil)
		}
		files[f.File][index[identity]] = append(files[f.File][index[identity]], f)
	}
	return files
}

// entriesOf gives the entries that some copies would have in a file, by their numbers. A missing one is empty.
func (b Baseline) entriesOf(file string, group copies) (entries []Entry) {
	for identity := group[0].Identity(file); ; {
		entry, recorded := b[finding.Fingerprint(identity, len(entries)+1)]
		if !recorded && len(entries) >= len(group) {
			return entries
		}
		entries = append(entries, entry)
	}
}

// preferences says which copy an entry goes to, best first. Copies are numbered by their order, so adding or
// mending one shifts the numbers of the others.
var preferences = []func(e Entry, f *finding.Finding, sameNumber bool) bool{
	func(e Entry, f *finding.Finding, sameNumber bool) bool {
		return sameNumber && e.covers(*f) && e.sharesCaller(f)
	},
	func(e Entry, f *finding.Finding, _ bool) bool { return e.covers(*f) && e.sharesCaller(f) },
	func(e Entry, f *finding.Finding, sameNumber bool) bool { return sameNumber && e.covers(*f) },
	func(e Entry, f *finding.Finding, _ bool) bool { return e.covers(*f) },
	func(_ Entry, _ *finding.Finding, sameNumber bool) bool { return sameNumber },
}

// assign takes a file's entries out of the baseline, and gives them to findings that have none yet.
func (b Baseline) assign(file string, groups []copies, matches Matches) {
	for _, group := range groups {
		entries := b.entriesOf(file, group)
		for _, fits := range preferences {
			for i, f := range group {
				for j := 0; j < len(entries) && matches[f.Location].Finding == nil; j++ {
					if entries[j] != (Entry{}) && fits(entries[j], f, i == j) {
						delete(b, entries[j].Fingerprint)
						matches[f.Location], entries[j] = Match{entries[j], f}, Entry{}
					}
				}
			}
		}
	}
}

func (e Entry) sharesCaller(f *finding.Finding) bool {
	return e.Caller != "" && slices.ContainsFunc(f.Tests, func(test finding.TestRef) bool { return callerHash(test) == e.Caller })
}

func callerHash(test finding.TestRef) string {
	sum := sha256.Sum256([]byte(test.Title))
	return hex.EncodeToString(sum[:4])
}

type rename struct {
	from, to string
	score    int
}

// renames pairs files that have entries and no findings with files that have those findings and no entries, the
// likeliest first.
func (b Baseline) renames(recorded map[string][]Entry, unknown map[string][]copies) (found []rename) {
	for from, entries := range recorded {
		for to, groups := range unknown {
			shared, inTest := b.shared(from, groups)
			// Outside a test, a line such as a sleep may well be written twice by chance.
			if !inTest && 2*shared < len(entries) {
				continue
			}
			r := rename{from, to, 2 * shared}
			if path.Base(from) == path.Base(to) {
				r.score++
			}
			found = append(found, r)
		}
	}
	slices.SortFunc(found, func(x, y rename) int {
		return cmp.Or(y.score-x.score, cmp.Compare(x.from, y.from), cmp.Compare(x.to, y.to))
	})
	return found
}

// shared counts the findings that would have an entry in a file, and reports whether one of them lies in a test.
func (b Baseline) shared(file string, groups []copies) (count int, inTest bool) {
	for _, group := range groups {
		identity := group[0].Identity(file)
		for i, f := range group {
			if _, recorded := b[finding.Fingerprint(identity, i+1)]; recorded {
				count, inTest = count+1, inTest || f.Test != ""
			}
		}
	}
	return count, inTest
}
