package review

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"

	"e2e-review/scanner/attribute"
	"e2e-review/scanner/finding"
	"e2e-review/scanner/git"
	"e2e-review/scanner/source"
	"e2e-review/scanner/syntax"
	"e2e-review/scanner/work"
)

// Proposal is the review of a text that is not saved yet, and what becomes of the saved text's findings.
type Proposal struct {
	*Result
	Mended    []finding.Finding // at their places in the saved text
	Remaining []finding.Finding // also those that a baseline hides
}

// Compare reviews the change that saving a text under a name would make to the working tree.
func (s *Service) Compare(ctx context.Context, dir, name string, text []byte) (_ *Proposal, err error) {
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
	head, err := project.Load(change.Head)
	if err != nil {
		return nil, err
	}
	result, comparison, err := head.reviewChange(ctx, change)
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
	proposal := &Proposal{Result: result, Remaining: remaining(result, path)}
	if !result.Incomplete() { // what was not read may still hold them
		proposal.Mended = head.judgeWith(nil, &finding.Review{}, gone(comparison)).Findings
	}
	return proposal, nil
}

// remaining gives the old findings that lie in a file, rest on it or affect its tests.
func remaining(result *Result, file string) []finding.Finding {
	concerns := func(f finding.Finding) bool {
		return f.File == file || slices.ContainsFunc(f.Tests, func(test finding.TestRef) bool { return test.File == file }) ||
			slices.ContainsFunc(f.Evidence, func(e finding.Evidence) bool { return e.File == file })
	}
	old := slices.DeleteFunc(slices.Concat(result.Findings, result.Unlisted), func(f finding.Finding) bool { return f.Attribution != finding.PreExisting })
	old = slices.DeleteFunc(append(old, result.Baselined...), func(f finding.Finding) bool { return !concerns(f) })
	slices.SortStableFunc(old, func(a, b finding.Finding) int { return finding.Graver(&a, &b) })
	return old
}

// gone gives the findings of the base that nothing in the head continues.
func gone(c *attribute.Comparison) (findings []finding.Finding) {
	continued := map[*finding.Finding]bool{}
	for f := range c.Head.Findings {
		continued[c.Twin(f)] = true
	}
	for i, f := range c.Base.Review.Findings {
		if !continued[&c.Base.Review.Findings[i]] && source.Listed(c.Head.Review.Files, f.File) == source.Listed(c.Base.Review.Files, f.File) {
			findings = append(findings, f)
		}
	}
	return findings
}
