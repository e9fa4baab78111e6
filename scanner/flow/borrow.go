package flow

import (
	"slices"

	"e2e-review/scanner/source"
	"e2e-review/scanner/suite"
)

// Borrow lets a new project take from another all that does not depend on the files in which they differ, so that
// nothing is read, parsed or resolved twice. The files are sorted.
func (p *Project) Borrow(other *Project, changed []string) (err error) {
	differs := func(file string) bool { return source.Listed(changed, file) }
	p.lender, p.differs = other, differs
	p.Files.Borrow(other.Files, differs)
	p.Resolver.Borrow(other.Resolver, differs)
	own, _ := p.Files.List() // both have been listed
	theirs, _ := other.Files.List()
	sameLayout := slices.Equal(own, theirs) && !slices.ContainsFunc(changed, suite.MayHoldSettings)
	if sameLayout {
		p.Resolver = other.Resolver
		if p.Suite, err = suite.New(p.Files, p.Resolver); err != nil {
			return err
		}
	}
	if p.Suite.Borrow(other.Suite, differs); sameLayout && p.Suite.Agrees(other.Suite, changed) {
		p.Suite = other.Suite
	}
	return nil
}
