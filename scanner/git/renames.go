package git

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"e2e-review/scanner/source"
)

// commonLine is how many deleted files may hold a line before it says nothing about which one was moved.
const commonLine = 100

// pairRenames joins each deleted file with an added one that shares at least half of its lines.
// Git does that only for files that it tracks; this covers untracked files and plain patches.
func (c *Change) pairRenames() {
	var deleted, added []int
	for i, file := range c.Files {
		switch {
		case file.New == "":
			deleted = append(deleted, i)
		case file.Old == "":
			added = append(added, i)
		}
	}
	extensions := map[string]bool{}
	for _, i := range added {
		extensions[path.Ext(c.Files[i].New)] = true
	}
	// Each costs a read from git. Only a script matters under any new name, since that may switch its tests off.
	deleted = slices.DeleteFunc(deleted, func(i int) bool {
		return !extensions[path.Ext(c.Files[i].Old)] && !source.IsScript(c.Files[i].Old)
	})
	if len(deleted) == 0 || len(added) == 0 {
		return
	}
	for _, pair := range c.similarFiles(deleted, added) {
		from, to := &c.Files[pair.from], &c.Files[pair.to]
		if from.Old != "" && to.Old == "" {
			to.Old, from.Old = from.Old, ""
		}
	}
	c.Files = slices.DeleteFunc(c.Files, func(file FileChange) bool { return file.Path() == "" })
}

type similarPair struct {
	from, to int // indexes in Change.Files
	score    float64
}

// similarFiles gives the pairs that could be renames, likeliest first.
func (c *Change) similarFiles(deleted, added []int) []similarPair {
	filesWith, sizes := map[string][]int{}, map[int]int{}
	for _, from := range deleted {
		lines := distinctLines(c.Base, c.Files[from].Old)
		sizes[from] = len(lines)
		for _, line := range lines {
			filesWith[line] = append(filesWith[line], from)
		}
	}
	var pairs []similarPair
	for _, to := range added {
		lines, shared := distinctLines(c.Head, c.Files[to].New), map[int]int{}
		for _, line := range lines {
			if len(filesWith[line]) <= commonLine {
				for _, from := range filesWith[line] {
					shared[from]++
				}
			}
		}
		for from, count := range shared {
			score := float64(count) / float64(max(sizes[from], len(lines)))
			if score < 0.5 {
				continue
			}
			if path.Base(c.Files[from].Old) == path.Base(c.Files[to].New) {
				score += 0.01 // breaks a tie between copies
			}
			pairs = append(pairs, similarPair{from, to, score})
		}
	}
	slices.SortFunc(pairs, func(a, b similarPair) int {
		return cmp.Or(cmp.Compare(b.score, a.score), a.from-b.from, a.to-b.to)
	})
	return pairs
}

func distinctLines(snapshot source.Snapshot, path string) []string {
	lines, _ := readLines(snapshot, path) // a file that cannot be read resembles no other
	for i, line := range lines {
		lines[i] = strings.TrimSpace(line)
	}
	return slices.DeleteFunc(source.SortedSet(lines), func(line string) bool { return line == "" })
}
