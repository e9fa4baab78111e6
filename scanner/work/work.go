// Package work runs code on all cores, and keeps a panic in it from ending the process.
package work

import (
	"errors"
	"fmt"
	"runtime"
	"sync"
	"sync/atomic"

	"e2e-review/scanner/finding"
)

// Each calls do for every number below count, on all cores. A panic comes back to the caller, which can recover.
func Each(count int, do func(int)) { each(runtime.GOMAXPROCS(0), count, do) }

// EachWaiting is Each with more workers than cores, for tasks that often block on a shared result.
func EachWaiting(count int, do func(int)) { each(8*runtime.GOMAXPROCS(0), count, do) }

func each(atOnce, count int, do func(int)) {
	var next atomic.Int64
	var fault atomic.Pointer[any]
	var workers sync.WaitGroup
	for range min(atOnce, count) {
		workers.Go(func() {
			defer func() {
				if caught := recover(); caught != nil {
					fault.CompareAndSwap(nil, &caught)
				}
			}()
			for i := int(next.Add(1)) - 1; i < count; i = int(next.Add(1)) - 1 {
				do(i)
			}
		})
	}
	workers.Wait()
	if caught := fault.Load(); caught != nil {
		panic(*caught)
	}
}

// Together is Each for some functions.
func Together(tasks ...func()) { Each(len(tasks), func(i int) { tasks[i]() }) }

// Guard runs one part of a review, about a file or about none. A panic costs only that part, and is added to the
// limitations as one that leaves the review incomplete.
func Guard(limitations *[]finding.Limitation, file, part string, run func()) {
	defer func() {
		if fault := recover(); fault != nil {
			if part += " failed"; file != "" {
				part += " on this file"
			}
			*limitations = append(*limitations, finding.Limitation{File: file, Message: describe(part, fault), Incomplete: true})
		}
	}()
	run()
}

// Recover is to be deferred. It turns a panic that no Guard has caught into an error, so that a server goes on.
func Recover(err *error) {
	if fault := recover(); fault != nil {
		*err = errors.New(describe("the review failed", fault))
	}
}

func describe(failure string, fault any) string {
	return fmt.Sprintf("%s, which is a fault in e2e-review: %v", failure, fault)
}
