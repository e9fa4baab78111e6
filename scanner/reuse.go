package scanner

import (
	"fmt"
	"hash/crc32"
	"slices"
	"sync"

	"e2e-review/scanner/cache"
	"e2e-review/scanner/finding"
	"e2e-review/scanner/flow"
	"e2e-review/scanner/source"
	"e2e-review/scanner/work"
)

// shelfCount spreads a project's results, so that a scan loads them on all cores and writes back only a part.
const shelfCount = 8

// archive holds the results of earlier scans. One is used again if each question that its analysis asked of the
// project has the same answer now. Whatever is asked after the analyses, by Hit.Unless or Hit.Ask, is asked afresh.
type archive struct {
	store   *cache.Store
	key     string
	project *flow.Project
	shelves source.Memo[uint32, *shelf]
}

// shelf is a part of the archive.
type shelf struct {
	stored
	holds []func() bool // whether each premise is still true

	mutex sync.Mutex
	fresh map[string]analysis
}

// stored is a shelf as the cache keeps it.
type stored struct {
	Premises []premise
	Entries  map[string]entry
}

type premise struct {
	Question flow.Question
	Answer   string
}

type entry struct {
	Result   *result
	Premises []int
}

type analysis struct {
	result *result
	asked  []flow.Question
}

// openArchive gives nil, which holds and keeps nothing, if the request has no cache or must see each unit.
func openArchive(request Request, project *flow.Project) *archive {
	if request.Cache == nil || request.Inspect != nil {
		return nil
	}
	key := fmt.Sprintf("%q %q", request.Snapshot.Root(), request.AssertingHelpers)
	cache.Admit(stored{})
	for _, pattern := range request.Patterns {
		key += pattern.ID
		for _, example := range pattern.Asks {
			cache.Admit(example)
		}
		for _, fact := range pattern.Facts {
			cache.Admit(fact.example())
		}
	}
	return &archive{store: request.Cache, key: key, project: project}
}

func (a *archive) keyOf(number uint32) string { return fmt.Sprint(a.key, " ", number) }

func (a *archive) shelfOf(path string) *shelf {
	number := crc32.ChecksumIEEE([]byte(path)) % shelfCount
	return a.shelves.Get(number, func() *shelf {
		s := &shelf{stored: cache.Get[stored](a.store, a.keyOf(number)), fresh: map[string]analysis{}}
		for _, p := range s.Premises {
			s.holds = append(s.holds, sync.OnceValue(func() bool { return a.project.Answer(p.Question) == p.Answer }))
		}
		return s
	})
}

// recall gives a file's result if it still holds, or nil.
func (a *archive) recall(path string) *result {
	if a == nil {
		return nil
	}
	s := a.shelfOf(path)
	found := s.Entries[path]
	if slices.ContainsFunc(found.Premises, func(i int) bool { return !s.holds[i]() }) {
		return nil
	}
	return found.Result
}

// keep takes a new result, unless it tells of a failure, which may not recur.
func (a *archive) keep(path string, fresh *result, reader *flow.Reader) {
	if a == nil || slices.ContainsFunc(fresh.Limitations, func(l finding.Limitation) bool { return l.Incomplete }) {
		return
	}
	s := a.shelfOf(path)
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.fresh[path] = analysis{fresh, slices.Collect(reader.Asked())}
}

// save writes the shelves that have new results.
func (a *archive) save() {
	if a == nil {
		return
	}
	listed, _ := a.project.Files.List() // the project could not have been opened without it
	work.Each(shelfCount, func(number int) {
		if s := a.shelves.Forget(uint32(number)); s != nil && len(s.fresh) > 0 {
			a.store.Put(a.keyOf(uint32(number)), s.updated(a.project, listed))
		}
	})
}

// updated gives the shelf with its new results, and without those of files that are gone.
func (s *shelf) updated(project *flow.Project, listed []string) stored {
	next := stored{Entries: map[string]entry{}}
	places := map[premise]int{}
	add := func(to *entry, p premise) {
		place, known := places[p]
		if !known {
			place = len(next.Premises)
			places[p], next.Premises = place, append(next.Premises, p)
		}
		to.Premises = append(to.Premises, place)
	}
	for path, old := range s.Entries {
		if _, replaced := s.fresh[path]; !replaced && source.Listed(listed, path) {
			kept := entry{Result: old.Result}
			for _, i := range old.Premises {
				add(&kept, s.Premises[i])
			}
			next.Entries[path] = kept
		}
	}
	for path, fresh := range s.fresh {
		kept := entry{Result: fresh.result}
		for _, question := range fresh.asked {
			add(&kept, premise{question, project.Answer(question)})
		}
		next.Entries[path] = kept
	}
	return next
}
