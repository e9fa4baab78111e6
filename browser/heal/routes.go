package heal

import (
	"regexp"
	"slices"
	"strings"

	"e2e-review/browser/capture"
	"e2e-review/browser/heal/history"
	"e2e-review/scanner/model"
	"e2e-review/scanner/source"
	"e2e-review/scanner/syntax"
)

var (
	pathInCode  = source.Regexp(`#?(/[\w.~-]+)+`)
	pageFile    = source.Regexp(`^[\w-]+\.(html?|php)\b`)
	rootAddress = source.Regexp(`^.(\w+://[^/]+/?|(\$\{\w+\}|\.)?/).$`)
	linkToRoot  = source.Regexp(`(?i)(href|to|navigate|redirect|push|assign|location)\W{1,4}/["']`)
	// isNoCode matches a line that is a comment, or whose path is that of a module.
	isNoCode = source.Regexp(`(?i)^\s*(//|/?\*|#\s|<!--|import\b)`)
	writes   = source.Regexp(`(?i)\b(post|put|patch)\b`)
)

// pathsIn also reads a relative link to a page's file as a path.
func pathsIn(text string) []string {
	if pageFile().MatchString(text) {
		text = "/" + text
	}
	return pathInCode().FindAllString(text, -1)
}

// mendRoutes follows a page or an endpoint that the app has moved, where the test opens, calls, awaits or mocks it.
func (x *examiner) mendRoutes() {
	for step := range x.test.Steps() {
		if !step.Is(model.Navigation, model.Request, model.Intercept) && step.Name != "waitForResponse" && step.Name != "waitForRequest" {
			continue
		}
		for _, literal := range addressesIn(step) {
			address := strings.Trim(literal.Text(), "'\"`")
			if _, rest, hasOrigin := strings.Cut(address, "://"); hasOrigin {
				address = rest
			}
			if path := pathInCode().FindString(address); path != "" && x.mendRoute(literal, path, step) {
				return
			}
		}
	}
}

func addressesIn(step *model.Step) []syntax.Node {
	literals := literalsIn(step.Arg(0))
	if predicate := step.Node.Argument(0); predicate.IsFunction() {
		predicate.Walk(func(n syntax.Node) bool {
			if n.Is(syntax.String) {
				literals = append(literals, n)
			}
			return true
		})
	}
	return filter(literals, func(n syntax.Node) bool { return !n.Is(syntax.Regex) })
}

func (x *examiner) mendRoute(literal syntax.Node, path string, step *model.Step) bool {
	moves, places := map[string]history.Fate{}, 0
	for _, fate := range x.changesSince(literal.Path(), literal.Line()).FatesOf(func(text string) bool { return len(pathsIn(text)) > 0 }) {
		before, after := pathsIn(fate.From), pathsIn(fate.To)
		for i, old := range before {
			rest, isUnder := strings.CutPrefix(strings.TrimPrefix(path, "#"), strings.TrimPrefix(old, "#"))
			isOurs, isChanged := isUnder && (rest == "" || rest[0] == '/'), len(before) == len(after) && after[i] != old
			if isOurs && isChanged {
				fate.From, fate.To = strings.TrimPrefix(old, "#"), strings.TrimPrefix(after[i], "#")
				moves[fate.To], places = fate, places+1
			}
		}
	}
	// An endpoint that no caller in the app has followed may as well be broken.
	if len(moves) != 1 || step.Kind == model.Request && places < 2 {
		return false
	}
	for _, move := range moves {
		if !x.hasMoved(path, move, step) {
			return false
		}
		moved := swap{term{pattern: pattern{Text: move.From}}, move.From, move.To}
		x.propose(mend{change: "The app moved " + renaming(move) + ".", edits: x.swapIn([]syntax.Node{literal}, moved), isAside: true})
	}
	return len(x.mends) > 0
}

// mendRoot follows an app that has left its root, where the test finds nothing at all, to a path that is new.
func (x *examiner) mendRoot() {
	const mostPaths = 3
	opening := x.test.FirstStep(func(step *model.Step) bool {
		return step.OpensAddress() && slices.ContainsFunc(addressesIn(step), isRoot)
	})
	hasFound := slices.ContainsFunc(x.run.steps, func(s *step) bool { return len(s.Links) > 0 && s.Held && !s.IsEmpty })
	isGone := slices.ContainsFunc(x.run.requests, func(q capture.Request) bool { return q.Path() == "/" && q.IsBroken() })
	if opening == nil || hasFound || isGone && slices.ContainsFunc(x.history.Mentions(x.ctx, "/"), linkToRoot().MatchString) {
		return
	}
	literal := filter(addressesIn(opening), isRoot)[0]
	paths := source.SortedSet(pathsIn(strings.Join(x.history.Latest(x.ctx).AddedStrings(), " ")))
	if paths = filter(paths, func(path string) bool { return x.history.IsNew(x.ctx, path) }); len(paths) > mostPaths {
		return
	}
	for _, path := range paths {
		code, revision := literal.Text(), x.revise()
		end := len(code) - 1
		revision.at(literal).ReplaceNode(literal, strings.TrimSuffix(code[:end], "/")+path+code[end:])
		x.propose(mend{change: "The app moved from `/` to `" + path + "`.", edits: revision.finish()})
	}
}

func isRoot(literal syntax.Node) bool { return rootAddress().MatchString(literal.Text()) }

// hasMoved reports whether the run bears out that a path has moved. A link or a call that has gone astray is no move.
func (x *examiner) hasMoved(path string, move history.Fate, use *model.Step) bool {
	sent := func(part string, matches func(capture.Request) bool) bool {
		return slices.ContainsFunc(x.run.requests, func(q capture.Request) bool { return history.HoldsWord(q.Path(), part) && matches(q) })
	}
	if !use.Is(model.Navigation, model.Request) {
		return sent(move.To, capture.Request.Succeeded) && !sent(path, func(capture.Request) bool { return true })
	}
	wasOpened := use.Kind == model.Request || slices.ContainsFunc(x.run.steps, func(s *step) bool { return history.HoldsWord(s.URL, path) })
	// If the app still links to the old path, its users are lost too.
	inUse := regexp.MustCompile(`(^|[^\w./~@-])` + regexp.QuoteMeta(move.From) + `($|[^\w.-])`)
	return wasOpened && !slices.ContainsFunc(x.history.Mentions(x.ctx, move.From), func(line string) bool {
		mayUseIt := !isNoCode().MatchString(line) && (use.Kind == model.Request || !writes().MatchString(line))
		return mayUseIt && inUse.MatchString(line)
	})
}
