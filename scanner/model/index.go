package model

import (
	"slices"
	"sort"
)

// Index finds steps by a key, so that asking about each step of a long test stays linear.
// It may be used only once the unit is analysed, and callers must not change what it gives.
type Index[K comparable] struct {
	keys func(s *Step, add func(K))
}

// IndexBy makes an index that lists each step under any number of keys.
func IndexBy[K comparable](keys func(s *Step, add func(K))) *Index[K] { return &Index[K]{keys} }

// Under gives those of some adjacent steps of one run that are listed under a key.
func (v *Index[K]) Under(key K, steps []*Step) []*Step {
	if len(steps) == 0 {
		return nil
	}
	listed := Once(steps[0].Run, v, func(run *Run) map[K][]*Step {
		byKey := map[K][]*Step{}
		var current *Step
		add := func(key K) { byKey[key] = append(byKey[key], current) }
		for _, current = range run.Steps {
			v.keys(current, add)
		}
		return byKey
	})[key]
	from := func(index int) int {
		return sort.Search(len(listed), func(i int) bool { return listed[i].Index >= index })
	}
	return slices.Clip(listed[from(steps[0].Index):from(steps[len(steps)-1].Index+1)])
}

// Filter is a Index for a yes-or-no question.
type Filter struct {
	matches func(*Step) bool
	index   *Index[bool]
}

// NewFilter makes a filter that keeps the steps that match.
func NewFilter(matches func(*Step) bool) Filter {
	return Filter{matches, IndexBy(func(s *Step, add func(bool)) {
		if matches(s) {
			add(true)
		}
	})}
}

// In gives those of some adjacent steps of one run that match.
func (f Filter) In(steps []*Step) []*Step { return f.index.Under(true, steps) }

// Any reports whether one of some adjacent steps of one run matches.
func (f Filter) Any(steps []*Step) bool {
	const few = 64 // quicker to look through than to index the run
	if len(steps) <= few {
		return slices.ContainsFunc(steps, f.matches)
	}
	return len(f.In(steps)) > 0
}

// First gives the first of some adjacent steps of one run that matches, or nil.
func (f Filter) First(steps []*Step) *Step {
	if found := f.In(steps); len(found) > 0 {
		return found[0]
	}
	return nil
}

// Last gives the last of some adjacent steps of one run that matches, or nil.
func (f Filter) Last(steps []*Step) *Step {
	if found := f.In(steps); len(found) > 0 {
		return found[len(found)-1]
	}
	return nil
}

// FirstOf gives the first of a test's Steps that matches, or nil. A hook is searched once for all its tests.
func (f Filter) FirstOf(test *Test) *Step {
	type key struct{ index *Index[bool] }
	first := func(run *Run) *Step {
		if i := slices.IndexFunc(run.Steps, func(s *Step) bool { return s.InFlow() && f.matches(s) }); i >= 0 {
			return run.Steps[i]
		}
		return nil
	}
	for _, run := range test.Runs() {
		if found := Once(run, key{f.index}, first); found != nil {
			return found
		}
	}
	return nil
}

// Once computes something about an analysed run once for each key.
func Once[T any](run *Run, key any, compute func(*Run) T) T {
	known, ok := run.answers[key].(T)
	if !ok {
		if known = compute(run); run.answers == nil {
			run.answers = map[any]any{}
		}
		run.answers[key] = known
	}
	return known
}
