package review

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"e2e-review/report"
	"e2e-review/scanner/finding"
)

// Finish applies the selection, the configs and the baseline to a scan of this state, and judges what is left.
// It leaves the scan as it was.
func (s *State) Finish(scan *finding.Review) *Result {
	review := *scan
	review.Scope, review.Runners, review.Exclusions = s.Scope, s.runners(scan.Files), s.exclusions()
	review.Limitations = slices.Concat(scan.Limitations, s.staleEntries(scan))
	return s.judge(&review, scan.Findings)
}

// judge gives a review those of some findings that count.
func (s *State) judge(review *finding.Review, findings []finding.Finding) *Result {
	review.Findings = slices.Grow([]finding.Finding(nil), len(findings))
	result := &Result{Report: report.Report{
		Review: review, Rules: s.service.Rules(), Help: s.service.Help, Version: s.service.Version, Root: s.Root, Dir: s.Dir,
	}}
	for _, f := range findings {
		f, selected := s.selected(f)
		if !selected || s.Config.Excludes(f.File) {
			continue
		}
		switch f, enabled := s.Enabled(f); {
		case !enabled:
			review.TurnedOff++
		case s.Baseline.Hides(f):
			review.Baselined++
		default:
			review.Findings = append(review.Findings, f)
			result.Failed = result.Failed || cmp.Or(s.request.FailOn, s.Config.For(f.File).FailOn).Fails(f)
		}
	}
	return result
}

func (p *Project) selects(id string) bool {
	return (len(p.only) == 0 || slices.Contains(p.only, id)) && !slices.Contains(p.ignore, id)
}

// selected applies --only, which a finding passes through any of its patterns, and --ignore.
func (p *Project) selected(f finding.Finding) (finding.Finding, bool) {
	if !p.selects(f.ID) && !slices.ContainsFunc(f.Also, p.selects) {
		return f, false
	}
	return p.without(f, func(id string) bool { return slices.Contains(p.ignore, id) })
}

// Enabled gives a finding as its file's config lets it stand, if it does.
func (s *State) Enabled(f finding.Finding) (finding.Finding, bool) {
	c := s.Config.For(f.File)
	return s.without(f, func(id string) bool { return !c.Enabled(id, f.File) })
}

// without takes unwanted patterns off a finding. One that loses its own goes on under the next that describes it,
// except for #1 and #2, which would only repeat what the user turned off.
func (p *Project) without(f finding.Finding, unwanted func(id string) bool) (finding.Finding, bool) {
	f.Also = slices.DeleteFunc(slices.Clone(f.Also), unwanted)
	if f.Repair != nil && unwanted(f.Repair.ID) {
		f.Repair = nil
	}
	if !unwanted(f.ID) {
		return f, true
	}
	for i, id := range f.Also {
		if rule, known := p.service.Rules().Rule(id); known && id != "#1" && id != "#2" {
			f.ID, f.Name, f.Severity = rule.ID, rule.Name, max(f.Severity, rule.Severity)
			f.Also = slices.Delete(f.Also, i, i+1)
			f.Message, f.Fix, f.Repair, f.Evidence = rule.Title+".", rule.Fix, nil, nil // these told the other pattern's story
			return f, true
		}
	}
	return f, false
}

// exclusions says what the user has left out of the review.
func (s *State) exclusions() []string {
	var phrases []string
	add := func(lead string, words []string) {
		if len(words) > 0 {
			phrases = append(phrases, fmt.Sprintf("%s `%s`", lead, strings.Join(words, "`, `")))
		}
	}
	add("only", s.only)
	add("ignoring", s.ignore)
	for _, c := range s.Config.All() {
		add("`"+s.shown(c.File)+"` excludes", c.Exclude)
	}
	return phrases
}
