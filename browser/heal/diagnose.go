package heal

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"e2e-review/browser/heal/history"
	"e2e-review/browser/playwright"
	"e2e-review/scanner/finding"
	"e2e-review/scanner/model"
	"e2e-review/scanner/source"
	"e2e-review/scanner/syntax"
)

// mend is a proposed repair.
type mend struct {
	by, change string
	edits      Edits
	// These are as in subject.
	isGuessed, rewordsControl, followsCounterpart, guessesCheck bool
	// isAside means that it is not about the failing step, which may therefore still fail.
	isAside bool
	// actsOn are the renames that it follows for an action.
	actsOn []string
}

const byRules = "rules"

// diagnosis says why a run was red: what may mend it, or else whose fault it is.
type diagnosis struct {
	mends       []mend
	health      finding.Health
	reason      string
	suggestions []finding.Suggestion
	// isCertain means that the app's history explains the failure, so that waiting longer would not have helped.
	isCertain bool
	// wantsFormer means that the former app should be asked before a mend is tried.
	wantsFormer bool
}

// examiner diagnoses one run.
type examiner struct {
	*healer
	*code
	diagnosis
	ctx     context.Context
	run     *run
	former  *run     // as in subject
	actedOn []string // the renames that earlier mends have followed for an action
	// readsLatest means that only the app's latest change counts, and not all since the test's line was written.
	readsLatest bool
}

func (h *healer) diagnose(ctx context.Context, s *subject, c *code, r *run) diagnosis {
	whole := (&examiner{healer: h, code: c, ctx: ctx, run: r, former: s.former, actedOn: s.actedOn}).diagnose()
	if len(whole.mends)+len(whole.suggestions) > 0 {
		return whole
	}
	// Over a long time, a small change is lost among those that the test has survived.
	latest := (&examiner{healer: h, code: c, ctx: ctx, run: r, former: s.former, actedOn: s.actedOn, readsLatest: true}).diagnose()
	if len(latest.mends)+len(latest.suggestions) > 0 {
		return latest
	}
	return whole
}

func (x *examiner) diagnose() diagnosis {
	r := x.run
	x.mendRoutes()
	x.blame(finding.Unhealed, r.outcome())
	if failing := r.failing(); failing != nil && len(failing.Links) > 0 && failing.page != nil {
		x.examine(failing)
	} else if check := x.failedCheck(); check != nil {
		x.wrongValue(check)
	}
	if len(x.mends) == 0 && r.hasLostElement() {
		x.mendRoot()
	}
	if len(x.mends) == 0 && !x.readsLatest { // its check may be newer than that change, and be about it
		x.mendStale()
	}
	if fault := r.appFault(); fault != "" {
		x.blame(finding.Regression, x.reason+" "+fault)
	}
	return x.diagnosis
}

func (x *examiner) blame(health finding.Health, reason string) { x.health, x.reason = health, reason }

func (x *examiner) propose(m mend) {
	if m.edits != nil {
		m.by = byRules
		x.mends, x.isCertain = append(x.mends, m), x.isCertain || !m.isGuessed
	}
}

func (x *examiner) suggest(message string, edits Edits) {
	if edits != nil {
		x.suggestions = append(x.suggestions, finding.Suggestion{Message: message, Patch: x.patch(edits)})
	}
}

func (x *examiner) examine(s *step) {
	found, subject := s.found(), "`"+s.Locator+"`"+x.run.where()
	switch broken := s.brokenLink(); {
	case broken >= 0:
		x.blame(finding.Regression, subject+" finds nothing on the page.")
		if len(found) > 0 {
			x.blame(finding.Regression, subject+" finds only what is hidden.")
		}
		x.mendLink(s, broken)
	case len(found) > 1 && x.run.isAmbiguous():
		x.blame(finding.Unhealed, fmt.Sprintf("%s finds %d elements, and nothing shows which of them it meant.", subject, len(found)))
		x.mendAmbiguity(s)
	case s.Kind == "action" && len(found) == 1 && found[0].IsDisabled:
		x.blame(finding.Regression, subject+" is disabled.")
	case s.Kind == "action":
		x.blame(finding.Regression, subject+" is there, and does not take the action: "+x.run.FirstError()+".")
	case x.failedCheck() != nil || s.Kind == "check":
		x.wrongValue(x.failedCheck())
	}
}

func (r *run) isAmbiguous() bool { return strings.Contains(r.errorText(), "strict mode violation") }

func (r *run) errorText() string {
	var text strings.Builder
	for _, each := range r.Errors {
		text.WriteString(each.Message + "\n")
	}
	return text.String()
}

// failedCheck gives the assertion or the wait at which the run ended, or nil.
func (x *examiner) failedCheck() (check *model.Step) {
	for step := range x.test.Steps() {
		isInCaller := slices.ContainsFunc(x.run.Stack(), func(at playwright.Frame) bool { return spansLine(step.Site().Node, at) })
		if step.Is(model.Assertion, model.Wait) && spansLine(step.Node, x.run.FailedAt) && (check == nil || isInCaller) {
			check = step
		}
	}
	return check
}

var comparisonLine = source.Regexp(`(?m)^\s*((Expected|Received)[\w ]*): +(.+)$`)

// wrongValue leaves an expected value alone. If the app's history shows that very change, it tells a person.
func (x *examiner) wrongValue(check *model.Step) {
	reason := "The check" + x.run.where() + " fails"
	for i, line := range comparisonLine().FindAllStringSubmatch(x.run.errorText(), 2) {
		reason += []string{": ", ", "}[i] + strings.ToLower(line[1]) + " `" + line[3] + "`"
	}
	x.blame(finding.Regression, reason+".")
	if check == nil {
		return
	}
	shown := x.run.errorText()
	if page := x.run.pageAtFailure(); page != nil {
		shown += page.URL + "\n" + page.Snapshot
	}
	for _, literal := range literalsIn(check.Args...) {
		expected := term{pattern: pattern{Text: literal.StringValue()}, isWording: true}
		if expected.Text == "" {
			continue
		}
		for _, fate := range x.changesSince(literal.Path(), literal.Line()).FatesOf(expected.comesFrom) {
			if swaps := expected.swapsFor(fate); len(swaps) > 0 && strings.Contains(shown, swaps[0].result().Text) {
				x.suggestValue(fate, x.swapIn([]syntax.Node{literal}, swaps[0]))
				break
			}
		}
	}
}

func (x *examiner) suggestValue(fate history.Fate, edits Edits) {
	x.suggest("The app changed "+renaming(fate)+". If that is meant, change what the test expects.", edits)
}

func renaming(fate history.Fate) string {
	return fmt.Sprintf("`%s` to `%s` in `%s:%d`", fixedPart(fate.From), fixedPart(fate.To), fate.File, fate.Line)
}

func (x *examiner) changesSince(file string, line int) history.Changes {
	if x.readsLatest {
		return x.history.Latest(x.ctx)
	}
	return x.history.Since(x.ctx, file, line)
}

// changesFor gives what the app has been through since a term was written into a link.
func (x *examiner) changesFor(l link, t term) history.Changes {
	at := l.site()
	for _, literal := range x.literalsOf(l, false) {
		if strings.Contains(literal.Text(), t.Text) {
			at = playwright.Frame{File: literal.Path(), Line: literal.Line()}
		}
	}
	return x.changesSince(at.File, at.Line)
}

// fatesOf gives what the app's history did to the texts that a term may come from.
func (x *examiner) fatesOf(l link, t term) []history.Fate {
	if t.property == "tag" {
		return filter(x.changesFor(l, t).Retaggings(), func(fate history.Fate) bool { return fate.From == t.Text })
	}
	fates := x.changesFor(l, t).FatesOf(t.comesFrom)
	if slices.ContainsFunc(fates, history.Fate.IsRename) || t.IsRegexp || x.isInApp(t) {
		return fates
	} else if atRemoval := x.history.SinceRemovalOf(x.ctx, t.Text).FatesOf(t.comesFrom); len(atRemoval) > 0 {
		return atRemoval
	}
	return fates
}

func (x *examiner) isInApp(t term) bool { return len(x.history.Mentions(x.ctx, t.Text)) > 0 }
