package patterns

import (
	"slices"

	"e2e-review/scanner/model"
)

// isNarrowing reports whether an earlier assertion, throw or skip has already required what a condition asks.
func isNarrowing(branch *model.Step) bool {
	var asked []*model.Value
	for _, term := range branch.Subject.Conjuncts() {
		for _, each := range term.Terms("||") {
			asked = append(asked, each.Tested())
		}
	}
	return !slices.ContainsFunc(asked, func(value *model.Value) bool {
		return value.FromApp() && !isActedOnAnyway(value, branch) && !slices.ContainsFunc(branch.Preceding(), func(earlier *model.Step) bool { return requires(earlier, value, branch) })
	})
}

// isActedOnAnyway reports whether a box is that of an element which the test then needs on every way.
func isActedOnAnyway(box *model.Value, branch *model.Step) bool {
	read := box.Sample()
	return read != nil && read.Name == "boundingBox" && slices.ContainsFunc(branch.Following(), func(s *model.Step) bool {
		return s.Kind == model.Action && s.Parent == branch.Parent && s.SkippedBy == branch.SkippedBy && model.SameElement(s.Element(), read.Element())
	})
}

func requires(earlier *model.Step, value *model.Value, branch *model.Step) bool {
	if earlier.Subject == nil || !earlier.InFlow() || earlier.Holds(branch) {
		return false
	}
	switch earlier.Kind {
	case model.Assertion:
		if list, _ := earlier.AcceptedList(); list != nil || earlier.Strength() != model.Proves {
			return false
		}
		if read := value.Sample(); read != nil && earlier.ShowsElement() && earlier.Subject.Selector() == read.Element().Selector() {
			return !slices.ContainsFunc(branch.Run.Steps[earlier.Index:branch.Index], model.OfKind(model.Action, model.Navigation)) &&
				(read.Name == "count" || earlier.Check == model.IsVisible && (model.SightReads[read.Name] || read.Name == "boundingBox"))
		}
	case model.Branch:
		if !slices.ContainsFunc(earlier.Inner(), (*model.Step).EndsTest) {
			return false
		}
	case model.Skip:
	default:
		return false
	}
	return model.Same(earlier.Subject.Tested(), value) || model.Same(earlier.Subject.Tested().Receiver(), value)
}

// isPolling reports whether a branch ends a loop that waits for something, in a function that throws if it never comes.
func isPolling(branch *model.Step) bool {
	loop := branch.Enclosing(model.Loop)
	return loop != nil && (loop.Name == "while" || loop.Name == "for") && slices.ContainsFunc(branch.Frame().Inner(), model.OfKind(model.Throw))
}

// filtersItems reports whether a branch picks among the items of a loop over the app's things, which #5c judges.
func filtersItems(branch *model.Step) bool {
	loop := branch.Enclosing(model.Loop)
	return loop != nil && loop.Name != "while" && loop.Subject.FromApp()
}
