package review

import (
	"context"
	"errors"
	"fmt"
	"io/fs"

	"e2e-review/scanner/finding"
	"e2e-review/scanner/git"
	"e2e-review/scanner/source"
	"e2e-review/scanner/syntax"
	"e2e-review/scanner/work"
)

// Compare reviews the change that saving a text under a name would make to the working tree.
func (s *Service) Compare(ctx context.Context, dir, name string, text []byte) (_ *Result, err error) {
	defer work.Recover(&err)
	text = append([]byte{}, text...) // nil would remove the file
	project, err := s.Open(Request{Dir: dir, Paths: []string{name}, Buffers: map[string][]byte{name: text}})
	if err != nil {
		return nil, err
	}
	path := project.Scope[0]
	change := &git.Change{
		Base: source.NewDisk(project.Root, path), Head: project.WorkingTree,
		Range: "the saved file against a proposed text", Files: []git.FileChange{{Old: path, New: path}},
	}
	// A mistyped name must not pass as a new file that weakens nothing.
	if _, err := change.Base.Read(path); errors.Is(err, fs.ErrNotExist) {
		return nil, project.unreadable(name, err)
	}
	project.Scope = []string{"."} // a helper's callers may lie anywhere
	result, err := project.ReviewChange(ctx, change)
	if err != nil {
		return nil, err
	} else if !result.Relevant() {
		return nil, fmt.Errorf("%q is no Playwright or Cypress file, and no test depends on it", name)
	}
	// A test with a syntax error is taken to assert, which here would hide a weakening.
	if tree, err := syntax.Parse(&source.File{Path: path, Text: string(text)}); err == nil && len(tree.Errors()) > 0 {
		result.Limitations = append(result.Limitations, finding.Limitation{
			File: path, Line: tree.Errors()[0].Line(), Message: "the proposed text has a syntax error", Incomplete: true,
		})
	}
	return result, nil
}
