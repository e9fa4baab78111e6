// Package config holds validated settings: e2e-review.json, pattern IDs and thresholds.
package config

import (
	"errors"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"e2e-review/scanner/source"
)

// FileName is the name of a config file.
const FileName = "e2e-review.json"

// Config is one config file. Paths given to its methods start at the root. The zero value holds the defaults.
type Config struct {
	File             string   // relative to the root
	Exclude          []string // globs, relative to the file's folder
	Patterns         map[string]bool
	Overrides        []Override
	FailOn           Threshold
	AssertingHelpers []string
	Baseline         string // relative to the root
}

// Override turns patterns on or off for some paths.
type Override struct {
	Paths    []string
	Patterns map[string]bool
}

// Excludes reports whether a file is left out.
func (c *Config) Excludes(file string) bool { return c.matches(c.Exclude, file) }

// Enabled reports whether a pattern is on in a file. The last setting that applies wins.
func (c *Config) Enabled(id, file string) bool {
	for _, override := range slices.Backward(c.Overrides) {
		if on, set := override.Patterns[id]; set && c.matches(override.Paths, file) {
			return on
		}
	}
	on, set := c.Patterns[id]
	return on || !set
}

// matches reports whether a glob names the file or a folder around it.
func (c *Config) matches(globs []string, file string) bool {
	file = strings.TrimPrefix(file, path.Dir(c.File)+"/")
	return slices.ContainsFunc(globs, func(glob string) bool {
		return glob == "." || source.Within(glob, file) ||
			doublestar.MatchUnvalidated(glob, file) || doublestar.MatchUnvalidated(glob+"/**", file)
	})
}

// Tree holds a project's configs by folder. Each file obeys the nearest one above it, however the scan was started.
type Tree map[string]*Config

// Load reads the configs above and inside the paths in scope.
func Load(snapshot source.Snapshot, scope []string, rules Catalogue) (Tree, error) {
	listed, err := snapshot.List()
	if err != nil {
		return nil, err
	}
	tree := Tree{}
	for _, start := range scope {
		for folder := range source.Folders(path.Join(start, FileName)) {
			if err := tree.read(snapshot, folder, rules); err != nil {
				return nil, err
			}
			if tree[folder] != nil {
				break
			}
		}
		inside := slices.DeleteFunc(slices.Clone(source.Below(listed, start)), func(file string) bool { return path.Base(file) != FileName })
		slices.SortStableFunc(inside, func(a, b string) int { return len(a) - len(b) }) // outer ones may exclude inner ones
		for _, file := range inside {
			if tree.Excludes(file) {
				continue
			}
			if err := tree.read(snapshot, path.Dir(file), rules); err != nil {
				return nil, err
			}
		}
	}
	return tree, nil
}

func (t Tree) read(snapshot source.Snapshot, folder string, rules Catalogue) error {
	if t[folder] != nil {
		return nil
	}
	file := path.Join(folder, FileName)
	saved, err := snapshot.Read(file)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err == nil {
		t[folder], err = Parse(file, saved, rules)
	}
	return err
}

// For gives the config that a file obeys, or the defaults.
func (t Tree) For(file string) *Config {
	for folder := range source.Folders(file) {
		if config := t[folder]; config != nil {
			return config
		}
	}
	return &Config{}
}

// Excludes reports whether a file's config leaves it out.
func (t Tree) Excludes(file string) bool { return t.For(file).Excludes(file) }

// All gives the configs in a fixed order.
func (t Tree) All() []*Config {
	return slices.SortedFunc(maps.Values(t), func(a, b *Config) int { return strings.Compare(a.File, b.File) })
}
