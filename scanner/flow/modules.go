package flow

import (
	"fmt"
	"path"
	"strings"

	"e2e-review/scanner/model"
	"e2e-review/scanner/resolve"
	"e2e-review/scanner/source"
	"e2e-review/scanner/suite"
	"e2e-review/scanner/syntax"
)

func (m *machine) moduleScope(module *resolve.Module) *scope {
	top := m.modules[module.Tree]
	if top == nil {
		top = &scope{module: module, top: &moduleState{variables: map[string]*variable{}, exports: map[string]*value{}, fromApplication: map[string]bool{}}}
		m.modules[module.Tree] = top
	}
	return top
}

// moduleVariable gives a top-level variable or import, evaluating its declaration on first use.
func (m *machine) moduleVariable(top *scope, name string) *variable {
	if v := top.top.variables[name]; v != nil {
		return v
	}
	if link, imported := top.module.Imports[name]; imported {
		v := &variable{name: name, value: outside()} // what an import cycle sees
		top.top.variables[name] = v
		v.value = m.importValue(top, link)
		return v
	}
	declaration, declared := top.module.Declarations[name]
	if !declared {
		return nil
	}
	var v *variable
	m.aside(func() {
		v = m.declare(top, name, declaration)
		m.declaration(declaration, top)
	})
	return v
}

// importValue gives what an import, a re-export or a require means.
func (m *machine) importValue(from *scope, link resolve.Link) *value {
	whole := m.require(from, link.Specifier, link.Node)
	switch {
	case link.Name == resolve.Whole:
		return whole
	case whole.Is(model.Namespace):
		return m.property(whole, link.Name, link.Node, from)
	case link.Name == "default":
		return whole
	}
	return m.property(whole, link.Name, link.Node, from)
}

// require gives a whole module.
func (m *machine) require(from *scope, specifier string, node syntax.Node) *value {
	if known := knownPackage(specifier); known != "" {
		return m.builtin(known)
	}
	importer := from.module.Path()
	target, ok := m.reader.Resolve(importer, specifier)
	if !ok {
		if m.reader.isLocal(importer, specifier) {
			m.gap(node, fmt.Sprintf("the import `%s` could not be resolved, so what it gives may assert", specifier))
		}
		return &value{Kind: model.Namespace, Origin: model.Outside, Text: specifier}
	}
	if path.Ext(target) == ".json" {
		return m.dataFile(target)
	}
	if !suite.IsSource(target) {
		return outside()
	}
	module, err := m.reader.Module(target)
	if err != nil {
		m.gap(node, fmt.Sprintf("the import `%s` could not be read: %v", specifier, err))
		return outside()
	}
	top := m.moduleScope(module)
	if _, replaced := module.Exports[resolve.Whole]; replaced {
		return m.export(top, resolve.Whole)
	}
	return &value{Kind: model.Namespace, Impl: top}
}

// dataFile stands for the contents of a JSON file: the test's own data, with its path in Text.
func (m *machine) dataFile(file string) *value { return &value{Text: file} }

func (m *machine) gap(node syntax.Node, message string) {
	m.unit.Gaps = append(m.unit.Gaps, model.Gap{Node: node, Message: message})
}

// mountAdapter matches the parts of Cypress's package. Under a tsconfig's baseUrl, the rest of cypress/ is the project's.
var mountAdapter = source.Regexp(`^cypress/(react|vue|angular|svelte|mount-utils)[\w-]*$`)

// knownPackage gives the builtin that a package is, or "" if its behaviour is not known.
func knownPackage(specifier string) string {
	name := strings.TrimPrefix(specifier, "node:")
	switch {
	case suite.PackageFramework(specifier) == suite.Playwright:
		return "test" // the package is the test function, with the other exports as its properties
	case name == "assert" || name == "assert/strict":
		return "assert"
	case name == "cypress" || name == "chai" || name == "timers/promises" || model.QuietPackages[name]:
		return name
	case mountAdapter().MatchString(specifier):
		return "component"
	}
	return ""
}

// namespaceMember gives an export of an imported module.
func (m *machine) namespaceMember(namespace *value, name string, node syntax.Node) *value {
	if top, ok := namespace.Impl.(*scope); ok {
		if exported := m.export(top, name); exported != nil {
			return exported
		} else if name == "default" {
			return namespace
		}
	} else if known := m.frameworkExport(name); known != nil {
		return known
	}
	if name == "default" {
		return &value{Origin: model.Outside, Text: namespace.Text}
	}
	return m.derive(model.Unknown, model.Access, name, node, outside())
}

// callsApplication reports whether a callee is imported from a file that is no E2E file. Such calls are not
// followed, so that their files need no parse.
func (m *machine) callsApplication(callee syntax.Node, s *scope) bool {
	root := callee
	for root.Is(syntax.Member) {
		root = root.Receiver()
	}
	if !root.Is(syntax.Identifier) {
		return false
	}
	link, imported := s.module.Imports[root.Text()]
	if !imported {
		return false
	}
	_, isData := model.DataMethods[callee.Name()]
	shadow, _ := s.local(root.Text())
	return !isData && shadow == nil && !testExports[link.Name] && m.isApplication(s, link.Specifier)
}

func (m *machine) isApplication(from *scope, specifier string) bool {
	known := m.moduleScope(from.module).top.fromApplication
	is, asked := known[specifier]
	if !asked {
		target, ok := m.reader.Resolve(from.module.Path(), specifier)
		is = ok && knownPackage(specifier) == "" && m.reader.framework(target) == suite.None
		known[specifier] = is
	}
	return is
}
