package reuse

import (
	"crypto/sha256"
	"fmt"
	"hash/crc32"
	"slices"
	"sync"

	"e2e-review/scanner/cache"
	"e2e-review/scanner/source"
	"e2e-review/scanner/work"
)

// shardCount spreads a project's results over files, so that a scan loads them on all cores and writes back only a part.
const shardCount = 8

// Stored holds the results of earlier scans on disk.
//
// A result quotes the source, credentials included. So it is encrypted with a key that is made from the files that it
// quotes, and is stored nowhere: only someone who has those files can read it.
type Stored[Q Question, R any] struct {
	store    *cache.Store
	key      string
	sealer   *cache.Sealer[R]
	files    *source.Files
	loaded   source.Memo[int, savedShard[Q]]
	opened   source.Memo[string, *R]
	fileKeys source.Memo[string, []byte]

	project Project[Q]
	shards  source.Memo[int, *shard[Q]]
}

// Project is what stored results are checked against.
type Project[Q Question] struct {
	Answer   func(Q) string
	Listed   []string
	Settings []string // whatever else all results rest on
}

type savedShard[Q Question] struct {
	Settings []string
	Answers  []answered[Q] // each once, since most results share them
	Entries  map[string]entry
}

type answered[Q Question] struct {
	Question Q
	Answer   string
}

type entry struct {
	Result  []byte // sealed
	Answers []int  // places in the shard's
}

type shard[Q Question] struct {
	savedShard[Q]
	holds []func() bool // whether each answer is still the same

	mutex  sync.Mutex
	fresh  map[string]freshResult[Q]
	hasNew bool
}

type freshResult[Q Question] struct {
	sealed  []byte
	answers []answered[Q]
}

// NewStored reads nothing. The example holds every type that a result may have in an interface.
func NewStored[Q Question, R any](store *cache.Store, key string, snapshot source.Snapshot, example *R) *Stored[Q, R] {
	cache.MustBePlain(savedShard[Q]{})
	return &Stored[Q, R]{store: store, key: key, sealer: cache.NewSealer(example), files: source.NewFiles(snapshot)}
}

// Preload decrypts the results of the files under some paths. It does not need the snapshot's list, so the reading of
// their files, for the keys, can go on while git makes that.
func (s *Stored[Q, R]) Preload(paths []string) {
	work.Each(shardCount, func(number int) {
		saved := s.load(number)
		for file := range saved.Entries {
			if source.WithinAny(paths, file) {
				s.open(saved, file)
			}
		}
	})
}

func (s *Stored[Q, R]) open(saved savedShard[Q], path string) *R {
	return s.opened.Get(path, func() *R {
		found := saved.Entries[path]
		return s.sealer.Open(found.Result, s.keyFrom(saved.answersOf(found)))
	})
}

// Attach must come before Get, Put and Save.
func (s *Stored[Q, R]) Attach(project Project[Q]) { s.project = project }

func (s *Stored[Q, R]) load(number int) savedShard[Q] {
	return s.loaded.Get(number, func() savedShard[Q] { return cache.Get[savedShard[Q]](s.store, s.keyOf(number)) })
}

func (s *Stored[Q, R]) keyOf(number int) string { return fmt.Sprint(s.key, " ", number) }

func (s *Stored[Q, R]) shardFor(path string) *shard[Q] {
	number := int(crc32.ChecksumIEEE([]byte(path)) % shardCount)
	return s.shards.Get(number, func() *shard[Q] {
		part := &shard[Q]{fresh: map[string]freshResult[Q]{}}
		if saved := s.load(number); slices.Equal(saved.Settings, s.project.Settings) {
			part.savedShard = saved
		}
		for _, old := range part.Answers {
			part.holds = append(part.holds, sync.OnceValue(func() bool { return s.project.Answer(old.Question) == old.Answer }))
		}
		return part
	})
}

// Get gives a file's result if all the answers behind it still hold, or nil.
func (s *Stored[Q, R]) Get(path string) *R {
	part := s.shardFor(path)
	found := part.Entries[path]
	if found.Result == nil || slices.ContainsFunc(found.Answers, func(i int) bool { return !part.holds[i]() }) {
		return nil
	}
	return s.open(part.savedShard, path)
}

func (s savedShard[Q]) answersOf(found entry) []answered[Q] {
	answers := make([]answered[Q], len(found.Answers))
	for i, place := range found.Answers {
		answers[i] = s.Answers[place]
	}
	return answers
}

// keyFrom gives the key to a result, from the text of the files that its analysis has read.
func (s *Stored[Q, R]) keyFrom(answers []answered[Q]) (key []byte) {
	for _, each := range answers {
		if file := each.Question.TextOf(); file != "" {
			key = append(key, s.fileKeys.Get(file, func() []byte { return s.fileKey(file) })...)
		}
	}
	return key
}

// fileKey cannot be worked out from the file's digest, which the cache holds.
func (s *Stored[Q, R]) fileKey(path string) []byte {
	hash := sha256.New()
	hash.Write([]byte("key\x00"))
	_ = s.files.Peek(path, func(saved []byte) { hash.Write(saved) }) // nothing is quoted from a missing file
	return hash.Sum(nil)
}

// Put takes a new result, with the answers that its analysis was given.
func (s *Stored[Q, R]) Put(path string, result *R, answers map[Q]string) {
	var fresh freshResult[Q]
	for question, answer := range answers {
		fresh.answers = append(fresh.answers, answered[Q]{question, answer})
	}
	fresh.sealed = s.sealer.Seal(result, s.keyFrom(fresh.answers))
	part := s.shardFor(path)
	part.mutex.Lock()
	defer part.mutex.Unlock()
	part.fresh[path], part.hasNew = fresh, true
}

// Save writes the shards that have new results. It may run beside Get and Put.
func (s *Stored[Q, R]) Save() {
	work.Each(shardCount, func(number int) {
		if part, isUsed := s.shards.Known(number); isUsed {
			if next, hasNew := part.updated(s.project.Settings, s.project.Listed); hasNew {
				s.store.Put(s.keyOf(number), next)
			}
		}
	})
}

// updated gives the shard with its new results, and without those of files that are gone.
func (s *shard[Q]) updated(settings, listed []string) (next savedShard[Q], hasNew bool) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if !s.hasNew {
		return next, false
	}
	s.hasNew = false
	next = savedShard[Q]{Settings: settings, Entries: map[string]entry{}}
	places := map[answered[Q]]int{}
	add := func(path string, sealed []byte, answers []answered[Q]) {
		kept := entry{Result: sealed}
		for _, each := range answers {
			place, known := places[each]
			if !known {
				place = len(next.Answers)
				places[each], next.Answers = place, append(next.Answers, each)
			}
			kept.Answers = append(kept.Answers, place)
		}
		next.Entries[path] = kept
	}
	for path, old := range s.Entries {
		if _, replaced := s.fresh[path]; !replaced && source.Listed(listed, path) {
			add(path, old.Result, s.answersOf(old))
		}
	}
	for path, fresh := range s.fresh {
		add(path, fresh.sealed, fresh.answers)
	}
	return next, true
}
