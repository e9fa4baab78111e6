package repair

import (
	"slices"
	"strings"

	"e2e-review/scanner"
	"e2e-review/scanner/fix"
	"e2e-review/scanner/model"
	"e2e-review/scanner/resolve"
	"e2e-review/scanner/syntax"
)

// suggestion starts a plan that may turn a green test red, which is for its author to choose.
func suggestion(in syntax.Node, title string) *fix.Plan {
	plan := fix.NewPlan(in, title)
	plan.Safe = false
	return plan
}

// Swallowed removes the handler that takes a step's failure, unless that handler has work of its own.
func Swallowed(_ *scanner.Pass, hit scanner.Hit) *fix.Plan {
	return unswallow(hit.Step, hit.Step.Node)
}

// Expose removes the handler or the condition that a caller has put around a helper's check. A finding's own repair
// cannot, for it stays in the file of that check.
func Expose(check *model.Step) *fix.Plan {
	if handler := check.SwallowedBy(); handler != nil {
		return unswallow(check, handler.Node)
	}
	for _, branch := range check.Conditions() {
		statement, call := branch.Node, check.Site().Node
		kept, dropped := statement.Field(syntax.FieldConsequence), statement.Field(syntax.FieldAlternative).First()
		if statement.Is(syntax.If) && statement.Path() == call.Path() && kept.Contains(call) && !doesWork(branch, dropped) {
			plan := suggestion(statement, "Assert without the condition")
			plan.DropCommentsIn(dropped)
			plan.ReplaceNode(statement, unwrapped(kept, statement))
			return plan
		}
	}
	return nil
}

func unswallow(step *model.Step, anchor syntax.Node) *fix.Plan {
	handler := step.SwallowedBy()
	if handler == nil || handler.HoldsAny(model.Action, model.Navigation, model.Assertion) {
		return nil
	}
	return withoutHandler(handler.Node, anchor)
}

func withoutHandler(handler, anchor syntax.Node) *fix.Plan {
	if handler.Path() != anchor.Path() {
		return nil
	}
	plan := suggestion(handler, "Remove the `catch`")
	switch try := handler.Parent(); {
	case handler.Is(syntax.Call) && handler.Name() == "catch" && isResultUnused(handler):
		plan.DropCommentsIn(handler.Field(syntax.FieldArguments))
		plan.Replace(handler.Callee().Field(syntax.FieldObject).Span().End, handler.Span().End, "")
	case !handler.Is(syntax.Catch):
		return nil
	case try.Field(syntax.FieldFinalizer).Exists():
		plan.DropCommentsIn(handler)
		plan.Replace(try.Field(syntax.FieldBody).Span().End, handler.Span().End, "")
	default:
		plan.DropCommentsIn(handler)
		plan.ReplaceNode(try, unwrapped(try.Field(syntax.FieldBody), try))
	}
	return plan
}

func isResultUnused(call syntax.Node) bool {
	return withoutAwait(call.Statement().First()) == call && call.Statement().Is(syntax.ExpressionStatement)
}

// unwrapped gives the code of a block, to stand in the place of the statement that it is part of. It keeps its braces
// where they matter.
func unwrapped(block, statement syntax.Node) string {
	isInList := statement.Parent().Is(syntax.Block) || statement.Parent().Is(syntax.Program)
	if !block.Is(syntax.Block) || !isInList || declaresTakenName(block, statement) {
		return block.Text()
	}
	code := strings.TrimSpace(block.Text()[1 : len(block.Text())-1])
	if spansLines := block.Find(func(n syntax.Node) bool { return n.Is(syntax.Template) && strings.Contains(n.Text(), "\n") }); spansLines.Exists() {
		return code // its indentation is part of its value
	}
	return strings.ReplaceAll(code, "\n"+fix.Indent(block.First()), "\n"+fix.Indent(statement))
}

// declaresTakenName reports whether a block declares a name that the code around it uses too.
func declaresTakenName(block, statement syntax.Node) bool {
	around := append(slices.Collect(statement.Parent().Children()), statement.Enclosing(syntax.Node.IsFunction).Field(syntax.FieldParameters))
	isTaken := func(name syntax.Node) bool {
		return (name.Is(syntax.Identifier) || name.Is(syntax.Shorthand)) && slices.ContainsFunc(around, func(other syntax.Node) bool {
			return other != statement && resolve.Mentions(other, name.Text()).Exists()
		})
	}
	for inner := range block.Children() {
		for declarator := range inner.Children() {
			if declarator.Is(syntax.Declarator) && declarator.Field(syntax.FieldName).Find(isTaken).Exists() {
				return true
			}
		}
	}
	return false
}
