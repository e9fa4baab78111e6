package verify

import (
	"slices"

	"e2e-review/scanner/model"
)

// promise is what a title lets a verdict rest on. Where its words leave a doubt, an unnoticed fault is no finding.
type promise struct {
	*model.Title
}

var (
	unchanging = model.StemsOf("regardless ignore cancel block reject refuse already nothing if")
	stative    = model.StemsOf("is are has have be")
	occasions  = model.StemsOf("when after upon on once")
	gestures   = model.StemsOf("click press tap type select choose enter")
	movements  = model.StemsOf("open navigate go select choose mark set increase decrease increment decrement")
	passwords  = model.StemsOf("password")
	signingIn  = model.StemsOf("login log sign signin signup register registration credential password session")
)

// mayLeaveAsItIs reports whether the title could hold if an action did nothing.
func (p promise) mayLeaveAsItIs() bool { return p.Steady || p.Words.HasAny(unchanging) }

// PromisesChange reports whether a test's title could not hold if its action did nothing.
func PromisesChange(test *model.Test) bool { return !promise{test.Promise()}.mayLeaveAsItIs() }

// describesPage reports whether the title says what is there, and not what happens.
func (p promise) describesPage() bool { return p.PromisesSight() || p.Words.HasAny(stative) }

// isAboutLooking reports whether a test could keep the title's promise by looking alone.
func (p promise) isAboutLooking() bool {
	return len(p.Outcomes) == 0 || p.describesPage() || p.PromisesOnlyLoading()
}

// namesChange reports whether the title says that an action changes something.
func (p promise) namesChange(action *model.Step, isOutcome bool) bool {
	isByGesture := p.Words.HasAny(gestures)
	if p.mayLeaveAsItIs() || p.describesPage() && !p.Words.HasAny(occasions) && !isByGesture {
		return false
	}
	words := action.OwnWords()
	if isOutcome || !p.IsMetBy(words) {
		return isOutcome
	}
	verb := p.Topics[0]
	return isByGesture || !p.describesPage() && (words.Has(verb) || len(p.Outcomes) > 0 || slices.Contains(movements, verb))
}

// needsServer reports whether the title promises something that lasts only if one of some writes arrives.
func (p promise) needsServer(writes []string) bool {
	if p.mayLeaveAsItIs() || p.describesPage() || p.Promises("error") {
		return false
	}
	isOnlyBrowsing := p.PromisesOnlyLoading() || p.Promises("search") || p.Promises("order") || p.Promises("page") || p.Promises("close")
	return p.Promises("save") || p.Promises("delete") || !isOnlyBrowsing && slices.ContainsFunc(writes, p.names)
}

// names reports whether the title speaks of a request.
func (p promise) names(request string) bool {
	return p.IsMetBy(model.StemsOf(request)[1:]) // without its method
}

// isMainlyAbout reports whether the last thing that the title names is what a request reads: the "products" of "shows
// the products", but not of "the products page has a heading".
func (p promise) isMainlyAbout(request string) bool {
	object := p.Object()
	return len(object) > 0 && model.StemsOf(request)[1:].Has(object[len(object)-1])
}
