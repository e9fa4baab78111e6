// Package attribute analyses both sides of a change, and says what the change has to do with each finding.
package attribute

import (
	"cmp"
	"context"
	"path"
	"slices"

	"e2e-review/scanner"
	"e2e-review/scanner/finding"
	"e2e-review/scanner/git"
	"e2e-review/scanner/source"
	"e2e-review/scanner/suite"
	"e2e-review/scanner/work"
)

// Request is a scan of a change's head, and the change.
type Request struct {
	scanner.Request
	Change *git.Change
	// Everything asks for all files in scope, and not only those that the change can affect.
	Everything bool
}

// Comparison is both sides of a change, analysed as far as the change can affect them.
type Comparison struct {
	*Edits
	Base, Head *Side

	request Request
	changed []git.FileChange // the E2E files, and the data that they import
	matches []*match         // every analysed test of either side
	twins   map[*finding.Finding]*finding.Finding
}

// Compare analyses the E2E files that a change touches, and those that depend on them.
func Compare(ctx context.Context, request Request) (*Comparison, error) {
	c := &Comparison{request: request, Edits: newEdits(request.Change)}
	if err := c.open(); err != nil {
		return nil, err
	}
	before, after := c.affected()
	var baseErr, headErr error
	work.Together(func() { baseErr = c.Base.review(ctx, before) }, func() { headErr = c.Head.review(ctx, after) })
	if err := cmp.Or(headErr, baseErr); err != nil {
		return nil, err
	}
	c.pairTests()
	c.matchFindings()
	// A new caller of an old helper shows a defect that, at the base, only the helper's other callers show.
	if helpers := c.helpersThatLookWorse(); len(helpers) > 0 {
		if err := c.Base.review(ctx, slices.Concat(before, helpers)); err != nil {
			return nil, err
		}
		c.matchFindings()
	}
	return c, nil
}

func (c *Comparison) open() (err error) {
	request := c.request.Request
	request.Paths, request.Snapshot = nil, c.request.Change.Head
	if c.Head, err = openSide(request, c.Edits); err != nil {
		return err
	}
	request.Progress, request.Snapshot = nil, c.request.Change.Base
	if c.Base, err = openSide(request, c.Edits); err != nil {
		return err
	}
	c.Base.Inherit(c.Head.Session, BagOf(slices.Concat(c.paths())))
	return nil
}

// affected gives the files to analyse on each side.
func (c *Comparison) affected() (before, after []string) {
	oldPaths, newPaths := c.paths()
	var oldUsers, newUsers []string
	work.Together(func() { before, oldUsers = c.Base.reach(oldPaths) }, func() { after, newUsers = c.Head.reach(newPaths) })
	settings, redirected := c.redirected()
	newUsers = append(newUsers, redirected...)
	for _, file := range c.request.Change.Files {
		if source.Listed(before, file.Old) || source.Listed(after, file.New) || slices.Contains(settings, file.Path()) {
			c.changed = append(c.changed, file)
		}
	}
	users := slices.DeleteFunc(slices.Concat(oldUsers, newUsers), func(file string) bool { return !c.InScope(file) })
	if c.request.Everything {
		users = c.request.Paths
	}
	return slices.Concat(before, users), slices.Concat(after, users)
}

// redirected gives the changed settings, such as a tsconfig, that lead an E2E file's import to another file than before,
// and the files that this affects.
func (c *Comparison) redirected() (settings, users []string) {
	for _, file := range c.request.Change.Files {
		if path.Ext(file.Path()) == ".json" && !c.Head.Resolver.SameSettings(c.Base.Resolver, file.Path()) {
			settings = append(settings, file.Path())
		}
	}
	if len(settings) == 0 {
		return nil, nil
	}
	users = slices.DeleteFunc(slices.Concat(c.Base.Suite.All(), c.Head.Suite.All()), func(file string) bool {
		return c.Touches(file) || slices.Equal(c.Base.Suite.Imports(file), c.Head.Suite.Imports(file))
	})
	if len(users) == 0 {
		return nil, nil
	}
	return settings, slices.Concat(users, c.Base.Suite.Dependents(users), c.Head.Suite.Dependents(users))
}

// reach gives those of some changed files that belong to a suite, sorted, and the files that depend on them.
func (s *Side) reach(files []string) (own, users []string) {
	var shared, data []string
	own = s.Suite.UnreadSpecs(files)
	for _, file := range files {
		switch {
		case s.Suite.Framework(file) != suite.None:
			if own = append(own, file); !s.StandsAlone(file) {
				shared = append(shared, file)
			}
		case path.Base(file) == "cypress.json":
			own, shared = append(own, file), append(shared, file)
		case path.Ext(file) == ".json" && s.Suite.IsAmongTests(file):
			data = append(data, file)
		}
	}
	if len(shared)+len(data) > 0 {
		users = s.Suite.Dependents(slices.Concat(shared, data))
	}
	for _, file := range data {
		imports := func(user string) bool { return slices.Contains(s.Suite.Imports(user), file) }
		if slices.ContainsFunc(users, imports) || slices.ContainsFunc(own, imports) {
			own = append(own, file)
		}
	}
	slices.Sort(own)
	return own, users
}

// InScope reports whether the request asks about a file.
func (c *Comparison) InScope(file string) bool { return source.WithinAny(c.request.Paths, file) }

// Changed gives the files of a suite that the change touches.
func (c *Comparison) Changed() []git.FileChange { return c.changed }

// helpersThatLookWorse gives the unchanged files outside the scope of the base's review that hold a new or worse finding.
func (c *Comparison) helpersThatLookWorse() (files []string) {
	for f := range c.Head.Findings {
		if c.attribution(f) != finding.PreExisting && !c.Touches(f.File) && !source.Listed(c.Base.Review.Files, f.File) {
			files = append(files, f.File)
		}
	}
	return files
}
