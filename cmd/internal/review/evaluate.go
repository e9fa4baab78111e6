package review

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"

	"e2e-review/browser/verify"
	"e2e-review/scanner/attribute"
	"e2e-review/scanner/finding"
	"e2e-review/scanner/git"
	"e2e-review/scanner/source"
	"e2e-review/scanner/syntax"
	"e2e-review/scanner/work"
)

// Edits are the proposed contents of some files, by their paths from the root. Nil content deletes a file.
type Edits map[string][]byte

// Evaluation is the review of some edits as a change to the working tree.
type Evaluation struct {
	*Result                     // what the edits introduce or weaken
	Mended    []finding.Finding // at their places before the edits
	Remaining []finding.Finding // also those that a baseline hides
	// Verified is the browser's verdict on the tests that the edits add or alter. It is nil if that was not asked for,
	// if the static review does not pass, or if there is no such test.
	Verified *Result
	// Passes means that the static review is complete and does not fail, and that every verified test has passed.
	Passes bool

	comparison *attribute.Comparison
}

// Evaluate judges edits from memory, and writes none of the project's files. It covers the whole project, unless the
// request has named paths. With browser options, it goes on to RUN the affected tests in a disposable copy.
func (p *Project) Evaluate(ctx context.Context, edits Edits, browser *verify.Options) (_ *Evaluation, err error) {
	defer work.Recover(&err)
	change, err := p.changeOf(edits)
	if err != nil {
		return nil, err
	}
	scope := []string{"."} // a helper's callers may lie anywhere
	if len(p.request.Paths) > 0 {
		scope = source.SortedSet(slices.AppendSeq(slices.Clone(p.Scope), maps.Keys(edits)))
	}
	head, err := p.within(scope).Load(change.Head)
	if err != nil {
		return nil, err
	}
	result, comparison, err := head.reviewChange(ctx, change)
	if err != nil {
		return nil, err
	}
	result.Limitations = append(result.Limitations, edits.syntaxErrors()...)
	e := &Evaluation{Result: result, Remaining: remaining(result, edits), Passes: !result.Failed && !result.Incomplete(), comparison: comparison}
	if !result.Incomplete() { // what was not read may still hold them
		e.Mended = head.judgeWith(nil, &finding.Review{}, gone(comparison)).Findings
	}
	if browser == nil || !e.Passes {
		return e, nil
	}
	if e.Verified, err = head.verifyEdits(ctx, comparison, edits, *browser); e.Verified != nil {
		e.Passes = e.Verified.Runtime.Verdict == finding.Passed && !e.Verified.Incomplete()
	}
	return e, err
}

// within gives the project with another scope.
func (p *Project) within(scope []string) *Project {
	scoped := *p
	scoped.Scope = scope
	return &scoped
}

func (p *Project) changeOf(edits Edits) (*git.Change, error) {
	change := &git.Change{Base: p.WorkingTree, Head: edits.over(p.WorkingTree), Range: "the saved files against proposed texts"}
	for _, name := range slices.Sorted(maps.Keys(edits)) {
		if !fs.ValidPath(name) || !filepath.IsLocal(name) || source.InDependencies(name) {
			return nil, fmt.Errorf("%q is not the path of one of the project's own files, from its root", name)
		}
		file := git.FileChange{Old: name, New: name}
		if edits[name] == nil {
			file.New = ""
		}
		if _, err := change.Base.Read(name); errors.Is(err, fs.ErrNotExist) && file.New != "" {
			file.Old = ""
		} else if err != nil {
			return nil, p.unreadable(p.shown(name), err)
		}
		change.Files = append(change.Files, file)
	}
	return change, nil
}

// over gives a snapshot with the edits made.
func (e Edits) over(snapshot source.Snapshot) source.Snapshot {
	if len(e) == 0 {
		return snapshot
	}
	return source.Overlay{Base: snapshot, Changed: e}
}

// syntaxErrors leave the review incomplete. A test with one is taken to assert, which here would hide a weakening.
func (e Edits) syntaxErrors() (limitations []finding.Limitation) {
	for _, name := range slices.Sorted(maps.Keys(e)) {
		text, err := source.Decode(e[name])
		if err != nil || !source.IsScript(name) {
			continue
		}
		if tree, err := syntax.Parse(&source.File{Path: name, Text: text}); err == nil && len(tree.Errors()) > 0 {
			limitations = append(limitations, finding.Limitation{
				File: name, Line: tree.Errors()[0].Line(), Message: "the proposed text has a syntax error", Incomplete: true,
			})
		}
	}
	return limitations
}

// concern reports whether a finding lies in an edited file, rests on one, or affects a test in one.
func (e Edits) concern(f finding.Finding) bool {
	isEdited := func(file string) bool { return e[file] != nil }
	return isEdited(f.File) || slices.ContainsFunc(f.Tests, func(test finding.TestRef) bool { return isEdited(test.File) }) ||
		slices.ContainsFunc(f.Evidence, func(evidence finding.Evidence) bool { return isEdited(evidence.File) })
}

// remaining gives the old findings that the edits concern, the gravest first.
func remaining(result *Result, edits Edits) []finding.Finding {
	old := slices.DeleteFunc(slices.Concat(result.Findings, result.Unlisted), func(f finding.Finding) bool { return f.Attribution != finding.PreExisting })
	old = slices.DeleteFunc(append(old, result.Baselined...), func(f finding.Finding) bool { return !edits.concern(f) })
	slices.SortStableFunc(old, func(a, b finding.Finding) int { return finding.Graver(&a, &b) })
	return old
}

// gone gives the findings of the base that the head no longer has. Deleting a file mends none.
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
