package playwright

import (
	"cmp"
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

// workspace is a disposable copy of the project, which takes whatever setup projects, builds and servers write.
// Installed packages are linked rather than copied.
type workspace struct {
	original string // the project's real path
	scratch  string // holds the copy and everything else that is thrown away
	root     string // the copy of original

	trees     []string // what is copied: the project, and each node_modules above it
	installed []string // the folders in them that are shared with the copy
}

// Folders that tools fill by themselves, and which may be large.
var disposable = []string{".git", "node_modules/.cache", "node_modules/.vite", ".next/cache", ".next/dev", ".turbo", ".nx/cache"}

func newWorkspace(project string) (*workspace, error) {
	original, err := filepath.EvalSymlinks(project)
	if err != nil {
		return nil, err
	}
	temp, err := filepath.EvalSymlinks(os.TempDir())
	if err != nil {
		return nil, err
	}
	scratch, err := os.MkdirTemp(temp, "e2e-review-")
	if err != nil {
		return nil, err
	}
	w := &workspace{original: original, scratch: scratch, trees: []string{original}}
	w.root = w.mirror(original)
	for _, folder := range ancestors(original)[1:] {
		if packages := filepath.Join(folder, "node_modules"); exists(packages) {
			w.trees = append(w.trees, packages)
		}
	}
	return w, nil
}

// mirror gives the place of a path in the copy, which keeps the folders above the project for their node_modules.
func (w *workspace) mirror(path string) string {
	return filepath.Join(w.scratch, "copy", path[len(filepath.VolumeName(path)):])
}

func (w *workspace) fill(ctx context.Context) error {
	// Configs and builds ask git for the revision. Where there is no repository, they fail in the original too.
	_ = exec.CommandContext(ctx, "git", "clone", "--quiet", "--shared", "--no-checkout", w.original, w.root).Run()
	for _, top := range w.trees {
		if err := w.copyTree(ctx, top); err != nil {
			return err
		}
	}
	return w.shareInstalled(ctx)
}

// edit changes files of the copy. It refuses a path through a link, which may lead to the user's own files.
func (w *workspace) edit(edits map[string][]byte) error {
	root, err := os.OpenRoot(w.root)
	if err != nil {
		return err
	}
	defer func() { _ = root.Close() }()
	for name, content := range edits {
		err := root.RemoveAll(name)
		if content != nil {
			err = cmp.Or(err, root.MkdirAll(filepath.Dir(name), 0o700), root.WriteFile(name, content, 0o600))
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (w *workspace) copyTree(ctx context.Context, top string) error {
	if err := os.MkdirAll(filepath.Dir(w.mirror(top)), 0o700); err != nil {
		return err
	}
	return walk(ctx, top, w.copyEntry)
}

func walk(ctx context.Context, top string, visit func(path string, entry fs.DirEntry) error) error {
	return filepath.WalkDir(top, func(path string, entry fs.DirEntry, err error) error {
		if err == nil {
			err = visit(path, entry)
		}
		if errors.Is(err, fs.ErrNotExist) || errors.Is(err, fs.ErrPermission) {
			err = nil // a file that has just gone, or that the tests could not read either
		}
		return cmp.Or(context.Cause(ctx), err)
	})
}

func (w *workspace) copyEntry(path string, entry fs.DirEntry) error {
	switch {
	case path != w.original && w.skips(path):
		if entry.IsDir() {
			return fs.SkipDir
		}
		return nil
	case entry.Type() == fs.ModeSymlink:
		return w.copyLink(path)
	case entry.IsDir() && isInstalled(path):
		w.installed = append(w.installed, path)
		return fs.SkipDir
	case entry.IsDir():
		return os.MkdirAll(w.mirror(path), 0o700)
	case entry.Type().IsRegular():
		return copyFile(path, w.mirror(path))
	}
	return nil // a socket or a pipe
}

func (w *workspace) skips(path string) bool {
	slashed := filepath.ToSlash(path)
	return path == w.scratch || slices.ContainsFunc(disposable, func(name string) bool { return strings.HasSuffix(slashed, "/"+name) })
}

// copyLink points a link into the copy, so that a workspace package or a linked folder cannot lead back to the original.
func (w *workspace) copyLink(path string) error {
	target, err := filepath.EvalSymlinks(path)
	if err != nil {
		return nil //nolint:nilerr // it leads nowhere in the original either
	}
	if slices.ContainsFunc(w.trees, func(top string) bool { return within(top, target) }) {
		return os.Symlink(w.mirror(target), w.mirror(path))
	}
	info, err := os.Stat(target)
	if err != nil {
		return err
	}
	if info.Mode().IsRegular() && !strings.Contains(path, "node_modules") {
		return copyFile(target, w.mirror(path))
	}
	return os.Symlink(target, w.mirror(path))
}

func copyFile(from, to string) error {
	in, err := os.Open(from)
	if err != nil {
		return err
	}
	defer func() { _ = in.Close() }()
	info, err := in.Stat()
	if err != nil {
		return err
	}
	out, err := os.OpenFile(to, os.O_WRONLY|os.O_CREATE|os.O_EXCL, info.Mode().Perm())
	if err != nil {
		return err
	}
	_, err = io.Copy(out, in)
	// Builds compare times to tell what is up to date.
	return errors.Join(err, out.Close(), os.Chtimes(to, info.ModTime(), info.ModTime()))
}

// relative gives a path of the copy or the original as the scanner names it, and any other path unchanged.
func (w *workspace) relative(path string) string {
	for _, root := range []string{w.root, w.original} {
		if within(root, path) {
			return filepath.ToSlash(strings.TrimLeft(path[len(root):], `/\`))
		}
	}
	return path
}

func (w *workspace) remove() error { return os.RemoveAll(w.scratch) }

func within(folder, path string) bool {
	relative, err := filepath.Rel(folder, path)
	return err == nil && filepath.IsLocal(relative)
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// ancestors gives a folder and all above it, innermost first.
func ancestors(folder string) []string {
	if parent := filepath.Dir(folder); parent != folder {
		return append([]string{folder}, ancestors(parent)...)
	}
	return []string{folder}
}
