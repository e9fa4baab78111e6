package heal

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"e2e-review/browser/playwright"
	"e2e-review/scanner/finding"
	"e2e-review/scanner/fix"
	"e2e-review/scanner/model"
	"e2e-review/scanner/syntax"
)

// isFalseGreen reports whether a finding proves that the test cannot fail, or that one of its own checks cannot.
func (c *code) isFalseGreen() bool {
	return slices.ContainsFunc(c.findings(), func(f finding.Finding) bool {
		leavesNoProof := slices.ContainsFunc(f.FalseGreen(), c.isOwn) || f.ID == "#5d"
		return f.Verdict == finding.Confirmed && f.ID != "#7" && (leavesNoProof || c.isIdleCheck(f))
	})
}

// isIdleCheck reports whether a finding is about a check in the test's own body that may do nothing, and can be repaired.
func (c *code) isIdleCheck(f finding.Finding) bool {
	return f.Severity == finding.P0 && c.isInBody(f) && c.isWorthRepairing(f)
}

func (c *code) isInBody(f finding.Finding) bool {
	return spansLine(c.test.Body.Function, playwright.Frame{File: f.File, Line: f.Line})
}

// removeEscapes makes the repairs that the patterns know: those of what keeps the test from failing, and then those
// that make its own checks retry. The mend has no edits if there is none.
func (h *healer) removeEscapes(ctx context.Context, s *subject, c *code) (m mend, err error) {
	const mostRepairs = 30
	var titles []string
	original := c.test
	for range mostRepairs {
		edits, title, err := h.nextRepair(c)
		if err != nil {
			return m, err
		} else if edits == nil {
			break
		}
		if m.edits = edits; !slices.Contains(titles, title) {
			titles = append(titles, title)
		}
		if c, err = h.codeOf(ctx, s, m.edits); err != nil {
			return m, err
		}
	}
	m.change = strings.Join(titles, " ")
	m.guessesCheck = slices.ContainsFunc(newChecks(original, c.test), func(check *model.Step) bool {
		wasWritten := original.HasStep(func(old *model.Step) bool { return old.Key() == check.Key() })
		isGuard := slices.ContainsFunc(workingChecks(c.test), func(later *model.Step) bool { return later.After(check) && !isLoose(later) })
		return !wasWritten && isLoose(check) && !isGuard && !c.preparesAction(check)
	})
	return m, nil
}

// nextRepair gives no edits if there is none.
func (h *healer) nextRepair(c *code) (edits Edits, title string, err error) {
	for _, f := range c.findings() {
		if c.isWorthRepairing(f) {
			text, _, err := fix.Apply([]finding.Finding{f})
			return c.edits.with(f.File, text), fmt.Sprintf("%s (%s).", f.Repair.Title, f.ID), err
		}
	}
	for step := range c.test.Steps() {
		if step.Kind != model.Assertion {
			continue
		} else if edits := c.comparingInMatcher(step); edits != nil {
			return edits, "Let the matcher compare.", nil
		} else if f, isEvaded := c.evasionOf(step); isEvaded {
			if plan := h.project.Expose(step); plan != nil && plan.Draft() != nil && c.isTestCode(plan.Draft().File) {
				file, err := c.Files.Open(plan.Draft().File)
				if err != nil {
					return nil, "", err
				}
				return c.edits.with(file.Path, plan.Draft().Apply(file.Text)), fmt.Sprintf("%s (%s).", plan.Title, f.ID), nil
			}
		}
	}
	return nil, "", nil
}

// evasionOf gives the finding that a helper's check is swallowed or may be skipped.
func (c *code) evasionOf(check *model.Step) (finding.Finding, bool) {
	for _, f := range c.findings() {
		if (f.ID == "#3" || f.ID == "#5a") && check.Site() != check && spansLine(check.Node, playwright.Frame{File: f.File, Line: f.Line}) {
			return f, true
		}
	}
	return finding.Finding{}, false
}

// comparingInMatcher turns the test's own `expect(a === b).toBe(true)` into `expect(a).toBe(b)`, which can be made to retry.
func (c *code) comparingInMatcher(check *model.Step) Edits {
	call := check.Node
	comparison, revision := call.Receiver().Argument(0).Unwrap(), c.revise()
	wantsTrue := check.Name == "toBeTruthy" || check.Name == "toBe" && call.Argument(0).Is(syntax.True)
	if check.Site() == check && wantsTrue && !check.Negated && comparison.Is(syntax.Binary) && comparison.Operator() == "===" {
		revision.at(call).ReplaceNode(comparison, comparison.Field(syntax.FieldLeft).Text())
		revision.at(call).Replace(call.NameNode().Span().Start, call.Span().End, "toBe("+comparison.Field(syntax.FieldRight).Text()+")")
	}
	return revision.finish()
}

func (c *code) isWorthRepairing(f finding.Finding) bool {
	return f.Repair != nil && f.ID != "#7" && !c.guessesAgainstTitle(f) && (c.isInBody(f) || f.Severity == finding.P0 && f.Verdict == finding.Confirmed || f.ID == "#15")
}

// guessesAgainstTitle reports whether a repair would require an element that the code only names, although the title
// says that something goes. A run must show which it is.
func (c *code) guessesAgainstTitle(f finding.Finding) bool {
	guessesPresence := slices.Contains([]string{"#4f", "#8a", "#8b"}, f.ID) || f.ID == "#4a" && !strings.Contains(f.Repair.Title, "||")
	return guessesPresence && (c.test.Promise().Promises("delete") || c.test.Promise().Promises("close"))
}

// strengthen gives a test that verify has not passed its next repair, or concludes it.
func (h *healer) strengthen(ctx context.Context, s *subject) error {
	c, err := h.codeOf(ctx, s, s.edits)
	if err != nil {
		return err
	}
	if r, err := h.enableChecks(ctx, s, c); err != nil {
		return err
	} else if r != nil {
		return h.treat(ctx, s, r)
	}
	var m mend
	if !s.hasNewChecks {
		s.hasNewChecks = true
		m, err = h.addChecks(ctx, s, c)
	}
	switch {
	case err != nil || s.Health != "":
		return err
	case m.edits == nil:
		h.giveUpOnProof(s)
		return nil
	}
	r, err := h.adopt(ctx, s, m)
	if err == nil && r.Failed() && r.mayMeetLeftovers {
		r, err = h.run(ctx, s, s.edits, patient)
	}
	if err != nil {
		return err
	} else if r.Failed() { // what we wrote ourselves says nothing against the app
		h.reject(s, "what the page showed once does not hold. "+r.outcome())
		return nil
	}
	return h.treat(ctx, s, r)
}

func (h *healer) giveUpOnProof(s *subject) {
	why := s.verification.Reason
	for _, check := range s.verification.Checks {
		if check.Outcome == finding.Unnoticed {
			why = check.Message
		}
	}
	s.conclude(finding.Unhealed, strings.TrimSpace("No repair makes this green test notice that its feature breaks. "+why))
	h.offerEdits(s, "This keeps the test green, and is not proof enough.")
}
