package heal

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"e2e-review/scanner/finding"
)

// protectOthers runs the other tests that the repairs alter. It rejects a repair that turns one of them red, or that
// turns a regression green, and reports whether there was such a repair.
func (h *healer) protectOthers(ctx context.Context, merged Edits, altered map[*subject][]Target) (hasRejected bool, err error) {
	others, err := h.othersOf(ctx, altered)
	if err != nil || len(others) == 0 {
		return false, err
	}
	runs, err := h.runner.runAll(ctx, others, merged, hurried)
	if err != nil {
		return false, err
	}
	if err := h.findFormerlyGreen(ctx, others, runs); err != nil {
		return false, err
	}
	for i, other := range others {
		harm, err := h.harmTo(ctx, other, merged, runs[i])
		if err != nil {
			return false, err
		}
		for _, s := range h.undecided() {
			if harm != "" && s != other && slices.ContainsFunc(altered[s], other.target.sameAs) {
				h.reject(s, fmt.Sprintf("it also alters `%s:%d`, %s", other.File, other.Line, harm))
				hasRejected = true
			}
		}
		if hasRejected {
			break
		}
	}
	return hasRejected, nil
}

func (t Target) sameAs(other Target) bool { return t.Spec == other.Spec && t.Index == other.Index }

// othersOf gives the tests that the undecided repairs alter, but for those that have a repair of their own under trial.
func (h *healer) othersOf(ctx context.Context, altered map[*subject][]Target) (others []*subject, err error) {
	var targets []Target
	for _, s := range h.undecided() {
		for _, target := range altered[s] {
			if !slices.Contains(targets, target) {
				targets = append(targets, target)
				h.runner.include(target.Spec, cmp.Or(h.Config, h.saved.Suite.Config(target.Spec)))
			}
		}
	}
	for _, target := range targets {
		plan, err := h.planOf(h.saved, target)
		if err != nil {
			return nil, err
		} else if plan.Refusal != "" {
			continue
		}
		listed, err := h.runner.testsOf(ctx, target.Spec)
		if err != nil {
			return nil, fmt.Errorf("`%s` uses a repaired helper, and %w", target.Spec, err)
		}
		for _, test := range filter(listed, plan.Declares) {
			other := &subject{Healing: finding.Healing{TestRef: plan.Test}, target: target, test: test, folder: "others"}
			if known := slices.IndexFunc(h.subjects, func(s *subject) bool { return s.test.ID == test.ID && s.target.sameAs(target) }); known >= 0 {
				other = h.subjects[known]
			}
			if isUnderTrial := other.Health == "" && len(other.edits) > 0; !isUnderTrial && !test.IsSetup {
				others = append(others, other)
			}
		}
	}
	return others, nil
}

// findFormerlyGreen runs, without the repairs, those other tests that are red with them and have not run before.
func (h *healer) findFormerlyGreen(ctx context.Context, others []*subject, runs []*run) error {
	var unknown []*subject
	for i, other := range others {
		if !runs[i].passed() && !slices.Contains(h.subjects, other) {
			unknown = append(unknown, other)
		}
	}
	if len(unknown) == 0 {
		return nil
	} else if err := h.runner.refresh(); err != nil {
		return err
	}
	before, err := h.runner.runAll(ctx, unknown, nil, hurried)
	for i, r := range before {
		unknown[i].wasGreen = r.passed()
	}
	return err
}

// harmTo says what the repairs do to another test, or gives "".
func (h *healer) harmTo(ctx context.Context, other *subject, merged Edits, r *run) (string, error) {
	wasGreen := other.wasGreen || other.Health == finding.Healed
	switch {
	case r.passed() && other.Health == finding.Regression && !wasGreen:
		return "whose regression it would hide.", nil
	case r.passed() || !wasGreen:
		return "", nil
	}
	again, err := h.runner.runAll(ctx, []*subject{other}, merged, patient)
	if err != nil || again[0].passed() {
		return "", err
	}
	return "which was green. " + again[0].outcome(), nil
}
