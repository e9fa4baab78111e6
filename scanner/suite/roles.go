package suite

// IsSpec reports whether an E2E file declares tests.
func (s *Suite) IsSpec(file string) bool {
	return s.Framework(file) != None && s.traitsOf(file).isSpec()
}

// IsAmongTests reports whether any file, such as data or a snapshot, lies in a folder that is set aside for tests.
func (s *Suite) IsAmongTests(file string) bool {
	at := s.placeOf(file)
	return at.testFolder || at.root != "." && hasWord(at.root, testFolderWords) || s.inSpecFolder(file)
}
