// Package setup works out what a project needs to use the review: a git hook, a CI job, and entries for coding agents.
// It only ever adds to a file, and leaves alone one that already names e2e-review.
package setup

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/natefinch/atomic"

	"e2e-review/scanner/source"
)

const name = "e2e-review"

// Request says where to set up the review.
type Request struct {
	Dir    string // a folder in the project; "" is the working directory
	Action string // the GitHub Action as OWNER/NAME@REF; may be empty
}

// Plan is what setting up would do.
type Plan struct {
	Changes []Change
	Present []string // the files that are set up already
	Notes   []string // what is left to the user, and why
	Refused []string // why some files cannot be changed safely
}

// Change is the new text of one file.
type Change struct {
	Path          string // from the repository's root
	Purpose       string
	Summary       string // stands for a text that is too long to show; may be empty
	Before, After string

	target     string // absolute, with links resolved
	executable bool
}

// planner adds to a plan for one repository.
type planner struct {
	Plan
	ctx          context.Context
	root, gitDir string
	program      program
}

// NewPlan looks at a project, and writes nothing.
func NewPlan(ctx context.Context, request Request) (*Plan, error) {
	dir, err := filepath.Abs(request.Dir)
	if err != nil {
		return nil, err
	}
	if request.Action != "" && !actionName().MatchString(request.Action) {
		return nil, fmt.Errorf("--action takes OWNER/NAME@REF, not %q", request.Action)
	}
	p := &planner{ctx: ctx, root: dir}
	root, err := p.git("rev-parse", "--show-toplevel")
	if err != nil {
		return nil, fmt.Errorf("init needs git, and a repository to set up: run `git init` first (%w)", err)
	}
	p.root = resolved(root)
	if p.gitDir, err = p.gitPath("--git-common-dir"); err != nil {
		return nil, err
	}
	if p.program, err = p.findProgram(resolved(dir)); err != nil {
		return nil, err
	}
	if err := p.planHook(); err != nil {
		return nil, err
	}
	p.planJobs(request.Action)
	p.planAgents()
	return &p.Plan, nil
}

func (p *planner) git(args ...string) (string, error) {
	output, err := source.GitCommand(p.ctx, p.root, args...).Output()
	return strings.TrimRight(string(output), "\r\n"), err
}

func (p *planner) gitPath(args ...string) (string, error) {
	path, err := p.git(append([]string{"rev-parse"}, args...)...)
	return resolved(p.absolute(path)), err
}

func (p *planner) absolute(path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(p.root, path)
}

// resolved follows the links in as much of an absolute path as exists.
func resolved(path string) string {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		return target
	} else if filepath.Dir(path) == path {
		return path
	}
	return filepath.Join(resolved(filepath.Dir(path)), filepath.Base(path))
}

func isInside(folder, path string) bool {
	relative, err := filepath.Rel(folder, path)
	return err == nil && filepath.IsLocal(relative)
}

func (p *planner) shown(path string) string {
	if relative, err := filepath.Rel(p.root, p.absolute(path)); err == nil {
		path = relative
	}
	return filepath.ToSlash(path)
}

// firstOf gives the first of some paths that exists, or "".
func (p *planner) firstOf(paths ...string) string {
	for _, path := range paths {
		if _, err := os.Stat(p.absolute(path)); err == nil {
			return path
		}
	}
	return ""
}

// text gives what a file holds, or "" if it cannot be read.
func (p *planner) text(path string) string {
	saved, _ := os.ReadFile(p.absolute(path))
	return string(saved)
}

func (p *planner) note(format string, args ...any) {
	p.Notes = append(p.Notes, fmt.Sprintf(format, args...))
}

var ownMention = source.Regexp(`(?m)^[^#\n]*\be2e-review($|[^\w-])`)

// isSetUp reports whether a text names e2e-review outside a comment.
func isSetUp(text string) bool { return ownMention().MatchString(text) }

// edit plans a change to a file that is not set up. If that cannot be done safely, it says why.
func (p *planner) edit(change Change, add func(text string) (string, error)) {
	change.target, change.Path = resolved(p.absolute(change.Path)), p.shown(change.Path)
	if slices.ContainsFunc(p.Changes, func(other Change) bool { return other.target == change.target }) {
		return
	}
	var err error
	if change.Before, err = p.readOwn(change.target); err == nil && isSetUp(change.Before) {
		p.Present = source.SortedSet(append(p.Present, change.Path))
		return
	}
	if err == nil {
		change.After, err = keepingLineEnds(change.Before, add)
	}
	if err != nil {
		p.Refused = append(p.Refused, fmt.Sprintf("%s is left without %s: %v.", change.Path, change.Purpose, err))
		return
	}
	p.Changes = append(p.Changes, change)
}

// readOwn reads a file of the repository, which need not exist.
func (p *planner) readOwn(target string) (string, error) {
	if !isInside(p.root, target) && !isInside(p.gitDir, target) {
		return "", errors.New("it lies outside this repository")
	}
	if _, err := os.Readlink(target); err == nil {
		return "", errors.New("it is a link to nothing")
	}
	saved, err := os.ReadFile(target)
	if errors.Is(err, fs.ErrNotExist) {
		return "", nil
	}
	return string(saved), err
}

// keepingLineEnds lets an edit work with line feeds, in a file that ends every line with CRLF.
func keepingLineEnds(text string, edit func(string) (string, error)) (string, error) {
	if ends := strings.Count(text, "\r\n"); ends == 0 || ends != strings.Count(text, "\n") {
		return edit(text)
	}
	edited, err := edit(strings.ReplaceAll(text, "\r\n", "\n"))
	return strings.ReplaceAll(edited, "\n", "\r\n"), err
}

// Added gives the text that the change inserts, from the start of a line if that takes in none of the old text.
func (c Change) Added() string {
	start, end := 0, 0
	for start < len(c.Before) && c.Before[start] == c.After[start] {
		start++
	}
	for end < len(c.Before)-start && c.Before[len(c.Before)-1-end] == c.After[len(c.After)-1-end] {
		end++
	}
	stop := len(c.After) - end
	for start > 0 && c.After[start-1] != '\n' && c.After[start-1] == c.After[stop-1] { // the same insertion, one byte earlier
		start, stop = start-1, stop-1
	}
	return strings.Trim(c.After[start:stop], "\r\n")
}

// Write makes the change, unless the file is no longer as it was when the plan was made.
func (c Change) Write() error {
	saved, err := os.ReadFile(c.target)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return c.create()
	case err != nil:
		return err
	case string(saved) != c.Before:
		return errors.New("it has changed meanwhile")
	}
	return atomic.WriteFile(c.target, strings.NewReader(c.After)) // which keeps its mode
}

func (c Change) create() error {
	if err := os.MkdirAll(filepath.Dir(c.target), 0o777); err != nil {
		return err
	}
	mode := fs.FileMode(0o666)
	if c.executable {
		mode = 0o777
	}
	return os.WriteFile(c.target, []byte(c.After), mode)
}
