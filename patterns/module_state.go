package patterns

import (
	"fmt"
	"slices"
	"strings"

	"e2e-review/scanner"
	"e2e-review/scanner/finding"
	"e2e-review/scanner/model"
	"e2e-review/scanner/resolve"
	"e2e-review/scanner/syntax"
)

var moduleState = &scanner.Pattern{
	Rule: finding.Rule{
		ID: "#19", Name: "module-state", Severity: finding.P1,
		Title:  "State shared between tests",
		Fix:    "Make the value in each test or in a fixture, or reset it in `beforeEach`.",
		Checks: []string{"V5"},
	},
	WholeTests: true,
	Unit: func(pass *scanner.Pass) {
		reset := map[syntax.Node]bool{}
		var carried []*model.Step
		for step := range pass.Unit.Steps() {
			switch {
			case step.Kind != model.Mutation || step.In(model.Dead) || step.Run.Kind == model.Standalone:
			case step.Name == "change" || step.Name == "inherit" || step.Name == "set property":
				if step.Run.Kind == model.Body || step.Name == "change" && strings.HasSuffix(step.Run.Name, "Each") {
					carried = append(carried, step)
				}
			case step.Run.Kind != model.Body:
				reset[step.Target] = true
			}
		}
		afterHooks := slices.DeleteFunc(slices.Clone(pass.Unit.Runs), func(run *model.Run) bool { return run.Kind != model.Teardown })
		for _, step := range carried {
			if _, known := reset[step.Target]; !known {
				reset[step.Target] = isCleanUpList(pass.Unit.Module, afterHooks, step.Target)
			}
			if !reset[step.Target] && (step.Name == "inherit" || !isResetFirst(step)) {
				pass.Report(sharedState(step))
			}
		}
	},
}

func sharedState(step *model.Step) scanner.Hit {
	hit := scanner.Hit{
		Step: step, At: step.Target.NameNode(), Notes: []scanner.Note{{At: step.Node, Text: "a test relies here on what another has set"}},
		Message: fmt.Sprintf("`%s` keeps its value from one test to the next, so a test behaves differently alone, on a retry or in another worker.", step.Target.Name()),
	}
	// Counters, logs and caches carry over too, and harm nothing.
	if step.Name != "inherit" || step.Run.Function.Tree() != step.Target.Tree() || writes(step.Run, step.Target) {
		hit.Notes[0].Text, hit.Question = "a test relies on or changes it here", "Does a test's result depend on what an earlier test left in it?"
	} else if step.Run.Test().RunsInOrder() {
		hit.Question = "These tests always run in order. Are they meant to be one scenario?"
	}
	return hit
}

func writes(run *model.Run, declarator syntax.Node) bool {
	return slices.ContainsFunc(stateWrites.In(run.Steps), func(s *model.Step) bool { return s.Target == declarator })
}

var stateWrites = model.NewFilter(func(s *model.Step) bool { return s.Kind == model.Mutation && s.Name != "inherit" })

// isResetFirst reports whether a test gives the state a fresh value before it changes it.
func isResetFirst(change *model.Step) bool {
	return slices.ContainsFunc(change.Preceding(), func(s *model.Step) bool {
		return s.Kind == model.Mutation && s.Target == change.Target && (s.Name == "set" || s.Name == "clear")
	})
}

// isCleanUpList reports whether tests only add to a list, and only after hooks read it.
func isCleanUpList(module *resolve.Module, afterHooks []*model.Run, declarator syntax.Node) bool {
	name := declarator.NameNode()
	return len(afterHooks) > 0 && declarator.Tree() == module.Tree && !slices.ContainsFunc(module.LeavesWithText(name.Text()), func(n syntax.Node) bool {
		if !n.Is(syntax.Identifier) && !n.Is(syntax.Shorthand) || n == name {
			return false
		}
		adds := n.Parent().Is(syntax.Member) && (n.Parent().Name() == "push" || n.Parent().Name() == "add")
		return !adds && !slices.ContainsFunc(afterHooks, func(run *model.Run) bool { return run.Function.Contains(n) })
	})
}
