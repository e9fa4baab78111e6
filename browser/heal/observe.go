package heal

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"e2e-review/browser/capture"
	"e2e-review/browser/steps"
	"e2e-review/scanner/finding"
	"e2e-review/scanner/model"
	"e2e-review/scanner/resolve"
	"e2e-review/scanner/syntax"
)

// addChecks watches the title's action in two runs, and asserts what it did in both. It concludes a test whose
// action goes wrong, since a check of that would enshrine the bug.
func (h *healer) addChecks(ctx context.Context, s *subject, c *code) (mend, error) {
	action := c.mainAction()
	if action == nil {
		return mend{}, nil
	}
	statement, watched := action.Site().Node.Statement(), c.revise()
	variables := variablesBefore(statement)
	watched.at(statement).Insert(statement.Span().Start, "await e2eReviewObserve('before', { "+strings.Join(variables, ", ")+" }); ")
	watched.at(statement).Insert(lastOf(action).Span().End, "; await e2eReviewObserve('after');")
	var runs []capture.Watched
	var trouble string
	var effects []capture.Effect
	var write *steps.Request
	// The second run meets the first one's data, so that a total which depends on other tests is not asserted. If that
	// leaves nothing, as where the test adds what is then there already, it is made again in a fresh copy.
	for i, pace := range []pace{patient, inUsedCopy, patient} {
		r, err := h.run(ctx, s, watched.finish(), pace)
		if err != nil {
			return mend{}, err
		} else if r.before == nil || r.after == nil {
			if pace == inUsedCopy {
				continue
			}
			return mend{}, nil
		}
		r.markVariables(variables)
		if runs = append(runs[:min(len(runs), 1)], r.watched()); i == 0 {
			s.Evidence = r.Evidence
			continue
		}
		trouble, effects, write = runs[0].Changes(c.test, h.runner.clean, runs[1])
		if trouble != "" || len(effects) > 0 || !r.mayMeetLeftovers {
			break
		}
	}
	if trouble != "" && s.isSuspect {
		return mend{}, nil
	} else if trouble != "" {
		s.conclude(finding.Regression, "The test was hiding a bug: it passes though its action goes wrong. "+trouble)
		return mend{}, nil
	}
	if action.Kind == model.Navigation {
		effects = filter(effects, func(e capture.Effect) bool { return e.RelevanceTo(c.test) > 0 && e.After.Kind != steps.URL })
	}
	effects = append(filter(effects, usesVariable), slices.DeleteFunc(effects, usesVariable)...)
	if s.missesOnlyWrites() && write != nil {
		effects = nil
	}
	return c.asserting(action, effects, write), nil
}

func (r *run) watched() capture.Watched {
	w := capture.Watched{Before: r.before, After: r.after, Sent: r.between}
	for _, m := range r.console {
		if m.Type == "uncaught" {
			w.Thrown = append(w.Thrown, m.Text)
		}
	}
	return w
}

// missesOnlyWrites reports whether verify found the test's checks of the page good, and only its writes unchecked.
func (s *subject) missesOnlyWrites() bool {
	missed := filter(s.verification.Checks, func(check finding.Check) bool { return check.Outcome == finding.Unnoticed })
	return len(missed) > 0 && !slices.ContainsFunc(missed, func(check finding.Check) bool { return check.ID != "V4" })
}

// mainAction gives the test's unchecked end, its title's action or else its last navigation, if code can be put around it.
func (c *code) mainAction() *model.Step {
	action := cmp.Or(c.uncheckedEnd(), c.test.TitleAction())
	if opened := model.Select(c.test.Body.Steps, model.OfKind(model.Navigation)); action == nil && len(opened) > 0 {
		action = opened[len(opened)-1]
	}
	if action == nil || action.Run != c.test.Body {
		return nil
	}
	statement := action.Site().Node.Statement()
	if !statement.Parent().Is(syntax.Block) || !statement.Enclosing(syntax.Node.IsFunction).Has(syntax.Async) {
		return nil
	}
	return action
}

// lastOf gives the statement after which an action's effects are checked: a reload that follows it, since the test is
// then about what lasts, or else its own.
func lastOf(action *model.Step) syntax.Node {
	statement := action.Site().Node.Statement()
	for _, step := range action.Following() {
		if later := step.Site().Node.Statement(); step.Name == "reload" && later.Parent() == statement.Parent() {
			return later
		}
	}
	return statement
}

// asserting puts the checks around an action. They take the place of a sleep after it, and of checks that cannot fail.
func (c *code) asserting(action *model.Step, effects []capture.Effect, write *steps.Request) mend {
	const mostEffects = 3
	statement, revision := action.Site().Node.Statement(), c.revise()
	printer, hasPage := revision.printerAt(statement)
	if !hasPage || len(effects) == 0 && write == nil || !revision.importExpect(statement) {
		return mend{}
	}
	var before, after, changes []string
	for _, e := range effects[:min(len(effects), mostEffects)] {
		if e.Before != nil {
			before = append(before, withVariables(printer.Check(*e.Before)))
		}
		after, changes = append(after, withVariables(printer.Check(e.After))), []string{"Assert what the action changes on the page."}
	}
	if write != nil {
		variable := "answered"
		for i := 2; resolve.Mentions(c.test.Body.Function, variable).Exists(); i++ {
			variable = fmt.Sprint("answered", i)
		}
		wait, check := printer.Response(*write, variable)
		before = append(before, wait)
		revision.insertAfter(statement, check)
		changes = append(changes, fmt.Sprintf("Wait for `%s %s`, and check its answer.", write.Method, write.Path))
	}
	revision.insertBefore(statement, before...)
	revision.insertAfter(lastOf(action), after...)
	for _, idle := range idleStatements(action, len(effects) > 0 && lastOf(action) == statement) {
		revision.at(idle).Remove(idle)
	}
	return mend{change: strings.Join(changes, " "), edits: revision.finish()}
}

// idleStatements gives the assertions after an action that hold whatever the app does, and the sleep that only waited
// for the action's effect.
func idleStatements(action *model.Step, isEffectAwaited bool) (idle []syntax.Node) {
	for _, step := range action.Following() {
		statement := step.Node.Statement()
		isOwn := step.Site() == step && statement.Is(syntax.ExpressionStatement) && statement.Parent().Is(syntax.Block)
		isVacuous := step.Kind == model.Assertion && step.Outcome() == model.Yes
		isWaitForEffect := step.Kind == model.Sleep && isEffectAwaited && statement == action.Site().Node.Statement().Next()
		if isOwn && (isVacuous || isWaitForEffect) && !slices.Contains(idle, statement) {
			idle = append(idle, statement)
		}
	}
	return idle
}

// importExpect reports whether a file has `expect`, and adds it beside the import of `test` if not.
func (r *revision) importExpect(in syntax.Node) bool {
	module, err := r.Module(in.Path())
	if err != nil {
		return false
	} else if resolve.Mentions(module.Tree.Root(), "expect").Exists() {
		return true
	}
	test := module.Imports["test"]
	printer, declaration := steps.PrinterFor(module.Tree), test.Node.Enclosing(func(n syntax.Node) bool { return n.Is(syntax.Import) })
	switch {
	case test.Specifier == "@playwright/test" && test.Node.Exists():
		r.at(in).Insert(test.Node.Span().End, ", expect")
	case declaration.Exists(): // of the project's own fixtures
		r.insertAfter(declaration, printer.Statement("import { expect } from "+printer.Text("@playwright/test")))
	default:
		return false
	}
	return true
}
