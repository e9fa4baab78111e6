package flow

import (
	"path"
	"slices"
	"strings"

	"e2e-review/scanner/resolve"
	"e2e-review/scanner/syntax"
)

// supportHook is a hook at the top level of a Cypress support file, or of a file that it imports.
type supportHook struct {
	module    *resolve.Module
	statement syntax.Node
}

var mochaHooks = []string{"before", "beforeEach", "after", "afterEach"}

// declareSupportHooks gives a Cypress spec the hooks that its support file adds to every test.
func (m *machine) declareSupportHooks() {
	spec := m.unit.Module
	isComponentTest := strings.Contains(spec.Tree.File.Text, "mount(")
	for _, entry := range m.project.Suite.SupportFiles(spec.Path()) {
		if entry == spec.Path() || strings.HasPrefix(path.Base(entry), "component") != isComponentTest {
			continue
		}
		for _, hook := range m.project.hooksOf(entry) {
			if hook.module != spec {
				m.aside(func() { m.exec(hook.statement, m.moduleScope(hook.module)) })
			}
		}
	}
}

func (p *Project) hooksOf(entry string) []supportHook {
	return p.supportHooks.Get(entry, func() (hooks []supportHook) {
		for files, i := []string{entry}, 0; i < len(files); i++ {
			for _, imported := range p.Suite.Imports(files[i]) {
				if !slices.Contains(files, imported) && p.Suite.Framework(imported) != "" {
					files = append(files, imported)
				}
			}
			hooks = append(hooks, p.topLevelHooks(files[i])...)
		}
		return hooks
	})
}

func (p *Project) topLevelHooks(file string) (hooks []supportHook) {
	opened, err := p.Files.Open(file)
	if err != nil || !slices.ContainsFunc(mochaHooks, func(name string) bool { return strings.Contains(opened.Text, name+"(") }) {
		return nil
	}
	module, err := p.Module(file)
	if err != nil {
		return nil
	}
	for statement := range module.Tree.Root().Children() {
		if call := statement.First(); statement.Is(syntax.ExpressionStatement) && slices.Contains(mochaHooks, call.Callee().Text()) {
			hooks = append(hooks, supportHook{module, statement})
		}
	}
	return hooks
}
