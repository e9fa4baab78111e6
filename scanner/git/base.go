package git

import (
	"fmt"
	"io/fs"
	"sync"

	"e2e-review/scanner/source"
)

// base is the head of a change, with the changed files as an old commit has them. That saves asking git for a second
// list, and puts ignored files such as generated helpers on both sides, where they make nothing look changed.
type base struct {
	source.Snapshot // the head
	old             *tree
	existed         map[string]bool // for each changed path
	list            func() ([]string, error)
}

func (c *Change) setSides(head source.Snapshot, old *tree, files []FileChange) {
	c.setFiles(files)
	existed := map[string]bool{}
	for _, file := range c.Files {
		existed[file.New] = false
	}
	for _, file := range c.Files {
		existed[file.Old] = file.Old != ""
	}
	c.Head, c.Base = head, base{head, old, existed, sync.OnceValues(func() ([]string, error) {
		listed, err := head.List()
		return source.Amended(listed, existed), err
	})}
}

func (b base) List() ([]string, error) { return b.list() }

func (b base) Read(path string) ([]byte, error) { return b.ReadInto(nil, path) }

func (b base) ReadInto(buffer []byte, path string) ([]byte, error) {
	switch existed, isChanged := b.existed[path]; {
	case existed:
		return b.old.ReadInto(buffer, path)
	case isChanged:
		return nil, fmt.Errorf("%s: %w", path, fs.ErrNotExist)
	}
	return source.ReadInto(buffer, b.Snapshot, path)
}
