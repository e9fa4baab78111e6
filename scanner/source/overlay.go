package source

import (
	"fmt"
	"io/fs"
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
func (o Overlay) List() (listed []string, err error) {
	if o.Base != nil {
		listed, err = o.Base.List()
	}
	isPresent := map[string]bool{}
	for path, content := range o.Changed {
		isPresent[path] = content != nil
	}
	return Amended(listed, isPresent), err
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
