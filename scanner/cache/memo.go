package cache

import (
	"maps"
	"sync"
	"sync/atomic"

	"e2e-review/scanner/source"
)

// Memo is a source.Memo of plain data that can start from the answers of an earlier run. One that has done so cannot
// forget them.
type Memo[K comparable, V any] struct {
	source.Memo[K, V]

	saved    []byte
	earlier  func() map[K]V
	outdated map[K]bool
	hasNews  atomic.Bool
}

// Keeper is a Memo of any type.
type Keeper interface {
	// Restore takes what Save gave, or nil for nothing, without the answers for some files. It must come before Get.
	Restore(saved []byte, outdated []string)
	Save() []byte
	// HasNews reports whether a question was asked that the earlier run had not asked.
	HasNews() bool
}

// Get gives the value for key, calling compute if neither this run nor the earlier one has.
func (m *Memo[K, V]) Get(key K, compute func() V) V {
	if value, known := m.Earlier(key); known && !m.outdated[key] {
		return value
	}
	return m.Afresh(key, compute)
}

// Afresh is Get without the earlier run's answers.
func (m *Memo[K, V]) Afresh(key K, compute func() V) V {
	return m.Memo.Get(key, func() V {
		if _, known := m.Earlier(key); !known {
			m.hasNews.Store(true)
		}
		return compute()
	})
}

// Earlier gives the earlier run's value for key, even if it is outdated.
func (m *Memo[K, V]) Earlier(key K) (value V, known bool) {
	if m.saved != nil {
		value, known = m.earlier()[key]
	}
	return value, known
}

// Restore is part of Keeper. It decodes nothing until a question needs it.
func (m *Memo[K, V]) Restore(saved []byte, outdated []string) {
	m.saved, m.outdated = saved, map[K]bool{}
	m.earlier = sync.OnceValue(func() map[K]V { return decode[map[K]V](saved) })
	for _, file := range outdated {
		if key, isFile := any(file).(K); isFile {
			m.outdated[key] = true
		}
	}
}

// Save is part of Keeper.
func (m *Memo[K, V]) Save() []byte {
	if !m.HasNews() && len(m.outdated) == 0 {
		return m.saved
	}
	mustBePlain(map[K]V{})
	all := maps.Collect(m.All)
	if m.saved != nil {
		for key, value := range m.earlier() {
			if !m.outdated[key] {
				all[key] = value
			}
		}
	}
	return encode(all)
}

// HasNews is part of Keeper.
func (m *Memo[K, V]) HasNews() bool { return m.hasNews.Load() }
