package main

import (
	"runtime"

	"golang.org/x/sys/unix"
)

// preferLargePages marks the start of the heap for huge pages, which many distributions give only on request. Taking
// small ones one by one costs a scan a tenth of its time. The block is never touched, and is free again at once.
func preferLargePages() {
	_ = unix.Madvise(make([]byte, 48<<20), unix.MADV_HUGEPAGE) // a kernel without them is only slower
	runtime.GC()
}
