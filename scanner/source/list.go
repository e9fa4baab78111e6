package source

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// listProject gives the files that git does not ignore, and whatever the user named.
func (d *disk) listProject(named []string) ([]string, error) {
	listed, err := d.listFolder(".")
	if err != nil {
		return nil, err
	}
	for _, name := range named {
		name = path.Clean(name)
		info, err := os.Stat(filepath.Join(d.root, name))
		switch {
		case err != nil || !filepath.IsLocal(name):
			continue
		case info.IsDir() && len(Below(listed, name)) > 0, !info.IsDir() && Listed(listed, name):
			continue
		}
		var ignored []string
		if !info.IsDir() {
			ignored = []string{name}
		}
		if around := ignoredFolder(listed, name, named); around != name || info.IsDir() {
			more, err := d.listFolder(around)
			if err == nil && info.IsDir() && len(Below(more, name)) == 0 {
				more, err = d.walk(name)
			}
			if err != nil {
				return nil, err
			}
			ignored = append(ignored, more...)
		}
		listed = SortedSet(append(listed, ignored...))
	}
	return listed, nil
}

// ignoredFolder gives the outermost folder around a named path that git ignores entirely, because the path's imports
// are there. It gives the path itself if that folder would add files to another path that the user named.
func ignoredFolder(listed []string, name string, named []string) string {
	if InDependencies(name) || slices.ContainsFunc(named, func(other string) bool { return other != name && Within(other, name) }) {
		return name
	}
	for folder := range Folders(name) {
		if len(Below(listed, folder)) > 0 {
			break
		}
		name = folder
	}
	return name
}

// listFolder asks git, and walks where git knows nothing. The result is sorted and relative to the root.
func (d *disk) listFolder(folder string) ([]string, error) {
	if gitTopLevel(filepath.Join(d.root, folder)) != "" {
		if listed, err := d.askGit(folder); err != nil || len(listed) > 0 {
			return listed, err
		}
	}
	return d.walk(folder)
}

func (d *disk) askGit(folder string) ([]string, error) {
	command := GitCommand(context.Background(), filepath.Join(d.root, folder),
		"ls-files", "-z", "-t", "--cached", "--others", "--exclude-standard", "--exclude="+dependencies)
	var stderr strings.Builder
	command.Stderr = &stderr
	output, err := command.Output()
	if errors.Is(err, exec.ErrNotFound) || err != nil && strings.Contains(stderr.String(), "not a git repository") {
		return nil, nil
	}
	if err != nil {
		return nil, fmt.Errorf("git cannot list %s (%w): %s", command.Dir, err, strings.TrimSpace(stderr.String()))
	}
	for line := range strings.Lines(stderr.String()) {
		if rest, found := strings.CutPrefix(line, "warning: could not open directory '"); found {
			if name, _, denied := strings.Cut(rest, "': Permission denied"); denied {
				d.locked = append(d.locked, path.Join(folder, name))
			}
		}
	}
	var tracked, untracked []string
	for record := range strings.SplitSeq(string(output), "\x00") {
		tag, file, _ := strings.Cut(record, " ")
		if file == "" || strings.HasSuffix(file, "/") || InDependencies(file) { // a final slash marks a nested repository
			continue
		}
		if folder != "." {
			file = folder + "/" + file
		}
		if tag == "?" {
			untracked = append(untracked, file)
		} else {
			tracked = append(tracked, file)
		}
	}
	if folder == "." {
		d.untracked = untracked
	}
	return SortedSet(append(tracked, untracked...)), nil
}

// walk follows no link below the folder. Like git, it passes over inner folders that it may not open.
func (d *disk) walk(folder string) ([]string, error) {
	var listed []string
	err := fs.WalkDir(os.DirFS(d.root), folder, func(file string, entry fs.DirEntry, err error) error {
		switch {
		case file == folder:
			return err
		case errors.Is(err, fs.ErrPermission):
			d.locked = append(d.locked, file)
		case !entry.IsDir():
			listed = append(listed, file)
		case entry.Name() == dependencies || entry.Name() == ".git":
			return fs.SkipDir
		}
		return nil
	})
	return SortedSet(listed), err
}
