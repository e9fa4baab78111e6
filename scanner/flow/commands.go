package flow

import (
	"path"
	"strings"

	"e2e-review/scanner/model"
	"e2e-review/scanner/resolve"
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
		m.commands = m.project.commandsFor(m.unit.Module)
	}
	custom, found := m.commands[name]
	return custom, found
}

// commandsFor gives the custom commands that a file can use: its suite's, and its own.
func (p *Project) commandsFor(module *resolve.Module) map[string]customCommand {
	around := p.Suite.Around(module.Path())
	key := path.Dir(module.Path())
	if len(around) > 0 {
		key = around[0] + "\x00" + around[len(around)-1] + "\x00" + p.Suite.Config(module.Path())
	}
	return p.commands.Get(key, func() map[string]customCommand {
		commands := map[string]customCommand{}
		for _, each := range around {
			if file, err := p.Files.Open(each); err == nil && strings.Contains(file.Text, "Commands") {
				if defining, err := p.Module(each); err == nil {
					collectCommands(defining, commands)
				}
			}
		}
		return commands
	})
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
	} else if m.active[custom.function] > 0 { // its definition uses it
		return outside()
	}
	m.active[custom.function]++
	defer func() { m.active[custom.function]-- }()
	return m.eval(custom.function, top)
}

func (m *machine) runCommand(custom customCommand, chain *value, c call) *value {
	function := m.commandFunction(custom)
	if takes := custom.options.Property("prevSubject"); takes.Exists() && !takes.Field(syntax.FieldValue).Is(syntax.False) {
		subject := chain.Elem
		if subject == nil {
			subject = undefined()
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
