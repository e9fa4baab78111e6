package app

import (
	"maps"
	"slices"
	"sync"

	"e2e-review/scanner/cache"
)

// answers holds what the app has been asked, in a form that a later scan can start from.
type answers struct {
	effects   cache.Memo[Gesture, answer[Effect]]
	gates     cache.Memo[visit, answer[Gate]]
	guards    cache.Memo[string, answer[Guard]]
	runners   cache.Memo[string, answer[Runner]]
	presences cache.Memo[string, answer[Presence]]
	truths    cache.Memo[string, answer[bool]]
	sizes     cache.Memo[bool, int]    // there is one
	read      cache.Memo[string, bool] // the files that were read for them, other than in a search
}

type answer[V any] struct {
	Value     V
	Consulted []string
}

// Memos gives the answers. They hold while the project's layout stays, and no file changes that they rest on.
func (a *App) Memos() []cache.Keeper {
	return []cache.Keeper{&a.effects, &a.gates, &a.guards, &a.runners, &a.presences, &a.truths, &a.sizes, &a.read}
}

// RestsOn reports whether the answers of an earlier scan may rest on a file's text.
func (a *App) RestsOn(file string) bool {
	_, wasRead := a.read.Earlier(file)
	own := takeInventory([]string{file})
	return wasRead || len(own.views)+len(own.others) > 0
}

func (a *App) noteRead(file string) { a.read.Get(file, func() bool { return true }) }

// ask gives the answer to a question, which is worked out once, on an App that lists what it consults for that.
func ask[K comparable, V any](a *App, memo *cache.Memo[K, answer[V]], question K, workOut func(*App) V) V {
	found := memo.Get(question, func() answer[V] {
		inner := &App{knowledge: a.knowledge}
		value := workOut(inner)
		return answer[V]{value, inner.Consulted()}
	})
	a.consult(found.Consulted...)
	return found.Value
}

// consulted is a set of files that answers rest on.
type consulted struct {
	mutex sync.Mutex
	paths map[string]bool
}

// Consulted gives the files that the answers so far rest on, sorted.
func (c *consulted) Consulted() []string {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	return slices.Sorted(maps.Keys(c.paths))
}

func (c *consulted) consult(files ...string) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if c.paths == nil {
		c.paths = map[string]bool{}
	}
	for _, file := range files {
		c.paths[file] = true
	}
}
