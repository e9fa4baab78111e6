// Package judge asks a language model whether each test's steps prove its title, and what it makes of the review's
// candidates. It adds and dismisses candidates, and leaves confirmed findings as they are.
package judge

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"e2e-review/llm"
	"e2e-review/scanner"
	"e2e-review/scanner/cache"
	"e2e-review/scanner/config"
	"e2e-review/scanner/finding"
	"e2e-review/scanner/finish"
	"e2e-review/scanner/model"
	"e2e-review/scanner/secret"
	"e2e-review/scanner/source"
	"e2e-review/scanner/steps"
)

// Options say whom to ask, and how to keep the user informed.
type Options struct {
	Client   *llm.Client
	Tell     func(sentence string)
	Progress func(done, total int) // called from any goroutine

	Cache    *cache.Store // may be nil
	Project  string       // what the cached answers belong to
	Rules    config.Catalogue
	Unwanted func(id, file string) bool // whether a pattern's findings in a file will not be shown
}

// Judge gathers the tests of one review, and then has them judged.
type Judge struct {
	options Options
	review  *finding.Review
	mask    secret.Mask

	blocked    map[finding.TestRef]bool // those with a confirmed P0
	candidates map[finding.TestRef][]*finding.Finding
	asked      map[*finding.Finding]bool
	seen       map[finding.TestRef]bool
	subjects   []*subject
}

// subject is one thing to be judged: a test, or a candidate that concerns none.
type subject struct {
	test, earlier *steps.Test // earlier is the test before the change under review; either may be nil
	declaration   steps.Anchor
	suspicions    []*finding.Finding
	entry         entry
}

// New prepares to judge a review's tests. In diff mode, all holds the findings that the review leaves out as well.
func New(review *finding.Review, all []finding.Finding, options Options) *Judge {
	review.Findings = slices.Clone(review.Findings)
	j := &Judge{
		options: options, review: review, mask: secret.NewMask(review.Secrets), blocked: map[finding.TestRef]bool{},
		candidates: map[finding.TestRef][]*finding.Finding{}, asked: map[*finding.Finding]bool{}, seen: map[finding.TestRef]bool{},
	}
	for _, f := range slices.Concat(all, review.Findings) {
		for _, test := range condemnedBy(f) {
			j.blocked[test] = true
		}
	}
	for i, f := range review.Findings {
		for _, test := range f.Tests {
			if f.Verdict == finding.Candidate {
				j.candidates[test] = append(j.candidates[test], &review.Findings[i])
			}
		}
	}
	return j
}

// condemnedBy gives the tests that need no model, since a finding confirms a P0 in them. One in shared code spares the
// tests that have other proof, or a single line in a hook would keep a whole suite from being judged.
func condemnedBy(f finding.Finding) []finding.TestRef {
	switch {
	case f.Severity != finding.P0 || f.Verdict != finding.Confirmed:
		return nil
	case f.Test == "":
		return f.FalseGreen()
	}
	return f.Tests
}

// Add offers a test, with its version before the change under review if it has one. Only plain data is kept of them.
func (j *Judge) Add(test, earlier *model.Test) {
	ref := scanner.RefOf(test)
	if ref.Title = j.mask.Text(ref.Title); j.seen[ref] || j.blocked[ref] {
		return
	}
	j.seen[ref] = true
	s := &subject{test: new(steps.Of(test, j.mask)), declaration: steps.DeclarationOf(test)}
	if s.test.Remark != "" {
		return
	}
	for _, f := range j.candidates[ref] {
		if j.isOpen(f) {
			s.suspicions, j.asked[f] = append(s.suspicions, f), true
		}
	}
	if len(s.suspicions) == 0 && j.options.Unwanted(titleNotProven, ref.File) && j.options.Unwanted(missingThen, ref.File) {
		return
	}
	if earlier != nil {
		s.earlier = new(steps.Of(earlier, j.mask))
	}
	s.entry = testEntry(s.test, s.earlier, s.suspicions)
	j.subjects = append(j.subjects, s)
}

// isOpen reports whether a finding has a question for the model. That of a JUSTIFIED comment is for a person, and those
// of P1 and P2 candidates are about the application, which the steps do not show.
func (j *Judge) isOpen(f *finding.Finding) bool {
	isShown := f.Attribution != finding.PreExisting && !j.options.Unwanted(f.ID, f.File)
	isMajor := f.Severity == finding.P0 || f.Weakening
	return isShown && isMajor && f.Verdict == finding.Candidate && f.Justification == "" && !f.Mandatory
}

// Run asks the model, and puts what it says into the review. What stays unjudged leaves the review incomplete.
func (j *Judge) Run(ctx context.Context) error {
	tests := len(j.subjects)
	for i := range j.review.Findings {
		if f := &j.review.Findings[i]; f.Weakening && j.isOpen(f) && !j.asked[f] {
			j.subjects = append(j.subjects, &subject{suspicions: []*finding.Finding{f}, entry: suspicionEntry(f)})
		}
	}
	asker := newAsker(j.options)
	var entries []entry
	for _, s := range j.subjects {
		entries = append(entries, s.entry)
	}
	open := asker.unanswered(entries)
	asker.announce(describe(open, tests), open)
	asker.ask(ctx, open)
	j.askAboutEarlier(ctx, asker)
	if ctx.Err() != nil {
		return ctx.Err()
	}
	j.apply(asker)
	return nil
}

func describe(open []entry, tests int) string {
	questions := len(slices.DeleteFunc(slices.Clone(open), func(e entry) bool { return e.isTest }))
	text := fmt.Sprintf("the steps of %d test(s)", len(open)-questions)
	if known := tests - (len(open) - questions); known > 0 {
		text += fmt.Sprintf(" (%d more need no call)", known)
	}
	if questions > 0 {
		text += fmt.Sprintf(" and %d question(s) about the change", questions)
	}
	return text
}

// askAboutEarlier finds out whether a changed test was false-green before, so that the change is not blamed for it.
func (j *Judge) askAboutEarlier(ctx context.Context, asker *asker) {
	var entries []entry
	for _, s := range j.subjects {
		if got, _ := asker.answerTo(s.entry); got.isFalseGreen() && s.ranBefore() {
			entries = append(entries, testEntry(s.earlier, nil, nil))
		}
	}
	open := asker.unanswered(entries)
	asker.announce(fmt.Sprintf("the earlier steps of %d changed test(s)", len(open)), open)
	asker.ask(ctx, open)
}

func (s *subject) ranBefore() bool { return s.earlier != nil && s.earlier.Remark == "" }

func (j *Judge) apply(asker *asker) {
	summary := &finding.ModelReview{}
	unjudged := map[string][]*subject{} // by the reason
	opinions := map[*finding.Finding][]finding.Opinion{}
	var flagged []verdict
	for _, s := range j.subjects {
		v, err := j.verdictOn(s, asker)
		for i, f := range s.suspicions {
			said := v.ruling(i + 1)
			opinions[f] = append(opinions[f], finding.Opinion{Model: v.Model, Ruling: said.Ruling, Reason: j.sentence(said.Why)})
		}
		if err != nil {
			unjudged[err.Error()] = append(unjudged[err.Error()], s)
		}
		if v.Model == "" {
			continue
		}
		summary.Models = append(summary.Models, v.Model)
		if s.test != nil {
			summary.Tests++
		}
		if s.test != nil && v.isFalseGreen() {
			flagged = append(flagged, v)
		}
	}
	for f, said := range opinions {
		f.Opinion = overall(said)
	}
	var drafts []*finish.Draft
	for _, v := range flagged {
		if draft := j.draftOf(v); !j.joinCandidate(draft) {
			drafts = append(drafts, draft)
		}
	}
	for _, reason := range slices.Sorted(maps.Keys(unjudged)) {
		j.review.Limitations = append(slices.Clip(j.review.Limitations), gaps(unjudged[reason], reason)...)
		summary.Unjudged += len(unjudged[reason])
	}
	summary.Models, summary.FalseGreen = source.SortedSet(summary.Models), len(flagged)
	j.review.Model = summary
	finish.Add(j.review, finish.Batch{Drafts: drafts})
}

// gaps says what was not judged for one reason: each test by name, unless there are many.
func gaps(subjects []*subject, reason string) (limitations []finding.Limitation) {
	const named = 5
	for _, s := range subjects[:min(len(subjects), named)] {
		gap := finding.Limitation{Message: "no model judged this: " + reason, Incomplete: true}
		if s.test != nil {
			gap.File, gap.Line = s.test.File, s.test.Line
		} else {
			gap.File, gap.Line = s.suspicions[0].File, s.suspicions[0].Line
		}
		if len(subjects) > named {
			gap.Message = fmt.Sprintf("no model judged this test and %d more: %s", len(subjects)-1, reason)
			return []finding.Limitation{gap}
		}
		limitations = append(limitations, gap)
	}
	return limitations
}
