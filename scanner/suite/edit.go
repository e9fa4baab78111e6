package suite

import "reflect"

// Edited gives the suite after a source file's text has changed. Most edits leave its imports and its part in the
// suite alone, and cost nothing more. For the others, only what each file says by itself is kept.
func (s *Suite) Edited(file string) *Suite {
	sniffed, before := s.mayBeE2E(file), s.traitsOf(file)
	s.files.Forget(file)
	s.sniffed.Forget(file)
	s.traits.Forget(file)
	s.settings.Forget(file)
	if !isConfigName(file) && sniffed == s.mayBeE2E(file) && reflect.DeepEqual(before, s.traitsOf(file)) {
		return s
	}
	s.imports.Forget(file)
	return fromFacts(s.fileFacts)
}
