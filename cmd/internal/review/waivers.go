package review

import (
	"cmp"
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

// before gives the settings at the base of a change. That is the state itself if the change leaves them alone, or
// mends settings that could not be read.
func (s *State) before(change *git.Change) *State {
	isSetting := func(file git.FileChange) bool {
		return path.Base(file.New) == config.FileName || path.Base(file.Old) == config.FileName || slices.Contains(s.baselineFiles(), file.New)
	}
	if !slices.ContainsFunc(change.Files, isSetting) {
		return s
	}
	base, err := s.configure(change.Base)
	if err != nil {
		return s
	}
	base.Baseline = baseline.Baseline{}
	for _, file := range base.baselineFiles() {
		saved, _ := change.Base.Read(file) // a baseline that is missing or damaged hid nothing
		entries, _ := baseline.Parse(file, saved)
		for fingerprint, entry := range entries {
			base.Baseline[fingerprint] = entry
		}
	}
	return base
}

// baselineFiles gives the baselines in force, from the root.
func (s *State) baselineFiles() (files []string) {
	if s.request.Baseline != "" {
		file, _ := s.Relative(s.request.Baseline)
		return []string{file}
	}
	for _, c := range s.Config.All() {
		if c.Baseline != "" {
			files = append(files, c.Baseline)
		}
	}
	return files
}

// waiversSince gives the findings that this state's settings waive and the base's did not.
func (s *State) waiversSince(base *State, c *attribute.Comparison, review *finding.Review) (waivers []weakening.Waiver) {
	consider := func(f, twin finding.Finding) {
		waiver, waived := s.waiverOf(f)
		if _, wasWaived := base.waiverOf(twin); waived && !wasWaived && c.Touches(waiver.File) {
			waivers = append(waivers, waiver)
		}
	}
	for i, f := range c.Head.Review.Findings {
		if twin := c.Twin(&c.Head.Review.Findings[i]); twin != nil {
			consider(f, *twin)
		} else {
			consider(f, f)
		}
	}
	for _, f := range review.Findings {
		if strings.HasPrefix(f.ID, "W") {
			consider(f, f)
		}
		if old, now := base.Config.For(f.File), s.Config.For(f.File); s.request.FailOn == "" && old.FailOn.Fails(f) && !now.FailOn.Fails(f) {
			waivers = append(waivers, weakening.Waiver{File: cmp.Or(now.File, old.File), Word: "failOn", Means: "lower threshold", Hidden: f})
		}
	}
	return waivers
}

// waiverOf gives the setting that hides a finding, if one does.
func (s *State) waiverOf(f finding.Finding) (weakening.Waiver, bool) {
	c := s.Config.For(f.File)
	switch _, enabled := s.Enabled(f); {
	case c.Excludes(f.File):
		return weakening.Waiver{File: c.File, Word: "exclude", Means: "exclusion", Hidden: f}, true
	case !enabled:
		return weakening.Waiver{File: c.File, Word: strings.TrimPrefix(f.ID, "#"), Means: "exception", Hidden: f}, true
	case s.Baseline.Hides(f):
		file := c.Baseline
		if files := s.baselineFiles(); !slices.Contains(files, file) {
			file = files[0]
		}
		return weakening.Waiver{File: file, Word: `"file"`, Means: "change to the baseline", Hidden: f}, true
	}
	return weakening.Waiver{}, false
}
