package patterns

import (
	"fmt"
	"slices"
	"strings"

	"e2e-review/scanner"
	"e2e-review/scanner/finding"
	"e2e-review/scanner/model"
	"e2e-review/scanner/syntax"
)

var unprovenAbsence = &scanner.Pattern{
	Rule: finding.Rule{
		ID: "#4i", Name: "unproven-absence", Severity: finding.P1,
		Title:  "Absence of something never shown to exist",
		Fix:    "Assert that the same locator matches before the action, or assert what is shown instead.",
		Checks: []string{"V2", "V3"},
	},
	Facts: []scanner.AnyFact{matchedLocators},
	Test:  checkAbsences,
}

// matchedLocators is the words that find each element which a unit sees or acts on.
var matchedLocators = &scanner.Fact[map[string]bool]{Of: func(unit *model.Unit) map[string]bool {
	matched := map[string]bool{}
	for step := range unit.Steps() {
		if step.ShowsElement() || step.Kind == model.Read {
			for _, name := range step.Element().Names() {
				matched[name] = true
			}
		}
	}
	return matched
}}

func checkAbsences(pass *scanner.Pass, test *model.Test) {
	for _, step := range model.Select(test.Body.Steps, model.OfKind(model.Assertion)) {
		element := step.Element()
		if !step.IsAbsence() || element == nil || hasPositiveBeside(step) {
			continue
		}
		names := element.Names()
		if len(names) == 0 || typedIn(test, names[0]) || slices.ContainsFunc(names, func(name string) bool { return strings.Contains(name, model.Hole) }) {
			continue
		}
		session, file, name, builders := pass.Session, pass.Unit.Module.Path(), names[0], builderNames(element)
		hit := assertionHit(step)
		hit.Message = fmt.Sprintf("Nothing in the suite shows that `%s` can match anything, so a wrong or outdated locator passes too.", shorten(element.Describe()))
		hit.Question = "Does this locator match when the element is on the page?"
		hit.Unless = func() bool {
			for _, matched := range matchedLocators.Across(session, file, append(builders, name)...) {
				if matched[name] {
					return true
				}
			}
			return false
		}
		pass.Report(hit)
	}
}

// hasPositiveBeside reports whether something is shown to be there between the actions around an absence check.
func hasPositiveBeside(step *model.Step) bool {
	first, end := 0, len(step.Run.Steps)
	if move := moves.Last(step.Preceding()); move != nil {
		first = move.Index
	}
	if move := moves.First(step.Run.Steps[step.Index:]); move != nil {
		end = move.Index
	}
	return positives.Any(step.Run.Steps[first:end])
}

var positives = model.NewFilter(func(s *model.Step) bool {
	return s.IsProof() && !s.IsAbsence() && (s.Element() == nil && s.Kind == model.Assertion || s.ShowsElement())
})

// builderNames gives the names of the helper or member that builds a locator, by which other files would use it.
func builderNames(element *model.Value) []string {
	var names []string
	for n := element.Plain().Node; n.Exists(); n = n.Parent() {
		switch n.Kind() {
		case syntax.Method, syntax.ClassField, syntax.FunctionDeclaration, syntax.Pair, syntax.Declarator:
			names = append(names, n.Name())
		case syntax.Assignment:
			names = append(names, n.Field(syntax.FieldLeft).Name())
		}
	}
	return slices.DeleteFunc(names, func(name string) bool { return name == "" || name == "constructor" })
}

// typedIn reports whether the test itself brings a text into the app, so that the app can show it.
func typedIn(test *model.Test, text string) bool {
	type key struct{}
	return slices.ContainsFunc(test.Runs(), func(run *model.Run) bool {
		return strings.Contains(model.Once(run, key{}, inputOf), text)
	})
}

func inputOf(run *model.Run) string {
	var input strings.Builder
	for _, step := range model.Select(run.Steps, model.OfKind(model.Action, model.Request, model.Opaque, model.Intercept)) {
		input.WriteString(step.Key() + "\x00")
	}
	return input.String()
}
