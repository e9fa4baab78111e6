package patterns

import (
	"cmp"
	"fmt"
	"slices"

	"e2e-review/patterns/hits"
	"e2e-review/patterns/repair"
	"e2e-review/scanner"
	"e2e-review/scanner/finding"
	"e2e-review/scanner/model"
	"e2e-review/scanner/source"
	"e2e-review/scanner/syntax"
)

var conditionalAssertion = &scanner.Pattern{
	Rule: finding.Rule{
		ID: "#5a", Name: "conditional-assertion", Severity: finding.P0,
		Title:  "Assertion skipped when the app misbehaves",
		Fix:    "Set up the state that the test needs, and assert without the condition.",
		Checks: []string{"V2"},
	},
	Repair:   repair.Conditional,
	Explains: true,
	Test:     checkConditions,
}

// checkConditions reports the first condition of a test that lets it pass without its promised proof.
func checkConditions(pass *scanner.Pass, test *model.Test) {
	branches := model.Select(test.Body.Steps, func(s *model.Step) bool {
		return isAppBranch(s) && s.InFlow() && !s.In(model.InHandler|model.InTeardown|model.InForeign)
	})
	if len(branches) == 0 || test.MustFail || isSetupProject(test) {
		return
	}
	ways := model.WeakestWays(test.Body, func(s *model.Step) model.Strength {
		strength := s.Strength()
		if strength == model.MayProve && !s.MayBeCheck() || strength == model.Proves && repeatsEarlier(test, s) {
			return model.Trivial
		}
		return strength
	})
	var best *scanner.Hit
	for _, branch := range branches {
		if best != nil && (best.Step.Holds(branch) || isFinal(test, best)) {
			continue
		}
		hit := judgeBranch(pass, test, branch, ways)
		if best == nil || hit != nil && replaces(test, hit, best) {
			best = hit
		}
	}
	if best != nil {
		pass.Report(*best)
	}
}

// isFinal reports whether no later condition can be a better one to report.
func isFinal(test *model.Test, hit *scanner.Hit) bool {
	return hit.Question == "" && hit.Severity == "" && !isSetUp(test, hit.Step)
}

func replaces(test *model.Test, later, earlier *scanner.Hit) bool {
	return later.Severity == "" && (later.Question == "" || earlier.Severity != "" || isSetUp(test, earlier.Step))
}

// hasSeen reports whether the condition of an arm has itself seen the element that a check only asks to see.
func hasSeen(arm, check *model.Step) bool {
	seen := model.SeenBy(arm.Subject)
	return seen != nil && check.IsMerePresence() && model.SameElement(seen.Element(), check.Element())
}

func isAppBranch(s *model.Step) bool { return s.Kind == model.Branch && s.Subject.FromApp() }

// isSetUp reports whether a branch prepares for the title's action or its primary assertion, which comes after it and
// does not depend on it.
func isSetUp(test *model.Test, branch *model.Step) bool {
	if !branch.HoldsAny(model.Action) || branch.HoldsAny(model.Return) {
		return false
	} else if promised := test.PromisedActions(); len(promised) > 0 && promised[len(promised)-1].Index >= branch.End {
		return true
	}
	primary := test.PrimaryAssertion()
	return primary != nil && primary.Index >= branch.End
}

// repeatsEarlier reports whether a check under a condition was already made, with nothing done since.
func repeatsEarlier(test *model.Test, step *model.Step) bool {
	if step.Enclosing(model.Arm) == nil {
		return false
	}
	for earlier := range test.Earlier(step) {
		switch {
		case earlier.Kind == step.Kind && earlier.Key() == step.Key():
			return true
		case earlier.Kind == model.Navigation:
			return step.ChecksAddressOf(earlier)
		case earlier.Kind == model.Action:
			return false
		}
	}
	return false
}

func judgeBranch(pass *scanner.Pass, test *model.Test, branch *model.Step, ways map[*model.Step]model.Strength) *scanner.Hit {
	arms := slices.Collect(branch.Children())
	slices.SortStableFunc(arms, func(a, b *model.Step) int {
		return cmp.Or(cmp.Compare(ways[a], ways[b]), cmp.Compare(len(a.Inner()), len(b.Inner())))
	})
	// An arm that is weak only through a condition of its own is judged there.
	arms = slices.DeleteFunc(arms, func(arm *model.Step) bool {
		return slices.ContainsFunc(arm.Inner(), func(s *model.Step) bool {
			return isAppBranch(s) && ways[arm] < model.MayProve && s.HoldsAny(model.Assertion)
		})
	})
	for _, arm := range arms {
		if ways[arm] == ways[arms[0]] && ways[arm] != model.NeverGreen {
			if hit := judgeArm(pass, test, arm, ways); hit != nil {
				return hit
			}
		}
	}
	return nil
}

// judgeArm says what the test loses when it takes one arm of a branch, or gives nil.
func judgeArm(pass *scanner.Pass, test *model.Test, weak *model.Step, ways map[*model.Step]model.Strength) *scanner.Hit {
	branch, stillProves := weak.Parent, ways[weak] >= model.MayProve
	if stillProves && !test.Body.Function.Contains(branch.Node) && !test.Body.Function.Contains(branch.Subject.Node) {
		return nil
	}
	if !pass.MaySearch(branch) {
		return nil
	}
	skipped := slices.DeleteFunc(skippedBy(test, branch, weak), func(check *model.Step) bool {
		return weak.FollowsSuccessOf(check) || hasSeen(weak, check)
	})
	if len(skipped) == 0 || isHarmless(test, weak, skipped) {
		return nil
	}
	kept := keptBy(test, weak, skipped, stillProves)
	title, keptWords := test.Promise(), model.WordsOf(kept)
	losesTopic := title.LosesTopic(model.WordsOf(skipped), keptWords)
	losesAllTopics := losesTopic && !title.IsMetBy(keptWords)
	hit := conditionHit(test, weak, skipped)
	inTest := test.Body.Function.Contains(hit.At)
	switch seen := model.SeenBy(weak.Subject); {
	case seen != nil && !weak.HoldsAny(model.Return) && !slices.ContainsFunc(weak.Inner(), model.OfKind(model.Action)):
		// `if (!shown) expect(alternative)` is an either-or check.
		if stillProves || title.IsMetBy(model.StemsOf(seen.Key())) {
			return nil
		}
	case stillProves:
		if !inTest || !hasWeakerFallback(test, weak, skipped, kept, losesTopic) {
			return nil
		}
	case len(kept) == 0, losesAllTopics && inTest && !slices.ContainsFunc(kept, showsAnything):
		hit.Question = questionOnCondition(test, weak, skipped)
		return new(hits.CoveredBy(*hit, branch.CoverOf(skipped)))
	case !inTest && (!losesTopic || weak.HoldsAny(model.Action)):
		return nil
	case !losesTopic && (!readsPage(branch.Subject) || coversTitle(test, branch, kept)):
		return nil
	}
	hit.Question = "Do the checks that remain on that path show the outcome in the title?"
	return new(hits.CoveredBy(*hit, branch.CoverOf(skipped)))
}

// isHarmless reports whether a way through a branch loses nothing by the checks that it skips.
func isHarmless(test *model.Test, weak *model.Step, skipped []*model.Step) bool {
	branch := weak.Parent
	holdsAnyway := func(check *model.Step) bool {
		isElsewhere := check.RulesOut() && branch.Subject.HasSource(readsAddress)
		return isElsewhere || check.IsVacuous() || check.RulesOutPartOf(branch.Subject)
	}
	switch {
	case branch.Subject.DetectsFeature(), branch.IsNarrowing(), aimsGesture(branch), isPolling(branch), filtersItems(branch), inRecursion(branch):
		return true
	case every(skipped, holdsAnyway), branch.FindsWorkDone(weak.Subject), takesShortcut(test, weak):
		return true
	}
	return seesOutcome(test, weak) || takesAlternative(test, weak)
}

// takesShortcut reports whether a helper that acts has found something that saves it some of its gestures.
func takesShortcut(test *model.Test, arm *model.Step) bool {
	branch := arm.Parent
	savesGesture := func(gesture *model.Step) bool { return !arm.Holds(gesture) && gesture.DependsOn(branch) }
	isHelpers := !test.Body.Function.Contains(branch.Node) && !test.Body.Function.Contains(branch.Subject.Node)
	return isHelpers && arm.Subject.NeedsSighting() && slices.ContainsFunc(model.Gestures.In(branch.Frame().Inner()), savesGesture)
}

// seesOutcome reports whether an arm is taken because the page shows what the title names, and asserts just that.
func seesOutcome(test *model.Test, arm *model.Step) bool {
	if arm.Subject == nil || arm.Subject.IsOp(model.Unary, "!") || !slices.ContainsFunc(arm.Inner(), (*model.Step).RepeatsCondition) {
		return false
	}
	return test.Promise().IsMetBy(model.StemsOf(arm.Parent.Node.Field(syntax.FieldCondition).Text()))
}

// takesAlternative reports whether an arm is the "A" of `if (!A) expect(B)`, under a title that promises "A or B".
func takesAlternative(test *model.Test, arm *model.Step) bool {
	title, branch := test.Promise(), arm.Parent
	isOnlyCheck := len(arm.Inner()) == 0 && branch.Subject.IsOp(model.Unary, "!") && !branch.HoldsAny(model.Action, model.Return)
	return isOnlyCheck && slices.Contains(title.Words, "or") && title.IsMetBy(model.StemsOf(branch.Node.Field(syntax.FieldCondition).Text()))
}

// keptBy gives the proofs of the outcome that still run when a branch takes one arm.
func keptBy(test *model.Test, taken *model.Step, skipped []*model.Step, stillProves bool) []*model.Step {
	branch := taken.Parent
	return model.Select(test.OutcomeProofs(), func(s *model.Step) bool {
		_, isSkipped := slices.BinarySearchFunc(skipped, s, func(a, b *model.Step) int { return a.Index - b.Index })
		switch {
		case isSkipped, branch.Holds(s) && !taken.Holds(s):
			return false
		case taken.Holds(s) && !repeatsEarlier(test, s):
			return true
		}
		return !s.HasCondition(isAppBranch) || s.Index > branch.Index && stillProves
	})
}

// coversTitle reports whether the proofs that a branch cannot skip are enough for the title.
func coversTitle(test *model.Test, branch *model.Step, kept []*model.Step) bool {
	if slices.ContainsFunc(kept, showsAnything) && !slices.ContainsFunc(test.PromisedActions(), branch.Holds) {
		return true
	}
	// No earlier check can show the effect of the title's action.
	if action := test.TitleAction(); action != nil && action.DependsOn(branch) {
		return false
	}
	return test.Promise().IsMetBy(model.WordsOf(kept)) && slices.ContainsFunc(kept, func(s *model.Step) bool { return !test.IsGeneric(s) && s.Check != model.Exists })
}

// skippedBy gives the proofs, as they are meant, that do not run when a branch takes one arm.
func skippedBy(test *model.Test, branch, taken *model.Step) []*model.Step {
	leaves := slices.ContainsFunc(taken.Inner(), model.OfKind(model.Return, model.Jump))
	skipped := model.Select(test.Body.Steps[branch.Index:], func(s *model.Step) bool {
		if s.Intent() != model.Proves || taken.Holds(s) || s.IsCleanUp() {
			return false
		}
		canSkip := branch.Holds(s) || leaves && s.DependsOn(branch)
		isOptionalWait := s.Kind == model.Wait && s.SwallowedBy() != nil
		return canSkip && s.Kind != model.Throw && !s.EndsTest() && !isOptionalWait
	})
	// Waits alone only accompany what the branch does, unless the test has nothing else.
	if !slices.ContainsFunc(skipped, model.OfKind(model.Assertion)) && slices.ContainsFunc(test.Body.Steps, model.OfKind(model.Assertion)) {
		return nil
	}
	wasMadeBefore := func(s *model.Step) bool {
		return s.Kind == model.Wait && slices.ContainsFunc(branch.Preceding(), func(earlier *model.Step) bool { return earlier.Node == s.Node })
	}
	if every(skipped, wasMadeBefore) { // a helper that lets the page settle after any move
		return nil
	}
	return skipped
}

// hasWeakerFallback reports whether the checks left on the weak way say less about the title than those it skips.
func hasWeakerFallback(test *model.Test, weak *model.Step, skipped, kept []*model.Step, losesTopic bool) bool {
	remaining := model.Select(kept, func(s *model.Step) bool { return s.Index > weak.Index })
	inArm := !slices.ContainsFunc(remaining, func(s *model.Step) bool { return !weak.Holds(s) })
	isSpecific := func(s *model.Step) bool { return !test.IsGeneric(s) }
	switch {
	case losesTopic && len(weak.Inner()) == 0 && !weak.Parent.HoldsAny(model.Action, model.Navigation, model.Return):
		return true // the branch is there only to make those checks optional
	case (inArm || losesTopic) && slices.ContainsFunc(weak.Inner(), func(s *model.Step) bool { return s.Kind == model.Assertion && s.Strength() == model.Trivial }):
		return true // an arm that accepts the page's body passes on any page, whatever else it looks at
	case slices.ContainsFunc(remaining, func(s *model.Step) bool { return !s.IsVague() }):
		return false
	case inArm && checksWhatItFound(weak, remaining):
		return false
	case !slices.ContainsFunc(remaining, isSpecific):
		return slices.ContainsFunc(skipped, isSpecific) || losesTopic
	}
	isFallback := weak.Subject.IsOp(model.Unary, "!") || weak.Parent.HoldsAny(model.Action)
	return losesTopic && inArm && isFallback
}

// checksWhatItFound reports whether an arm is taken for finding an element, and its checks are about that one.
func checksWhatItFound(arm *model.Step, checks []*model.Step) bool {
	if arm.Subject == nil || arm.Subject.IsOp(model.Unary, "!") || len(checks) == 0 {
		return false
	}
	found := arm.Subject.Tested().Receiver().Names()
	return len(found) > 0 && every(checks, func(check *model.Step) bool { return slices.Contains(check.Observed().Names(), found[0]) })
}

// isPolling reports whether a branch ends a loop that waits for something, in a function that throws if it never comes.
func isPolling(branch *model.Step) bool {
	loop := branch.Enclosing(model.Loop)
	return loop != nil && (loop.Name == "while" || loop.Name == "for") && slices.ContainsFunc(branch.Frame().Inner(), model.OfKind(model.Throw))
}

// aimsGesture reports whether a branch only narrows the type of the boxes that a later gesture is aimed by.
func aimsGesture(branch *model.Step) bool {
	return every(branch.Asked(), isBox) && model.Gestures.Any(branch.Run.Steps[branch.Index:])
}

func isBox(v *model.Value) bool { return v.IsCallOf("boundingBox") }

// inRecursion reports whether a branch lies in a helper that calls itself, to try again or to go on to the next item.
func inRecursion(branch *model.Step) bool {
	helper := branch.Enclosing(model.Call)
	return helper != nil && isRecursive(helper)
}

// filtersItems reports whether a branch picks among the items of a loop over the app's things, which #5c judges.
func filtersItems(branch *model.Step) bool {
	loop := branch.Enclosing(model.Loop)
	return loop != nil && loop.Name != "while" && loop.Subject.FromApp()
}

// conditionHit describes the path on which a test passes without some of its proofs.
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
	hit := &scanner.Hit{Step: branch, At: condition, Around: branch.Node, Notes: hits.Notes(sites, finding.NoteSkipped)}
	if slices.ContainsFunc(weak.Inner(), (*model.Step).IsVacuous) {
		hit.Also = []string{"#4a"}
	}
	// A wrapper that is handed both the condition and the checks is not at fault: the test's use of it is.
	if own := branch.Run.Function; !own.Contains(condition) && own.Contains(skipped[0].Node) && own.Contains(branch.Subject.Node) {
		hit.At = branch.Subject.Node
	}
	what := fmt.Sprintf("%d checks", len(sites))
	if len(sites) == 1 && len(test.Proofs()) <= len(skipped) {
		what = "the only check, " + hits.Where(sites[0].Node, hit.At) + ","
	} else if len(sites) == 1 {
		what = "the check " + hits.Where(sites[0].Node, hit.At)
	}
	hit.Message = fmt.Sprintf("If %s, this condition skips %s and the test passes.", situationOn(weak, hit.At), what)
	return hit
}

// situationOn says what the app must show for a test to take an arm.
func situationOn(arm *model.Step, condition syntax.Node) string {
	if arm.Subject == nil {
		return "the app gives another value for `" + hits.Snippet(condition) + "`"
	}
	holds, positive := arm.Subject, true
	for holds.IsOp(model.Unary, "!") {
		holds, positive = holds.Operands[0], !positive
	}
	if read := holds.Tested().Sample(); read != nil && read.Subject.Is(model.Locator) {
		isBare := holds.Sample() == read
		isPositive := isBare || holds.Text == ">" && holds.Operands[1].IsNumber(0)
		isPresence := read.Name == "isVisible" && isBare || read.Name == "count" && isPositive
		if element := hits.Snippet(read.Node.Receiver()); isPresence && positive {
			return "`" + element + "` is on the page"
		} else if isPresence {
			return "`" + element + "` is missing"
		}
	}
	return fmt.Sprintf("the app makes `%s` %t", hits.Snippet(condition), (arm.Subject == arm.Parent.Subject) != isShortCircuitOr(arm.Parent))
}

// isShortCircuitOr reports whether a branch is `a || b`, whose second way runs when the written condition is false.
func isShortCircuitOr(branch *model.Step) bool {
	return branch.Node.Is(syntax.Binary) && branch.Node.Operator() != "&&"
}

var optionalInTitle = source.Regexp(`(?i)\b(if|when|where) (\w+ ){0,2}(present|available|applicable|any|exists?|enabled|supported)\b|\bif \w+\W*$`)

// questionOnCondition asks, of a way with no proof at all, whether the app is really broken when the test takes it.
func questionOnCondition(test *model.Test, weak *model.Step, skipped []*model.Step) string {
	branch, loop := weak.Parent, weak.Enclosing(model.Loop)
	isFromFramework := func(v *model.Value) bool {
		return v.Step != nil && v.Step.Kind != model.Script && v.Step.Kind < model.Call
	}
	switch {
	case loop != nil && (loop.Name != "for of" || loop.Subject.FromApp()):
		return "Can every round of the loop take that way?"
	case slices.ContainsFunc(weak.Following(), model.OfKind(model.Opaque)):
		return "Does the call that follows, which could not be read, check the outcome?"
	case !test.Body.Function.Contains(branch.Node) && weak.HoldsAny(model.Return) && every(skipped, model.OfKind(model.Wait)):
		return "Does the helper only find its work already done?"
	case optionalInTitle().MatchString(test.Title), test.Promise().Steady && slices.Contains(test.Promise().Words, "or"):
		return "The title allows for this. Is the thing ever there when the test runs?"
	case branch.Subject.Conjuncts()[0].WithoutNot().IsCallOf("textContent", "boundingBox"), every(branch.Asked(), isBox):
		return "Is this only a guard for the type, or can the element be hidden or empty?"
	case dependsOnDeployment(test, branch):
		return "Does the app decide this, or the place where it is deployed?"
	case asksAnotherService(test, branch):
		return "Is the service that answers this part of the app under test?"
	case !branch.Subject.HasSource(isFromFramework):
		return "Does the app decide this, or only the browser?"
	case weak.Subject.NeedsSighting() && !weak.HoldsAny(model.Return):
		return "Is what the condition has found itself a right outcome?"
	case model.SeenBy(weak.Subject) == nil && onlyRulesOut(test, skipped):
		return "The skipped checks only rule something out. Is it also ruled out on that way?"
	case asksForAnyOfSort(test, branch):
		return "Does the page ever lack such an element?"
	case guardsSweep(branch, skipped):
		return ruleForAll
	}
	return ""
}

// onlyRulesOut reports whether some checks deny something, or lead up to a denial that the title promises.
func onlyRulesOut(test *model.Test, checks []*model.Step) bool {
	return every(checks, (*model.Step).RulesOut) || test.Promise().Steady && checks[len(checks)-1].RulesOut()
}

// asksForAnyOfSort reports whether a branch only counts the elements of a sort that the title does not name, such as
// buttons, on a page that has just been opened.
func asksForAnyOfSort(test *model.Test, branch *model.Step) bool {
	count := branch.Subject.Tested().Sample()
	if count == nil || count.Name != "count" || model.Gestures.Any(branch.Preceding()) {
		return false
	}
	return count.Element().IsAnyOfSort() && !test.Promise().IsMetBy(count.Words())
}

// guardsSweep reports whether a branch only asks if a loop over a page that has just been opened has anything to check.
func guardsSweep(branch *model.Step, skipped []*model.Step) bool {
	loop := skipped[len(skipped)-1].Enclosing(model.Loop)
	isOverApp := loop != nil && loop.Index > branch.Index && (loop.Queued || loop.Subject.FromApp())
	return isOverApp && branch.Subject.Tested().IsCount() && !model.Gestures.Any(loop.Preceding())
}

// dependsOnDeployment reports whether a condition compares with a setting, or is about an address that the test
// has done nothing to reach.
func dependsOnDeployment(test *model.Test, branch *model.Step) bool {
	if branch.Subject.Origin&model.Environment != 0 && branch.Subject.Op == model.Binary && model.IsComparison(branch.Subject.Text) {
		return true
	}
	return test.Unit.DefinesSteps && !model.Moves.Any(branch.Preceding()) && branch.Subject.HasSource(readsAddress)
}

func readsAddress(v *model.Value) bool {
	return v.Step.Is(model.Read) && (v.Step.Name == "url" || v.Step.Name == "location")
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
