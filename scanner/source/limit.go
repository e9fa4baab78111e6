package source

import "fmt"

// MaxFileSize is the size in bytes past which a file is refused.
const MaxFileSize = 8 << 20

// LimitError says that a file was refused because it is past one of the stated limits.
type LimitError struct {
	Path  string
	Limit string // such as "size limit of 8 MiB"
}

func (e *LimitError) Error() string { return e.Path + " exceeds the " + e.Limit }

// CheckSize gives a *LimitError for a file that is too large to review.
func CheckSize(path string, size int64) error {
	if size > MaxFileSize {
		return &LimitError{Path: path, Limit: fmt.Sprintf("size limit of %d MiB", MaxFileSize>>20)}
	}
	return nil
}
