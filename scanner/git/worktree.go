package git

import (
	"cmp"

	"e2e-review/scanner/source"
)

func (r *repository) compareWorkTree(change *Change, base string, workTree source.Snapshot) error {
	deltas, err := r.deltas(base)
	if _, listErr := workTree.List(); cmp.Or(err, listErr) != nil {
		return cmp.Or(err, listErr)
	}
	files := withUntracked(changedFiles(deltas), source.Untracked(workTree))
	after := source.Overlay{Base: workTree, Changed: map[string][]byte{}}
	for _, file := range files {
		after.Changed[file.Old] = nil // the index may still list it
	}
	for _, file := range files {
		delete(after.Changed, file.New)
	}
	change.setSides(after, r.oldTree(base, deltas), files)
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
