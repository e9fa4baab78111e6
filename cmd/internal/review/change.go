package review

import (
	"context"
	"errors"
	"slices"

	"e2e-review/patterns/weakening"
	"e2e-review/scanner/attribute"
	"e2e-review/scanner/finding"
	"e2e-review/scanner/git"
	"e2e-review/scanner/work"
)

// Patch is a unified diff.
type Patch struct {
	Name    string // what to call it
	Content []byte
}

// IsDiff reports whether the request names a change.
func (r Request) IsDiff() bool { return r.Diff != "" || r.Staged || r.Patch != nil }

// OpenChange reads the change that the request names. The caller closes it.
func (p *Project) OpenChange(ctx context.Context) (*git.Change, error) {
	switch r := p.request; {
	case r.Staged && r.Diff != "", r.Patch != nil && (r.Staged || r.Diff != ""):
		return nil, errors.New("--diff, --staged and --patch each name a change: give only one")
	case r.Staged:
		return git.Staged(ctx, p.WorkingTree)
	case r.Patch != nil:
		folder, _ := p.Relative(p.Dir) // from outside the root, the patch's paths start at the root
		return git.Patch(p.WorkingTree, folder, r.Patch.Name, r.Patch.Content)
	default:
		return git.Diff(ctx, p.WorkingTree, r.Diff)
	}
}

func (p *Project) reviewRequestedChange(ctx context.Context) (*Result, error) {
	change, err := p.OpenChange(ctx)
	if err != nil {
		return nil, err
	}
	defer change.Close()
	p.addRepairs(change)
	return p.ReviewChange(ctx, change)
}

// ReviewChange reviews what a change does to the files in scope.
func (p *Project) ReviewChange(ctx context.Context, change *git.Change) (*Result, error) {
	head, err := p.Load(change.Head)
	if err != nil {
		return nil, err
	}
	base := head.before(change)
	comparison, err := attribute.Compare(ctx, attribute.Request{Request: head.ScanRequest(), Change: change, Everything: base != head})
	if err != nil {
		return nil, err
	}
	review := comparison.Review()
	work.Guard(&review.Limitations, "", "the search for weakenings", func() { weakening.Add(comparison, review) })
	result := head.Finish(review)
	if base != head {
		// A change cannot hide its own waivers, so the settings that judge them are the old ones.
		waivers := &finding.Review{Diff: review.Diff}
		weakening.AddWaivers(comparison, waivers, head.waiversSince(base, comparison, review))
		result.add(base.Finish(waivers))
	}
	return result, nil
}

func (r *Result) add(other *Result) {
	r.Findings, r.Failed = append(r.Findings, other.Findings...), r.Failed || other.Failed
	slices.SortStableFunc(r.Findings, func(a, b finding.Finding) int { return finding.Compare(&a, &b) })
}
