package review

import (
	"cmp"
	"context"
	"path"
	"slices"
	"strings"

	"e2e-review/patterns/weakening"
	"e2e-review/scanner/attribute"
	"e2e-review/scanner/baseline"
	"e2e-review/scanner/config"
	"e2e-review/scanner/finding"
	"e2e-review/scanner/git"
)

// changesSettings reports whether a change touches a config or a baseline.
func (s *State) changesSettings(change *git.Change) bool {
	return slices.ContainsFunc(change.Files, func(file git.FileChange) bool {
		return path.Base(file.New) == config.FileName || path.Base(file.Old) == config.FileName || slices.Contains(s.baselineFiles(), file.New)
	})
}

// reviewWaivers reports the settings by which a change hides findings anywhere in scope. A change cannot hide its own
// waivers, so the old settings alone judge them.
func (s *State) reviewWaivers(ctx context.Context, change *git.Change, review *finding.Review) (*Result, error) {
	request := s.ScanRequest()
	request.Unwanted = nil // what is turned off is what this looks for
	everything, err := attribute.Compare(ctx, attribute.Request{Request: request, Change: change, Everything: true})
	if err != nil {
		return nil, err
	}
	waivers := &finding.Review{Diff: review.Diff}
	weakening.AddWaivers(everything, waivers, s.newWaivers(everything, review))
	return s.base.Judge(waivers), nil
}

// newWaivers gives the findings that this state's settings waive and the base's did not.
func (s *State) newWaivers(c *attribute.Comparison, review *finding.Review) (waivers []weakening.Waiver) {
	recorded, wasRecorded := s.match(c.Head.Review.Findings), s.base.match(c.Base.Review.Findings)
	consider := func(f, old finding.Finding, oldEntries baseline.Matches) {
		waiver, waived := s.waiverOf(f, recorded)
		if _, wasWaived := s.base.waiverOf(old, oldEntries); waived && !wasWaived && c.Touches(waiver.File) {
			waivers = append(waivers, waiver)
		}
	}
	for i, f := range c.Head.Review.Findings {
		if twin := c.Twin(&c.Head.Review.Findings[i]); twin != nil {
			consider(f, *twin, wasRecorded)
		} else {
			consider(f, f, s.base.accepted)
		}
	}
	for _, f := range review.Findings {
		if f.Weakening {
			consider(f, f, nil)
		}
		if old, now := s.base.Config.For(f.File), s.Config.For(f.File); s.request.FailOn == "" && old.FailOn.Fails(f) && !now.FailOn.Fails(f) {
			waivers = append(waivers, weakening.Waiver{File: cmp.Or(now.File, old.File), Word: "failOn", Means: "lower threshold", Hidden: f})
		}
	}
	return waivers
}

// waiverOf gives the setting that hides a finding, if one does.
func (s *State) waiverOf(f finding.Finding, recorded baseline.Matches) (weakening.Waiver, bool) {
	c := s.Config.For(f.File)
	switch _, ruling := s.rule(f, f.File); {
	case ruling == excluded:
		return weakening.Waiver{File: c.File, Word: "exclude", Means: "exclusion", Hidden: f}, true
	case ruling == turnedOff:
		return weakening.Waiver{File: c.File, Word: strings.TrimPrefix(f.ID, "#"), Means: "exception", Hidden: f}, true
	case recorded.Hides(f):
		file := c.Baseline
		if files := s.baselineFiles(); !slices.Contains(files, file) {
			file = files[0]
		}
		return weakening.Waiver{File: file, Word: `"file"`, Means: "change to the baseline", Hidden: f}, true
	}
	return weakening.Waiver{}, false
}
