// Package cache keeps values between runs. It never fails: what cannot be stored or trusted is a miss.
package cache

import (
	"crypto/cipher"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"slices"
	"sync"
	"sync/atomic"
	"time"
)

// The folder is trimmed to these bounds.
const (
	maxBytes = 256 << 20
	maxFiles = 1024
)

// Store is a folder of values that one build has made. It is safe for concurrent use, by processes too.
type Store struct {
	folder, build string
	isPrivate     func() bool
	trimmed       *atomic.Int64 // when, in seconds
	refusals      []func(encoded []byte) bool
}

// New gives the store in a folder, which is made when it is first needed.
func New(folder, build string) *Store {
	return &Store{folder: folder, build: build, trimmed: new(atomic.Int64), isPrivate: sync.OnceValue(func() bool {
		_ = os.MkdirAll(folder, 0o700) // the next line tells
		info, err := os.Lstat(folder)
		return err == nil && info.IsDir() && (runtime.GOOS == "windows" || info.Mode().Perm()&0o077 == 0)
	})}
}

// ForUser gives the running program's store in the user's cache folder, or nil if there is none.
func ForUser(version string) *Store {
	folder, err := os.UserCacheDir()
	if err != nil {
		return nil
	}
	program, err := os.Executable()
	if err != nil {
		return nil
	}
	file, err := os.Stat(program)
	if err != nil {
		return nil
	}
	built, _ := debug.ReadBuildInfo() // the rest tells builds apart too
	return New(filepath.Join(folder, "e2e-review", "scan"), fmt.Sprint(version, program, file.Size(), file.ModTime().UnixNano(), built))
}

// Refusing gives the same store, which keeps no value whose encoding matches. The latest refusal is asked first.
func (s *Store) Refusing(matches func(encoded []byte) bool) *Store {
	if s == nil {
		return nil
	}
	strict := *s
	strict.refusals = slices.Insert(slices.Clone(s.refusals), 0, matches)
	return &strict
}

// place gives a key's file, and the cipher that seals it, which shows damage. Anyone who knows the key can open it.
func (s *Store) place(key string) (file string, seal cipher.AEAD) {
	secret := sha256.Sum256([]byte(s.build + "\x00" + key))
	name := sha256.Sum256(secret[:])
	return filepath.Join(s.folder, fmt.Sprintf("%x", name[:16])), cipherFor(secret)
}

// Get gives the value that is stored for a key, or the zero value.
func Get[T any](s *Store, key string) (value T) {
	if !s.isPrivate() {
		return value
	}
	file, seal := s.place(key)
	sealed, err := os.ReadFile(file)
	if err != nil {
		return value
	}
	plain, err := seal.Open(sealed[:0], nil, sealed, nil)
	if err != nil {
		return value
	}
	return Decode[T](plain)
}

// Put stores a value, which must be plain data, if it can.
func (s *Store) Put(key string, value any) {
	plain := Encode(value)
	if plain == nil || !s.isPrivate() || slices.ContainsFunc(s.refusals, func(refuses func([]byte) bool) bool { return refuses(plain) }) {
		return
	}
	file, seal := s.place(key)
	// Only a new file makes the folder grow by much, and a scan writes all of its files within a minute.
	if _, err := os.Stat(file); err != nil && time.Now().Unix()-s.trimmed.Load() > 60 {
		s.trimmed.Store(time.Now().Unix())
		defer s.trimTo(maxBytes, maxFiles)
	}
	// A reader sees the old file or the new. There is no sync, since a torn file is only a miss.
	temporary, err := os.CreateTemp(s.folder, "new")
	if err != nil {
		return
	}
	_, err = temporary.Write(seal.Seal(nil, nil, plain, nil))
	if errors.Join(err, temporary.Close()) != nil || os.Rename(temporary.Name(), file) != nil {
		_ = os.Remove(temporary.Name()) // or else a later trim does
	}
}

// trimTo removes the files that were written longest ago, until the folder is within some bounds.
func (s *Store) trimTo(size int64, count int) {
	entries, _ := os.ReadDir(s.folder) // what was listed can still be trimmed
	var files []fs.FileInfo
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil {
			files = append(files, info)
		}
	}
	slices.SortFunc(files, func(a, b fs.FileInfo) int { return b.ModTime().Compare(a.ModTime()) })
	for i, file := range files {
		if size -= file.Size(); size < 0 || i >= count {
			_ = os.Remove(filepath.Join(s.folder, file.Name())) // another run may have been quicker
		}
	}
}
