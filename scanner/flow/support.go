package flow

import (
	"path"
	"slices"
	"strings"

	"e2e-review/scanner/suite"
	"e2e-review/scanner/syntax"
)

var mochaHooks = []string{"before", "beforeEach", "after", "afterEach"}

// declareSupportHooks gives a Cypress spec the hooks that its support file adds to every test: those at the top level
// of that file, and of the files that it imports.
func (m *machine) declareSupportHooks() {
	m.reader.note(hookFiles, m.unit.Module.Path())
	for _, file := range m.reader.project.hookFiles(m.unit.Module.Path()) {
		module, err := m.reader.Module(file)
		if err != nil || module == m.unit.Module {
			continue
		}
		for statement := range module.Tree.Root().Children() {
			if call := statement.First(); statement.Is(syntax.ExpressionStatement) && slices.Contains(mochaHooks, call.Callee().Text()) {
				m.aside(func() { m.exec(statement, m.moduleScope(module)) })
			}
		}
	}
}

// hookFiles gives the files that Cypress loads before a spec, and that may declare hooks.
func (p *Project) hookFiles(spec string) (files []string) {
	isComponentTest := p.Suite.Shows(spec, suite.MayMount)
	for _, entry := range p.Suite.SupportFiles(spec) {
		if entry != spec && strings.HasPrefix(path.Base(entry), "component") == isComponentTest {
			files = append(files, p.withHooks.Get(entry, func() []string {
				return p.Suite.Showing(p.loadedBy(entry), suite.MayAddHooks)
			})...)
		}
	}
	return files
}

func (p *Project) loadedBy(entry string) []string {
	files := []string{entry}
	for i := 0; i < len(files); i++ {
		for _, imported := range p.Suite.Imports(files[i]) {
			if !slices.Contains(files, imported) && p.Suite.Framework(imported) != "" {
				files = append(files, imported)
			}
		}
	}
	return files
}
