package flow

import (
	"e2e-review/scanner/reuse"
	"e2e-review/scanner/syntax"
)

// Memos gives what the project keeps, by what it rests on.
func (p *Project) Memos() []reuse.Group {
	mayExport := func(file string) bool { return !p.StandsAlone(file) }
	return append(p.Suite.Memos(),
		reuse.Group{Basis: reuse.OwnFile, Memos: []reuse.Shareable{p.Files.Memo(), &p.modules, &p.digests, &p.words}},
		reuse.Group{Basis: reuse.Derived, RestsOn: mayExport, Memos: []reuse.Shareable{&p.stars, &p.origins}},
	)
}

// ReparseFrom has some files parsed from their trees in an earlier project, so that only the changed statements are
// parsed. It must come before any other use of the project.
func (p *Project) ReparseFrom(earlier *Project, paths []string) {
	p.oldTrees = map[string]*syntax.Tree{}
	for _, path := range paths {
		if old, _ := earlier.modules.Known(path); old.module != nil {
			p.oldTrees[path] = old.module.Tree
		}
	}
}
