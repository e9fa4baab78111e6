package patterns

import (
	"fmt"
	"slices"
	"strings"

	"e2e-review/scanner/model"
	"e2e-review/scanner/source"
)

// titleGaps each say, for #1, which part of a title the proofs do not address, or give "".
var titleGaps = []func(*model.Test, []*model.Step) string{
	wrongSortOfProof, excusingAlternative, excusingStatus, nothingAfterReload, uncheckedPart, uncheckedObject,
	unassertedRead,
}

func wrongSortOfProof(test *model.Test, proofs []*model.Step) string {
	title := test.Promise()
	for _, outcome := range title.Outcomes {
		if outcome.ProvedBy == nil || title.Steady || slices.ContainsFunc(proofs, outcome.ProvedBy) {
			continue
		}
		reachesDestination := slices.ContainsFunc(title.After(outcome.Promises), model.WordsOf(proofs).Has) ||
			slices.ContainsFunc(proofs, func(proof *model.Step) bool { return !test.IsGeneric(proof) })
		if outcome.Name != "redirect" || !reachesDestination {
			return fmt.Sprintf("The title promises %s, but no check looks at %s.", article(outcome.Name), outcome.Needs)
		}
	}
	return ""
}

// excusingAlternative finds, in `errorShown || pageLoaded`, the operand that holds on any page.
func excusingAlternative(test *model.Test, proofs []*model.Step) string {
	last := proofs[len(proofs)-1]
	if last.Kind != model.Assertion || last.Negated || last.Predicate() == nil || test.Promise().PromisesOnlyLoading() {
		return ""
	}
	terms := last.Predicate().Terms("||")
	for _, term := range terms {
		if read := term.Tested().Sample(); len(terms) > 1 && term.Op != model.Unary && read != nil && read.Element() != nil && excuses(test, read) &&
			!slices.ContainsFunc(test.Promise().Object(), model.StemsOf(read.Key()).Has) {
			return fmt.Sprintf("The check also accepts `%s`, which holds whether or not the outcome in the title does.", snippet(read.Node))
		}
	}
	return ""
}

var failureWords = model.StemsOf("error fail failure invalid")

// excuses reports whether seeing an element says nothing of the title: it is always there, or it shows a failure
// where the title promises none.
func excuses(test *model.Test, read *model.Step) bool {
	title := test.Promise()
	return test.IsFurniture(read.Element()) ||
		model.StemsOf(read.Key()).HasAny(failureWords) && !title.Words.HasAny(failureWords) && !title.Steady && !title.Promises("error")
}

// unassertedRead finds a test that reads what its title names, only to log it.
func unassertedRead(test *model.Test, proofs []*model.Step) string {
	title := test.Promise()
	for _, read := range model.Select(test.Body.Steps, model.OfKind(model.Read)) {
		if read.Result.Use == 0 && read.Element() != nil && test.Node.Contains(read.Node) && !read.In(model.InHandler) &&
			slices.ContainsFunc(title.Object(), model.StemsOf(read.Key()).Has) && !isUsedByLaterStep(read) {
			exact := model.Select(proofs, func(proof *model.Step) bool { return !proof.IsVague() && proof.Kind == model.Assertion })
			if len(title.Met(model.WordsOf(exact))) > 0 {
				return ""
			}
			return fmt.Sprintf("`%s` reads what the title is about, and nothing asserts it.", snippet(read.Node))
		}
	}
	return ""
}

func isUsedByLaterStep(read *model.Step) bool {
	return slices.ContainsFunc(read.Following(), func(later *model.Step) bool {
		return later.Kind <= model.Request && slices.Contains(slices.Concat(later.Subject.Sources(), later.Arg(0).Sources()), read.Result)
	})
}

var statusInTitle = source.Regexp(`\b[2-5]\d\d\b`)

func excusingStatus(test *model.Test, proofs []*model.Step) string {
	named := statusInTitle().FindAllString(test.Title, -1)
	for _, proof := range proofs {
		list, _ := proof.AcceptedList()
		if len(named) == 1 && len(list) > 1 && !proof.Negated && slices.ContainsFunc(list, func(status *model.Value) bool { return status.Pattern() == named[0] }) {
			return fmt.Sprintf("The title promises status %s, but the check accepts others too.", named[0])
		}
	}
	return ""
}

var (
	reloading = model.StemsOf("reload refresh")
	history   = source.Regexp(`(?i)browser('s)? (back|history)|back ?(/|and) ?forward`)
)

// nothingAfterReload finds a test that does not do the reload in its title, or looks at nothing particular after it.
func nothingAfterReload(test *model.Test, proofs []*model.Step) string {
	title := test.Promise()
	steps := model.Select(test.Body.Steps, model.OfKind(model.Navigation, model.Script, model.Opaque))
	if history().MatchString(test.Title) {
		if !model.WordsOf(steps).HasAny(model.StemsOf("back forward go history")) {
			return "The title is about the browser's history, which the test never uses."
		}
	} else if !title.Words.HasAny(reloading) {
		return ""
	}
	steps = model.Select(steps, model.OfKind(model.Navigation))
	lasting := slices.IndexFunc(title.Outcomes, func(outcome *model.Outcome) bool { return outcome.AfterReload })
	if lasting < 0 || len(steps) == 0 {
		return ""
	}
	after := model.Select(proofs, func(proof *model.Step) bool { return proof.After(steps[len(steps)-1]) })
	if slices.ContainsFunc(after, func(proof *model.Step) bool {
		return !proof.IsVague() || proof.Observed() != nil && !test.IsGeneric(proof) && showsOwnData(test, proof)
	}) {
		return ""
	}
	return "After the page is loaded again, the checks show only that parts of it are there, not that anything was kept."
}

// showsOwnData reports whether a proof looks for a particular text or for something that the title names.
func showsOwnData(test *model.Test, proof *model.Step) bool {
	key := proof.Observed().Describe()
	return len(test.Promise().Met(model.StemsOf(key))) > 0 || proof.Observed().SeeksText() || strings.Contains(key, model.Hole)
}

// uncheckedPart finds "X and Y" with only X checked.
func uncheckedPart(test *model.Test, proofs []*model.Step) string {
	title := test.Promise()
	if !title.PromisesSight() || len(proofs) >= len(title.Parts) {
		return ""
	}
	for _, part := range title.Parts {
		if len(part) > 0 && !slices.ContainsFunc(part, model.WordsOf(test.Body.Steps[1:]).Has) {
			return "The title names several things, and one of them is never checked."
		}
	}
	return ""
}

// uncheckedObject finds a test that shows only that things are there, none of them the one that its title promises.
func uncheckedObject(test *model.Test, proofs []*model.Step) string {
	title := test.Promise()
	object := title.Object()
	if len(object) == 0 || title.PromisesOnlyLoading() || title.Steady || len(test.PromisedActions()) > 0 ||
		len(title.Outcomes) > 0 && len(test.Actions()) > 1 ||
		slices.ContainsFunc(proofs, func(proof *model.Step) bool { return !proof.IsVague() }) ||
		slices.ContainsFunc(object, model.WordsOf(proofs).Has) ||
		slices.ContainsFunc(title.Outcomes, func(outcome *model.Outcome) bool { return outcome.ProvedBy != nil }) {
		return ""
	}
	// Several particular things, or one that an action brings up, may be the title's object in other words.
	particular := model.Select(proofs, func(proof *model.Step) bool { return !test.IsGeneric(proof) })
	paraphrases := func(proof *model.Step) bool {
		return proof.Observed().SeeksText() && len(title.Met(model.StemsOf(strings.Join(proof.Observed().Names(), " ")))) == 0
	}
	if len(particular) > 2 || slices.ContainsFunc(particular, paraphrases) || len(particular) > 0 && slices.ContainsFunc(object, model.WordsOf(model.Select(test.Body.Steps, model.OfKind(model.Action, model.Navigation, model.Intercept))).Has) {
		return ""
	}
	return "The checks show only that parts of the page are there, and none of them is what the title promises."
}

func article(noun string) string {
	if strings.ContainsAny(noun[:1], "aeiou") {
		return "an " + noun
	}
	return "a " + noun
}
