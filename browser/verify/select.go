package verify

import (
	"slices"
	"strings"

	"e2e-review/browser/playwright"
	"e2e-review/scanner/model"
	"e2e-review/scanner/syntax"
)

// TestsAt gives the test that holds a line or, between tests, those of the innermost suite around it.
func TestsAt(unit *model.Unit, line int) []*model.Test {
	var innermost syntax.Node
	for _, test := range unit.Tests {
		for node := test.Node; node.Exists(); node = node.Parent() {
			holdsLine := node.Is(syntax.Call) && regionOf(node).holds(playwright.Frame{File: unit.Module.Path(), Line: line})
			if holdsLine && (!innermost.Exists() || innermost.Contains(node)) {
				innermost = node
			}
		}
	}
	return slices.DeleteFunc(slices.Clone(unit.Tests), func(test *model.Test) bool { return !innermost.Contains(test.Node) })
}

// Digest is the same for two versions of a test unless its code, or that of its hooks, fixtures or helpers, differs
// in more than layout.
func Digest(test *model.Test) string {
	parts := []string{test.Title, test.Node.Normalized()}
	if test.Skipped {
		parts = append(parts, "skipped")
	}
	for _, run := range test.Runs() {
		parts = append(parts, run.Function.Normalized())
		for _, step := range run.Steps {
			if step.Kind == model.Call {
				parts = append(parts, step.Target.Normalized())
			} else if step.Kind == model.Action || step.Kind == model.Navigation || meansToProve(step) {
				parts = append(parts, step.Key()) // it holds the locators and constants, wherever they are declared
			}
		}
	}
	return strings.Join(parts, "\n")
}
