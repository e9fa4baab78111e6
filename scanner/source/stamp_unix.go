//go:build unix

package source

import (
	"time"

	"golang.org/x/sys/unix"
)

// stampOf rests on the time of the inode's last change, which no tool can set back as it can a file's date.
func stampOf(absolute string) Stamp {
	const coarsestClock = 2 * time.Second // a second write within one tick would not show
	var stat unix.Stat_t
	if unix.Stat(absolute, &stat) != nil || time.Since(time.Unix(stat.Ctim.Unix())) < coarsestClock {
		return Stamp{}
	}
	return Stamp{Inode: stat.Ino, Size: stat.Size, Modified: stat.Mtim.Nano(), Changed: stat.Ctim.Nano()}
}
