package heal

import (
	"context"
	"fmt"
	"slices"

	"e2e-review/browser/capture"
)

// Where the app's diff does not show what became of an element, the test runs on the app as it was before. That shows
// which element each locator meant.

// lookBack runs a test on the former app, once. It reports whether that has shown anything.
func (h *healer) lookBack(ctx context.Context, s *subject) bool {
	if s.hasLookedBack {
		return false
	}
	s.hasLookedBack = true
	if h.runner.former = h.history.Former(ctx); len(h.runner.former) == 0 {
		return false
	}
	if r, err := h.run(ctx, s, nil, onFormerApp); err == nil && r.passed() {
		s.former = r
	}
	return s.former != nil
}

// hasLostElement reports whether a run failed at a locator that finds nothing, or nothing visible.
func (r *run) hasLostElement() bool {
	failing := r.failing()
	return failing != nil && failing.brokenLink() >= 0
}

// likeOf gives the step that stands for one of another run, or nil.
func (r *run) likeOf(s *step, in *run) *step {
	isAlike := func(other *step) bool { return other.Method == s.Method && slices.Equal(other.Stack, s.Stack) }
	if all, turn := filter(r.steps, isAlike), slices.Index(filter(in.steps, isAlike), s); turn < len(all) {
		return all[turn]
	}
	return nil
}

// formerMatches gives what a link found on the former app, and the comparison of that page with today's.
func (q *search) formerMatches() ([]*capture.Element, *capture.Comparison) {
	if q.former == nil {
		return nil, nil
	}
	old := q.former.likeOf(q.step, q.run)
	if old == nil || old.page == nil {
		return nil, nil
	}
	// An earlier repair may have put a link before the others.
	index := q.index - (len(q.step.Links) - len(old.Links))
	if index < 0 || index >= len(old.page.Matches) {
		return nil, nil
	}
	return old.page.At(old.page.Matches[index]), capture.Compare(old.page, q.step.page)
}

// objectionToWrites names a write that a test made on the former app and no longer does, as it would with a look-alike.
func (s *subject) objectionToWrites(r *run) string {
	for _, sent := range s.former.requests {
		isAgain := func(other capture.Request) bool { return other.Write == sent.Write }
		if sent.Write != "" && sent.Succeeded() && !slices.ContainsFunc(r.requests, isAgain) {
			return fmt.Sprintf("Repaired, the test no longer sends `%s`, as it did before the app's change.", sent.Write)
		}
	}
	return ""
}
