package setup

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tailscale/hujson"
	"go.yaml.in/yaml/v3"
)

func endedLine(text string) string {
	if text == "" || strings.HasSuffix(text, "\n") {
		return text
	}
	return text + "\n"
}

// appendBlock adds lines to the end of a text, after a blank one.
func appendBlock(text, block string) string {
	if text == "" {
		return block
	}
	return endedLine(text) + "\n" + block
}

func indented(block string, spaces int) string {
	var out strings.Builder
	for line := range strings.Lines(block) {
		out.WriteString(strings.Repeat(" ", spaces) + line)
	}
	return out.String()
}

// insertYAML adds a block under a path of keys, and makes those that are missing. It inserts text, since printing the
// document again would lose its layout.
func insertYAML(text, block string, keys ...string) (string, error) {
	var document yaml.Node
	if err := yaml.Unmarshal([]byte(text), &document); err != nil {
		return "", err
	}
	var key, value *yaml.Node
	if len(document.Content) > 0 {
		value = document.Content[0]
	}
	for ; len(keys) > 0 && memberOf(value, keys[0]) >= 0; keys = keys[1:] {
		at := memberOf(value, keys[0])
		key, value = value.Content[at], value.Content[at+1]
	}
	for _, missing := range slices.Backward(keys) {
		block = missing + ":\n" + indented(block, 2)
	}
	edited := appendBlock(text, block)
	if key != nil {
		lines := slices.Collect(strings.Lines(endedLine(text)))
		indent := key.Column + 1
		if value.Line > key.Line {
			indent = value.Column - 1
		}
		edited = strings.Join(slices.Insert(lines, min(key.Line, len(lines)), indented(block, indent)), "")
	}
	if yaml.Unmarshal([]byte(edited), new(any)) != nil {
		return "", errors.New("its layout leaves no place to add lines")
	}
	return edited, nil
}

// memberOf gives the index of a key among a mapping's content, or -1.
func memberOf(mapping *yaml.Node, key string) int {
	for i := 0; mapping != nil && mapping.Kind == yaml.MappingNode && i < len(mapping.Content); i += 2 {
		if mapping.Content[i].Value == key {
			return i
		}
	}
	return -1
}

// insertJSON adds our entry to an object at the top of a document, keeping its comments and layout.
func insertJSON(text, section string, entry any) (string, error) {
	if strings.TrimSpace(text) == "" {
		text = "{}\n"
	}
	document, err := hujson.Parse([]byte(text))
	if err != nil {
		return "", err
	}
	parent, key, depth := document.Find("/"+section), name, 2
	if parent == nil {
		parent, key, depth, entry = &document, section, 1, map[string]any{name: entry}
	}
	object, isObject := parent.Value.(*hujson.Object)
	if !isObject {
		return "", fmt.Errorf("it has no object to hold %q", key)
	}
	unit := indentUnit(text)
	written, err := json.MarshalIndent(entry, strings.Repeat(unit, depth), unit)
	if err != nil {
		return "", err
	}
	value, err := hujson.Parse(append([]byte(" "), written...))
	if err != nil {
		return "", err
	}
	if len(object.Members) == 0 && strings.TrimSpace(string(object.AfterExtra)) == "" {
		object.AfterExtra = hujson.Extra("\n" + strings.Repeat(unit, depth-1))
	}
	label := hujson.Value{BeforeExtra: hujson.Extra("\n" + strings.Repeat(unit, depth)), Value: hujson.String(key)}
	object.Members = slices.Insert(object.Members, 0, hujson.ObjectMember{Name: label, Value: value}) // first, so that no old line needs a comma
	return string(document.Pack()), nil
}

func indentUnit(text string) string {
	for line := range strings.Lines(text) {
		if code := strings.TrimLeft(line, " \t"); code != line && strings.HasPrefix(code, `"`) {
			return strings.TrimSuffix(line, code)
		}
	}
	return "  "
}
