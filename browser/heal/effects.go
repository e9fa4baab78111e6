package heal

import (
	"cmp"
	"slices"
	"strings"

	"e2e-review/browser/steps"
	"e2e-review/scanner/model"
)

// observation is what two runs show of one action.
type observation struct {
	runs  [2]*run
	test  *model.Test
	clean func(string) string
}

// effect is something that an action brings about.
type effect struct {
	before    *steps.Check // for something that goes, that it was there
	after     steps.Check
	relevance int // how much it has to do with the title, and with what the test types
}

// trouble says how an action went wrong, unless the title is about a failure.
func (o observation) trouble() string {
	r := o.runs[0]
	if o.test.Promise().Words.HasAny(badNews) {
		return ""
	}
	for _, sent := range r.between {
		if sent.Status > 0 && !sent.succeeded() && (sent.Write != "" || sent.isBroken()) {
			return "The page sent `" + sent.String() + "`."
		}
	}
	for _, e := range appeared(r.before, r.after) {
		if model.StemsOf(e.Text).HasAny(model.Failures) || e.Role == "alert" && model.StemsOf(e.Text).HasAny(badNews) {
			return "The page shows `" + e.Text + "`."
		}
	}
	if slices.ContainsFunc(r.console, func(m message) bool { return m.Type == "uncaught" }) {
		return r.appFault()
	}
	return ""
}

// write gives the first write that the action made in both runs and that the test does not wait for, or nil.
func (o observation) write() *steps.Request {
	if o.test.HasStep(func(s *model.Step) bool { return s.Name == "waitForResponse" }) {
		return nil
	}
	for _, sent := range o.runs[0].between {
		isAgain := func(other request) bool { return other.Write == sent.Write && other.succeeded() }
		if sent.Write != "" && sent.succeeded() && slices.ContainsFunc(o.runs[1].between, isAgain) {
			return &steps.Request{Method: sent.Method, Path: strings.Fields(sent.Write)[1]}
		}
	}
	return nil
}

// effects gives those that both runs have, the most relevant first.
func (o observation) effects() (lasting []effect) {
	printer := steps.Printer{Quote: '\''}
	var again []string
	for _, e := range effectsBetween(o.runs[1].before, o.runs[1].after) {
		again = append(again, printer.Check(e.after))
	}
	for _, e := range effectsBetween(o.runs[0].before, o.runs[0].after) {
		code := printer.Check(e.after)
		if index := slices.Index(again, code); index >= 0 && o.clean(code) == code && !generated().MatchString(e.after.Value) {
			again, e.relevance = slices.DeleteFunc(again, func(other string) bool { return other == code }), o.relevanceOf(e.after)
			lasting = append(lasting, e)
		}
	}
	slices.SortStableFunc(lasting, func(a, b effect) int { return b.relevance - a.relevance })
	return lasting
}

func (o observation) relevanceOf(check steps.Check) (relevance int) {
	text := check.Value
	for l := check.Locator; l != nil; l = l.Within {
		text = strings.Join([]string{text, l.Name, l.Label, l.Text, l.TestID, l.CSS, l.HasText}, " ")
	}
	stems := model.StemsOf(text)
	relevance = len(filter(o.test.Promise().Topics, stems.Has))
	for _, step := range o.test.Body.Steps {
		if typed := step.Typed().Constant(); typed != "" && containsFold(text, typed) {
			relevance += 2
		}
	}
	return relevance
}

// appeared gives the visible elements of one page whose own text the other does not show.
func appeared(other, p *page) []*element {
	const longestText = 120
	showsText := func(e *element) bool { return e.IsVisible && e.HasOwnText && len(e.Text) <= longestText }
	shown := map[string]bool{}
	for _, e := range filter(other.Elements, showsText) {
		shown[e.Text] = true
	}
	return filter(p.Elements, func(e *element) bool { return showsText(e) && !shown[e.Text] })
}

// effectsBetween gives the checks that fail on one page and hold on the next.
func effectsBetween(before, after *page) (effects []effect) {
	const mostOfAKind = 40
	if path := steadyPath(after.URL); path != steadyPath(before.URL) {
		effects = append(effects, effect{after: steps.Check{Kind: steps.URL, Value: path}})
	}
	come, gone := appeared(before, after), appeared(after, before)
	for _, e := range come[:min(len(come), mostOfAKind)] {
		if way := after.locate([]*element{e}, after.Elements, false); way != nil {
			effects = append(effects, effect{after: steps.Check{Kind: steps.Text, Locator: way, Value: e.Text}})
		} else if way := after.locate([]*element{e}, after.Elements, true); way != nil {
			effects = append(effects, effect{after: steps.Check{Kind: steps.Visible, Locator: way}})
		}
	}
	for _, e := range gone[:min(len(gone), mostOfAKind)] {
		if way := before.locate([]*element{e}, before.Elements, true); way != nil && !slices.ContainsFunc(after.find(way, after.Elements), isVisible) {
			effects = append(effects, effect{before: &steps.Check{Kind: steps.Visible, Locator: way}, after: steps.Check{Kind: steps.Hidden, Locator: way}})
		}
	}
	return append(effects, changesOfState(before, after)...)
}

func steadyPath(address string) string {
	segments := strings.Split(pathOf(address), "/")
	for i, segment := range segments {
		if strings.ContainsAny(segment, "0123456789") {
			segments[i] = "*"
		}
	}
	return strings.Join(segments, "/")
}

var stateAttributes = []string{"aria-pressed", "aria-checked", "aria-selected", "aria-expanded", "aria-current", "aria-sort", "data-state", "data-theme"}

// changesOfState compares the elements of two pages that have the same shape.
func changesOfState(before, after *page) (effects []effect) {
	if len(before.Elements) != len(after.Elements) {
		return nil
	}
	for i, e := range after.Elements {
		for _, check := range stateChecks(before.Elements[i], e) {
			if check.Locator = after.locateInItem(e); check.Locator != nil {
				effects = append(effects, effect{after: check})
			}
		}
	}
	return effects
}

func stateChecks(old, e *element) (checks []steps.Check) {
	if old.Tag != e.Tag {
		return nil
	}
	if e.IsChecked != old.IsChecked {
		checks = append(checks, steps.Check{Kind: map[bool]steps.Kind{true: steps.Checked, false: steps.Unchecked}[e.IsChecked]})
	}
	for _, name := range stateAttributes {
		if value := e.Attributes[name]; value != "" && value != old.Attributes[name] {
			checks = append(checks, steps.Check{Kind: steps.Attribute, Attribute: name, Value: value})
		}
	}
	for _, class := range e.classes() {
		if !slices.Contains(old.classes(), class) && !containsFold(class, "focus") && !containsFold(class, "hover") {
			checks = append(checks, steps.Check{Kind: steps.Class, Value: class})
		}
	}
	return checks
}

// locateInItem finds an element by itself, or else by the text of the row or the item that it is or lies in.
func (p *page) locateInItem(e *element) *steps.Locator {
	if e.Tag == "html" || e.Tag == "body" {
		return &steps.Locator{CSS: e.Tag}
	} else if way := p.locate([]*element{e}, p.Elements, true); way != nil {
		return way
	}
	for _, item := range append([]*element{e}, p.ancestors(e)...) {
		for _, caption := range filter(p.inside(item), func(inner *element) bool { return inner.HasOwnText && !inner.isControl() }) {
			within := &steps.Locator{Role: item.Role, HasText: caption.Text}
			if item.Role == "" || generated().MatchString(caption.Text) || len(p.find(within, p.Elements)) != 1 {
				continue
			} else if item == e {
				return within
			}
			way := cmp.Or(p.locate([]*element{e}, p.inside(item), true), &steps.Locator{Role: e.Role})
			if way.Within = within; slices.Equal(p.find(way, p.Elements), []*element{e}) {
				return way
			}
		}
	}
	return nil
}
