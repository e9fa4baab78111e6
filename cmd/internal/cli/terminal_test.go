package cli

import (
	"strings"
	"testing"
	"testing/synctest"
	"time"
)

func TestProgressShowsOnlyAfterASecond(t *testing.T) {
	const line = "Reviewing: 3 of 40 files"
	for lasts, want := range map[time.Duration]string{
		950 * time.Millisecond:  "",
		1050 * time.Millisecond: "\r" + line + "\r" + strings.Repeat(" ", len(line)) + "\r",
	} {
		synctest.Test(t, func(t *testing.T) { // on a fake clock
			var screen strings.Builder
			p := showProgress(&screen)
			p.update(3, 40)
			time.Sleep(lasts)
			p.stop()
			if screen.String() != want {
				t.Errorf("after %v: got %q, want %q", lasts, screen.String(), want)
			}
		})
	}
}
