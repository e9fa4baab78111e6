// Package review is the one service behind every front end: it finds the project, scans it, and applies the user's
// selection, configs and baselines.
//
// Service.Review does all of that for the working tree or a change, and Project.Evaluate for edits that are not saved.
// Other modes put the steps together themselves: Service.Open, then Project.Load and a scan for each snapshot, then
// State.Judge.
package review

import (
	"context"

	"e2e-review/llm/judge"
	"e2e-review/patterns"
	"e2e-review/patterns/manual"
	"e2e-review/patterns/weakening"
	"e2e-review/report"
	"e2e-review/scanner"
	"e2e-review/scanner/baseline"
	"e2e-review/scanner/cache"
	"e2e-review/scanner/config"
	"e2e-review/scanner/finding"
	"e2e-review/scanner/work"
)

// Service reviews projects. It is safe for concurrent use.
type Service struct {
	Version    string
	Patterns   []*scanner.Pattern
	Weakenings []finding.Rule // the rules of diff mode
	Cache      *cache.Store   // may be nil
	Answers    *cache.Store   // for those of language models; may be nil
}

// New gives the service with every pattern.
func New(version string) *Service {
	return &Service{Version: version, Patterns: patterns.All, Weakenings: weakening.Rules}
}

// Request says what to review. Its paths are absolute or start at Dir.
type Request struct {
	Dir   string   // where reported paths start too; "" is the working directory
	Paths []string // files and folders; none is Dir

	Only, Ignore []string         // IDs or names, as users write them; Only takes levels too
	FailOn       config.Threshold // "" leaves it to the config
	Baseline     string           // a baseline file to use instead of the config's
	NoBaseline   bool             // use none, whatever the config says

	// At most one of these asks for diff mode.
	Diff   string // "BASE..HEAD", "BASE...HEAD", or "BASE" for the working tree
	Staged bool   // the index against HEAD
	Patch  *Patch

	Model *judge.Options // whom to ask about each test, and whom to tell; nil sends nothing anywhere

	WithSources bool // also fill in the report's Sources
	NoCache     bool
	Progress    func(done, total int) // may be nil; called from any goroutine
}

// Result is a finished review, ready for any format. Its findings' paths start at Root.
type Result struct {
	report.Report
	Failed bool // a finding reaches the threshold

	BaselineUpdate *baseline.Update // when a baseline was written again
}

// Review reviews the working tree, or the change that the request names.
func (s *Service) Review(ctx context.Context, request Request) (_ *Result, err error) {
	defer work.Recover(&err)
	project, err := s.Open(request)
	if err != nil {
		return nil, err
	}
	return project.review(ctx, nil)
}

// review does what the request asks, as if some saved files had other contents.
func (p *Project) review(ctx context.Context, edits Edits) (_ *Result, err error) {
	defer work.Recover(&err)
	if p.request.IsDiff() {
		return p.reviewRequestedChange(ctx, edits)
	}
	return p.reviewTree(ctx, edits.over(p.WorkingTree))
}

// Rules gives the patterns, then the weakenings.
func (s *Service) Rules() config.Catalogue {
	rules := make(config.Catalogue, 0, len(s.Patterns)+len(s.Weakenings))
	for _, pattern := range s.Patterns {
		rules = append(rules, pattern.Rule)
	}
	return append(rules, s.Weakenings...)
}

// Help explains a rule in Markdown, with its examples. It gives "" for an unknown ID.
func (s *Service) Help(id string) string {
	rule, known := s.Rules().Rule(id)
	if !known {
		return ""
	}
	page, _ := manual.Lookup(id) // without a page, the rule's own facts remain
	return page.Markdown(rule)
}
