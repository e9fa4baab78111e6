package review

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"e2e-review/report"
	"e2e-review/scanner/baseline"
	"e2e-review/scanner/finding"
)

// Judge applies the selection, the configs and the baseline to a scan of this state, and judges what is left.
// It leaves the scan as it was.
func (s *State) Judge(scan *finding.Review) *Result {
	review, recorded := *scan, s.match(scan.Findings)
	review.Scope, review.Runners, review.Exclusions = s.Scope, s.runners(scan.Files), s.exclusions()
	review.Skipped = slices.DeleteFunc(slices.Clone(scan.Skipped), func(id string) bool { return !s.selects(id) })
	review.Mended = s.staleEntries(scan, recorded)
	review.Limitations = slices.Concat(scan.Limitations, adviseRenewal(review.Mended))
	return s.judgeWith(recorded, &review, scan.Findings)
}

// judge fills a review with those of some findings that the settings let through.
func (s *State) judge(review *finding.Review, findings []finding.Finding) *Result {
	return s.judgeWith(s.match(findings), review, findings)
}

func (s *State) judgeWith(recorded baseline.Matches, review *finding.Review, findings []finding.Finding) *Result {
	review.Findings = slices.Grow([]finding.Finding(nil), len(findings))
	for _, f := range findings {
		f, selected := s.selected(f)
		if !selected {
			continue
		}
		entries := recorded
		if s.isFromChange(f) {
			entries = s.base.accepted
		}
		switch f, ruling := s.strictestRule(f); {
		case ruling == excluded:
		case ruling == turnedOff:
			review.TurnedOff++
		case entries.Hides(f):
			review.Baselined = append(review.Baselined, f)
		case f.IsDismissed():
			review.Dismissed = append(review.Dismissed, f)
		default:
			f.Blocks = ruling == fails
			if review.Findings = append(review.Findings, f); f.Blocks && !slices.Contains(review.FailedOn, f.ID) {
				review.FailedOn = append(review.FailedOn, f.ID)
			}
		}
	}
	return &Result{Failed: len(review.FailedOn) > 0, Report: report.Report{
		Review: review, Rules: s.service.Rules(), Help: s.service.Help, Version: s.service.Version, Root: s.Root, Dir: s.Dir,
	}}
}

// ruling is how a config treats a finding. A greater one is stricter.
type ruling int

const (
	excluded ruling = iota
	turnedOff
	reported
	fails
)

// rule applies the config of a file to a finding.
func (s *State) rule(f finding.Finding, file string) (finding.Finding, ruling) {
	c := s.Config.For(file)
	f, enabled := s.without(f, func(id string) bool { return !c.Enabled(id, file) })
	switch {
	case c.Excludes(file):
		return f, excluded
	case !enabled:
		return f, turnedOff
	case cmp.Or(s.request.FailOn, c.FailOn).Fails(f):
		return f, fails
	}
	return f, reported
}

// strictestRule also applies the config from before a change to the findings that it adds, and takes the stricter.
func (s *State) strictestRule(f finding.Finding) (finding.Finding, ruling) {
	own, ownRuling := s.rule(f, f.File)
	if s.isFromChange(f) {
		if old, oldRuling := s.base.rule(f, s.base.oldPath(f.File)); oldRuling > ownRuling || oldRuling == ownRuling && old.ID == f.ID {
			return old, oldRuling
		}
	}
	return own, ownRuling
}

// isFromChange reports whether the change under review has introduced or worsened a finding.
func (s *State) isFromChange(f finding.Finding) bool {
	return s.base != nil && f.Attribution != finding.PreExisting
}

func (p *Project) selects(id string) bool {
	return p.only.MayHold(id) && !slices.Contains(p.ignore, id)
}

func (p *Project) selectsAt(id string, severity finding.Severity) bool {
	return p.selects(id) && p.only.Holds(id, severity)
}

// unwanted gives the test of whether a pattern's findings in a file would be left out. A pattern with entries in the
// baseline is always wanted, since its findings show which entries are stale and which files have moved.
func (s *State) unwanted() func(id, file string) bool {
	recorded := map[string]bool{}
	for _, entry := range s.Baseline {
		recorded[entry.ID] = true
	}
	return func(id, file string) bool {
		return !recorded[id] && (!s.selects(id) || !s.Config.For(file).Enabled(id, file))
	}
}

// selected applies --only, which a finding passes through any of its patterns, and --ignore.
func (p *Project) selected(f finding.Finding) (finding.Finding, bool) {
	f, remains := p.without(f, func(id string) bool { return slices.Contains(p.ignore, id) })
	isSelected := func(id string) bool { return p.selectsAt(id, f.Severity) }
	return f, remains && (isSelected(f.ID) || slices.ContainsFunc(f.Also, isSelected))
}

// without removes unwanted patterns from a finding. If its own is one, it is reported under the next one in Also,
// except for a missing proof, which would only repeat what the user turned off.
func (p *Project) without(f finding.Finding, unwanted func(id string) bool) (finding.Finding, bool) {
	f.Also = slices.DeleteFunc(slices.Clone(f.Also), unwanted)
	if f.Repair != nil && unwanted(f.Repair.ID) {
		f.Repair = nil
	}
	if !unwanted(f.ID) {
		return f, true
	}
	for i, id := range f.Also {
		if rule, known := p.service.Rules().Rule(id); known && !rule.MissingProof {
			f.SetRule(rule)
			f.Severity, f.Also = max(f.Severity, rule.Severity), slices.Delete(f.Also, i, i+1)
			f.Message, f.Repair, f.Evidence = rule.Title+".", nil, nil // these described the other pattern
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
	add("only", s.only.Words())
	add("ignoring", s.ignore)
	for _, c := range s.Config.All() {
		add("`"+s.shown(c.File)+"` excludes", c.Exclude)
	}
	return phrases
}
