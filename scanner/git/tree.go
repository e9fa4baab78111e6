package git

import (
	"crypto/sha1"
	"encoding/hex"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"e2e-review/scanner/source"
)

const (
	linkMode      = "120000"
	submoduleMode = "160000"
	maxLinks      = 40 // as many as Linux follows
)

type entry struct{ mode, id string }

func (e entry) isPlainFile() bool { return strings.HasPrefix(e.mode, "100") }

// tree is the snapshot of a commit or of the index. Git is asked for its entries only when they are needed.
type tree struct {
	repository *repository
	entries    func() (map[string]entry, error)
	paths      func() ([]string, error)
	submodules source.Memo[string, *tree]
	known      map[string]entry // some plain files, which can be read without a listing
}

func (r *repository) tree(entries func() (map[string]entry, error)) *tree {
	t := &tree{repository: r, entries: sync.OnceValues(entries)}
	t.paths = sync.OnceValues(t.list)
	return t
}

func (r *repository) commitTree(id string) *tree {
	return r.tree(func() (map[string]entry, error) { return r.entries(2, "ls-tree", "-r", "-z", id) })
}

// oldTree gives a commit with the object IDs that deltas have for its files, so that reading those needs no listing.
func (r *repository) oldTree(commit string, deltas []delta) *tree {
	t := r.commitTree(commit)
	t.known = map[string]entry{}
	for _, d := range deltas {
		if d.before.isPlainFile() {
			t.known[d.Old] = d.before
		}
	}
	return t
}

func (r *repository) indexEntries() (map[string]entry, error) {
	return r.entries(1, "ls-files", "--stage", "-z")
}

// entries reads a listing whose records hold the mode first, the ID in the given field, and the path after a tab.
func (r *repository) entries(idField int, args ...string) (map[string]entry, error) {
	records, err := r.records(args...)
	entries := make(map[string]entry, len(records))
	for _, record := range records {
		facts, name, _ := strings.Cut(record, "\t")
		fields := strings.Fields(facts)
		if len(fields) != 3 {
			return nil, fmt.Errorf("git %s: unexpected record %q", args[0], record)
		}
		entries[name] = entry{mode: fields[0], id: fields[idField]}
	}
	return entries, err
}

// Root is the folder in the working tree that paths are relative to.
func (t *tree) Root() string { return t.repository.root }

// List gives the files and links.
func (t *tree) List() ([]string, error) { return t.paths() }

func (t *tree) list() ([]string, error) {
	entries, err := t.entries()
	paths := make([]string, 0, len(entries))
	for name, found := range entries {
		if found.mode != submoduleMode && !source.InDependencies(name) {
			paths = append(paths, name)
		}
	}
	slices.Sort(paths)
	return paths, err
}

// Read follows links and enters submodules, as reading from the disk does.
func (t *tree) Read(name string) ([]byte, error) { return t.ReadInto(nil, name) }

// ReadInto is Read, which may use a buffer.
func (t *tree) ReadInto(buffer []byte, name string) ([]byte, error) {
	content, err := t.read(buffer, path.Clean(name), maxLinks)
	if limit, tooLarge := errors.AsType[*source.LimitError](err); tooLarge {
		return nil, &source.LimitError{Path: name, Limit: limit.Limit}
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return content, nil
}

func (t *tree) read(buffer []byte, name string, linksLeft int) ([]byte, error) {
	if found, ok := t.known[name]; ok {
		return t.blob(found.id)
	}
	entries, err := t.entries()
	if err != nil {
		return nil, err
	}
	at, rest := name, ""
	for entries[at].mode == "" {
		slash := strings.LastIndexByte(at, '/')
		if slash < 0 {
			return nil, fs.ErrNotExist
		}
		at, rest = name[:slash], name[slash+1:]
	}
	switch found := entries[at]; {
	case found.mode == submoduleMode && rest != "":
		if inner := t.submodule(at, found.id); inner != nil {
			return inner.read(buffer, rest, linksLeft)
		}
	case found.mode == linkMode && linksLeft == 0:
		return nil, source.ErrLinkLoop
	case found.mode == linkMode:
		target, err := t.blob(found.id)
		if err != nil {
			return nil, err
		}
		linked := absolute(filepath.Join(t.Root(), path.Dir(at)), string(target))
		if inRoot, err := filepath.Rel(t.Root(), linked); err == nil && filepath.IsLocal(inRoot) {
			return t.read(buffer, path.Join(filepath.ToSlash(inRoot), rest), linksLeft-1)
		}
		return nil, source.ErrLinkLeaves
	case found.isPlainFile() && rest == "":
		if saved, err := source.ReadInto(buffer, t.repository.disk, at); err == nil && isBlob(saved, found.id) {
			return saved, nil // far quicker than asking git
		}
		return t.blob(found.id)
	}
	return nil, fs.ErrNotExist
}

// isBlob reports whether some bytes are exactly the content of an object.
func isBlob(content []byte, id string) bool {
	hash := sha1.New()
	hash.Write(fmt.Appendf(nil, "blob %d\x00", len(content)))
	hash.Write(content)
	return hex.EncodeToString(hash.Sum(nil)) == id
}

func (t *tree) blob(id string) ([]byte, error) {
	_, content, err := t.repository.objects.read(id)
	if errors.Is(err, errNoObject) {
		err = t.repository.explainMissing(err)
	}
	return content, err
}

func (t *tree) submodule(path, commit string) *tree {
	return t.submodules.Get(path, func() *tree {
		if inner := t.repository.submodule(path); inner != nil {
			return inner.commitTree(commit)
		}
		return nil
	})
}
