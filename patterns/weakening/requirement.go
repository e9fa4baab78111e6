package weakening

import (
	"strings"

	"e2e-review/scanner/model"
	"e2e-review/scanner/source"
	"e2e-review/scanner/syntax"
)

// aspect is what a check looks at. Attributes and states add their name.
type aspect string

const (
	itself   aspect = ""
	presence aspect = "presence"
	absence  aspect = "absence"
	content  aspect = "text"
	count    aspect = "count"
	address  aspect = "url"
	looks    aspect = "looks"
	outline  aspect = "aria"
)

// shape is the sort of set that a check accepts, from the narrowest to the widest.
type shape uint8

const (
	unread   shape = iota // a matcher that is not understood
	exactly               // expected
	oneOf                 // list
	between               // low to high
	holding               // expected is a part of it, or a pattern for it
	anything              // it is there, is truthy or has a type
)

// requirement is what a check requires, whichever library and spelling it uses.
type requirement struct {
	subject   *model.Value
	code      string // how the test's own function writes the subject
	awaited   string // the predicates of the waits that it rests on
	element   bool
	target    target // for an element
	aspect    aspect
	shape     shape
	negated   bool
	seen      bool // for presence: visible, and not only attached
	anyCase   bool
	expected  *model.Value
	list      []*model.Value
	low, high float64        // NaN where the source does not give a bound
	options   []*requirement // for `a || b`
	settings  *model.Value   // a screenshot's options, or its bare tolerance
}

var (
	// readings are the methods and properties that give one aspect of their receiver.
	readings = map[string]aspect{
		"textContent": content, "innerText": content, "text": content, "allTextContents": content, "allInnerTexts": content,
		"count": count, "length": count, "url": address, "title": "title", "inputValue": "value", "val": "value",
	}
	checkAspects = map[model.Check]aspect{
		model.HasText: content, model.ContainsText: content, model.HasValue: "value", model.HasLength: count,
		model.HasURL: address, model.HasTitle: "title", model.LooksSame: looks, model.MatchesAria: outline,
	}
	operatorChecks = map[string]model.Check{
		"===": model.Equals, "==": model.Equals, "!==": model.Equals, "!=": model.Equals,
		">": model.Above, ">=": model.AtLeast, "<": model.Below, "<=": model.AtMost,
		"includes": model.Contains, "startsWith": model.Contains, "endsWith": model.Contains,
	}
	matcherAffix = source.Regexp(`^(toBe|toHave|toContain|is|contain\.)`)
)

// spelling is a matcher with its operands.
type spelling struct {
	check   model.Check
	name    string
	subject *model.Value
	args    []*model.Value
	negated bool
}

func (s spelling) arg(i int) *model.Value {
	if i >= len(s.args) {
		return nil
	}
	return s.args[i].Plain()
}

func requirementOf(step *model.Step) *requirement {
	s := spelling{check: step.Check, name: step.Name, subject: step.Subject, args: step.Args, negated: step.Negated}
	if list, item := step.AcceptedList(); list != nil && step.Kind == model.Assertion && (step.Check != model.Contains || !step.Subject.FromApp()) {
		d := read(step, spelling{check: model.OneOf, subject: item, negated: step.Negated})
		d.list = list
		return d
	}
	switch element := step.Element(); {
	case step.Kind == model.Assertion:
	case step.Name == "waitForURL":
		s.check = model.HasURL
	case element != nil:
		state, _ := step.Option("state")
		s = spelling{check: model.IsVisible, subject: element, negated: step.Kind != model.Action && step.Kind != model.Read && !step.IsMerePresence()}
		if step.Kind == model.Query || step.Kind == model.Read || state != nil && strings.HasSuffix(state.Value.Constant(), "tached") {
			s.check = model.Exists
		}
	}
	return read(step, s)
}

func read(step *model.Step, s spelling) *requirement {
	s.subject = unwrap(s.subject)
	if inner, ok := s.predicate(); ok {
		return read(step, inner)
	}
	d := &requirement{subject: s.subject, negated: s.negated, expected: s.arg(0), aspect: checkAspects[s.check], awaited: awaitedBy(step)}
	switch s.name { // Chai's words that the model does not tell apart
	case "contain.value":
		d.aspect = "value"
	case "members", "keys":
		s.check = model.Equals
	}
	if option, _ := step.Option("ignoreCase"); option != nil {
		d.anyCase = option.Value.IsTrue()
	}
	if written := step.SubjectNode(); step.Run.Function.Contains(written) && s.subject == unwrap(step.Subject) && !written.Is(syntax.Identifier) {
		d.code = written.Normalized()
	}
	if s.check == model.IsTruthy && !s.negated && s.subject != nil && len(s.subject.Terms("||")) > 1 {
		for _, option := range s.subject.Terms("||") {
			d.options = append(d.options, read(step, spelling{check: model.IsTruthy, subject: option}))
		}
	}
	if d.aspect == itself {
		d.readSubject()
	}
	if d.aspect == address || d.aspect == "title" {
		d.subject = nil // there is only one
	}
	if d.element = d.subject.Is(model.Locator) || d.subject.Is(model.Element); d.element {
		d.target = targetOf(step, d.subject)
	}
	d.readMatcher(s)
	d.readCount()
	return d
}

// awaitedBy gives the code of the predicates by which a wait, or one that gave a check its subject, picks a request.
// A step's key leaves functions out, and so cannot tell two such waits apart.
func awaitedBy(step *model.Step) (code string) {
	add := func(wait *model.Step) {
		if wait != nil && wait.Kind == model.Wait && wait.Arg(0).Is(model.Function) {
			code += wait.Arg(0).Node.Normalized()
		}
	}
	if add(step); step.Kind == model.Assertion && step.Element() == nil {
		for _, v := range step.Subject.Sources() {
			add(v.Step)
		}
	}
	return code
}

// unwrap looks through what only tidies a value, or stands in for it when it is missing.
func unwrap(v *model.Value) *model.Value {
	for v = v.Plain(); v != nil; v = v.Plain() {
		switch {
		case v.Op == model.Invoke && (v.Text == "trim" || v.Text == "toLowerCase") && v.Receiver() != nil, v.Op == model.Binary && v.Text == "??":
			v = v.Operands[0]
		case v.Sample() != nil && v.Sample().Result != v:
			v = v.Sample().Result
		default:
			return v
		}
	}
	return nil
}

// predicate rewrites an assertion that something is true as the matcher that says the same.
func (s spelling) predicate() (spelling, bool) {
	v := s.subject
	switch {
	case v == nil:
	case s.check == model.Equals && s.arg(0).Is(model.Bool) && s.arg(0).Known && v.Is(model.Bool):
		return spelling{check: model.IsTruthy, subject: v, negated: s.negated != s.arg(0).IsFalse()}, true
	case s.check != model.IsTruthy:
	case v.Op == model.Unary && v.Text == "!":
		return spelling{check: model.IsTruthy, subject: v.Operands[0], negated: !s.negated}, true
	case (v.Op == model.Binary || v.Op == model.Invoke) && operatorChecks[v.Text] != model.OtherCheck:
		return spelling{check: operatorChecks[v.Text], subject: v.Operands[0], args: v.Operands[1:], negated: s.negated != (v.Text[0] == '!')}, true
	case v.Op == model.Invoke && model.SightReads[v.Text]:
		return spelling{check: model.IsVisible, subject: v.Receiver(), negated: s.negated != (v.Text == "isHidden")}, true
	case v.Op == model.Invoke && model.StateReads[v.Text]:
		return spelling{check: model.HasState, name: v.Text, subject: v.Receiver(), negated: s.negated}, true
	}
	return s, false
}

// readSubject turns a value that was read from something into an aspect of that thing.
func (d *requirement) readSubject() {
	switch v := d.subject; {
	case v == nil || v.Op != model.Invoke && v.Op != model.Access:
	case v.IsURL():
		d.aspect = address
	case readings[v.Text] != itself && (v.Text == "length" || v.Op == model.Invoke || v.Receiver().Is(model.Element)):
		d.aspect, d.subject = readings[v.Text], unwrap(v.Receiver())
		if d.subject != nil && d.subject.Text == "all" {
			d.subject = d.subject.Receiver()
		}
	case v.Text == "getAttribute" || v.Text == "attr":
		d.aspect, d.subject = aspect("attribute "+v.Argument(0).Pattern()), v.Receiver()
	}
}

// wording gives the texts that the requirement accepts, if it is about text.
func (d *requirement) wording() (wording, bool) {
	v := d.expected
	readsAsText := v != nil && v.Kind <= model.Number && d.aspect == content
	isText := v.Is(model.String) || v.Is(model.Regexp) || readsAsText
	if !isText || d.shape != exactly && d.shape != holding {
		return wording{}, false
	}
	if d.aspect != address {
		return wordingOf(v, d.shape == exactly), true
	}
	// Only the end of an address counts, since its start is a matter of baseURL.
	w := wordingOf(v, false)
	if !w.isPattern {
		w = literalWording(origin().ReplaceAllString(w.text, ""), false)
		if w.source = strings.ReplaceAll(w.source, `\*`, ".*"); d.shape == exactly {
			w.source += "$"
		}
	}
	return w, true
}

var origin = source.Regexp(`^(https?://[^/]+|[*` + model.Hole + `]+)`)

// texts gives the words on the page, ids and expected values that the requirement names.
func (d *requirement) texts() []string { return append(textsOf(d.target.terms), d.expectedTexts()...) }

// names gives the texts, and the attribute that the requirement is about.
func (d *requirement) names() []string {
	if attribute, found := strings.CutPrefix(string(d.aspect), "attribute "); found {
		return append(d.texts(), attribute)
	}
	return d.texts()
}

func (d *requirement) expectedTexts() (texts []string) {
	for _, expected := range append([]*model.Value{d.expected}, d.list...) {
		for _, part := range expected.Sources() {
			if part.Known && !part.Is(model.Bool) {
				texts = append(texts, wordingOf(part, false).text)
			}
		}
	}
	return texts
}

func (d *requirement) isExactCount() bool {
	return d.aspect == count && d.shape == exactly && !d.negated
}

// countsOne reports whether the requirement asks only that there is one such element.
func (d *requirement) countsOne() bool {
	return d.element && d.isExactCount() && d.expected.IsNumber(1)
}

func (d *requirement) allowsNoneOrSome() bool {
	return d.aspect == count && d.shape == between && d.low <= 0 && d.high >= 1
}

// showsElement reports whether the requirement fails when its element is missing.
func (d *requirement) showsElement() bool {
	if !d.element || d.aspect == absence {
		return false
	}
	return d.aspect != count || d.isExactCount() || d.low > 0
}

// isComparable reports whether the requirement is about one understood aspect, unlike a screenshot or an ARIA snapshot.
func (d *requirement) isComparable() bool {
	return d.shape != unread && d.aspect != looks && d.aspect != outline
}
