// Package gestures turns a test's action into a question for the app's source, and words the answer.
package gestures

import (
	"slices"
	"strings"

	"e2e-review/patterns/hits"
	"e2e-review/scanner"
	"e2e-review/scanner/app"
	"e2e-review/scanner/model"
)

var motions = map[string]app.Motion{
	"click": app.Click, "dblclick": app.Click, "tap": app.Click, "check": app.Click, "uncheck": app.Click, "setChecked": app.Click,
	"realClick": app.Click, "selectOption": app.Choose, "select": app.Choose, "submit": app.Submit,
}

// Of describes an action that may send something, if its element can be looked for in the app.
func Of(action *model.Step) (app.Gesture, bool) {
	motion := motions[action.Name]
	if slices.ContainsFunc(action.Args, func(arg *model.Value) bool {
		return action.Name == "press" && arg.Constant() == "Enter" || action.Queued && strings.HasSuffix(arg.Pattern(), "{enter}")
	}) {
		motion = app.Enter
	}
	if motion == 0 {
		return app.Gesture{}, false
	}
	target := action.Element().Target()
	if earlier := model.Moves.Last(action.Preceding()); action.Subject.Is(model.Device) && earlier != nil && earlier.Typed() != nil {
		target = earlier.Element().Target() // it has the focus
	}
	words := model.StemsOf(target.Text)
	isBrowsing := slices.Contains([]string{"link", "a", "tab"}, target.Role) || OnlyBrowses(words) ||
		!slices.ContainsFunc(words, func(word string) bool { return !slices.Contains(dismissWords, word) })
	return app.Gesture{Target: target, Motion: motion}, target.Text != "" && !isBrowsing
}

var (
	browsingWords = model.StemsOf("open next previous prev back search filter sort tab menu nav navigate navigation link view preview " +
		"expand collapse login signin logout copy download export refresh theme dropdown sidebar redirect paginate pagination zoom")
	dismissWords = model.StemsOf("close cancel button btn dialog modal")
	// WritingWords speak of changing data.
	WritingWords = model.StemsOf("save submit create add update rename send post publish delete remove archive like star mark follow vote complete confirm")
)

// OnlyBrowses reports whether the name of a control, or a title, speaks of looking around and not of changing data.
func OnlyBrowses(words model.Words) bool {
	return words.HasAny(browsingWords) && !words.HasAny(WritingWords)
}

// Unlinked is the answer for a gesture that leads to no handler.
func Unlinked(session *scanner.Session) scanner.Answer {
	if !session.App().Exists() {
		return scanner.Answer{Lacks: hits.NoAppSource}
	}
	return scanner.Answer{Lacks: "the action's locator does not lead to one handler in the app's source"}
}

// DescribeWrite names a request for a sentence.
func DescribeWrite(write app.Write) string {
	if write.Method == "" || strings.Trim(write.URL, model.Hole+"/") == "" {
		return "a write"
	}
	return "`" + write.Method + " " + model.PathOf(write.URL) + "`"
}
