package scanner

import (
	"slices"

	"e2e-review/scanner/model"
	"e2e-review/scanner/source"
	"e2e-review/scanner/syntax"
)

// Fact is a small summary of a unit that suite-wide patterns keep, so that the unit's steps need not be kept.
// T must be plain data.
type Fact[T any] struct {
	Of func(*model.Unit) T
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

// Across yields the fact for the files of a file's suite: for all that are in scope, and for those others that hold
// one of the words. Only the latter cost an analysis, so that scanning one file stays quick.
func (f *Fact[T]) Across(session *Session, file string, words ...string) func(yield func(string, T) bool) {
	return f.Where(session, file, func(path string) bool { return session.Mentions(path, words...) })
}

// Where is Across with any test of which files out of scope are worth an analysis.
func (f *Fact[T]) Where(session *Session, file string, isWorthIt func(path string) bool) func(yield func(string, T) bool) {
	return func(yield func(string, T) bool) {
		place, around := slices.Index(session.facts, AnyFact(f)), session.partsAround(file)
		visit := func(path string, of *result) bool {
			fact, ok := of.Facts[place].(T)
			return !ok || yield(path, fact)
		}
		for i, path := range around.inScope {
			if !visit(path, around.results[i]) {
				return
			}
		}
		for _, path := range around.others {
			if isWorthIt(path) && !visit(path, session.factSource(path).result(path)) {
				return
			}
		}
	}
}

// BorrowFacts lets the session take from another the facts of files out of scope, except for some, which are sorted.
func (s *Session) BorrowFacts(other *Session, except []string) { s.lender, s.ownFacts = other, except }

func (s *Session) factSource(path string) *Session {
	if s.lender == nil || source.Listed(s.ownFacts, path) {
		return s
	}
	return s.lender
}

// suiteParts is a suite, divided by the scope.
type suiteParts struct {
	inScope, others []string
	results         []*result // of those in scope
}

func (s *Session) partsAround(file string) suiteParts {
	around := s.Suite.Around(file)
	if len(around) == 0 {
		return suiteParts{}
	}
	return s.parts.Get(&around[0], func() (parts suiteParts) {
		for _, path := range around {
			if s.inScope(path) {
				parts.inScope, parts.results = append(parts.inScope, path), append(parts.results, s.result(path))
			} else {
				parts.others = append(parts.others, path)
			}
		}
		return parts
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
