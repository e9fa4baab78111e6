// Package flow works out what each test does. It runs the source abstractly: calls are followed with their arguments
// bound, every way of a branch is taken, a loop runs once, and whatever cannot be followed becomes an Opaque step.
package flow

import (
	"runtime"
	"sync"

	"e2e-review/scanner/cache"
	"e2e-review/scanner/model"
	"e2e-review/scanner/resolve"
	"e2e-review/scanner/source"
	"e2e-review/scanner/suite"
	"e2e-review/scanner/syntax"
)

// Project holds what the analyses of all files share. It is safe for concurrent use.
type Project struct {
	Files    *source.Files
	Resolver *resolve.Resolver
	Suite    *suite.Suite
	// AssertingHelpers names functions and commands from outside packages that assert.
	AssertingHelpers []string

	lender  *Project // has the same text for each file that does not differ
	differs func(path string) bool

	heaps        spareHeaps
	earlier      map[string]*syntax.Tree // of files that are being typed in
	modules      source.Memo[string, parsed]
	members      source.Memo[syntax.Node, map[memberKey]syntax.Node]
	stars        cache.Memo[exportedName, string]
	origins      cache.Memo[exportedName, string]
	knownOrigins sync.Map // of every link of the chains that origins has followed
	digests      cache.Memo[string, string]
	words        cache.Memo[string, []uint64]
	withHooks    source.Memo[string, []string]
	withCommands source.Memo[string, []string]
	commands     source.Memo[string, map[string]customCommand]
}

type parsed struct {
	module *resolve.Module
	err    error
}

// NewProject reads nothing but the snapshot's list.
func NewProject(snapshot source.Snapshot) (*Project, error) {
	files := source.NewFiles(snapshot)
	resolver, err := resolve.NewResolver(files)
	if err != nil {
		return nil, err
	}
	e2e, err := suite.New(files, resolver)
	if err != nil {
		return nil, err
	}
	p := &Project{
		Files: files, Resolver: resolver, Suite: e2e, heaps: make(spareHeaps, runtime.GOMAXPROCS(0)), earlier: map[string]*syntax.Tree{},
	}
	resolver.TSConfigFor = func(file string) string { return p.Suite.TSConfig(file) }
	return p, nil
}

// FileMemos gives the memos whose keys are files, and whose answers rest on those files alone.
func (p *Project) FileMemos() []cache.Keeper {
	return append(p.Suite.FileMemos(), &p.digests, &p.words)
}

// ExportMemos gives the memos that rest on the project's layout and on the files that export something.
func (p *Project) ExportMemos() []cache.Keeper { return []cache.Keeper{&p.stars, &p.origins} }

// Edited takes note that a source file's text has changed. After a keystroke, only the changed statements are
// parsed again. It may not run beside another use of the project.
func (p *Project) Edited(path string, keystroke bool) {
	p.Suite = p.Suite.Edited(path)
	if old := p.modules.Forget(path); !keystroke {
		delete(p.earlier, path)
	} else if old.module != nil {
		p.earlier[path] = old.module.Tree
	}
	p.members.Clear()
	p.stars.Clear()
	p.origins.Clear()
	p.knownOrigins.Clear()
	p.digests.Forget(path)
	p.words.Forget(path)
	p.withHooks.Clear()
	p.withCommands.Clear()
	p.commands.Clear()
}

// Module parses and indexes a file, once.
func (p *Project) Module(path string) (*resolve.Module, error) {
	if p.lender != nil && !p.differs(path) {
		return p.lender.Module(path)
	}
	result := p.modules.Get(path, func() parsed {
		file, err := p.Files.Open(path)
		if err != nil {
			return parsed{err: err}
		}
		tree, err := p.parse(file)
		if err != nil {
			return parsed{err: err}
		}
		return parsed{module: resolve.NewModule(tree)}
	})
	return result.module, result.err
}

// StandsAlone reports whether a file is a spec that offers nothing to other files.
func (p *Project) StandsAlone(path string) bool {
	return p.Suite.IsSpec(path) && !p.Suite.Shows(path, suite.MayExport)
}

// Release frees the tree of a file that stands alone. It is parsed again if it is needed again.
func (p *Project) Release(path string) {
	if p.StandsAlone(path) {
		p.modules.Forget(path)
	}
}

func (p *Project) parse(file *source.File) (*syntax.Tree, error) {
	if old := p.earlier[file.Path]; old != nil {
		return syntax.Reparse(old, file)
	}
	return syntax.Parse(file)
}

// Analyze is Reader.Analyze, for a caller that keeps nothing between runs.
func (p *Project) Analyze(path string) (*model.Unit, error) { return p.NewReader().Analyze(path) }

// Analyze runs an E2E file: its top level, which declares the tests, then each test, then whatever code is left.
// A file that is past a limit gives a *source.LimitError.
func (r *Reader) Analyze(path string) (*model.Unit, error) { return r.analyze(path, &heap{}) }

// Lend is Analyze for one who keeps nothing of the unit but plain data. Its steps and values are gone once use returns.
func (r *Reader) Lend(path string, use func(*model.Unit)) error {
	memory := r.project.heaps.take()
	defer r.project.heaps.put(memory)
	unit, err := r.analyze(path, memory)
	if err == nil {
		use(unit)
	}
	return err
}

func (r *Reader) analyze(path string, memory *heap) (_ *model.Unit, err error) {
	defer catchRefusal(&err)
	module, err := r.Module(path)
	if err != nil {
		return nil, err
	}
	m := newMachine(r, &model.Unit{Module: module, Framework: r.framework(path)}, memory)
	top := m.moduleScope(module)
	m.record(model.TopLevel, module.Tree.Root(), func() {
		if m.unit.Framework == suite.Cypress {
			m.declareSupportHooks()
		}
		m.statements(module.Tree.Root(), top)
		if r.isConfig(path) {
			m.unit.Config = m.export(top, "default")
		}
	})
	for m.runDeclaredTests(); m.runUnreached(); {
		m.runDeclaredTests()
	}
	return m.unit, nil
}
