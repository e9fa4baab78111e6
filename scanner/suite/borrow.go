package suite

import (
	"reflect"
	"slices"
)

// Borrow lets the suite take what another has read of the files that their snapshots share.
func (s *Suite) Borrow(other *Suite, differs func(file string) bool) {
	s.lender = func(file string) *Suite {
		if differs(file) {
			return nil
		}
		return other
	}
}

// Agrees reports whether two suites, whose snapshots differ only in the text of some files, give the same answers.
func (s *Suite) Agrees(other *Suite, edited []string) bool {
	return !slices.ContainsFunc(edited, func(file string) bool {
		return IsSource(file) && (isConfigName(file) || s.mayBeE2E(file) != other.mayBeE2E(file) ||
			!reflect.DeepEqual(s.traitsOf(file), other.traitsOf(file)))
	})
}

// reader gives the suite that reads a file's text.
func (s *Suite) reader(file string) *Suite {
	if s.lender != nil {
		if other := s.lender(file); other != nil {
			return other
		}
	}
	return s
}
