package source

import (
	"fmt"
	"strings"
	"sync"
)

// Snapshot is one state of a project: the working tree, a revision, the index, or one of those under editor buffers.
// Paths are relative to the root, with forward slashes. It is safe for concurrent use.
type Snapshot interface {
	// Root is the absolute folder that paths are relative to.
	Root() string
	// List gives every file that is not ignored, sorted.
	List() ([]string, error)
	// Read gives a file's bytes as saved, or an error that wraps fs.ErrNotExist.
	Read(path string) ([]byte, error)
}

// Files reads and decodes each file of a snapshot once.
type Files struct {
	Snapshot
	opened Memo[string, opened]
}

type opened struct {
	file *File
	err  error
}

// NewFiles wraps a snapshot.
func NewFiles(snapshot Snapshot) *Files { return &Files{Snapshot: snapshot} }

// Open gives the decoded file at path.
func (f *Files) Open(path string) (*File, error) {
	result := f.opened.Get(path, func() opened {
		saved, err := f.Read(path)
		if err != nil {
			return opened{err: err}
		}
		text, err := Decode(saved)
		if err != nil {
			return opened{err: fmt.Errorf("decode %s: %w", path, err)}
		}
		if strings.Contains(text[:min(len(text), 2)], "\x00") {
			return opened{err: fmt.Errorf("%s is not UTF-8 text, nor UTF-16 with a byte-order mark", path)}
		}
		if EndsLinesWithCR(text) {
			text = strings.ReplaceAll(text, "\r", "\n")
		}
		return opened{file: &File{Path: path, Text: text}}
	})
	return result.file, result.err
}

// Forget has a file read again when it is next opened.
func (f *Files) Forget(path string) { f.opened.Forget(path) }

type peekBuffer [256 << 10]byte

var peekBuffers = sync.Pool{New: func() any { return new(peekBuffer) }}

// Peek lends a file's bytes, as saved, to look. It suits a search through many files, as it keeps none of them.
func (f *Files) Peek(path string, look func(saved []byte)) error {
	read := f.Read
	if workingTree, ok := f.Snapshot.(*disk); ok {
		buffer, _ := peekBuffers.Get().(*peekBuffer)
		defer peekBuffers.Put(buffer)
		read = func(path string) ([]byte, error) { return workingTree.readInto(buffer[:], path) }
	}
	saved, err := read(path)
	if err == nil {
		look(saved)
	}
	return err
}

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
