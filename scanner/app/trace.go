package app

import (
	"slices"
	"strings"

	"e2e-review/scanner/model"
	"e2e-review/scanner/source"
	"e2e-review/scanner/syntax"
)

// tracer walks a handler in the order in which it runs, on the path where its request succeeds.
type tracer struct {
	*reader
	reactive bool // see handler.reactive
	running  []syntax.Node
	answered bool // the code runs only once a write has its answer
	writes   []Write
	changes  []change
}

type change struct {
	Change
	late, shown bool // shown is false for data that only a later render puts on the screen
}

func (r *reader) trace(handlers []handler) (effect Effect) {
	t := &tracer{reader: r}
	for _, each := range handlers {
		t.reactive, t.answered = each.reactive, false
		t.invoke(each.value, each.node, nil)
	}
	if len(t.writes) == 0 {
		return effect
	}
	effect.Write = t.writes[0]
	for _, each := range t.changes {
		isEarly := slices.ContainsFunc(t.changes, func(other change) bool { return !other.late && other.State == each.State })
		if !each.late && each.shown {
			effect.Early = append(effect.Early, each.Change)
		} else if each.late && (!isEarly || each.Text != "") {
			effect.Late = append(effect.Late, each.Change)
		}
	}
	return effect
}

const maxCallDepth = 7

func (t *tracer) run(function value, args []value) {
	if !function.isFunction() || len(t.running) >= maxCallDepth || slices.Contains(t.running, function.node) {
		return
	}
	if isServerAction(function.node) {
		t.writeUnlessRead(function.node, nameOf(function.node))
		return
	}
	// What a function waits for does not hold up its caller, unless that waits too.
	answered := t.answered
	t.running = append(t.running, function.node)
	t.walk(function.node.Field(syntax.FieldBody), function.called(args))
	t.running, t.answered = t.running[:len(t.running)-1], answered
}

func isServerAction(function syntax.Node) bool {
	return slices.ContainsFunc([]syntax.Node{function.Tree().Root(), function.Field(syntax.FieldBody)}, func(block syntax.Node) bool {
		return block.First().First().Is(syntax.String) && block.First().First().StringValue() == "use server"
	})
}

// afterAnswer runs a callback of a request.
func (t *tracer) afterAnswer(function value) {
	answered := t.answered
	t.answered = true
	t.invoke(function, function.node, nil)
	t.answered = answered
}

func (t *tracer) walk(n syntax.Node, f *frame) {
	n.Walk(func(each syntax.Node) bool {
		switch each.Kind() {
		case syntax.Await:
			t.walk(each.First(), f)
			t.answered = t.answered || len(t.writes) > 0
		case syntax.Call:
			t.call(each, f)
		case syntax.If, syntax.Ternary:
			t.branch(each, f)
		case syntax.Assignment, syntax.CompoundAssignment, syntax.Update:
			t.walk(each.Field(syntax.FieldRight), f)
			t.assign(each, f)
		default:
			return !each.IsFunction() && !each.Is(syntax.Catch) && t.budget > 0
		}
		return false
	})
}

var failureTest = source.Regexp(`(?i)^\(*(![\w.?]*\.(ok|success)\b|[\w.?]*err(or)?s?\b|[\w.?]*status\s*(!=|>))`)

// branch keeps the changes of an arm only if they can happen on the way to a write.
func (t *tracer) branch(n syntax.Node, f *frame) {
	condition := n.Field(syntax.FieldCondition)
	t.walk(condition, f)
	arms := []syntax.Node{n.Field(syntax.FieldConsequence), n.Field(syntax.FieldAlternative)}
	if t.answered && failureTest().MatchString(condition.Text()) {
		arms = arms[1:]
	} else if t.answered && strings.HasSuffix(condition.Unwrap().Text(), ".ok") {
		arms = arms[:1]
	}
	before, answered, written := t.answered, t.answered, len(t.writes)
	var withoutWrite []change
	for _, arm := range arms {
		writes, changes := len(t.writes), len(t.changes)
		t.answered = before
		t.walk(arm, f)
		if answered = answered || t.answered; len(t.writes) == writes && !before {
			if !exits(arm) {
				withoutWrite = append(withoutWrite, t.changes[changes:]...)
			}
			t.changes = t.changes[:changes]
		}
	}
	if t.answered = answered; len(t.writes) == written {
		t.changes = append(t.changes, withoutWrite...)
	}
}

// exits reports whether a statement ends by leaving its function or its turn of a loop.
func exits(n syntax.Node) bool {
	for n.Is(syntax.Block) || n.Is(syntax.Else) {
		for n = n.First(); n.Next().Exists(); {
			n = n.Next()
		}
	}
	return n.Is(syntax.Return) || n.Is(syntax.Throw) || n.Is(syntax.Continue)
}

var (
	// runNow run their callback whether or not a request is pending.
	runNow    = set("startTransition forEach setTimeout requestAnimationFrame queueMicrotask flushSync batch runInAction")
	runLater  = set("then finally subscribe done")
	builtIn   = set("preventDefault stopPropagation stringify parse trim map filter find log error warn includes toString catch slice")
	domChange = set("setAttribute removeAttribute toggleAttribute append appendChild prepend remove removeChild replaceChildren replaceWith " +
		"insertBefore insertAdjacentHTML insertAdjacentElement toggleClass addClass removeClass")
	listChange = set("push unshift splice")
)

func (t *tracer) call(call syntax.Node, f *frame) {
	name, writes := call.Name(), len(t.writes)
	t.walk(call.Callee(), f)
	if name == "dispatch" || name == "commit" {
		t.dispatch(call, f)
		return
	}
	t.walk(call.Field(syntax.FieldArguments), f)
	switch receiver := call.Receiver(); {
	case runLater[name] && len(t.writes) > writes:
		callback := t.eval(call.Argument(0), f)
		if callback.is(syntax.Object) {
			callback = t.property(callback, "next")
		}
		t.afterAnswer(callback)
	case runNow[name]:
		t.run(t.eval(call.Argument(0), f), nil)
	case builtIn[name] || runLater[name] || hasNoEffect(name):
	case receiver.Name() == "classList":
		t.record(call, receiver.Receiver().Text()+" "+call.Argument(0).Text(), syntax.Node{}, true)
	case listChange[name] && receiver.Name() != "router" && receiver.Name() != "history" && receiver.Name() != "$router":
		t.record(call, receiver.Text(), call.Argument(0), t.reactive && !isLocal(receiver))
	case domChange[name] && isDOM(t.eval(receiver, f)):
		if strings.HasSuffix(name, "Attribute") {
			t.record(call, receiver.Text()+" "+call.Argument(0).Text(), syntax.Node{}, true)
		} else {
			t.record(call, receiver.Text(), syntax.Node{}, true)
		}
	default:
		t.invoke(t.eval(call.Callee(), f), call, f)
	}
}

var pureVerbs = set("get is has can should format parse validate generate calculate compute build extract to track log capture find")

// hasNoEffect reports whether a function is named as one that neither writes nor shows anything, so its file need not be parsed.
func hasNoEffect(name string) bool {
	words := model.Split(name)
	return len(words) > 1 && pureVerbs[words[0]]
}

var domSources = set("querySelector getElementById createElement closest $ jQuery find cloneNode")

// isDOM reports whether a value is a node that a script found or made, or was handed by an event.
func isDOM(v value) bool {
	isHandedIn := v.node.Is(syntax.Parameter) || v.node.Role() == syntax.FieldParameter || v.node.Parent().Is(syntax.ForEach)
	return domSources[v.producer()] || !v.node.Exists() || isHandedIn
}

// isLocal reports whether an expression is rooted in a variable of the function that it stands in.
func isLocal(n syntax.Node) bool {
	for n.Receiver().Exists() {
		n = n.Receiver()
	}
	bound := declaration(n)
	return bound.Parent().Is(syntax.Declarator) && bound.Enclosing(syntax.Node.IsFunction) == n.Enclosing(syntax.Node.IsFunction) &&
		bound.Parent().Field(syntax.FieldValue).Name() != "find"
}

var stateProperties = set("className hidden checked")

func (t *tracer) assign(n syntax.Node, f *frame) {
	target, given := n.First().Unwrap(), n.Field(syntax.FieldRight)
	switch name := target.Name(); {
	case textProperties[name] || stateProperties[name] || target.Receiver().Name() == "dataset":
		t.record(n, target.Receiver().Text(), given, t.reactive || isDOM(t.eval(target.Receiver(), f)))
	case name == "href" || name == "location":
		t.record(n, Address, given, false)
	case name == "value" && !t.reactive || isLocal(target):
	default:
		t.record(n, target.Text(), given, t.reactive)
	}
}
