package source

import (
	"errors"
	"io/fs"
)

// unreadable says why something that is there is not read. For imports and settings it is as good as absent, so it
// matches fs.ErrNotExist.
type unreadable string

// The reasons.
const (
	ErrLinkLeaves unreadable = "it is a link that leads out of the project, where nothing is read; exclude it, or scan its target"
	ErrLinkLoop   unreadable = "it is a link that cannot be followed to its end"
	errSpecial    unreadable = "it is a pipe, socket or device, and not a file"
)

func (u unreadable) Error() string { return string(u) }

func (unreadable) Is(target error) bool { return target == fs.ErrNotExist }

// IsAbsent reports whether a read failed because nothing at all is there.
func IsAbsent(err error) bool {
	_, isThere := errors.AsType[unreadable](err)
	return !isThere && errors.Is(err, fs.ErrNotExist)
}
