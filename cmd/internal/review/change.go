package review

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"e2e-review/patterns/weakening"
	"e2e-review/scanner/attribute"
	"e2e-review/scanner/finding"
	"e2e-review/scanner/finish"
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

func (p *Project) reviewRequestedChange(ctx context.Context, edits Edits) (*Result, error) {
	change, err := p.OpenChange(ctx)
	if err != nil {
		return nil, err
	}
	defer change.Close()
	edits.addTo(change)
	return p.ReviewChange(ctx, change)
}

// addTo makes edits of saved files part of a change.
func (e Edits) addTo(change *git.Change) {
	change.Head = e.over(change.Head)
	for path := range e {
		at, listed := slices.BinarySearchFunc(change.Files, path, func(file git.FileChange, path string) int { return cmp.Compare(file.Path(), path) })
		if !listed {
			change.Files = slices.Insert(change.Files, at, git.FileChange{Old: path, New: path})
		}
	}
}

// ReviewChange reviews what a change does to the files in scope, by the stricter of its own settings and the base's.
func (p *Project) ReviewChange(ctx context.Context, change *git.Change) (*Result, error) {
	head, err := p.Load(change.Head)
	if err != nil {
		return nil, err
	}
	result, _, err := head.reviewChange(ctx, change)
	if err != nil {
		return nil, err
	}
	return result, head.addSources(ctx, &result.Report)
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
	if err := s.askAboutChange(ctx, comparison, review); err != nil {
		return nil, nil, err
	}
	s.base.accept(comparison, review)
	review.Unlisted = s.unlisted(comparison)
	result := s.Judge(review)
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
	request.AssertingHelpers, request.Unwanted = assertingHelpers, s.unwantedAcross(change)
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

// unwantedAcross gives the test of whether both sides of a change leave a pattern out. They must do so in every changed
// file too, or a finding that moves from one file to another would look new.
func (s *State) unwantedAcross(change *git.Change) func(id, file string) bool {
	wasUnwanted := s.base.unwanted()
	onBothSides := func(id, file string) bool { return s.skips(id, file) && wasUnwanted(id, file) }
	var inChangedFiles source.Memo[string, bool]
	return func(id, file string) bool {
		return onBothSides(id, file) && inChangedFiles.Get(id, func() bool {
			return !slices.ContainsFunc(change.Files, func(changed git.FileChange) bool {
				return !onBothSides(id, changed.Path()) || !onBothSides(id, cmp.Or(changed.Old, changed.New))
			})
		})
	}
}

// gravestOf adds the new or graver findings of a second analysis of a change to those of the first.
func gravestOf(first, second []finding.Finding) []finding.Finding {
	var added []finding.Finding
	for _, f := range second {
		at := slices.IndexFunc(first, func(known finding.Finding) bool { return known.Location == f.Location && known.ID == f.ID })
		switch {
		case f.Attribution == finding.PreExisting:
		case at < 0:
			added = append(added, f)
		case first[at].Attribution == finding.PreExisting || finding.Graver(&f, &first[at]) < 0:
			first[at] = f
		}
	}
	return finish.Join(first, added)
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
	r.Findings, r.Failed = finish.Join(r.Findings, other.Findings), r.Failed || other.Failed
	r.FailedOn = source.SortedSet(append(r.FailedOn, other.FailedOn...))
}
