package reuse

import (
	"sync"

	"e2e-review/scanner/source"
)

// Question is something that the analysis of a file asks about the project.
type Question interface {
	comparable
	// TextOf gives the file whose text is asked for, or "" for another kind of question.
	TextOf() string
}

// Recent holds the latest result for each file, for the projects in memory that inherit from each other. The zero
// value is ready, and it is safe for concurrent use.
type Recent[Q Question, R any] struct {
	byFile source.Memo[string, *recentResult[Q, R]]
}

type recentResult[Q Question, R any] struct {
	sync.Mutex
	result  *R
	answers map[Q]string
}

// Get gives a file's latest result if all the answers behind it still hold, and else analyses the file.
func (r *Recent[Q, R]) Get(path string, holds func(Q, string) bool, analyze func() (*R, map[Q]string)) *R {
	latest := r.byFile.Get(path, func() *recentResult[Q, R] { return &recentResult[Q, R]{} })
	latest.Lock()
	defer latest.Unlock()
	isValid := latest.result != nil
	for question, answer := range latest.answers {
		isValid = isValid && holds(question, answer)
	}
	if !isValid {
		latest.result, latest.answers = analyze()
	}
	return latest.result
}
