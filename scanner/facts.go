package scanner

import (
	"slices"

	"e2e-review/scanner/model"
	"e2e-review/scanner/syntax"
)

// Fact is a small summary of a unit that suite-wide patterns keep, so that the unit's steps need not be kept.
// T must be plain data.
type Fact[T any] struct {
	Of   func(*model.Unit) T
	Keys func(T) []string // what it is looked up by, so that a question need not go through the whole suite
}

// AnyFact is a Fact of any type.
type AnyFact interface {
	compute(*Pass)
	example() any
}

func (*Fact[T]) example() any { return *new(T) }

func (f *Fact[T]) compute(pass *Pass) { f.In(pass) }

// In gives the fact for a pass's own unit.
func (f *Fact[T]) In(pass *Pass) T {
	kept := &pass.out.Facts[slices.Index(pass.facts, AnyFact(f))]
	if *kept == nil {
		*kept = f.Of(pass.Unit)
	}
	fact, _ := (*kept).(T)
	return fact
}

// Across yields the fact for the files of a file's suite that may matter: those in scope that have a key, and those
// others that hold one of some words. Only the latter cost an analysis, so that scanning one file stays quick.
func (f *Fact[T]) Across(session *Session, file, key string, words ...string) func(yield func(string, T) bool) {
	return f.Where(session, file, key, func(path string) bool { return session.Mentions(path, words...) })
}

// Where is Across with any test of which files out of scope are worth an analysis.
func (f *Fact[T]) Where(session *Session, file, key string, isWorthIt func(path string) bool) func(yield func(string, T) bool) {
	return func(yield func(string, T) bool) {
		visit := func(path string) bool {
			fact, ok := f.of(session, path)
			return !ok || yield(path, fact)
		}
		around := f.indexAround(session, file)
		for _, path := range around.inScope[key] {
			if !visit(path) {
				return
			}
		}
		for _, path := range around.others {
			if isWorthIt(path) && !visit(path) {
				return
			}
		}
	}
}

func (f *Fact[T]) of(session *Session, path string) (fact T, ok bool) {
	fact, ok = session.result(path).Facts[slices.Index(session.facts, AnyFact(f))].(T)
	return fact, ok
}

// factIndex is the files of a suite, for one fact.
type factIndex struct {
	inScope map[string][]string // by key
	others  []string
}

type factIndexKey struct {
	fact  AnyFact
	suite *string // the start of its list, which its files share
}

func (f *Fact[T]) indexAround(session *Session, file string) factIndex {
	around := session.Suite.Around(file)
	if len(around) == 0 {
		return factIndex{}
	}
	return session.indexes.Get(factIndexKey{f, &around[0]}, func() factIndex {
		index := factIndex{inScope: map[string][]string{}}
		for _, path := range around {
			if !session.inScope(path) {
				index.others = append(index.others, path)
			} else if fact, ok := f.of(session, path); ok {
				for _, key := range f.Keys(fact) {
					if filed := index.inScope[key]; len(filed) == 0 || filed[len(filed)-1] != path {
						index.inScope[key] = append(filed, path)
					}
				}
			}
		}
		return index
	})
}

// Shared computes a value once for the whole scan.
func Shared[T any](session *Session, key any, compute func() T) T {
	shared, _ := session.shared.Get(key, func() any { return compute() }).(T)
	return shared
}

// Derived computes a value from some code once for the whole scan. It must depend on nothing else.
func Derived[T any](pass *Pass, code syntax.Node, compute func(syntax.Node) T) T {
	type key struct{ code syntax.Node } // a type of its own for each T
	derived, _ := pass.shared.Get(key{code}, func() any { return compute(code) }).(T)
	return derived
}
