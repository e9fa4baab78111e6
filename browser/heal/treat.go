package heal

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"e2e-review/scanner/finding"
)

// mostMends bounds the turns that one test gets, each of which mends one drift or confirms one failure.
const mostMends = 20

// treat mends a test, from a run of it, until it is green and its source shows no way out of failing. It concludes a
// test that does not get there.
func (h *healer) treat(ctx context.Context, s *subject, r *run) error {
	for range mostMends {
		if r.problem != nil {
			return r.problem
		}
		s.Evidence = r.Evidence
		s.note(r.Notes...)
		c, err := h.codeOf(ctx, s, s.edits)
		if err != nil {
			return err
		}
		if r.Failed() {
			r, err = h.treatRed(ctx, s, c, r)
		} else {
			r, err = h.treatGreen(ctx, s, c, r)
		}
		if r == nil || err != nil {
			return err
		}
	}
	s.conclude(finding.Unhealed, fmt.Sprintf("The test is not sound after %d turns.", mostMends))
	return nil
}

// treatGreen gives the run after the next repair, or nil if the source shows nothing more to repair.
func (h *healer) treatGreen(ctx context.Context, s *subject, c *code, r *run) (*run, error) {
	if r.wasCutShort() { // the test has caught our error, and may have taken another way than it would
		return h.run(ctx, s, s.edits, patient)
	}
	s.isFalseGreen = s.isFalseGreen || !s.test.IsSetup && c.isFalseGreen()
	x := &examiner{healer: h, code: c, ctx: ctx, run: r}
	if x.mendStale(); len(x.mends) > 0 {
		return h.adopt(ctx, s, x.mends[0])
	}
	if next, err := h.enableChecks(ctx, s, c); next != nil || err != nil {
		return next, err
	}
	if !r.passed() {
		return nil, errSkips
	}
	if s.followsCounterpart && s.objectionToWrites(r) != "" {
		s.conclude(finding.Regression, s.objectionToWrites(r))
	} else if s.guessesCheck && !s.hasNewChecks {
		s.hasNewChecks = true
		m, err := h.addChecks(ctx, s, c)
		if m.edits == nil {
			return nil, err
		}
		return h.keepIfGreen(ctx, s, m)
	}
	return nil, nil
}

// enableChecks gives the run after a repair that the test's history or its source shows, or nil if there is none.
func (h *healer) enableChecks(ctx context.Context, s *subject, c *code) (*run, error) {
	if next, err := h.restoreChecks(ctx, s, c); next != nil || err != nil || !s.isFalseGreen {
		return next, err
	}
	m, err := h.removeEscapes(ctx, s, c)
	if m.edits == nil || err != nil {
		return nil, err
	}
	return h.adopt(ctx, s, m)
}

// treatRed gives the run to go on from, or nil once the test is concluded.
func (h *healer) treatRed(ctx context.Context, s *subject, c *code, r *run) (*run, error) {
	if r.wasOutlived() && c.isFalseGreen() {
		s.isFalseGreen = true
		if next, err := h.enableChecks(ctx, s, c); next != nil || err != nil {
			return next, err
		}
	}
	d := h.diagnose(ctx, s, c, r)
	isUnexplained := len(d.mends)+len(d.suggestions) == 0
	if (isUnexplained || d.wantsFormer) && r.hasLostElement() && h.lookBack(ctx, s) {
		return r, nil
	}
	isInDoubt := r.wasCutShort() && !d.isCertain || r.mayMeetLeftovers && len(d.mends) == 0
	if isInDoubt {
		again, err := h.run(ctx, s, s.edits, patient)
		s.wasGreen = s.wasGreen || err == nil && len(s.edits) == 0 && again.passed()
		return again, err
	}
	for _, m := range d.mends {
		if slices.ContainsFunc(s.failedMends, func(failed Edits) bool { return maps.Equal(failed, m.edits) }) {
			continue
		} else if next, err := h.try(ctx, s, r, m, hurried); next != nil || err != nil {
			return next, err
		}
		s.failedMends = append(s.failedMends, m.edits)
	}
	if len(d.suggestions) == 0 && (r.hasLostElement() || r.isAmbiguous()) && h.lookBack(ctx, s) {
		return r, nil
	}
	if next, err := h.askModel(ctx, s, c, r, d); next != nil || err != nil {
		return next, err
	}
	s.Suggestions = append(s.Suggestions, d.suggestions...)
	switch {
	case s.isFalseGreen && d.health == finding.Regression:
		s.conclude(finding.Regression, "The test was hiding a bug, or a check that is out of date: made honest, it is red. "+d.reason)
		h.offerEdits(s, "This makes the test honest, and red.")
	case len(d.mends) > 0 && r.appFault() == "":
		s.conclude(finding.Unhealed, d.reason+" No repair of it held.")
	default:
		s.conclude(d.health, d.reason)
		h.offerEdits(s, "This mends the drift that comes before the failure.")
	}
	return nil, nil
}

func (h *healer) offerEdits(s *subject, message string) {
	if len(s.edits) > 0 && len(s.Suggestions) == 0 { // an earlier one has these edits too
		s.Suggestions = append(s.Suggestions, finding.Suggestion{Message: message, Patch: h.patch(s.edits)})
	}
}

// try runs a mend of a red run. It keeps one that takes the test further, and gives nil for any other.
func (h *healer) try(ctx context.Context, s *subject, r *run, m mend, pace pace) (*run, error) {
	attempt := finding.Attempt{By: m.by, Change: m.change}
	objection, err := h.objectionToMend(ctx, s, m)
	if err != nil || objection != "" {
		attempt.Outcome = "Refused: " + objection
		s.Attempts = append(s.Attempts, attempt)
		return nil, err
	}
	next, err := h.run(ctx, s, m.edits, pace)
	if err == nil && !m.advances(r, next) && next.mayMeetLeftovers {
		next, err = h.run(ctx, s, m.edits, patient)
	}
	if err != nil {
		return nil, err
	}
	attempt.Outcome, attempt.Evidence = next.outcome(), next.Evidence
	if s.Attempts = append(s.Attempts, attempt); !m.advances(r, next) {
		return nil, nil
	}
	s.keep(m)
	return next, nil
}

func (m mend) advances(before, after *run) bool {
	order := slices.Compare(after.reach(), before.reach())
	return after.passed() || after.Failed() && (order > 0 || order == 0 && m.isAside)
}

// adopt keeps a mend that makes a green test ask more, whatever its run shows.
func (h *healer) adopt(ctx context.Context, s *subject, m mend) (*run, error) {
	next, err := h.run(ctx, s, m.edits, hurried)
	if err != nil {
		return nil, err
	}
	s.Attempts = append(s.Attempts, finding.Attempt{By: byRules, Change: m.change, Outcome: next.outcome(), Evidence: next.Evidence})
	s.keep(m)
	return next, nil
}

// keepIfGreen runs a mend that a green test can do without, and gives nil if it does not hold.
func (h *healer) keepIfGreen(ctx context.Context, s *subject, m mend) (*run, error) {
	next, err := h.run(ctx, s, m.edits, hurried)
	if err == nil && !next.passed() && next.mayMeetLeftovers {
		next, err = h.run(ctx, s, m.edits, patient)
	}
	if err != nil {
		return nil, err
	}
	s.Attempts = append(s.Attempts, finding.Attempt{By: byRules, Change: m.change, Outcome: next.outcome(), Evidence: next.Evidence})
	if !next.passed() {
		return nil, nil
	}
	s.keep(m)
	return next, nil
}

func (s *subject) keep(m mend) {
	s.actedOn = append(s.actedOn, m.actsOn...)
	s.followsCounterpart = s.followsCounterpart || m.followsCounterpart
	s.guessesCheck = s.guessesCheck || m.guessesCheck
	s.edits, s.isGuessed, s.rewordsControl = m.edits, s.isGuessed || m.isGuessed, s.rewordsControl || m.rewordsControl
}
