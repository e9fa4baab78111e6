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

// observation is what two runs of a test agree on.
type observation struct {
	trouble     string
	effects     []capture.Effect
	values      []capture.Effect
	survivors   []capture.Effect
	write       *steps.Request
	sharpenings []sharpening
}

// addChecks watches the title's action in two runs, and asserts what it did in both. It concludes a test whose
// action goes wrong, since a check of that would enshrine the bug.
func (h *healer) addChecks(ctx context.Context, s *subject, c *code) (mend, error) {
	action := c.mainAction()
	if action == nil {
		return mend{}, nil
	}
	seen, err := h.observe(ctx, s, c, action)
	if err != nil || seen.trouble != "" && s.isSuspect {
		return mend{}, err
	} else if seen.trouble != "" {
		s.conclude(finding.Regression, "The test was hiding a bug: it passes though its action goes wrong. "+seen.trouble)
		return mend{}, nil
	}
	switch {
	case s.missesOnlyWrites() && seen.write != nil:
		seen.effects = nil
	case s.verification.Status == finding.Passed && c.uncheckedEnd() == nil: // it lacks no more than a check of its data
		seen.effects, seen.write = filter(seen.effects, c.isAboutOwnData), nil
		seen.effects = c.chosen(action, seen)
	default:
		seen.effects = c.chosen(action, seen)
	}
	return c.asserting(action, seen), nil
}

func (h *healer) observe(ctx context.Context, s *subject, c *code, action *model.Step) (seen observation, err error) {
	statement, watched := action.Site().Node.Statement(), c.revise()
	variables := variablesBefore(statement)
	before, after := "await e2eReviewObserve('before', { "+strings.Join(variables, ", ")+" }); ", "await e2eReviewObserve('after');"
	isLook := action.Is(model.Read, model.Assertion)
	if isLook {
		watched.at(statement).Insert(statement.Span().Start, before+after)
	} else {
		watched.at(statement).Insert(statement.Span().Start, before)
		watched.at(statement).Insert(lastOf(action).Span().End, "; "+after)
	}
	var first *run
	// The second run meets the first one's data, so that a total which depends on other tests is not asserted. If that
	// leaves nothing, as where the test adds what is then there already, it is made again in a fresh copy.
	for _, pace := range []pace{patient, inUsedCopy, patient} {
		r, err := h.run(ctx, s, watched.finish(), pace)
		if isUnseen := err != nil || r.before == nil || r.after == nil; isUnseen && (err != nil || pace == patient) {
			return observation{}, err
		} else if isUnseen {
			continue
		}
		if isLook { // all that the page shows is news, as after a navigation
			r.before = &capture.Page{URL: r.after.URL}
		}
		if r.markVariables(variables); first == nil {
			first, s.Evidence = r, r.Evidence
			continue
		}
		w := first.watched()
		w.Entered = namedBy(c.test, variables)
		seen.trouble, seen.effects, seen.write = w.Changes(c.test, h.runner.clean, r.watched())
		seen.values, seen.survivors = w.Values(c.test, h.runner.clean, r.watched()), w.Survivors(h.runner.clean, r.watched())
		if seen.sharpenings = c.sharpenings(first, r, h.runner.clean); isLook {
			seen.trouble = "" // no action has caused it
		}
		if seen.trouble != "" || len(seen.effects)+len(seen.sharpenings) > 0 || !r.mayMeetLeftovers {
			break
		}
	}
	return seen, nil
}

// namedBy gives the texts by which a test knows its data: its variables, what it types, and what it acts on.
func namedBy(test *model.Test, variables []string) (texts []string) {
	for _, name := range variables {
		texts = append(texts, markOf(name))
	}
	for _, action := range test.Actions() {
		texts = append(append(texts, action.Typed().Constant()), action.SoughtTexts()...)
	}
	return filter(texts, func(text string) bool { return text != "" })
}

func (r *run) watched() capture.Watched {
	w := capture.Watched{Before: r.before, AtGesture: r.atGesture, After: r.after, Sent: r.between}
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

// mainAction gives the test's unchecked end, its title's action, its last navigation or else its first look, if
// code can be put around it.
func (c *code) mainAction() *model.Step {
	action := cmp.Or(c.uncheckedEnd(), c.test.TitleAction())
	if opened := model.Select(c.test.Body.Steps, model.OfKind(model.Navigation)); action == nil && len(opened) > 0 {
		action = opened[len(opened)-1]
	}
	if action == nil || action.Run != c.test.Body {
		if action = cmp.Or(append(c.looseLooks(), model.Select(c.test.Body.Steps, model.OfKind(model.Assertion))...)...); action == nil || !c.opensPage() {
			return nil
		}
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
func (c *code) asserting(action *model.Step, seen observation) mend {
	statement, revision := action.Site().Node.Statement(), c.revise()
	effects, write := seen.effects, seen.write
	printer, hasPage := revision.printerAt(statement)
	if !hasPage || len(effects)+len(seen.sharpenings) == 0 && write == nil || !revision.importExpect(statement) {
		return mend{}
	}
	var before, after, changes []string
	for _, e := range effects {
		if e.Before != nil {
			before = append(before, withVariables(printer.Check(*e.Before)))
		}
		if isSaid := func(s sharpening) bool { return s.check.Kind == e.After.Kind && s.check.Value == e.After.Value }; !slices.ContainsFunc(seen.sharpenings, isSaid) {
			after, changes = append(after, withVariables(printer.Check(e.After))), []string{"Assert what the action changes on the page."}
		}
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
	idle := idleStatements(action, len(effects)+len(seen.sharpenings) > 0 && lastOf(action) == statement)
	for _, each := range seen.sharpenings {
		look := each.look.Node.Statement()
		if index := slices.Index(idle, look); index >= 0 {
			revision.at(look).ReplaceNode(look, each.code(printer))
			idle = slices.Delete(idle, index, index+1)
		} else {
			revision.insertAfter(look, each.code(printer))
		}
		changes = append(changes, "Assert what `"+locatorCode(each.look)+"` shows.")
	}
	for _, each := range idle {
		revision.at(each).Remove(each)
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
