package heal

import (
	"context"
	"errors"
	"slices"

	"e2e-review/scanner/finding"
)

// firstRuns runs every test as it is. If that fails for want of a setup project, it heals the setup and tries again.
func (h *healer) firstRuns(ctx context.Context) (first []*subject, runs []*run, err error) {
	first = h.undecided()
	if runs, err = h.runner.runAll(ctx, first, nil, hurried); err != nil {
		return nil, nil, err
	}
	isBlocked := slices.ContainsFunc(runs, func(r *run) bool { return r.Status == "" })
	for _, s := range h.setups {
		if !isBlocked && !s.target.IsNamed && !h.LastFailed {
			h.leftOut++
			continue
		}
		h.subjects = append(h.subjects, s)
		// What it has done to the app, were it a clean-up, must not reach other tests.
		h.blockOnError(s, errors.Join(h.healSetup(ctx, s), h.runner.close()))
	}
	base, conflicting := h.merge(h.withHealth(finding.Healed))
	for _, s := range conflicting {
		h.reject(s, overlapsAnother)
	}
	if len(base) == 0 {
		return first, runs, nil
	}
	// The setup runs as the app starts, so its repairs must be in the copy itself.
	h.runner.options.Edits = base.Bytes()
	rewordsControl := slices.ContainsFunc(h.setups, func(s *subject) bool { return s.rewordsControl })
	for _, s := range first {
		s.edits, s.rewordsControl = base, rewordsControl
		s.note("It relies on the repair of its setup.")
	}
	runs, err = h.runner.runAll(ctx, first, base, hurried)
	return first, runs, err
}

// healSetup mends only what the app's history shows, since verify cannot put a fault into a setup.
func (h *healer) healSetup(ctx context.Context, s *subject) error {
	r, err := h.run(ctx, s, nil, hurried)
	if err == nil {
		err = h.treat(ctx, s, r)
	}
	switch {
	case err != nil || s.Health != "":
		return err
	case len(s.edits) == 0:
		s.conclude(finding.Healthy, "")
		return nil
	case s.isGuessed:
		h.reject(s, "the app's history does not show it, and `verify` cannot try a setup.")
		h.offerEdits(s, "This makes the test green.")
		return nil
	}
	if _, err := h.passStaticGate(ctx, s); err != nil || s.Health != "" {
		return err
	}
	if r, err = h.run(ctx, s, s.edits, patient); err != nil {
		return err
	} else if !r.passed() {
		h.reject(s, "it was not green a second time. "+r.outcome())
		return nil
	}
	s.conclude(finding.Healed, "")
	return nil
}
