package patterns

import (
	"slices"
	"strings"

	"e2e-review/scanner"
	"e2e-review/scanner/app"
	"e2e-review/scanner/model"
)

var motions = map[string]app.Motion{
	"click": app.Click, "dblclick": app.Click, "tap": app.Click, "check": app.Click, "uncheck": app.Click, "setChecked": app.Click,
	"realClick": app.Click, "selectOption": app.Choose, "select": app.Choose, "submit": app.Submit,
}

// gestureOf describes an action that may send something, if its element can be looked for in the app.
func gestureOf(action *model.Step) (app.Gesture, bool) {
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
	if earlier := moves.Last(action.Preceding()); action.Subject.Is(model.Device) && earlier != nil && earlier.Typed() != nil {
		target = earlier.Element().Target() // it has the focus
	}
	words := model.StemsOf(target.Text)
	isBrowsing := target.Role == "link" || target.Role == "a" || target.Role == "tab" || onlyBrowses(words) ||
		!slices.ContainsFunc(words, func(word string) bool { return !slices.Contains(dismissWords, word) })
	return app.Gesture{Target: target, Motion: motion}, target.Text != "" && !isBrowsing
}

var (
	browsingWords = model.StemsOf("open next previous prev back search filter sort tab menu nav navigate navigation link view preview " +
		"expand collapse login signin logout copy download export refresh theme dropdown sidebar redirect paginate pagination zoom")
	dismissWords = model.StemsOf("close cancel button btn dialog modal")
	writingWords = model.StemsOf("save submit create add update rename send post publish delete remove archive like star mark follow vote complete confirm")
)

// onlyBrowses reports whether the name of a control, or a title, speaks of looking around and not of changing data.
func onlyBrowses(words model.Words) bool {
	return words.HasAny(browsingWords) && !words.HasAny(writingWords)
}

// unlinked is the answer for a gesture that leads to no handler.
func unlinked(session *scanner.Session) scanner.Answer {
	if !session.App().Exists() {
		return scanner.Answer{Lacks: noAppSource}
	}
	return scanner.Answer{Lacks: "the action's locator does not lead to one handler in the app's source"}
}

const noAppSource = "the app's source is not in this project"

// describeWrite names a request for a sentence.
func describeWrite(write app.Write) string {
	if write.Method == "" || strings.Trim(write.URL, model.Hole+"/") == "" {
		return "a write"
	}
	return "`" + write.Method + " " + model.PathOf(write.URL) + "`"
}

// anyStep reports whether a test, its hooks or its fixtures have a step that matches.
func anyStep(test *model.Test, matches func(*model.Step) bool) bool {
	return firstStep(test, matches) != nil
}

func firstStep(test *model.Test, matches func(*model.Step) bool) *model.Step {
	for step := range test.Steps() {
		if matches(step) {
			return step
		}
	}
	return nil
}

func opensAddress(s *model.Step) bool {
	return s.Kind == model.Navigation && (s.Name == "goto" || s.Name == "visit")
}

// addressOf gives the URL that a navigation asks for.
func addressOf(navigation *model.Step) string {
	if url := navigation.Arg(0).Get("url"); url != nil {
		return url.Pattern()
	}
	return navigation.Arg(0).Pattern()
}

// soughtTexts gives the texts that a proof looks for, in its locator and its expected values.
func soughtTexts(proof *model.Step) []string {
	var texts []string
	for _, target := range proof.Element().Targets() {
		if target.By == model.ByName {
			texts = append(texts, target.Text)
		}
	}
	for _, arg := range proof.Args {
		if proof.Kind != model.Assertion {
			break
		} else if arg.Is(model.Array) && arg.Members != nil {
			for _, item := range arg.Members.Items {
				texts = append(texts, item.Literal())
			}
		}
		texts = append(texts, arg.Literal())
	}
	return slices.DeleteFunc(texts, func(text string) bool { return text == "" })
}

// sharesText reports whether a text is one of some others, or a good part of one, or holds one.
func sharesText(others []string, text string) bool {
	const shortest = 4
	text = strings.ToLower(text)
	return slices.ContainsFunc(others, func(other string) bool {
		other = strings.ToLower(other)
		return other == text || min(len(other), len(text)) >= shortest && (strings.Contains(other, text) || strings.Contains(text, other))
	})
}
