package patterns

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"
	"unicode"

	"e2e-review/scanner"
	"e2e-review/scanner/app"
	"e2e-review/scanner/finding"
	"e2e-review/scanner/model"
	"e2e-review/scanner/source"
	"e2e-review/scanner/syntax"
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

// seededItem is an object in a stub's answer.
type seededItem struct {
	values map[string]app.Constant
	places map[string]syntax.Node
}

// expectations is what a test's body looks for on the page.
type expectations struct {
	present, absent []*model.Step
	touched         model.Words
	texts           map[*model.Step][]string
}

// maxSeededItems bounds the items of one answer that are held against a test.
const maxSeededItems = 50

func checkSeeds(pass *scanner.Pass, test *model.Test) {
	var sought *expectations
	for step := range test.Steps() {
		if step.Kind != model.Intercept {
			continue
		}
		var items []seededItem
		for _, reply := range step.Replies() {
			items = append(items, seededItems(pass, reply)...)
		}
		if len(items) > 0 && sought == nil {
			sought = expectationsOf(test)
		}
		for _, item := range items[:min(len(items), maxSeededItems)] {
			askOfItem(pass, test, step, item, sought.about(item, len(items)))
		}
	}
}

// seededItems gives the objects in an answer, which may be or name a JSON file.
func seededItems(pass *scanner.Pass, reply *model.Value) (items []seededItem) {
	for _, part := range reply.Sources() {
		if file := dataFileOf(pass, part); file != "" {
			items = append(items, itemsInFile(pass, file)...)
		} else if part.Is(model.Object) && part.Members != nil && (part != reply || !isEnvelope(part)) {
			item := seededItem{map[string]app.Constant{}, map[string]syntax.Node{}}
			for _, field := range part.Members.Fields {
				if value := field.Value.Plain(); value.IsNullish() || value.Known && value.IsPrimitive() {
					item.values[field.Name], item.places[field.Name] = app.Constant{Kind: max(value.Kind, model.Null), Text: value.Pattern()}, field.Node
				}
			}
			items = append(items, item)
		}
	}
	return slices.DeleteFunc(items, func(item seededItem) bool { return len(item.values) < 2 })
}

func isEnvelope(reply *model.Value) bool {
	return cmp.Or(reply.Get("json"), reply.Get("body"), reply.Get("fixture"), reply.Get("path"), reply.Get("statusCode")) != nil
}

// dataFileOf gives the JSON file that a value was imported or loaded from, or that it names as an answer.
func dataFileOf(pass *scanner.Pass, v *model.Value) string {
	name := cmp.Or(v.Get("fixture").Constant(), v.Get("path").Constant())
	if v.Step != nil && v.Step.Name == "fixture" {
		name = v.Step.Arg(0).Constant()
	} else if v.Kind == model.Unknown && v.Op == model.Literal && strings.HasSuffix(v.Text, ".json") {
		return v.Text
	}
	if name == "" {
		return ""
	}
	for folder := range source.Folders(pass.Unit.Module.Path()) {
		for _, base := range []string{"./fixtures/", "./"} {
			if file, _ := pass.Resolve(path.Join(folder, "spec"), base+name); path.Ext(file) == ".json" {
				return file
			}
		}
	}
	return ""
}

// maxDataFile is the size in bytes past which a fixture is taken to be recorded, and not written for its tests.
const maxDataFile = 64 << 10

func itemsInFile(pass *scanner.Pass, file string) []seededItem {
	if opened, err := pass.File(file); err != nil || len(opened.Text) > maxDataFile {
		return nil
	}
	module, err := pass.Module(file)
	if err != nil {
		return nil
	}
	return scanner.Derived(pass, module.Tree.Root(), func(data syntax.Node) (items []seededItem) {
		data.Walk(func(n syntax.Node) bool {
			if n.Is(syntax.Object) {
				item := seededItem{map[string]app.Constant{}, map[string]syntax.Node{}}
				for pair := range n.Children() {
					if value := app.ConstantOf(pair.Field(syntax.FieldValue)); value.Kind != model.Unknown {
						item.values[pair.Name()], item.places[pair.Name()] = value, pair
					}
				}
				items = append(items, item)
			}
			return true
		})
		return items
	})
}

func expectationsOf(test *model.Test) *expectations {
	sought := &expectations{texts: map[*model.Step][]string{}}
	for _, step := range test.Body.Steps {
		if step.Kind == model.Action && step.InFlow() {
			sought.touched = append(sought.touched, model.StemsOf(step.Key())...)
		}
		switch isText := step.Check == model.ContainsText || step.Check == model.HasText || step.Check == model.Contains; {
		case step.Element() == nil || step.Intent() < model.Presence:
		case step.IsAbsence() || step.Negated && isText:
			sought.absent = append(sought.absent, step)
		case step.ShowsElement():
			sought.present = append(sought.present, step)
		}
	}
	for _, step := range slices.Concat(sought.present, sought.absent) {
		sought.texts[step] = soughtTexts(step)
	}
	return sought
}

// about keeps the steps that look for one item of several: by its text, or by a test id that stands for any of them.
func (e *expectations) about(item seededItem, count int) expectations {
	names := func(step *model.Step) bool { return len(item.fieldsIn(e.texts[step])) > 0 }
	kept := expectations{model.Select(e.present, names), model.Select(e.absent, names), e.touched, e.texts}
	if len(kept.present)+len(kept.absent) > 0 {
		return kept
	}
	isForAll := func(step *model.Step) bool {
		isCounted := count == 1 || step.Check == model.HasLength && step.Arg(0).IsNumber(float64(count))
		return isCounted && step.Element().Target().By == model.ByTestID && len(e.texts[step]) == 0
	}
	return expectations{model.Select(e.present, isForAll), model.Select(e.absent, isForAll), e.touched, e.texts}
}

func (item seededItem) fieldsIn(texts []string) (fields []string) {
	if len(texts) == 0 {
		return nil
	}
	for name, value := range item.values {
		if value.Kind == model.String && len(value.Text) > 2 && slices.ContainsFunc(texts, func(text string) bool {
			return strings.Contains(text, value.Text) || len(text) > len(value.Text)/2 && strings.Contains(value.Text, text)
		}) {
			fields = append(fields, name)
		}
	}
	slices.Sort(fields)
	return fields
}

var hidingWords = model.StemsOf("hide hidden omit exclude skip ignore only not never without filter empty")

func askOfItem(pass *scanner.Pass, test *model.Test, intercept *model.Step, item seededItem, sought expectations) {
	steps := slices.Concat(sought.present, sought.absent)
	if len(steps) == 0 {
		return
	}
	question := hiddenSeed{Seed: app.Seed{Endpoint: endpointOf(intercept), Item: item.values, Touched: sought.touched}}
	for _, step := range steps {
		question.Shown = append(question.Shown, item.fieldsIn(sought.texts[step])...)
		for _, target := range step.Element().Targets() {
			if target.By == model.ByTestID {
				question.TestIDs = append(question.TestIDs, strings.TrimSuffix(target.Text, model.Hole))
			}
		}
	}
	hit := scanner.Hit{Test: test, Notes: notesOn(steps[:1], "expects the item")}
	if question.IsAbsent = len(sought.present) == 0; question.IsAbsent {
		hit.Severity, hit.Notes = finding.P0, notesOn(steps[:1], "passes because the item is never shown")
	}
	title := test.Promise().Words
	isNamed := func(field string) bool {
		value := item.values[field]
		return !slices.Contains(question.Shown, field) && slices.ContainsFunc(model.StemsOf(field+" "+value.Text), func(stem string) bool {
			return len(stem) > 3 && stem != "tru" && stem != "fals" && (title.Has(stem) || sought.touched.Has(stem))
		})
	}
	fields := slices.Sorted(maps.Keys(item.values))
	// With nothing done to make it go, an item is absent for what it is: the test is about a filter, under some name.
	if question.IsAbsent && len(sought.touched) == 0 && title.HasAny(hidingWords) && !slices.ContainsFunc(fields, isNamed) {
		return
	}
	for _, field := range fields {
		if isFlag(field, item.values[field]) && !slices.Contains(question.Shown, field) && !isNamed(field) {
			question.Field, hit.At = field, item.places[field]
			if hit.Ask = question; hit.At.Exists() {
				pass.Report(hit)
			}
		}
	}
}

// isFlag reports whether a field is of the sort that guards go by: a switch, a state, a date of an event, or nothing.
func isFlag(field string, value app.Constant) bool {
	switch {
	case field == "id":
		return false
	case value.Kind == model.Number:
		return value.Text == "0" || value.Text == "1"
	case value.Kind == model.String && !app.IsStamp(field):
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
		return scanner.Answer{Lacks: noAppSource}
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
		Message:  fmt.Sprintf("With this `%s`, the app's `%s` leaves the item out, so %s.", q.Field, shorten(strings.Join(strings.Fields(guard.Code), " ")), outcome),
		Evidence: session.Cite(guard.At, "leaves the item out"),
	}
	if !guard.Sure {
		answer.Question = "Is this the component that shows the seeded data in this test?"
	}
	return answer
}
