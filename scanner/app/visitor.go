package app

import (
	"strings"

	"e2e-review/scanner/model"
	"e2e-review/scanner/source"
	"e2e-review/scanner/syntax"
)

// visitor runs guards for someone who is signed out and asks for one address.
type visitor struct {
	evaluator
	address  string
	route    []syntax.Node // the entry of a route table that the address leads to, then those around it
	depth    int
	redirect syntax.Node // what has sent the visitor to a login page
}

func (a *App) newVisitor(address string) *visitor {
	v := &visitor{address: address}
	v.evaluator = evaluator{a.newReader(), v.asWritten, v.asReached}
	return v
}

var (
	waitingWords = set("loading pending fetching checking initializing")
	readyWords   = set("loaded ready initialized hydrated mounted")
	addressNames = set("pathname path fullPath url originalUrl asPath")
	guardName    = source.Regexp(`(?i)protect|private|auth|guard|require|secure|session|gate|user|log(ged)?in`)
	signedOut    = Constant{model.Null, "null"}
)

// asWritten assumes that whatever is named like an identity is null, and that all loading is over.
func (v *visitor) asWritten(n syntax.Node) Constant {
	words, owner := model.Split(n.Name()), n.Receiver().Name()
	switch {
	case n.Is(syntax.Binary) && model.IsComparison(n.Operator()):
		if state := ConstantOf(n.Field(syntax.FieldRight)).Text; state == "unauthenticated" || state == "authenticated" || state == "loading" {
			return boolean(model.TruthOf((state == "unauthenticated") == (n.Operator()[0] == '=')))
		}
	case n.Is(syntax.String) || len(words) == 0:
	case owner == "meta" && n.Receiver().Receiver().Text() != "import":
		return v.meta(n.Name())
	case owner == "matched" && n.Argument(0).IsFunction() && len(returns(n.Argument(0))) == 1:
		return v.constant(returns(n.Argument(0))[0], nil)
	case owner == "env":
	case waitingWords[words[len(words)-1]] || readyWords[words[len(words)-1]]:
		return boolean(model.TruthOf(readyWords[words[len(words)-1]]))
	case model.NamesIdentity(n.Name()), owner != "auth" && model.NamesIdentity(owner), n.Name() == "value" && v.asWritten(n.Receiver()) == signedOut:
		return signedOut
	case (n.Name() == "get" || n.Name() == "getItem" || n.Name() == "has") && model.NamesIdentity(v.textOf(n.Argument(0), nil)):
		return signedOut
	}
	return Constant{}
}

func (v *visitor) meta(name string) Constant {
	for _, entry := range v.route {
		if given := setting(setting(entry, "meta"), name); given.Exists() {
			return ConstantOf(given)
		}
	}
	return signedOut
}

func (v *visitor) asReached(found value) Constant {
	switch name := found.name(); {
	case len(found.path) > 0 && addressNames[name], len(found.path) == 0 && name == "usePathname":
		return Constant{model.String, v.address}
	case len(found.path) == 0:
	case name == "method":
		return Constant{model.String, "GET"}
	case name == "name" && len(v.route) > 0:
		return ConstantOf(setting(v.route[0], "name"))
	case model.NamesIdentity(name):
		return signedOut
	}
	return Constant{}
}

const maxGuardDepth = 4

// isRedirectedBy runs a guard, and reports whether the visitor has been sent to a login page.
func (v *visitor) isRedirectedBy(guard value, args ...value) bool {
	if isClass(guard.node) && len(guard.path) == 0 {
		guard = v.property(guard, "canActivate")
	}
	if guard.is(syntax.Call) { // a wrapper, such as withAuth(Page)
		v.enter(guard.node, guard.frame)
		for argument := range guard.node.Field(syntax.FieldArguments).Children() {
			if argument.IsFunction() {
				v.isRedirectedBy(value{node: argument, frame: guard.frame})
			}
		}
	} else if guard.isFunction() && v.depth < maxGuardDepth && !v.redirect.Exists() {
		v.depth++
		if body := guard.node.Field(syntax.FieldBody); body.Is(syntax.Block) {
			v.runStatement(body, v.frameFor(guard, args))
		} else {
			v.leave(body, v.frameFor(guard, args))
		}
		v.depth--
	}
	return v.redirect.Exists()
}

func (v *visitor) frameFor(function value, args []value) *frame {
	if len(args) == 0 {
		return function.frame
	}
	return function.called(args)
}

// runStatement runs a statement, and reports whether the next one surely runs too.
func (v *visitor) runStatement(n syntax.Node, f *frame) bool {
	switch n.Kind() {
	case syntax.Block, syntax.Program, syntax.Else:
		for statement := range n.Children() {
			if !v.runStatement(statement, f) {
				return false
			}
		}
	case syntax.Try:
		return v.runStatement(n.Field(syntax.FieldBody), f)
	case syntax.If:
		return v.branch(n, f)
	case syntax.Return, syntax.Throw:
		v.leave(n.First(), f)
		return false
	case syntax.ExpressionStatement:
		v.enter(n.First(), f)
	case syntax.Variables:
		for declarator := range n.Children() {
			v.enter(declarator.Field(syntax.FieldValue), f)
		}
	}
	return !v.redirect.Exists()
}

func (v *visitor) branch(n syntax.Node, f *frame) bool {
	switch v.holds(n.Field(syntax.FieldCondition), f) {
	case model.Yes:
		return v.runStatement(n.Field(syntax.FieldConsequence), f)
	case model.No:
		return v.runStatement(n.Field(syntax.FieldAlternative), f)
	}
	return !n.Find(func(each syntax.Node) bool { return each.Is(syntax.Return) }).Exists()
}

// chosen gives the operand that a conditional expression yields, if that is known.
func (v *visitor) chosen(n syntax.Node, f *frame) syntax.Node {
	for n = n.Unwrap(); ; n = n.Unwrap() {
		isChoice := n.Is(syntax.Ternary) || n.Is(syntax.Binary) && n.Operator() != "+"
		switch {
		case n.Is(syntax.Await) || n.Is(syntax.JSXExpression):
			n = n.First()
		case !isChoice:
			return n
		case n.Is(syntax.Binary) && v.holds(n.First(), f) == model.TruthOf(n.Operator() == "&&"):
			n = n.Field(syntax.FieldRight)
		case n.Is(syntax.Ternary) && v.holds(n.First(), f) == model.Yes:
			n = n.Field(syntax.FieldConsequence)
		case n.Is(syntax.Ternary) && v.holds(n.First(), f) == model.No:
			n = n.Field(syntax.FieldAlternative)
		default:
			return syntax.Node{}
		}
	}
}

// leave evaluates what a guard returns, which may itself be the login page or its address.
func (v *visitor) leave(result syntax.Node, f *frame) {
	switch n := v.chosen(result, f); {
	case isJSX(n) && model.IsLoginComponent(tagOf(n)), (isText(n) || n.Is(syntax.Object)) && v.leadsToLogin(n, f):
		v.redirect = n
	case n.IsFunction():
		v.isRedirectedBy(value{node: n, frame: f})
	default:
		v.enter(n, f)
	}
}

var (
	redirecting = set("redirect permanentRedirect push replace navigate navigateByUrl navigateTo goto assign createUrlTree parseUrl next writeHead rewrite")
	runsSoon    = set("useEffect useLayoutEffect onMount onMounted then pipe map tap")
)

// enter runs an expression.
func (v *visitor) enter(expression syntax.Node, f *frame) {
	switch n := v.chosen(expression, f); {
	case v.redirect.Exists():
	case isJSX(n):
		v.render(n, f)
	case n.Is(syntax.Assignment) && (n.First().Name() == "href" || n.First().Name() == "location" || n.First().Name() == "pathname"):
		if v.leadsToLogin(n.Field(syntax.FieldRight), f) {
			v.redirect = n
		}
	case !n.Is(syntax.Call):
	case redirecting[n.Name()] && v.leadsToLogin(n.Field(syntax.FieldArguments), f), n.Name() == "protect", n.Name() == "redirectToSignIn":
		v.redirect = n
	case runsSoon[n.Name()] || n.Name() == "catch" || n.Name() == "end" || n.Argument(0).StringValue() == "DOMContentLoaded":
		v.enter(n.Receiver(), f)
		for argument := range n.Field(syntax.FieldArguments).Children() {
			if argument.Is(syntax.Call) {
				v.enter(argument, f)
			} else if n.Name() != "catch" {
				v.isRedirectedBy(v.eval(argument, f))
			}
		}
	case guardName().MatchString(n.Name()) || declaration(n.Callee()).Exists():
		if callee := v.eval(n.Callee(), f); callee.isFunction() {
			v.isRedirectedBy(callee, v.arguments(n, f)...)
		}
	}
}

func tagOf(n syntax.Node) string { return opening(n).Field(syntax.FieldName).Text() }

func (v *visitor) render(n syntax.Node, f *frame) {
	switch tagOf(n) {
	case "Navigate", "Redirect":
		if v.leadsToLogin(attributeOf(n, "to"), f) {
			v.redirect = n
		}
	case "Route":
		v.isRedirectedBy(v.eval(attributeOf(n, "render"), f))
	case "SignedIn", "Routes", "Switch":
	default:
		v.renderTag(n, f)
		for child := range n.Children() {
			if isJSX(child) || child.Is(syntax.JSXExpression) {
				v.enter(child, f)
			}
		}
	}
}

// renderTag runs a component that may be a guard, with the props of the element left unknown.
func (v *visitor) renderTag(n syntax.Node, f *frame) {
	if tag := tagOf(n); tag != "" && isUpper(tag[0]) && (guardName().MatchString(tag) || strings.HasSuffix(tag, "Layout")) {
		v.isRedirectedBy(v.eval(opening(n).Field(syntax.FieldName), f))
	}
}

// leadsToLogin reports whether an expression holds the address or the route name of a login page.
func (v *visitor) leadsToLogin(n syntax.Node, f *frame) bool {
	found := false
	n.Walk(func(each syntax.Node) bool {
		isName := each.Is(syntax.Identifier) || each.Is(syntax.Member)
		if isName || isText(each) || each.Is(syntax.Binary) {
			found = found || model.IsLoginAddress(v.textOf(each, f))
		}
		return !found && !isName && (!each.Is(syntax.Pair) || each.Name() != "props")
	})
	return found
}
