package review

import (
	"context"

	"e2e-review/scanner"
	"e2e-review/scanner/source"
	"e2e-review/scanner/work"
)

// reviewTree reviews the whole scope. The cache loads while git lists the files.
func (p *Project) reviewTree(ctx context.Context, tree source.Snapshot) (_ *Result, err error) {
	defer work.Recover(&err)
	source.ListSoon(tree)
	saved := scanner.LoadSaved(p.scanRequest(tree))
	state, err := p.Load(tree)
	if err != nil {
		return nil, err
	}
	state.saved = saved
	review, err := state.scanWhole(ctx)
	if err != nil {
		return nil, err
	}
	if err := state.askAboutAll(ctx, review); err != nil {
		return nil, err
	}
	if err := state.widen(ctx, review, state.pathsSharingEntries(review)); err != nil {
		return nil, err
	}
	result := state.Judge(review)
	return result, state.addSources(ctx, &result.Report)
}
