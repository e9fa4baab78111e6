package heal

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"e2e-review/browser/verify"
	"e2e-review/scanner/finding"
)

// objectionToMend says why a repair of a red test may not be tried, or gives "".
func (h *healer) objectionToMend(ctx context.Context, s *subject, m mend) (string, error) {
	before, err := h.codeOf(ctx, s, s.edits)
	if err != nil {
		return "", err
	}
	after, err := h.codeOf(ctx, s, m.edits)
	if err != nil {
		return "", err
	}
	if !slices.Equal(expectations(before.test), expectations(after.test)) {
		return "it would change a value that the test expects.", nil
	}
	objection, _, err := h.objectionTo(ctx, m.edits, s.rewordsControl || m.rewordsControl)
	return objection, err
}

// objectionTo is the static gate. It also gives the specs that the edits alter.
func (h *healer) objectionTo(ctx context.Context, edits Edits, rewordsControl bool) (objection string, specs []string, err error) {
	review, err := h.project.Review(ctx, edits)
	if err != nil {
		return "", nil, err
	} else if review.Gap != "" {
		return "its review is incomplete: " + review.Gap, nil, nil
	}
	// The review cannot know that a control's new name finds the same control.
	onlyRewords := false
	if rewordsControl {
		if onlyRewords, err = h.keepsExpectations(ctx, edits, review.Specs); err != nil {
			return "", nil, err
		}
	}
	for _, f := range review.Added {
		// An old finding on an edited line has other code, and so counts as mended and added.
		old := slices.IndexFunc(review.Mended, func(gone finding.Finding) bool {
			return gone.ID == f.ID && gone.File == f.File && gone.Verdict == f.Verdict
		})
		switch {
		case old >= 0:
			review.Mended = slices.Delete(review.Mended, old, old+1)
		case onlyRewords && (f.ID == "W2" || f.ID == "W4"):
		case strings.HasPrefix(f.ID, "W") || f.Severity == finding.P0 && f.Verdict == finding.Confirmed:
			return fmt.Sprintf("it would add %s at `%s:%d`. %s", f.ID, f.File, f.Line, f.Message), nil, nil
		}
	}
	return "", review.Specs, nil
}

func (h *healer) keepsExpectations(ctx context.Context, edits Edits, specs []string) (bool, error) {
	keeps := true
	err := h.compareTests(ctx, edits, specs, func(_ Target, before, after *code) {
		now := expectations(after.test)
		keeps = keeps && !slices.ContainsFunc(expectations(before.test), func(old string) bool { return !slices.Contains(now, old) })
	})
	return keeps, err
}

// compareTests visits each test of some specs that some edits alter.
func (h *healer) compareTests(ctx context.Context, edits Edits, specs []string, visit func(target Target, before, after *code)) error {
	if len(specs) == 0 {
		return nil
	}
	edited, err := h.project.Open(ctx, edits, specs)
	if err != nil {
		return err
	}
	for _, spec := range specs {
		before, err := h.saved.Analyze(spec)
		if err != nil {
			return err
		}
		after, err := edited.Analyze(spec)
		if err != nil || len(after.Tests) != len(before.Tests) {
			return cmp.Or(err, fmt.Errorf("a repair has changed which tests `%s` has", spec))
		}
		for i, test := range before.Tests {
			if verify.Digest(test) != verify.Digest(after.Tests[i]) {
				visit(Target{Spec: spec, Index: i}, &code{Source: h.saved, test: test}, &code{Source: edited, test: after.Tests[i]})
			}
		}
	}
	return nil
}

// prove takes the green tests through the gates. Those that it leaves undecided need a stronger proof.
func (h *healer) prove(ctx context.Context) error {
	altered := map[*subject][]Target{}
	for _, s := range h.undecided() {
		var err error
		if altered[s], err = h.passStaticGate(ctx, s); err != nil {
			return err
		}
	}
	for {
		merged, conflicting := h.merge(slices.Concat(h.withHealth(finding.Healed), h.undecided()))
		for _, s := range conflicting {
			h.reject(s, overlapsAnother)
		}
		if hasRejected, err := h.protectOthers(ctx, merged, altered); err != nil {
			return err
		} else if !hasRejected {
			return h.verify(ctx, merged)
		}
	}
}

const overlapsAnother = "it overlaps the repair of another test. Run `heal` again."

// passStaticGate gives the tests that a test's repairs alter, or rejects those repairs.
func (h *healer) passStaticGate(ctx context.Context, s *subject) (altered []Target, err error) {
	if len(s.edits) == 0 {
		return nil, nil
	}
	objection, specs, err := h.objectionTo(ctx, s.edits, s.rewordsControl)
	if err != nil {
		return nil, err
	} else if objection != "" {
		h.reject(s, objection)
	}
	err = h.compareTests(ctx, s.edits, specs, func(target Target, _, _ *code) { altered = append(altered, target) })
	return altered, err
}

func (h *healer) reject(s *subject, objection string) {
	s.conclude(finding.Unhealed, "The repair was not kept: "+objection)
}

// verify decides on each test by what faults show of it. Its first run is also a repair's second, in a fresh copy.
func (h *healer) verify(ctx context.Context, merged Edits) error {
	subjects := filter(h.undecided(), func(s *subject) bool { return len(s.edits) > 0 || !s.isFalseGreen })
	if len(subjects) == 0 {
		return nil
	}
	edited, err := h.project.Open(ctx, merged, h.specs())
	if err != nil {
		return err
	}
	plans, ordered := map[Target]*verify.Plan{}, []*verify.Plan{}
	for _, s := range subjects {
		if plans[s.target] == nil {
			if plans[s.target], err = h.planOf(edited, s.target); err != nil {
				return err
			}
			ordered = append(ordered, plans[s.target])
		}
	}
	options := h.Options.Options
	options.Edits = merged.Bytes()
	if err := h.runner.close(); err != nil { // its app holds the port
		return err
	}
	result, err := verify.Run(ctx, ordered, options)
	if err = cmp.Or(context.Cause(ctx), err); err != nil {
		return err
	}
	for _, s := range subjects {
		s.verification = finding.Verification{Status: finding.Blocked, Reason: "It was left out."}
		for _, v := range result.Tests {
			if v.DeclaredAt(plans[s.target].Test) && (v.Title == s.Title || v.FirstRun == nil) {
				s.verification = v
			}
		}
		test, err := edited.test(s.target)
		if err != nil {
			return err
		}
		h.decide(s, &code{Source: edited, test: test})
	}
	return nil
}

func (h *healer) decide(s *subject, c *code) {
	v := s.verification
	isGreenAgain := v.FirstRun != nil && v.FirstRun.Result == "passed"
	mustPass := s.isFalseGreen || s.isGuessed
	switch {
	case v.Status == finding.Failed:
		s.isFalseGreen = true
		s.isSuspect = s.isSuspect && len(s.edits) > 0
	case len(s.edits) == 0 && c.mayBeFalseGreen(v):
		s.isFalseGreen, s.isSuspect = true, true
	case len(s.edits) == 0 && v.Status == finding.Blocked:
		s.conclude(finding.Untried, "The test is green, and `verify` could not try it. "+v.Reason)
	case len(s.edits) == 0:
		s.conclude(finding.Healthy, "")
	case !isGreenAgain:
		h.reject(s, "it was not green a second time. "+v.Reason)
	case v.Status == finding.Passed || !mustPass:
		s.conclude(finding.Healed, "")
	case !s.isFalseGreen:
		h.reject(s, "the app's history does not show it, and `verify` does not pass the test. "+v.Reason)
		h.offerEdits(s, "This makes the test green.")
	}
	if v.Status != finding.Passed && (s.Health == finding.Healthy || s.Health == finding.Healed) {
		s.note("`verify` could not show that the test notices a fault. " + v.Reason)
	}
}
