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
	exact   *scanner.Session // as of the last pause; nil until it is needed, and after a change that it cannot follow
	latest  *scanner.Session // as of the last keystroke
	due     map[string]bool  // open files whose last review is out of date

	weakenings map[string][]finding.Finding // against HEAD as of the last pause, by open file

	sinceExact, sinceLatest map[string]bool // the files that have changed since each session began
}

// FileReview is the review of one open file. It has the P0 findings of the helpers that the file's tests call, too.
type FileReview struct {
	*Result
	Path    string
	Session *scanner.Session // gives any file's text and tree, until the next edit
}

// Live starts to follow the project at an absolute root.
func (s *Service) Live(root string) *Live {
	return &Live{
		Root: root, service: s, buffers: map[string][]byte{}, due: map[string]bool{},
		sinceExact: map[string]bool{}, sinceLatest: map[string]bool{},
	}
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
	if l.exact != nil && !source.Listed(l.tree.listed, path) {
		l.exact = nil
	}
	l.changed(path)
}

func (l *Live) changed(path string) {
	l.sinceExact[path], l.sinceLatest[path] = true, true
	l.forgetWeakeningsIn(path)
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
	return l.startExact(func(*scanner.Session) {})
}

// startSession makes a session for the files as they are now, and has it inherit from an earlier one.
func (l *Live) startSession(inherit func(*scanner.Session)) error {
	request := l.state.ScanRequest()
	request.Paths = nil
	session, err := scanner.Open(request)
	if err != nil {
		return err
	}
	inherit(session)
	l.latest = session
	clear(l.sinceLatest)
	return nil
}

func (l *Live) startExact(inherit func(*scanner.Session)) error {
	if err := l.startSession(inherit); err != nil {
		return err
	}
	l.exact = l.latest
	clear(l.sinceExact)
	return nil
}

func pathsIn[V any](byPath map[string]V) []string { return slices.Sorted(maps.Keys(byPath)) }

func (l *Live) isOpen(path string) bool { return l.buffers[path] != nil }

// Update reviews the files that were edited, then the open files that depend on them. Other files are not analysed
// again, so that it can follow each keystroke.
func (l *Live) Update(ctx context.Context, show func(FileReview)) (err error) {
	defer work.Recover(&err)
	due := pathsIn(l.due)
	if len(due) == 0 {
		return nil
	}
	clear(l.due)
	if l.exact == nil {
		due, err = pathsIn(l.buffers), l.open()
	} else {
		err = l.startSession(func(next *scanner.Session) { next.InheritForKeystroke(l.latest, pathsIn(l.sinceLatest), l.isOpen) })
	}
	if err != nil {
		return err
	}
	if len(due) < len(l.buffers) {
		due = append(due, slices.DeleteFunc(l.dependents(due), func(path string) bool { return !l.isOpen(path) })...)
	}
	return l.review(ctx, due, l.isOpen, show)
}

// dependents leaves out the application's files, since following their importers would read the whole project.
func (l *Live) dependents(paths []string) []string {
	paths = slices.DeleteFunc(slices.Clone(paths), func(path string) bool { return l.latest.Suite.Framework(path) == suite.None })
	if len(paths) == 0 {
		return nil
	}
	return l.latest.Suite.Dependents(paths)
}

// ReviewAll reviews every open file as a scan would, and against HEAD, for a pause in the typing. It can be cancelled, and called again.
func (l *Live) ReviewAll(ctx context.Context, show func(FileReview)) (err error) {
	defer work.Recover(&err)
	switch {
	case len(l.buffers) == 0:
		return nil
	case l.exact == nil:
		err = l.open()
	case len(l.sinceExact) > 0:
		err = l.startExact(func(next *scanner.Session) { next.Inherit(l.exact, pathsIn(l.sinceExact)) })
	}
	if err != nil {
		return err
	}
	if err := l.review(ctx, pathsIn(l.buffers), nil, show); err != nil {
		return err
	}
	// Comparing with HEAD takes longest, so the other findings do not wait for it.
	changed, err := l.findWeakenings(ctx)
	if err != nil {
		return err
	}
	return l.review(ctx, changed, nil, show)
}

// Refresh looks for what has changed on the disk, for the next ReviewAll.
func (l *Live) Refresh() {
	if l.exact == nil {
		return
	}
	changed, sameFiles := l.tree.changes()
	if !sameFiles || slices.ContainsFunc(changed, func(path string) bool { return !suite.IsSource(path) || suite.MayHoldSettings(path) }) {
		l.exact = nil // settings, or the targets of imports, may differ now
	}
	for _, path := range changed {
		l.changed(path)
	}
}

func (l *Live) review(ctx context.Context, paths []string, callers func(string) bool, show func(FileReview)) error {
	for _, path := range paths {
		scan, err := l.latest.ReviewFile(ctx, path, callers)
		if err != nil {
			return err
		}
		result := l.state.judge(&finding.Review{Limitations: scan.Limitations}, scan.Findings)
		result.Findings = append(result.Findings, l.weakenings[path]...)
		show(FileReview{Result: result, Path: path, Session: l.latest})
	}
	return nil
}
