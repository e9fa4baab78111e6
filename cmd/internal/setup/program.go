package setup

import (
	"errors"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"e2e-review/report"
	"e2e-review/scanner/source"
)

// program is how e2e-review is started from the repository's root.
type program struct {
	shared     []string // in files that the team shares
	local      []string // in this clone's own hook
	npmPackage string   // the folder whose node_modules has it, from the root; "" if it is not installed so
}

func shellLine(command []string, args string) string {
	words := make([]string, len(command))
	for i, word := range command {
		words[i] = report.ShellWord(word)
	}
	return strings.Join(words, " ") + " " + args
}

// findProgram prefers the project's own npm package, which gives the whole team one version.
func (p *planner) findProgram(dir string) (program, error) {
	for folder := range source.Folders(path.Join(p.shown(dir), "package.json")) {
		folder = path.Clean(folder)
		if launcher := path.Join(folder, "node_modules/.bin", name); p.firstOf(launcher) != "" {
			command := []string{"npx", "--no-install", name}
			if folder != "." {
				command = []string{"./" + launcher}
			}
			return program{shared: command, local: command, npmPackage: folder}, nil
		}
	}
	running, err := os.Executable()
	if err != nil {
		return program{}, err
	}
	if slices.ContainsFunc(strings.Split(filepath.ToSlash(running), "/"), isTemporaryBuild) {
		return program{}, errors.New("a hook cannot call this temporary copy of e2e-review: install it first, with npm or `go install ./cmd/e2e-review`")
	}
	if _, err := exec.LookPath(name); err != nil {
		p.note("e2e-review is not on your PATH. Git's own hook calls it by its full path, but the files that your team shares need it there.")
		return program{shared: []string{name}, local: []string{filepath.ToSlash(running)}}, nil
	}
	return program{shared: []string{name}, local: []string{name}}, nil
}

// isTemporaryBuild knows the folders from which `go run` and npx start what is not installed.
func isTemporaryBuild(folder string) bool {
	return strings.HasPrefix(folder, "go-build") || folder == "_npx"
}
