package heal

import (
	"slices"
	"strings"

	"e2e-review/browser/capture"
	"e2e-review/browser/heal/history"
	"e2e-review/scanner/model"
)

// A look-alike seldom gets a test past an action's outcome, or past a check of its content. But any element satisfies a
// check that one is there, so such a check is led to another only on better evidence.

// preparesAction reports whether a check comes before what its test is about.
func (c *code) preparesAction(check *model.Step) bool {
	action := c.test.TitleAction()
	return action != nil && check != nil && (check.Run != c.test.Body || action.After(check))
}

// takesAnyElement reports whether the failing step is an outcome that would hold of a look-alike too.
func (q *search) takesAnyElement() bool {
	asksNoContent := strings.HasPrefix(q.step.Method, "to.be.") || strings.HasPrefix(q.step.Method, "waitFor") ||
		slices.Contains([]string{"to.have.count", "isVisible", "count"}, q.step.Method)
	return q.isFinal && asksNoContent && !q.preparesAction(q.failedCheck())
}

// isLookAlike reports whether a control says and does something else, or more has changed of an element than the name
// that such a step finds it by.
func (q *search) isLookAlike(c candidate) bool {
	saysOtherwise := c.fate.HasChangedMore || c.isWording && history.Likeness(c.from, c.to) == 0
	if saysOtherwise && q.hasNewHandler(c.elements[0], q.changesFor(q.link, c.term)) {
		return true
	} else if !q.takesAnyElement() {
		return false
	}
	was, _ := q.formerMatches()
	if len(was) == 0 || c.isWording {
		q.wantsFormer = !c.isWording
		return c.fate.HasChangedMore
	}
	return !slices.ContainsFunc(c.elements, func(now *capture.Element) bool { return saysTheSame(was[0], now) })
}

func (q *search) hasNewHandler(e *capture.Element, changes history.Changes) bool {
	return e.IsControl() && changes.GivesNewHandler(append(q.step.page.Names(e), e.Text))
}

func saysTheSame(old, now *capture.Element) bool {
	const alike = 0.5
	before, after := old.Label+" "+old.Text, now.Label+" "+now.Text
	return before == after || history.Likeness(before, after) >= alike
}

// isLandmark reports whether a check only finds its way by the fixed wording of a control or a heading, in a test that
// is about something else.
func (q *search) isLandmark(c candidate) bool {
	check := q.failedCheck()
	switch {
	case check == nil || !check.IsMerePresence() || !q.isFinal:
		return false
	case !c.isWording || !c.fate.IsFixed:
		return false
	case q.losesTopic(c.swap) || capture.IsBadNews(c.to):
		return false
	case !q.isControl(c.elements) && c.elements[len(c.elements)-1].Role != "heading":
		return false
	case q.preparesAction(check):
		return true
	}
	isSignOfOutcome := q.test.TitleAction() != nil && q.isControl(c.elements)
	return !q.test.Promise().PromisesSight() && (isSignOfOutcome || q.test.ProofWithout(check) != nil)
}
