package repair

import (
	"slices"
	"strings"

	"e2e-review/scanner"
	"e2e-review/scanner/fix"
	"e2e-review/scanner/model"
	"e2e-review/scanner/source"
	"e2e-review/scanner/suite"
	"e2e-review/scanner/syntax"
)

// Conditional makes a test require what it had only asked about, and keeps the way that has the checks.
func Conditional(pass *scanner.Pass, hit scanner.Hit) *fix.Plan {
	return withoutBranch(pass, hit.Step, hit.At)
}

func withoutBranch(pass *scanner.Pass, branch *model.Step, anchor syntax.Node) *fix.Plan {
	statement := branch.Node
	if !statement.Is(syntax.If) || !statement.Parent().Is(syntax.Block) || statement.Path() != anchor.Path() {
		return nil
	}
	kept, dropped := statement.Field(syntax.FieldConsequence), statement.Field(syntax.FieldAlternative).First()
	isRequired := doesWork(branch, kept)
	if !isRequired {
		kept, dropped = dropped, kept
	}
	if doesWork(branch, dropped) {
		return nil
	}
	plan := suggestion(statement, "Assert without the condition")
	plan.DropCommentsIn(dropped)
	var parts []string
	if pass.Unit.Framework != suite.Cypress { // whose commands require their elements
		condition := newCondition(pass, plan, statement.Field(syntax.FieldCondition), isRequired)
		assertion := condition.assertion(pass, plan, statement)
		if assertion == "" {
			return nil
		} else if !condition.isRepeatedBy(kept.First()) {
			parts = append(parts, assertion)
		}
	}
	if kept.Exists() {
		parts = append(parts, unwrapped(kept, statement))
	}
	if len(parts) == 0 {
		plan.Remove(statement)
	} else {
		plan.ReplaceNode(statement, strings.Join(parts, fix.NextLine(statement)))
	}
	return plan
}

// doesWork reports whether one way of a branch acts, or has a check that can fail.
func doesWork(branch *model.Step, way syntax.Node) bool {
	return slices.ContainsFunc(branch.Inner(), func(s *model.Step) bool {
		isCheck := s.Is(model.Wait, model.Query) || s.Kind == model.Assertion && s.Outcome() != model.Yes
		isWork := isCheck || s.Is(model.Action, model.Navigation, model.Throw)
		for s.Parent != branch && !way.Contains(s.Node) {
			s = s.Parent
		}
		return way.Contains(s.Node) && isWork
	})
}

// condition is an expression that is to be true, or false.
type condition struct {
	expression syntax.Node
	isRequired bool
}

// newCondition looks through negations, and through a variable that only carries a read, which the plan then removes.
func newCondition(pass *scanner.Pass, plan *fix.Plan, expression syntax.Node, isRequired bool) condition {
	c := condition{expression.Unwrap(), isRequired}
	if c.expression.Is(syntax.Unary) && c.expression.Operator() == "!" {
		return newCondition(pass, plan, c.expression.First(), !isRequired)
	}
	if module, err := pass.Module(expression.Path()); err == nil {
		if declaration := soleUseDeclaration(module, c.expression); declaration.Exists() {
			plan.Remove(declaration)
			return newCondition(pass, plan, declaration.First().Field(syntax.FieldValue), isRequired)
		}
	}
	return c
}

// read gives the call that the condition consists of, without its await and its fallback.
func (c condition) read() syntax.Node {
	call := withoutAwait(c.expression).Unwrap()
	if call.Is(syntax.Call) && call.Name() == "catch" {
		return call.Receiver()
	}
	return call
}

// isRepeatedBy reports whether a statement asserts at once that the condition's element is visible. A check of its
// text would hold of a hidden one too.
func (c condition) isRepeatedBy(statement syntax.Node) bool {
	call := withoutAwait(statement.First())
	return c.isRequired && c.read().Name() == "isVisible" && call.Name() == "toBeVisible" && call.Receiver().Name() == "expect" &&
		call.Receiver().Argument(0).Normalized() == c.read().Receiver().Normalized()
}

var (
	isSome = source.Regexp(`^(> ?0|>= ?1|!==? ?0)$`)
	isNone = source.Regexp(`^(===? ?0|< ?1)$`)
)

// assertion gives the statement that requires the condition, or "".
func (c condition) assertion(pass *scanner.Pass, plan *fix.Plan, statement syntax.Node) string {
	expect := importExpect(pass, plan, statement)
	if expect == "" {
		return ""
	}
	end := semicolon(statement)
	if target, matcher := c.webFirst(); matcher != "" && statement.Enclosing(syntax.Node.IsFunction).Has(syntax.Async) {
		return "await " + expect + "(" + target.Text() + ")." + matcher + end
	} else if c.isRequired {
		return expect + "(" + c.expression.Text() + ").toBeTruthy()" + end
	}
	return expect + "(" + c.expression.Text() + ").toBeFalsy()" + end
}

// webFirst gives the retrying matcher for a condition on a locator's state or count, or "".
func (c condition) webFirst() (target syntax.Node, matcher string) {
	if c.expression.Is(syntax.Binary) {
		bound := c.expression.Operator() + c.expression.Field(syntax.FieldRight).Text()
		count := condition{c.expression.Field(syntax.FieldLeft).Unwrap(), c.isRequired == isSome().MatchString(bound)}
		if count.read().Name() != "count" || !isSome().MatchString(bound) && !isNone().MatchString(bound) {
			return target, ""
		}
		return count.webFirst()
	}
	read := c.read()
	matchers, isState := stateMatchers[read.Name()]
	if read.Name() == "count" {
		matchers, isState = [2]string{"not.toHaveCount(0)", "toHaveCount(0)"}, true
	}
	isBySelector := read.Argument(0).Exists() && !read.Argument(0).Is(syntax.Object)
	if !isState || !read.Is(syntax.Call) || isBySelector || isOptional(read) {
		return target, ""
	} else if c.isRequired {
		return read.Receiver(), matchers[0]
	}
	return read.Receiver(), matchers[1]
}

// SelfSkip makes a test fail where it had skipped itself.
func SelfSkip(pass *scanner.Pass, hit scanner.Hit) *fix.Plan {
	step := hit.Step
	if handler := step.Enclosing(model.Handler); handler != nil {
		return withoutHandler(handler.Node, step.Node)
	} else if branch := step.Enclosing(model.Branch); branch != nil && !step.Subject.FromApp() {
		return withoutBranch(pass, branch, step.Node)
	}
	statement := step.Node.Parent()
	if !statement.Is(syntax.ExpressionStatement) || !step.Subject.FromApp() || pass.Unit.Framework == suite.Cypress {
		return nil
	}
	plan := suggestion(statement, "Assert instead of skipping")
	assertion := newCondition(pass, plan, step.Node.Argument(0), false).assertion(pass, plan, statement)
	if assertion == "" {
		return nil
	}
	plan.ReplaceNode(statement, assertion)
	return plan
}

// EmptyLoop requires an item before a locator's matches are read for a loop.
func EmptyLoop(pass *scanner.Pass, hit scanner.Hit) *fix.Plan {
	read := hit.Notes[0].At
	statement := read.Statement()
	isOfLocator := slices.Contains([]string{"all", "count", "allTextContents", "allInnerTexts"}, read.Name()) && read.Parent().Is(syntax.Await)
	if !isOfLocator || !statement.Parent().Is(syntax.Block) || read.Path() != hit.At.Path() {
		return nil
	}
	plan := suggestion(read, "Require at least one item")
	expect := importExpect(pass, plan, read)
	if expect == "" {
		return nil
	}
	plan.Insert(statement.Span().Start, "await "+expect+"("+read.Receiver().Text()+").not.toHaveCount(0)"+semicolon(read)+fix.NextLine(statement))
	return plan
}

// semicolon gives the end of a statement in the style of a node's file.
func semicolon(in syntax.Node) string {
	if text := in.Tree().File.Text; strings.Contains(text, ";"+fix.LineEnd(text)) {
		return ";"
	}
	return ""
}
