//go:build unix

package source

import (
	"io/fs"
	"time"

	"golang.org/x/sys/unix"
)

// Stamp rests on the time of the inode's last change, which no tool can set back as it can a file's date. A file has
// none if that is after the snapshot was made, or so shortly before that a second write could get the same time.
func (d *disk) Stamp(file string) Stamp {
	var stat unix.Stat_t
	absolute := d.root + "/" + file
	if !fs.ValidPath(file) || d.enter(FolderOf(file)) != nil || unix.Lstat(absolute, &stat) != nil {
		return Stamp{}
	}
	if stat.Mode&unix.S_IFMT == unix.S_IFLNK {
		if _, err := d.stat(file); err != nil || unix.Stat(absolute, &stat) != nil {
			return Stamp{}
		}
	}
	tick := 50 * time.Millisecond
	if stat.Ctim.Nsec == 0 { // the file system counts only seconds, or pairs of them
		tick += 2 * time.Second
	}
	if d.made.Sub(time.Unix(stat.Ctim.Unix())) < tick {
		return Stamp{}
	}
	return Stamp{Inode: stat.Ino, Size: stat.Size, Modified: stat.Mtim.Nano(), Changed: stat.Ctim.Nano()}
}
