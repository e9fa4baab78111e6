package flow

import (
	"slices"
	"strings"

	"e2e-review/scanner/model"
	"e2e-review/scanner/suite"
	"e2e-review/scanner/syntax"
)

// stepKeywords define a BDD step in playwright-bdd and in Cypress's cucumber preprocessor.
var stepKeywords = []string{"Given", "When", "Then", "And", "But", "Step", "defineStep"}

// defineStep makes a Then step a test of its own text. Other steps, and hooks, are run by themselves as helpers are.
func (m *machine) defineStep(keyword string, c call, fixtures *fixtureSet) *value {
	function := c.lastFunction()
	if function == nil || !m.mayDeclare() {
		return m.undefined()
	}
	m.unit.DefinesSteps = m.unit.DefinesSteps || m.owns(c.node)
	if keyword == "Then" && len(c.args) > 1 {
		c.name = ""
		c.args = []*value{m.stepText(c.arg(0)), function}
		m.declareTest(c, fixtures)
		m.declared[len(m.declared)-1].isStep = true
	} else if step, ok := function.Impl.(*closure); ok {
		step.expects = m.stepArguments(function, &fixtureRequest{set: fixtures})
		m.unreached = append(m.unreached, function)
	}
	return function // another step may call it
}

// stepText gives the text that a step matches, which may be written as a regular expression.
func (m *machine) stepText(pattern *value) *value {
	if !pattern.Is(model.Regexp) || !pattern.Known {
		return pattern
	}
	return m.text(strings.Trim(pattern.Text[:strings.LastIndexByte(pattern.Text, '/')], "/^$"), pattern.Node)
}

// stepArguments gives the fixtures that playwright-bdd passes first, unless the step is a method or has a world instead.
func (m *machine) stepArguments(function *value, fixtures *fixtureRequest) []*value {
	if code := ownFunction(function); m.unit.Framework != suite.Playwright || code.Is(syntax.Method) || !takesFixtures(code) {
		return nil
	}
	return []*value{{Kind: model.Fixtures, Impl: fixtures}}
}

// StepDecorator gives the call, such as Then('…'), whose decorator makes a class member a BDD step.
func StepDecorator(member syntax.Node) syntax.Node {
	if !member.Is(syntax.Method) {
		return syntax.Node{}
	}
	for before := member.Previous(); before.Is(syntax.Decorator); before = before.Previous() {
		if call := before.First(); call.Is(syntax.Call) && slices.Contains(stepKeywords, call.Name()) {
			return call
		}
	}
	return syntax.Node{}
}
