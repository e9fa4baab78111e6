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
	opened   Memo[string, opened]
	problems *sync.Map // by path, once watched
}

type opened struct {
	file *File
	err  error
}

// NewFiles wraps a snapshot.
func NewFiles(snapshot Snapshot) *Files { return &Files{Snapshot: snapshot} }

// Memo gives the opened files, so that another snapshot can share those that it has too.
func (f *Files) Memo() interface {
	Share(other any, except []string)
} {
	return &f.opened
}

// Open gives the decoded file at path.
func (f *Files) Open(path string) (*File, error) {
	result := f.opened.Get(path, func() opened {
		file, err := f.load(path)
		return opened{file, err}
	})
	return result.file, result.err
}

func (f *Files) load(path string) (_ *File, err error) {
	var text string
	if readErr := f.Peek(path, func(saved []byte) { text, err = Decode(saved) }); readErr != nil {
		return nil, readErr
	} else if err != nil {
		return nil, fmt.Errorf("decode %s: %w", path, err)
	}
	if strings.Contains(text[:min(len(text), 2)], "\x00") {
		return nil, fmt.Errorf("%s is not UTF-8 text, nor UTF-16 with a byte-order mark", path)
	}
	if EndsLinesWithCR(text) {
		text = strings.ReplaceAll(text, "\r", "\n")
	}
	return &File{Path: path, Text: text}, nil
}

type bufferReader interface {
	ReadInto(buffer []byte, path string) ([]byte, error)
}

// ReadInto is a snapshot's Read, which may use a buffer.
func ReadInto(buffer []byte, snapshot Snapshot, path string) ([]byte, error) {
	if reader, ok := snapshot.(bufferReader); ok {
		return reader.ReadInto(buffer, path)
	}
	return snapshot.Read(path)
}

type peekBuffer [256 << 10]byte

var peekBuffers = sync.Pool{New: func() any { return new(peekBuffer) }}

// Peek calls look with a file's bytes, as saved, in a buffer that is reused afterwards. It suits a search through many files.
func (f *Files) Peek(path string, look func(saved []byte)) error {
	buffer, _ := peekBuffers.Get().(*peekBuffer)
	defer peekBuffers.Put(buffer)
	saved, err := ReadInto(buffer[:], f.Snapshot, path)
	if f.note(path, err); err == nil {
		look(saved)
	}
	return err
}
