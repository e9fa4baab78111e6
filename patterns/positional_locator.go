package patterns

import (
	"fmt"
	"slices"
	"strings"

	"e2e-review/patterns/hits"
	"e2e-review/scanner"
	"e2e-review/scanner/finding"
	"e2e-review/scanner/model"
	"e2e-review/scanner/syntax"
)

var positionalLocator = &scanner.Pattern{
	Rule: finding.Rule{
		ID: "#10a", Name: "positional-locator", Severity: finding.P1,
		Title:  "Element picked by position",
		Fix:    "Find the element by its role, name or test id, or filter by its text.",
		Checks: []string{"V5"},
		ESLint: []string{"playwright/no-nth-methods"},
	},
	On: []model.StepKind{model.Locate, model.Query},
	Step: func(pass *scanner.Pass, step *model.Step) {
		if !model.Positions[step.Name] || step.Subject == nil {
			return
		}
		if picksAnyMatch(step) || isPositionMeant(step) {
			return
		}
		hit := hits.AtCall(step, fmt.Sprintf("`%s` takes whichever element is in that place, and hides it when the locator matches others than the one meant.", step.Name))
		if !countsThroughPage(step) {
			hit.Question = "Can the matches change their order, or be joined by others?"
		}
		pass.Report(hit)
	},
}

var (
	ordinalWords = model.StemsOf("first last nth second third index position top bottom latest newest oldest")
	orderWords   = slices.Concat(ordinalWords, model.StemsOf("sort order reorder ascending descending"))
)

// picksAnyMatch reports whether any match will do for a first(): the text has already said which element is meant, or
// the test only asks whether there is one.
func picksAnyMatch(step *model.Step) bool {
	if step.Name != "first" {
		return false
	} else if step.Subject.SeeksText() {
		return true
	}
	users := locatorUsers.Under(step.Result, step.Following())
	if len(users) == 0 {
		return step.Run.Kind == model.Standalone // its callers show what it is for
	}
	return !slices.ContainsFunc(users, func(user *model.Step) bool { return user.Subject.Plain() != step.Result || !asksIfPresent(user) })
}

func asksIfPresent(step *model.Step) bool {
	if step.Kind == model.Read {
		return model.SightReads[step.Name] || step.Name == "count"
	}
	return step.Kind == model.Wait || step.Check == model.IsVisible || step.Check == model.Exists
}

// locatorUsers finds the steps that work on a locator, or on one made from it.
var locatorUsers = model.IndexBy(func(s *model.Step, file func(*model.Value)) {
	if s.Kind <= model.Opaque {
		for _, link := range s.Subject.Links() {
			file(link)
		}
	}
})

// countsThroughPage reports whether a step picks the element to act on by counting past the first of all the page's
// elements of one tag or role, so that any new one above takes its place.
func countsThroughPage(step *model.Step) bool {
	links := step.Subject.Links()
	if index := step.Arg(0); len(links) != 1 || !index.Is(model.Number) || index.Number < 1 {
		return false
	}
	parts := model.ParseSelector(links[0].Argument(0).Pattern())
	isBareName := len(parts) == 1 && parts[0].Kind == model.TagPart
	isSelector := links[0].IsOp(model.Invoke, "locator", "get") || strings.HasSuffix(links[0].Text, "ByRole")
	isActedOn := slices.ContainsFunc(locatorUsers.Under(step.Result, step.Following()), func(user *model.Step) bool {
		return user.Kind == model.Action && user.Subject.Plain() == step.Result
	})
	isInComponent := slices.ContainsFunc(step.Preceding(), func(earlier *model.Step) bool { return earlier.Name == "mount" })
	return isBareName && isSelector && isActedOn && !step.Subject.SeeksText() && !isInComponent
}

func isPositionMeant(step *model.Step) bool {
	if hasComputedIndex(step) {
		return true
	}
	for n := step.Node; n.Exists(); n = n.Parent() {
		if namesFunction(n) && model.StemsOf(n.Name()).HasAny(ordinalWords) {
			return true
		}
	}
	if test := step.Run.Test(); test != nil && test.Node.Contains(step.Node) && test.Promise().Words.HasAny(orderWords) {
		return true
	}
	return slices.ContainsFunc(counts.Under(step.Subject.Describe(), step.Run.Steps), func(s *model.Step) bool { return model.SameElement(s.Subject, step.Subject) })
}

// counts finds the assertions of a number of elements, by their subject.
var counts = model.IndexBy(func(s *model.Step, file func(string)) {
	if s.Kind == model.Assertion && s.Check == model.HasLength && !s.IsAbsence() && !s.Negated {
		file(s.Subject.Describe())
	}
})

// hasComputedIndex reports whether a position is not written on the spot, and so comes from a parameter or a loop.
func hasComputedIndex(step *model.Step) bool {
	index := step.Arg(0)
	if index == nil || step.Name == "first" || step.Name == "last" {
		return false
	}
	isCall := func(n syntax.Node) bool { return n.Is(syntax.Call) }
	return !index.Known || !step.Node.Contains(index.Node) && index.Node.Enclosing(syntax.Node.IsStatement).Find(isCall).Exists()
}

func namesFunction(n syntax.Node) bool {
	if n.Is(syntax.Declarator) || n.Is(syntax.Pair) {
		return n.Field(syntax.FieldValue).IsFunction()
	}
	return n.Is(syntax.Method) || n.Is(syntax.FunctionDeclaration) || n.Is(syntax.ClassField)
}
