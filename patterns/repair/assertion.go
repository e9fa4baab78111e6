// Package repair plans the edits that mend the patterns' findings.
package repair

import (
	"slices"
	"strings"

	"e2e-review/scanner"
	"e2e-review/scanner/finding"
	"e2e-review/scanner/fix"
	"e2e-review/scanner/model"
	"e2e-review/scanner/resolve"
	"e2e-review/scanner/syntax"
)

// assertionCode is a Playwright assertion that is a statement: expect(subject).not.matcher(expected).
// Repairs go by what is written here rather than by the values of one run, so that they suit every caller.
type assertionCode struct {
	step                             *model.Step
	whole, expect, subject, expected syntax.Node
	firstWord                        syntax.Node // "not", or the matcher's name
}

func codeOf(step *model.Step) (code assertionCode, ok bool) {
	matcher := step.Node.Callee()
	code = assertionCode{step: step, whole: step.Node, expect: expectCallIn(matcher), expected: step.Node.Argument(0), firstWord: matcher.NameNode()}
	if before := matcher.Field(syntax.FieldObject); before.Is(syntax.Member) && before.Name() == "not" {
		matcher, code.firstWord = before, before.NameNode()
	}
	if code.whole.Parent().Is(syntax.Await) {
		code.whole = code.whole.Parent()
	}
	code.subject = code.expect.Argument(0)
	isWhole := code.whole.Parent().Is(syntax.ExpressionStatement) && code.expect == matcher.Field(syntax.FieldObject)
	hasSubject := code.subject.Exists() && !code.subject.Is(syntax.Spread)
	return code, hasValueMatcher(step) && isWhole && hasSubject && !holdsAwait(step.Node.Field(syntax.FieldArguments))
}

// hasValueMatcher reports whether an assertion uses one of Playwright's matchers that compare a plain value once.
func hasValueMatcher(step *model.Step) bool {
	if step.Check == model.LooksSame || step.Check == model.Throws {
		return false
	}
	known, isPlaywright := model.PlaywrightMatchers[step.Name]
	return isPlaywright && !known.Async && known.Check == step.Check
}

// webFirst makes the assertion `await expect(target).matcher`.
func (c assertionCode) webFirst(target, matcher string) *fix.Plan {
	name, _, _ := strings.Cut(matcher, "(")
	plan := fix.NewPlan(c.whole, "Assert with `"+name+"`")
	plan.ReplaceNode(c.subject, target)
	plan.Replace(c.firstWord.Span().Start, c.step.Node.Span().End, matcher)
	return awaiting(plan, c.step, c.whole)
}

// polled makes the assertion `await expect.poll(() => value)`, with the same matcher and so the same meaning.
func (c assertionCode) polled(value syntax.Node) *fix.Plan {
	plan := fix.NewPlan(c.whole, "Retry with `expect.poll`")
	if callee := c.expect.Field(syntax.FieldFunction); callee.Is(syntax.Member) && callee.Name() == "soft" {
		plan.ReplaceNode(callee.NameNode(), "configure({ soft: true }).poll") // expect.soft.poll is recent
	} else {
		plan.Insert(callee.Span().End, ".poll")
	}
	plan.ReplaceNode(c.subject, asCallback(value))
	return awaiting(plan, c.step, c.whole)
}

func asCallback(value syntax.Node) string {
	if inner := withoutAwait(value); !holdsAwait(inner) {
		return "() => " + inner.Text()
	}
	return "async () => " + value.Text()
}

// retrying gives the retrying form of an assertion on a read, which is written in value.
func (c assertionCode) retrying(value syntax.Node, read *model.Step) *fix.Plan {
	if target := read.Node.Callee().Field(syntax.FieldObject); withoutAwait(value) == read.Node && !isOptional(read.Node) {
		if matcher := c.equalMatcher(read); matcher != "" && (read.Name == "url" || isSurelyLocator(target, read.Subject)) {
			return c.webFirst(target.Text(), matcher)
		}
	}
	return c.polled(value)
}

// anyVisible gives the code of a locator for toBeVisible that accepts one of several matches.
func anyVisible(target syntax.Node, locator *model.Value) string {
	code := target.Text()
	if findsOne(locator) {
		return code
	}
	if !slices.Contains([]syntax.Kind{syntax.Identifier, syntax.Member, syntax.Subscript, syntax.Call}, target.Kind()) {
		code = "(" + code + ")"
	}
	return code + ".filter({ visible: true }).first()"
}

// stateMatchers gives the matchers for a boolean read that is true, and false.
var stateMatchers = map[string][2]string{
	"isVisible":  {"toBeVisible()", "toBeHidden()"},
	"isHidden":   {"toBeHidden()", "toBeVisible()"},
	"isEnabled":  {"toBeEnabled()", "toBeDisabled()"},
	"isDisabled": {"toBeDisabled()", "toBeEnabled()"},
	"isChecked":  {"toBeChecked()", "not.toBeChecked()"},
	"isEditable": {"toBeEditable()", "not.toBeEditable()"},
}

// equalMatcher gives the web-first matcher that accepts exactly the same states, or "". There is none for text,
// whose white space it would normalise, nor for a URL as a string, which it would resolve against baseURL.
func (c assertionCode) equalMatcher(read *model.Step) string {
	check, expected, not := c.step.Check, c.expected, ""
	if c.step.Negated {
		not = "not."
	}
	isText := check == model.Equals && expected.Is(syntax.String) || check == model.Matches && expected.Is(syntax.Regex)
	isYesOrNo := check == model.IsTruthy || check == model.Equals && (expected.Is(syntax.True) || expected.Is(syntax.False))
	matchers, isState := stateMatchers[read.Name]
	switch arguments := len(read.Args); {
	case isState && arguments == 0 && isYesOrNo:
		if c.step.Negated != expected.Is(syntax.False) {
			return matchers[1]
		}
		return matchers[0]
	case read.Name == "count" && check == model.Equals && expected.Is(syntax.Number):
		return not + "toHaveCount(" + expected.Text() + ")"
	case read.Name == "inputValue" && arguments == 0 && isText:
		return not + "toHaveValue(" + expected.Text() + ")"
	case read.Name == "getAttribute" && arguments == 1 && not == "" && isText:
		return "toHaveAttribute(" + read.Node.Argument(0).Text() + ", " + expected.Text() + ")"
	case read.Name == "url" && check == model.Matches && isText && isSurelyPage(read.Node.Receiver(), read.Subject):
		return not + "toHaveURL(" + expected.Text() + ")"
	}
	return ""
}

func isOptional(n syntax.Node) bool {
	return n.Find(func(each syntax.Node) bool { return each.Is(syntax.OptionalChain) }).Exists()
}

// isSurelyPage tells a Page from a Frame, which has no toHaveURL.
func isSurelyPage(expression syntax.Node, v *model.Value) bool {
	return v.Op == model.Literal && expression.Name() == "page" && isOfOneType(expression)
}

// isSurelyLocator reports whether an expression is a Locator whoever calls its function. A FrameLocator is none.
func isSurelyLocator(expression syntax.Node, v *model.Value) bool {
	mayBeMissing := v == nil || v.Nullable || isOptional(expression)
	return !mayBeMissing && v.Is(model.Locator) && !isFrame(v) && isOfOneType(expression)
}

// isOfOneType rules out a parameter, or a property of one, for which callers may pass different things.
func isOfOneType(expression syntax.Node) bool {
	root := expression.Unwrap()
	for root.Is(syntax.Member) || root.Is(syntax.Subscript) {
		root = root.Receiver()
	}
	for function := root.Enclosing(syntax.Node.IsFunction); function.Exists() && root.Is(syntax.Identifier); function = function.Enclosing(syntax.Node.IsFunction) {
		if function.Parent().Is(syntax.Arguments) { // a callback has one caller
			continue
		}
		parameter := resolve.Mentions(function.Field(syntax.FieldParameters), root.Text()).Enclosing(func(n syntax.Node) bool { return n.Is(syntax.Parameter) })
		declared := parameter.Field(syntax.FieldType).First()
		if function.Field(syntax.FieldParameter).Text() == root.Text() || parameter.Exists() && !declared.Is(syntax.TypeName) {
			return false
		}
	}
	return true
}

func isFrame(locator *model.Value) bool {
	links := slices.DeleteFunc(locator.Links(), func(link *model.Value) bool { return model.Positions[link.Text] })
	return len(links) > 0 && (links[0].Text == "frameLocator" || links[0].Text == "contentFrame")
}

// OneShot makes an assertion on a read retry. A variable that only carries the read to it goes away.
func OneShot(pass *scanner.Pass, hit scanner.Hit) *fix.Plan {
	code, ok := codeOf(hit.Step)
	module, err := pass.Module(hit.Step.Node.Path())
	if !ok || err != nil {
		return nil
	}
	value, declaration := code.subject, soleUseDeclaration(module, code.subject)
	if declaration.Exists() {
		value = declaration.First().Field(syntax.FieldValue)
	}
	read := hit.Step.SampledRead()
	if !onlyReads(value, hit.Step, read) {
		return nil
	}
	plan := code.retrying(value, read)
	if plan == nil {
		return nil
	}
	if declaration.Exists() {
		plan.Remove(declaration)
	}
	plan.SafeOnlyIf(checksOnlyPresence(hit.Step, read) && readsWithoutWaiting(hit.Step, read))
	return plan
}

// soleUseDeclaration gives the declaration of a variable that is used only here, if nothing can change between the two.
func soleUseDeclaration(module *resolve.Module, use syntax.Node) syntax.Node {
	statement := use.Statement()
	if !use.Is(syntax.Identifier) || !statement.Parent().Is(syntax.Block) {
		return syntax.Node{}
	}
	others := func(scope syntax.Node) (found []syntax.Node) {
		for _, n := range scope.Among(module.LeavesWithText(use.Text())) {
			if (n.Is(syntax.Identifier) || n.Is(syntax.Shorthand)) && n != use {
				if found = append(found, n); len(found) > 1 {
					break
				}
			}
		}
		return found
	}
	names := others(statement.Parent())
	if len(names) != 1 {
		return syntax.Node{}
	}
	declaration := names[0].Parent().Parent()
	declaresOnlyIt := declaration.Is(syntax.Variables) && !declaration.Child(1).Exists() && names[0].Role() == syntax.FieldName
	if !declaresOnlyIt || declaration.Parent() != statement.Parent() {
		return syntax.Node{}
	}
	if declaration.Operator() == "var" && len(others(statement.Enclosing(syntax.Node.IsFunction))) > 1 {
		return syntax.Node{}
	}
	for each := declaration.Next(); each != statement; each = each.Next() {
		if holdsAwait(each) || !each.Is(syntax.Variables) && expectCallIn(each.First().Callee()).Name() != "expect" {
			return syntax.Node{}
		}
	}
	return declaration
}

// onlyReads reports whether an expression makes a read, and does nothing that would be wrong to repeat.
func onlyReads(expression syntax.Node, assertion, read *model.Step) bool {
	isHarmless := model.OfKind(model.Read, model.Locate, model.Call, model.Callback, model.Handler, model.Branch, model.Arm, model.Return)
	reads := false
	for _, step := range slices.Backward(assertion.Preceding()) {
		if step.Parent != assertion.Parent || step.Node.Tree() == expression.Tree() && step.Node.Span().Start >= expression.Span().End {
			continue
		} else if !expression.Contains(step.Node) {
			break
		}
		if slices.ContainsFunc(step.Run.Steps[step.Index:step.End], func(s *model.Step) bool { return !isHarmless(s) }) {
			return false
		}
		reads = reads || step.Holds(read)
	}
	return reads && !expression.Find(changesState).Exists()
}

func changesState(n syntax.Node) bool {
	if n.Is(syntax.Call) {
		return n.Name() == "shift" || n.Name() == "pop"
	}
	return n.Is(syntax.Update) || n.Is(syntax.Assignment) || n.Is(syntax.CompoundAssignment)
}

// ObjectAsserted asserts a Locator's state, or what a promise resolves to.
func ObjectAsserted(_ *scanner.Pass, hit scanner.Hit) *fix.Plan {
	code, ok := codeOf(hit.Step)
	subject := hit.Step.Subject
	switch {
	case !ok:
		return nil
	case subject.Is(model.Locator) && hit.Step.Check != model.Equals && !isFrame(subject):
		target := withoutNeedlessAwait(code.subject)
		plan := code.webFirst(anyVisible(target, subject), "toBeVisible()")
		if plan != nil {
			// A P2 is redundant: another step already says what to expect of the element, and when.
			plan.SafeOnlyIf(isSurelyLocator(target, subject) && findsWhatUsersSee(subject) && hit.Severity != finding.P2)
		}
		return plan
	case !subject.Is(model.Promise) || subject.Step == nil || subject.Step.Node != code.subject:
		return nil
	}
	// That a read is defined, or a helper's result truthy, may be no better a check once it is awaited.
	read := subject.Elem.Sample()
	if read == nil || !onlyReads(code.subject, hit.Step, read) {
		return nil
	}
	plan := code.retrying(code.subject, read)
	if plan != nil {
		plan.SafeOnlyIf(hit.Step.Check == model.IsTruthy && readsWithoutWaiting(hit.Step, read))
	}
	return plan
}

// withoutNeedlessAwait drops an await before one of Playwright's own calls that give a Locator at once.
func withoutNeedlessAwait(locator syntax.Node) syntax.Node {
	inner := withoutAwait(locator)
	if method, _ := model.PlaywrightMethod(model.Locator, "", inner.Name()); inner.Is(syntax.Call) && method.Step == model.Locate && inner.Receiver().Exists() {
		return inner
	}
	return locator
}
