package patterns

import (
	"fmt"
	"slices"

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
		if model.Positions[step.Name] && step.Subject != nil && !isPositionMeant(step) && !asksForAnyVisible(step) {
			pass.Report(hits.AtCall(step, fmt.Sprintf("`%s` takes whichever element is in that place, and hides it when the locator matches others than the one meant.", step.Name)))
		}
	},
}

var (
	ordinalWords = model.StemsOf("first last nth second third index position top bottom latest newest oldest")
	orderWords   = slices.Concat(ordinalWords, model.StemsOf("sort order reorder ascending descending"))
)

// asksForAnyVisible reports whether a first() only lets an assertion accept one of several visible matches.
func asksForAnyVisible(step *model.Step) bool {
	if step.Name != "first" || !step.Subject.Argument(0).Get("visible").IsTrue() {
		return false
	}
	arguments := step.Node.Parent()
	return arguments.Is(syntax.Arguments) && arguments.Parent().Parent().Name() == "toBeVisible"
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
