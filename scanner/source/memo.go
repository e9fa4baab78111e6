package source

import (
	"maps"
	"sync"
	"sync/atomic"
)

// Memo computes one value per key, once, however many goroutines ask. The zero value is ready.
type Memo[K comparable, V any] struct {
	common   atomic.Pointer[sync.Map]
	separate map[K]*sync.Map // for the keys that Share has left out
}

type entry[V any] struct {
	once  sync.Once
	done  atomic.Bool
	value V
}

func (m *Memo[K, V]) commonTable() *sync.Map {
	if m.common.Load() == nil {
		m.common.CompareAndSwap(nil, &sync.Map{})
	}
	return m.common.Load()
}

func (m *Memo[K, V]) tableFor(key K) *sync.Map {
	if table := m.separate[key]; table != nil {
		return table
	}
	return m.commonTable()
}

// Get gives the value for key, calling compute if nobody has yet.
func (m *Memo[K, V]) Get(key K, compute func() V) V {
	table := m.tableFor(key)
	stored, ok := table.Load(key)
	if !ok {
		stored, _ = table.LoadOrStore(key, new(entry[V]))
	}
	found, _ := stored.(*entry[V])
	found.once.Do(func() {
		found.value = compute()
		found.done.Store(true)
	})
	if !found.done.Load() { // the zero value would pass for an answer
		panic("an earlier step that this needs has failed")
	}
	return found.value
}

// Known gives a key's value if that has been computed.
func (m *Memo[K, V]) Known(key K) (value V, known bool) {
	stored, _ := m.tableFor(key).Load(key)
	if found, ok := stored.(*entry[V]); ok && found.done.Load() {
		return found.value, true
	}
	return value, false
}

// Share has this memo and another of its type use the same values from now on, except where the key is one of some
// files. It may not run beside another use of this memo.
func (m *Memo[K, V]) Share(other any, except []string) {
	earlier, _ := other.(*Memo[K, V])
	m.common.Store(earlier.commonTable())
	m.separate = map[K]*sync.Map{}
	maps.Copy(m.separate, earlier.separate)
	for key := range KeysFor[K](except) {
		m.separate[key] = &sync.Map{}
	}
}

// KeysFor gives some files as a set of a memo's keys. It is empty unless the keys are strings.
func KeysFor[K comparable](files []string) map[K]bool {
	keys := map[K]bool{}
	for _, file := range files {
		if key, isFile := any(file).(K); isFile {
			keys[key] = true
		}
	}
	return keys
}

// Forget has a key's value computed again when it is next asked for.
func (m *Memo[K, V]) Forget(key K) { m.tableFor(key).Delete(key) }

// Clear forgets every key.
func (m *Memo[K, V]) Clear() { m.commonTable().Clear() }

// All yields the values that have been computed, of a memo that is not shared.
func (m *Memo[K, V]) All(yield func(K, V) bool) {
	for stored, found := range m.commonTable().Range {
		key, _ := stored.(K)
		if computed, _ := found.(*entry[V]); computed.done.Load() && !yield(key, computed.value) {
			return
		}
	}
}
