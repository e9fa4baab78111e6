package scanner

import (
	"crypto/sha256"
	"fmt"
	"hash/crc32"
	"slices"
	"sync"
	"sync/atomic"

	"e2e-review/scanner/cache"
	"e2e-review/scanner/finding"
	"e2e-review/scanner/flow"
	"e2e-review/scanner/source"
	"e2e-review/scanner/suite"
	"e2e-review/scanner/work"
)

// shelfCount spreads a project's results, so that a scan loads them on all cores and writes back only a part.
const shelfCount = 8

// Archive holds the results of earlier scans. One is used again if each question that its analysis asked of the
// project has the same answer now. Whatever is asked after the analyses, by Hit.Unless or Hit.Ask, is asked afresh.
//
// A result quotes the source, credentials included. So it is encrypted with a key that is made from the files that it
// quotes, and is stored nowhere: only someone who has those files can read it.
type Archive struct {
	store        *cache.Store
	key          string
	sealer       *cache.Sealer[result]
	storedLedger func() storedLedger
	ledger       func() *ledger
	stored       source.Memo[uint32, stored]

	session  *Session
	shelves  source.Memo[uint32, *shelf]
	recalled source.Memo[string, *result]
	fileKeys source.Memo[string, []byte]
	hasNews  [shelfCount]atomic.Bool
	saving   sync.WaitGroup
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
	AssertingHelpers []string
	Premises         []premise
	Entries          map[string]entry
}

type premise struct {
	Question flow.Question
	Answer   string
}

type entry struct {
	Result   []byte // sealed
	Premises []int
}

type analysis struct {
	result []byte // sealed
	asked  []flow.Question
}

// OpenArchive starts to load what a request's cache holds for one scan. It needs only
// the request's snapshot, paths, patterns and cache. Without a cache it gives nil, which holds nothing.
func OpenArchive(request Request) *Archive {
	if request.Cache == nil {
		return nil
	}
	a := &Archive{store: request.Cache, key: request.Snapshot.Root()}
	var examples []any
	for _, pattern := range request.Patterns {
		a.key += " " + pattern.ID
		examples = append(examples, pattern.Asks...)
		for _, fact := range pattern.Facts {
			examples = append(examples, fact.example())
		}
	}
	cache.Admit(stored{})
	for _, example := range examples {
		cache.Admit(example)
	}
	a.sealer = cache.NewSealer(&result{Facts: examples})
	a.storedLedger = sync.OnceValue(func() storedLedger { return cache.Get[storedLedger](a.store, a.key) })
	a.ledger = sync.OnceValue(func() *ledger { return openLedger(a.storedLedger(), request.Snapshot) })
	go func() {
		defer work.Recover(new(error)) // the scan meets the same fault
		if a.ledger(); slices.ContainsFunc(request.Paths, func(path string) bool { return !suite.IsSource(path) }) {
			work.Each(shelfCount, func(number int) { a.load(uint32(number)) })
		}
	}()
	return a
}

// serve gives a new session what still holds of the earlier ones' knowledge.
func (a *Archive) serve(session *Session) {
	if session.archive = a; a != nil {
		a.session = session
		a.ledger().restore(session)
	}
}

// edited gives the files that have changed since the last scan, if they are few.
func (a *Archive) edited() []string {
	if a == nil || len(a.ledger().changed) > fewChanges {
		return nil
	}
	return a.ledger().changedPaths()
}

func (a *Archive) load(number uint32) stored {
	return a.stored.Get(number, func() stored { return cache.Get[stored](a.store, a.keyOf(number)) })
}

func (a *Archive) keyOf(number uint32) string { return fmt.Sprint(a.key, " ", number) }

func shelfFor(path string) uint32 { return crc32.ChecksumIEEE([]byte(path)) % shelfCount }

func (a *Archive) shelf(number uint32) *shelf {
	return a.shelves.Get(number, func() *shelf {
		s := &shelf{stored: a.load(number), fresh: map[string]analysis{}}
		if !slices.Equal(s.AssertingHelpers, a.session.AssertingHelpers) {
			s.stored = stored{}
		}
		for _, p := range s.Premises {
			s.holds = append(s.holds, sync.OnceValue(func() bool { return a.session.Answer(p.Question) == p.Answer }))
		}
		return s
	})
}

// recall gives a file's result if it still holds, or nil.
func (a *Archive) recall(path string) *result {
	if a == nil {
		return nil
	}
	return a.recalled.Get(path, func() *result {
		s := a.shelf(shelfFor(path))
		found := s.Entries[path]
		if found.Result == nil || slices.ContainsFunc(found.Premises, func(i int) bool { return !s.holds[i]() }) {
			return nil
		}
		asked := make([]flow.Question, len(found.Premises))
		for i, place := range found.Premises {
			asked[i] = s.Premises[place].Question
		}
		return a.sealer.Open(found.Result, a.keyFrom(asked))
	})
}

// keyFrom gives the key to a result, from the text of the files that its analysis has read.
func (a *Archive) keyFrom(asked []flow.Question) (key []byte) {
	for _, question := range asked {
		if question.IsAboutText() {
			key = append(key, a.fileKeys.Get(question.File, func() []byte { return a.fileKey(question.File) })...)
		}
	}
	return key
}

// fileKey cannot be worked out from the file's digest, which the cache holds.
func (a *Archive) fileKey(path string) []byte {
	hash := sha256.New()
	hash.Write([]byte("key\x00"))
	_ = a.session.Files.Peek(path, func(saved []byte) { hash.Write(saved) }) // nothing is quoted from a missing file
	return hash.Sum(nil)
}

// keep takes a new result, unless it tells of a failure, which may not recur.
func (a *Archive) keep(path string, fresh *result, reader *flow.Reader) {
	if a == nil || slices.ContainsFunc(fresh.Limitations, func(l finding.Limitation) bool { return l.Incomplete }) {
		return
	}
	s, asked := a.shelf(shelfFor(path)), slices.Collect(reader.Asked())
	sealed := a.sealer.Seal(fresh, a.keyFrom(asked))
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.fresh[path] = analysis{sealed, asked}
	a.hasNews[shelfFor(path)].Store(true)
}

// saveSoon starts to write the results so far, while the review is put together.
func (a *Archive) saveSoon() {
	if a != nil {
		a.saving.Go(func() {
			defer work.Recover(new(error)) // they are only a cache
			a.saveShelves()
		})
	}
}

// save writes the results that are left, and the ledger.
func (a *Archive) save() {
	if a == nil {
		return
	}
	a.saving.Wait()
	a.saveShelves()
	if stored, isWorthIt := a.ledger().updated(a.session); isWorthIt {
		a.session.request.Cache.Put(a.key, stored)
	}
}

func (a *Archive) saveShelves() {
	listed, _ := a.session.Files.List() // the project could not have been opened without it
	work.Each(shelfCount, func(number int) {
		if a.hasNews[number].Swap(false) {
			a.store.Put(a.keyOf(uint32(number)), a.shelf(uint32(number)).updated(a.session.Project, listed))
		}
	})
}

// updated gives the shelf with its new results, and without those of files that are gone.
func (s *shelf) updated(project *flow.Project, listed []string) stored {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	next := stored{AssertingHelpers: project.AssertingHelpers, Entries: map[string]entry{}}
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
			add(&kept, premise{question, project.AnswerGiven(question)})
		}
		next.Entries[path] = kept
	}
	return next
}
