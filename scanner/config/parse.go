package config

import (
	"errors"
	"fmt"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"github.com/tailscale/hujson"

	"e2e-review/scanner/source"
	"e2e-review/scanner/suggest"
)

// Parse reads a config as it was saved. The file's path is relative to the root.
func Parse(file string, saved []byte, rules Catalogue) (*Config, error) {
	text, err := source.Decode(saved)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", file, err)
	}
	root, err := hujson.Parse([]byte(text + "\n")) // a last comment needs its line end
	if err != nil {
		return nil, fmt.Errorf("%s is not valid JSON: %s", file, strings.TrimPrefix(err.Error(), "hujson: "))
	}
	p := &parser{file: &source.File{Path: file, Text: text}, rules: rules}
	c := &Config{File: file}
	p.object(root, map[string]func(hujson.Value){
		"$schema":          func(v hujson.Value) { p.text(v) },
		"exclude":          func(v hujson.Value) { c.Exclude = list(p, v, p.glob) },
		"patterns":         func(v hujson.Value) { c.Patterns = p.switches(v) },
		"overrides":        func(v hujson.Value) { c.Overrides = list(p, v, p.override) },
		"assertingHelpers": func(v hujson.Value) { c.AssertingHelpers = list(p, v, p.text) },
		"baseline":         func(v hujson.Value) { c.Baseline = p.baseline(v) },
		"failOn":           func(v hujson.Value) { c.FailOn = p.threshold(v) },
	})
	if p.err != nil {
		return nil, p.err
	}
	return c, nil
}

// parser keeps the first error, with its line.
type parser struct {
	file  *source.File
	rules Catalogue
	err   error
}

func (p *parser) check(at hujson.Value, err error) {
	if err != nil && p.err == nil {
		line, _ := p.file.Position(at.StartOffset)
		p.err = fmt.Errorf("%s:%d: %w", p.file.Path, line, err)
	}
}

func (p *parser) members(v hujson.Value) []hujson.ObjectMember {
	object, ok := v.Value.(*hujson.Object)
	if !ok {
		p.check(v, errors.New("expected an object in { }"))
		return nil
	}
	seen := map[string]bool{}
	for _, member := range object.Members {
		key := p.text(member.Name)
		if seen[key] {
			p.check(member.Name, fmt.Errorf("%q is set twice", key))
		}
		seen[key] = true
	}
	return object.Members
}

func (p *parser) object(v hujson.Value, fields map[string]func(hujson.Value)) {
	for _, member := range p.members(v) {
		key := p.text(member.Name)
		if read := fields[key]; read != nil {
			read(member.Value)
		} else {
			p.check(member.Name, suggest.Unknown("key", key, slices.Sorted(maps.Keys(fields))))
		}
	}
}

func list[T any](p *parser, v hujson.Value, read func(hujson.Value) T) []T {
	array, ok := v.Value.(*hujson.Array)
	if !ok {
		p.check(v, errors.New("expected a list in [ ]"))
		return nil
	}
	var items []T
	for _, element := range array.Elements {
		items = append(items, read(element))
	}
	return items
}

func (p *parser) text(v hujson.Value) string {
	literal, _ := v.Value.(hujson.Literal)
	if literal.Kind() != '"' || literal.String() == "" {
		p.check(v, errors.New("expected some text in quotes"))
		return ""
	}
	return literal.String()
}

func (p *parser) glob(v hujson.Value) string {
	written := p.text(v)
	glob := path.Clean(strings.TrimPrefix(written, "/"))
	switch {
	case strings.Contains(glob, `\`):
		p.check(v, fmt.Errorf("write %q with forward slashes", written))
	case strings.HasPrefix(glob, "!"):
		p.check(v, fmt.Errorf("%q: a path cannot be negated", written))
	case source.Within("..", glob):
		p.check(v, fmt.Errorf("%q lies outside the config's folder", written))
	case !doublestar.ValidatePattern(glob):
		p.check(v, fmt.Errorf("%q is not a valid glob", written))
	}
	return glob
}

func (p *parser) baseline(v hujson.Value) string {
	written := p.text(v)
	file := path.Join(path.Dir(p.file.Path), written)
	if path.IsAbs(written) || !filepath.IsLocal(file) {
		p.check(v, fmt.Errorf("%q must be a relative path inside the project", written))
	}
	return file
}

// threshold reads "p0,W3" or ["p0", "W3"].
func (p *parser) threshold(v hujson.Value) Threshold {
	var parts []string
	if _, isList := v.Value.(*hujson.Array); isList {
		parts = list(p, v, p.text)
	} else {
		parts = []string{p.text(v)}
	}
	threshold, err := p.rules.ParseThreshold(strings.Join(parts, ","))
	p.check(v, err)
	return threshold
}

func (p *parser) override(v hujson.Value) Override {
	var override Override
	p.object(v, map[string]func(hujson.Value){
		"paths":    func(v hujson.Value) { override.Paths = list(p, v, p.glob) },
		"patterns": func(v hujson.Value) { override.Patterns = p.switches(v) },
	})
	if len(override.Paths) == 0 || override.Patterns == nil {
		p.check(v, errors.New(`an override needs "paths" and "patterns"`))
	}
	return override
}

// switches reads {"#4": "off", "#4f": "on"}. In any order, a single ID wins over its number.
func (p *parser) switches(v hujson.Value) map[string]bool {
	switches := map[string]bool{}
	for _, member := range p.members(v) {
		ids, err := p.rules.Expand(p.text(member.Name))
		p.check(member.Name, err)
		state, _ := member.Value.Value.(hujson.Literal)
		on := state.String() == "on"
		if !on && state.String() != "off" {
			p.check(member.Value, errors.New(`expected "on" or "off"`))
		}
		if !on {
			p.check(member.Name, p.rules.CheckOptional(ids))
		}
		for _, id := range ids {
			if _, set := switches[id]; !set || len(ids) == 1 {
				switches[id] = on
			}
		}
	}
	return switches
}
