// Package reuse keeps what one analysis of a project has learnt for the next: a second scan, the other side of a diff,
// or an editor's next keystroke. Each of those is a new project that inherits from an earlier one, by two rules:
//
//   - A memo is inherited unless a changed file is among what its Group rests on.
//   - A file's result is inherited while every question that its analysis asked has the same answer.
package reuse

import (
	"slices"
	"strings"
)

// Basis says what the answers in a group of memos rest on.
type Basis uint8

const (
	// OwnFile is for memos whose keys are files. Each answer rests on that file, and on where the packages are.
	OwnFile Basis = iota
	// SomeFiles is for answers that rest on the files that RestsOn names. They are not saved on disk.
	SomeFiles
	// Layout is for answers that also rest on the list of files, and on the Layout groups before their own.
	Layout
	// Derived is for answers that rest on the files that RestsOn names, and on all Layout groups.
	Derived
)

// Group is some memos that become invalid together. A project lists its groups in a fixed order, Derived ones last.
type Group struct {
	Basis   Basis
	RestsOn func(changed string) bool // nil for OwnFile
	Memos   []Shareable               // those that are a Memo of this package are saved on disk too
}

// Shareable is a memo that two projects in memory can fill together.
type Shareable interface {
	// Share takes another memo of the same type, and the files whose answers are not to be shared.
	Share(other any, except []string)
}

// Change is how a project differs from an earlier one.
type Change struct {
	Before, After []string // their lists of files
	Files         []string // those that were edited, added or removed
}

// Share lets a new project's groups use those of an earlier one that still hold. Both projects stay usable, also at
// the same time.
func Share(groups, earlier []Group, change Change) {
	change.inherit(groups, slices.Equal(change.Before, change.After), func(group, memo int, except []string) {
		groups[group].Memos[memo].Share(earlier[group].Memos[memo], except)
	})
}

// inherit calls take for each memo that still holds, with the keys for which it does not.
func (c Change) inherit(groups []Group, layoutHolds bool, take func(group, memo int, except []string)) {
	if c.movesPackages() {
		return
	}
	for i, group := range groups {
		var except []string
		switch {
		case group.Basis == OwnFile:
			except = c.Files
		case group.Basis >= Layout && !layoutHolds:
			continue
		case slices.ContainsFunc(c.Files, group.RestsOn):
			layoutHolds = layoutHolds && group.Basis != Layout
			continue
		}
		for memo := range group.Memos {
			take(i, memo, except)
		}
	}
}

func (c Change) movesPackages() bool {
	manifests := func(listed []string) []string {
		return slices.DeleteFunc(slices.Clone(listed), func(file string) bool { return !strings.HasSuffix(file, "package.json") })
	}
	return !slices.Equal(c.Before, c.After) && !slices.Equal(manifests(c.Before), manifests(c.After))
}

// Field makes a variable Shareable, by assignment. It suits a pointer to something that is filled on demand.
func Field[T any](variable *T) Shareable { return field[T]{variable} }

type field[T any] struct{ variable *T }

func (f field[T]) Share(other any, _ []string) {
	earlier, _ := other.(field[T])
	*f.variable = *earlier.variable
}
