package flow

import (
	"slices"
	"strings"

	"e2e-review/scanner/model"
	"e2e-review/scanner/resolve"
	"e2e-review/scanner/suite"
)

// export gives what a module exports under a name, or nil.
func (m *machine) export(top *scope, name string) *value {
	exports := top.top.exports
	if known, asked := exports[name]; asked {
		return known
	}
	exports[name] = nil
	link, exported := top.module.Exports[name]
	if !exported && name == "default" {
		link, exported = top.module.Exports[resolve.Whole]
	}
	switch origin, originalName := m.reader.exportOrigin(top.module, name); {
	case origin != nil:
		exports[name] = m.export(m.moduleScope(origin), originalName)
	case !exported:
		exports[name] = m.starExport(top, name)
	case link.Specifier != "":
		exports[name] = m.importValue(top, link)
	case link.Name == "":
		exports[name] = outside()
		m.aside(func() { exports[name] = m.eval(link.Node, top) })
	default:
		exports[name] = m.declaredExport(top, link.Name)
	}
	return exports[name]
}

func (m *machine) declaredExport(top *scope, name string) *value {
	if v := m.moduleVariable(top, name); v != nil && v.value != nil && !v.unordered {
		return v.value
	} else if declared, isType := top.module.Types[name]; isType {
		return &value{Impl: typeDeclaration{declared, top}}
	}
	return m.unknown()
}

// starExport searches a module's `export * from`. A name of Playwright's may come from a package that cannot be read.
func (m *machine) starExport(top *scope, name string) (fallback *value) {
	if len(top.module.Stars) == 0 {
		return nil
	}
	for _, specifier := range splitList(m.reader.ask(Question{starsWithName, top.module.Path(), name})) {
		target, ok := m.reader.Resolve(top.module.Path(), specifier)
		if !ok || knownPackage(specifier) != "" {
			if _, isAPI := model.PlaywrightNames[name]; isAPI || testExports[name] {
				fallback = m.importValue(top, resolve.Link{Specifier: specifier, Name: name})
			}
			continue
		}
		if module, err := m.reader.Module(target); err == nil {
			if found := m.export(m.moduleScope(module), name); found != nil {
				return found
			}
		}
	}
	return fallback
}

func splitList(joined string) []string {
	return strings.FieldsFunc(joined, func(r rune) bool { return r == 0 })
}

// starsWith gives the specifiers of a module's `export * from` that may give a name. That spares the parse of most
// files behind a barrel.
func (p *Project) starsWith(barrel, name string) string {
	return p.stars.Get(exportedName{barrel, name}, func() string {
		module, err := p.Module(barrel)
		if err != nil {
			return ""
		}
		return strings.Join(slices.DeleteFunc(slices.Clone(module.Stars), func(specifier string) bool {
			target, ok := p.Resolver.Resolve(barrel, specifier)
			return ok && knownPackage(specifier) == "" && !p.Suite.Shows(target, suite.MayPassOnAll) && !p.HoldsWord(target, name)
		}), "\x00")
	})
}

type exportedName struct{ File, Name string }

// exportOrigin gives the module at the end of a chain of re-exports, and the name that it exports. It gives nil for a
// name that a module does not simply pass on.
func (r *Reader) exportOrigin(module *resolve.Module, name string) (origin *resolve.Module, originalName string) {
	if link, exported := module.Exports[name]; exported && link.Specifier == "" || !exported && len(module.Stars) == 0 {
		return nil, ""
	}
	file, originalName, found := strings.Cut(r.ask(Question{originOfExport, module.Path(), name}), "\x00")
	if found {
		origin, _ = r.Module(file) // it has been parsed before
	}
	return origin, originalName
}

// originOf is worked out once for the project, so that many files can import through a long chain in linear time.
func (p *Project) originOf(start exportedName) string {
	return p.origins.Get(start, func() string {
		passed := map[exportedName]bool{}
		at, origin := start, ""
		for !passed[at] {
			if known, ok := p.knownOrigins.Load(at); ok {
				origin, _ = known.(string)
				break
			}
			next, isPassedOn, isOwn := p.passedOnFrom(at)
			if isOwn && at != start {
				origin = at.File + "\x00" + at.Name
			}
			if !isPassedOn {
				break
			}
			passed[at], at = true, next
		}
		for each := range passed {
			p.knownOrigins.Store(each, origin)
		}
		return origin
	})
}

// passedOnFrom gives the one export of another file that an export can stand for, or else says whether it is the
// module's own.
func (p *Project) passedOnFrom(export exportedName) (from exportedName, isPassedOn, isOwn bool) {
	module, err := p.Module(export.File)
	if err != nil {
		return from, false, false
	} else if _, isReplaced := module.Exports[resolve.Whole]; isReplaced {
		return from, false, false
	}
	link, exported := module.Exports[export.Name]
	if !exported {
		stars := splitList(p.starsWith(export.File, export.Name))
		if len(stars) != 1 {
			return from, false, false
		}
		link = resolve.Link{Specifier: stars[0], Name: export.Name}
	}
	if link.Specifier == "" || link.Name == resolve.Whole || knownPackage(link.Specifier) != "" {
		return from, false, exported
	}
	target, _ := p.Resolver.Resolve(export.File, link.Specifier)
	return exportedName{target, link.Name}, suite.IsSource(target), exported && !suite.IsSource(target)
}
