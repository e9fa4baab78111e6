//go:build unix

package fix

import (
	"io/fs"
	"os"
	"syscall"
)

func takeOwner(file *os.File, from fs.FileInfo) error {
	info, err := file.Stat()
	if err != nil {
		return err
	}
	has, _ := info.Sys().(*syscall.Stat_t)
	want, _ := from.Sys().(*syscall.Stat_t)
	if has.Uid == want.Uid && has.Gid == want.Gid { // some file systems refuse every chown
		return nil
	}
	return file.Chown(int(want.Uid), int(want.Gid))
}
