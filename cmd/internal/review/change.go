package review

import (
	"context"
	"errors"
	"slices"

	"e2e-review/patterns/weakening"
	"e2e-review/scanner/attribute"
	"e2e-review/scanner/finding"
	"e2e-review/scanner/git"
	"e2e-review/scanner/source"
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

// ReviewChange reviews what a change does to the files in scope, by the stricter of its own settings and the base's.
func (p *Project) ReviewChange(ctx context.Context, change *git.Change) (*Result, error) {
	head, err := p.Load(change.Head)
	if err != nil {
		return nil, err
	}
	result, _, err := head.reviewChange(ctx, change)
	return result, err
}

func (s *State) reviewChange(ctx context.Context, change *git.Change) (*Result, *attribute.Comparison, error) {
	s.base = s.before(change)
	comparison, review, err := s.compare(ctx, change, s.assertingHelpers())
	if err != nil {
		return nil, nil, err
	}
	if old := s.base.assertingHelpers(); !slices.Equal(old, s.assertingHelpers()) { // either list may show what the other hides
		_, other, err := s.compare(ctx, change, old)
		if err != nil {
			return nil, nil, err
		}
		review.Findings = gravestOf(review.Findings, other.Findings)
	}
	s.base.accept(comparison, review)
	review.Unlisted = s.unlisted(comparison)
	result := s.Finish(review)
	if s.changesSettings(change) {
		waivers, err := s.reviewWaivers(ctx, change, review)
		if err != nil {
			return nil, nil, err
		}
		result.add(waivers)
	}
	return result, comparison, nil
}

// compare gives every finding of a change, with its weakenings.
func (s *State) compare(ctx context.Context, change *git.Change, assertingHelpers []string) (*attribute.Comparison, *finding.Review, error) {
	request := s.ScanRequest()
	request.AssertingHelpers = assertingHelpers
	request.Exclude = func(file string) bool { return s.Config.Excludes(file) && s.base.Config.Excludes(s.base.oldPath(file)) }
	comparison, err := attribute.Compare(ctx, attribute.Request{Request: request, Change: change})
	if err != nil {
		return nil, nil, err
	}
	review := comparison.Review()
	review.Limitations = slices.DeleteFunc(review.Limitations, func(l finding.Limitation) bool { return l.File != "" && request.Exclude(l.File) })
	work.Guard(&review.Limitations, "", "the search for weakenings", func() { weakening.Add(comparison, review) })
	return comparison, review, nil
}

// gravestOf adds what a second analysis of a change holds against it to the findings of the first.
func gravestOf(first, second []finding.Finding) []finding.Finding {
	for _, f := range second {
		at := slices.IndexFunc(first, func(known finding.Finding) bool { return known.Location == f.Location && known.ID == f.ID })
		switch {
		case f.Attribution == finding.PreExisting:
		case at < 0:
			first = append(first, f)
		case first[at].Attribution == finding.PreExisting || finding.Graver(&f, &first[at]) < 0:
			first[at] = f
		}
	}
	return inOrder(first)
}

// unlisted gives the old findings that a review of a change does not list, because it leaves their files alone.
func (s *State) unlisted(c *attribute.Comparison) []finding.Finding {
	var old []finding.Finding
	for i, f := range c.Head.Review.Findings {
		if twin := c.Twin(&c.Head.Review.Findings[i]); twin != nil && finding.Graver(&f, twin) >= 0 && !c.Touches(f.File) {
			f.Attribution = finding.PreExisting
			old = append(old, f)
		}
	}
	return s.judgeWith(nil, &finding.Review{}, old).Findings
}

func (r *Result) add(other *Result) {
	r.Findings, r.Failed = inOrder(append(r.Findings, other.Findings...)), r.Failed || other.Failed
	r.FailedOn = source.SortedSet(append(r.FailedOn, other.FailedOn...))
}

func inOrder(findings []finding.Finding) []finding.Finding {
	slices.SortStableFunc(findings, func(a, b finding.Finding) int { return finding.Compare(&a, &b) })
	return findings
}
