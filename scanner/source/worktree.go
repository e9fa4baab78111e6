package source

import "slices"

// diskOf gives the working tree that a snapshot is or lies over, once that is listed, or nil.
func diskOf(snapshot Snapshot) *disk {
	switch s := snapshot.(type) {
	case Overlay:
		return diskOf(s.Base)
	case presumed:
		return diskOf(s.disk)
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
		return sortedSet(slices.Clone(d.locked))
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

// Presume gives a working tree under a list that was made earlier, so that work can start while git makes the true
// one. For any other snapshot it gives nil.
func Presume(snapshot Snapshot, listed []string) Snapshot {
	if d, isDisk := snapshot.(*disk); isDisk {
		return presumed{d, listed}
	}
	return nil
}

type presumed struct {
	*disk
	listed []string
}

func (p presumed) List() ([]string, error) { return p.listed, nil }

// ListSoon has a snapshot start on its list. Whoever needs the list gets its error.
func ListSoon(snapshot Snapshot) {
	go func() { _, _ = snapshot.List() }()
}
