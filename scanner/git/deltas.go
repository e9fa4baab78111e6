package git

import (
	"fmt"
	"os"
	"slices"
	"strings"
)

// delta is one record of `git diff --raw`.
type delta struct {
	FileChange
	before    entry
	submodule bool
	unmerged  bool
}

// diffOptions override every setting that could change the records or run a program.
var diffOptions = []string{
	"diff", "--raw", "-z", "--no-abbrev", "--relative", "--find-renames", "-l1000", "-O" + os.DevNull,
	"--no-color", "--no-ext-diff", "--no-textconv", "--ignore-submodules=dirty",
}

// deltas compares sides, which are IDs and options of our own, never a user's words.
func (r *repository) deltas(sides ...string) ([]delta, error) {
	if r.isPartial() {
		// Counting lines reads both sides, so missing content stops the review here, not halfway.
		if _, err := r.records(slices.Concat(diffOptions, []string{"--shortstat"}, sides, []string{"--"})...); err != nil {
			return nil, err
		}
	}
	records, err := r.records(slices.Concat(diffOptions, sides, []string{"--"})...)
	if err != nil {
		return nil, err
	}
	var deltas []delta
	for len(records) > 0 {
		// ":OLDMODE NEWMODE OLDID NEWID STATUS", a path, and a second one for a rename
		fields, paths := strings.Fields(strings.TrimPrefix(records[0], ":")), 1
		if len(fields) == 5 && fields[4][0] == 'R' {
			paths = 2
		}
		if len(fields) != 5 || len(records) <= paths {
			return nil, fmt.Errorf("git diff: unexpected record %q", records[0])
		}
		d := delta{
			FileChange: FileChange{Old: records[1], New: records[paths]},
			before:     entry{mode: fields[0], id: fields[2]},
			submodule:  fields[0] == submoduleMode || fields[1] == submoduleMode,
			unmerged:   fields[4] == "U",
		}
		switch fields[4] {
		case "A":
			d.Old = ""
		case "D":
			d.New = ""
		}
		deltas, records = append(deltas, d), records[paths+1:]
	}
	return deltas, nil
}

func changedFiles(deltas []delta) []FileChange {
	var files []FileChange
	for _, d := range deltas {
		if !d.submodule {
			files = append(files, d.FileChange)
		}
	}
	return files
}
