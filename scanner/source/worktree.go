package source

// diskOf gives the working tree that a snapshot is or lies over, once that is listed, or nil.
func diskOf(snapshot Snapshot) *disk {
	switch s := snapshot.(type) {
	case Overlay:
		return diskOf(s.Base)
	case *disk:
		if _, err := s.list(); err == nil {
			return s
		}
	}
	return nil
}

// LockedFolders gives the folders of a working tree that its list lacks because the user may not open them.
func LockedFolders(snapshot Snapshot) []string {
	if d := diskOf(snapshot); d != nil {
		return SortedSet(d.locked)
	}
	return nil
}

// Untracked gives the files of a working tree that git neither tracks nor ignores.
func Untracked(snapshot Snapshot) []string {
	if d := diskOf(snapshot); d != nil {
		return d.untracked
	}
	return nil
}

// ListSoon starts listing a snapshot in the background. A later call of List gives the result or the error.
func ListSoon(snapshot Snapshot) {
	go func() { _, _ = snapshot.List() }()
}
