package source

import (
	"fmt"
	"io/fs"
	"slices"
)

// Overlay is a snapshot with some files replaced, as by editor buffers or a patch.
type Overlay struct {
	Base    Snapshot          // nil for a project that exists only in memory
	Changed map[string][]byte // nil content removes the file
}

// Root is the base's root.
func (o Overlay) Root() string {
	if o.Base == nil {
		return ""
	}
	return o.Base.Root()
}

// List gives the base's files with the changes applied.
func (o Overlay) List() ([]string, error) {
	var paths []string
	if o.Base != nil {
		below, err := o.Base.List()
		if err != nil {
			return nil, err
		}
		paths = slices.Clone(below)
	}
	for path, content := range o.Changed {
		if content != nil {
			paths = append(paths, path)
		}
	}
	return slices.DeleteFunc(SortedSet(paths), func(path string) bool {
		content, changed := o.Changed[path]
		return changed && content == nil
	}), nil
}

// Read prefers the changed content.
func (o Overlay) Read(path string) ([]byte, error) { return o.ReadInto(nil, path) }

// ReadInto is Read, which may use a buffer.
func (o Overlay) ReadInto(buffer []byte, path string) ([]byte, error) {
	content, changed := o.Changed[path]
	if content != nil {
		return content, nil
	}
	if changed || o.Base == nil {
		return nil, fmt.Errorf("%s: %w", path, fs.ErrNotExist)
	}
	return ReadInto(buffer, o.Base, path)
}
