package task

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/tailscale/hujson"

	"e2e-review/scanner/source"
	"e2e-review/scanner/suggest"
)

// Parse reads a task as it was saved. An error names the line of the first mistake.
func Parse(name string, saved []byte) (t Task, err error) {
	text, err := source.Decode(saved)
	if err != nil {
		return t, fmt.Errorf("%s: %w", name, err)
	}
	root, err := hujson.Parse([]byte(text + "\n")) // a last comment needs its line end
	if err != nil {
		return t, fmt.Errorf("%s is not valid JSON: %s", name, strings.TrimPrefix(err.Error(), "hujson: "))
	}
	root.Standardize() // which keeps the offsets
	if found := findMistake(root, reflect.TypeFor[Task]()); found != nil {
		line, _ := (&source.File{Path: name, Text: text}).Position(found.offset)
		return t, fmt.Errorf("%s:%d: %w", name, line, found.problem)
	}
	return t, json.Unmarshal(root.Pack(), &t)
}

type mistake struct {
	offset  int
	problem error
}

var expectations = map[reflect.Kind]string{
	reflect.Struct: "an object in { }", reflect.Map: "an object in { }", reflect.Slice: "a list in [ ]",
	reflect.String: "some text in quotes", reflect.Bool: "true or false", reflect.Float64: "a number",
}

// findMistake looks at the parts of a value before the whole, so that it gives the innermost place.
func findMistake(v hujson.Value, wanted reflect.Type) *mistake {
	if wanted.Kind() == reflect.Pointer {
		wanted = wanted.Elem()
	}
	if found := findMistakeInParts(v, wanted); found != nil {
		return found
	}
	value := reflect.New(wanted).Interface()
	if v.Value.Kind() == 'n' || json.Unmarshal(v.Pack(), value) != nil {
		return &mistake{v.StartOffset, errors.New("expected " + expectations[wanted.Kind()])}
	}
	if whole, ok := value.(interface{ Validate() error }); ok && whole.Validate() != nil {
		return &mistake{v.StartOffset, whole.Validate()}
	}
	return nil
}

func findMistakeInParts(v hujson.Value, wanted reflect.Type) *mistake {
	if list, ok := v.Value.(*hujson.Array); ok && wanted.Kind() == reflect.Slice {
		for _, item := range list.Elements {
			if found := findMistake(item, wanted.Elem()); found != nil {
				return found
			}
		}
	}
	object, ok := v.Value.(*hujson.Object)
	if !ok || wanted.Kind() != reflect.Struct && wanted.Kind() != reflect.Map {
		return nil
	}
	seen := map[string]bool{}
	for _, member := range object.Members {
		key := member.Name.Value.(hujson.Literal).String()
		part, err := typeOfKey(wanted, key)
		if seen[key] {
			err = fmt.Errorf("%q is set twice", key)
		}
		if seen[key] = true; err != nil {
			return &mistake{member.Name.StartOffset, err}
		} else if found := findMistake(member.Value, part); found != nil {
			return found
		}
	}
	return nil
}

func typeOfKey(object reflect.Type, key string) (reflect.Type, error) {
	if object.Kind() == reflect.Map {
		return object.Elem(), nil
	}
	fields := keysOf(object)
	if fields[key] == nil {
		return nil, suggest.Unknown("key", key, slices.Sorted(maps.Keys(fields)))
	}
	return fields[key], nil
}

func keysOf(object reflect.Type) map[string]reflect.Type {
	fields := map[string]reflect.Type{}
	for _, field := range reflect.VisibleFields(object) {
		if key, _, _ := strings.Cut(field.Tag.Get("json"), ","); key != "" {
			fields[key] = field.Type
		}
	}
	return fields
}
