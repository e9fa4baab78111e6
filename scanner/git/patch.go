package git

import (
	"cmp"
	"fmt"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"e2e-review/scanner/source"
)

// Patch gives the change that a unified diff makes, whether or not the working tree already has it. It needs no git.
// Name is what to call the patch. Folder is where the user stands, relative to the root: the patch's paths may
// start there, at the root, or in the one other folder where they fit.
func Patch(workTree source.Snapshot, folder, name string, saved []byte) (*Change, error) {
	patches, err := parsePatch(saved)
	if err != nil {
		return nil, fmt.Errorf("cannot read %s: %w", name, err)
	}
	patches, best, err := findFolder(workTree, folder, patches)
	if err != nil {
		return nil, fmt.Errorf("%s %w", name, err)
	}
	change := &Change{Base: workTree, Head: best.result, Range: name + ", applied to the working tree in memory"}
	if best.undone {
		change = &Change{Base: best.result, Head: workTree, Range: name + ", which the working tree already has"}
	}
	change.setFiles(netChanges(patches))
	change.pairRenames()
	return change, nil
}

// findFolder finds the folder that the patch was made in, and gives its paths from the root.
func findFolder(workTree source.Snapshot, folder string, patches []filePatch) ([]filePatch, *fit, error) {
	listed, err := workTree.List()
	if err != nil {
		return nil, nil, fmt.Errorf("cannot be placed: %w", err)
	}
	near := nearFolders(listed, folder, patches)
	var fitting []string
	for _, start := range slices.Concat(near, foldersHolding(listed, patches)) {
		moved, best, err := fitIn(workTree, start, patches)
		if err != nil || best.matched == 0 {
			continue
		}
		if slices.Contains(near, start) {
			return moved, best, nil
		}
		fitting = append(fitting, start)
	}
	switch {
	case len(fitting) > 1:
		return nil, nil, fmt.Errorf("fits in several folders (%s): run the scan in the one that it was made in",
			strings.Join(fitting, ", "))
	case len(fitting) == 1:
		return fitIn(workTree, fitting[0], patches)
	}
	return fitIn(workTree, near[0], patches) // it only adds files, or this gives the error
}

// nearFolders gives the root and each folder down to the user's. Those that hold the patch's folders come first.
func nearFolders(listed []string, folder string, patches []filePatch) []string {
	var folders []string
	for ; fs.ValidPath(folder) && folder != "."; folder = path.Dir(folder) {
		folders = append(folders, folder)
	}
	folders = append([]string{"."}, folders...)
	known := func(start string) (count int) {
		for _, patch := range patches {
			if len(source.Below(listed, path.Dir(path.Join(start, patch.Path())))) > 0 {
				count++
			}
		}
		return count
	}
	slices.SortStableFunc(folders, func(a, b string) int { return known(b) - known(a) })
	return folders
}

// foldersHolding gives the folders that hold the first file whose lines the patch shows.
func foldersHolding(listed []string, patches []filePatch) []string {
	for _, patch := range patches {
		var folders []string
		for _, file := range listed {
			for _, name := range []string{patch.Old, patch.New} {
				if start, found := strings.CutSuffix(file, "/"+name); found && !patch.Opaque {
					folders = append(folders, start)
					break
				}
			}
		}
		if len(folders) > 0 {
			return folders
		}
	}
	return nil
}

// fitIn tries both directions in one folder.
func fitIn(workTree source.Snapshot, start string, patches []filePatch) ([]filePatch, *fit, error) {
	moved := slices.Clone(patches)
	for i := range moved {
		for _, name := range []*string{&moved[i].Old, &moved[i].New} {
			if *name == "" {
				continue
			}
			inRoot, err := filepath.Rel(workTree.Root(), absolute(filepath.Join(workTree.Root(), start), *name))
			if err != nil || !filepath.IsLocal(inRoot) {
				return nil, nil, fmt.Errorf("names %q, which is outside %s", *name, workTree.Root())
			}
			*name = filepath.ToSlash(inRoot)
		}
	}
	applied, applyErr := tryPatch(workTree, moved, false)
	undone, undoErr := tryPatch(workTree, moved, true)
	if applied == nil && undone == nil {
		return nil, nil, fmt.Errorf("neither applies (%w) nor is already applied (%w): "+
			"check out the commit that it was made from, or use --diff", applyErr, undoErr)
	}
	return moved, closer(applied, undone), nil
}

// closer chooses between directions, of which one may be nil. A patch that only inserts lines can fit both ways:
// the direction that lies where the patch says wins, and then the one that matches more.
func closer(applied, undone *fit) *fit {
	if applied == nil || undone != nil && cmp.Or(undone.drift-applied.drift, applied.matched-undone.matched) < 0 {
		return undone
	}
	return applied
}

// netChanges gives one entry per file, however often a series of patches touches it.
func netChanges(patches []filePatch) []FileChange {
	var files []FileChange
	latest := map[string]int{} // by the path that a file has, or had when it was deleted
	for _, patch := range patches {
		file := patch.FileChange
		if patch.copied {
			file.Old = ""
		}
		last := cmp.Or(file.Old, file.New)
		i, seen := latest[last]
		if !seen {
			i, files = len(files), append(files, file)
		}
		files[i].New, files[i].Opaque = file.New, files[i].Opaque || file.Opaque
		delete(latest, last)
		latest[file.Path()] = i
	}
	return slices.DeleteFunc(files, func(file FileChange) bool { return file.Path() == "" })
}
