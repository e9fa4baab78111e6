// Package flow works out what each test does. It runs the source abstractly: calls are followed with their arguments
// bound, every way of a branch is taken, a loop runs once, and whatever cannot be followed becomes an Opaque step.
package flow

import (
	"runtime"
	"sync"

	"e2e-review/scanner/model"
	"e2e-review/scanner/resolve"
	"e2e-review/scanner/reuse"
	"e2e-review/scanner/source"
	"e2e-review/scanner/suite"
	"e2e-review/scanner/syntax"
)

// Project holds what the analyses of all files share. It is safe for concurrent use.
type Project struct {
	Files    *source.Files
	Listed   []string // the snapshot's list
	Resolver *resolve.Resolver
	Suite    *suite.Suite
	// AssertingHelpers names functions and commands from outside packages that assert.
	AssertingHelpers []string

	heaps        spareHeaps
	oldTrees     map[string]*syntax.Tree // of files that are being typed in
	modules      source.Memo[string, parsed]
	members      source.Memo[syntax.Node, map[memberKey]syntax.Node]
	stars        reuse.Memo[exportedName, string]
	origins      reuse.Memo[exportedName, string]
	knownOrigins sync.Map // of every link of the chains that origins has followed
	digests      reuse.Memo[string, string]
	words        reuse.Memo[string, []uint64]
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
	listed, err := snapshot.List()
	if err != nil {
		return nil, err
	}
	files := source.NewFiles(snapshot)
	resolver := resolve.NewResolver(files, listed)
	p := &Project{
		Files: files, Listed: listed, Resolver: resolver, Suite: suite.New(files, listed, resolver),
		heaps: make(spareHeaps, runtime.GOMAXPROCS(0)),
	}
	resolver.TSConfigFor = func(file string) string { return p.Suite.TSConfig(file) }
	return p, nil
}

// Module parses and indexes a file, once.
func (p *Project) Module(path string) (*resolve.Module, error) {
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
	if old := p.oldTrees[file.Path]; old != nil {
		return syntax.Reparse(old, file)
	}
	return syntax.Parse(file)
}

// Analyze is Reader.Analyze, for a caller that keeps nothing between runs.
func (p *Project) Analyze(path string) (*model.Unit, error) { return p.NewReader().Analyze(path) }

// Analyze runs an E2E file: its top level, which declares the tests, then each test, then whatever code is left.
// A file that is past a limit gives a *source.LimitError.
func (r *Reader) Analyze(path string) (*model.Unit, error) { return r.analyze(path, &heap{}) }

// AnalyzeBriefly is Analyze in memory that the next unit reuses. Its steps and values are gone once use returns, so
// use may keep only plain data.
func (r *Reader) AnalyzeBriefly(path string, use func(*model.Unit)) error {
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
