package app

import (
	"slices"
	"strings"

	"e2e-review/scanner/model"
	"e2e-review/scanner/resolve"
	"e2e-review/scanner/source"
	"e2e-review/scanner/syntax"
)

// seedCheck evaluates a file's conditions for one seeded item.
type seedCheck struct {
	evaluator
	seed         Seed
	fields       map[string]Constant // of its item
	ignoresField bool                // the seed's field is taken as unknown
	owners       []value             // what that field was read from
	usesState    bool
}

func (a *App) newSeedCheck(seed Seed, fields map[string]Constant) *seedCheck {
	s := &seedCheck{seed: seed, fields: fields}
	s.evaluator = evaluator{a.newReader(), func(syntax.Node) Constant { return Constant{} }, s.asReached}
	return s
}

func (s *seedCheck) asReached(v value) Constant {
	switch name := v.name(); {
	case len(v.path) == 0 || name == s.seed.Field && s.ignoresField:
		return Constant{}
	case v.producer() == "useState" && slices.Equal(v.path, []string{"0"}):
		return s.untouchedState(v.node)
	case name == s.seed.Field:
		s.owners = append(s.owners, value{v.node, v.frame, v.path[:len(v.path)-1]})
	}
	return s.fields[v.name()]
}

// untouchedState gives the first value of a state that only a user can change, if the test does not seem to.
func (s *seedCheck) untouchedState(useState syntax.Node) Constant {
	names, initial := useState.Parent().Field(syntax.FieldName), ConstantOf(useState.Argument(0))
	isTouched := len(s.seed.Touched) > 0 && (initial.Kind != model.Bool || model.StemsOf(names.First().Text()).HasAny(s.seed.Touched))
	if isTouched || slices.ContainsFunc(usesOf(names.Child(1)), func(use syntax.Node) bool { return !inHandler(use) }) {
		return Constant{}
	}
	s.usesState = true
	return initial
}

// usesOf gives the other places in its scope that mention a declared name.
func usesOf(name syntax.Node) []syntax.Node {
	scope := name.Enclosing(func(n syntax.Node) bool { return n.Is(syntax.Block) || n.Is(syntax.Program) })
	return scope.FindAll(func(n syntax.Node) bool {
		return (n.Is(syntax.Identifier) || n.Is(syntax.Shorthand)) && n != name && n.Text() == name.Text()
	})
}

var handlerName = source.Regexp(`^(handle|on[A-Z]|clear|remove|delete|toggle|purge|select[A-Z]ll|addEventListener$)`)

func inHandler(n syntax.Node) bool {
	return n.Enclosing(func(around syntax.Node) bool {
		if around.IsFunction() && handlerName().MatchString(nameOf(around)) {
			return true
		}
		return around.Name() == "addEventListener" || around.Is(syntax.JSXAttribute) && handlerName().MatchString(around.Name())
	}).Exists()
}

// guardIn gives the guard in a file that hides the item, and whether the file also has a list that takes it in.
func (s *seedCheck) guardIn(file string) (guard Guard, isShown bool) {
	for _, n := range s.open(file).guards() {
		condition, keeps, guarded := s.guardAt(n)
		// Evaluating a condition may parse other files, so what the syntax shows is asked first.
		if !condition.Exists() || !s.mayBeAboutItem(n, guarded) {
			continue
		}
		s.reader, s.owners, s.usesState, s.ignoresField = s.newReader(), nil, false, false
		truth := s.holds(condition, nil)
		if truth == model.Maybe || len(s.owners) == 0 || !n.Is(syntax.Call) && !s.hidesSought(n, guarded) {
			continue
		}
		s.ignoresField = true
		if truth == keeps {
			isShown = isShown || n.Is(syntax.Call) && s.isReached(n) != model.No
		} else if !guard.At.Exists() && s.holds(condition, nil) == model.Maybe && s.isReached(n) == model.Yes {
			guard = Guard{placeOf(condition), condition.Text(), !s.usesState}
			isShown = isShown || isAlsoShownWhole(n)
		}
	}
	return guard, isShown
}

// mayGuard reports whether a node is a branch that may hide something, or a filter on a list that is shown.
func mayGuard(n syntax.Node) bool {
	condition, _, _ := branchGuardAt(n)
	return condition.Exists() || n.Is(syntax.Call) && n.Name() == "filter" && isRendered(n, maxHops) && !inHandler(n)
}

// guardAt reads a node that may guard: its condition, the outcome on which the item stays, and the code that shows it.
func (s *seedCheck) guardAt(n syntax.Node) (condition syntax.Node, keeps model.Truth, guarded syntax.Node) {
	if !n.Is(syntax.Call) {
		return branchGuardAt(n)
	} else if test := s.eval(n.Argument(0), nil); test.isFunction() && len(returns(test.node)) == 1 {
		return returns(test.node)[0], model.Yes, n
	}
	return condition, keeps, guarded
}

func branchGuardAt(n syntax.Node) (condition syntax.Node, keeps model.Truth, guarded syntax.Node) {
	var yes, no syntax.Node
	if n.Is(syntax.Ternary) || n.Is(syntax.If) {
		yes, no = n.Field(syntax.FieldConsequence).Unwrap(), n.Field(syntax.FieldAlternative).Unwrap()
	}
	switch {
	case n.Is(syntax.Binary) && n.Operator() == "&&" && isJSX(n.Field(syntax.FieldRight).Unwrap()):
		return n.First().Unwrap(), model.Yes, n.Field(syntax.FieldRight)
	case n.Is(syntax.Ternary) && isJSX(yes) && isNothing(no):
		return n.First().Unwrap(), model.Yes, yes
	case n.Is(syntax.Ternary) && isJSX(no) && isNothing(yes):
		return n.First().Unwrap(), model.No, no
	case n.Is(syntax.If) && !no.Exists() && givesNothing(yes) && !inHandler(n):
		return n.First().Unwrap(), model.No, n.Parent()
	}
	return condition, keeps, guarded
}

func isNothing(n syntax.Node) bool {
	return !n.Exists() || ConstantOf(n).truth() == model.No || n.Text() == "<></>"
}

func givesNothing(statement syntax.Node) bool {
	if statement.Is(syntax.Block) && !statement.Child(1).Exists() {
		statement = statement.First()
	}
	return statement.Is(syntax.Continue) || statement.Is(syntax.Return) && isNothing(statement.First().Unwrap())
}

var keepsItems = set("filter sort toSorted slice reverse concat")

// isRendered reports whether a list goes on to the screen, and is not only counted or searched.
func isRendered(list syntax.Node, hops int) bool {
	switch holder := list.Parent(); {
	case holder.Is(syntax.Member) && keepsItems[holder.Name()]:
		return isRendered(holder.Parent(), hops)
	case holder.Is(syntax.Member):
		return holder.Name() == "map" || holder.Name() == "forEach" || holder.Name() == "value" && isRendered(holder, hops)
	case holder.Is(syntax.Declarator):
		return isTemplate(list.Path()) || hops > 0 &&
			slices.ContainsFunc(usesOf(holder.First()), func(use syntax.Node) bool { return isRendered(use, hops-1) })
	case holder.Is(syntax.Return) || holder.Is(syntax.Arrow):
		call := list.Enclosing(syntax.Node.IsFunction).Parent().Parent()
		return !memoHooks[call.Name()] || isRendered(call, hops)
	case holder.Is(syntax.Arguments):
		return strings.HasPrefix(holder.Parent().Name(), "set") || strings.HasPrefix(holder.Parent().Name(), "render")
	case holder.Is(syntax.Parenthesized), holder.Is(syntax.Ternary), holder.Is(syntax.Binary), holder.Is(syntax.Spread),
		holder.Is(syntax.Array) && list.Is(syntax.Spread):
		return isRendered(holder, hops)
	default:
		return holder.Is(syntax.ForEach) || holder.Is(syntax.Assignment) || holder.Parent().Is(syntax.JSXAttribute)
	}
}

// isAlsoShownWhole reports whether the list that a filter narrows is rendered elsewhere as it is.
func isAlsoShownWhole(filter syntax.Node) bool {
	return filter.Is(syntax.Call) && slices.ContainsFunc(usesOf(declaration(filter.Receiver())), func(use syntax.Node) bool {
		return use.Parent().Name() == "map" && use.Parent().Parent().Find(isJSX).Exists()
	})
}

// isReached tells whether the conditions around a guard let it take effect.
func (s *seedCheck) isReached(guard syntax.Node) model.Truth {
	reached := model.Yes
	for n := guard; n.Exists(); n = n.Parent() {
		switch holder := n.Parent(); {
		case holder.Is(syntax.Case):
			reached = min(reached, model.Maybe)
		case !guard.Is(syntax.Call) || holder.Find(isJSX).Exists() && !hasOtherList(holder, n):
		case n.Role() == syntax.FieldConsequence:
			reached = min(reached, s.holds(holder.First(), nil))
		case n.Role() == syntax.FieldAlternative:
			reached = min(reached, -s.holds(holder.First(), nil))
		}
	}
	return reached
}

// hasOtherList reports whether another way of a branch renders a list too, and not just a spinner or an empty state.
func hasOtherList(branch, way syntax.Node) bool {
	return branch.Find(func(n syntax.Node) bool { return n.Name() == "map" && !way.Contains(n) }).Exists()
}

var listWords = model.StemsOf("data items list rows results json res response payload all")

// mayBeAboutItem reports whether a filter is on the seeded list, or another guard is around something that may be sought.
func (s *seedCheck) mayBeAboutItem(guard, guarded syntax.Node) bool {
	if !guard.Is(syntax.Call) {
		return guarded.Find(isRow).Exists() || s.showsSought(guarded, "")
	}
	words := model.StemsOf(guard.Receiver().Text())
	return words.HasAny(listWords) || words.HasAny(model.StemsOf(s.seed.Endpoint)) || s.showsSought(guard.Enclosing(isComponent), "")
}

// hidesSought reports whether only the guarded code shows what the test looks for, of the item that the condition has read.
func (s *seedCheck) hidesSought(guard, guarded syntax.Node) bool {
	owner := s.owners[0]
	name := owner.name()
	if len(owner.path) == 0 {
		resolve.EachBound(owner.node, func(bound syntax.Node) { name = bound.Text() })
	}
	return s.showsSought(guarded, name) && !s.isShownBeside(guard, guarded, name)
}

func isComponent(n syntax.Node) bool { return n.Parent().Is(syntax.Program) }

// isShownBeside reports whether a function shows the sought text outside its guard as well.
func (s *seedCheck) isShownBeside(guard, guarded syntax.Node, item string) bool {
	return len(s.seed.Shown) > 0 && guard.Enclosing(syntax.Node.IsFunction).Find(func(n syntax.Node) bool {
		isUnguardedText := n.Is(syntax.JSXExpression) && isJSX(n.Parent()) && !guarded.Contains(n)
		return isUnguardedText && n.First().Receiver().Name() == item && slices.Contains(s.seed.Shown, n.First().Name())
	}).Exists()
}

// showsSought reports whether some code shows what the test looks for, or hands the item to a component.
func (s *seedCheck) showsSought(code syntax.Node, item string) bool {
	return code.Find(func(n syntax.Node) bool {
		switch {
		case n.Is(syntax.Member) || n.Is(syntax.Identifier) && n.Parent().Is(syntax.JSXExpression):
			isField := slices.Contains(s.seed.Shown, n.Name()) && (item == "" || !n.Is(syntax.Member) || n.Receiver().Name() == item)
			isProp := item != "" && n.Text() == item && n.Parent().Parent().Is(syntax.JSXAttribute)
			return isField || isProp && code.Contains(n.Enclosing(isRow))
		case isJSX(n) && len(s.seed.Shown) == 0 && hasTestID(n):
			e := jsxElement(n)
			return slices.ContainsFunc(s.seed.TestIDs, func(id string) bool { return e.matchLevel(model.Target{By: model.ByTestID, Text: id}) >= templateMatch })
		}
		return false
	}).Exists()
}

// isRow reports whether a node is the element that stands for a whole item of a list.
func isRow(n syntax.Node) bool { return isJSX(n) && attributeOf(n, "key").Exists() }
