package source

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"sync"
	"syscall"
	"time"
)

// disk is the working tree.
type disk struct {
	root      string
	made      time.Time
	list      func() ([]string, error)
	realRoot  func() (string, error)
	folders   Memo[string, error] // why a folder may not be read from
	locked    []string            // the folders that could not be listed
	untracked []string
}

// NewDisk gives the working tree at an absolute root. Its list includes the named files and folders, which are
// relative to the root, even where git ignores them.
func NewDisk(root string, named ...string) Snapshot {
	d := &disk{root: root, made: time.Now(), realRoot: sync.OnceValues(func() (string, error) { return filepath.EvalSymlinks(root) })}
	d.list = sync.OnceValues(func() ([]string, error) { return d.listProject(named) })
	return d
}

func (d *disk) Root() string { return d.root }

func (d *disk) List() ([]string, error) { return d.list() }

func (d *disk) Read(file string) ([]byte, error) { return d.ReadInto(nil, file) }

// ReadInto uses the buffer if the file fits.
func (d *disk) ReadInto(buffer []byte, file string) ([]byte, error) {
	saved, err := d.read(buffer, file)
	if pathError, ok := errors.AsType[*fs.PathError](err); ok {
		return nil, fmt.Errorf("%s: %w", file, pathError.Err)
	}
	return saved, err
}

func (d *disk) read(buffer []byte, file string) ([]byte, error) {
	if !filepath.IsLocal(file) {
		return nil, noFile(file)
	}
	file = path.Clean(file)
	info, err := d.stat(file)
	if err != nil {
		return nil, err
	}
	if info.IsDir() {
		return nil, noFile(file)
	} else if !info.Mode().IsRegular() {
		return nil, &fs.PathError{Path: file, Err: errSpecial}
	}
	if err := CheckSize(file, info.Size()); err != nil {
		return nil, err
	}
	// Without O_NONBLOCK, os makes four system calls to set and clear it.
	opened, err := os.OpenFile(d.root+"/"+file, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return nil, err
	}
	if buffer == nil || int64(cap(buffer)) < info.Size() {
		buffer = make([]byte, info.Size())
	}
	saved := buffer[:info.Size()]
	_, err = io.ReadFull(opened, saved)
	if err = errors.Join(err, opened.Close()); err != nil {
		return nil, &fs.PathError{Path: file, Err: err}
	}
	return saved, nil
}

// stat follows links only while they stay in the root. Unlike os.Root, it checks each folder once, not once per file.
func (d *disk) stat(file string) (fs.FileInfo, error) {
	if err := d.enter(FolderOf(file)); err != nil {
		return nil, err
	}
	absolute := d.root + "/" + file
	info, err := os.Lstat(absolute)
	if err != nil || info.Mode()&(fs.ModeSymlink|fs.ModeIrregular) == 0 {
		return info, err
	}
	root, err := d.realRoot()
	if err != nil {
		return nil, err
	}
	target, err := filepath.EvalSymlinks(absolute)
	if errors.Is(err, fs.ErrNotExist) { // a link to nothing, such as an editor's lock
		return nil, noFile(file)
	} else if err != nil {
		return nil, &fs.PathError{Path: file, Err: ErrLinkLoop}
	}
	if relative, err := filepath.Rel(root, target); err != nil || !filepath.IsLocal(relative) {
		return nil, &fs.PathError{Path: file, Err: ErrLinkLeaves}
	}
	return os.Stat(target)
}

// enter says why nothing in a folder may be read, if that is so.
func (d *disk) enter(folder string) error {
	if folder == "." {
		return nil
	}
	return d.folders.Get(folder, func() error {
		info, err := d.stat(folder)
		if err == nil && !info.IsDir() {
			return noFile(folder)
		}
		return err
	})
}

func noFile(file string) error { return &fs.PathError{Path: file, Err: fs.ErrNotExist} }
