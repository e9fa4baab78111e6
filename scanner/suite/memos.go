package suite

import (
	"reflect"

	"e2e-review/scanner/cache"
)

// FileMemos gives what the suite knows of single files. It rests on their text, and on where the packages are.
func (s *Suite) FileMemos() []cache.Keeper { return []cache.Keeper{&s.sniffed, &s.traits, &s.settings} }

// LayoutMemos gives how the files hang together. That holds while the same ones are there, and each IsAsBefore.
func (s *Suite) LayoutMemos() []cache.Keeper {
	return []cache.Keeper{s.resolver.Memo(), &s.imports, &s.owns, &s.helpers, &s.areas, &s.suites}
}

// IsAsBefore reports whether an edited file still shows all that an earlier scan saw in it.
func (s *Suite) IsAsBefore(file string) bool {
	sniffed, wasSniffed := s.sniffed.Earlier(file)
	before, wasLexed := s.traits.Earlier(file)
	return !MayHoldSettings(file) && (!wasSniffed || sniffed == s.mayBeE2E(file)) &&
		(!wasLexed || reflect.DeepEqual(before, s.traitsOf(file)))
}
