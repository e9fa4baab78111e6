package patterns

import (
	"cmp"
	"path"
	"slices"
	"strings"
	"sync"

	"e2e-review/scanner"
	"e2e-review/scanner/app"
	"e2e-review/scanner/model"
	"e2e-review/scanner/source"
	"e2e-review/scanner/syntax"
)

// seededItem is an object in a stub's answer.
type seededItem struct {
	values    map[string]app.Constant
	places    map[string]syntax.Node
	encoded   func() app.Item    // its values
	texts     func() []fieldText // those that are long enough to know it by
	holdsList bool               // as a page of results does
}

type fieldText struct{ name, text string }

func newSeededItem() seededItem {
	values := map[string]app.Constant{}
	item := seededItem{values: values, places: map[string]syntax.Node{}}
	item.encoded = sync.OnceValue(func() app.Item { return app.ItemOf(values) })
	item.texts = sync.OnceValue(func() (texts []fieldText) {
		for name, value := range values {
			if value.Kind == model.String && len(value.Text) > 2 {
				texts = append(texts, fieldText{name, value.Text})
			}
		}
		return texts
	})
	return item
}

// seededItems gives the objects in an answer, which may be or name a JSON file.
func seededItems(pass *scanner.Pass, reply *model.Value) (items []seededItem) {
	for _, part := range reply.Sources() {
		if file := dataFileOf(pass, part); file != "" {
			items = append(items, itemsInFile(pass, file)...)
		} else if part.Is(model.Object) && part.Members != nil && (part != reply || !isEnvelope(part)) {
			item := newSeededItem()
			for _, field := range part.Members.Fields {
				item.holdsList = item.holdsList || field.Value.Is(model.Array) && field.Value.Members != nil &&
					slices.ContainsFunc(field.Value.Members.Items, func(v *model.Value) bool { return v.Is(model.Object) })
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
				item := newSeededItem()
				for pair := range n.Children() {
					item.holdsList = item.holdsList || pair.Field(syntax.FieldValue).First().Is(syntax.Object)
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
