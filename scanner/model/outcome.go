package model

import (
	"slices"
	"strings"

	"e2e-review/scanner/syntax"
)

var comparisons = map[Check]string{Equals: "===", AtLeast: ">=", Above: ">", AtMost: "<=", Below: "<"}

// Outcome says whether an assertion passes whatever the app does (Yes), or always fails (No).
func (s *Step) Outcome() Truth {
	if s.Kind == Wait && s.WaitsForPromise() {
		return Yes
	}
	outcome := s.matches()
	if outcome == Maybe {
		outcome = s.GivenConditions()
	}
	if s.Negated {
		outcome = -outcome
	}
	if outcome == Maybe && (s.checksOwnAnswer() || s.LateListener() != nil) {
		return Yes
	}
	if outcome == Yes && s.restsOnCallerData() {
		return Maybe
	}
	return outcome
}

// matches says whether the subject meets the matcher, before any negation.
func (s *Step) matches() Truth {
	subject, expected := s.Subject.Computed(), s.Arg(0)
	if subject == nil {
		return Maybe
	}
	if list, item := s.AcceptedList(); holdsBothBooleans(list) && item.Is(Bool) && item.HasFixedType() {
		return Yes
	}
	switch s.Check {
	case IsEmpty:
		if subject.IsURL() {
			return No
		}
	case IsTruthy:
		if subject.isCaughtError() {
			return Yes
		} else if subject.Kind <= String || subject.isObject() || subject.isJQueryObject() {
			return subject.Truthy()
		}
	case IsDefined:
		if subject.isNeverUndefined() || subject.isJQueryObject() {
			return Yes
		}
	case IsNull, Exists:
		if s.Fate == Sync && subject.isNeverNull() || s.Check == IsNull && subject.isJQueryObject() {
			return TruthOf(s.Check == Exists)
		}
	case HasType:
		if subject.isOfType(expected) {
			return Yes
		}
	}
	if expected == nil {
		return Maybe
	}
	return s.matchesExpected(subject, expected)
}

func (s *Step) matchesExpected(subject, expected *Value) Truth {
	switch s.Check {
	case Equals, AtLeast, AtMost:
		if subject == expected && subject.Kind != Undefined || s.HasSameOperands() || subject.alwaysFits(expected) {
			return Yes
		} else if s.Check == Equals && comparesObjectWithPrimitive(subject, expected) || s.ComparesNewObjects() {
			return No
		}
		return Compare(subject, comparisons[s.Check], expected)
	case Above, Below:
		return Compare(subject, comparisons[s.Check], expected)
	case Contains, Matches, ContainsText, HasText, HasURL, HasTitle, HasValue:
		partial := s.Check == Contains && (subject.Is(String) || subject.addressSamples() != nil) || s.Check == Matches || s.Check == ContainsText
		switch {
		case subject.AlwaysHolds(expected) && (partial || expected.Is(Regexp)), partial && subject == expected:
			return Yes
		case s.Check == ContainsText && expected.IsEmptyList():
			return Yes
		case s.Check == Contains && subject.isKnownText() && expected.isKnownText():
			return TruthOf(strings.Contains(subject.Text, expected.Text))
		}
	}
	return Maybe
}

func holdsBothBooleans(list []*Value) bool {
	return slices.ContainsFunc(list, (*Value).IsTrue) && slices.ContainsFunc(list, (*Value).IsFalse)
}

func comparesObjectWithPrimitive(subject, expected *Value) bool {
	isPrimitive := !expected.Is(Object) && (expected.isText() || expected.Known)
	return isPrimitive && (subject.Is(Element) || subject.isObject())
}

func (v *Value) isNeverNull() bool {
	isAlwaysGiven := v.IsActiveElement() || v.IsComputedStyle() || v.IsCallOf("location") && v.madeBy(Read)
	return isAlwaysGiven || v.isObject() || v.HasFixedType() && !v.Nullable && !v.IsNullish()
}

func (v *Value) isNeverUndefined() bool {
	hasDefault := v.isFallback() && v.Operands[1].Known
	return hasDefault || v.HasFixedType() || v.isNeverNull() || v.isCaughtError() || v.isParsedBody() || v.isFoundOrNull()
}

// isFoundOrNull reports whether v comes from a look-up of the browser's, which gives null for what is missing.
func (v *Value) isFoundOrNull() bool {
	return v.madeBy(DOMQuery) || v.IsCallOf("getItem") && v.FromApp()
}

func (v *Value) isParsedBody() bool { return v.IsCallOf("json") && v.Receiver().Is(Response) }

func (v *Value) isKnownText() bool { return v.Is(String) && v.Known }

// isObject reports whether v, which may be nil, is an object whatever the app does. Chai looks an element up in the
// page, and an awaited response stands for the wait that gave it, so neither counts.
func (v *Value) isObject() bool {
	if v == nil {
		return false
	}
	switch v.Kind {
	case Promise, Page, Locator, Chain, Window:
		return !v.Nullable
	case Array, Object:
		return !v.Nullable && v.Op != Either
	case Response:
		return v.madeBy(Request) && !v.Step.Queued
	}
	return v.IsMethod() || v.Text == "activeElement" && v.IsActiveElement()
}

func (v *Value) isCaughtError() bool { return v.Op == Access && v.Receiver().Op == Attempt }

func (v *Value) isText() bool {
	return v.Is(String) && !v.Nullable || v.IsCallOf("val") && v.Receiver().Is(Element)
}

// HasSameOperands reports whether an assertion compares a variable or a property with itself.
func (s *Step) HasSameOperands() bool {
	expected, subject := s.Node.Argument(0), s.SubjectNode()
	isPlain := subject.Is(syntax.Identifier) || subject.Is(syntax.Member) && !subject.Find(func(n syntax.Node) bool { return n.Is(syntax.Call) }).Exists()
	return !s.Polled && isPlain && subject.Text() == expected.Text()
}

// SubjectNode gives the argument of the expect call in an assertion's chain.
func (s *Step) SubjectNode() syntax.Node {
	for n := s.Node.Receiver(); n.Exists() && !s.Queued; n = n.Receiver() {
		if n.Is(syntax.Call) {
			return n.Argument(0)
		}
	}
	return syntax.Node{}
}

// AcceptedList gives the list of an assertion that accepts any of several values, and the value that it looks for.
func (s *Step) AcceptedList() (list []*Value, item *Value) {
	var holder *Value
	switch subject := s.Subject; {
	case subject == nil:
	case s.Check == OneOf:
		holder, item = s.Arg(0), subject
	case s.Check == Contains:
		holder, item = subject, s.Arg(0)
	case s.asksTruthy() && subject.Op == Invoke && subject.Text == "includes":
		holder, item = subject.Receiver(), subject.Argument(0)
	case s.asksTruthy() && subject.Op == Binary && subject.Text == "||":
		for _, term := range subject.Terms("||") {
			if term.Op != Binary || !strings.HasPrefix(term.Text, "==") || item != nil && !Same(item, term.Operands[0]) {
				return nil, nil
			}
			list, item = append(list, term.Operands[1]), term.Operands[0]
		}
		return list, item
	}
	if !holder.Is(Array) || holder.Members == nil || holder.Members.Open || item == nil {
		return nil, nil
	}
	return holder.Members.Items, item
}

func (s *Step) asksTruthy() bool {
	return s.Check == IsTruthy || s.Check == Equals && s.Arg(0).IsTrue()
}

// Predicate gives the value that an assertion's matcher requires to be truthy, or nil.
func (s *Step) Predicate() *Value {
	switch operator := comparisons[s.Check]; {
	case s.Subject == nil:
		return nil
	case s.asksTruthy():
		return s.Subject
	case s.Check == Equals && s.Arg(0).IsFalse():
		return &Value{Kind: Bool, Op: Unary, Text: "!", Operands: []*Value{s.Subject}}
	case operator != "" && s.Arg(0) != nil:
		return &Value{Kind: Bool, Op: Binary, Text: operator, Operands: []*Value{s.Subject, s.Arg(0)}}
	}
	return nil
}

// GivenConditions says whether the conditions on the way to an assertion settle its predicate.
func (s *Step) GivenConditions() Truth {
	predicate := s.Predicate()
	asksForValue := s.Fate == Sync && !s.Queued && slices.Contains([]Check{Exists, IsDefined, IsNull}, s.Check)
	if predicate == nil && !asksForValue {
		return Maybe
	}
	for _, known := range s.knownToHold() {
		switch {
		case asksForValue:
			if Same(known, s.Subject) {
				return TruthOf(s.Check != IsNull)
			}
		case Same(known, predicate), slices.ContainsFunc(predicate.Terms("||"), func(term *Value) bool { return Same(known, term) || follows(term, known) }):
			return Yes
		case Opposite(known, predicate):
			return No
		}
	}
	return Maybe
}

// knownToHold gives what is truthy whenever a step runs: the conditions around it, and the opposite of the one under
// which its function has just returned.
func (s *Step) knownToHold() (known []*Value) {
	for arm := range s.Ancestors() {
		if arm.Kind == Arm && arm.Subject != nil {
			known = append(known, arm.Subject.Conjuncts()...)
		}
	}
	if exit := s.SkippedBy; exit.Is(Return) && exit.Parent.Kind == Arm && exit.Parent.Subject != nil {
		if branch := exit.Parent.Parent; branch.Parent.Holds(s) && !branch.Holds(s) && branch.Node.Is(syntax.If) {
			known = append(known, (&Value{Kind: Bool, Op: Unary, Text: "!", Operands: []*Value{exit.Parent.Subject}}).Conjuncts()...)
		}
	}
	return known
}

// follows reports whether a holds because known is the negation of its opposite.
func follows(a, known *Value) bool {
	return known.Op == Unary && known.Text == "!" && Opposite(a, known.Operands[0])
}

// Conjuncts gives the things that all hold when v does.
func (v *Value) Conjuncts() []*Value {
	for v.Op == Unary && v.Text == "!" && v.Operands[0].Op == Unary && v.Operands[0].Text == "!" {
		v = v.Operands[0].Operands[0]
	}
	return v.Terms("&&")
}

// RepeatsCondition reports whether a step is an assertion that the conditions on the way to it have settled.
func (s *Step) RepeatsCondition() bool {
	return s.Kind == Assertion && (s.RepeatedCondition() != nil || s.GivenConditions() != Maybe)
}

// IsVacuous reports whether an assertion would hold with no condition around it too.
func (s *Step) IsVacuous() bool {
	return s.Kind == Assertion && s.Outcome() == Yes && !s.RepeatsCondition()
}

// RepeatedCondition gives the branch whose condition has just seen what a visibility assertion asks for, or nil.
func (s *Step) RepeatedCondition() *Step {
	if s.Check != IsVisible || s.Name == "toBeInViewport" || !s.Subject.Is(Locator) {
		return nil
	}
	for arm := range s.Ancestors() {
		if arm.Kind != Arm || arm.Subject == nil {
			continue
		}
		for _, known := range arm.Subject.Conjuncts() {
			read := known.WithoutNot().Sample()
			if read == nil || read.Run != s.Run || read.Name != "isVisible" || s.Negated != known.IsOp(Unary, "!") {
				continue
			}
			if SameElement(read.Subject, s.Subject) && !slices.ContainsFunc(s.Run.Steps[read.Index:s.Index], OfKind(Action, Navigation, Opaque, Script, Sleep, Command, Wait)) {
				return arm.Parent
			}
		}
	}
	return nil
}

// restsOnCallerData reports whether an assertion is constant only because of what was written elsewhere: a helper
// that checks its arguments, or a test of a module's constants, can fail for another caller or after an edit there.
func (s *Step) restsOnCallerData() bool {
	boundsAppValue := s.Subject.FromApp() && !s.Arg(0).FromApp() && s.Check != Equals
	if s.Subject.Kind > Class || boundsAppValue && s.Run.Function.Contains(s.Node) {
		return false
	}
	if s.testsPureHelper() || s.testsImportedFunction() {
		return true
	}
	home := s.Node.Tree().Root()
	if !s.Run.Function.Contains(s.Node) {
		home = s.Frame().Target
	}
	foreign := func(v *Value) bool {
		isData := v.Op == Literal && v.Kind != Unknown && v.Kind <= Class
		return isData && !home.Contains(v.Node) && (v.Node.Exists() || home != s.Node.Tree().Root())
	}
	if slices.ContainsFunc(s.Args, func(arg *Value) bool { return arg == s.Subject && home != s.Node.Tree().Root() && !s.HasSameOperands() }) {
		return true
	}
	operands := append([]*Value{s.Subject}, s.Args...)
	if s.Subject.isComparison() && home != s.Node.Tree().Root() {
		operands = s.Subject.Operands
	}
	for _, operand := range operands {
		if operand.FromApp() || !operand.HasSource(foreign) {
			continue
		}
		// A helper that drives the page and then gives a constant is no data module.
		if home != s.Node.Tree().Root() || !slices.ContainsFunc(s.Preceding(), func(call *Step) bool { return call.Kind == Call && call.gives(operand) }) {
			return true
		}
	}
	return false
}

func (s *Step) gives(v *Value) bool {
	return s.Result != nil && slices.ContainsFunc(s.Inner(), func(inner *Step) bool { return inner.Kind <= Read }) &&
		slices.Contains(s.Result.Sources(), v)
}
