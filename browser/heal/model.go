package heal

import (
	"cmp"
	"context"
	_ "embed"
	"errors"
	"fmt"
	"slices"
	"strings"

	"e2e-review/browser/capture"
	"e2e-review/browser/playwright"
	"e2e-review/browser/steps"
	"e2e-review/llm"
	"e2e-review/scanner/finding"
	"e2e-review/scanner/model"
	"e2e-review/scanner/syntax"
)

//go:embed instructions.txt
var instructions string

// answer is all that a model can say. It has no word for a check, a mock, a script or a skip.
type answer struct {
	Verdict string         `json:"verdict"`
	Why     string         `json:"why"`
	Before  int            `json:"before"`
	After   int            `json:"after"`
	Steps   []steps.Step   `json:"steps"`
	Locator *steps.Locator `json:"locator"`
}

// askModel gives the run of the first proposal that takes the test further, or nil. It does not ask where the run
// itself shows that the app is at fault.
func (h *healer) askModel(ctx context.Context, s *subject, c *code, r *run, d diagnosis) (*run, error) {
	if h.Model == nil || r.pageAtFailure() == nil || r.appFault() != "" || len(d.suggestions) > 0 {
		return nil, nil
	}
	for s.modelCalls < h.Attempts {
		s.modelCalls++
		h.Progress("Asking a model about " + s.Title)
		var text string
		prompt := llm.Prompt{Instructions: instructions, Text: h.runner.clean(describeFailure(s, r))}
		name, err := h.Model.Ask(ctx, prompt, func(said string) error {
			if text = said; !strings.Contains(said, "{") {
				return errors.New("the answer holds no JSON object")
			}
			return nil
		})
		if err != nil {
			s.note("No model answered: " + h.runner.clean(err.Error()))
			return nil, context.Cause(ctx)
		}
		var a answer
		err = steps.Decode([]byte(text[strings.IndexByte(text, '{'):]), &a)
		if err == nil && a.Verdict == "regression" {
			s.Attempts = append(s.Attempts, finding.Attempt{By: name, Change: "None. " + a.Why, Outcome: "The test stays red."})
			return nil, nil
		}
		m := mend{by: name, change: cmp.Or(a.Why, "No reason was given."), isGuessed: true}
		if err == nil {
			m.edits, err = (&examiner{healer: h, code: c, ctx: ctx, run: r}).editsFor(a)
		}
		if err != nil {
			s.Attempts = append(s.Attempts, finding.Attempt{By: name, Change: m.change, Outcome: "Refused: " + err.Error() + "."})
		} else if next, err := h.try(ctx, s, r, m, patient); next != nil || err != nil {
			return next, err
		}
	}
	return nil, nil
}

func describeFailure(s *subject, r *run) string {
	const longestPart = 12_000
	clip := func(text string) string { return strings.ToValidUTF8(text[:min(len(text), longestPart)], "") }
	page := r.pageAtFailure()
	text := fmt.Sprintf("Title: %s\n\nSteps:\n%s\nError:\n%s\n\nPage at %s:\n%s\n",
		s.Title, clip(lines(r.steps)), clip(r.errorText()), capture.PathOf(page.URL), clip(page.Snapshot))
	for _, attempt := range s.Attempts {
		text += fmt.Sprintf("\nEarlier: %s %s\n", attempt.Change, attempt.Outcome)
	}
	return text
}

// editsFor turns an answer into edits, or says why it may not be tried.
func (x *examiner) editsFor(a answer) (Edits, error) {
	const mostSteps = 8
	switch {
	case a.Verdict != "repair":
		return nil, errors.New(`the verdict is neither "repair" nor "regression"`)
	case len(a.Steps) > mostSteps:
		return nil, fmt.Errorf("a repair has at most %d steps", mostSteps)
	}
	revision := x.revise()
	if a.Locator != nil {
		if err := x.relocate(revision, a.Locator); err != nil {
			return nil, err
		}
	}
	if len(a.Steps) > 0 {
		if err := x.insert(revision, a); err != nil {
			return nil, err
		}
	}
	edits := revision.finish()
	if edits == nil {
		return nil, errors.New("it changes nothing")
	}
	return edits, nil
}

// relocate gives a failing action another element: a field, or the only button of a form.
func (x *examiner) relocate(revision *revision, way *steps.Locator) error {
	s := x.run.failing()
	if s == nil || s.Kind != "action" || s.brokenLink() != len(s.Links)-1 || s.page == nil {
		return errors.New("only an action whose element is missing can get another locator")
	} else if err := x.admitTarget(way); err != nil {
		return err
	}
	l := s.Links[len(s.Links)-1]
	found, call := s.page.Find(way, s.scopeOf(len(s.Links)-1)), x.callAt(l.site(), l.Method)
	switch {
	case len(found) != 1:
		return fmt.Errorf("the locator finds %d elements", len(found))
	case !found[0].IsField() && !isOnlyButtonOfForm(s.page, found[0]):
		return errors.New("another control does not stand in for a missing one")
	case x.isUsedBy(model.Assertion, l, x.specs()):
		return errors.New("a check uses that locator too")
	case !hasOnlyLiterals(call):
		return errors.New("the locator is built from its callers' values")
	}
	revision.replaceCall(call, way)
	return nil
}

func isOnlyButtonOfForm(p *capture.Page, e *capture.Element) bool {
	forms := filter(p.Ancestors(e), func(around *capture.Element) bool { return around.Tag == "form" })
	return slices.Equal(filter(p.Inside(forms...), func(inner *capture.Element) bool { return inner.Role == "button" }), []*capture.Element{e})
}

func (x *examiner) insert(revision *revision, a answer) error {
	beside := x.run.step(a.Before + a.After)
	if beside == nil || a.Before != 0 && a.After != 0 {
		return errors.New(`either "before" or "after" must give the number of a step`)
	}
	statement := x.callAt(beside.site(), "").Statement()
	if !statement.Parent().Is(syntax.Block) || !statement.Enclosing(syntax.Node.IsFunction).Has(syntax.Async) {
		return errors.New("no step can be put there")
	}
	printer, hasPage := revision.printerAt(statement)
	if !hasPage {
		return errors.New("the code there has no page")
	}
	var code []string
	for _, step := range a.Steps {
		if err := x.admitStep(step); err != nil {
			return err
		}
		code = append(code, printer.Step(step))
	}
	if a.Before != 0 {
		revision.insertBefore(statement, code...)
	} else {
		revision.insertAfter(statement, code...)
	}
	return nil
}

// admitStep keeps a model from reaching what a check expects by another way than the app's own.
func (x *examiner) admitStep(step steps.Step) error {
	switch err := step.Validate(); {
	case err != nil:
		return err
	case step.Goto != "" || step.Press != nil || step.ValueFromEnv != "":
		return errors.New("a repair has no goto, press or valueFromEnv")
	case step.AcceptDialog && !x.isNewToApp("confirm("):
		return errors.New("the app's history shows no new confirm()")
	case step.AcceptDialog:
		return nil
	case x.isExpected(step.Value):
		return errors.New("it would type a value that a check expects")
	}
	return x.admitTarget(step.Target())
}

// admitTarget accepts only an element that the app has gained since the test was written.
func (x *examiner) admitTarget(way *steps.Locator) error {
	if err := way.Validate(); err != nil {
		return err
	}
	mark := cmp.Or(way.Name, way.Label, way.Placeholder, way.Text, way.TestID)
	if mark == "" || way.Frame != "" {
		return errors.New("a locator needs a name, a label, a placeholder, a text or a test id")
	} else if !x.isNewToApp(mark) {
		return fmt.Errorf("the app's history does not show that `%s` is new", mark)
	}
	// A new word may be part of an old control's name.
	page := x.run.pageAtFailure()
	for _, e := range page.Find(way, page.Elements) {
		if !slices.ContainsFunc([]string{e.Name, e.Text, e.Attributes["placeholder"], way.TestID}, x.isNewToApp) {
			return fmt.Errorf("the app's history does not show that `%s` is new", e.Name)
		}
	}
	return nil
}

func (x *examiner) isNewToApp(text string) bool {
	at := cmp.Or(x.run.FailedAt, playwright.Frame{File: x.test.Node.Path(), Line: x.test.Node.Line()})
	return x.changesSince(at.File, at.Line).Adds(text)
}

// isExpected reports whether a text has to do with one that a check looks for, and that the test does not type itself.
func (x *examiner) isExpected(text string) bool {
	var sought, typed []string
	for step := range x.test.Steps() {
		if typed = append(typed, step.Typed().Constant()); step.Is(model.Assertion, model.Wait) {
			for _, literal := range literalsIn(append([]*model.Value{step.Subject}, step.Args...)...) {
				sought = append(sought, strings.Trim(literal.Text(), "'\"`/"))
			}
		}
	}
	overlaps := func(other string) bool {
		return other != "" && (containsFold(other, text) || containsFold(text, other))
	}
	return text != "" && slices.ContainsFunc(sought, overlaps) && !slices.ContainsFunc(typed, func(own string) bool { return containsFold(own, text) })
}
