package playwright

import (
	"context"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

func isInstalled(folder string) bool { return isPackage(folder) || isPythonEnvironment(folder) }

// isPackage reports whether a folder is an npm package, or a store of them.
func isPackage(folder string) bool {
	parent, name := filepath.Dir(folder), filepath.Base(folder)
	if strings.HasPrefix(filepath.Base(parent), "@") {
		parent = filepath.Dir(parent)
	}
	isStore := name == ".pnpm" || name == ".store" || name == ".bun"
	return filepath.Base(parent) == "node_modules" && (isStore || !strings.ContainsAny(name[:1], "@."))
}

func isPythonEnvironment(folder string) bool { return exists(filepath.Join(folder, "pyvenv.cfg")) }

// holdsTurbopack reports whether a package is Next.js, or a store with it. Its bundler follows no link out of the project.
func holdsTurbopack(folder string) bool {
	stored, _ := fs.Glob(os.DirFS(folder), "next@*") // the pattern is well formed
	return len(stored) > 0 || strings.HasSuffix(filepath.ToSlash(folder), "/node_modules/next")
}

// shareInstalled gives the copy a link to each installed folder or, where packages must lie inside it, to each of their files.
func (w *workspace) shareInstalled(ctx context.Context) (err error) {
	mustLieInside := slices.ContainsFunc(w.installed, holdsTurbopack)
	for _, folder := range w.installed {
		if mustLieInside && isPackage(folder) {
			err = walk(ctx, folder, w.linkEntry)
		} else {
			err = os.Symlink(folder, w.mirror(folder))
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (w *workspace) linkEntry(path string, entry fs.DirEntry) error {
	if entry.IsDir() {
		return os.Mkdir(w.mirror(path), 0o700)
	}
	if entry.Type().IsRegular() && os.Link(path, w.mirror(path)) == nil {
		return nil
	}
	return w.copyEntry(path, entry) // no plain file, or one on another file system
}
