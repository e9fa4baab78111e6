package attribute

import (
	"context"
	"slices"
	"sync"

	"e2e-review/scanner"
	"e2e-review/scanner/finding"
	"e2e-review/scanner/source"
)

// Side is the base or the head of a change.
type Side struct {
	*scanner.Session
	Review *finding.Review

	recent   recentUnits
	declared source.Memo[string, []*declaration] // by spec
	byFile   map[string][]*declaration           // by the file that holds the title
}

func openSide(request scanner.Request) (side *Side, err error) {
	side = &Side{}
	request.Inspect = side.keep
	side.Session, err = scanner.Open(request)
	return side, err
}

func (s *Side) review(ctx context.Context, paths []string) (err error) {
	s.Review, err = s.ReviewOf(ctx, paths)
	return err
}

// Findings yields the side's findings, with those that a comment hides.
func (s *Side) Findings(yield func(*finding.Finding) bool) {
	for i := range s.Review.Findings {
		if !yield(&s.Review.Findings[i]) {
			return
		}
	}
	for i := range s.Review.Waived {
		if f := &s.Review.Waived[i].Finding; f.Severity != finding.P0 && !yield(f) { // a P0 is never hidden
			return
		}
	}
}

// baseSnapshot takes its list and its unchanged files from the head, which saves asking git.
type baseSnapshot struct {
	source.Snapshot // the head
	edits           *Edits
	list            func() ([]string, error)
}

func (e *Edits) baseOver(head source.Snapshot) baseSnapshot {
	return baseSnapshot{head, e, sync.OnceValues(func() ([]string, error) {
		listed, err := head.List()
		listed = slices.DeleteFunc(slices.Clone(listed), e.Touches)
		for old := range e.byOld {
			at, _ := slices.BinarySearch(listed, old)
			listed = slices.Insert(listed, at, old)
		}
		return listed, err
	})}
}

func (b baseSnapshot) List() ([]string, error) { return b.list() }

func (b baseSnapshot) Read(path string) ([]byte, error) { return b.ReadInto(nil, path) }

func (b baseSnapshot) ReadInto(buffer []byte, path string) ([]byte, error) {
	if b.edits.Touches(path) {
		return b.edits.change.Base.Read(path)
	}
	return source.ReadInto(buffer, b.Snapshot, path)
}
