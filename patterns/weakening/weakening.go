// Package weakening finds the repairs that get a test green by asking less of it. It compares each test with itself at
// the base, step by step and after helpers are followed, so that how the test is written does not count.
package weakening

import (
	"slices"
	"strings"
	"sync"

	"e2e-review/scanner/attribute"
	"e2e-review/scanner/finding"
	"e2e-review/scanner/finish"
	"e2e-review/scanner/model"
	"e2e-review/scanner/source"
	"e2e-review/scanner/syntax"
	"e2e-review/scanner/work"
)

// reviewer holds what the detectors share.
type reviewer struct {
	*attribute.Comparison
	app     application
	others  func() *otherTests
	configs source.Memo[configKey, *model.Value]
	// headConfigs gives the runner configs of the head.
	headConfigs func() []string

	reports []*report
	byGroup map[string]*report
}

// Add puts a change's weakenings, and the comments by which it waives findings, into its review.
func Add(c *attribute.Comparison, review *finding.Review) {
	r := &reviewer{Comparison: c, app: applicationOf(c), byGroup: map[string]*report{}}
	r.others, r.headConfigs = sync.OnceValue(r.surveyTests), sync.OnceValue(r.listHeadConfigs)
	for pairs := range c.ChangedPairs {
		for _, t := range tracesOf(pairs) {
			work.Guard(&review.Limitations, r.refOf(t.Pair).File, "comparing a test with the base", func() { r.judge(t) })
		}
	}
	for _, file := range c.Changed() {
		work.Guard(&review.Limitations, file.Path(), "comparing the settings with the base", func() { r.suiteSnapshots(file) })
	}
	var drafts []*finish.Draft
	for _, each := range r.reports {
		each.absorb(review)
		drafts = append(drafts, r.draftOf(each))
	}
	addDrafts(c, review, drafts)
	AddWaivers(c, review, r.newComments(review))
}

// traces yields the trace of each test. They are made afresh, since those of all tests may not fit in memory.
func (r *reviewer) traces(yield func(*trace) bool) {
	for pairs := range r.Pairs {
		for _, t := range tracesOf(pairs) {
			if !yield(t) {
				return
			}
		}
	}
}

func (r *reviewer) judge(t *trace) {
	switch {
	case !runs(t.Before):
	case t.After == nil:
		r.deleted(t)
	case t.Before.Unit.DefinesSteps != t.After.Unit.DefinesSteps: // a step is only a part of the scenario that was ported
	default:
		r.disabled(t.Pair)
		r.excluded(t.Pair)
		r.fewerCases(t.Pair)
		// A syntax error hides steps, and a test that was ported to the other framework has none in common.
		if runs(t.After) && !t.After.Node.Find(func(n syntax.Node) bool { return n.Is(syntax.Error) }).Exists() &&
			r.Base.Suite.Framework(t.Before.Spec) == r.Head.Suite.Framework(t.After.Spec) {
			r.compareProofs(t)
		}
	}
}

// addDrafts finishes new findings, and keeps those that are in scope.
func addDrafts(c *attribute.Comparison, review *finding.Review, drafts []*finish.Draft) {
	const longestNote = 240
	if len(drafts) > 0 {
		finish.Add(review, finish.Batch{Drafts: drafts, Secrets: slices.Concat(c.Base.Secrets(), c.Head.Secrets()), LongestNote: longestNote})
		review.Findings = slices.DeleteFunc(review.Findings, func(f finding.Finding) bool { return !c.Concerns(f) })
	}
}

// code gives a node's text on one line, without its comments.
func code(node syntax.Node) string {
	if !node.Exists() {
		return ""
	}
	file, rest := node.Tree().File, node.Span()
	var text string
	for _, comment := range node.Tree().CommentsIn(rest) {
		text += file.Slice(source.Span{Start: rest.Start, End: comment.Start})
		rest.Start = min(comment.End, rest.End)
	}
	return oneLine(text + file.Slice(rest))
}

// oneLine fits code into a note, where a backtick would end it.
func oneLine(text string) string {
	return strings.NewReplacer("`", "'", " .", ".", "( ", "(", ", )", ")", " )", ")").Replace(strings.Join(strings.Fields(text), " "))
}
