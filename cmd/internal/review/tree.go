package review

import (
	"context"
	"slices"

	"e2e-review/scanner"
	"e2e-review/scanner/source"
	"e2e-review/scanner/work"
)

// reviewTree reviews the whole scope. Git takes about as long to list a project as a second scan takes for all else,
// so that starts on the last scan's list, and starts over if the list has changed.
func (p *Project) reviewTree(ctx context.Context, tree source.Snapshot) (*Result, error) {
	source.ListSoon(tree)
	archive := scanner.OpenArchive(p.scanRequest(tree))
	earlier := archive.Listed()
	presumed := source.Presume(tree, earlier)
	if earlier == nil || presumed == nil {
		return p.reviewWith(ctx, tree, archive)
	}
	whilePresumed, abandon := context.WithCancel(ctx)
	defer abandon()
	isRight := make(chan bool, 1)
	go func() {
		listed, err := tree.List()
		right := err == nil && slices.Equal(listed, earlier)
		if isRight <- right; !right {
			abandon()
		}
	}()
	if result, err := p.reviewWith(whilePresumed, presumed, archive); <-isRight {
		return result, err
	}
	return p.reviewWith(ctx, tree, nil)
}

func (p *Project) reviewWith(ctx context.Context, tree source.Snapshot, archive *scanner.Archive) (_ *Result, err error) {
	defer work.Recover(&err)
	state, err := p.Load(tree)
	if err != nil {
		return nil, err
	}
	state.archive = archive
	review, err := state.scanWhole(ctx)
	if err != nil {
		return nil, err
	}
	if err := state.widen(ctx, review, state.contested(review)); err != nil {
		return nil, err
	}
	return state.Finish(review), nil
}
