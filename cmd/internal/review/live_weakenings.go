package review

import (
	"bytes"
	"context"
	"maps"
	"reflect"
	"slices"

	"e2e-review/scanner/finding"
)

// findWeakenings compares the working tree and the editor's buffers with HEAD. It gives the open files whose weakenings
// are not the same as before.
func (l *Live) findWeakenings(ctx context.Context) (changed []string, err error) {
	found, err := l.weakeningsSinceHead(ctx)
	if err != nil {
		return nil, err
	}
	byFile := map[string][]finding.Finding{}
	for _, path := range pathsIn(l.buffers) {
		for _, f := range found {
			if f.File == path || slices.ContainsFunc(f.Tests, func(test finding.TestRef) bool { return test.File == path }) {
				byFile[path] = append(byFile[path], f)
			}
		}
		if !reflect.DeepEqual(byFile[path], l.weakenings[path]) {
			changed = append(changed, path)
		}
	}
	l.weakenings = byFile
	return changed, nil
}

func (l *Live) weakeningsSinceHead(ctx context.Context) ([]finding.Finding, error) {
	project, err := l.service.Open(Request{Dir: l.Root, Diff: "HEAD"})
	if err != nil {
		return nil, err
	}
	unsaved := Edits{}
	for path, text := range l.buffers {
		if saved, err := project.WorkingTree.Read(path); err == nil && !bytes.Equal(saved, text) {
			unsaved[path] = text
		}
	}
	if len(unsaved.syntaxErrors()) > 0 { // a half-typed test would look deleted
		return nil, nil
	}
	change, err := project.OpenChange(ctx)
	if err != nil {
		return nil, ctx.Err() // outside git, or before the first commit, there is nothing to compare with
	}
	defer change.Close()
	if unsaved.addTo(change); len(change.Files) == 0 {
		return nil, nil
	}
	result, err := project.ReviewChange(ctx, change)
	if err != nil {
		return nil, err
	}
	return slices.DeleteFunc(result.Findings, func(f finding.Finding) bool { return !f.Weakening }), nil
}

// forgetWeakeningsIn drops those whose places an edit may have moved.
func (l *Live) forgetWeakeningsIn(path string) {
	maps.DeleteFunc(l.weakenings, func(shownIn string, found []finding.Finding) bool {
		return shownIn == path || slices.ContainsFunc(found, func(f finding.Finding) bool { return f.File == path })
	})
}
