package patterns

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"e2e-review/scanner"
	"e2e-review/scanner/finding"
	"e2e-review/scanner/model"
	"e2e-review/scanner/source"
	"e2e-review/scanner/syntax"
)

var rawDOMQuery = &scanner.Pattern{
	Rule: finding.Rule{
		ID: "#6", Name: "raw-dom-query", Severity: finding.P1,
		Title:  "Raw DOM query where a locator would do",
		Fix:    "Use a locator and a retrying assertion.",
		ESLint: []string{"playwright/no-eval"},
	},
	On: []model.StepKind{model.DOMQuery},
	Step: func(pass *scanner.Pass, step *model.Step) {
		script := cmp.Or(step.Enclosing(model.Script), step.Enclosing(model.Wait), step.Frame())
		// What the element is wanted for shows in its statement, or, once it is in a variable, in the rest of the script.
		uses := step.Node.Statement()
		if script.Kind != model.Callback || !uses.Is(syntax.ExpressionStatement) {
			uses = script.Node.Field(syntax.FieldArguments)
		}
		if !step.Subject.Is(model.Window) || script.Name == "addInitScript" {
			return
		}
		if uses.Find(needsDOM).Exists() || isOptionalProbe(step) {
			return
		}
		pass.Report(scanner.Hit{
			Step: step, From: step.Node.Callee(),
			Message:  fmt.Sprintf("A locator can say what this `%s` does, and when it fails it says what it looked for and what it found.", step.Name),
			Question: "Would a locator and one assertion say all that this script does?",
		})
	},
}

// likeLocator matches what a locator or its assertions can do with an element too. Style, geometry, relations between
// elements, scrolling and a widget's own API are beyond them.
var likeLocator = source.Regexp(`^(document|body|querySelector(All)?|getElements?By\w+|length|textContent|inner(Text|HTML)|outerHTML|value|` +
	`checked|disabled|hidden|selected|href|src|alt|title|id|name|type|placeholder|tagName|className|classList|dataset|(get|has)Attribute|` +
	`click|focus|blur|submit|from|item|to|be|not|have|exist|null|true|false|ok|eq|equal|contain|include|visible|greaterThan)$`)

func needsDOM(n syntax.Node) bool {
	switch n.Kind() {
	case syntax.Identifier:
		return n.Text() == "getComputedStyle" || strings.HasSuffix(n.Text(), "Observer")
	case syntax.Assignment:
		return n.Field(syntax.FieldLeft).Is(syntax.Member) && n.Field(syntax.FieldLeft).Name() != "value"
	case syntax.Member:
		_, isData := model.DataMethods[n.Name()]
		return !isData && !likeLocator().MatchString(n.Name()) && !slices.Contains([]string{"classList", "dataset", "cy", "console"}, n.Receiver().Name())
	}
	return false
}

// isOptionalProbe reports whether a Cypress test only looks whether something is there, where cy.get would fail.
func isOptionalProbe(query *model.Step) bool {
	return !query.In(model.InBrowser) && query.Result.Use == model.Tested
}
