package flow

import (
	"e2e-review/scanner/model"
)

// playwrightClass is the Impl of a value whose class is known more exactly than its kind says.
type playwrightClass string

func (m *machine) playwrightMethod(c call) *value {
	if c.receiver.Is(model.TestInfo) {
		return m.testInfoMethod(c)
	}
	class, _ := c.receiver.Impl.(playwrightClass)
	method, known := model.PlaywrightMethod(c.receiver.Kind, string(class), c.name)
	switch {
	case !known && c.receiver.Kind == model.Response:
		return m.derive(model.Unknown, model.Invoke, c.name, c.node, c.receiver)
	case !known && (c.receiver.Kind == model.Page || c.receiver.Kind == model.Locator): // a method that a fixture added
		return m.opaque(c)
	case !known || method.Housekeeping:
		m.runCallbacks(c, model.InEvent)
		if method.Async {
			return m.promiseOf(m.resultOf(model.Unknown, c))
		}
		return m.resultOf(model.Unknown, c)
	case c.name == "waitForEvent" && model.PageEvents[c.arg(0).Constant()]:
		method.Returns = model.Page
	case c.name == "waitForEvent":
		method.Class = model.EventClasses[c.arg(0).Constant()]
	}
	return m.perform(method, c)
}

// perform emits the step of a Playwright method, and gives its result.
func (m *machine) perform(method model.Method, c call) *value {
	result := m.resultOf(method.Returns, c)
	if result.Nullable = method.Nullable; method.Class != "" {
		result.Impl = playwrightClass(method.Class)
	}
	if result.Origin = 0; method.Returns < model.Page || method.Returns == model.Response || method.Returns == model.Handle {
		result.Origin = model.App
	}
	if method.List {
		item := result
		result = m.resultOf(model.Array, c)
		item.Op, item.Text, item.Operands = model.Access, "[]", []*value{result}
		result.Elem, result.Origin = item, model.App
	}
	if method.Step == model.NoStep || method.Step == model.Locate && !model.Positions[c.name] && !model.NameFinders[c.name] {
		if method.Async {
			return m.promiseOf(result)
		}
		return result
	}
	s := m.emitCall(method.Step, c)
	s.Result, result.Step = result, s
	if function := c.lastFunction(); function != nil {
		m.enter(s)
		m.runHandlers(s, c)
		m.keep(s)
	}
	if method.Async {
		return m.pending(s, result)
	}
	return result
}

// runHandlers runs the callbacks of a Playwright method in the place where Playwright would.
func (m *machine) runHandlers(s *step, c call) {
	fromApp := &value{Kind: model.Response, Origin: model.App, Node: c.node, Impl: playwrightClass(classHandedTo(s, c))}
	switch {
	case s.Kind == model.Script || c.name == "waitForFunction":
		args := c.args[1:]
		if !c.receiver.Is(model.Page) || c.name == "$eval" || c.name == "$$eval" {
			args = []*value{{Origin: model.App}}
		}
		result, _ := m.callback(c.lastFunction(), c, model.InBrowser, args...)
		m.setFate(result, model.Handed)
		s.Result.Guard = m.awaited(result)
		if given := s.Result.Guard; given.Is(model.Bool) && given.HasFixedType() && !given.Nullable {
			s.Result.Kind = model.Bool
		}
		if made := s.Result.Guard; made.Origin == model.Environment && made.Kind != model.Unknown {
			s.Result.Origin = made.Origin // the callback makes it up, and reads nothing of the page
		}
	case s.Kind == model.Intercept:
		m.runCallbacks(c, model.InEvent, &value{Kind: model.Route}, fromApp)
	case model.PageEvents[c.arg(0).Constant()]:
		m.runCallbacks(c, model.InEvent, &value{Kind: model.Page})
	default:
		m.runCallbacks(c, model.InEvent, fromApp)
	}
}

// classHandedTo gives the class of what a method's listener, predicate or route handler is told of, or "".
func classHandedTo(s *step, c call) string {
	if s.Kind == model.Intercept || c.name == "waitForRequest" {
		return "Request"
	}
	return model.EventClasses[c.arg(0).Constant()]
}
