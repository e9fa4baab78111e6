package scanner

import (
	"slices"
	"sync"

	"e2e-review/scanner/cache"
	"e2e-review/scanner/flow"
	"e2e-review/scanner/reuse"
	"e2e-review/scanner/suite"
	"e2e-review/scanner/work"
)

// Inherit lets a new session use what another knows, as far as that still holds when some files differ. Both must have
// the same patterns and settings, and can be used at the same time afterwards.
func (s *Session) Inherit(earlier *Session, changed []string) {
	s.share(earlier, changed, (*Session).memos)
}

// InheritForKeystroke is a quicker and less exact Inherit. What is known of the application and of the whole suite is
// kept as it is, and so are the results of the files that are not open.
func (s *Session) InheritForKeystroke(earlier *Session, changed []string, isOpen func(path string) bool) {
	s.ReparseFrom(earlier.Project, changed)
	s.share(earlier, changed, func(each *Session) []reuse.Group { return each.Memos() })
	s.shared.Share(&earlier.shared, nil)
	s.mayBeStale = func(path string) bool { return !isOpen(path) }
}

func (s *Session) share(earlier *Session, changed []string, memosOf func(*Session) []reuse.Group) {
	change := reuse.Change{Before: earlier.Listed, After: s.Listed, Files: changed}
	if slices.Equal(change.Before, change.After) {
		work.Each(len(changed), func(i int) { earlier.Suite.Examine(changed[i]) })
	}
	reuse.Share(memosOf(s), memosOf(earlier), change)
	s.recent = earlier.recent
}

func (s *Session) memos() []reuse.Group { return append(s.Memos(), s.App().Memos()...) }

// Saved is what earlier scans have left in the cache. A nil one holds nothing and keeps nothing.
type Saved struct {
	key     string
	index   func() *reuse.Index
	results *reuse.Stored[flow.Question, result]
	busy    sync.WaitGroup // reading ahead and writing, neither of which may outlast the scan
}

// LoadSaved starts to read a request's cache, for one scan. It needs only the request's snapshot, paths, patterns and
// cache, and gives nil if there is no cache.
func LoadSaved(request Request) *Saved {
	if request.Cache == nil {
		return nil
	}
	saved := &Saved{key: request.Snapshot.Root()}
	var examples []any
	for _, pattern := range request.Patterns {
		saved.key += " " + pattern.ID
		examples = append(examples, pattern.Asks...)
		for _, fact := range pattern.Facts {
			examples = append(examples, fact.example())
		}
	}
	for _, example := range examples {
		cache.Admit(example)
	}
	saved.results = reuse.NewStored[flow.Question](request.Cache, saved.key, request.Snapshot, &result{Facts: examples})
	saved.index = sync.OnceValue(func() *reuse.Index { return reuse.LoadIndex(request.Cache, saved.key, request.Snapshot) })
	saved.busy.Go(func() {
		defer work.Recover(new(error)) // the scan meets the same fault
		if saved.index(); slices.ContainsFunc(request.Paths, func(path string) bool { return !suite.IsSource(path) }) {
			saved.results.Preload(request.Paths)
		}
	})
	return saved
}

func (c *Saved) restore(s *Session) {
	if c != nil {
		c.results.Attach(reuse.Project[flow.Question]{Answer: s.Answer, Listed: s.Listed, Settings: s.AssertingHelpers})
		c.index().Restore(s.Files, s.Listed, s.memos())
	}
}

func (c *Saved) edited() []string {
	if c == nil {
		return nil
	}
	return c.index().Edited()
}

func (c *Saved) result(path string) *result {
	if c == nil {
		return nil
	}
	return c.results.Get(path)
}

// startWriting saves the results so far, while the review is put together.
func (c *Saved) startWriting() {
	if c != nil {
		c.busy.Go(func() {
			defer work.Recover(new(error)) // they are only a cache
			c.results.Save()
		})
	}
}

func (c *Saved) write(s *Session) {
	if c != nil {
		c.busy.Wait()
		c.results.Save()
		c.index().Save(s.request.Cache.Refusing(func(index []byte) bool { return s.credentials.areIn(index, s.Listed) }), c.key, s.Files, s.memos())
	}
}
