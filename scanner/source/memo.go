package source

import "sync"

// Memo computes one value per key, once, however many goroutines ask. The zero value is ready.
type Memo[K comparable, V any] struct{ entries sync.Map }

type entry[V any] struct {
	once  sync.Once
	done  bool
	value V
}

// Get gives the value for key, calling compute if nobody has yet.
func (m *Memo[K, V]) Get(key K, compute func() V) V {
	stored, ok := m.entries.Load(key)
	if !ok {
		stored, _ = m.entries.LoadOrStore(key, new(entry[V]))
	}
	found, _ := stored.(*entry[V])
	found.once.Do(func() { found.value, found.done = compute(), true })
	if !found.done { // the zero value would pass for an answer
		panic("an earlier step that this needs has failed")
	}
	return found.value
}

// Forget has a key's value computed again when it is next asked for. It gives the old value, if any.
func (m *Memo[K, V]) Forget(key K) (old V) {
	stored, _ := m.entries.LoadAndDelete(key)
	if found, ok := stored.(*entry[V]); ok {
		return found.value
	}
	return old
}

// Clear forgets every key.
func (m *Memo[K, V]) Clear() { m.entries.Clear() }

// All yields the values that have been computed. It may not run beside Get.
func (m *Memo[K, V]) All(yield func(K, V) bool) {
	for stored, found := range m.entries.Range {
		key, _ := stored.(K)
		if computed, _ := found.(*entry[V]); computed.done && !yield(key, computed.value) {
			return
		}
	}
}
