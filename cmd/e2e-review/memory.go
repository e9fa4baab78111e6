package main

import (
	"runtime"
	"runtime/debug"
)

// collectLate lets a small scan end before the first collection, at 20 MB, and a large one collect less often than is
// usual, since most of its heap is short-lived steps and values.
func collectLate() {
	debug.SetGCPercent(-1)
	preferLargePages()
	debug.SetGCPercent(500)
	runtime.AddCleanup(new([64]byte), func(percent int) { debug.SetGCPercent(percent) }, 125)
}
