package patterns

import (
	"fmt"
	"slices"

	"e2e-review/patterns/hits"
	"e2e-review/patterns/repair"
	"e2e-review/scanner"
	"e2e-review/scanner/finding"
	"e2e-review/scanner/model"
)

var oneShotVisibility = &scanner.Pattern{
	Rule: finding.Rule{
		ID: "#4c", Name: "one-shot-visibility", Severity: finding.P1,
		Title:  "Visibility sampled once",
		Fix:    "Use `await expect(locator).toBeVisible()` or `toBeHidden()`, which retry.",
		Checks: []string{"V2"},
		ESLint: []string{"playwright/prefer-web-first-assertions"},
	},
	Repair: repair.OneShot,
	On:     []model.StepKind{model.Assertion},
	Step:   oneShot(model.SightReads),
}

var oneShotState = &scanner.Pattern{
	Rule: finding.Rule{
		ID: "#4d", Name: "one-shot-state", Severity: finding.P1,
		Title:  "State sampled once",
		Fix:    "Use a retrying matcher such as `await expect(locator).toBeEnabled()` or `toBeChecked()`.",
		Checks: []string{"V2"},
		ESLint: []string{"playwright/prefer-web-first-assertions"},
	},
	Repair: repair.OneShot,
	On:     []model.StepKind{model.Assertion},
	Step:   oneShot(model.StateReads),
}

var oneShotContent = &scanner.Pattern{
	Rule: finding.Rule{
		ID: "#4e", Name: "one-shot-content", Severity: finding.P1,
		Title:  "Content sampled once",
		Fix:    "Use a retrying matcher such as `await expect(locator).toHaveText()` or `toHaveCount()`, or `expect.poll`.",
		Checks: []string{"V2"},
		ESLint: []string{"playwright/prefer-web-first-assertions", "playwright/prefer-to-have-count"},
	},
	Repair: repair.OneShot,
	On:     []model.StepKind{model.Assertion},
	Step:   oneShot(model.ContentReads),
}

// oneShot reports assertions on one of some reads.
func oneShot(reads map[string]bool) func(*scanner.Pass, *model.Step) {
	return func(pass *scanner.Pass, step *model.Step) {
		read := step.SampledRead()
		if read == nil || !reads[read.Name] || read.Subject.Is(model.Handle) {
			return
		}
		if mayBeRetried(step) || isComparedOverTime(step, read) {
			return
		}
		hit := hits.AtAssertion(step)
		hit.Message = fmt.Sprintf("`%s()` is read once, with no retry, so the result depends on how fast the page is.", read.Name)
		hit.Question = unlessRacing(step, read)
		if !step.Node.Contains(read.Node) {
			hit.Notes = []scanner.Note{{At: read.Node, Text: "read here"}}
		}
		pass.Report(hit)
	}
}

// mayBeRetried reports whether an assertion is in a callback that another package runs, perhaps until it passes.
func mayBeRetried(assertion *model.Step) bool { return assertion.In(model.InForeign) }

// unlessRacing gives the question for a read, or none if it surely races the app.
func unlessRacing(check, read *model.Step) string {
	switch {
	case !racesApp(read) || check.HasCondition(func(branch *model.Step) bool { return branch.After(read.LastMove()) }):
		return "Can this still change after the steps before it?"
	case check.RulesOut() && read.Element() != nil && !wasThereBefore(read):
		return "Did the page show something else before? If not, a retry would pass as early."
	}
	return ""
}

// wasThereBefore reports whether the test has met the element of a read before the move that the read depends on.
func wasThereBefore(read *model.Step) bool { return read.WasMetBefore(read.LastMove()) }

// racesApp reports whether nothing has waited between a read and the move that it depends on.
func racesApp(read *model.Step) bool {
	move := read.LastMove()
	waitsForElement := read.Intent() == model.Presence || read.Element() != nil && read.Subject.Is(model.Page) && !model.SightReads[read.Name]
	switch {
	case move == nil || read.FollowsWait() || read.In(model.InEvent):
		return false
	case move.Kind == model.Navigation:
		return !waitsForElement && !read.Result.IsURL()
	case waitsForElement && !read.ReadsText() && !wasThereBefore(read): // a new element may well come with its final state
		return false
	}
	return !model.SameElement(move.Element(), read.Element()) || move.Typed() == nil // a field holds what is typed at once
}

// isComparedOverTime reports whether a read is one side of a before-and-after comparison.
func isComparedOverTime(step, read *model.Step) bool {
	if read.Run != step.Run || model.Moves.Any(step.Run.Steps[read.Index:step.Index]) {
		return true
	}
	if step.Arg(0).HasSource(func(v *model.Value) bool { return v.Step.Is(model.Read) }) {
		return true
	}
	return !step.Node.Contains(read.Node) && len(expecting.Under(read.Result, step.Following())) > 0
}

// expecting finds assertions by what their expected value is made from.
var expecting = model.IndexBy(func(s *model.Step, file func(*model.Value)) {
	if s.Kind == model.Assertion {
		for _, source := range s.Arg(0).Sources() {
			file(source)
		}
	}
})

var oneShotURL = &scanner.Pattern{
	Rule: finding.Rule{
		ID: "#4h", Name: "one-shot-url", Severity: finding.P1,
		Title:  "URL sampled once",
		Fix:    "Use `await expect(page).toHaveURL(...)`, which retries.",
		Checks: []string{"V2"},
	},
	Repair: repair.OneShot,
	On:     []model.StepKind{model.Assertion},
	Step: func(pass *scanner.Pass, step *model.Step) {
		read := step.SampledRead()
		if read == nil || !read.Result.IsURL() || mayBeRetried(step) {
			return
		}
		if !followsURLWait(read) && !isComparedOverTime(step, read) {
			hit := hits.AtAssertion(step)
			hit.Message, hit.Question = "`page.url()` is read once, so the assertion can run before the navigation has happened.", unlessRacing(step, read)
			if hit.Question == "" && expectsSameURL(step, read.LastMove()) {
				hit.Question = "Is the page meant to stay where it is?"
			}
			pass.Report(hit)
		}
	},
}

// expectsSameURL reports whether the address from before a move may pass a check, or the move only types.
func expectsSameURL(check, move *model.Step) bool {
	test := check.Run.Test()
	opened := navigations.Last(move.Preceding())
	return move.Typed() != nil || opened != nil && check.ChecksAddressOf(opened) || test != nil && test.PageBefore(move).MatchesURL(check)
}

func followsURLWait(read *model.Step) bool {
	move := model.Moves.Last(read.Preceding())
	if move == nil {
		return urlChecks.Any(read.Preceding())
	}
	return urlChecks.Any(read.Run.Steps[move.Index:read.Index]) ||
		slices.ContainsFunc(urlChecks.In(move.Preceding()), func(s *model.Step) bool { return s.Name == "waitForURL" && s.After(move) })
}

var urlChecks = model.NewFilter(func(s *model.Step) bool {
	isRetried := s.Kind == model.Assertion && (s.Polled || s.In(model.InRetry)) && s.Subject.HasSource((*model.Value).IsURL)
	return s.Name == "waitForURL" || s.Check == model.HasURL || isRetried
})
