package heal

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"e2e-review/browser/capture"
	"e2e-review/browser/heal/history"
	"e2e-review/browser/steps"
	"e2e-review/scanner/model"
	"e2e-review/scanner/source"
	"e2e-review/scanner/syntax"
)

// search looks for the element that one link of a failing step used to find.
type search struct {
	*examiner
	step    *step
	index   int // of the link
	link    link
	isFinal bool
	terms   []term
	scope   []*capture.Element
}

func (x *examiner) searchAt(s *step, index int) *search {
	l := s.Links[index]
	return &search{x, s, index, l, s.isFinal(index), termsOf(l, s.page.TestIDAttribute), s.scopeOf(index)}
}

func (x *examiner) mendLink(s *step, index int) {
	q := x.searchAt(s, index)
	for _, way := range []func(){q.followCounterpart, q.followRenames, q.followTemplate, q.followAttribute, q.followRole, q.followBareRole, q.followElement, q.followSpelling, q.followMeaning} {
		before := len(x.mends) + len(x.suggestions)
		if way(); len(x.mends)+len(x.suggestions) > before {
			return
		}
	}
	q.explainLoss()
}

// candidate is a swap that the app's history supports, with the elements that it would find.
type candidate struct {
	swap
	fate     history.Fate
	elements []*capture.Element
}

// followRenames swaps each term that the app has renamed in place.
func (q *search) followRenames() {
	isSeen := func(t term) bool {
		return slices.ContainsFunc(q.scope, func(e *capture.Element) bool { return e.IsVisible && t.isMetBy(e) })
	}
	suspects := filter(q.terms, func(t term) bool { return !isSeen(t) })
	if len(suspects) == 0 { // each is met, though by no one element
		suspects = q.terms
	}
	var chosen []candidate
	for _, t := range suspects {
		if candidates := q.candidatesFor(t); len(candidates) == 1 {
			chosen = append(chosen, candidates[0])
		}
	}
	if len(chosen) == 0 || slices.ContainsFunc(chosen, q.isLookAlike) {
		return
	}
	var swaps []swap
	var changes []string
	var rewordsControl bool
	for _, c := range chosen {
		if !c.isWording { // the text around a name, such as other classes, is of no interest
			c.fate.From, c.fate.To = c.from, c.to
		}
		swaps, changes = append(swaps, c.swap), append(changes, renaming(c.fate))
		if role := c.elements[0].Role; q.link.Method == "getByRole" && c.isWording && role != q.link.First.Text {
			swaps = append(swaps, q.roleSwap(role))
		}
		rewordsControl = rewordsControl || c.isWording && (q.isControl(c.elements) || q.isLandmark(c))
	}
	edits := q.swapInLink(swaps...)
	isExpected := func(c candidate) bool {
		// An action has shown this rename to be that of a control, such as the same button in another row.
		isKnownControl := q.isFinal && q.isControl(c.elements) && slices.Contains(q.actedOn, renaming(c.fate)) && !q.checksText()
		return !isKnownControl && !q.isLandmark(c) && !q.mayFollow(c.swap, c.elements)
	}
	if index := slices.IndexFunc(chosen, isExpected); index >= 0 {
		q.suggestValue(chosen[index].fate, edits)
		q.isCertain = true
		return
	}
	change := "The app changed " + strings.Join(changes, " and ") + "."
	if way := q.betterWay(chosen); way != nil {
		q.propose(mend{change: change + " `" + q.printer().Calls(way) + "` finds it whatever its markup.", edits: q.replaceLink(way)})
	}
	m := mend{change: change, edits: edits, rewordsControl: rewordsControl}
	if q.step.Kind == "action" {
		m.actsOn = changes
	}
	q.propose(m)
}

// candidatesFor gives the renames of a term that the page bears out, each once.
func (q *search) candidatesFor(t term) (candidates []candidate) {
	fates := q.fatesOf(q.link, t)
	isLost := func(fate history.Fate) bool { return strings.EqualFold(fate.From, t.Text) && isLoss(fate) }
	if t.isWording && slices.ContainsFunc(fates, isLost) {
		return nil // the rename may be that of a namesake
	}
	// An element that shows only data has nothing of its own to tell it by, so no other of its tag may have changed.
	isSoleFate := len(fates) == 1
	isStyle := func(fate history.Fate) bool { return strings.HasSuffix(fate.File, "css") }
	for _, fate := range append(slices.DeleteFunc(slices.Clone(fates), isStyle), filter(fates, isStyle)...) { // to cite the markup
		for _, s := range t.swapsFor(fate) {
			elements := filter(q.scope, func(e *capture.Element) bool {
				return s.result().isMetBy(e) && q.fitsRole(e, t, fate.IsRetagged) && (isNoTag(t) || isSoleFate || slices.ContainsFunc(fate.Kept, e.Has))
			})
			isKnown := slices.ContainsFunc(candidates, func(c candidate) bool { return c.result().Text == s.result().Text })
			// A file input or an empty message is never visible, and its name tells it all the same.
			if t.isWording || fate.From != t.Text || slices.ContainsFunc(elements, isVisible) {
				elements = filter(elements, isVisible)
			}
			if isTooCommon := !isNoTag(t) && isPlainTag(s.to) && q.isFinal && len(filter(q.terms, isNoTag)) == 0; len(elements) > 0 && !isKnown && !isTooCommon {
				candidates = append(candidates, candidate{s, fate, elements})
			}
		}
	}
	// A text that was the whole term is better evidence than one that only held it.
	if whole := filter(candidates, func(c candidate) bool { return strings.EqualFold(c.fate.From, t.Text) }); len(whole) > 0 {
		return whole
	}
	return candidates
}

func isPlainTag(tag string) bool { return tag == "div" || tag == "span" }

func (q *search) fitsRole(e *capture.Element, t term, isRetagged bool) bool {
	return q.link.Method != "getByRole" || !t.isWording || e.Role == q.link.First.Text || isRetagged && e.IsControl()
}

// isControl reports whether the innermost of some elements is a control, or lies in one.
func (q *search) isControl(elements []*capture.Element) bool {
	last := elements[len(elements)-1]
	return last.IsControl() || slices.ContainsFunc(q.step.page.Ancestors(last), (*capture.Element).IsControl)
}

var checksOfState = []string{"to.be.enabled", "to.be.disabled", "to.be.checked", "to.be.focused", "to.be.editable", "to.have.attribute", "to.have.attribute.value", "to.have.class"}

// mayFollow reports whether a swap only changes how an element is found. Otherwise it would change what the test
// expects: the wording of a message, the row that holds some data, or a class that marks a state.
func (q *search) mayFollow(s swap, elements []*capture.Element) bool {
	last := elements[len(elements)-1]
	isBad := capture.NamesTrouble
	if s.isWording {
		isBad = capture.IsBadNews
	}
	switch {
	case isBad(s.to) && !isBad(s.from):
		return false
	case !s.isWording:
		return !q.isStillStyled(s.term)
	case !q.isFinal:
		return s.property != "text" && slices.Contains(capture.RegionRoles, last.Role)
	case q.step.Kind == "action":
		return true
	case s.property != "text" && (last.IsField() || slices.Contains(capture.RegionRoles, last.Role) && q.step.Method != "to.be.visible"):
		return true
	}
	return q.isControl(elements) && (slices.Contains(checksOfState, q.step.Method) || q.isActedOn() && !q.checksText())
}

func (q *search) checksText() bool { return strings.Contains(strings.ToLower(q.step.Method), "text") }

func (q *search) isActedOn() bool { return q.isUsedBy(model.Action, q.link, q.specs()) }

func (h *healer) specs() []string {
	var targets []Target
	for _, s := range h.subjects {
		if s.target.Spec != "" {
			targets = append(targets, s.target)
		}
	}
	return specsOf(targets)
}

// isStillStyled reports whether a check's class has a style rule left, so that the app has lost it rather than renamed it.
func (q *search) isStillStyled(t term) bool {
	rule := regexp.MustCompile(`\.` + regexp.QuoteMeta(t.Text) + `([^\w;(){}=-][^;(){}=]*)?\{`)
	return t.property == "class" && q.step.Kind != "action" && slices.ContainsFunc(q.history.Mentions(q.ctx, t.Text), rule.MatchString)
}

// swapInLink also mends the link's twins, unless one has found its element, which is then another.
func (q *search) swapInLink(swaps ...swap) Edits {
	hasHeld := slices.ContainsFunc(q.run.steps, func(s *step) bool {
		return s.Held && !s.IsEmpty && s != q.step && slices.ContainsFunc(s.Links, q.link.sameAs)
	})
	return q.swapIn(q.literalsOf(q.link, !hasHeld), swaps...)
}

// betterWay gives a role, a label or a test id for a control that a renamed selector found, or nil.
func (q *search) betterWay(chosen []candidate) *steps.Locator {
	call, elements := q.callAt(q.link.site(), "locator"), chosen[0].elements
	isSimple := len(filter(q.terms, isNoTag)) == 1 && !chosen[0].isWording && len(elements) == 1 && elements[0].IsControl()
	if !isSimple || !call.Argument(0).Is(syntax.String) || len(q.step.Links) > 1 || q.step.Kind != "action" {
		return nil
	}
	// A button's name may change with its state, which only a locator that is used once cannot meet.
	isUsedOnce := call.Parent().Is(syntax.Member) && len(q.twinsOf(q.valuesOf(q.link))) <= len(q.valuesOf(q.link))
	if way := q.step.page.Locate(elements, q.scope, isUsedOnce); way != nil && way.CSS == "" && way.Text == "" {
		return way
	}
	return nil
}

func (q *search) printer() steps.Printer {
	if call := q.callAt(q.link.site(), ""); call.Exists() {
		return steps.PrinterFor(call.Tree())
	}
	return steps.Printer{Quote: '\''}
}

// replaceLink writes another locator in the place of the link and its twins. A call that takes its text from a caller
// serves other elements too, and is left alone.
func (q *search) replaceLink(way *steps.Locator) Edits {
	revision := q.revise()
	calls := []syntax.Node{q.callAt(q.link.site(), q.link.Method)}
	for _, twin := range q.twinsOf(q.valuesOf(q.link)) {
		if twin.Node.Name() == q.link.Method && !slices.Contains(calls, twin.Node) {
			calls = append(calls, twin.Node)
		}
	}
	for _, call := range calls {
		if !hasOnlyLiterals(call) || q.link.HasText.Text != "" {
			return nil
		}
		revision.replaceCall(call, way)
	}
	return revision.finish()
}

func hasOnlyLiterals(call syntax.Node) bool {
	isVariable := func(n syntax.Node) bool {
		return n.Is(syntax.Identifier) || n.Is(syntax.Shorthand) || n.Is(syntax.This)
	}
	return call.Exists() && !call.Field(syntax.FieldArguments).Find(isVariable).Exists()
}

func (r *revision) replaceCall(call syntax.Node, way *steps.Locator) {
	r.at(call).Replace(call.NameNode().Span().Start, call.Span().End, steps.PrinterFor(call.Tree()).Calls(way))
}

func (q *search) roleSwap(role string) swap {
	return swap{term{pattern: q.link.First}, q.link.First.Text, role}
}

// followRole finds the one control that has the link's name and another role. A link and a button of the same name
// are often two controls, so there the history must show the change.
func (q *search) followRole() {
	if q.link.Method != "getByRole" || q.link.Name.Text == "" {
		return
	}
	name, old := q.terms[0], q.link.First.Text
	named := filter(q.scope, func(e *capture.Element) bool { return e.IsVisible && e.IsControl() && e.Role != old && name.isMetBy(e) })
	if len(named) == 0 || slices.ContainsFunc(named, func(e *capture.Element) bool { return e.Role != named[0].Role }) {
		return
	}
	role := named[0].Role
	isRetagged := slices.ContainsFunc(q.fatesOf(q.link, name), func(fate history.Fate) bool { return fate.IsRetagged && fate.To == fate.From })
	// The name may come from data. Then the history shows only that the role's own attribute has changed.
	written := term{pattern: q.link.First, property: "role"}
	isRetagged = isRetagged || slices.ContainsFunc(q.changesFor(q.link, written).FatesOf(written.accepts), func(fate history.Fate) bool {
		return fate.To == role && !fate.IsRewired && !slices.ContainsFunc(q.scope, written.isMetBy)
	})
	// The name may lie deeper than the tag, as beside an icon.
	isRetagged = isRetagged || !slices.ContainsFunc(q.fatesOf(q.link, name), isLoss) && q.changesFor(q.link, name).RetagsAround(name.comesFrom)
	areAlike := func(roles []string) bool { return slices.Contains(roles, old) && slices.Contains(roles, role) }
	isSameField := len(named) == 1 && (name.IsRegexp || strings.EqualFold(named[0].Name, name.Text)) && (areAlike(capture.FieldRoles) || areAlike(capture.ToggleRoles))
	if !isRetagged && !isSameField {
		return
	}
	change := fmt.Sprintf("The %s `%s` is now a %s.", old, named[0].Name, role)
	q.propose(mend{change: change, edits: q.swapInLink(q.roleSwap(role)), isGuessed: !isRetagged})
}

func isLoss(fate history.Fate) bool { return fate.To == "" || fate.IsReplaced }

// followBareRole is for a role without a name, which the app has written over: a checkbox that is now a switch.
func (q *search) followBareRole() {
	if q.link.Method != "getByRole" || q.link.Name.Text != "" {
		return
	}
	old := q.terms[0]
	if slices.ContainsFunc(q.scope, old.isMetBy) {
		return
	}
	changes := q.changesFor(q.link, old)
	retaggings := changes.Retaggings()
	var roles []string
	for _, e := range filter(q.scope, isVisible) {
		if e.TagRole == old.Text && changes.Adds(e.Role) {
			roles = append(roles, e.Role)
		}
		for _, fate := range retaggings {
			if fate.To == e.Tag && e.IsControl() && roleOfTag[fate.From] == old.Text && slices.ContainsFunc(fate.Kept, e.Has) {
				roles = append(roles, e.Role)
			}
		}
	}
	if roles = source.SortedSet(roles); len(roles) == 1 && !slices.Contains([]string{"none", "presentation"}, roles[0]) {
		q.propose(mend{change: fmt.Sprintf("The %s is now a %s.", old.Text, roles[0]), edits: q.swapInLink(q.roleSwap(roles[0]))})
	}
}

var roleOfTag = map[string]string{"a": "link", "button": "button"}

// followElement finds an element that has lost the term, or its tag, by what the history shows that it has kept.
func (q *search) followElement() {
	for _, t := range q.terms {
		for _, fate := range q.fatesOf(q.link, t) {
			elements := q.keeping(fate)
			if len(elements) == 0 || t.isWording && (elements[0].Name == "" || !elements[0].IsControl() || q.hasNewHandler(elements[0], q.changesFor(q.link, t))) {
				continue
			}
			// A class that is dropped may be a state that is lost.
			if q.step.Kind != "action" && !fate.IsMoved && (t.isWording || t.property == "class" && fate.To == "") {
				continue
			}
			if way := q.step.page.Locate(elements, q.scope, q.step.Kind == "action"); way != nil {
				change := fmt.Sprintf("`%s` no longer finds its element in `%s:%d`, and `%s` does.", t.Text, fate.File, fate.Line, q.printer().Calls(way))
				q.propose(mend{change: change, edits: q.relocated(way, elements), rewordsControl: true})
				return
			}
		}
	}
}

// keeping gives the elements, all of one kind, that have all that a changed element has kept.
func (q *search) keeping(fate history.Fate) (elements []*capture.Element) {
	if fate.IsReplaced || fate.IsRename() || len(fate.Kept) == 0 {
		return nil
	}
	elements = filter(q.scope, func(e *capture.Element) bool {
		return e.IsVisible && !slices.ContainsFunc(fate.Kept, func(text string) bool { return !e.Has(text) })
	})
	if slices.ContainsFunc(elements, func(e *capture.Element) bool { return e.Tag != elements[0].Tag }) {
		return nil
	}
	return elements
}

// explainLoss adds what is known of an element that nothing may stand in for.
func (q *search) explainLoss() {
	for _, t := range q.terms {
		fates := q.fatesOf(q.link, t)
		if index := slices.IndexFunc(fates, isLoss); index >= 0 && !q.isInApp(t) {
			q.reason += fmt.Sprintf(" The app removed `%s` from `%s`.", fates[index].From, fates[index].File)
			q.isCertain = !t.IsRegexp
			return
		}
	}
	if len(q.terms) == 0 || len(q.scope) == 0 {
		return
	}
	t := q.terms[len(q.terms)-1]
	if !isNoTag(t) {
		return
	}
	likeness := func(e *capture.Element) float64 {
		if !e.IsVisible || !q.fitsRole(e, t, false) || t.isMetBy(e) {
			return 0
		}
		return history.Likeness(t.valuesIn(e)[0], t.Text)
	}
	const alike = 0.5
	if nearest := slices.MaxFunc(q.scope, func(a, b *capture.Element) int { return cmp.Compare(likeness(a), likeness(b)) }); likeness(nearest) >= alike {
		q.reason += fmt.Sprintf(" `%s` looks alike, but nothing in the app's history says that it is the same.", t.valuesIn(nearest)[0])
	}
}
