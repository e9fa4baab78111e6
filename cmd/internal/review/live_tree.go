package review

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"e2e-review/scanner/source"
)

// liveTree is the working tree under an editor's buffers. It lists once, and can tell which of the files that it has
// read have changed since, whether or not the editor watches them.
type liveTree struct {
	source.Overlay
	listed []string
	stamps sync.Map // by path
}

type stamp struct{ size, modified int64 }

func newLiveTree(root string, buffers map[string][]byte) (tree *liveTree, err error) {
	tree = &liveTree{Overlay: source.Overlay{Base: source.NewDisk(root, slices.Sorted(maps.Keys(buffers))...), Changed: buffers}}
	tree.listed, err = tree.Overlay.List()
	return tree, err
}

func (t *liveTree) List() ([]string, error) { return t.listed, nil }

func (t *liveTree) Read(path string) ([]byte, error) { return t.ReadInto(nil, path) }

func (t *liveTree) ReadInto(buffer []byte, path string) ([]byte, error) {
	t.stamps.Store(path, t.stampOf(path))
	return t.Overlay.ReadInto(buffer, path)
}

func (t *liveTree) stampOf(path string) stamp {
	info, err := os.Stat(filepath.Join(t.Root(), path))
	if err != nil {
		return stamp{}
	}
	return stamp{info.Size(), info.ModTime().UnixNano()}
}

// changes gives the closed files that are not as they were read, and whether the project has the same files.
func (t *liveTree) changes() (changed []string, sameFiles bool) {
	now, err := newLiveTree(t.Root(), t.Changed)
	sameFiles = err == nil && slices.Equal(now.listed, t.listed)
	t.stamps.Range(func(key, read any) bool {
		if path, _ := key.(string); t.Changed[path] == nil && t.stampOf(path) != read {
			changed = append(changed, path)
			sameFiles = sameFiles && t.stampOf(path) != stamp{} // git goes on listing a deleted file
		}
		return true
	})
	return changed, sameFiles
}
