package attribute

import (
	"context"

	"e2e-review/scanner"
	"e2e-review/scanner/finding"
	"e2e-review/scanner/source"
)

// Side is the base or the head of a change.
type Side struct {
	*scanner.Session
	Review *finding.Review

	edits    *Edits
	recent   recentUnits
	outlines source.Memo[string, outline] // by spec
	byFile   map[string][]*declaration    // by the file that holds the title
}

func openSide(request scanner.Request, edits *Edits) (side *Side, err error) {
	side = &Side{edits: edits}
	request.Inspector = side
	side.Session, err = scanner.Open(request)
	return side, err
}

func (s *Side) review(ctx context.Context, paths []string) (err error) {
	if s.recent.limit = keptSteps; len(paths) <= fewFiles {
		s.recent.limit *= 16
	}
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
