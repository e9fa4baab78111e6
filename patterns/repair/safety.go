package repair

import (
	"slices"
	"strings"

	"e2e-review/scanner/model"
	"e2e-review/scanner/source"
)

// The questions here decide whether a repair is safe, or could change what a test says of a page.

// checksOnlyPresence reports whether an assertion on a read can fail only because something is missing. If it can also
// fail because something is there, a retry would wait for that to go, and pass a page that shows what it must not.
func checksOnlyPresence(assertion, read *model.Step) bool {
	expected, denied := assertion.Arg(0), assertion.Negated
	for subject := assertion.Subject.Plain(); subject.Op == model.Unary; subject = subject.Operands[0].Plain() {
		denied = !denied
	}
	isYesOrNo := assertion.Check == model.IsTruthy || assertion.Check == model.Equals && (expected.IsTrue() || expected.IsFalse())
	switch {
	case read.Result.Is(model.Bool):
		wantsTrue := denied == expected.IsFalse()
		return isYesOrNo && model.SightReads[read.Name] && wantsTrue == (read.Name == "isVisible")
	case denied:
		return read.Result.IsCount() && assertion.Check == model.Equals && expected.IsNumber(0)
	case assertion.Check == model.Matches:
		return expected != nil && expected.Known && !exclusion().MatchString(expected.Text)
	}
	return slices.Contains([]string{"toBeTruthy", "toContain", "toContainEqual", "toBeGreaterThan", "toBeGreaterThanOrEqual"}, assertion.Name)
}

// exclusion matches what lets a regular expression forbid text.
var exclusion = source.Regexp(`[$^]|\?<?!`)

// readsWithoutWaiting reports whether the reads that lead to an assertion need not wait for their elements. Such a read
// waits as long as the test may take, and its retrying form only for the timeout of expect.
func readsWithoutWaiting(assertion, read *model.Step) bool {
	for read.Parent != nil && !read.Parent.Holds(assertion) {
		read = read.Parent
	}
	return !slices.ContainsFunc(read.Run.Steps[read.Index:read.End], func(s *model.Step) bool {
		readsOneElement := s.Kind == model.Read && s.Element() != nil && !s.Result.IsCount() && !s.Result.Is(model.Array)
		return readsOneElement && !model.SightReads[s.Name] && !isShownBefore(s)
	})
}

// isShownBefore reports whether a step's element is known to be there, with nothing since that could take it away.
func isShownBefore(step *model.Step) bool {
	const lookBack = 30
	for _, earlier := range slices.Backward(step.Preceding()[max(0, step.Index-lookBack):]) {
		if acts(earlier) && earlier.Typed() == nil {
			return false
		}
		mustHold := earlier.Fate == model.Awaited && !earlier.Soft && !isCaught(earlier)
		if mustHold && earlier.ShowsElement() && model.SameElement(earlier.Element(), step.Element()) && !earlier.IsConditional() {
			return true
		}
	}
	return false
}

var idSelector = source.Regexp(`^#[\w-]+$`)

// findsOne reports whether a locator cannot match several elements, on which Playwright's matchers throw.
func findsOne(locator *model.Value) bool {
	links := locator.Links()
	return len(links) > 0 && (model.Positions[links[0].Text] || links[0].Text == "locator" && idSelector().MatchString(links[0].Argument(0).Constant()))
}

// findsWhatUsersSee reports whether a locator goes by what is on the screen. A selector, a test id or a label may
// well find what is never visible, such as a meta element or a file input.
func findsWhatUsersSee(locator *model.Value) bool {
	links := slices.DeleteFunc(locator.Links(), func(link *model.Value) bool { return model.Positions[link.Text] || link.Text == "filter" })
	if len(links) == 0 {
		return false
	}
	finder := links[0]
	if role := finder.Argument(0).Constant(); finder.Text == "getByRole" {
		return role != "" && role != "option" && finder.Argument(1).Get("includeHidden") == nil
	}
	return finder.Text == "getByText" || finder.Text == "getByAltText" || finder.Text == "getByPlaceholder"
}

// isCaught reports whether a step's failure would go to a handler, and so decide what the test does next.
func isCaught(step *model.Step) bool {
	for block := range step.Ancestors() {
		if block.Handler != nil {
			return true
		}
	}
	return false
}

var (
	eventWaits = []string{"waitForResponse", "waitForRequest", "waitForEvent", "waitForNavigation"}
	acts       = model.OfKind(model.Action, model.Navigation, model.Opaque, model.Script)
	pauses     = model.OfKind(model.Wait, model.Sleep, model.Settle)
)

// mayOverlapOnPurpose reports whether a step that nothing awaits may need to run beside the steps after it.
func mayOverlapOnPurpose(step *model.Step) bool {
	own, next := step.Run.Steps[step.Index:step.End], firstActOrCheck(step.Following())
	firstAct := slices.IndexFunc(own, acts)
	switch {
	case step.Kind == model.Sleep || step.Kind == model.Settle: // the delay may outlast what is checked next
		return true
	case firstAct < 0: // it may wait for what comes next, or for an event that has passed
		return acts(next) || slices.Contains(eventWaits, firstActOrCheck(own).Name)
	case slices.Contains(eventWaits, next.Name) && next.Fate != model.Floating && next.AwaitedAt <= next.End: // which would miss its event
		return true
	case next.Kind == model.Assertion && slices.ContainsFunc(own[firstAct:], pauses): // which may be about the time in between
		return true
	}
	return mayBeBlocked(step, own)
}

func firstActOrCheck(steps []*model.Step) *model.Step {
	if at := slices.IndexFunc(steps, func(s *model.Step) bool { return acts(s) || s.Is(model.Wait, model.Assertion) }); at >= 0 {
		return steps[at]
	}
	return &model.Step{}
}

var subscriptions = model.NewFilter(func(s *model.Step) bool {
	return s.Kind == model.Intercept || s.Kind == model.Listen || s.Name == "waitForEvent"
})

// mayBeBlocked reports whether a step may end only once the test has gone on: a dialog blocks its page until it is
// answered, and a route that is held keeps a page from loading.
func mayBeBlocked(step *model.Step, own []*model.Step) bool {
	earlier := subscriptions.In(step.Preceding())
	if test := step.Run.Test(); test != nil {
		earlier = slices.Concat(earlier, subscriptions.InAll(test.Before))
	}
	loads := slices.ContainsFunc(own, model.OfKind(model.Navigation, model.Wait, model.Settle))
	return slices.ContainsFunc(earlier, func(s *model.Step) bool {
		if s.Kind == model.Intercept {
			return loads
		}
		event, code := s.Arg(0).Constant(), s.Node.Text()
		isAnswered := strings.Contains(code, ".accept(") || strings.Contains(code, ".dismiss(")
		return (event == "dialog" || event == "") && !isAnswered
	})
}
