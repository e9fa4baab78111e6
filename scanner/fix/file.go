package fix

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"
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
	Text          string // After, with the line ends of the text that was reviewed

	reviewed, saved string // Before as text: as it was reviewed, and with its own line ends
	encoding        encoding.Encoding
	loneCR          bool
}

var byteOrderMarks = map[string]encoding.Encoding{
	"\xef\xbb\xbf": unicode.UTF8BOM,
	"\xff\xfe":     unicode.UTF16(unicode.LittleEndian, unicode.UseBOM),
	"\xfe\xff":     unicode.UTF16(unicode.BigEndian, unicode.UseBOM),
}

// Open takes a file's saved bytes, if the text that was reviewed gives exactly those back. Its line ends may differ,
// as those in git's index do under core.autocrlf or an eol attribute.
func Open(path string, saved []byte, reviewed string) (*File, error) {
	file := &File{Path: path, Before: saved, reviewed: reviewed, encoding: encoding.Nop}
	for mark, marked := range byteOrderMarks {
		if bytes.HasPrefix(saved, []byte(mark)) {
			file.encoding = marked
		}
	}
	file.saved, _ = source.Decode(saved) // what fails to decode differs below
	if file.loneCR = source.EndsLinesWithCR(file.saved); file.loneCR {
		file.saved = strings.ReplaceAll(file.saved, "\r", "\n")
	}
	if withLF(file.saved) != withLF(reviewed) || file.SetText(reviewed) != nil || !bytes.Equal(file.After, saved) {
		return nil, ErrChanged
	}
	return file, nil
}

func withLF(text string) string { return strings.ReplaceAll(text, "\r\n", "\n") }

// SetText gives the file a new text, in its own encoding and with its own line ends.
func (f *File) SetText(text string) (err error) {
	if f.Text = text; f.saved != f.reviewed {
		text = f.withSavedLineEnds(text)
	}
	if f.loneCR {
		text = strings.ReplaceAll(text, "\n", "\r")
	}
	f.After, err = f.encoding.NewEncoder().Bytes([]byte(text))
	return err
}

// withSavedLineEnds changes only the lines that differ, since a file may mix its line ends.
func (f *File) withSavedLineEnds(text string) string {
	lines := strings.SplitAfter(f.saved, "\n")
	for _, edit := range slices.Backward(udiff.Lines(f.reviewed, text)) {
		first := strings.Count(f.reviewed[:edit.Start], "\n")
		count := len(source.SplitLines(f.reviewed[edit.Start:edit.End]))
		lines = slices.Replace(lines, first, first+count, strings.ReplaceAll(withLF(edit.New), "\n", LineEnd(lines[first]+f.saved)))
	}
	return strings.Join(lines, "")
}

// Save replaces the file in one step, unless it has changed since it was read. A link stays a link.
func (f *File) Save(root string) error {
	target, err := filepath.EvalSymlinks(filepath.Join(root, f.Path))
	if err != nil {
		return err
	}
	info, err := os.Stat(target)
	if err != nil {
		return err
	} else if info.Mode().Perm()&0o222 == 0 {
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
	return replace(target, info, f.After)
}
