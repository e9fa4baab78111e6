package heal

import (
	"context"
	"fmt"
	"iter"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"e2e-review/browser/playwright"
	"e2e-review/scanner/model"
)

// turn is the work on one test. It reads as if each run were its own, but pauses there, so that the runs of many tests
// share one start of Playwright.
type turn struct {
	*subject
	pause  func(order) bool
	resume func() (order, bool)

	order  order // what it waits for
	isOver bool
	result *run
}

// order is a run that a test is to have.
type order struct {
	edits Edits
	pace  pace
}

// run has a test run once. Within together, that waits for the other tests.
func (h *healer) run(ctx context.Context, s *subject, edits Edits, pace pace) (*run, error) {
	if s.turn == nil {
		runs, err := h.runner.runAll(ctx, []*subject{s}, edits, pace)
		if err != nil {
			return nil, err
		}
		return runs[0], runs[0].problem
	}
	s.turn.pause(order{edits, pace})
	return s.turn.result, s.turn.result.problem
}

// together does some work on each test, and blocks one for which that fails.
func (h *healer) together(ctx context.Context, subjects []*subject, work func(*subject) error) {
	var turns []*turn
	for _, s := range subjects {
		s.turn = &turn{subject: s}
		s.turn.resume, _ = iter.Pull(func(pause func(order) bool) { // every turn is resumed until it ends
			s.turn.pause = pause
			h.blockOnError(s, work(s))
			s.turn = nil
		})
		turns = append(turns, s.turn)
		s.turn.advance(nil)
	}
	for {
		if turns = filter(turns, func(t *turn) bool { return !t.isOver }); len(turns) == 0 {
			return
		}
		h.runNext(ctx, turns)
	}
}

func (t *turn) advance(result *run) {
	var isWaiting bool
	t.result = result
	t.order, isWaiting = t.resume()
	t.isOver = !isWaiting
}

// runNext runs the orders of the quickest pace that can share a run. Those that need a fresh copy wait for each other.
func (h *healer) runNext(ctx context.Context, turns []*turn) {
	pace := slices.MinFunc(turns, func(a, b *turn) int { return int(a.order.pace - b.order.pace) }).order.pace
	batch, merged := h.compatible(ctx, filter(turns, func(t *turn) bool { return t.order.pace == pace }))
	var subjects []*subject
	for _, t := range batch {
		subjects = append(subjects, t.subject)
	}
	runs, err := h.runner.runAll(ctx, subjects, merged, pace)
	for i, t := range batch {
		if err != nil {
			t.advance(notRun(err))
			continue
		}
		for file, text := range merged {
			runs[i].renumber(file, text, h.textOf(file, t.order.edits))
		}
		t.advance(runs[i])
	}
}

// compatible gives some turns, at least the first, whose edits can be joined without one altering another's test.
func (h *healer) compatible(ctx context.Context, turns []*turn) (batch []*turn, merged Edits) {
	const largestBatch = 60
	turns = turns[:min(len(turns), largestBatch)]
	behaviours := map[*turn]string{}
	for _, t := range turns {
		if c, err := h.codeOf(ctx, t.subject, t.order.edits); err == nil {
			behaviours[t] = behaviourOf(c.test)
		}
	}
	batch, merged = turns[:1:1], turns[0].order.edits
	for _, t := range turns[1:] {
		joined, conflicting := h.join([]Edits{merged, t.order.edits})
		if larger := append(slices.Clone(batch), t); len(conflicting) == 0 && h.leavesAlone(ctx, joined, larger, behaviours) {
			batch, merged = larger, joined
		}
	}
	return batch, merged
}

// leavesAlone reports whether, under some edits, each test does just what its own edits make it do.
func (h *healer) leavesAlone(ctx context.Context, edits Edits, turns []*turn, behaviours map[*turn]string) bool {
	var targets []Target
	for _, t := range turns {
		targets = append(targets, t.target)
	}
	edited, err := h.project.Open(ctx, edits, specsOf(targets))
	return err == nil && !slices.ContainsFunc(turns, func(t *turn) bool {
		test, err := edited.test(t.target)
		return err != nil || behaviourOf(test) != behaviours[t]
	})
}

// behaviourOf spells out a test's steps. A locator that its Page Object declares and it never uses is no part of them.
func behaviourOf(test *model.Test) string {
	var text strings.Builder
	for step := range test.Steps() {
		if fmt.Fprintln(&text, step.Kind, step.Fate); step.Is(model.Action, model.Navigation, model.Assertion, model.Wait, model.Read, model.Intercept) {
			text.WriteString(step.Key())
		}
	}
	return text.String()
}

func (h *healer) textOf(file string, edits Edits) string {
	if text, isEdited := edits[file]; isEdited {
		return text
	}
	return h.savedText(file)
}

// renumber turns the lines of the text that has run into those of the test's own, which lacks the edits for other tests.
func (r *run) renumber(file, ran, own string) {
	edits := udiff.Lines(ran, own)
	move := func(at *playwright.Frame) {
		line := at.Line
		for _, edit := range edits {
			if at.File == file && strings.Count(ran[:edit.End], "\n") < line {
				at.Line += strings.Count(edit.New, "\n") - strings.Count(ran[edit.Start:edit.End], "\n")
			}
		}
	}
	var stacks [][]playwright.Frame
	for _, failure := range r.Errors {
		stacks = append(stacks, failure.Frames)
	}
	for _, s := range r.steps {
		stacks = append(stacks, s.Stack)
		for _, l := range s.Links {
			stacks = append(stacks, l.Stack)
		}
	}
	move(&r.FailedAt)
	for _, stack := range stacks {
		for i := range stack {
			move(&stack[i])
		}
	}
}
