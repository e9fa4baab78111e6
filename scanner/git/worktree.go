package git

import (
	"cmp"
	"errors"
	"io/fs"
	"slices"

	"e2e-review/scanner/source"
)

func (r *repository) compareWorkTree(change *Change, base string, workTree source.Snapshot) error {
	committed := r.commitTree(base)
	source.ListSoon(committed)
	deltas, err := r.deltas(base)
	if _, listErr := workTree.List(); cmp.Or(err, listErr) != nil {
		return cmp.Or(err, listErr)
	}
	files := withUntracked(changedFiles(deltas), source.Untracked(workTree))
	before := workTreeBase{tree: committed.withOldFilesOf(deltas), workTree: workTree, written: map[string]bool{}}
	after := source.Overlay{Base: workTree, Changed: map[string][]byte{}}
	for _, file := range files {
		before.written[file.New] = true
	}
	for _, file := range files {
		if !before.written[file.Old] && file.Old != "" {
			after.Changed[file.Old] = nil // the index may still list it
		}
	}
	change.Base, change.Head = before, after
	change.setFiles(files)
	change.pairRenames()
	return nil
}

func withUntracked(files []FileChange, untracked []string) []FileChange {
	places := map[string]int{}
	for i, file := range files {
		places[file.Path()] = i
	}
	for _, path := range untracked {
		if i, isKnown := places[path]; isKnown {
			files[i].New = path // it is no longer tracked, or a hook's own index has it
		} else {
			files = append(files, FileChange{New: path})
		}
	}
	return files
}

// workTreeBase is a commit, plus the files that the working tree shows but git ignores, such as generated helpers.
// Were those on one side only, whatever depends on them would look changed.
type workTreeBase struct {
	*tree
	workTree source.Snapshot
	written  map[string]bool // the paths that the change wrote
}

// List gives the commit's files and the ignored ones that the working tree lists.
func (b workTreeBase) List() ([]string, error) {
	committed, err := b.tree.List()
	if err != nil {
		return nil, err
	}
	present, err := b.workTree.List()
	paths := slices.Concat(committed, slices.DeleteFunc(slices.Clone(present), func(path string) bool { return b.written[path] }))
	slices.Sort(paths)
	return slices.Compact(paths), err
}

func (b workTreeBase) Read(path string) ([]byte, error) { return b.ReadInto(nil, path) }

// ReadInto prefers the commit.
func (b workTreeBase) ReadInto(buffer []byte, path string) ([]byte, error) {
	content, err := b.tree.ReadInto(buffer, path)
	if errors.Is(err, fs.ErrNotExist) && !b.written[path] {
		return b.workTree.Read(path)
	}
	return content, err
}
