package patterns

import (
	"slices"

	"e2e-review/scanner/model"
)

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
