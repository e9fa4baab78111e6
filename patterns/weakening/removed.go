package weakening

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"e2e-review/scanner/attribute"
	"e2e-review/scanner/finding"
	"e2e-review/scanner/git"
	"e2e-review/scanner/model"
	"e2e-review/scanner/syntax"
)

// removal is the code that the diff took away, and with it a check.
type removal struct {
	*model.Step // the check, or the outermost call that is gone with all that it did
	hunks       []attribute.Hunk
	comment     int // the line of the head on which it lives on as a comment, or 0
	movedTo     int // if its hunk does not show it, the line of the head after which it would stand
}

// removed judges a check that the head does not make.
func (r *reviewer) removed(t *trace, old *tracedStep) {
	if r.movedToAnotherTest(t, old) || t.stillAsksFor(old.requirement().texts()) || t.stillAwaits(old) {
		return
	}
	if t.leavesQuery(old) {
		r.broadened(t, old, old.twin, compare(old.requirement(), old.twin.requirement()))
		return
	}
	gone, found := r.removalOf(t, old)
	if !found {
		r.unreached(t, old)
		return
	}
	isNamed := gone.Kind == model.Call && isNamedCheck(gone.Name)
	severity, reason := t.severityWithout(old, nil)
	isWait := !old.isExplicit() && !isNamed && old.Kind != model.Throw
	if severity != finding.P0 && (isWait || isActingHelper(gone.Step) && gone.comment == 0) {
		return // the rest of the test does without it
	}
	question, harmless := r.doubtAbout(t, old, gone, severity)
	if harmless {
		return
	}
	r.reportRemoval(t, gone, severity, reason, question)
}

// stillAwaits reports whether the wait that gave an old assertion its subject now requires the expected value itself.
func (t *trace) stillAwaits(old *tracedStep) bool {
	wanted := old.requirement()
	return wanted.awaited != "" && slices.ContainsFunc(t.before[:old.order], func(wait *tracedStep) bool {
		if wait.Kind != model.Wait || wait.twin == nil || wait.requirement().awaited != wanted.awaited {
			return false
		}
		return holdsAny(strings.ToLower(wait.twin.requirement().awaited), wanted.expectedTexts())
	})
}

// removedUnread reports a call that is named as a check and could not be followed, if nothing takes its place.
func (r *reviewer) removedUnread(t *trace, old *tracedStep) {
	if !isNamedCheck(old.Name) || old.IsCleanUp() || len(t.newNear(old)) > 0 || r.movedToAnotherTest(t, old) {
		return
	}
	if gone, found := r.removalOf(t, old); found && gone.Step == old.Step && len(r.writtenInPlace(t, gone)) == 0 {
		r.reportRemoval(t, gone, finding.P1, "", fmt.Sprintf("Did `%s`, which could not be followed, check an outcome?", old.Name))
	}
}

func isNamedCheck(helper string) bool { return model.StemsOf(helper).HasAny(checkPrefixes) }

var checkPrefixes = slices.Concat(model.CheckVerbs, model.StemsOf("should validate"))

// isActingHelper reports whether a step calls a helper that is there to act, so that its checks only guard its own way.
func isActingHelper(step *model.Step) bool {
	return step.Kind == model.Call && !isNamedCheck(step.Name) &&
		slices.ContainsFunc(step.Inner(), model.OfKind(model.Action, model.Navigation, model.Request))
}

func (r *reviewer) reportRemoval(t *trace, gone removal, severity finding.Severity, reason, question string) {
	weak := weakness{rule: proofRemoved, severity: severity, question: question, before: code(gone.Node), hunks: gone.hunks, keepsVerdict: question == appChanged}
	weak.message = fmt.Sprintf("%s is %s.", gone.noun(), map[bool]string{true: "commented out", false: "removed"}[gone.comment > 0]) + reason
	weak.file, weak.line = gone.hunks[0].File.Path(), cmp.Or(gone.comment, gone.movedTo)
	if gone.movedTo > 0 && gone.comment == 0 {
		weak.file = t.After.Node.Path()
	} else if weak.line == 0 {
		weak.line = r.lineLeftBy(gone.Node, gone.hunks[0])
	}
	weak.group = fmt.Sprint(gone.hunks[0], gone.Node.Enclosing(syntax.Node.IsFunction).Line())
	weak.oldStep = gone.Step
	r.report(t.Pair, weak)
}

func (g removal) noun() string {
	if g.Kind == model.Call {
		return fmt.Sprintf("The call to `%s`, which checked an outcome,", g.Name)
	}
	return "A check"
}

// leavesQuery notices a Cypress assertion whose query stays behind, and makes that query its twin.
func (t *trace) leavesQuery(old *tracedStep) bool {
	if old.requirement().aspect != presence {
		return false
	}
	for _, m := range t.before[:old.order] {
		if m.Step == old.Previous && m.Kind == model.Query && !m.edited && m.twin.Next == nil {
			old.twin = m.twin
			return true
		}
	}
	return false
}

// removalOf finds what the diff took away. A check whose code is still there has not been removed.
func (r *reviewer) removalOf(t *trace, old *tracedStep) (gone removal, found bool) {
	chain := append([]*model.Step{old.Step}, slices.Collect(old.Ancestors())...)
	for _, step := range slices.Backward(chain) {
		if step != old.Step && (step.Kind != model.Call || t.keepsPartOf(step)) {
			continue
		}
		hunks := r.RemovingCode(headOf(step.Node))
		if step == old.Step {
			hunks = r.RemovingCode(step.Node)
		}
		if len(hunks) > 0 && !r.isStillWritten(step.Node) {
			gone = removal{Step: step, hunks: hunks}
			if t.Before.Node.Contains(step.Node) && r.fallsOutside(t.After.Node, step.Node, hunks[0]) {
				gone.movedTo = t.placeOf(old)
				if arrived := r.WritingCode(t.After.Node); len(arrived) > 0 && !slices.Contains(arrived, hunks[0]) {
					gone.hunks = arrived
				}
			}
			gone.comment = r.commentedOut(step.Node, gone.hunks)
			return gone, true
		}
	}
	return gone, false
}

// fallsOutside reports whether the lines of a hunk fail to show where some old code stood in its test.
func (r *reviewer) fallsOutside(test, old syntax.Node, hunk attribute.Hunk) bool {
	line, lines := r.lineLeftBy(old, hunk), attribute.LinesOf(test)
	return hunk.File.New != test.Path() || line < lines.Start || line >= lines.End-1
}

// placeOf gives the line of the head's test that corresponds to the last thing done before an old step.
func (t *trace) placeOf(old *tracedStep) int {
	for _, m := range slices.Backward(t.before[:old.order]) {
		if m.twin != nil && t.After.Node.Contains(m.twin.Site().Node) {
			return m.twin.Site().Node.Line()
		}
	}
	return t.After.Node.Line()
}

// headOf gives the part of a call or a statement that names it.
func headOf(node syntax.Node) syntax.Node {
	if name := node.Callee().NameNode(); name.Exists() {
		return name
	}
	return node
}

func (t *trace) keepsPartOf(call *model.Step) bool {
	return slices.ContainsFunc(t.before, func(m *tracedStep) bool { return call.Holds(m.Step) && !m.edited && (m.isCheck() || m.changesApp()) })
}

// isStillWritten reports whether the hunks around some old code hold it again, as often as they did.
func (r *reviewer) isStillWritten(node syntax.Node) bool {
	module, err := r.Head.Module(r.NewPath(node.Path()))
	if err != nil {
		return false
	}
	hunks, wanted := r.RemovingCode(node), node.Normalized()
	copies := func(root syntax.Node, side func(attribute.Hunk) git.Lines) (count int) {
		root.Walk(func(each syntax.Node) bool {
			lines := attribute.LinesOf(each)
			if !slices.ContainsFunc(hunks, func(h attribute.Hunk) bool { return attribute.Overlap(side(h), lines) }) {
				return false
			}
			if each.Kind() == node.Kind() && each.Callee().Name() == node.Callee().Name() && each.Normalized() == wanted {
				count++
			}
			return true
		})
		return count
	}
	return copies(module.Tree.Root(), func(h attribute.Hunk) git.Lines { return h.New }) >= copies(node.Tree().Root(), func(h attribute.Hunk) git.Lines { return h.Old })
}

// commentedOut gives the line on which the head has some old code as a comment, or 0.
func (r *reviewer) commentedOut(node syntax.Node, hunks []attribute.Hunk) int {
	module, err := r.Head.Module(hunks[0].File.Path())
	if err != nil {
		return 0
	}
	first, _, _ := strings.Cut(node.Text(), "\n")
	for _, line := range linesInComments(module.Tree, strings.TrimSpace(first)) {
		if slices.ContainsFunc(hunks, func(h attribute.Hunk) bool { return h.New.Start <= line && line < h.New.End }) {
			return line
		}
	}
	return 0
}

// lineLeftBy gives the line of the head that stands where some code was: what replaced it, or else the code above it.
func (r *reviewer) lineLeftBy(node syntax.Node, hunk attribute.Hunk) int {
	line := min(hunk.New.Start+max(node.Line()-hunk.Old.Start, 0), hunk.New.End-1)
	for ; line > 1; line-- {
		if _, text := r.Line(hunk.File.Path(), line); strings.TrimSpace(text) != "" {
			break
		}
	}
	return line
}
