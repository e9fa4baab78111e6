package fix

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"strings"

	"github.com/natefinch/atomic"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"

	"e2e-review/scanner/source"
)

// ErrChanged says that a file is not what was reviewed.
var ErrChanged = errors.New("the file on disk differs from the one that was reviewed")

// File is a file before and after its repairs, as saved.
type File struct {
	Path          string // relative to the project's root
	Before, After []byte

	encoding encoding.Encoding
	loneCR   bool
}

var byteOrderMarks = map[string]encoding.Encoding{
	"\xef\xbb\xbf": unicode.UTF8BOM,
	"\xff\xfe":     unicode.UTF16(unicode.LittleEndian, unicode.UseBOM),
	"\xfe\xff":     unicode.UTF16(unicode.BigEndian, unicode.UseBOM),
}

// Open takes a file's saved bytes, if the text that was reviewed gives exactly those back.
func Open(path string, saved []byte, reviewed string) (*File, error) {
	file := &File{Path: path, Before: saved, encoding: encoding.Nop}
	for mark, marked := range byteOrderMarks {
		if bytes.HasPrefix(saved, []byte(mark)) {
			file.encoding = marked
		}
	}
	text, _ := source.Decode(saved) // what fails to decode differs below
	file.loneCR = source.EndsLinesWithCR(text)
	if err := file.SetText(reviewed); err != nil || !bytes.Equal(file.After, saved) {
		return nil, ErrChanged
	}
	return file, nil
}

// SetText gives the file a new text, in its own encoding.
func (f *File) SetText(text string) (err error) {
	if f.loneCR {
		text = strings.ReplaceAll(text, "\n", "\r")
	}
	f.After, err = f.encoding.NewEncoder().Bytes([]byte(text))
	return err
}

// Save replaces the file in one step, unless it has changed since it was read. A link stays a link.
func (f *File) Save(root string) error {
	target, err := filepath.EvalSymlinks(filepath.Join(root, f.Path))
	if err != nil {
		return err
	}
	if info, err := os.Stat(target); err == nil && info.Mode().Perm()&0o222 == 0 {
		return errors.New("it is read-only")
	}
	saved, err := os.ReadFile(target)
	switch {
	case err != nil:
		return err
	case bytes.Equal(saved, f.After): // through another link
		return nil
	case !bytes.Equal(saved, f.Before):
		return ErrChanged
	}
	return atomic.WriteFile(target, bytes.NewReader(f.After))
}
