package patterns

import (
	"fmt"
	"net/http"
	"slices"
	"strings"

	"e2e-review/patterns/hits"
	"e2e-review/scanner/model"
	"e2e-review/scanner/source"
	"e2e-review/scanner/syntax"
)

// titleGaps each say which part of a title the proofs do not address, or give "".
var titleGaps = []func(*model.Test, []*model.Step) string{
	uncheckedOrder, alwaysTrueAlternative, extraStatus, anyStatus, unusedHistory, nothingAfterReload, onlyBrowser, onlyLoading,
	onlyErrorLog, uncheckedRead, idleDecision, tooFewChecks,
}

// uncheckedOrder finds a title that promises an order, of things that the test only sees to be there.
func uncheckedOrder(test *model.Test, proofs []*model.Step) string {
	title := test.Promise()
	if !title.Promises("order") || title.Steady || !every(proofs, showsSomeItem) {
		return ""
	}
	return "The title promises an order, but no check looks at the order of anything."
}

// alwaysTrueAlternative finds, in `errorShown || pageLoaded`, the operand that holds on any page.
func alwaysTrueAlternative(test *model.Test, proofs []*model.Step) string {
	for i, proof := range proofs {
		read := acceptedAnyway(test, proof)
		if read.Exists() && !slices.ContainsFunc(proofs[i+1:], proof.IsOnWayTo) && !test.Promise().PromisesOnlyLoading() {
			return fmt.Sprintf("The check also accepts `%s`, which holds whether or not the outcome in the title does.", hits.Snippet(read))
		}
	}
	return ""
}

// acceptedAnyway gives the read, among the alternatives that an assertion accepts, that says nothing of the title.
func acceptedAnyway(test *model.Test, proof *model.Step) syntax.Node {
	asksForOne := proof.Check == model.Exists || proof.Predicate() == proof.Subject
	if proof.Kind != model.Assertion || proof.Negated || !proof.Subject.IsOp(model.Binary, "||") || !asksForOne {
		return syntax.Node{}
	}
	for _, term := range proof.Subject.Terms("||") {
		read := term.Tested().Sample()
		switch {
		case term.Op == model.Unary:
		case read != nil && read.Element() != nil && asksIfPresent(read) && (isUnrelatedToTitle(test, read) || isExtraAlternative(test, proof, read)):
			return read.Node
		case term.IsCallOf("includes", "match") && term.FromApp() && showsFailure(test, term.Argument(0).Pattern()):
			return term.Node
		}
	}
	return syntax.Node{}
}

// isExtraAlternative reports whether an assertion accepts a heading beside the things that the title names.
func isExtraAlternative(test *model.Test, proof, read *model.Step) bool {
	title := test.Promise()
	isHeading := read.Element().Target().Role == "heading"
	return isHeading && !title.IsMetBy(model.StemsOf(read.Key())) && title.IsMetBy(proof.Words())
}

// showsFailure reports whether a text speaks of an error or of signing in, where the title promises neither and the
// test does nothing to bring one about.
func showsFailure(test *model.Test, text string) bool {
	title := test.Promise()
	provokes := slices.ContainsFunc(test.Body.Steps, model.OfKind(model.Action, model.Intercept, model.Script))
	if provokes || title.Steady || len(title.Outcomes) > 0 || title.IsMetBy(model.StemsOf(text)) {
		return false
	}
	return model.StemsOf(text).HasAny(model.Failures) || model.SignInText.In(text) && !model.SigningText.In(test.Title)
}

// isUnrelatedToTitle reports whether seeing an element says nothing of the title: the test has just acted on it, it is
// always there, or it shows a failure where the title promises none.
func isUnrelatedToTitle(test *model.Test, read *model.Step) bool {
	title, words := test.Promise(), model.StemsOf(read.Key())
	if action := model.Moves.Last(read.Preceding()); action.Is(model.Action) && model.SameElement(action.Element(), read.Element()) {
		return true
	} else if slices.ContainsFunc(title.Object(), words.Has) {
		return false
	}
	return test.IsAlwaysThere(read.Element()) || words.HasAny(model.Failures) && !title.Steady && !title.Promises("error")
}

func every[T any](items []T, matches func(T) bool) bool {
	return !slices.ContainsFunc(items, func(item T) bool { return !matches(item) })
}

var statusInTitle = source.Regexp(`\b[2-5]\d\d\b%?`)

func extraStatus(test *model.Test, proofs []*model.Step) string {
	named := statusInTitle().FindAllString(test.Title, -1)
	if len(named) != 1 {
		return ""
	}
	for _, proof := range proofs {
		list, _ := proof.AcceptedList()
		isNamed := func(status *model.Value) bool { return status.Pattern() == named[0] }
		if !proof.Negated && slices.ContainsFunc(list, isNamed) && len(list) > 1 && !onlyRefuses(list) {
			return fmt.Sprintf("The title promises status %s, but the check accepts others too.", named[0])
		}
	}
	return ""
}

// anyStatus finds a test whose only checks are bounds on a status that both success and failure meet.
func anyStatus(test *model.Test, proofs []*model.Step) string {
	title := test.Promise()
	acceptsBoth := func(proof *model.Step) bool {
		return proof.AcceptsStatus(http.StatusOK) && proof.AcceptsStatus(http.StatusNotFound)
	}
	if title.Steady || title.PromisesOnlyLoading() || statusInTitle().MatchString(test.Title) || !every(proofs, acceptsBoth) {
		return ""
	}
	return "The only check is a bound on the status, which both 200 and 404 meet."
}

// onlyRefuses reports whether some statuses all say that the visitor may not, which is one outcome.
func onlyRefuses(statuses []*model.Value) bool {
	return every(statuses, func(status *model.Value) bool {
		return status.IsNumber(http.StatusUnauthorized) || status.IsNumber(http.StatusForbidden)
	})
}

var history = source.Regexp(`(?i)browser('s)? (back|history)|back ?(/|and) ?forward`)

func namesHistory(test *model.Test) bool {
	return source.HoldsAnyFold(test.Title, "back", "history") && history().MatchString(test.Title)
}

// unusedHistory finds a test about going back that has no step which could.
func unusedHistory(test *model.Test, _ []*model.Step) string {
	if !namesHistory(test) || slices.ContainsFunc(test.Body.Steps, func(s *model.Step) bool {
		return s.Kind == model.Navigation && !s.OpensAddress() || s.Is(model.Script, model.Opaque) || s.Name == "window"
	}) {
		return ""
	}
	return "The title is about the browser's history, which the test never uses."
}

// nothingAfterReload finds a test that looks at nothing particular after the reload that something is to survive.
func nothingAfterReload(test *model.Test, proofs []*model.Step) string {
	if !test.Promise().Promises("lasting state") || !source.HoldsAnyFold(test.Title, "reload", "refresh") && !namesHistory(test) {
		return ""
	}
	loads := model.Select(test.Body.Steps, model.OfKind(model.Navigation))
	if len(loads) == 0 || slices.ContainsFunc(proofs, func(proof *model.Step) bool {
		isParticular := !proof.IsVague() || proof.Observed() != nil && !test.IsGeneric(proof) && showsOwnData(test, proof)
		return isParticular && proof.After(loads[len(loads)-1])
	}) {
		return ""
	}
	return "After the page is loaded again, the checks show only that parts of it are there, not that anything was kept."
}

// showsOwnData reports whether a proof looks for a particular text or for something that the title names.
func showsOwnData(test *model.Test, proof *model.Step) bool {
	key := proof.Observed().Describe()
	return test.Promise().IsMetBy(model.StemsOf(key)) || proof.Observed().SeeksText() || strings.Contains(key, model.Hole)
}

// onlyBrowser finds a test that checks the browser in place of the app.
func onlyBrowser(_ *model.Test, proofs []*model.Step) string {
	if !every(proofs, (*model.Step).ChecksBrowser) {
		return ""
	}
	return "The checks read only the browser's own `navigator`, which is the same whatever the app does."
}

var logWords = model.StemsOf("console warning exception")

// onlyErrorLog finds a test that shows no more than that nothing was logged, under a title that promises something.
func onlyErrorLog(test *model.Test, proofs []*model.Step) string {
	title := test.Promise()
	isAboutLog := title.Promises("error") || title.Words.HasAny(logWords)
	if isAboutLog || title.Steady || title.PromisesOnlyLoading() || !every(proofs, (*model.Step).ExpectsNoErrors) {
		return ""
	}
	return "The only check is that no error is logged, which also holds when the feature does nothing."
}

// onlyLoading finds a test that shows no more than that some page has loaded.
func onlyLoading(test *model.Test, proofs []*model.Step) string {
	title := test.Promise()
	if len(title.Object()) == 0 || title.PromisesOnlyLoading() {
		return ""
	}
	// That a page is not left is an outcome too, where the title promises that nothing changes.
	isSameURL := func(proof *model.Step) bool { return !title.Steady && test.ChecksOpenedURL(proof) }
	holdsOnAnyPage := func(proof *model.Step) bool {
		return proof.FindsAnyContent() || proof.IsMerePresence() && proof.Observed().IsLayout() || isSameURL(proof)
	}
	if !holdsOnAnyPage(proofs[len(proofs)-1]) || !every(proofs, func(proof *model.Step) bool { return holdsOnAnyPage(proof) || test.IsGeneric(proof) }) {
		return ""
	}
	if slices.ContainsFunc(title.Object(), model.WordsOf(slices.DeleteFunc(slices.Clone(proofs), isSameURL)).Has) {
		return ""
	}
	return "The checks show only that a page has loaded, and the title promises more."
}

// uncheckedRead finds a test that reads the very thing that its title names, and only logs it or decides nothing by it.
func uncheckedRead(test *model.Test, proofs []*model.Step) string {
	for _, read := range model.Select(test.Body.Steps, model.OfKind(model.Read)) {
		if test.Node.Contains(read.Node) && read.LeadsNowhere() && test.Promise().LosesTopic(read.Words(), model.WordsOf(proofs)) {
			return fmt.Sprintf("The test reads `%s`, which the title is about, and checks nothing of it.", hits.Snippet(read.Node))
		}
	}
	return ""
}

// idleDecision finds a test that sees some elements, and ends by judging what they hold without acting on the answer.
func idleDecision(test *model.Test, proofs []*model.Step) string {
	isIdle := func(branch *model.Step) bool {
		hasEffect := branch.HoldsAny(model.Action, model.Navigation, model.Request, model.Script, model.Skip, model.Assertion, model.Return)
		return isAppBranch(branch) && branch.Node.Is(syntax.If) && test.Node.Contains(branch.Node) && !hasEffect
	}
	branch := model.First(proofs[len(proofs)-1].Following(), isIdle)
	if branch == nil || model.Moves.Any(branch.Following()) || !every(proofs, (*model.Step).IsMerePresence) {
		return ""
	}
	return fmt.Sprintf("The test works out `%s`, and passes whatever the answer. Its checks show only that elements are there.",
		hits.Snippet(branch.Node.Field(syntax.FieldCondition).Unwrap()))
}

var countInTitle = source.Regexp(`^(?:[A-Za-z]+ ){1,4}([2-9]|[1-9]\d) [a-z]+( [a-z]+)?s\b`)

// tooFewChecks finds a title that promises several things, in a test that only sees one element.
func tooFewChecks(test *model.Test, proofs []*model.Step) string {
	only, title := proofs[0], test.Promise()
	if len(proofs) > 1 || !only.IsMerePresence() || only.Parent != test.Body.Root() {
		return ""
	}
	count := countInTitle().FindStringSubmatch(test.Title)
	namesSeveral := count != nil && !only.Words().Has(count[1])
	if !namesSeveral || !title.PromisesSight() {
		return ""
	}
	return "The title promises several things, and the only check sees that one element is there."
}
