// Package gittest makes real git repositories for tests.
package gittest

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// Repository is a folder with a git repository.
type Repository struct {
	Root string
	t    testing.TB
}

// New makes an empty repository on the branch main.
func New(t testing.TB) Repository {
	t.Helper()
	r := Repository{Root: t.TempDir(), t: t}
	r.Git("init", "--quiet", "--initial-branch=main")
	return r
}

// In gives the same repository, or one inside it, as seen from another folder.
func (r Repository) In(folder string) Repository {
	return Repository{Root: filepath.Join(r.Root, folder), t: r.t}
}

// Clone makes a clone with the given options, through a URL so that they take effect.
func (r Repository) Clone(options ...string) Repository {
	r.t.Helper()
	clone := Repository{Root: r.t.TempDir(), t: r.t}
	clone.Git(append([]string{"clone", "--quiet", "file://" + filepath.ToSlash(r.Root), "."}, options...)...)
	return clone
}

// Command prepares git to run without the settings of whoever runs the tests.
func (r Repository) Command(args ...string) *exec.Cmd {
	settings := []string{"-c", "user.name=Test", "-c", "user.email=test@example.com", "-c", "protocol.file.allow=always"}
	command := exec.CommandContext(r.t.Context(), "git", append(settings, args...)...)
	command.Dir = r.Root
	command.Env = append(os.Environ(), "GIT_CONFIG_GLOBAL="+os.DevNull, "GIT_CONFIG_NOSYSTEM=1")
	return command
}

// Git runs git and gives its output.
func (r Repository) Git(args ...string) string {
	r.t.Helper()
	var complaint strings.Builder
	command := r.Command(args...)
	command.Stderr = &complaint
	output, err := command.Output()
	if err != nil {
		r.t.Fatalf("git %s: %v\n%s", strings.Join(args, " "), err, complaint.String())
	}
	return string(output)
}

// Write saves files, given as pairs of path and content. Empty content removes the file.
func (r Repository) Write(pairs ...string) {
	r.t.Helper()
	for i := 0; i+1 < len(pairs); i += 2 {
		name, content := filepath.Join(r.Root, pairs[i]), pairs[i+1]
		err := os.MkdirAll(filepath.Dir(name), 0o750)
		if err == nil && content == "" {
			err = os.Remove(name)
		} else if err == nil {
			err = os.WriteFile(name, []byte(content), 0o600)
		}
		if err != nil {
			r.t.Fatal(err)
		}
	}
}

// Commit writes files as Write does, commits the whole working tree, and gives the commit's ID.
func (r Repository) Commit(pairs ...string) string {
	r.t.Helper()
	r.Write(pairs...)
	r.Git("add", "--all")
	r.Git("commit", "--quiet", "--allow-empty", "--message=Change")
	return strings.TrimSpace(r.Git("rev-parse", "HEAD"))
}
