package flow

import (
	"slices"

	"e2e-review/scanner/model"
	"e2e-review/scanner/syntax"
)

func (m *machine) promiseOf(result *value, parts ...*value) *value {
	promise := m.newValue(model.Promise, syntax.Node{})
	promise.Elem, promise.Origin, promise.Operands = result, result.Origin, parts
	return promise
}

// pending makes s a step that someone must wait for.
func (m *machine) pending(s *step, result *value) *value {
	promise := m.promiseOf(result)
	s.Fate, promise.Step, promise.Node = model.Floating, s, s.Node
	return promise
}

// awaited gives what `await v` would.
func (m *machine) awaited(v *value) *value {
	switch {
	case v.Op == model.Either && slices.ContainsFunc(v.Operands, func(each *value) bool { return each.Is(model.Promise) }):
		return m.across(v, m.awaited)
	case v.Is(model.Promise):
		return m.orUnknown(v.Elem)
	}
	return v
}

// owners gives the steps whose promises are in v.
func owners(v *value) []*step { return ownersBeyond(v, nil) }

// ownersBeyond gives, for each of some promises, only the owner that it is listed with.
func ownersBeyond(v *value, passed map[*value]*step) []*step {
	if v.Op != model.Either && !v.Is(model.Promise) && !v.Is(model.Array) || v.NoPromise {
		return nil
	}
	var steps []*step
	queue := append(make([]*value, 0, 8), v)
	add := func(parts ...*value) {
		for _, part := range parts {
			if mayHoldPromise(part) && !part.Visited {
				queue, part.Visited = append(queue, part), true
			}
		}
	}
	for i := 0; i < len(queue); i++ { //nolint:intrange // the queue grows
		switch each := queue[i]; {
		case passed[each] != nil:
			steps = append(steps, passed[each])
		case each.Is(model.Promise) && each.Step != nil:
			steps = append(steps, each.Step)
		case each.Is(model.Promise) || isAnyOf(each):
			add(each.Operands...)
		case each.Is(model.Array):
			if add(each.Elem); each.Members != nil {
				add(each.Members.Items...)
			}
		}
	}
	for _, each := range queue {
		each.Visited = false
	}
	return steps
}

func mayHoldPromise(v *value) bool {
	if v == nil || v.Known || v.NoPromise {
		return false
	}
	return v.Is(model.Promise) || v.Is(model.Array) || isAnyOf(v)
}

// isAnyOf reports whether v is one of its operands: a choice, or the part of a large one that is no longer kept apart.
func isAnyOf(v *value) bool { return v.Op == model.Either || v.Op == model.Invoke && v.Text == "" }

// setFate decides the fate of the promises in v that have none yet.
func (m *machine) setFate(v *value, fate model.Fate) {
	for _, owner := range owners(v) {
		if owner.Fate == model.Floating || fate == model.Awaited && owner.Fate != model.Awaited {
			owner.Fate = fate
			if owner.Run == m.run {
				owner.AwaitedIn, owner.AwaitedAt = m.block, len(m.run.Steps)
			}
		}
	}
}

func (m *machine) await(v *value) *value {
	if !v.Is(model.Array) { // awaiting a list of promises waits for none of them
		m.setFate(v, model.Awaited)
	}
	return m.awaited(v)
}

// promiseMethod handles then, catch and finally, on a promise or on something that may be one.
func (m *machine) promiseMethod(c call) *value {
	promise := m.promiseOf(m.awaited(c.receiver), c.receiver)
	promise.Node = c.node
	if c.name == "finally" {
		m.runCallbacks(c, model.InTeardown)
		return promise
	}
	onFailure := c.arg(0)
	if c.name == "then" {
		if onFailure = c.arg(1); !c.arg(0).IsNullish() {
			result, _ := m.callback(c.arg(0), c, 0, promise.Elem)
			promise = m.promiseOf(m.awaited(result), c.receiver, result)
		}
	}
	if onFailure.IsNullish() {
		return promise
	}
	guarded := ownersBeyond(c.receiver, m.caught) // so that a long chain of catches stays linear
	if promise.Elem.Known && len(guarded) > 0 && !slices.ContainsFunc(owners(c.receiver), func(s *step) bool { return !model.SightReads[s.Name] && !s.Element().IsWholePage() }) {
		return promise // `isVisible().then(() => true)` has no failure to catch when the element is missing
	}
	attempt := &value{Op: model.Attempt, Node: c.node, Origin: c.receiver.Origin}
	if len(guarded) > 0 {
		attempt.Origin |= model.App
	}
	var fallback *value
	attempt.Step = m.handler(c.node, "catch", attempt, func() { fallback, _ = m.callback(onFailure, c, 0, m.errorOf(attempt)) })
	if catchWith(attempt.Step, guarded); len(guarded) > 0 {
		m.caught[c.receiver] = guarded[0]
	}
	return m.promiseOf(m.either(attempt, promise.Elem, m.awaited(fallback)), promise, fallback)
}

func catchWith(handler *step, guarded []*step) {
	for _, owner := range guarded {
		if owner.Handler == nil {
			owner.Handler = handler
		}
	}
}

// combine handles Promise.all, allSettled, race and any.
func (m *machine) combine(c call) *value {
	list := c.arg(0)
	result := listOf(m.awaited(m.itemOf(list)))
	if hasKnownItems(list) {
		result.Elem, result.Members = nil, &model.Members{NonEmpty: list.Members.NonEmpty}
		for _, item := range list.Members.Items {
			result.Members.Items = append(result.Members.Items, m.awaited(item))
		}
	}
	result.Guard = list.Guard
	switch c.name {
	case "race", "any":
		for _, owner := range owners(list) {
			owner.Raced = true
		}
		if result.Elem != nil {
			result = result.Elem
		} else {
			result = m.orUnknown(m.either(nil, result.Members.Items...))
		}
		if givesUpQuietly(c, owners(list)) {
			result = m.settled(c, list, result)
		}
	case "allSettled":
		result = m.settled(c, list, result)
	}
	return m.promiseOf(result, list)
}

// settled gives the result of a combinator that keeps the failures of its promises from the test.
func (m *machine) settled(c call, list, result *value) *value {
	attempt := &value{Op: model.Attempt, Node: c.node, Origin: model.App}
	attempt.Step = m.handler(c.node, c.name, attempt, func() {})
	catchWith(attempt.Step, owners(list))
	return m.derive(model.Unknown, model.Invoke, c.name, c.node, attempt, result)
}

// givesUpQuietly reports whether a race has a sleep that wins, with no error, before an assertion would time out.
func givesUpQuietly(race call, racers []*step) bool {
	const assertionTimeout = 5000 // Playwright's default, in ms
	return race.node.Parent().Is(syntax.Await) && race.node.Parent().Parent().Is(syntax.ExpressionStatement) &&
		slices.ContainsFunc(racers, func(s *step) bool {
			isShort := s.Kind == model.Sleep && isKnownNumber(s.Arg(0)) && s.Arg(0).Number < assertionTimeout
			return isShort && !s.Node.Parent().Is(syntax.Member)
		})
}

// newPromise handles `new Promise(executor)`, which is a sleep when all that it does is set a timer.
func (m *machine) newPromise(c call) *value {
	executor, ok := c.arg(0).Impl.(*closure)
	if !ok {
		return m.promiseOf(outside())
	}
	timer := soleExpression(executor.node)
	parameters := executor.node.Field(syntax.FieldParameter).Text() + executor.node.Field(syntax.FieldParameters).First().Field(syntax.FieldPattern).Text()
	if wakes := timer.Argument(0); timer.Name() == "setTimeout" && (wakes.Text() == parameters || soleExpression(wakes).Callee().Text() == parameters) {
		m.reached[executor.node] = true
		return m.sleep(call{node: timer, name: "setTimeout", args: []*value{m.evalOptional(timer.Argument(1), executor.scope)}})
	}
	m.emitCall(model.Opaque, c) // it may reject
	m.runCallbacks(c, model.InForeign, outside(), outside())
	return m.promiseOf(outside())
}

// soleExpression gives the one thing that a function does, if it does only one.
func soleExpression(function syntax.Node) syntax.Node {
	body := function.Field(syntax.FieldBody)
	if !body.Is(syntax.Block) {
		return body.Unwrap()
	} else if body.Child(1).Exists() {
		return syntax.Node{}
	}
	return body.First().First().Unwrap()
}

func (m *machine) sleep(c call) *value { return m.pending(m.emitCall(model.Sleep, c), m.undefined()) }
