// Package scanner finds E2E files, runs patterns over what their tests do, and merges the findings.
package scanner

import (
	"e2e-review/scanner/finding"
	"e2e-review/scanner/source"
)

// Pattern is one kind of defect.
type Pattern struct {
	finding.Rule
}

// Request says what to scan.
type Request struct {
	Snapshot         source.Snapshot
	Paths            []string // files or folders, relative to the snapshot's root; "." is everything
	Patterns         []*Pattern
	AssertingHelpers []string              // names of helpers from outside packages that assert
	Progress         func(done, total int) // may be nil; called from any goroutine
}
