package patterns

import (
	"fmt"

	"e2e-review/scanner"
	"e2e-review/scanner/model"
	"e2e-review/scanner/syntax"
)

// conditionHit tells, for #5a, the story of the way on which a test passes without some of its proofs.
func conditionHit(test *model.Test, weak *model.Step, skipped []*model.Step) *scanner.Hit {
	branch := weak.Parent
	condition := branch.Node.Field(syntax.FieldCondition).Unwrap()
	if !condition.Exists() {
		condition = branch.Node.First().Unwrap()
	}
	hit := &scanner.Hit{Step: branch, At: condition, Around: branch.Node, Notes: notesOn(skipped, "skipped on that path")}
	// A wrapper that is handed both the condition and the checks is not at fault: the test's use of it is.
	if own := branch.Run.Function; !own.Contains(condition) && own.Contains(skipped[0].Node) && own.Contains(branch.Subject.Node) {
		hit.At = branch.Subject.Node
	}
	what := fmt.Sprintf("%d checks", len(skipped))
	if len(skipped) == 1 && len(test.Proofs()) <= 1 {
		what = "the only check, " + where(skipped[0].Node, hit.At) + ","
	} else if len(skipped) == 1 {
		what = "the check " + where(skipped[0].Node, hit.At)
	}
	hit.Message = fmt.Sprintf("If %s, this condition skips %s and the test passes.", situationOn(weak, hit.At), what)
	return hit
}

// situationOn says what the app must show for a test to take an arm.
func situationOn(arm *model.Step, condition syntax.Node) string {
	if arm.Subject == nil {
		return "the app gives another value for `" + snippet(condition) + "`"
	}
	holds, positive := arm.Subject, true
	for holds.Op == model.Unary && holds.Text == "!" {
		holds, positive = holds.Operands[0], !positive
	}
	if read := holds.Tested().Sample(); read != nil && read.Subject.Is(model.Locator) {
		isSighting := read.Name == "isVisible" && holds.Sample() == read ||
			read.Name == "count" && (holds.Sample() == read || holds.Text == ">" && holds.Operands[1].IsNumber(0))
		if element := snippet(read.Node.Receiver()); isSighting && positive {
			return "`" + element + "` is on the page"
		} else if isSighting {
			return "`" + element + "` is missing"
		}
	}
	return fmt.Sprintf("the app makes `%s` %t", snippet(condition), (arm.Subject == arm.Parent.Subject) != isShortCircuitOr(arm.Parent))
}

// isShortCircuitOr reports whether a branch is `a || b`, whose second way runs when the written condition is false.
func isShortCircuitOr(branch *model.Step) bool {
	return branch.Node.Is(syntax.Binary) && branch.Node.Operator() != "&&"
}
