package heal

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"e2e-review/scanner/fix"
	"e2e-review/scanner/model"
	"e2e-review/scanner/source"
	"e2e-review/scanner/syntax"
)

// A check that a change has removed or disabled says what its author meant, which no run can show. So it comes back
// before anything is guessed.

// restoreChecks gives the run of a green test with the checks that it has lost, or nil if it has lost none that hold today.
func (h *healer) restoreChecks(ctx context.Context, s *subject, c *code) (*run, error) {
	if s.hasRestored || s.test.IsSetup || len(s.edits) > 0 && !s.isFalseGreen {
		return nil, nil
	}
	m, err := h.restoration(ctx, s, c)
	if err != nil || m.edits == nil {
		return nil, err
	}
	s.hasRestored = true
	next, err := h.keepIfGreen(ctx, s, m)
	if err != nil {
		return nil, err
	} else if next == nil {
		s.note("A check that the test once had is out of date, or has found a bug. " + s.Attempts[len(s.Attempts)-1].Outcome)
		return nil, nil
	}
	s.isSuspect, s.isFalseGreen = s.isSuspect || !s.isFalseGreen, true
	return next, nil
}

// restoration looks back for as long as the test did the same, for the newest version that checked more.
func (h *healer) restoration(ctx context.Context, s *subject, c *code) (mend, error) {
	saved, err := h.saved.test(s.target)
	if err != nil {
		return mend{}, err
	}
	functions := functionsOf(saved)
	var files []string
	for _, function := range functions {
		files = append(files, function.Path())
	}
	files = filter(source.SortedSet(files), c.isTestCode)
	for _, revision := range h.history.Versions(ctx, files) {
		texts := Edits{}
		for _, file := range files {
			text := strings.ReplaceAll(h.history.TextAt(ctx, revision, file), "\r\n", "\n")
			texts[file] = strings.ReplaceAll(text, "\n", fix.LineEnd(h.savedText(file)))
		}
		isChanged := func(f syntax.Node) bool {
			return c.isTestCode(f.Path()) && !strings.Contains(texts[f.Path()], f.Text())
		}
		if !slices.ContainsFunc(slices.Collect(maps.Values(functions)), isChanged) {
			continue
		}
		old := h.testIn(ctx, texts, s.target.Spec, c.test.Title)
		if old == nil || !slices.Equal(movesOf(old), movesOf(c.test)) {
			break
		}
		// One that only a repair has replaced is not lost.
		if lost := unmatched(lostChecks(old, c.test, s.isFalseGreen), workingChecks(saved), isSameCheck); len(lost) > 0 {
			change := fmt.Sprintf("Bring back `%s`, as of `%s`.", strings.Join(strings.Fields(lost[0].Site().Node.Text()), " "), revision)
			return h.ifHarmless(ctx, s, c, mend{change: change, edits: c.revertedTo(old, lost)})
		}
	}
	return mend{}, nil
}

// testIn gives the one test with a title in some texts, or nil.
func (h *healer) testIn(ctx context.Context, texts Edits, spec, title string) *model.Test {
	opened, err := h.project.Open(ctx, texts, []string{spec})
	if err != nil {
		return nil
	}
	unit, err := opened.Analyze(spec)
	if err != nil {
		return nil
	}
	if named := filter(unit.Tests, func(t *model.Test) bool { return t.Title == title && t.Body != nil }); len(named) == 1 {
		return named[0]
	}
	return nil
}

// ifHarmless gives an empty mend for one that changes what the test does, or that the static gate refuses.
func (h *healer) ifHarmless(ctx context.Context, s *subject, c *code, m mend) (mend, error) {
	after, err := h.codeOf(ctx, s, m.edits)
	if m.edits == nil || err != nil || !slices.Equal(movesOf(after.test), movesOf(c.test)) {
		return mend{}, context.Cause(ctx)
	}
	if objection, _, err := h.objectionTo(ctx, m.edits, false); err != nil || objection != "" {
		return mend{}, err
	}
	return m, nil
}

// functionsOf gives a test's body and the helpers that it calls, by names that last from one version to the next.
func functionsOf(test *model.Test) map[string]syntax.Node {
	functions := map[string]syntax.Node{}
	if test.Body != nil {
		for _, step := range test.Body.Steps {
			if name, function := functionOf(step); function.Exists() {
				functions[name] = function
			}
		}
	}
	return functions
}

// functionOf gives the function that a step runs, if it is a call or the test's body.
func functionOf(step *model.Step) (name string, function syntax.Node) {
	if step.Parent == nil {
		return "", step.Run.Function
	} else if step.Kind == model.Call && step.Target.Exists() {
		return step.Target.Path() + " " + step.Name, step.Target
	}
	return "", function
}

func movesOf(test *model.Test) (moves []string) {
	for _, step := range model.Moves.In(test.Body.Steps) {
		moves = append(moves, step.Key())
	}
	return moves
}

// workingChecks gives those whose failure fails the test.
func workingChecks(test *model.Test) []*model.Step {
	return model.Select(test.Body.Steps, func(s *model.Step) bool {
		isFloating := s.Fate == model.Floating || s.Site().Fate == model.Floating
		return isExpectation(s) && s.Strength() == model.Proves && !isFloating
	})
}

// unmatched gives the checks that have no like among some others, each of which stands for one.
func unmatched(checks, others []*model.Step, isLike func(check, other *model.Step) bool) []*model.Step {
	others = slices.Clone(others)
	return filter(checks, func(check *model.Step) bool {
		index := slices.IndexFunc(others, func(other *model.Step) bool { return isLike(check, other) })
		if index >= 0 {
			others = slices.Delete(others, index, index+1)
		}
		return index < 0
	})
}

func isSameCheck(a, b *model.Step) bool {
	return a.Key() == b.Key() && len(a.Conditions()) == len(b.Conditions())
}

// lostChecks gives those that worked in an old version of a test, and do not now. Unless the test is known to be
// false-green, that leaves out those that come before its action or have only been written in another way.
func lostChecks(old, now *model.Test, isFalseGreen bool) []*model.Step {
	lost := unmatched(workingChecks(old), workingChecks(now), isSameCheck)
	if isFalseGreen {
		return lost
	}
	lost = unmatched(lost, newChecks(old, now), func(check, successor *model.Step) bool { return isRewriteOf(check, successor, now.Promise()) })
	action := old.TitleAction()
	return filter(lost, func(check *model.Step) bool { return action == nil || check.After(action) })
}

func newChecks(old, now *model.Test) []*model.Step {
	return unmatched(workingChecks(now), workingChecks(old), isSameCheck)
}

// isRewriteOf reports whether a check's successor asks for the same, with another locator or matcher.
func isRewriteOf(check, successor *model.Step, title *model.Title) bool {
	switch {
	case len(successor.Conditions()) > len(check.Conditions()) || successor.RulesOut() != check.RulesOut():
		return false
	case !check.IsVague() && check.Arg(0) != nil && successor.Arg(0) != nil:
		return check.Arg(0).Describe() == successor.Arg(0).Describe()
	case check.Observed() != nil && model.SameElement(check.Observed(), successor.Observed()):
		return check.IsVague() || !successor.IsVague()
	}
	return check.Name == successor.Name && !title.LosesTopic(check.Words(), successor.Words())
}

// revertedTo gives the functions on the way to some checks their old text. A check that they have gained since stays.
func (c *code) revertedTo(old *model.Test, lost []*model.Step) Edits {
	revision, functions := c.revise(), functionsOf(c.test)
	gained := slices.DeleteFunc(newChecks(old, c.test), (*model.Step).IsConditional)
	for _, check := range lost {
		for block := range check.Ancestors() {
			name, was := functionOf(block)
			if now := functions[name]; was.Exists() && now.Exists() {
				revision.revert(now, was, gained)
				delete(functions, name)
			}
		}
	}
	return revision.finish()
}

func (r *revision) revert(function, old syntax.Node, kept []*model.Step) {
	offset := function.Span().Start
	for _, edit := range udiff.Lines(function.Text(), old.Text()) {
		start, end := offset+edit.Start, offset+edit.End
		isHere := func(step *model.Step) bool {
			at := step.Node.Span().Start
			return step.Node.Tree() == function.Tree() && start <= at && at < end
		}
		holdsKept := func(check *model.Step) bool { return isHere(check) || isHere(check.Site()) }
		if slices.ContainsFunc(kept, holdsKept) {
			start = end
		}
		r.at(function).Replace(start, end, edit.New)
	}
}
