package patterns

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"unicode"

	"e2e-review/patterns/gestures"
	"e2e-review/patterns/hits"
	"e2e-review/scanner"
	"e2e-review/scanner/app"
	"e2e-review/scanner/finding"
	"e2e-review/scanner/model"
	"e2e-review/scanner/source"
)

var fixtureFailsRenderGuard = &scanner.Pattern{
	Rule: finding.Rule{
		ID: "#23", Name: "fixture-fails-render-guard", Severity: finding.P2,
		Title:  "Seeded item that the app never shows",
		Fix:    "Seed a value that passes the component's guard, and assert that the item is shown before acting on it.",
		Checks: []string{"V3"},
	},
	Asks: []any{hiddenSeed{}},
	Test: checkSeeds,
}

// expectations is what a test's body looks for on the page.
type expectations struct {
	present, absent []*model.Step
	touched         func() model.Words // the stems of its actions
	texts           map[*model.Step][]string
	byTestID        map[*model.Step]bool // those that look for no text
}

// maxSeededItems limits how many items of one stubbed response are checked for a test.
const maxSeededItems = 50

func checkSeeds(pass *scanner.Pass, test *model.Test) {
	var sought *expectations
	for _, run := range test.Runs() {
		type key struct{}
		for _, stub := range model.Once(run, key{}, func(run *model.Run) []seededStub { return seededStubs(pass, run) }) {
			if sought == nil {
				sought = expectationsOf(test)
			}
			for _, item := range stub.items {
				reportFlags(pass, test, stub.endpoint, item, sought.about(item, stub.count))
			}
		}
	}
}

// seededStub is a stub whose answer holds items.
type seededStub struct {
	endpoint string
	items    []seededItem
	count    int // of the items that hold no list
}

func seededStubs(pass *scanner.Pass, run *model.Run) (stubs []seededStub) {
	for _, step := range run.Steps {
		if step.Kind != model.Intercept || !step.InFlow() {
			continue
		}
		var items []seededItem
		for _, reply := range step.Replies() {
			items = append(items, seededItems(pass, reply)...)
		}
		if len(items) > 0 {
			count := len(slices.DeleteFunc(slices.Clone(items), func(item seededItem) bool { return item.holdsList }))
			stubs = append(stubs, seededStub{endpointOf(step), items[:min(len(items), maxSeededItems)], count})
		}
	}
	return stubs
}

func expectationsOf(test *model.Test) *expectations {
	sought := &expectations{texts: map[*model.Step][]string{}, byTestID: map[*model.Step]bool{}}
	sought.touched = sync.OnceValue(func() (stems model.Words) {
		for _, step := range test.Body.Steps {
			if step.Kind == model.Action && step.InFlow() {
				stems = append(stems, model.StemsOf(step.Key())...)
			}
		}
		return source.SortedSet(stems)
	})
	for _, step := range test.Body.Steps {
		switch isText := step.Check == model.ContainsText || step.Check == model.HasText || step.Check == model.Contains; {
		case step.Element() == nil || step.Intent() < model.Presence:
		case step.IsAbsence() || step.Negated && isText:
			sought.absent = append(sought.absent, step)
		case step.ShowsElement():
			sought.present = append(sought.present, step)
		}
	}
	for _, step := range slices.Concat(sought.present, sought.absent) {
		if texts := step.SoughtTexts(); len(texts) > 0 {
			sought.texts[step] = texts
		} else if step.Element().Target().By == model.ByTestID {
			sought.byTestID[step] = true
		}
	}
	return sought
}

// about keeps the steps that look for one item of several: by its text, or by a test id that stands for any of them.
func (e *expectations) about(item seededItem, count int) expectations {
	names := func(step *model.Step) bool { return len(item.fieldsIn(e.texts[step])) > 0 }
	kept := *e
	if kept.present, kept.absent = model.Select(e.present, names), model.Select(e.absent, names); len(kept.present)+len(kept.absent) > 0 {
		return kept
	}
	isForAll := func(step *model.Step) bool {
		isCounted := count == 1 || step.Check == model.HasLength && step.Arg(0).IsNumber(float64(count))
		return isCounted && e.byTestID[step]
	}
	kept.present, kept.absent = model.Select(e.present, isForAll), model.Select(e.absent, isForAll)
	return kept
}

func (item seededItem) fieldsIn(texts []string) (fields []string) {
	if len(texts) == 0 {
		return nil
	}
	for _, field := range item.texts() {
		if slices.ContainsFunc(texts, func(text string) bool {
			return strings.Contains(text, field.text) || len(text) > len(field.text)/2 && strings.Contains(field.text, text)
		}) {
			fields = append(fields, field.name)
		}
	}
	return fields
}

var (
	hidingWords = model.StemsOf("hide hidden omit exclude skip ignore only not never without filter empty leave")
	// rowWords stand for an item as a whole.
	rowWords = model.StemsOf("card row item list entry true false has")
)

// intent is what a test's title and actions say about one seeded item.
type intent struct {
	title, touched model.Words
	item           seededItem
	shown          []string
}

// namedBy reports whether some words name a field that the test does not look for, or its value.
func (i intent) namedBy(words model.Words, field string) bool {
	return !slices.Contains(i.shown, field) && sharesWord(words, field+" "+i.item.values[field].Text)
}

// sharesWord reports whether a text has one of some words, other than a word for any item.
func sharesWord(words model.Words, text string) bool {
	return slices.ContainsFunc(model.StemsOf(text), func(stem string) bool { return len(stem) > 2 && !slices.Contains(rowWords, stem) && words.Has(stem) })
}

// isAbout reports whether the test means a field to hide the item, or goes to a view that it does not hide it from.
func (i intent) isAbout(field string, isAbsent bool) bool {
	if !isAbsent {
		return i.namedBy(i.touched, field) && i.item.values[field].Text != "false"
	}
	changesItem := len(i.touched) > 0 && i.title.HasAny(gestures.WritingWords) && !i.title.HasAny(hidingWords)
	return !changesItem && (i.namedBy(i.title, field) || i.namedBy(i.touched, field))
}

// blamesOtherCause tells whether a test that asserts an absence attributes it to something other than a filter: to
// its action, to another field, or to a part of the item that is not shown.
func (i intent) blamesOtherCause(absence *model.Step, endpoint string) model.Truth {
	topics := slices.DeleteFunc(slices.Clone(i.title), func(word string) bool { return model.StemsOf(endpoint).Has(word) })
	target := absence.Element().Target()
	isAboutAction := i.title.HasAny(gestures.WritingWords) || !i.title.HasAny(hidingWords) && sharesWord(i.touched, strings.Join(topics, " "))
	switch {
	case slices.ContainsFunc(slices.Collect(maps.Keys(i.item.values)), func(field string) bool { return i.namedBy(topics, field) }),
		len(i.item.fieldsIn([]string{target.Text})) == 0 && sharesWord(topics, target.Text),
		len(i.touched) > 0 && (isAboutAction || slices.ContainsFunc(absence.Preceding(), makesData)):
		return model.Yes
	case i.title.HasAny(hidingWords) || slices.ContainsFunc(i.shown, func(field string) bool { return sharesWord(topics, i.item.values[field].Text) }):
		return model.No
	}
	return model.Maybe
}

func reportFlags(pass *scanner.Pass, test *model.Test, endpoint string, item seededItem, sought expectations) {
	steps := slices.Concat(sought.present, sought.absent)
	if len(steps) == 0 {
		return
	}
	question := hiddenSeed{Seed: app.Seed{Endpoint: endpoint, Item: item.encoded(), Touched: sought.touched()}}
	for _, step := range steps {
		question.Shown = append(question.Shown, item.fieldsIn(sought.texts[step])...)
		for _, target := range step.Element().Targets() {
			if target.By == model.ByTestID {
				question.TestIDs = append(question.TestIDs, strings.TrimSuffix(target.Text, model.Hole))
			}
		}
	}
	question.Shown, question.TestIDs = source.SortedSet(question.Shown), source.SortedSet(question.TestIDs)
	meant := intent{test.Promise().Words, question.Touched, item, question.Shown}
	hit := scanner.Hit{Test: test, Notes: hits.Notes(steps[:1], "expects the item")}
	if question.IsAbsent = len(sought.present) == 0; question.IsAbsent {
		hit.Severity, hit.Notes = finding.P0, hits.Notes(steps[:1], "passes because the item is never shown")
		switch meant.blamesOtherCause(steps[0], question.Endpoint) {
		case model.No:
			return
		case model.Maybe:
			hit.Question = "Is this test meant to show that very filter at work?"
		}
	}
	for _, field := range slices.Sorted(maps.Keys(item.values)) {
		if isFlag(field, item.values[field]) && !slices.Contains(question.Shown, field) && !meant.isAbout(field, question.IsAbsent) {
			question.Field, hit.At = field, item.places[field]
			if hit.Ask = question; hit.At.Exists() {
				pass.Report(hit)
			}
		}
	}
}

// isFlag reports whether a field is of a kind that guards test: a boolean, a status, a timestamp, or null.
func isFlag(field string, value app.Constant) bool {
	switch {
	case field == "id":
		return false
	case value.Kind == model.Number:
		return value.Text == "0" || value.Text == "1"
	case value.Kind == model.String && !app.IsTimestamp(field):
		return !strings.ContainsFunc(value.Text, func(r rune) bool { return !unicode.IsLetter(r) && r != '_' && r != '-' })
	}
	return true
}

// endpointOf gives the last fixed segment of a stubbed path, with its slash.
func endpointOf(intercept *model.Step) string {
	_, url, _ := intercept.MethodAndURL()
	for _, segment := range slices.Backward(strings.Split(model.PathOf(url.Pattern()), "/")) {
		if segment = strings.Trim(segment, `*\$.`+model.Hole); len(segment) > 2 && segment != "api" && segment != "graphql" && !strings.ContainsAny(segment, "0123456789") {
			return "/" + segment
		}
	}
	return ""
}

// hiddenSeed asks whether one field keeps a seeded item off the screen.
type hiddenSeed struct {
	app.Seed
	IsAbsent bool // the test only asserts that the item is not there
}

func (q hiddenSeed) Answer(session *scanner.Session) scanner.Answer {
	if !session.App().Exists() {
		return scanner.Answer{Lacks: hits.NoAppSource}
	}
	guard := session.App().GuardOf(q.Seed)
	if !guard.At.Exists() {
		return scanner.Answer{}
	}
	outcome := "the test looks for an item that is never shown"
	if q.IsAbsent {
		outcome = "the check that it is absent passes whatever the test does"
	}
	answer := scanner.Answer{
		Message:  fmt.Sprintf("With this `%s`, the app's `%s` leaves the item out, so %s.", q.Field, hits.Shorten(strings.Join(strings.Fields(guard.Code), " ")), outcome),
		Evidence: session.Cite(guard.At, "leaves the item out"),
	}
	if !guard.Sure || !q.IsAbsent { // a test that needs the item would be red, if this guard were in its way
		answer.Question = "Is this the component that shows the seeded data in this test?"
	}
	return answer
}
