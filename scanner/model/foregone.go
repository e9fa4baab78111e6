package model

import (
	"cmp"
	"slices"
	"strings"

	"e2e-review/scanner/syntax"
)

// WaitsForPromise reports whether a step is a waitForFunction whose predicate is async. Playwright tests the promise
// itself, which is truthy, so the wait ends after one try whatever that gives.
func (s *Step) WaitsForPromise() bool {
	if s.Kind != Wait || s.Name != "waitForFunction" || !s.Arg(0).Is(Function) {
		return false
	}
	waitsItself := s.HoldsAny(Throw, Loop) || s.Arg(0).Node.Find(isNewPromise).Exists()
	return s.Arg(0).Node.Has(syntax.Async) && s.Result.Use == 0 && !waitsItself
}

func isNewPromise(n syntax.Node) bool { return n.Is(syntax.New) && n.First().Text() == "Promise" }

// ComparesNewObjects reports whether an assertion asks if two separately made objects are the very same one.
func (s *Step) ComparesNewObjects() bool {
	if s.Check != Equals || !s.Subject.isNewObject() || !s.Arg(0).isNewObject() {
		return false
	}
	isByIdentity := s.Name == "toBe" || identityMatchers[s.Name] && !strings.Contains(s.Node.Text(), "deep")
	return isByIdentity && s.Subject != s.Arg(0)
}

var identityMatchers = set("equal equals eq notStrictEqual")

// isNewObject reports whether v, which may be nil, is a list or a picture that a call of the framework has just made.
func (v *Value) isNewObject() bool {
	if v == nil || v.Op != Invoke || v.Step == nil {
		return false
	}
	return v.Step.Kind == Read && v.Is(Array) || v.Step.Name == "screenshot" && !v.Step.Queued
}

// fromScript gives the script in the page whose result v is, or is a field of, and what its code gives there. Both are
// nil if there is none, or if v is.
func (v *Value) fromScript() (script *Step, given *Value) {
	result := v
	if v != nil && v.Op == Access {
		result = v.Receiver()
	}
	if result == nil || !result.madeBy(Script) {
		return nil, nil
	} else if v.Op == Access {
		return result.Step, result.Guard.Get(v.Text)
	}
	return result.Step, result.Guard
}

// ScriptConstant gives the constant that v, which may be nil, is because a script in the page only returns it, or nil.
func (v *Value) ScriptConstant() *Value {
	script, given := v.fromScript()
	if given == nil || !given.Known || !script.Node.Contains(given.Node) {
		return nil
	}
	// A script that calls something may show, by not throwing, that it works.
	if script.Node.Field(syntax.FieldArguments).Find(func(n syntax.Node) bool { return n.Is(syntax.Call) || n.Is(syntax.Await) }).Exists() {
		return nil
	}
	return given
}

// Computed gives what a script in the page computes for v, if v is such a result and no constant. Otherwise it gives
// v's ScriptConstant, or v, which may be nil.
func (v *Value) Computed() *Value {
	if _, given := v.fromScript(); given.FromApp() && given.Op != Either && !given.Is(Object) {
		return given
	}
	return cmp.Or(v.ScriptConstant(), v)
}

// waitsForNothing reports whether a step is a waitForFunction that any loaded page satisfies.
func (s *Step) waitsForNothing() bool {
	if s.Name != "waitForFunction" || s.Result.Guard == nil || s.HoldsAny(Throw) {
		return false
	}
	return s.Result.Guard.FromApp() && s.Result.Guard.Truthy() == Yes || s.Result.Guard.Tested().IsOp(Access, "readyState")
}

// ChecksBrowser reports whether an assertion is about a property of `navigator`, which the browser sets and not the app.
func (s *Step) ChecksBrowser() bool {
	_, given := s.Subject.fromScript()
	if s.Kind != Assertion || given == nil {
		return false
	}
	read := given.Tested()
	if read.IsOp(Binary, "in") {
		return read.Node.Field(syntax.FieldRight).Text() == "navigator"
	}
	return read.Op == Access && read.Node.Receiver().Text() == "navigator"
}

// DetectsFeature reports whether a condition only asks whether the browser has a feature, as `'share' in navigator` does.
func (v *Value) DetectsFeature() bool {
	asked := v.WithoutNot().Computed().WithoutNot()
	if !asked.IsOp(Binary, "in") {
		return false
	}
	holder := asked.Operands[1]
	return holder.Text == "navigator" || holder.Text == "performance"
}

// LateListener gives the listener that fills the list which an assertion requires to be empty, if it starts so late
// that nothing happens between it and the assertion. Otherwise it gives nil.
func (s *Step) LateListener() *Step {
	return s.listenerAfter(func(earlier *Step) bool { return disturbs(earlier) || earlier.Is(Read, Command, Assertion) })
}

// IdleListener is LateListener for one that starts after the page has loaded, in a test that then only waits and looks.
func (s *Step) IdleListener() *Step {
	return s.listenerAfter(OfKind(Action, Navigation, Request, Script, Command, Opaque))
}

// listenerAfter gives the listener that fills a list which must be empty, unless an event comes between them.
func (s *Step) listenerAfter(isEvent func(*Step) bool) *Step {
	list := s.listRequiredEmpty()
	if list == nil || s.Run.Kind != Body || s.In(InRetry|InEvent) || !s.Run.Function.Contains(list.Node) {
		return nil
	}
	for _, earlier := range slices.Backward(s.Preceding()) {
		if earlier.Kind == Listen && !earlier.Queued && earlier.fillsAlone(list) {
			return earlier
		} else if earlier.InFlow() && isEvent(earlier) {
			break
		}
	}
	return nil
}

// ExpectsNoErrors reports whether an assertion only requires that a listener has collected no errors of the page.
func (s *Step) ExpectsNoErrors() bool {
	list := s.listRequiredEmpty()
	return list != nil && slices.ContainsFunc(s.Preceding(), func(earlier *Step) bool {
		return earlier.Kind == Listen && errorEvents[earlier.Arg(0).Constant()] && earlier.fillsAlone(list)
	})
}

var errorEvents = set("console pageerror")

// listRequiredEmpty gives the list, filled by the app, of which an assertion requires that it has no items, or nil.
func (s *Step) listRequiredEmpty() *Value {
	list := s.Subject
	switch {
	case s.Negated || s.Fate != Sync || !list.FromApp():
		return nil
	case s.Check == Equals && s.Arg(0).IsNumber(0) && list.IsOp(Access, "length"):
		list = list.Receiver()
	case s.Check == HasLength && s.Arg(0).IsNumber(0), s.Check == Equals && s.Arg(0).IsEmptyList():
	default:
		return nil
	}
	if list.IsCallOf("filter") {
		list = list.Receiver()
	}
	if !list.Is(Array) || list.Op != Literal || list.Members == nil {
		return nil
	}
	return list
}

// fillsAlone reports whether all that a list holds is put there by a listener's own code.
func (s *Step) fillsAlone(list *Value) bool {
	items := list.Members.Items
	return len(items) > 0 && !slices.ContainsFunc(items, func(item *Value) bool { return !s.Node.Contains(item.Node) })
}
