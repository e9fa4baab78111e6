package source

import (
	"os"
	"path/filepath"
	"slices"
)

var projectFile = Regexp(`^(package\.json|e2e-review\.json|[jt]sconfig\.json|cypress\.json|(playwright|cypress)\.config\.[cm]?[jt]s)$`)

// FindRoot gives the absolute folder of the project that holds a file or folder: git's top level, else the outermost
// folder with a project file, else the working directory if it holds the path, else the path's own folder.
func FindRoot(path string) (string, error) {
	start, err := filepath.Abs(path)
	if err != nil {
		return "", err
	}
	info, err := os.Stat(start)
	if err != nil {
		return "", err
	}
	if !info.IsDir() {
		start = filepath.Dir(start)
	}
	if top := gitTopLevel(start); top != "" {
		return top, nil
	}
	home, _ := os.UserHomeDir() // without one, only the file system's root ends the search
	workingDirectory, err := os.Getwd()
	if err != nil {
		return "", err
	}
	root, marked := start, false
	for folder := start; folder != home && folder != filepath.Dir(folder); folder = filepath.Dir(folder) {
		if holdsProjectFile(folder) {
			root, marked = folder, true
		} else if folder == workingDirectory && !marked {
			root = folder
		}
	}
	return root, nil
}

// gitTopLevel gives the working tree around an absolute folder, or "".
func gitTopLevel(folder string) string {
	for ; ; folder = filepath.Dir(folder) {
		// In a submodule or a linked working tree, .git is a file.
		if info, err := os.Stat(filepath.Join(folder, ".git")); err == nil && !info.IsDir() {
			return folder
		}
		if _, err := os.Stat(filepath.Join(folder, ".git", "HEAD")); err == nil {
			return folder
		}
		if folder == filepath.Dir(folder) {
			return ""
		}
	}
}

func holdsProjectFile(folder string) bool {
	entries, _ := os.ReadDir(folder) // a folder that we may not list is not the user's project
	return slices.ContainsFunc(entries, func(entry os.DirEntry) bool { return projectFile().MatchString(entry.Name()) })
}
