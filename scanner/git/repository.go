package git

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"e2e-review/scanner/source"
)

// repository runs git in a snapshot's root, which may be a subfolder of the work tree.
type repository struct {
	ctx        context.Context // bounds every process, also those that snapshots start later
	root       string
	gitDir     string
	commonDir  string
	shallow    bool
	env        []string // added to the environment of each process
	objects    objectReader
	disk       source.Snapshot                  // the working tree, which has most objects already
	submodules source.Memo[string, *repository] // nil for one that is not checked out
}

func openRepository(ctx context.Context, root string) (*repository, error) {
	r := &repository{ctx: ctx, root: root, disk: source.NewDisk(root)}
	r.objects.repository = r

	answer, err := r.run("rev-parse", "--is-shallow-repository", "--absolute-git-dir", "--git-common-dir", "--show-toplevel")
	switch {
	case errors.Is(err, exec.ErrNotFound):
		return nil, errors.New("git is not on the PATH: install it, or review a diff file with --patch")
	case err != nil && strings.Contains(err.Error(), "not a git repository"):
		return nil, fmt.Errorf("%s is not in a git repository: run `git init` there, or review a diff file with --patch", root)
	case err != nil:
		return nil, err
	}
	facts := strings.SplitN(strings.TrimSuffix(answer, "\n"), "\n", 4)
	if len(facts) < 4 {
		return nil, fmt.Errorf("%s is not in a git work tree: run `git worktree add` to make one", root)
	}
	r.shallow, r.gitDir, r.commonDir = facts[0] == "true", facts[1], absolute(root, facts[2])
	r.keepHookIndex(facts[3])
	return r, nil
}

// keepHookIndex honours the index that `git commit -a` or `git commit PATH` hands to its hooks,
// unless it belongs to another repository, as when a superproject's hook reviews a submodule.
func (r *repository) keepHookIndex(top string) {
	name := os.Getenv("GIT_INDEX_FILE")
	if name == "" {
		return
	}
	index := absolute(top, name)
	if _, err := os.Stat(index); err != nil {
		return
	}
	itsHead, notInGitDir := os.Stat(filepath.Join(filepath.Dir(index), "HEAD"))
	ourHead, _ := os.Stat(filepath.Join(r.gitDir, "HEAD"))
	if notInGitDir != nil || os.SameFile(itsHead, ourHead) {
		r.env = append(r.env, "GIT_INDEX_FILE="+index)
	}
}

func absolute(folder, name string) string {
	if filepath.IsAbs(name) {
		return name
	}
	return filepath.Join(folder, name)
}

func (r *repository) command(args ...string) *exec.Cmd {
	command := source.GitCommand(r.ctx, r.root, args...)
	command.Env = append(command.Env, r.env...)
	return command
}

func (r *repository) run(args ...string) (string, error) {
	output, err := r.command(args...).Output()
	if r.ctx.Err() != nil {
		return "", r.ctx.Err()
	}
	if exit, failed := errors.AsType[*exec.ExitError](err); failed {
		return "", fmt.Errorf("git %s: %w: %s", args[0], err, bytes.TrimSpace(exit.Stderr))
	}
	return string(output), err
}

// records runs a command that ends each record with a NUL.
func (r *repository) records(args ...string) ([]string, error) {
	output, err := r.run(args...)
	if err != nil {
		return nil, r.explainMissing(err)
	}
	return slices.DeleteFunc(strings.Split(output, "\x00"), func(record string) bool { return record == "" }), nil
}

func (r *repository) isPartial() bool {
	packs, _ := os.ReadDir(filepath.Join(r.commonDir, "objects", "pack")) // a repository may have no packs
	return slices.ContainsFunc(packs, func(pack os.DirEntry) bool { return filepath.Ext(pack.Name()) == ".promisor" })
}

func (r *repository) explainMissing(err error) error {
	if r.ctx.Err() != nil || !r.isPartial() {
		return err
	}
	return fmt.Errorf("this partial clone lacks files that the review needs, and a scan never uses the network: "+
		"run `git fetch --refetch --no-filter` (%w)", err)
}

func (r *repository) hasState(name string) bool {
	_, err := os.Stat(filepath.Join(r.gitDir, name))
	return err == nil
}

// submodule opens the repository that is checked out at a path, if there is one.
func (r *repository) submodule(path string) *repository {
	return r.submodules.Get(path, func() (opened *repository) {
		if _, err := os.Stat(filepath.Join(r.root, path, ".git")); err == nil {
			opened, _ = openRepository(r.ctx, filepath.Join(r.root, path))
		}
		return opened
	})
}

func (r *repository) close() {
	r.objects.close()
	for _, submodule := range r.submodules.All {
		if submodule != nil {
			submodule.close()
		}
	}
}
