package attribute

import (
	"context"
	"slices"
	"sync"

	"e2e-review/scanner"
	"e2e-review/scanner/finding"
	"e2e-review/scanner/model"
	"e2e-review/scanner/source"
)

// Side is the base or the head of a change.
type Side struct {
	*scanner.Session
	Review *finding.Review

	units  sync.Map // by path
	byFile map[string][]*Test
}

func openSide(request scanner.Request) (side *Side, err error) {
	side = &Side{}
	request.Inspect = func(unit *model.Unit) { side.units.Store(unit.Module.Path(), unit) }
	side.Session, err = scanner.Open(request)
	return side, err
}

func (s *Side) review(ctx context.Context, paths []string) (err error) {
	s.Review, err = s.ReviewOf(ctx, paths)
	return err
}

// Unit gives the analysis of a file, or nil if there has been none.
func (s *Side) Unit(file string) *model.Unit {
	stored, _ := s.units.Load(file)
	unit, _ := stored.(*model.Unit)
	return unit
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

// baseSnapshot derives its list from the head's, which saves asking git.
type baseSnapshot struct {
	source.Snapshot
	list func() ([]string, error)
}

func (b baseSnapshot) List() ([]string, error) { return b.list() }

func (e *Edits) undoIn(head source.Snapshot) ([]string, error) {
	listed, err := head.List()
	listed = slices.DeleteFunc(slices.Clone(listed), e.Touches)
	for old := range e.byOld {
		at, _ := slices.BinarySearch(listed, old)
		listed = slices.Insert(listed, at, old)
	}
	return listed, err
}
