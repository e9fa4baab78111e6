package heal

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"e2e-review/browser/capture"
	"e2e-review/browser/heal/history"
	"e2e-review/scanner/model"
	"e2e-review/scanner/source"
	"e2e-review/scanner/syntax"
)

// mendStale mends a locator that found nothing without failing, since the app has renamed what it looks for. A check
// that such an element is gone would hold for ever.
func (x *examiner) mendStale() {
	for _, s := range x.run.steps {
		for _, l := range s.Links {
			if !s.IsEmpty || x.hasFound(l) {
				continue
			}
			for _, t := range termsOf(l, "") {
				if renamed, fate, found := x.soleRename(l, t); found {
					change := "`" + s.Locator + "` could find nothing, since the app changed " + renaming(fate) + "."
					x.propose(mend{change: change, edits: x.swapIn(x.literalsOf(l, true), renamed), isAside: true})
					return
				}
			}
		}
	}
}

func (x *examiner) hasFound(l link) bool {
	return slices.ContainsFunc(x.run.steps, func(s *step) bool { return s.Held && !s.IsEmpty && slices.ContainsFunc(s.Links, l.sameAs) })
}

// soleRename gives the one thing that a term has become. No page bears it out, so the history must be of one mind.
func (x *examiner) soleRename(l link, t term) (renamed swap, by history.Fate, found bool) {
	// A check that is as new as the rename may well be there to show that the old text is gone.
	if t.IsRegexp || t.property == "role" || t.property == "tag" || x.history.CommitOf(x.ctx, l.site().File, l.site().Line) == "" {
		return renamed, by, false
	}
	for _, fate := range x.changesFor(l, t).FatesOf(t.comesFrom) {
		for _, s := range t.swapsFor(fate) {
			if found && s.result().Text != renamed.result().Text {
				return renamed, by, false
			}
			renamed, by, found = s, fate, !t.accepts(s.result().Text)
		}
	}
	return renamed, by, found && !x.mayStillFind(t)
}

// mayStillFind reports whether the app has some wording anywhere, or still gives an element a name.
func (x *examiner) mayStillFind(t term) bool {
	if t.isWording {
		return x.isInApp(t)
	}
	given := regexp.MustCompile(`(?i)` + regexp.QuoteMeta(cmp.Or(t.property, "test")) + `[\w.-]*\W{1,4}[^"'<>]*` + regexp.QuoteMeta(t.Text))
	return slices.ContainsFunc(x.history.Mentions(x.ctx, t.Text), given.MatchString)
}

var (
	pathInCode = source.Regexp(`#?(/[\w.~-]+)+`)
	pageFile   = source.Regexp(`^[\w-]+\.(html?|php)\b`)
	// leadsToNoPage matches a line that is a comment, or whose path is that of a module or a write.
	leadsToNoPage = source.Regexp(`(?i)^\s*(//|/?\*|#\s|<!--|import\b)|\b(post|put|patch)\b`)
)

// pathsIn also reads a relative link to a page's file as a path.
func pathsIn(text string) []string {
	if pageFile().MatchString(text) {
		text = "/" + text
	}
	return pathInCode().FindAllString(text, -1)
}

// mendRoutes follows a page or an endpoint that the app has moved, where the test opens, awaits or mocks it.
func (x *examiner) mendRoutes() {
	for step := range x.test.Steps() {
		opens := step.Kind == model.Navigation
		if !opens && step.Kind != model.Intercept && step.Name != "waitForResponse" && step.Name != "waitForRequest" {
			continue
		}
		for _, literal := range addressesIn(step) {
			address := strings.Trim(literal.Text(), "'\"`")
			if _, rest, hasOrigin := strings.Cut(address, "://"); hasOrigin {
				address = rest
			}
			if path := pathInCode().FindString(address); path != "" && x.mendRoute(literal, path, opens) {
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

func (x *examiner) mendRoute(literal syntax.Node, path string, opens bool) bool {
	moves := map[string]history.Fate{}
	for _, fate := range x.changesSince(literal.Path(), literal.Line()).FatesOf(func(text string) bool { return len(pathsIn(text)) > 0 }) {
		before, after := pathsIn(fate.From), pathsIn(fate.To)
		for i, old := range before {
			rest, isUnder := strings.CutPrefix(strings.TrimPrefix(path, "#"), strings.TrimPrefix(old, "#"))
			if isUnder && (rest == "" || rest[0] == '/') && len(before) == len(after) && after[i] != old {
				fate.From, fate.To = strings.TrimPrefix(old, "#"), strings.TrimPrefix(after[i], "#")
				moves[fate.To] = fate
			}
		}
	}
	if len(moves) != 1 {
		return false
	}
	for _, move := range moves {
		if !x.hasMoved(path, move, opens) {
			return false
		}
		moved := swap{term{pattern: pattern{Text: move.From}}, move.From, move.To}
		x.propose(mend{change: "The app moved " + renaming(move) + ".", edits: x.swapIn([]syntax.Node{literal}, moved), isAside: true})
	}
	return len(x.mends) > 0
}

// hasMoved reports whether the run bears out that a path has moved. A link or a call that has gone astray is no move.
func (x *examiner) hasMoved(path string, move history.Fate, opens bool) bool {
	sent := func(part string, matches func(capture.Request) bool) bool {
		return slices.ContainsFunc(x.run.requests, func(q capture.Request) bool { return history.HoldsWord(q.Path(), part) && matches(q) })
	}
	if !opens {
		return sent(move.To, capture.Request.Succeeded) && !sent(path, func(capture.Request) bool { return true })
	}
	wasOpened := slices.ContainsFunc(x.run.steps, func(s *step) bool { return history.HoldsWord(s.URL, path) })
	// If the app still links to the old path, its users are lost too.
	inUse := regexp.MustCompile(`(^|[^\w./~@-])` + regexp.QuoteMeta(move.From) + `($|[^\w.-])`)
	return wasOpened && !slices.ContainsFunc(x.history.Mentions(x.ctx, move.From), func(line string) bool {
		return inUse.MatchString(line) && !leadsToNoPage().MatchString(line)
	})
}
