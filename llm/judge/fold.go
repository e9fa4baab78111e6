package judge

import (
	"fmt"
	"slices"
	"strings"

	"e2e-review/scanner/steps"
)

// limits bound the bytes of a list of steps: past the first, helpers are folded, and past the second, steps are cut.
type limits struct{ fold, cut int }

var (
	bodyLimits     = limits{fold: 2200, cut: 12_000}
	setupLimits    = limits{fold: 500, cut: 1200}
	teardownLimits = limits{fold: 300, cut: 300}
)

// line is a step with its place in the whole list, from 1.
type line struct {
	steps.Step
	number int
	hidden tally // the steps that are folded into it
}

// tally counts steps that are not shown.
type tally struct{ actions, checks int }

func (t *tally) add(lines []line) {
	for _, each := range lines {
		t.actions, t.checks = t.actions+each.hidden.actions, t.checks+each.hidden.checks
		switch each.Kind {
		case steps.Action:
			t.actions++
		case steps.Check, steps.Unread:
			t.checks++
		}
	}
}

func (t tally) String() string {
	return fmt.Sprintf("+%d actions, %d checks", t.actions, t.checks)
}

func sizeOf(lines []line) (size int) {
	for _, each := range lines {
		size += len(each.Text())
	}
	return size
}

// fold shortens a list by leaving out the insides of helpers. It starts with the first and innermost, since a test
// gets ready first and proves its title last. What is left out is counted, and never looks absent.
func fold(list []steps.Step, limit limits) []line {
	lines := make([]line, len(list))
	for i, step := range list {
		lines[i] = line{Step: step, number: i + 1}
	}
	excess := sizeOf(lines) - limit.fold
	var kept []line
	var open []int // the helpers around the current line, as indexes into kept
	closeHelpers := func(depth int) {
		for ; len(open) > 0 && kept[open[len(open)-1]].Depth >= depth; open = open[:len(open)-1] {
			at := open[len(open)-1]
			folded := foldedHelper(kept[at], kept[at+1:])
			if saving := sizeOf(kept[at:]) - len(folded.Text()); excess > 0 && saving > 0 {
				kept, excess = append(kept[:at], folded), excess-saving
			}
		}
	}
	for _, each := range lines {
		if closeHelpers(each.Depth); each.Kind == steps.Helper {
			open = append(open, len(kept))
		}
		kept = append(kept, each)
	}
	closeHelpers(0)
	return cut(kept, limit.cut)
}

func foldedHelper(helper line, inner []line) line {
	helper.hidden.add(inner)
	helper.Notes = append(slices.Clone(helper.Notes), helper.hidden.String())
	return helper
}

// cut leaves out the middle of a list that is still too long.
func cut(lines []line, limit int) []line {
	if sizeOf(lines) <= limit {
		return lines
	}
	start, end := 0, len(lines)
	for size := len(lines[0].Text()); size <= limit/3; size += len(lines[start].Text()) {
		start++
	}
	for size := len(lines[end-1].Text()); size <= limit*2/3; size += len(lines[end-1].Text()) {
		end--
	}
	var hidden tally
	hidden.add(lines[start:end])
	return slices.Concat(lines[:start], []line{{Step: steps.Step{Code: "…", Notes: []string{hidden.String()}}}}, lines[end:])
}

// shownHelpers holds where in a prompt the inside of each helper stands, by its text.
type shownHelpers map[string]string

// withoutRepeats refers back to the helpers that the prompt has already shown. That loses nothing.
func (shown shownHelpers) withoutRepeats(lines []line, id string) (kept []line) {
	const shortest = 100
	for i := 0; i < len(lines); i++ {
		head, end := lines[i], i+1
		var inside strings.Builder
		for ; head.Kind == steps.Helper && end < len(lines) && lines[end].Depth > head.Depth; end++ {
			fmt.Fprintln(&inside, lines[end].Depth-head.Depth, lines[end].Text())
		}
		if place := shown[inside.String()]; place != "" {
			head.Notes, i = append(slices.Clone(head.Notes), "as at "+place), end-1
		} else if inside.Len() >= shortest {
			shown[inside.String()] = fmt.Sprintf("%s step %d", id, head.number)
		}
		kept = append(kept, head)
	}
	return kept
}
