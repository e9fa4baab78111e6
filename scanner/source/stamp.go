package source

// Stamp tells, without a read, that a file is as it was. The zero Stamp tells nothing.
type Stamp struct {
	Inode                   uint64
	Size, Modified, Changed int64
}

// Matches reports whether two stamps show the same content.
func (s Stamp) Matches(other Stamp) bool { return s == other && s != Stamp{} }

// Stamper is a snapshot that has stamps for some of its files. The working tree has none on Windows, where a file's
// dates can all be set back.
type Stamper interface{ Stamp(path string) Stamp }

// StampIn gives a file's stamp, if its snapshot has one.
func StampIn(snapshot Snapshot, path string) Stamp {
	if stamper, ok := snapshot.(Stamper); ok {
		return stamper.Stamp(path)
	}
	return Stamp{}
}

// Stamp gives the base's stamp for a file that is not changed.
func (o Overlay) Stamp(path string) Stamp {
	if _, changed := o.Changed[path]; changed {
		return Stamp{}
	}
	return StampIn(o.Base, path)
}
