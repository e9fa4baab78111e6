package reuse

import (
	"maps"
	"sync"
	"sync/atomic"

	"e2e-review/scanner/cache"
	"e2e-review/scanner/source"
)

// Memo is a source.Memo of plain data, which can also be saved for a later run.
type Memo[K comparable, V any] struct {
	source.Memo[K, V]

	saved    []byte
	earlier  func() map[K]V // nil if nothing is inherited
	outdated map[K]bool
	hasNew   atomic.Bool
}

// saveable is a Memo of any type.
type saveable interface {
	restore(saved []byte, except []string)
	save() []byte
	// hasGrown reports whether it was asked something that the earlier run had not asked.
	hasGrown() bool
}

// Get gives the value for key, calling compute if neither this project nor the earlier one has.
func (m *Memo[K, V]) Get(key K, compute func() V) V {
	if value, known := m.Earlier(key); known && !m.outdated[key] {
		return value
	}
	return m.Afresh(key, compute)
}

// Afresh is Get without the answers from disk.
func (m *Memo[K, V]) Afresh(key K, compute func() V) V {
	return m.Memo.Get(key, func() V {
		if _, known := m.Earlier(key); !known {
			m.hasNew.Store(true)
		}
		return compute()
	})
}

// Earlier gives the earlier project's value for a changed file.
func (m *Memo[K, V]) Earlier(key K) (value V, known bool) {
	if m.earlier != nil {
		value, known = m.earlier()[key]
	}
	return value, known
}

// MayHaveHad reports whether the earlier project has asked for a key, or is still in use and so may yet.
func (m *Memo[K, V]) MayHaveHad(key K) bool {
	_, known := m.Earlier(key)
	return known || m.saved == nil
}

// Share implements Shareable.
func (m *Memo[K, V]) Share(other any, except []string) {
	earlier, _ := other.(*Memo[K, V])
	m.Memo.Share(&earlier.Memo, except)
	m.outdated = source.KeysFor[K](except)
	replaced := map[K]V{}
	for key := range m.outdated {
		if value, known := earlier.Known(key); known {
			replaced[key] = value
		}
	}
	m.earlier = func() map[K]V { return replaced }
}

// restore decodes nothing until a question needs it.
func (m *Memo[K, V]) restore(saved []byte, except []string) {
	m.saved, m.outdated = saved, source.KeysFor[K](except)
	m.earlier = sync.OnceValue(func() map[K]V { return cache.Decode[map[K]V](saved) })
}

func (m *Memo[K, V]) save() []byte {
	if !m.hasGrown() && len(m.outdated) == 0 && m.saved != nil {
		return m.saved
	}
	cache.MustBePlain(map[K]V{})
	all := maps.Collect(m.All)
	if m.earlier != nil {
		for key, value := range m.earlier() {
			if !m.outdated[key] {
				all[key] = value
			}
		}
	}
	return cache.Encode(all)
}

func (m *Memo[K, V]) hasGrown() bool { return m.hasNew.Load() }
