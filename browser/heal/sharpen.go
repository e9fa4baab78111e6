package heal

import (
	"slices"
	"strings"

	"e2e-review/browser/capture"
	"e2e-review/browser/playwright"
	"e2e-review/browser/steps"
	"e2e-review/scanner/model"
	"e2e-review/scanner/syntax"
)

// A test that reads an element and accepts whatever it gets has still said where its outcome is. A run shows what is there.

// sharpening is the check that such a look lacks. Its locator is the look's own.
type sharpening struct {
	look  *model.Step
	check steps.Check
	texts []string // of a list, in their order; they take the place of its count
}

// kindsOfLook gives what a read or a matcher is about.
var kindsOfLook = map[string]steps.Kind{
	"textContent": steps.Text, "innerText": steps.Text, "toHaveText": steps.Text, "toContainText": steps.Text, "toBeEmpty": steps.Text,
	"inputValue": steps.Value, "toHaveValue": steps.Value,
	"count": steps.Count, "all": steps.Count, "allTextContents": steps.Count, "allInnerTexts": steps.Count, "toHaveCount": steps.Count,
}

// looseLooks gives the test's own last look, after its last action, at each element of which no check asks anything in particular.
func (c *code) looseLooks() (looks []*model.Step) {
	exact := filter(workingChecks(c.test), func(check *model.Step) bool { return !isLoose(check) })
	for _, step := range c.test.Body.Steps {
		isAboutIt := func(other *model.Step) bool {
			return model.SameElement(other.Observed(), step.Element()) || other.Subject.HasSource(func(v *model.Value) bool { return v.Step == step })
		}
		switch {
		case step.Is(model.Action, model.Navigation) && !step.IsCleanUp():
			looks = nil
		case kindsOfLook[step.Name] == "" || step.Element() == nil || step.Site() != step || locatorCode(step) == "":
		case step.Node.Statement().Parent() != c.test.Body.Root().Target.Field(syntax.FieldBody):
		case !slices.ContainsFunc(exact, isAboutIt):
			looks = append(slices.DeleteFunc(looks, isAboutIt), step)
		}
	}
	return looks
}

// isLoose reports whether a check holds of nearly any text or number.
func isLoose(check *model.Step) bool {
	wantsSome := check.Negated && (check.Name == "toBeEmpty" || check.Name == "toBeNull" || check.Arg(0).IsNumber(0) || check.Arg(0).Describe() == `""`)
	acceptsAny := check.Arg(0) != nil && check.Arg(0).Is(model.Regexp) && check.Arg(0).MatchesAnything()
	isOfType := check.SubjectNode().Unwrap().Is(syntax.Unary)
	return check.IsVague() || check.Check == model.AtLeast || check.Check == model.Above && check.Arg(0).IsNumber(0) || wantsSome || acceptsAny || isOfType || check.Name == "toBeDefined" || check.Name == "toBeTruthy"
}

// locatorCode gives the expression for the element of a read or an assertion, or "".
func locatorCode(look *model.Step) string {
	switch {
	case look.Kind == model.Assertion:
		return look.SubjectNode().Text()
	case look.Kind != model.Read:
		return ""
	case look.Subject.Is(model.Page):
		return look.Node.Receiver().Text() + ".locator(" + look.Node.Argument(0).Text() + ")"
	}
	return look.Node.Receiver().Text()
}

// sharpenings gives a check of what each loose look has found in both of two runs.
func (c *code) sharpenings(first, second *run, clean func(string) string) (all []sharpening) {
	for _, look := range c.looseLooks() {
		check, isFit := capture.CheckOf(kindsOfLook[look.Name], first.foundBy(look))
		again, isFitAgain := capture.CheckOf(kindsOfLook[look.Name], second.foundBy(look))
		isBadNews := capture.NamesTrouble(check.Value) && !capture.IsBadNews(c.test.Title)
		if isFit && isFitAgain && check == again && clean(check.Value) == check.Value && !isBadNews {
			all = append(all, sharpening{look, check, steadyTexts(look, first, second, clean)})
		}
	}
	return all
}

func listsTexts(look *model.Step) bool {
	return look.Name == "allTextContents" || look.Name == "allInnerTexts"
}

// steadyTexts gives those that a look has listed in both of two runs, if they are few and each is fit for a check.
func steadyTexts(look *model.Step, first, second *run, clean func(string) string) (texts []string) {
	const most = 10
	found, again := first.foundBy(look), second.foundBy(look)
	if !listsTexts(look) || len(found) > most {
		return nil
	}
	for i, e := range found {
		if _, isFit := capture.CheckOf(steps.Text, found[i:i+1]); !isFit || e.Text != again[i].Text || clean(e.Text) != e.Text {
			return nil
		}
		texts = append(texts, e.Text)
	}
	return texts
}

// foundBy gives what a look found the last time that it was made.
func (r *run) foundBy(look *model.Step) []*capture.Element {
	for _, s := range slices.Backward(r.steps) {
		isItsCall := s.Method == look.Name || s.Kind == "check" && look.Kind == model.Assertion
		if isItsCall && slices.ContainsFunc(s.Stack, func(at playwright.Frame) bool { return spansLine(look.Node, at) }) {
			return s.found()
		}
	}
	return nil
}

func (s sharpening) code(printer steps.Printer) string {
	if len(s.texts) > 0 {
		var quoted []string
		for _, text := range s.texts {
			quoted = append(quoted, withVariables(printer.Text(text)))
		}
		return printer.Statement("await " + printer.Expect + "(" + locatorCode(s.look) + ").toHaveText([" + strings.Join(quoted, ", ") + "])")
	}
	s.check.Locator = &steps.Locator{CSS: "own"}
	printer.Named = map[string]string{steps.Printer{Quote: '\''}.Calls(s.check.Locator): locatorCode(s.look)}
	return withVariables(printer.Check(s.check))
}
