package flow

import (
	"fmt"
	"slices"

	"e2e-review/scanner/model"
	"e2e-review/scanner/resolve"
	"e2e-review/scanner/suite"
	"e2e-review/scanner/syntax"
)

// customCommand is where a Cypress custom command is defined.
type customCommand struct {
	module   *resolve.Module
	function syntax.Node // an expression, or a method of the object given to addAll
	options  syntax.Node
}

func (m *machine) customCommand(name string) (customCommand, bool) {
	if m.commands == nil {
		m.commands = m.reader.commandsFor(m.unit.Module.Path())
	}
	custom, found := m.commands[name]
	return custom, found
}

// commandsFor gives the custom commands that a file can use: its suite's, and its own.
func (r *Reader) commandsFor(file string) map[string]customCommand {
	var modules []*resolve.Module
	for _, each := range r.project.commandFiles(file) {
		if defining, err := r.Module(each); err == nil {
			modules = append(modules, defining)
		}
	}
	return r.project.commands.Get(r.ask(Question{Topic: commandFiles, File: file}), func() map[string]customCommand {
		commands := map[string]customCommand{}
		for _, defining := range modules {
			collectCommands(defining, commands)
		}
		return commands
	})
}

// commandFiles gives the files of a file's suite that may define custom commands for it. Cypress bundles each spec
// by itself, so it has none of those that another spec defines.
func (p *Project) commandFiles(file string) []string {
	around := p.Suite.Around(file)
	if len(around) == 0 {
		return nil
	}
	key := fmt.Sprint(around[0], around[len(around)-1], len(around), p.Suite.Config(file))
	shared := p.withCommands.Get(key, func() []string {
		return slices.DeleteFunc(p.Suite.Showing(around, suite.NamesCommands), p.StandsAlone)
	})
	if p.Suite.Shows(file, suite.NamesCommands) && p.StandsAlone(file) {
		return append(slices.Clip(shared), file)
	}
	return shared
}

func collectCommands(module *resolve.Module, commands map[string]customCommand) {
	module.Tree.Root().Walk(func(n syntax.Node) bool {
		if !n.Is(syntax.Call) || n.Receiver().Name() != "Commands" {
			return true
		}
		var options, last syntax.Node
		for argument := range n.Field(syntax.FieldArguments).Children() {
			options, last = last, argument.Unwrap()
		}
		if name := n.Argument(0).Unwrap(); n.Name() == "add" && (name.Is(syntax.String) || name.Is(syntax.Template)) {
			commands[name.StringValue()] = customCommand{module, last, options}
		} else if n.Name() == "addAll" {
			if last.Is(syntax.Identifier) {
				last = module.Declarations[last.Text()].Field(syntax.FieldValue).Unwrap()
			}
			for entry := range last.Children() {
				function := entry
				if entry.Is(syntax.Pair) {
					function = entry.Field(syntax.FieldValue)
				}
				commands[entry.Name()] = customCommand{module, function, options}
			}
		}
		return false
	})
}

func (m *machine) commandFunction(custom customCommand) *value {
	top := m.moduleScope(custom.module)
	if custom.function.IsFunction() {
		return m.function(custom.function, top)
	} else if m.timesActive(custom.function) > 0 { // its definition uses it
		return outside()
	}
	m.active = append(m.active, custom.function)
	defer func() { m.active = m.active[:len(m.active)-1] }()
	return m.eval(custom.function, top)
}

func (m *machine) runCommand(custom customCommand, chain *value, c call) *value {
	function := m.commandFunction(custom)
	if takes := custom.options.Property("prevSubject"); takes.Exists() && !takes.Field(syntax.FieldValue).Is(syntax.False) {
		subject := chain.Elem
		if subject == nil {
			subject = m.undefined()
		}
		c.args = append([]*value{subject}, c.args...)
	}
	before := m.lastChain
	c.receiver = m.mochaContext()
	result := m.await(m.apply(function, c))
	switch {
	case result.Is(model.Chain):
		return result
	case result.Is(model.Undefined) && m.lastChain != before:
		return m.lastChain
	case result.Is(model.Undefined):
		result = outside()
	}
	return m.yield(m.queue(model.Command, chain, c), result)
}
