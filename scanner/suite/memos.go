package suite

import (
	"reflect"

	"e2e-review/scanner/reuse"
)

// Memos gives what the suite and its resolver keep, by what it rests on.
func (s *Suite) Memos() []reuse.Group {
	return []reuse.Group{
		{Basis: reuse.OwnFile, Memos: []reuse.Shareable{&s.sniffed, &s.traits, &s.settings, s.resolver.FileMemo()}},
		{Basis: reuse.Layout, RestsOn: s.mayChangeSettings, Memos: append(s.resolver.LayoutMemos(), &s.places, &s.testPackages, reuse.Field(&s.configNames))},
		{Basis: reuse.Layout, RestsOn: s.looksDifferent, Memos: []reuse.Shareable{
			&s.imports, &s.owns, &s.helpers, &s.areas, &s.suites,
			&s.configs, &s.nearConfigs, &s.strays, &s.supportFiles, &s.importerIndexes, reuse.Field(&s.namedConfigs),
		}},
	}
}

// Examine reads what the layout may rest on in a file, so that a project which inherits from this one can compare it.
func (s *Suite) Examine(file string) {
	if IsSource(file) {
		s.mayBeE2E(file)
		s.traitsOf(file)
	}
}

// mayChangeSettings is false for a spec that is only named like a config, such as config-page.spec.ts.
func (s *Suite) mayChangeSettings(file string) bool {
	before, known := s.traits.Earlier(file)
	return MayHoldSettings(file) && (!known || !before.isSpec() || !s.traitsOf(file).isSpec())
}

// looksDifferent reports whether an edit has changed what the earlier project saw in a file. Most edits leave its
// imports and its part in the suite alone.
func (s *Suite) looksDifferent(file string) bool {
	if before, known := s.sniffed.Earlier(file); known && before != s.mayBeE2E(file) {
		return true
	}
	before, known := s.traits.Earlier(file)
	return known && !reflect.DeepEqual(before, s.traitsOf(file))
}
