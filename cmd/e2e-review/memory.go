package main

import (
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

// tuneCollector lets a small scan end before the first collection, at 20 MB.
func tuneCollector() {
	debug.SetGCPercent(-1)
	preferLargePages()
	debug.SetGCPercent(500)
	afterNextCollection(pace)
}

// pace gives a small heap more room for garbage than is usual, to save time, and a large one less, to save memory.
func pace() {
	const room, leastPercent, mostPercent = 28 << 20, 60, 125
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(live)
	debug.SetGCPercent(int(min(max(100*room/(live[0].Value.Uint64()+1), leastPercent), mostPercent)))
	afterNextCollection(pace)
}

func afterNextCollection(run func()) {
	runtime.AddCleanup(new([64]byte), func(run func()) { run() }, run)
}
