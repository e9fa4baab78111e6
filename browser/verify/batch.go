package verify

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"e2e-review/browser/playwright"
	"e2e-review/scanner/source"
)

// largestBatch bounds how many tests are under way at once, so that most have their verdict if the time runs out.
const largestBatch = 150

// runAll brings each trial to its verdict. All must be under one config.
func (v *verifier) runAll(ctx context.Context, trials []*trial) {
	var tests []playwright.Test
	for _, t := range trials {
		tests = append(tests, t.test)
		t.begin()
	}
	stopped := v.session.Start(ctx, tests)
	for total := len(trials); ; {
		trials = slices.DeleteFunc(trials, func(t *trial) bool { return t.pending == nil })
		switch {
		case len(trials) == 0:
			return
		case stopped != nil:
			for _, t := range trials {
				t.advance(nil, stopped)
			}
		default:
			stopped = v.runBatch(ctx, nextBatch(trials), fmt.Sprintf("%d of %d tests done", total-len(trials), total))
		}
	}
}

// nextBatch gives the earliest trials whose faults can share a run. It ends only between specs.
func nextBatch(trials []*trial) (batch []*trial) {
	for i, t := range trials {
		if len(batch) >= largestBatch && t.test.Spec != trials[i-1].test.Spec {
			break
		}
		if !slices.ContainsFunc(batch, t.conflictsWith) {
			batch = append(batch, t)
		}
	}
	return batch
}

// conflictsWith reports whether one of two trials needs to run alone, or needs the other's test to run without a fault.
func (t *trial) conflictsWith(other *trial) bool {
	if t.pending.repeat > 0 || other.pending.repeat > 0 {
		return true
	}
	inOneSuite := t.test.Serial != "" && t.test.Serial == other.test.Serial
	isFaulted := t.pending.Kind != "none" || other.pending.Kind != "none"
	return isFaulted && t.test.Spec == other.test.Spec && (inOneSuite || t.isOrdered() || other.isOrdered())
}

func (v *verifier) runBatch(ctx context.Context, batch []*trial, progress string) error {
	var cases []playwright.Case
	var names []string
	for _, t := range batch {
		name, _, _ := strings.Cut(t.pending.name, "-")
		if t.pending.Kind == "none" && t.pending.repeat == 0 {
			name = "no fault"
		}
		cases, names = append(cases, t.newCase()), append(names, name)
	}
	label := fmt.Sprintf("%s; running %d (%s)", progress, len(cases), strings.Join(source.SortedSet(names), ", "))
	results, err := v.session.Run(ctx, cases, playwright.RunOptions{Overlay: v.overlay, Repeat: batch[0].pending.repeat, Label: label})
	someRan := slices.ContainsFunc(results, (*playwright.Result).Ran)
	for i, r := range results {
		// A test that got no turn, as beside a `test.only`, stays for the next run.
		if r.Ran() || err == nil && (!someRan || r.Status != "not run") {
			batch[i].advance(r, nil)
		}
	}
	return err
}

// reason gives an error as a sentence.
func reason(err error) string {
	if errors.Is(err, context.Canceled) {
		return "The run was interrupted."
	}
	return capitalize(err.Error()) + "."
}
