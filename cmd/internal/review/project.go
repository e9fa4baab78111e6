package review

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"e2e-review/report"
	"e2e-review/scanner/config"
	"e2e-review/scanner/finding"
	"e2e-review/scanner/source"
	"e2e-review/scanner/suggest"
)

// Project is a request that has been checked and placed in its repository.
type Project struct {
	Root        string   // absolute, with links resolved
	Dir         string   // likewise
	Scope       []string // the request's paths, relative to Root
	WorkingTree source.Snapshot

	service *Service
	request Request
	only    config.Selection
	ignore  []string // IDs
	// ignoresConfigs is for a gate, from which no setting may hide a weakening.
	ignoresConfigs bool
}

// Open checks a request and finds its project.
func (s *Service) Open(request Request) (*Project, error) {
	dir, err := filepath.Abs(request.Dir)
	if err != nil {
		return nil, err
	}
	p := &Project{Dir: resolveLinks(dir), service: s, request: request}
	if p.only, err = s.Rules().ParseSelection(request.Only); err != nil {
		return nil, err
	}
	if p.ignore, err = s.Rules().ExpandAll(request.Ignore); err != nil {
		return nil, err
	}
	if request.NoBaseline && request.Baseline != "" {
		return nil, errors.New("--baseline and --no-baseline contradict each other: give only one")
	}
	if err := s.Rules().CheckOptional(p.ignore); err != nil {
		return nil, err
	}
	if !slices.ContainsFunc(s.Rules(), func(rule finding.Rule) bool { return p.selects(rule.ID) }) {
		return nil, errors.New("--only and --ignore leave no pattern to check")
	}
	if err := p.locate(); err != nil {
		return nil, err
	}
	return p, nil
}

func (p *Project) locate() error {
	paths := p.request.Paths
	if len(paths) == 0 {
		paths = []string{"."}
	}
	roots := make([]string, len(paths))
	for i, name := range paths {
		var err error
		if roots[i], err = source.FindRoot(p.Absolute(name)); err != nil || name == "" {
			return p.unreadable(name, cmp.Or(err, fs.ErrNotExist))
		}
	}
	p.Root = slices.MinFunc(roots, func(a, b string) int { return len(a) - len(b) })
	for _, name := range paths {
		relative, inside := p.Relative(name)
		if !inside {
			return fmt.Errorf("%q and %q are in different projects; scan each by itself", paths[slices.Index(roots, p.Root)], name)
		}
		p.Scope = append(p.Scope, relative)
	}
	p.Scope = source.SortedSet(p.Scope)
	p.WorkingTree = source.NewDisk(p.Root, p.Scope...)
	return nil
}

// Absolute gives the real place of a path that a user wrote. It need not exist.
func (p *Project) Absolute(name string) string {
	if !filepath.IsAbs(name) {
		name = filepath.Join(p.Dir, name)
	}
	return resolveLinks(filepath.Clean(name))
}

// Relative gives a path that a user wrote as the snapshots know it, if it is inside the root.
func (p *Project) Relative(name string) (relative string, inside bool) {
	relative, err := filepath.Rel(p.Root, p.Absolute(name))
	return filepath.ToSlash(relative), err == nil && filepath.IsLocal(relative)
}

// shown gives a path of the snapshots as the user would write it.
func (p *Project) shown(file string) string {
	return (&report.Report{Root: p.Root, Dir: p.Dir}).Path(file)
}

// existingPart gives the longest start of an absolute path that exists.
func existingPart(absolute string) string {
	for absolute != filepath.Dir(absolute) {
		if _, err := os.Stat(absolute); err == nil {
			break
		}
		absolute = filepath.Dir(absolute)
	}
	return absolute
}

func resolveLinks(absolute string) string {
	existing := existingPart(absolute)
	resolved, err := filepath.EvalSymlinks(existing)
	if err != nil {
		return absolute
	}
	return filepath.Join(resolved, absolute[len(existing):])
}

// unreadable explains why a path that the user wrote cannot be used.
func (p *Project) unreadable(name string, cause error) error {
	if pathError, ok := errors.AsType[*fs.PathError](cause); ok {
		cause = pathError.Err
	}
	if !errors.Is(cause, fs.ErrNotExist) {
		return fmt.Errorf("cannot read %q: %w", name, cause)
	}
	if meant := p.nearestPath(filepath.Clean(name)); meant != "" && name != "" {
		return fmt.Errorf("%q does not exist; did you mean %q?", name, filepath.ToSlash(meant))
	}
	return fmt.Errorf("%q does not exist", name)
}

// nearestPath corrects each mistyped part of a path, or gives "".
func (p *Project) nearestPath(name string) string {
	if _, err := os.Stat(p.Absolute(name)); err == nil {
		return name
	}
	if name == filepath.Dir(name) {
		return ""
	}
	folder := p.nearestPath(filepath.Dir(name))
	entries, _ := os.ReadDir(p.Absolute(folder)) // with no entries there is no suggestion
	var names []string
	for _, entry := range entries {
		names = append(names, entry.Name())
	}
	if meant := suggest.Closest(filepath.Base(name), names); meant != "" && folder != "" {
		return filepath.Join(folder, meant)
	}
	return ""
}
