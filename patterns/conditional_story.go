package patterns

import (
	"fmt"
	"slices"

	"e2e-review/scanner"
	"e2e-review/scanner/model"
	"e2e-review/scanner/source"
	"e2e-review/scanner/syntax"
)

// conditionHit tells, for #5a, the story of the way on which a test passes without some of its proofs.
func conditionHit(test *model.Test, weak *model.Step, skipped []*model.Step) *scanner.Hit {
	branch := weak.Parent
	sites := skipped
	if branch.Run.Function.Contains(branch.Node) {
		sites = statementsOf(skipped)
	}
	condition := branch.Node.Field(syntax.FieldCondition).Unwrap()
	if !condition.Exists() {
		condition = branch.Node.First().Unwrap()
	}
	hit := &scanner.Hit{Step: branch, At: condition, Around: branch.Node, Notes: notesOn(sites, "skipped on that path")}
	// A wrapper that is handed both the condition and the checks is not at fault: the test's use of it is.
	if own := branch.Run.Function; !own.Contains(condition) && own.Contains(skipped[0].Node) && own.Contains(branch.Subject.Node) {
		hit.At = branch.Subject.Node
	}
	what := fmt.Sprintf("%d checks", len(sites))
	if len(sites) == 1 && len(test.Proofs()) <= len(skipped) {
		what = "the only check, " + where(sites[0].Node, hit.At) + ","
	} else if len(sites) == 1 {
		what = "the check " + where(sites[0].Node, hit.At)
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

var optionalInTitle = source.Regexp(`(?i)\b(if|when|where) (\w+ ){0,2}(present|available|applicable|any|exists?|enabled|supported)\b`)

// doubtOfCondition asks, of a way with no proof at all, whether the app is really broken when the test takes it.
func doubtOfCondition(test *model.Test, weak *model.Step, skipped []*model.Step) string {
	branch, loop := weak.Parent, weak.Enclosing(model.Loop)
	readsPage := func(v *model.Value) bool {
		return v.Step != nil && v.Step.Kind != model.Script && v.Step.Kind < model.Call
	}
	switch {
	case loop != nil && (loop.Name != "for of" || loop.Subject.FromApp()):
		return "Can every round of the loop take that way?"
	case slices.ContainsFunc(weak.Following(), model.OfKind(model.Opaque)):
		return "Does the call that follows, which could not be read, check the outcome?"
	case optionalInTitle().MatchString(test.Title):
		return "The title allows for this. Is the thing ever there when the test runs?"
	case branch.Subject.Tested().Text == "boundingBox":
		return "Is this only a guard for the type, or can the element be hidden?"
	case asksAnotherService(test, branch):
		return "Is the service that answers this part of the app under test?"
	case !branch.Subject.HasSource(readsPage):
		return "Does the app decide this, or only the browser?"
	case sightingOn(weak) == nil && !slices.ContainsFunc(skipped, func(s *model.Step) bool { return !s.Negated && !s.IsAbsence() && !s.Arg(0).IsFalse() }):
		return "The skipped checks only rule something out. Is it also ruled out on that way?"
	}
	return ""
}

// statementsOf gives one step for each statement of the test that holds or calls some proofs.
func statementsOf(proofs []*model.Step) []*model.Step {
	var sites []*model.Step
	for _, proof := range proofs {
		if site := proof.Site(); len(sites) == 0 || sites[len(sites)-1].Node.Statement() != site.Node.Statement() {
			sites = append(sites, site)
		}
	}
	return sites
}

// asksAnotherService reports whether a condition is the status of a request to another base URL than the test's first.
func asksAnotherService(test *model.Test, branch *model.Step) bool {
	request := branch.Subject.Tested().Receiver()
	first := slices.IndexFunc(test.Body.Steps, model.OfKind(model.Request, model.Navigation))
	if !request.Is(model.Response) || request.Step == nil || first < 0 {
		return false
	}
	base := func(s *model.Step) *model.Value {
		if url := s.Arg(0); url != nil && url.Op == model.Concat && len(url.Operands) > 1 {
			return url.Operands[0]
		}
		return nil
	}
	own, asked := base(test.Body.Steps[first]), base(request.Step)
	return own != nil && asked != nil && !model.Same(own, asked)
}
