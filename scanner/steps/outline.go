package steps

import (
	"slices"

	"e2e-review/scanner/model"
)

// item is a step that is worth a line, with those that it holds.
type item struct {
	*model.Step
	inner []item
}

// outliner leaves out the steps that tell a reader nothing: logs, locators, and blocks that hold only such.
type outliner struct {
	wanted func(*model.Step) bool
	exits  map[*model.Step]bool // the returns and jumps that may keep a listed step from running
}

// isTeardown reports whether a step runs after its test, as the end of a fixture does.
func isTeardown(step *model.Step) bool {
	return step.Run.Kind == model.Teardown || step.Run.Kind == model.Fixture && step.IsCleanUp()
}

func outlineOf(runs []*model.Run, teardown bool) (items []item) {
	for _, run := range runs {
		o := outliner{wanted: func(step *model.Step) bool { return isTeardown(step) == teardown }, exits: map[*model.Step]bool{}}
		for _, step := range model.Select(run.Steps, hasEffect) {
			for ; step != nil; step = step.Parent { // an exit before a call or a callback skips all that is inside
				for exit := step.SkippedBy; exit != nil && !o.exits[exit]; exit = exit.SkippedBy {
					o.exits[exit] = true
				}
			}
		}
		items = append(items, o.inside(run.Root())...)
	}
	return items
}

func (o outliner) inside(block *model.Step) (items []item) {
	for step := range block.Children() {
		items = append(items, o.itemsOf(step)...)
	}
	return items
}

func (o outliner) itemsOf(step *model.Step) []item {
	if !step.InFlow() {
		return nil
	}
	inner := o.inside(step)
	switch {
	case isBlock(step) && slices.ContainsFunc(inner, o.matters):
		return []item{{step, inner}}
	case !o.wanted(step):
	case hasEffect(step) || isSample(step) || o.exits[step]:
		return append(inner, item{Step: step})
	}
	return inner
}

func (o outliner) matters(each item) bool {
	return len(each.inner) > 0 || hasEffect(each.Step) || o.exits[each.Step]
}

func isBlock(step *model.Step) bool {
	switch step.Kind {
	case model.Call, model.Arm, model.Loop, model.Handler:
		return true
	case model.Callback:
		return step.Name == "step" || step.Name == "within" || step.Name == "origin"
	}
	return step.Check == model.Passes
}

// silent holds the commands that only pass a value on, or make a record for people.
var silent = []string{"as", "debug", "each", "end", "env", "fixture", "log", "origin", "pause", "screenshot", "session",
	"should", "and", "spread", "then", "within", "wrap", "window", "document"}

// hasEffect reports whether a step is listed whether or not another uses its result.
func hasEffect(step *model.Step) bool {
	if !step.InFlow() || isSample(step) {
		return false
	}
	switch step.Kind {
	case model.Query:
		return !isChainedOn(step)
	case model.Command:
		return commandHasEffect(step)
	case model.Action, model.Navigation, model.Assertion, model.Wait, model.Request, model.Intercept, model.Listen, model.Script,
		model.Opaque, model.Skip, model.Throw, model.Discard, model.Assign:
		return true
	}
	return false
}

func commandHasEffect(command *model.Step) bool {
	switch command.Name {
	case "its":
		return command.Intent() == model.Proves
	case "invoke": // with nothing chained to it, it is there to change the page
		return command.Next == nil
	}
	return !slices.Contains(silent, command.Name)
}

// isChainedOn reports whether the line of the next Cypress command shows this query too.
func isChainedOn(query *model.Step) bool {
	const reach = 24 // the steps of the Page Object methods that hand it on
	following := query.Following()
	for _, next := range following[:min(len(following), reach)] {
		showsSubject := next.Is(model.Action, model.Assertion, model.Query) || next.Kind == model.Command && next.Name == "within"
		if showsSubject && next.InFlow() && next.Subject.HasSource(func(v *model.Value) bool { return v == query.Result }) {
			return true
		} else if next.Is(model.Action, model.Navigation, model.Assertion) || next.Kind == model.Callback {
			return false
		}
	}
	return false
}

// isSample reports whether a step only gives a value, which can be written where it is used.
func isSample(step *model.Step) bool {
	switch step.Kind {
	case model.Read:
		return true
	case model.Opaque:
		return computesValue(step)
	}
	return false
}

// computesValue reports whether an unread call, such as a library's, is only there to make data.
func computesValue(call *model.Step) bool {
	handsOverApp := slices.ContainsFunc(append([]*model.Value{call.Subject}, call.Args...), func(v *model.Value) bool {
		return v != nil && (v.Kind >= model.Page || v.Kind == model.Function || v.FromApp())
	})
	return !call.Queued && !handsOverApp && !standsAlone(call.Node) && !isAwaited(call.Node)
}
