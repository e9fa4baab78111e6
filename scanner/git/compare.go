package git

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"e2e-review/scanner/source"
)

// Diff gives what HEAD adds since its merge base with BASE, for "BASE..HEAD" and "BASE...HEAD".
// For a lone "BASE" it gives what the working tree adds, untracked files included.
// The context bounds the reads of the change's snapshots too.
func Diff(ctx context.Context, workTree source.Snapshot, revisions string) (*Change, error) {
	if !strings.Contains(revisions, "..") {
		source.ListSoon(workTree) // it takes as long as all the rest
	}
	return compare(ctx, workTree, func(r *repository, change *Change) error {
		if revisions == "" {
			return errors.New("the range is empty: name a base, such as origin/main")
		}
		baseName, headName, isRange := strings.Cut(strings.Replace(revisions, "...", "..", 1), "..")
		base, err := r.resolve(cmp.Or(baseName, "HEAD"))
		if err != nil {
			return err
		}
		head, err := r.resolve(cmp.Or(headName, "HEAD"))
		if err != nil {
			return err
		}
		fork, err := r.mergeBase(base, head)
		if err != nil {
			return err
		}
		since := " since " + base.String()
		if fork != base.id {
			since = fmt.Sprintf(" since %s, its merge base with %s", abbreviate(fork), base)
		}
		if isRange {
			change.Range, change.HeadCommit = head.String()+since, head.id
			return r.compareCommits(change, fork, head.id)
		}
		change.Range = "the working tree" + since
		return r.compareWorkTree(change, fork, workTree)
	})
}

// Staged gives what the index adds to HEAD. During a merge, files that the merge itself brought are no change.
func Staged(ctx context.Context, workTree source.Snapshot) (*Change, error) {
	return compare(ctx, workTree, func(r *repository, change *Change) error {
		index := r.tree(r.indexEntries)
		source.ListSoon(index)
		deltas, err := r.deltas("--cached")
		if err != nil {
			return err
		}
		if i := slices.IndexFunc(deltas, func(d delta) bool { return d.unmerged }); i >= 0 {
			return fmt.Errorf("%s has a merge conflict: resolve it and run `git add`", deltas[i].Path())
		}
		if deltas, err = r.withoutMerged(deltas); err != nil {
			return err
		}
		change.Range = "the staged change, against HEAD"
		change.setSides(index, r.oldTree("HEAD", deltas), changedFiles(deltas))
		return nil
	})
}

func compare(ctx context.Context, workTree source.Snapshot, fill func(*repository, *Change) error) (*Change, error) {
	r, err := openRepository(ctx, workTree.Root())
	if err != nil {
		return nil, err
	}
	change := &Change{repository: r}
	if err := fill(r, change); err != nil {
		change.Close()
		return nil, err
	}
	return change, nil
}

func (r *repository) compareCommits(change *Change, base, head string) error {
	after := r.commitTree(head)
	source.ListSoon(after)
	deltas, err := r.deltas(base, head)
	change.setSides(after, r.oldTree(base, deltas), changedFiles(deltas))
	return err
}

// withoutMerged keeps what the author of a merge wrote: files that differ from the other parent and from git's own result.
func (r *repository) withoutMerged(deltas []delta) ([]delta, error) {
	for _, other := range []string{"MERGE_HEAD", "AUTO_MERGE"} {
		if !r.hasState(other) {
			break
		}
		others, err := r.deltas("--cached", other)
		if err != nil {
			return nil, err
		}
		differs := map[string]bool{}
		for _, d := range others {
			differs[d.Path()], differs[cmp.Or(d.Old, d.New)] = true, true
		}
		deltas = slices.DeleteFunc(deltas, func(d delta) bool { return !differs[d.Path()] })
	}
	return deltas, nil
}
