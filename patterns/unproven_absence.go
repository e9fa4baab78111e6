package patterns

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"e2e-review/patterns/hits"
	"e2e-review/scanner"
	"e2e-review/scanner/app"
	"e2e-review/scanner/finding"
	"e2e-review/scanner/model"
	"e2e-review/scanner/syntax"
)

var unprovenAbsence = &scanner.Pattern{
	Rule: finding.Rule{
		ID: "#4i", Name: "unproven-absence", Severity: finding.P1,
		Title:  "Absence of something never shown to exist",
		Fix:    "Assert that the same locator matches before the action, or assert what is shown instead.",
		Checks: []string{"V2", "V3"},
	},
	WholeTests: true,
	Asks:       []any{absentElement{}},
	Facts:      []scanner.AnyFact{matchedLocators},
	Test:       checkAbsences,
}

// matchedLocators is the texts and ids of the locators that a unit shows to match, sorted.
var matchedLocators = &scanner.Fact[[]string]{Of: func(unit *model.Unit) []string {
	matched := map[string]bool{}
	for step := range unit.Steps() {
		if step.ShowsElement() || step.Kind == model.Read {
			for _, name := range step.Element().Names() {
				matched[name] = true
			}
		}
	}
	return slices.Sorted(maps.Keys(matched))
}, Keys: func(names []string) []string { return names }}

func checkAbsences(pass *scanner.Pass, test *model.Test) {
	peers := sync.OnceValue(func() []string { return shownTestIDs(test) })
	mounted := sync.OnceValue(func() bool { return bringsOwnMarkup(test) })
	for _, step := range model.Select(test.Body.Steps, model.OfKind(model.Assertion)) {
		element := step.Element()
		if !step.IsAbsence() || element == nil {
			continue
		}
		target, beside := element.Target(), positivesBeside(step)
		if len(beside) > 0 && emptyStates.Any(test.Body.Steps[beside[0].Index:beside[len(beside)-1].Index+1]) {
			continue
		}
		early := step.LastMove().Is(model.Action) && !step.FollowsWait()
		hasPositive := len(beside) > 0 && !early
		names := element.Names()
		if hasPositive && target.By != model.ByTestID || !areWhole(names) {
			continue
		}
		awaitsSearch := early && step.LastMove().Typed().Constant() == names[0]
		if !awaitsSearch && typedIn(test, names[0]) {
			continue
		}
		hit := hits.AtAssertion(step)
		hit.Ask = absentElement{
			File: pass.Unit.Module.Path(), Name: names[0], Builders: builderNames(element), Locator: hits.Shorten(element.Describe()),
			Target: target, Containers: containersOf(element), HasPositive: hasPositive, Early: awaitsSearch || early && len(beside) > 0,
			Peers: peers(), Mounted: mounted(),
		}
		pass.Report(hit)
	}
}

// areWhole reports whether there are names, and the source gives all of each.
func areWhole(names []string) bool {
	return len(names) > 0 && !slices.ContainsFunc(names, func(name string) bool { return strings.Contains(name, model.Hole) })
}

// containersOf gives what finds each of the elements that a locator searches within.
func containersOf(element *model.Value) (containers []model.Target) {
	own := element.Target()
	for _, link := range element.Links() {
		if target := link.Target(); target != own {
			containers = append(containers, target)
		}
	}
	return containers
}

var emptyStateWords = model.StemsOf("no empty nothing none")

// absentElement asks whether the suite or the app shows that a locator can match.
type absentElement struct {
	File, Name, Locator string
	Builders            []string
	Target              model.Target
	Containers          []model.Target
	Early               bool     // nothing has waited for the result of the action before it
	Peers               []string // test ids that the test does find
	HasPositive         bool     // so only an id that the app surely lacks is worth a finding
	Mounted             bool     // the test brings its own markup, so the app's source proves no id missing
}

func (q absentElement) SearchTerms() []string {
	terms := append([]string{q.Target.Text}, q.Peers...)
	for _, container := range q.Containers {
		terms = append(terms, container.Text)
	}
	return terms
}

// isAppsOwn reports whether the app's source, and no library or test, would have to set the element's test id. If the
// source lacks an element around it, or an id that the test does find, part of the page comes from elsewhere.
func (q absentElement) isAppsOwn(source *app.App) bool {
	isForeign := func(container model.Target) bool {
		return container.By != model.ByTestID || !source.HasTestID(container.Text)
	}
	return !q.Mounted && !slices.ContainsFunc(q.Containers, isForeign) && !slices.ContainsFunc(q.Peers, source.LacksTestID)
}

func (q absentElement) Answer(session *scanner.Session) scanner.Answer {
	answer := q.answerFrom(session.App())
	if answer.Message == "" { // the rest of the suite may cost an analysis of each file
		return answer
	}
	for _, matched := range matchedLocators.Across(session, q.File, q.Name, append(slices.Clip(q.Builders), q.Name)...) {
		if _, found := slices.BinarySearch(matched, q.Name); found {
			return scanner.Answer{}
		}
	}
	return answer
}

func (q absentElement) answerFrom(source *app.App) scanner.Answer {
	isTestID := q.Target.By == model.ByTestID
	switch {
	case isTestID && source.LacksTestID(q.Target.Text) && q.isAppsOwn(source):
		answer := scanner.Answer{Message: fmt.Sprintf("The test id `%s` is nowhere in the app's source, so this passes whatever the page shows.", q.Target.Text)}
		if q.HasPositive {
			answer.Question = "Is this check there to keep something removed from coming back?"
		}
		return answer
	case q.HasPositive, isTestID && source.HasTestID(q.Target.Text), !isTestID && source.HasText(q.Target.Text):
		return scanner.Answer{}
	case q.Early:
		return scanner.Answer{
			Message:  fmt.Sprintf("Nothing shows that the action's result has arrived, so `%s` may be absent only for the moment.", q.Locator),
			Question: "Could the element appear after this check has passed?",
		}
	}
	return scanner.Answer{
		Message:  fmt.Sprintf("Nothing in the suite shows that `%s` can match anything, so a wrong or outdated locator passes too.", q.Locator),
		Question: "Does this locator match when the element is on the page?",
	}
}

// shownTestIDs gives a few of the test ids whose elements a test's body needs.
func shownTestIDs(test *model.Test) []string {
	var ids []string
	for _, step := range test.Body.Steps {
		if len(ids) < hits.MaxNotes && step.ShowsElement() && !step.IsConditional() {
			if target := step.Element().Target(); target.By == model.ByTestID && !strings.Contains(target.Text, model.Hole) {
				ids = append(ids, target.Text)
			}
		}
	}
	return ids
}

func bringsOwnMarkup(test *model.Test) bool {
	return mounts.FirstOf(test) != nil
}

var mounts = model.NewFilter(func(s *model.Step) bool { return s.Name == "mount" || s.Name == "setContent" })

// positivesBeside gives the proofs that something is there between the actions around an absence check.
func positivesBeside(step *model.Step) []*model.Step {
	first, end := 0, len(step.Run.Steps)
	if move := model.Moves.Last(step.Preceding()); move != nil {
		first = move.Index
	}
	if move := model.Moves.First(step.Run.Steps[step.Index:]); move != nil {
		end = move.Index
	}
	return positives.In(step.Run.Steps[first:end])
}

var (
	positives   = model.NewFilter(isPositive)
	emptyStates = model.NewFilter(func(s *model.Step) bool { return isPositive(s) && s.Words().HasAny(emptyStateWords) })
)

func isPositive(s *model.Step) bool {
	if !s.IsProof() || s.IsAbsence() {
		return false
	}
	return s.Element() == nil && s.Kind == model.Assertion || s.ShowsElement()
}

// builderNames gives the names of the helper or member that builds a locator, by which other files would use it.
func builderNames(element *model.Value) []string {
	var names []string
	for n := element.Plain().Node; n.Exists(); n = n.Parent() {
		switch n.Kind() {
		case syntax.Method, syntax.ClassField, syntax.FunctionDeclaration, syntax.Pair, syntax.Declarator:
			names = append(names, n.Name())
		case syntax.Assignment:
			names = append(names, n.Field(syntax.FieldLeft).Name())
		}
	}
	return slices.DeleteFunc(names, func(name string) bool { return name == "" || name == "constructor" })
}

// typedIn reports whether the test itself brings a text into the app, so that the app can show it.
func typedIn(test *model.Test, text string) bool {
	type key struct{}
	return slices.ContainsFunc(test.Runs(), func(run *model.Run) bool {
		return strings.Contains(model.Once(run, key{}, inputOf), text)
	})
}

func inputOf(run *model.Run) string {
	var input strings.Builder
	for _, step := range model.Select(run.Steps, model.OfKind(model.Action, model.Request, model.Opaque, model.Intercept)) {
		input.WriteString(step.Key() + "\x00")
	}
	return input.String()
}
