package flow

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"e2e-review/scanner/model"
	"e2e-review/scanner/syntax"
)

// expectSettings is what expect.configure and expect.extend gave an expect function.
type expectSettings struct {
	soft   bool
	custom []*value // objects of custom matchers
}

// expectation is an assertion being spelt out. Each word gives a changed copy.
type expectation struct {
	expectSettings
	subject  *value
	chai     bool
	negated  bool
	polled   bool
	settles  bool   // resolves or rejects
	word     string // a matcher that has been named but not called
	finished bool
	chain    *value // for Cypress's should
}

func (m *machine) expecting(e expectation, node syntax.Node) *value {
	return m.hold(value{Kind: model.Expectation, Text: e.word, Node: node, Elem: e.subject, Impl: e})
}

// expectCall handles expect(), Chai's too, and the functions on it.
func (m *machine) expectCall(callee *value, c call) *value {
	settings, _ := callee.Impl.(expectSettings)
	e := expectation{expectSettings: settings, subject: c.arg(0)}
	switch callee.Text {
	case "expect":
	case "chai.expect":
		e.chai = true
	case "expect.soft":
		e.soft = true
	case "expect.poll", "expect.soft.poll":
		e.polled, e.soft = true, e.soft || callee.Text != "expect.poll"
	case "expect.configure":
		if soft := c.arg(0).Get("soft"); soft != nil {
			settings.soft = soft.IsTrue()
		}
		return &value{Kind: model.Builtin, Text: "expect", Impl: settings}
	case "expect.extend":
		settings.custom = append([]*value{c.arg(0)}, settings.custom...)
		return &value{Kind: model.Builtin, Text: "expect", Impl: settings}
	case "mergeExpects":
		for _, each := range c.args {
			merged, _ := each.Impl.(expectSettings)
			settings.custom = lastOfEach(slices.Concat(settings.custom, merged.custom))
		}
		return &value{Kind: model.Builtin, Text: "expect", Impl: settings}
	case "chai.expect.fail":
		m.emitCall(model.Throw, c)
		return m.undefined()
	default: // an asymmetric matcher
		return m.resultOf(model.Unknown, c)
	}
	e.subject.MarkUsed(model.Asserted)
	return m.expecting(e, c.node)
}

// expectationWord reads the next word of an assertion. Some of Chai's assert as soon as they are read.
func (m *machine) expectationWord(v *value, word string, node syntax.Node) *value {
	e, ok := v.Impl.(expectation)
	if !ok {
		return outside()
	}
	e = m.afterWord(e, word, node)
	if matcher := model.ChaiMatchers[word]; e.chai && matcher.Property {
		m.assert(e, matcher, call{node: node, name: word})
		e.word, e.finished = "", true
	}
	return m.expecting(e, node)
}

func (m *machine) afterWord(e expectation, word string, node syntax.Node) expectation {
	if e.chai && model.ChaiMatchers[e.word].Check == model.HasLength && !model.ChaiFillers[word] {
		e.subject = m.derive(model.Number, model.Access, "length", node, e.subject)
	}
	switch {
	case word == "not":
		e.negated = true
	case !e.chai && (word == "resolves" || word == "rejects"):
		e.settles = true
	case e.chai && model.ChaiFillers[word]:
	case e.chai && model.ChaiMatchers[e.word].Check == model.Contains && word != "oneOf" && !model.ChaiMatchers[word].Property:
		e.word = "contain." + word
	default:
		e.word, e.finished = word, false
	}
	return e
}

func (m *machine) callMatcher(c call) *value {
	e, ok := c.receiver.Impl.(expectation)
	if !ok {
		return m.opaque(c)
	}
	e = m.afterWord(e, c.name, c.node)
	if e.chai {
		m.assertChai(e, c)
		if model.ChaiMatchers[c.name].Check >= model.HasProperty { // the subject becomes the property or attribute
			e.subject = m.derive(model.Unknown, model.Access, c.arg(0).Pattern(), c.node, e.subject)
		}
		e.word, e.finished = "", true
		return m.expecting(e, c.node)
	}
	matcher := model.PlaywrightMatchers[c.name]
	for _, custom := range e.custom {
		if field := custom.Field(c.name); field != nil {
			matcher = model.Matcher{Async: field.Value.Node.Has(syntax.Async)}
		}
	}
	if _, isBuiltIn := model.PlaywrightMatchers[c.name]; !isBuiltIn || matcher.Async { // a custom matcher may await it
		m.setFate(e.subject, model.Handed)
	}
	if e.settles {
		m.setFate(e.subject, model.Handed)
		e.subject = m.awaited(e.subject)
	}
	if state, isState := strings.CutPrefix(c.name, "toBe"); isState && matcher.Async && c.arg(0).Get(strings.ToLower(state)).IsFalse() {
		e.negated = !e.negated // as in toBeVisible({ visible: false })
	}
	s := m.assert(e, matcher, c)
	if s.Polled = e.polled || matcher.Check == model.Passes; s.Polled || matcher.Check == model.Throws && e.subject.Is(model.Function) {
		m.runSubject(s, c)
	}
	if matcher.Async || s.Polled || e.settles {
		return m.pending(s, m.undefined())
	}
	return m.undefined()
}

// runSubject runs the function given to expect.poll, toPass or toThrow, whose result is then the subject.
func (m *machine) runSubject(s *step, c call) {
	context := model.InRetry
	if !s.Polled {
		context = model.InForeign
	}
	m.enter(s)
	result, _ := m.callback(s.Subject, c, context)
	s.Subject = m.await(result)
	s.Subject.MarkUsed(model.Asserted)
	m.keep(s)
}

func (m *machine) assertChai(e expectation, c call) *step {
	matcher := model.ChaiMatchers[e.word]
	if inner, contains := strings.CutPrefix(e.word, "contain."); contains {
		if matcher.Check = model.Contains; inner == "text" || inner == "html" {
			matcher.Check = model.ContainsText
		}
	}
	if matcher.Check == model.Contains && e.subject.Is(model.Element) {
		matcher.Check = model.ContainsText
	}
	c.name = e.word
	return m.assert(e, matcher, c)
}

func (m *machine) assert(e expectation, matcher model.Matcher, c call) *step {
	if c.receiver = e.subject; matcher.Implies != "" {
		c.args = []*value{m.boolean(matcher.Implies == "true", c.node)}
	}
	s := m.emitCall(model.Assertion, c)
	s.Check, s.Negated, s.Soft = matcher.Check, e.negated != matcher.Negated, e.soft
	for _, expected := range c.args {
		expected.MarkUsed(model.Asserted)
	}
	if e.chain != nil {
		link(s, e.chain)
	}
	return s
}

// should handles Cypress's should and and.
func (m *machine) should(chain *value, c call) *value {
	subject := m.orUnknown(chain.Elem)
	subject.MarkUsed(model.Asserted)
	if c.arg(0).Is(model.Function) {
		s := m.queue(model.Command, chain, c)
		if result, _ := m.callback(c.arg(0), c, model.InRetry, subject); isVerdict(result) { // Cypress ignores it
			m.emit(model.Discard, result.Node, result.Text).Subject = result
		}
		return m.yield(s, subject)
	}
	e := expectation{subject: subject, chai: true, chain: chain}
	chainer := c.arg(0)
	if !chainer.Known {
		chainer = m.text(model.Hole, c.node)
	}
	for word := range strings.SplitSeq(chainer.Text, ".") {
		e = m.afterWord(e, word, c.node)
	}
	c.args = c.args[min(1, len(c.args)):]
	if e.word == "satisfy" && c.arg(0).Is(model.Function) { // the check is what the function returns
		e.subject, _ = m.callback(c.arg(0), c, model.InRetry, subject)
		e.subject.MarkUsed(model.Asserted)
		e.word, c.args = "ok", nil
	}
	s := m.assertChai(e, c)
	if query := chain.Step; query != nil && query.Kind == model.Query && (s.IsAbsence() || !chainer.Known) {
		query.Negated = true
	}
	namesAttribute := s.Check == model.HasAttribute && e.word != "class" && e.word != "id"
	if (namesAttribute || s.Check == model.HasProperty) && len(c.args) == 1 { // its value becomes the subject
		subject = m.derive(model.Unknown, model.Access, c.arg(0).Pattern(), c.node, subject)
	}
	return m.yield(s, subject)
}

// assertCall handles Chai's and Node's assert.
func (m *machine) assertCall(method string, c call) *value {
	if method == "fail" {
		m.emitCall(model.Throw, c)
		return m.undefined()
	}
	matcher, e := model.AssertMethods[cmp.Or(method, "assert")], expectation{subject: c.arg(0)}
	e.subject.MarkUsed(model.Asserted)
	m.setFate(e.subject, model.Handed)
	m.runCallbacks(c, model.InForeign)
	if c.args = c.args[min(1, len(c.args)):]; matcher.Check != model.OtherCheck && matcher.Check <= model.Exists {
		c.args = nil // only a message can follow
	}
	m.assert(e, matcher, c)
	return m.undefined()
}

// dropExpectation handles an assertion that ends before a matcher is called.
func (m *machine) dropExpectation(statement syntax.Node, v *value) {
	e, ok := v.Impl.(expectation)
	if !ok || e.finished {
		return
	}
	_, isChai := model.ChaiMatchers[e.word]
	rest, isPlaywright := strings.CutPrefix(e.word, "to")
	switch {
	case e.word == "", e.chai && isChai, !e.chai && isPlaywright && rest != "" && unicode.IsUpper(rune(rest[0])):
		m.emit(model.Discard, statement, e.word).Subject = v
	default: // a plugin's property assertion, or a misspelling, which throws
		m.assert(e, model.Matcher{}, call{node: statement.First(), name: e.word})
	}
}
