package source

import (
	"iter"
	"slices"
	"strings"
)

// Within reports whether file is the folder or lies below it. The folder "." holds everything.
func Within(folder, file string) bool {
	rest, found := strings.CutPrefix(file, folder)
	return folder == "." || found && (rest == "" || rest[0] == '/')
}

// WithinAny is Within for any of some folders.
func WithinAny(folders []string, file string) bool {
	return slices.ContainsFunc(folders, func(folder string) bool { return Within(folder, file) })
}

// Below gives the part of a sorted list of files that lies in a folder, at any depth.
func Below(sorted []string, folder string) []string {
	if folder == "." {
		return sorted
	}
	first, _ := slices.BinarySearch(sorted, folder+"/")
	end, _ := slices.BinarySearch(sorted, folder+string('/'+1))
	return sorted[first:end:end]
}

// SortedSet gives a sorted copy of some texts, each once.
func SortedSet(texts []string) []string {
	sorted := slices.Clone(texts)
	slices.Sort(sorted)
	return slices.Compact(sorted)
}

// Listed reports whether a sorted list holds the file.
func Listed(sorted []string, file string) bool {
	_, found := slices.BinarySearch(sorted, file)
	return found
}

// Folders yields the folders around a file, from its own up to ".".
func Folders(file string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for folder := FolderOf(file); yield(folder) && folder != "."; {
			folder = FolderOf(folder)
		}
	}
}

// FolderOf is path.Dir for a path that is clean and relative, as those of a snapshot are, and is many times quicker.
func FolderOf(file string) string {
	if slash := strings.LastIndexByte(file, '/'); slash > 0 {
		return file[:slash]
	}
	return "."
}

var scriptName = Regexp(`\.[cm]?[jt]sx?$`)

// IsScript reports whether a file is named as JavaScript or TypeScript.
func IsScript(file string) bool { return scriptName().MatchString(file) }

// InDependencies reports whether a path leads through node_modules.
func InDependencies(file string) bool {
	return strings.Contains(file, dependencies) && slices.Contains(strings.Split(file, "/"), dependencies)
}

const dependencies = "node_modules"

// Amended gives a sorted list with some files added and removed, or the list itself if that changes nothing.
func Amended(sorted []string, isPresent map[string]bool) []string {
	var differing []string
	for file, present := range isPresent {
		if present != Listed(sorted, file) {
			differing = append(differing, file)
		}
	}
	if len(differing) == 0 {
		return sorted
	}
	slices.Sort(differing)
	amended := make([]string, 0, len(sorted)+len(differing))
	for _, file := range differing {
		at, isListed := slices.BinarySearch(sorted, file)
		if amended, sorted = append(amended, sorted[:at]...), sorted[at:]; isListed {
			sorted = sorted[1:]
		} else {
			amended = append(amended, file)
		}
	}
	return append(amended, sorted...)
}
