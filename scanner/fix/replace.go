package fix

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/natefinch/atomic"
)

// replace gives a file new content in one step, with the mode and the owner that it has.
func replace(target string, old fs.FileInfo, content []byte) (err error) {
	temporary, err := os.CreateTemp(filepath.Dir(target), ".e2e-review-")
	if err != nil {
		return err
	}
	defer func() {
		if err != nil {
			_ = os.Remove(temporary.Name()) // the first error says more
		}
	}()
	if err := takeOwner(temporary, old); err != nil {
		return errors.Join(fmt.Errorf("it would lose its owner: %w", err), temporary.Close())
	}
	_, err = temporary.Write(content)
	if err = errors.Join(err, temporary.Chmod(old.Mode()), temporary.Sync(), temporary.Close()); err != nil {
		return err
	}
	return atomic.ReplaceFile(temporary.Name(), target)
}
