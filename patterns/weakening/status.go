package weakening

import (
	"slices"

	"e2e-review/scanner/finding"
	"e2e-review/scanner/model"
)

// failsOnStatus reports whether a request or a visit fails on an error status: in Cypress by default, in Playwright if asked.
func failsOnStatus(step *model.Step) bool {
	if step.Kind != model.Request && step.Kind != model.Navigation {
		return false
	}
	if option, _ := step.Option("failOnStatusCode"); option != nil && !option.Value.IsNullish() {
		return option.Value.Truthy() != model.No
	}
	return step.Queued
}

// statusIgnored reports a request or a visit that no longer fails on an error status.
func (r *reviewer) statusIgnored(t *trace, old *tracedStep) {
	current := old.twin
	if current == nil || !old.edited || old.IsCleanUp() {
		return
	}
	if !failsOnStatus(old.Step) || failsOnStatus(current.Step) || addressOf(old.Step) != addressOf(current.Step) {
		return
	}
	checks := slices.DeleteFunc(slices.Clone(t.after), func(m *tracedStep) bool { return !m.checksStatusOf(current.Step) })
	if slices.ContainsFunc(checks, func(m *tracedStep) bool {
		return m.twin != nil || m.requirement().shape == exactly || m.requirement().shape == anything
	}) {
		return // it still names the right status, and an edit of that is judged by itself
	}
	found, written := r.edit(proofBroadened, old, current)
	if !written {
		return
	}
	found.message = "This call accepts more than it did: with `failOnStatusCode` off, an error status no longer fails it."
	switch {
	case t.Guessed:
		found.question = testRewritten
	case len(checks) > 0:
		found.question = asStrict
	}
	if old.Run.Kind == model.Body && !slices.ContainsFunc(t.before[old.order:], func(m *tracedStep) bool { return m.Run == old.Run && m.isCheck() && m.canFail() }) {
		found.severity = finding.P0
		found.message += noProofLeft
	}
	r.report(t.Pair, found)
}

func (m *tracedStep) checksStatusOf(request *model.Step) bool {
	isStatus := func(v *model.Value) bool { return v.Text == "status" || v.Text == "ok" || v.Text == "isOkStatusCode" }
	isLaterAssertion := m.Kind == model.Assertion && m.Run == request.Run && m.After(request)
	return isLaterAssertion && m.canFail() && (m.Check == model.IsOK || m.requirement().subject.HasSource(isStatus))
}
