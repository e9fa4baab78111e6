package patterns

import (
	"fmt"
	"regexp"

	"e2e-review/scanner"
	"e2e-review/scanner/finding"
	"e2e-review/scanner/model"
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
		script := step.Frame()
		if outer := step.Enclosing(model.Script); outer != nil {
			script = outer
		} else if outer := step.Enclosing(model.Wait); outer != nil {
			script = outer
		}
		// What the element is wanted for shows in its statement, or, once it is in a variable, in the rest of the script.
		uses := step.Node.Statement()
		if script.Kind != model.Callback || !uses.Is(syntax.ExpressionStatement) {
			uses = script.Node
		}
		if step.Subject.Is(model.Window) && script.Name != "addInitScript" && !uses.Find(needsDOM).Exists() {
			pass.Report(scanner.Hit{
				Step: step, From: step.Node.Callee(),
				Message: fmt.Sprintf("`%s` neither waits nor says what it was looking for when it fails.", step.Name),
			})
		}
	},
}

// beyondLocators matches the DOM's API for style, geometry, relations, scrolling and building nodes.
var beyondLocators = regexp.MustCompile(`^(getComputedStyle|getBoundingClientRect|getClientRects|getBBox|getAnimations|getContext|` +
	`(offset|client|natural|video)(Width|Height|Top|Left|Parent)|scroll\w*|style|styleSheets|sheet|contains|compareDocumentPosition|closest|` +
	`parent(Node|Element)|\w+Sibling|activeElement|elementFromPoint|shadowRoot|content(Window|Document)|createElement|appendChild|remove|` +
	`(set|remove)Attribute|dispatchEvent|addEventListener|\w+Observer|getSelection|createRange|validity|validationMessage|checkValidity|` +
	`currentTime|paused|play|pause|readyState|complete|__\w+)$`)

func needsDOM(n syntax.Node) bool {
	return (n.Is(syntax.PropertyName) || n.Is(syntax.Identifier)) && beyondLocators.MatchString(n.Text())
}
