package patterns

import (
	"cmp"
	"slices"
	"strings"

	"e2e-review/scanner"
	"e2e-review/scanner/finding"
	"e2e-review/scanner/model"
	"e2e-review/scanner/source"
	"e2e-review/scanner/syntax"
)

var deadTest = &scanner.Pattern{
	Rule: finding.Rule{
		ID: "#11c", Name: "dead-test", Severity: finding.P2,
		Title:  "Test skipped with no reason given",
		Fix:    "Mend or delete the test, or say why it is skipped and link the issue.",
		ESLint: []string{"playwright/no-skipped-test"},
	},
	On: []model.StepKind{model.Declare, model.Skip},
	Step: func(pass *scanner.Pass, step *model.Step) {
		at := step.Node
		switch {
		case step.Kind == model.Skip:
			givesReason := len(step.Args) > 1 || step.Arg(0).Is(model.String)
			if step.Name == "fail" || !step.AlwaysSkips() || givesReason || step.Run.Kind == model.Standalone {
				return
			}
			if test := step.Run.Test(); test != nil && !hasCommentBeside(at) {
				at = test.Node
			}
		case !strings.HasSuffix(step.Name, "skip") && !strings.HasSuffix(step.Name, "fixme"), step.IsConditional(), step.DeclaresForCaller():
			return
		}
		if hasCommentBeside(at) || citesReason(step) {
			return
		}
		hit := scanner.Hit{At: at.Callee(), Message: "This is always skipped, and nothing says why or until when."}
		if body := at.Find(syntax.Node.IsFunction).Field(syntax.FieldBody); body.Is(syntax.Block) && !body.First().Exists() {
			hit.Question = "Is this empty test still planned?"
		} else if remark().MatchString(at.Argument(0).Text()) {
			hit.Question = "Does the remark in the title give the reason?"
		} else if hasNoteToSelf(at) {
			hit.Question = "Does the note in this file give the reason?"
		}
		pass.Report(hit)
	},
}

// hasCommentBeside reports whether a comment stands above a call, on its first line, or first in its callback.
func hasCommentBeside(call syntax.Node) bool {
	tree, head := call.Tree(), call.Tree().File.LineSpan(call.Line())
	if body := call.Find(syntax.Node.IsFunction).Field(syntax.FieldBody); body.Exists() {
		head.End = max(head.End, cmp.Or(body.First().Span().Start, body.Span().End))
	}
	return slices.ContainsFunc(slices.Concat(tree.CommentsAbove(call.Statement().Line()), tree.CommentsIn(head)), func(comment source.Span) bool {
		return !strings.Contains(tree.File.Slice(comment), "eslint-") || strings.Contains(tree.File.Slice(comment), " -- ")
	})
}

// hasNoteToSelf reports whether a TODO or a FIXME stands in a call, or at the top of its file.
func hasNoteToSelf(call syntax.Node) bool {
	tree := call.Tree()
	top := source.Span{End: tree.Root().First().Span().Start}
	return slices.ContainsFunc(slices.Concat(tree.CommentsIn(top), tree.CommentsIn(call.Span())), func(comment source.Span) bool {
		return source.HoldsAnyFold(tree.File.Slice(comment), "todo", "fixme")
	})
}

var reference = source.Regexp(`https?://|#\d+|\b[A-Z]{2,}-\d+\b|(?i:\b(flaky|because|until|blocked|requires|not (yet )?(implemented|supported))\b)`)

// remark finds words that a title sets apart, or that speak of the skip itself.
var remark = source.Regexp(`\(\w+ \w.*\)| [-–—] \w+ \w|(?i:skip)`)

func citesReason(step *model.Step) bool {
	return reference().MatchString(step.Arg(0).Pattern()) || step.Arg(1).Get("annotation") != nil
}
