package review

import (
	"context"
	"maps"
	"path/filepath"
	"slices"

	"e2e-review/scanner"
	"e2e-review/scanner/finding"
	"e2e-review/scanner/source"
	"e2e-review/scanner/suite"
	"e2e-review/scanner/work"
)

// Live reviews the files that are open in an editor. Between edits it keeps what it has listed, read, parsed and
// analysed. Its paths start at Root. It is not safe for concurrent use.
type Live struct {
	Root string

	service *Service
	buffers map[string][]byte
	tree    *liveTree
	state   *State
	session *scanner.Session // nil until it is needed, and after a change that it cannot follow
	edited  map[string]bool  // since the last Settle
	due     map[string]bool  // open files whose last review is out of date
}

// FileReview is the review of one open file. It has the P0 findings of the helpers that the file's tests call, too.
type FileReview struct {
	*Result
	Path    string
	Session *scanner.Session // gives any file's text and tree, until the next edit
}

// Live starts to follow the project at an absolute root.
func (s *Service) Live(root string) *Live {
	return &Live{Root: root, service: s, buffers: map[string][]byte{}, edited: map[string]bool{}, due: map[string]bool{}}
}

// Place gives the root of the project that holds a file, which need not be saved yet, and its path from there.
func Place(absolute string) (root, path string, err error) {
	absolute = resolveLinks(absolute)
	if root, err = source.FindRoot(existingPart(absolute)); err != nil {
		return "", "", err
	}
	path, err = filepath.Rel(root, absolute)
	return root, filepath.ToSlash(path), err
}

// Set gives the text of an open file. Nil closes it.
func (l *Live) Set(path string, text []byte) {
	if text == nil {
		delete(l.buffers, path)
		delete(l.due, path)
	} else {
		l.buffers[path], l.due[path] = text, true
	}
	if l.session != nil && !source.Listed(l.tree.listed, path) {
		l.session = nil
	}
	l.changed(path)
}

func (l *Live) changed(path string) {
	if l.session != nil {
		l.session.Edited(path, true)
		l.edited[path] = true
	}
}

func (l *Live) open() (err error) {
	project, err := l.service.Open(Request{Dir: l.Root})
	if err != nil {
		return err
	}
	if l.tree, err = newLiveTree(l.Root, l.buffers); err != nil {
		return err
	}
	project.Root, project.Scope = l.Root, []string{"."}
	if l.state, err = project.Load(l.tree); err != nil {
		return err
	}
	request := l.state.ScanRequest()
	request.Paths = nil
	l.session, err = scanner.Open(request)
	clear(l.edited)
	return err
}

func (l *Live) isOpen(path string) bool { return l.buffers[path] != nil }

// Update reviews the files that were edited, then the open files that depend on them. Other files are not analysed
// again, so that it can follow each keystroke.
func (l *Live) Update(ctx context.Context, show func(FileReview)) (err error) {
	defer work.Recover(&err)
	due := slices.Sorted(maps.Keys(l.due))
	if len(due) == 0 {
		return nil
	}
	clear(l.due)
	if l.session == nil {
		if err := l.open(); err != nil {
			return err
		}
		due = slices.Sorted(maps.Keys(l.buffers))
	} else if len(l.buffers) > 1 {
		dependents := slices.DeleteFunc(l.dependents(due), func(path string) bool { return !l.isOpen(path) })
		l.session.Reconsider(dependents)
		due = append(due, dependents...)
	}
	return l.review(ctx, due, l.isOpen, show)
}

// dependents leaves out the application's files, since following their importers would read the whole project.
func (l *Live) dependents(paths []string) []string {
	paths = slices.DeleteFunc(slices.Clone(paths), func(path string) bool { return l.session.Suite.Framework(path) == suite.None })
	if len(paths) == 0 {
		return nil
	}
	return l.session.Suite.Dependents(paths)
}

// Settle reviews every open file as a scan would, for a pause in the typing. It can be cancelled, and taken up again.
func (l *Live) Settle(ctx context.Context, show func(FileReview)) (err error) {
	defer work.Recover(&err)
	open := slices.Sorted(maps.Keys(l.buffers))
	switch {
	case len(open) == 0:
		return nil
	case l.session == nil:
		if err := l.open(); err != nil {
			return err
		}
	case len(l.edited) > 0:
		for path := range l.edited {
			l.session.Edited(path, false)
		}
		l.session.Reconsider(slices.Concat(open, l.dependents(slices.Sorted(maps.Keys(l.edited)))))
		l.session.ReconsiderSuite()
		clear(l.edited)
	}
	return l.review(ctx, open, nil, show)
}

// Refresh looks for what has changed on the disk, for the next Settle.
func (l *Live) Refresh() {
	if l.session == nil {
		return
	}
	changed, sameFiles := l.tree.changes()
	if !sameFiles || slices.ContainsFunc(changed, func(path string) bool { return !suite.IsSource(path) || suite.MayHoldSettings(path) }) {
		l.session = nil // settings, or the targets of imports, may differ now
	}
	for _, path := range changed {
		l.changed(path)
	}
}

func (l *Live) review(ctx context.Context, paths []string, callers func(string) bool, show func(FileReview)) error {
	for _, path := range paths {
		scan, err := l.session.ReviewFile(ctx, path, callers)
		if err != nil {
			return err
		}
		show(FileReview{Result: l.state.judge(&finding.Review{Limitations: scan.Limitations}, scan.Findings), Path: path, Session: l.session})
	}
	return nil
}
