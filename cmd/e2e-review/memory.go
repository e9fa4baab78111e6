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

// pace leaves room for garbage in proportion to what a collection has to scan. Much of a large heap is text and
// trees, which cost it nothing.
func pace() {
	const leastRoom, leastPercent, mostPercent = 28 << 20, 60, 125
	heap := []metrics.Sample{{Name: "/gc/heap/live:bytes"}, {Name: "/gc/scan/heap:bytes"}}
	metrics.Read(heap)
	live, room := heap[0].Value.Uint64()+1, max(heap[1].Value.Uint64(), leastRoom)
	debug.SetGCPercent(int(min(max(100*room/live, leastPercent), mostPercent)))
	afterNextCollection(pace)
}

func afterNextCollection(run func()) {
	runtime.AddCleanup(new([64]byte), func(run func()) { run() }, run)
}
